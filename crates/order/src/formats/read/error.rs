use std::fmt;

use jarlab_program::Warning;

use crate::formats::one_line;

/// Where in a file a problem is. Lines, rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileLocation {
    File,
    Line(usize),
    Cell { row: usize, column: usize },
}

impl fmt::Display for FileLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            FileLocation::File => Ok(()),
            FileLocation::Line(line) => write!(f, ", line {line}"),
            FileLocation::Cell { row, mut column } => {
                let mut letters = String::new();
                while column > 0 {
                    letters.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
                    column = (column - 1) / 26;
                }
                write!(f, ", cell {letters}{row}")
            }
        }
    }
}

/// Why data files could not be read: the file, the place, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}{place}: {message}")]
pub struct FormatError {
    path: String,
    place: FileLocation,
    message: String,
}

impl FormatError {
    pub(super) fn new(path: &str, place: FileLocation, message: impl Into<String>) -> FormatError {
        FormatError {
            path: path.to_owned(),
            place,
            message: message.into(),
        }
    }

    /// The warning for a file that was left out because the others make a graph without it.
    pub(super) fn into_warning(self) -> Warning {
        let message = format!("This file was left out. {}", self.message);
        warning(&self.path, self.place, message)
    }
}

pub(super) fn warning(path: &str, place: FileLocation, message: String) -> Warning {
    Warning::new(format!("{path}{place}"), message)
}

/// A piece of the user's file, cut to a length that suits a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("“{}…”", one_line(&text[..end])),
        None => format!("“{}”", one_line(text)),
    }
}
