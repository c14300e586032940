use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Five minutes of the guest's clock. Real suites have performance tests of nearly that many.
pub const DEFAULT_STEP_BUDGET: u64 = 30_000_000_000;

/// 2026-01-14, 10:00 UTC: a Wednesday morning, far from the end of a day, a month or summer time.
const DEFAULT_START_MILLIS: i64 = 1_768_384_800_000;

/// Everything that results depend on, apart from the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestSettings {
    /// Patterns of class names, as Surefire takes them. With none, its defaults apply.
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
    /// Classes whose `main` method is a test.
    pub programs: Vec<String>,
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
    /// Such as `en-US` or `fr_FR`.
    pub locale: String,
    pub time_zone: String,
    pub start_millis: i64,
    /// For each test, and for the set-up between two tests.
    pub step_budget: u64,
    pub seed: u64,
}

impl Default for TestSettings {
    fn default() -> TestSettings {
        TestSettings {
            includes: Vec::new(),
            excludes: Vec::new(),
            programs: Vec::new(),
            included_tags: Vec::new(),
            excluded_tags: Vec::new(),
            properties: BTreeMap::new(),
            environment: BTreeMap::new(),
            locale: "en-US".to_owned(),
            time_zone: "UTC".to_owned(),
            start_millis: DEFAULT_START_MILLIS,
            step_budget: DEFAULT_STEP_BUDGET,
            seed: 0,
        }
    }
}

impl TestSettings {
    /// The user's own come last, and so win.
    pub(crate) fn system_properties(&self, working_directory: &str) -> Vec<(String, String)> {
        let mut parts = self.locale.trim().split(['-', '_', '.']);
        let language = parts.next().unwrap_or_default().to_lowercase();
        let (scripts, regions): (Vec<&str>, Vec<&str>) = parts.partition(|part| part.len() == 4);
        let given = [
            ("user.language", language),
            (
                "user.script",
                scripts.first().copied().unwrap_or_default().to_owned(),
            ),
            (
                "user.country",
                regions.first().copied().unwrap_or_default().to_uppercase(),
            ),
            ("user.timezone", self.time_zone.trim().to_owned()),
            // Surefire sets this one.
            ("basedir", working_directory.to_owned()),
        ];
        let given = given
            .into_iter()
            .filter(|(key, value)| *key != "user.script" || !value.is_empty());
        given
            .map(|(key, value)| (key.to_owned(), value))
            .chain(self.properties.clone())
            .collect()
    }
}
