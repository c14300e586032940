//! Tells an earlier export, which the next one may replace, from any other file of its name.

use jarlab_program::{StoredFile, limits};
use memchr::memmem;

use crate::Export;
use crate::mutating::MutationExport;
use crate::selecting::{self, Tool};
use crate::testing::TestExport;

/// What every export of one format has.
#[derive(Clone, Copy, Debug)]
pub enum Signature {
    /// The file's first text, after any byte order mark or quotation mark.
    Start(&'static str),
    /// Texts anywhere in the file.
    Contents(&'static [&'static str]),
    /// A workbook with these sheets.
    Sheets(&'static [&'static str]),
}

impl Signature {
    pub const HTML_REPORT: Signature =
        Signature::Contents(&["<!doctype html>", " – Jarlab report</title>"]);

    pub fn is_in(self, file: Vec<u8>) -> bool {
        let has = |bytes: &[u8], text: &str| memmem::find(bytes, text.as_bytes()).is_some();
        match self {
            Signature::Start(start) => {
                let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
                text.strip_prefix(b"\"")
                    .unwrap_or(text)
                    .starts_with(start.as_bytes())
            }
            Signature::Contents(texts) => texts.iter().all(|it| has(&file, it)),
            Signature::Sheets(names) => {
                let entries = StoredFile::list("", &file.into()).unwrap_or_default();
                let index = entries.iter().find(|it| {
                    it.path() == "xl/workbook.xml" && it.size() <= limits::MAX_DOCUMENT_BYTES
                });
                let index = index.and_then(|it| it.read().ok()).unwrap_or_default();
                names
                    .iter()
                    .all(|name| has(&index, &format!("<sheet name=\"{name}\"")))
            }
        }
    }
}

impl From<Export> for Signature {
    fn from(export: Export) -> Signature {
        match export {
            Export::PlanCsv => Signature::Start("Step,Class,Importance,"),
            Export::PlanWorkbook => Signature::Sheets(&["Plan", "Summary"]),
            Export::PlanMarkdown => Signature::Start("# Test plan for "),
            Export::GraphSvg => {
                Signature::Contents(&["<svg ", "class=\"diagram\"", "class=\"paper\""])
            }
            Export::GraphDot => Signature::Start("digraph classes {"),
            Export::GraphJson => Signature::Start("{\n  \"jarlab_format\": "),
        }
    }
}

impl From<MutationExport> for Signature {
    fn from(export: MutationExport) -> Signature {
        match export {
            MutationExport::Csv => Signature::Start("Id,Operator,Class,Method,"),
            MutationExport::PitXml => Signature::Contents(&["<?xml ", "\n<mutations"]),
            MutationExport::StrykerJson => {
                Signature::Contents(&["\"schemaVersion\"", "\"thresholds\"", "\"files\""])
            }
            MutationExport::Markdown => Signature::Start("## Mutation testing: "),
            MutationExport::Sarif => Signature::Contents(&["sarif-2.1.0", "\"name\":\"Jarlab\""]),
        }
    }
}

impl From<TestExport> for Signature {
    fn from(export: TestExport) -> Signature {
        Signature::Contents(match export {
            TestExport::JUnitXml => &["<?xml ", "\n<testsuites name=\"Jarlab\""],
            TestExport::JacocoXml => &["<?xml ", "\n<report name=\"Jarlab\""],
        })
    }
}

impl From<selecting::Export> for Signature {
    fn from(export: selecting::Export) -> Signature {
        Signature::Start(match export {
            selecting::Export::Filter(Tool::Maven) => "-Dtest=",
            selecting::Export::Filter(Tool::Gradle) => "--tests ",
            selecting::Export::Filter(Tool::JUnit) => "--select",
            selecting::Export::Selection => "Rank,Test,Selected,",
            selecting::Export::Profiles => {
                "Test,Function frequency,Branches taken,Block percentage,Outcome,"
            }
        })
    }
}
