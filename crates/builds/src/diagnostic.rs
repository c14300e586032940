//! An error in a source or a build file.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How many lines an excerpt has before and after that of the error.
const CONTEXT_LINES: usize = 2;
const MAX_LINE_LETTERS: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnostic {
    /// The file's place, or empty if the diagnostic is about no one file.
    pub place: String,
    /// The line counts from 1, and is 0 if the diagnostic is about no one line.
    pub line: u32,
    /// The column counts from 1, in UTF-16 units as editors count. A tab is one.
    pub column: u32,
    pub message: String,
    /// The offending line and those around it, with their numbers.
    pub excerpt: Vec<(u32, String)>,
}

impl Diagnostic {
    pub fn general(message: impl Into<String>) -> Diagnostic {
        Diagnostic::about("", message)
    }

    pub fn about(place: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            place: place.to_owned(),
            message: message.into(),
            ..Diagnostic::default()
        }
    }

    /// `offset` is in bytes.
    pub fn at(place: &str, text: &str, offset: usize, message: &str) -> Diagnostic {
        let unify = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        let before = unify(&text[..text.floor_char_boundary(offset)]);
        let index = before.matches('\n').count();
        let first = index.saturating_sub(CONTEXT_LINES);
        let text = unify(text);
        let lines = (1..)
            .zip(text.lines())
            .take(index + 1 + CONTEXT_LINES)
            .skip(first);
        Diagnostic {
            line: index as u32 + 1,
            column: before
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .encode_utf16()
                .count() as u32
                + 1,
            excerpt: lines
                .map(|(number, line)| (number, line.chars().take(MAX_LINE_LETTERS).collect()))
                .collect(),
            ..Diagnostic::about(place, message)
        }
    }

    /// The offending line, cut at the column.
    pub fn halves(&self) -> Option<(&str, &str)> {
        let (_, line) = self.excerpt.iter().find(|it| it.0 == self.line)?;
        let mut units = 0;
        let is_there = |letter: char| {
            units += letter.len_utf16() as u32;
            units >= self.column
        };
        Some(line.split_at(line.find(is_there).unwrap_or(line.len())))
    }

    /// Whether the project's own build might not have this error, with its libraries, its options and its JDK.
    pub fn may_be_due_to_setup(&self) -> bool {
        const SIGNS: [&str; 8] = [
            "-source",
            "as of release",
            "cannot access",
            "cannot be read as",
            "restricted",
            "is ambiguous",
            "is not visible",
            "preview",
        ];
        self.line == 0
            || self.missing_package().is_some()
            || SIGNS.iter().any(|it| self.message.contains(it))
    }

    /// The package that javac finds missing, with dots.
    pub fn missing_package(&self) -> Option<&str> {
        self.message
            .strip_prefix("package ")?
            .strip_suffix(" does not exist")
    }
}

/// Prints a diagnostic as javac does.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.place.as_str(), self.line) {
            ("", _) => write!(formatter, "{}", self.message)?,
            (place, 0) => write!(formatter, "{place}: {}", self.message)?,
            (place, line) => write!(formatter, "{place}:{line}: {}", self.message)?,
        }
        let Some((before, after)) = self.halves() else {
            return Ok(());
        };
        let indent = before.replace(|letter| letter != '\t', " ");
        write!(formatter, "\n{before}{after}\n{indent}^")
    }
}
