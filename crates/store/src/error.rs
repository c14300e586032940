use jarlab_engine::EngineError;

use crate::{CHOICES, FORMAT};

/// Why a project cannot be read or written. Each message is for the user.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum StoreError {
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
    #[error("The file could not be written: {0}")]
    Unwritable(String),
    /// The documents were read, and the engine refused the files that they belong to.
    #[error("{0}")]
    Engine(String),
}

impl StoreError {
    pub(crate) fn damaged(document: &str, cause: impl ToString) -> StoreError {
        StoreError::Damaged(document.to_owned(), cause.to_string())
    }
}

impl From<EngineError> for StoreError {
    fn from(error: EngineError) -> StoreError {
        StoreError::Engine(error.to_string())
    }
}
