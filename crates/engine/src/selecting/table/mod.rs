//! Profiles as a table. `docs/selection.md` describes it.

mod columns;
mod numbers;
mod read;
mod write;

use jarlab_order::formats::{FormatError, Row, Sheet, may_be_graph_file};
use jarlab_program::{InputFile, Program};

pub use write::write;

use super::{FeatureKind, Profiles, Status};
use crate::EngineError;

const STATUSES: [(Status, &str); 5] = [
    (Status::Passed, "passed"),
    (Status::Failed, "failed"),
    (Status::Unprofiled, "no profile"),
    (Status::SetUp, "set-up"),
    (Status::Skipped, "skipped"),
];
/// What begins a word of a profile: a method, a block, or a way out of a branching.
const LETTERS: [(FeatureKind, char); 3] = [
    (FeatureKind::Calls, 'm'),
    (FeatureKind::Block, 'b'),
    (FeatureKind::Branch, 'w'),
];

pub struct ProfileTable {
    pub path: String,
    pub profiles: Profiles,
}

pub fn open_profile_table(files: &[InputFile]) -> Result<Option<ProfileTable>, EngineError> {
    find_profile_table(&Program::open(files)?)
}

/// Beside classes, only a file that was chosen by itself counts: a project's own tables are its tests' business.
pub(crate) fn find_profile_table(program: &Program) -> Result<Option<ProfileTable>, EngineError> {
    let mut found: Option<ProfileTable> = None;
    for document in program.own_documents() {
        let path = document.path();
        if path.contains("__MACOSX") || (program.has_classes() && path.contains('/')) {
            continue;
        }
        // Whoever looks for a graph next reports a file that cannot be read.
        let Ok(bytes) = document.read() else { continue };
        let sheet = match Sheet::find(&path, &bytes, columns::likeness) {
            Err(_) if bytes.starts_with(b"PK") => None,
            sheet => sheet?,
        };
        if let Some(sheet) = sheet {
            let profiles = read::read(&sheet)?;
            match found {
                Some(first) if first.profiles != profiles => {
                    return Err(EngineError::TwoProfileTables(first.path, path));
                }
                _ => found = Some(ProfileTable { path, profiles }),
            }
        }
    }
    match found {
        None => lacking_headings(program).map_or(Ok(None), |error| Err(error.into())),
        found => Ok(found),
    }
}

/// Where nothing else can be opened, a file with a name and three numbers to a row is meant as a table of profiles.
fn lacking_headings(program: &Program) -> Option<FormatError> {
    if !program.parts().is_empty() || program.sources().next().is_some() {
        return None;
    }
    let likeness = |row: &Row| {
        let numbers = row
            .cells()
            .filter(|(_, text)| numbers::is_number(text))
            .count();
        (numbers >= columns::FEATURES.len()).then_some(0)
    };
    let mut error = None;
    for document in program.own_documents() {
        let (path, bytes) = (document.path(), document.read().ok()?);
        if may_be_graph_file(&path, &bytes) && !bytes.starts_with(b"PK") {
            return None;
        }
        let found = match Sheet::find(&path, &bytes, likeness) {
            Ok(sheet) => sheet
                .filter(|sheet| {
                    2 * sheet.rows().iter().filter_map(likeness).count() >= sheet.rows().len()
                })
                .map(|sheet| {
                    sheet.file_error(format!(
                        "Its headings do not say which column is which. {}",
                        columns::NEEDED
                    ))
                }),
            Err(_) if bytes.starts_with(b"PK") => None,
            Err(unreadable) => Some(unreadable),
        };
        error = error.or(found);
    }
    error
}
