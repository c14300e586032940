//! The version of Jarlab and the settings that made a result, so that someone else can make it again.

use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Settings;
use crate::mutating::MutantSettings;
use crate::selecting::SelectionSettings;
use crate::testing::TestSettings;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_BRIEF_BYTES: usize = 30_000;

#[derive(Clone, Debug, Default)]
pub struct Provenance {
    settings: Map<String, Value>,
    /// The settings that differ from their defaults, such as `tests.seed = 3`.
    changed: Vec<String>,
}

impl Provenance {
    pub fn with_order(self, settings: &Settings) -> Provenance {
        self.with_section("order", settings)
    }

    /// Leaves out the values of environment variables, which are often secrets.
    pub fn with_tests(self, settings: &TestSettings) -> Provenance {
        let mut settings = settings.clone();
        (settings.environment.values_mut()).for_each(|it| "…".clone_into(it));
        self.with_section("tests", &settings)
    }

    pub fn with_mutants(self, settings: &MutantSettings) -> Provenance {
        self.with_section("mutants", settings)
    }

    pub fn with_selection(self, settings: &SelectionSettings) -> Provenance {
        self.with_section("selection", settings)
    }

    /// For an option that has no default, and is recorded only if it is given.
    pub fn with_option(mut self, name: &str, value: Option<impl Serialize>) -> Provenance {
        if let Some(value) = value.map(|it| json!(it)) {
            self.changed.push(format!("{name} = {value}"));
            self.settings.insert(name.to_owned(), value);
        }
        self
    }

    fn with_section<T: Serialize + Default>(mut self, name: &str, settings: &T) -> Provenance {
        let (section, defaults) = (json!(settings), json!(T::default()));
        let settings = section.as_object().into_iter().flatten();
        let changed = settings.filter(|(key, value)| defaults[key] != **value);
        (self.changed).extend(changed.map(|(key, value)| format!("{name}.{key} = {value}")));
        self.settings.insert(name.to_owned(), section);
        self
    }

    /// The sentence, cut to fit a spreadsheet's cell.
    pub fn brief(&self) -> String {
        jarlab_runner::shortened(self.to_string(), MOST_BRIEF_BYTES)
    }

    pub fn to_json(&self) -> Value {
        json!({ "version": VERSION, "settings": self.settings })
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Made by Jarlab {VERSION} with its default settings")?;
        match self.changed.is_empty() {
            true => write!(out, "."),
            false => write!(out, ", except for {}.", self.changed.join("; ")),
        }
    }
}
