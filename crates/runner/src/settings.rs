use std::collections::BTreeMap;

use jarlab_builds::TestTask;
use serde::{Deserialize, Serialize};

/// Real suites have performance tests of nearly that many steps.
pub const DEFAULT_STEP_BUDGET: u64 = 30_000_000_000;

/// 2026-01-14, 10:00 UTC: a Wednesday morning, far from the end of a day, a month or summer time.
const DEFAULT_START_MILLIS: i64 = 1_768_384_800_000;

/// Everything that results depend on, apart from the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestSettings {
    /// Whether each module has its build's choice of tests, its settings and its class path.
    pub follows_build: bool,
    /// Patterns of class names, as Surefire takes them. With none, the build's or else Surefire's apply.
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
            follows_build: true,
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
    /// Tags that the user includes take the place of all the build's, so that one which it excludes can run.
    pub(crate) fn tags_over(&self, task: &TestTask) -> (Vec<String>, Vec<String>) {
        match self.included_tags.is_empty() {
            true => (
                task.included_tags.clone(),
                [&task.excluded_tags[..], &self.excluded_tags].concat(),
            ),
            false => (self.included_tags.clone(), self.excluded_tags.clone()),
        }
    }

    /// The last of each counts. The build's locale and zone go before the default ones, and the user's before the build's.
    pub(crate) fn system_properties(
        &self,
        folder: &str,
        of_build: &BTreeMap<String, String>,
    ) -> Vec<(String, String)> {
        let default = TestSettings::default();
        let is_overruled = |key: &str| match key {
            "user.language" | "user.script" | "user.country" | "user.region" | "user.variant" => {
                self.locale != default.locale
            }
            "user.timezone" => self.time_zone != default.time_zone,
            _ => false,
        };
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
            ("basedir", folder.to_owned()),
        ];
        let given = given
            .into_iter()
            .filter(|(key, value)| *key != "user.script" || !value.is_empty());
        given
            .map(|(key, value)| (key.to_owned(), value))
            .chain(
                of_build
                    .clone()
                    .into_iter()
                    .filter(|it| !is_overruled(&it.0)),
            )
            .chain(self.properties.clone())
            .collect()
    }
}
