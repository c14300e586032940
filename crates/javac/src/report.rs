//! How a build went, for the user. It is kept with the project.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, dependencies};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Failure {
    /// There is nothing to open.
    Application,
    /// Sources beside the application's dropped classes, which open without them.
    Additions,
    Tests,
    /// Some modules, or their tests. The others open.
    Modules,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// How many source files were compiled.
    pub compiled: u32,
    pub failure: Option<Failure>,
    /// Whether some classes stand although nothing shows that they are those of their sources.
    pub has_unchecked_classes: bool,
    /// The modules that are left out while others open, as a user calls them.
    pub left_out: Vec<String>,
    pub errors: Vec<Diagnostic>,
    /// What the build files ask for and no JAR is named after, as `group:artifact:version`.
    pub missing: Vec<String>,
    /// How to collect those, in a sentence.
    pub remedy: String,
    pub notes: Vec<String>,
}

impl Report {
    pub fn headline(&self) -> Option<String> {
        let modules = format!(
            "Left out, since their sources or those that they need do not compile: {}.",
            self.left_out.join(", ")
        );
        Some(match self.failure? {
            Failure::Application => "The sources do not compile.".to_owned(),
            Failure::Additions => {
                "Some sources have no classes among these files, and do not compile. They are left out, and so are the tests’ sources.".to_owned()
            }
            Failure::Tests if self.left_out.is_empty() => {
                "The tests’ sources do not compile, and all of them are left out. The graph and the order are whole.".to_owned()
            }
            Failure::Tests => format!("{modules} No tests remain."),
            Failure::Modules => format!("{modules} The results are those of the other modules."),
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
        self.headline()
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
            .into_iter()
            .chain(errors)
            .chain(advice)
            .collect();
        write!(formatter, "{}", lines.join("\n").trim_end())
    }
}
