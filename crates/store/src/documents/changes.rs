//! `changes.json`: how a project differs from its earlier build.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_engine::{impact, selecting, succession};

use super::choices::Marks;
use super::conversion::Stored;
use super::json::{parse, to_json};
use super::settings::MutantSettings;
use crate::{CHANGES, StoreError};

stored_struct! {
    #[derive(Default)]
    #[serde(default)]
    struct Document for succession::Changes {
        changed_classes: Vec<String>,
        new_classes: Vec<String>,
        removed_classes: Vec<String>,
        new_cycles: Vec<Vec<String>>,
        broken_cycles: Vec<Vec<String>>,
        kept_marks: usize,
        lapsed_marks: Marks,
        verdicts: Option<EarlierVerdicts>,
        #[serde(skip_serializing_if = "Option::is_none")]
        change_set: Option<ChangeSet>,
        #[serde(skip_serializing_if = "Option::is_none")]
        affected_tests: Option<BTreeMap<String, Reach>>,
    }
}

stored_struct! {
    struct ChangeSet for impact::ChangeSet {
        affects_all: bool,
        methods: BTreeSet<[String; 3]>,
        outlines: BTreeSet<String>,
        members: BTreeSet<String>,
        files: BTreeSet<String>,
        paths: BTreeSet<String>,
    }
}

stored_enum! {
    enum Reach for selecting::Reach {
        Call = "call",
        SharedCode = "shared code",
        SharedTestClass = "shared test class",
        None = "none",
    }
}

stored_struct! {
    struct EarlierVerdicts for succession::EarlierVerdicts {
        settings: MutantSettings,
        killed: usize,
        alive: BTreeSet<String>,
    }
}

pub fn read_changes(bytes: &[u8]) -> Result<succession::Changes, StoreError> {
    parse(CHANGES, bytes).map(Document::into_live)
}

pub fn write_changes(changes: &succession::Changes) -> Vec<u8> {
    to_json(&Document::from_live(changes)).into_bytes()
}
