//! Dependencies as a build file states them.

use std::collections::BTreeMap;

use super::Artifact;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The dependency is passed on to the modules that depend on this one.
    #[default]
    Compile,
    /// The dependency is for the application and the tests of this module alone.
    Provided,
    Test,
    /// The dependency is for compiling, and not for running. Maven has no such scope.
    CompileOnly,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Dependency {
    /// The classifier `tests` stands for a module's tests' classes.
    pub artifact: Artifact,
    /// The folder of the module that is meant, where the build names it by something other than coordinates.
    pub module: Option<String>,
    /// The scope is `None` if it is not stated, which lets management give it.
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
    /// The version nearest to the module wins, as in Maven.
    #[default]
    Nearest,
    /// The newest version wins, as in Gradle.
    Newest,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Declarations {
    /// The module's own, by which others may depend on it.
    pub artifact: Option<Artifact>,
    pub dependencies: Vec<Dependency>,
    /// The application's, then the tests'. `None` if processors are found on the class path.
    pub processors: [Option<Vec<Dependency>>; 2],
    /// Managed dependencies, by [`Artifact::key`]. These set the version, the scope and further exclusions of what
    /// dependencies bring.
    pub managed: BTreeMap<String, Dependency>,
    /// Versions, by [`Artifact::key`], that compete with the stated ones under [`Conflicts::Newest`], as a Gradle
    /// platform's do.
    pub constraints: BTreeMap<String, String>,
    pub conflicts: Conflicts,
    /// Whether the build file names all the modules that this one needs.
    pub is_exact: bool,
    /// Whether the module may have more libraries than are known here, such as those of a parent that is missing.
    pub may_have_more: bool,
}
