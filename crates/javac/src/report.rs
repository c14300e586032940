//! How a build went, for the user. It is kept with the project.

use std::fmt;

use jarlab_builds::Module;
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
    /// Some modules, or their tests, failed. The others open.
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
    /// What has the build's tool download those. Empty if the project has no such tool.
    pub fetch_command: String,
    pub notes: Vec<String>,
}

impl Report {
    /// A sentence names at most so many.
    pub const NAMED_LIBRARIES: usize = 3;

    /// Takes the missing libraries from these modules.
    pub fn name_missing<'a>(&mut self, modules: impl Iterator<Item = &'a Module> + Clone) {
        self.missing = dependencies::missing(modules.clone(), self.failure.is_some());
        let mut commands = modules.map(|it| dependencies::fetch_command(it.tool));
        self.fetch_command = commands.next().unwrap_or_default().to_owned();
    }

    /// What stands beside every result, if some modules are left out.
    pub fn omission(&self) -> Option<String> {
        (!self.left_out.is_empty()).then(|| {
            let modules = self.left_out.join(", ");
            format!("These results leave out what does not compile: {modules}.")
        })
    }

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

    /// What to say of missing libraries, if anything points to them. Each front end adds how to supply them.
    pub fn advice(&self) -> Option<String> {
        let errors = self.errors.iter();
        let mut packages = Vec::from_iter(errors.filter_map(Diagnostic::missing_package));
        packages.sort_unstable();
        packages.dedup();
        let effect = match self.failure {
            Some(_) => "",
            None => " Tests may fail for that.",
        };
        Some(match &self.missing[..] {
            [] if packages.is_empty() => return None,
            [] if self.fetch_command.is_empty() => format!(
                "No file holds {}. If that is a library’s, add its JAR.",
                some_of(&packages)
            ),
            [] => format!(
                "No file holds {}, so a library may be missing.",
                some_of(&packages)
            ),
            [only] => format!("The build names a library that is missing: {only}.{effect}"),
            missing => format!(
                "The build names {} libraries that are missing: {}.{effect}",
                missing.len(),
                some_of(missing)
            ),
        })
    }

    /// Whether Maven's or Gradle's repository may have what is missing.
    pub fn awaits_repository(&self) -> bool {
        !self.missing.is_empty() || !self.fetch_command.is_empty() && self.advice().is_some()
    }

    /// Whether one of these files is a JAR that the build names.
    pub fn misses_any(&self, mut paths: impl Iterator<Item = impl AsRef<str>>) -> bool {
        paths.any(|path| {
            self.missing
                .iter()
                .any(|it| dependencies::is_jar_of(path.as_ref(), it))
        })
    }

    /// Everything in the report but the errors, for the warnings of an analysis.
    pub fn caveats(&self) -> Vec<String> {
        self.headline()
            .into_iter()
            .chain(self.advice())
            .chain(self.notes.clone())
            .collect()
    }
}

/// `a, b, c and 4 more`
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    first_of(Report::NAMED_LIBRARIES, names).unwrap_or_default()
}

/// Names the first `count`, and counts the rest. Returns `None` if there are no names.
pub(crate) fn first_of(
    count: usize,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let mut names = names.into_iter();
    let named = Vec::from_iter(names.by_ref().take(count).map(|it| it.as_ref().to_owned()));
    (!named.is_empty()).then(|| match names.count() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    })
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
