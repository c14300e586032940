//! What can go wrong: damage gives a warning, and only a limit stops the opening.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::limits::{self, megabytes};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// A path, with `!/` after each archive: `outer.zip!/inner.jar!/a/B.class`.
    pub place: String,
    pub message: String,
}

impl Warning {
    pub fn new(place: impl Into<String>, message: impl Into<String>) -> Warning {
        Warning {
            place: place.into(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.message)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum OpenError {
    #[error(
        "The input is {}, over the limit of {}. Open only the application's JAR or class folder.",
        megabytes(*bytes),
        megabytes(limits::MAX_INPUT_BYTES)
    )]
    TooLarge { bytes: u64 },
    #[error(
        "{place} takes the input over the limit of {} files. Open only the application's JAR or class folder.",
        limits::MAX_ENTRIES
    )]
    TooManyEntries { place: String },
    #[error(
        "{place} is nested deeper than the limit of {} archives. Unpack the outer ones first.",
        limits::MAX_NESTING
    )]
    TooDeep { place: String },
    #[error(
        "{place} unpacks to more than the limit of {} for this input, as a zip bomb does. If it is genuine, unpack it and open only the classes.",
        megabytes(*limit)
    )]
    UnpacksTooLarge { place: String, limit: u64 },
    #[error(
        "{place} is over the limit of {} for one class file. Remove it from the input.",
        megabytes(limits::MAX_CLASS_BYTES)
    )]
    ClassTooLarge { place: String },
    #[error(
        "The classes that were compiled for this project are damaged. Open its own files again."
    )]
    DamagedOverlay,
}
