//! What a result has to say of the modules and the libraries that it was reached without.

use std::collections::BTreeMap;

use jarlab_program::{InputFile, Role};
use serde_json::json;

use crate::EngineError;
use crate::compiling::{Report, build_report, report_for_tests};
use crate::testing::open_program;

#[derive(Clone, Default)]
pub struct Omissions(pub Report);

impl Omissions {
    pub fn of(
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
        with_tests: bool,
    ) -> Result<Omissions, EngineError> {
        let report = match with_tests {
            true => report_for_tests(&open_program(files, roles)?),
            false => build_report(files),
        };
        Ok(Omissions(report.unwrap_or_default()))
    }

    /// `object` is a JSON object with at least one field. It can be too large to be worth parsing again.
    pub fn add_to_json(&self, mut object: String) -> String {
        let fields = [
            ("left_out_modules", &self.0.left_out),
            ("missing_libraries", &self.0.missing),
        ];
        for (key, names) in fields.iter().filter(|it| !it.1.is_empty()) {
            object.insert_str(object.len() - 1, &format!(",\"{key}\":{}", json!(names)));
        }
        object
    }

    pub fn add_to_text(&self, text: String) -> String {
        match self.0.omission() {
            Some(omission) => format!("{text}\n{omission}"),
            None => text,
        }
    }
}
