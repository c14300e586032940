//! The settings that several documents state. What a missing one means is part of the format, so that a project keeps
//! its tests and mutants whatever a new project starts with. An unknown one is refused, since saving would drop it.

use std::collections::BTreeMap;

use jarlab_engine::{mutating, testing};

use super::conversion::Stored;

/// By the names of the parts.
pub(super) type Roles = BTreeMap<String, Role>;

stored_enum! {
    #[derive(Clone)]
    pub(super) enum Role for jarlab_engine::Role {
        Application = "application",
        Tests = "tests",
        Library = "library",
        Sources = "sources",
        Ignored = "ignored",
    }
}

stored_struct! {
    #[derive(Clone)]
    #[serde(default, deny_unknown_fields)]
    pub(super) struct TestSettings for testing::TestSettings {
        follows_build: bool,
        includes: Vec<String>,
        excludes: Vec<String>,
        programs: Vec<String>,
        included_tags: Vec<String>,
        excluded_tags: Vec<String>,
        properties: BTreeMap<String, String>,
        environment: BTreeMap<String, String>,
        locale: String,
        time_zone: String,
        start_millis: i64,
        step_budget: u64,
        seed: u64,
    }
}

impl Default for TestSettings {
    fn default() -> TestSettings {
        TestSettings {
            follows_build: false,
            includes: Vec::new(),
            excludes: Vec::new(),
            programs: Vec::new(),
            included_tags: Vec::new(),
            excluded_tags: Vec::new(),
            properties: BTreeMap::new(),
            environment: BTreeMap::new(),
            locale: "en-US".to_owned(),
            time_zone: "UTC".to_owned(),
            start_millis: 1_768_384_800_000,
            step_budget: 30_000_000_000,
            seed: 0,
        }
    }
}

stored_struct! {
    #[derive(Clone)]
    #[serde(default, deny_unknown_fields)]
    pub(super) struct MutantSettings for mutating::MutantSettings {
        operators: Vec<Operator>,
        all_members: bool,
        targets: Vec<String>,
        excluded_targets: Vec<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        ignores_noise: bool,
    }
}

impl Default for MutantSettings {
    fn default() -> MutantSettings {
        use Operator::*;
        MutantSettings {
            operators: vec![
                Attribute, Method, Iod, Ihd, Ihi, Isd, Isi, Ipc, Pnc, Oan, Jsi, Jid, Eoc, Eam, Emm,
            ],
            all_members: false,
            ignores_noise: false,
            targets: Vec::new(),
            excluded_targets: Vec::new(),
        }
    }
}

stored_enum! {
    #[derive(Clone)]
    pub(super) enum Operator for mutating::Operator {
        Attribute = "attribute",
        Method = "method",
        Iod = "iod",
        Ihd = "ihd",
        Ihi = "ihi",
        Isd = "isd",
        Isi = "isi",
        Ipc = "ipc",
        Pnc = "pnc",
        Oan = "oan",
        Jsi = "jsi",
        Jid = "jid",
        Eoc = "eoc",
        Eam = "eam",
        Emm = "emm",
        Boundary = "boundary",
        Negation = "negation",
        Increment = "increment",
        Sign = "sign",
        Math = "math",
        VoidCall = "void_call",
        ReturnTrue = "return_true",
        ReturnFalse = "return_false",
        ReturnZero = "return_zero",
        ReturnEmpty = "return_empty",
        ReturnNull = "return_null",
    }
}
