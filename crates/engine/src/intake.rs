//! What a front end checks before it reads any file.

use jarlab_program::limits;

use crate::EngineError;

/// Folders that can be huge and never hold a project's classes.
pub fn is_skipped_folder(name: &str) -> bool {
    matches!(
        name,
        ".git" | ".hg" | ".svn" | ".gradle" | ".jarlab-cache" | "node_modules"
    )
}

pub fn check_total_size(bytes: u64) -> Result<(), EngineError> {
    if bytes > limits::MAX_INPUT_BYTES {
        return Err(EngineError::TooLarge(limits::MAX_INPUT_BYTES));
    }
    Ok(())
}

/// A file that is read whole, and has a limit of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitedFile {
    Project,
    Kills,
    Diff,
    /// A table of profiles, or a graph.
    DataFile,
}

impl LimitedFile {
    /// Finds the limit from the name of a file that was chosen by itself.
    pub fn of(name: &str) -> Option<LimitedFile> {
        let extension = name.rsplit_once('.')?.1.to_lowercase();
        matches!(
            extension.as_str(),
            "csv" | "tsv" | "txt" | "xlsx" | "json" | "xml"
        )
        .then_some(LimitedFile::DataFile)
    }

    pub fn most_bytes(self) -> u64 {
        match self {
            // Results can be as large as the files.
            LimitedFile::Project => 2 * limits::MAX_INPUT_BYTES,
            LimitedFile::Kills | LimitedFile::Diff => limits::MAX_INPUT_BYTES / 2,
            LimitedFile::DataFile => limits::MAX_DOCUMENT_BYTES,
        }
    }

    pub fn check(self, name: &str, bytes: u64) -> Result<(), EngineError> {
        if bytes <= self.most_bytes() {
            return Ok(());
        }
        let kind = match self {
            LimitedFile::Project => "a project’s file",
            LimitedFile::Kills => "a file of kills",
            LimitedFile::Diff => "a diff",
            LimitedFile::DataFile => "one data file",
        };
        Err(EngineError::FileTooLarge {
            name: name.to_owned(),
            limit: self.most_bytes(),
            kind,
        })
    }
}
