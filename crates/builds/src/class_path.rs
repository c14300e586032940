//! Which of a project's classes and JARs a module sees, and in which order.

use jarlab_program::Role;
use jarlab_program::names::has_extension;

use crate::libraries::{self, Artifact};
use crate::{Layout, places};

/// A module's dependencies with theirs, in the order of its class path.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The folders of other modules, each with whether its tests' classes are needed too.
    pub modules: Vec<(String, bool)>,
    /// The places of JARs.
    pub jars: Vec<String>,
    /// The libraries of which no JAR is among the files.
    pub missing: Vec<Artifact>,
    /// Whether the build file names all the modules that are needed. Otherwise the others follow.
    pub is_exact: bool,
}

/// The lesser rank comes first on a class path. The numbers are positions among the needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OwnTests,
    OwnClasses,
    NeededModule(usize),
    OtherClasses,
    NeededLibrary(usize),
    OwnLibrary,
    OtherLibrary,
    /// Other modules' tests are there only for the helpers that they share.
    OtherTests,
}

impl Rank {
    /// The rank of a part for a project that is no module of a build, and so sees everything.
    pub fn without_build(role: Role, is_own: bool) -> Option<Rank> {
        let (own, other) = match role {
            Role::Tests => (Rank::OwnTests, Rank::OtherTests),
            Role::Application => (Rank::OwnClasses, Rank::OtherClasses),
            Role::Library => (Rank::OwnLibrary, Rank::OtherLibrary),
            Role::Sources | Role::Ignored => return None,
        };
        Some(if is_own { own } else { other })
    }
}

impl Layout {
    /// Ranks the part at `place`, as seen from the project in `folder`. Returns `None` if the part is not on that class
    /// path. Without `needs`, the project is no module of a build, and sees everything.
    pub fn rank(
        &self,
        folder: &str,
        needs: Option<&Needs>,
        place: &str,
        role: Role,
    ) -> Option<Rank> {
        let Some(needs) = needs else {
            let is_gathered = role == Role::Library && libraries::is_gathered(place);
            let is_own = !is_gathered && jarlab_program::project_of(place) == Some(folder);
            return Rank::without_build(role, is_own);
        };
        let owner = self.module_at(place).map(|it| it.folder.as_str());
        let is_own = owner == Some(folder);
        let needed = needs
            .modules
            .iter()
            .position(|it| Some(it.0.as_str()) == owner);
        let is_foreign = needs.is_exact && owner.is_some() && !is_own;
        let is_visible = match role {
            Role::Library => {
                let is_its =
                    |jar: &String| jar == place || places::java_archive(place) == Some(jar);
                if let Some(position) = needs.jars.iter().position(is_its) {
                    return Some(Rank::NeededLibrary(position));
                }
                let is_test_data =
                    owner.is_some_and(|it| place[it.len()..].starts_with("src/test/"));
                let is_shared = owner.is_none_or(|it| folder.starts_with(it));
                !(is_test_data && needs.is_exact || libraries::is_gathered(place))
                    && (is_shared || !is_foreign || needed.is_some())
            }
            _ if is_own => true,
            Role::Tests => match needed.filter(|it| needs.modules[*it].1) {
                Some(position) => return Some(Rank::NeededModule(position)),
                None => !is_foreign,
            },
            Role::Application => match needed {
                Some(position) => return Some(Rank::NeededModule(position)),
                // A JAR that passes for the application may lie anywhere.
                None => !is_foreign || has_extension(place, &["jar"]),
            },
            Role::Sources | Role::Ignored => false,
        };
        Rank::without_build(role, is_own).filter(|_| is_visible)
    }
}
