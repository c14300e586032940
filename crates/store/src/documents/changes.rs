//! `changes.json`: how a project differs from its earlier build.

use std::collections::BTreeSet;

use jarlab_engine::succession;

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
