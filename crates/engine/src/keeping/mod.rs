//! A project as it outlives the page: in the browser's store, and as one file. `docs/projects.md` describes the format.
//!
//! Both hold the project's files and the same JSON documents. No document points into anything that a release
//! computes: each names its classes, tests and mutants itself. A change that an earlier release could not read takes a
//! new [`FORMAT`], and `tests/fixtures/projects/` keeps a project of each, which has to open whole.

mod additions;
mod archive;
mod builds;
mod changes;
mod choices;
mod methods;
mod ranges;
mod roots;
mod test_run;
mod titles;
mod verdicts;

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

pub use additions::{Relation, is_single_source};
pub use archive::{Packed, ProjectFile, is_project_file, pack};
pub use builds::{dispensable_sources, is_built_alike, parts_around};
pub use changes::{Changes, EarlierVerdicts, Succession, open_with_rules_that_hold};
pub use choices::{Choices, Mark, Marks};
pub use methods::sort_marks;
pub use roots::{Likeness, carry_roles, fingerprint, is_renewed_by, merged, root_of, roots_of};
pub use test_run::{TestRun, TestRunWriter};
pub use titles::{chosen_names, describe_chosen, describe_size, shortened, unused_title};
pub use verdicts::{Conditions, Verdicts, VerdictsWriter, export_verdicts};

pub const FORMAT: u32 = 1;
pub const EXTENSION: &str = "jarlab";

pub const CHOICES: &str = "project.json";
pub const TESTS: &str = "tests.json";
pub const VERDICTS: &str = "verdicts.json";
pub const CHANGES: &str = "changes.json";
pub const EDITS: &str = "edits.json";

/// By name. Only [`CHOICES`] is always there.
pub type Documents = BTreeMap<String, Vec<u8>>;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum KeptError {
    #[error(
        "This project was saved by a newer version of Jarlab, in format {0}, and this one reads up to format {FORMAT}. Open it with the newer version. Nothing in it was changed."
    )]
    Newer(u64),
    #[error(
        "The project's {CHOICES} has the key \"{0}\", which this version of Jarlab does not know. Mend its spelling, or open the project with the version that saved it."
    )]
    UnknownKey(String),
    #[error(
        "The project's {0} cannot be read: {1}. If a newer version of Jarlab saved it, open it with that."
    )]
    Damaged(String, String),
    #[error("{0} is damaged or incomplete ({1}). Copy or export it again.")]
    Archive(String, String),
    #[error("{0} is a whole Jarlab project. Open it on its own.")]
    NotAlone(String),
}

fn damaged(document: &str, cause: impl ToString) -> KeptError {
    KeptError::Damaged(document.to_owned(), cause.to_string())
}

pub(crate) fn parse<T: DeserializeOwned>(document: &str, bytes: &[u8]) -> Result<T, KeptError> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(text).map_err(|error| damaged(document, error))
}

pub(crate) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a document is plain data")
}
