//! How a build went, for the user. It is kept with the project.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::dependencies;

/// How many lines an excerpt has before and after that of the error.
const CONTEXT_LINES: usize = 2;
const MAX_LINE_LETTERS: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnostic {
    /// Empty if it is about no one file.
    pub place: String,
    /// From 1, or 0 if it is about no one line.
    pub line: u32,
    /// From 1, in UTF-16 units as editors count. A tab is one.
    pub column: u32,
    pub message: String,
    /// Its line and those around it, with their numbers.
    pub excerpt: Vec<(u32, String)>,
}

impl Diagnostic {
    pub(crate) fn general(message: impl Into<String>) -> Diagnostic {
        Diagnostic::about("", message)
    }

    pub(crate) fn about(place: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            place: place.to_owned(),
            message: message.into(),
            ..Diagnostic::default()
        }
    }

    /// `offset` is in bytes.
    pub(crate) fn at(place: &str, text: &str, offset: usize, message: &str) -> Diagnostic {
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

    /// Its own line, cut at its column.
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
    pub(crate) fn may_be_due_to_setup(&self) -> bool {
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

    /// The package that it finds missing, with dots.
    pub fn missing_package(&self) -> Option<&str> {
        self.message
            .strip_prefix("package ")?
            .strip_suffix(" does not exist")
    }
}

/// As javac prints it.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Failure {
    /// There is nothing to open.
    Application,
    /// Sources beside the application's dropped classes, which open without them.
    Additions,
    Tests,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// How many source files were compiled.
    pub compiled: u32,
    pub failure: Option<Failure>,
    /// Whether some classes stand although nothing shows that they are those of their sources.
    pub has_unchecked_classes: bool,
    pub errors: Vec<Diagnostic>,
    /// What the build files ask for and no JAR is named after, as `group:artifact:version`.
    pub missing: Vec<String>,
    /// How to collect those, in a sentence.
    pub remedy: String,
    pub notes: Vec<String>,
}

impl Report {
    pub fn headline(&self) -> Option<&'static str> {
        Some(match self.failure? {
            Failure::Application => "The sources do not compile.",
            Failure::Additions => {
                "Some sources have no classes among these files, and do not compile. They are left out, and so are the tests’ sources."
            }
            Failure::Tests => {
                "The tests’ sources do not compile, and all of them are left out. The graph and the order are whole."
            }
        })
    }

    /// What to say of missing libraries, if anything points to them.
    pub fn advice(&self) -> Option<String> {
        let mut packages: Vec<_> = self
            .errors
            .iter()
            .filter_map(Diagnostic::missing_package)
            .collect();
        packages.sort_unstable();
        packages.dedup();
        if !self.missing.is_empty() {
            let effect = if self.failure.is_some() {
                ""
            } else {
                " The sources compile without them, but tests may fail."
            };
            Some(format!(
                "The build names libraries that are not among these files: {}.{effect} {}",
                self.missing.join(", "),
                self.remedy
            ))
        } else if !packages.is_empty() {
            Some(
                format!(
                    "No file holds {}. If that is a library’s, add its JAR. {}",
                    packages.join(", "),
                    self.remedy
                )
                .trim_end()
                .to_owned(),
            )
        } else {
            None
        }
    }

    /// Whether one of these files is a JAR that the build names.
    pub fn misses_any(&self, mut paths: impl Iterator<Item = impl AsRef<str>>) -> bool {
        paths.any(|path| {
            self.missing
                .iter()
                .any(|it| dependencies::is_jar_of(path.as_ref(), it))
        })
    }

    /// All but the errors, for the warnings of an analysis.
    pub fn caveats(&self) -> Vec<String> {
        let headline = self.headline().map(str::to_owned);
        headline
            .into_iter()
            .chain(self.advice())
            .chain(self.notes.clone())
            .collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let errors = self.errors.iter().map(|it| format!("{it}\n"));
        let advice = self.advice().into_iter().chain(self.notes.clone());
        let lines: Vec<_> = self
            .headline()
            .map(str::to_owned)
            .into_iter()
            .chain(errors)
            .chain(advice)
            .collect();
        write!(formatter, "{}", lines.join("\n").trim_end())
    }
}
