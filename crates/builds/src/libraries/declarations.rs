//! Dependencies as a build file states them.

use std::collections::BTreeMap;

use super::Artifact;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// It is passed on to the modules that depend on this one.
    #[default]
    Compile,
    /// For the application and the tests of this module alone.
    Provided,
    Test,
    /// For compiling, and not for running. Maven has no such scope.
    CompileOnly,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dependency {
    /// The classifier `tests` stands for a module's tests' classes.
    pub artifact: Artifact,
    /// The folder of the module that is meant, where the build names it by something other than coordinates.
    pub module: Option<String>,
    /// `None` if it is not stated, which lets management give it.
    pub scope: Option<Scope>,
    pub is_optional: bool,
    /// Groups and names, each of which may be `*`.
    pub exclusions: Vec<(String, String)>,
}

impl Dependency {
    pub fn on(artifact: Artifact, scope: Scope) -> Dependency {
        Dependency {
            artifact,
            scope: Some(scope),
            ..Dependency::default()
        }
    }

    pub fn is_passed_on(&self) -> bool {
        !self.is_optional && self.scope.unwrap_or_default() == Scope::Compile
    }
}

/// Which version of a library wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Conflicts {
    /// As in Maven.
    #[default]
    Nearest,
    /// As in Gradle.
    Newest,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations {
    /// The module's own, by which others may depend on it.
    pub artifact: Option<Artifact>,
    pub dependencies: Vec<Dependency>,
    /// The application's, then the tests'. `None` if processors are found on the class path.
    pub processors: [Option<Vec<Dependency>>; 2],
    /// By [`Artifact::key`]. These set the version, the scope and further exclusions of what dependencies bring.
    pub managed: BTreeMap<String, Dependency>,
    /// By [`Artifact::key`]: versions that compete with the stated ones under [`Conflicts::Newest`], as a Gradle platform's do.
    pub constraints: BTreeMap<String, String>,
    pub conflicts: Conflicts,
    /// Whether the build file names all the modules that this one needs.
    pub is_exact: bool,
    /// Whether it may have more libraries than are known here, such as those of a parent that is missing.
    pub may_have_more: bool,
}
