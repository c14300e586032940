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
    /// Those of which no JAR is among the files.
    pub missing: Vec<Artifact>,
    /// Whether the build file names all the modules that are needed. Otherwise the others follow.
    pub is_exact: bool,
}

/// The lesser comes first on a class path. The numbers are positions among the needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OwnTests,
    OwnClasses,
    NeededModule(usize),
    OtherClasses,
    NeededLibrary(usize),
    OwnLibrary,
    OtherLibrary,
    /// They are there only for the helpers that they share.
    OtherTests,
}

impl Layout {
    /// For the part at `place`, seen from the project in `folder`. `None` if it is not on that class path.
    /// Without `needs`, the project is no module of a build, and sees everything.
    pub fn rank(
        &self,
        folder: &str,
        needs: Option<&Needs>,
        place: &str,
        role: Role,
    ) -> Option<Rank> {
        let owner = self.module_at(place).map(|it| it.folder.as_str());
        let is_own = match needs {
            Some(_) => owner == Some(folder),
            None => jarlab_program::project_of(place) == Some(folder),
        };
        let modules = needs.map_or(&[][..], |it| &it.modules);
        let needed = modules.iter().position(|it| Some(it.0.as_str()) == owner);
        let is_strangers = needs.is_some_and(|it| it.is_exact) && owner.is_some() && !is_own;
        match role {
            Role::Library => {
                let is_its =
                    |jar: &String| jar == place || places::java_archive(place) == Some(jar);
                if let Some(position) = needs.and_then(|it| it.jars.iter().position(is_its)) {
                    return Some(Rank::NeededLibrary(position));
                }
                let is_test_data =
                    owner.is_some_and(|it| place[it.len()..].starts_with("src/test/"));
                if is_test_data && needs.is_some_and(|it| it.is_exact) {
                    return None;
                }
                let is_shared = owner.is_none_or(|it| folder.starts_with(it));
                match libraries::is_gathered(place) {
                    true => needs.is_none().then_some(Rank::OtherLibrary),
                    false if is_own => Some(Rank::OwnLibrary),
                    false => (is_shared || !is_strangers || needed.is_some())
                        .then_some(Rank::OtherLibrary),
                }
            }
            Role::Tests if is_own => Some(Rank::OwnTests),
            Role::Tests => match needed.filter(|it| modules[*it].1) {
                Some(position) => Some(Rank::NeededModule(position)),
                None => (!is_strangers).then_some(Rank::OtherTests),
            },
            Role::Application if is_own => Some(Rank::OwnClasses),
            Role::Application => match needed {
                Some(position) => Some(Rank::NeededModule(position)),
                // A JAR that passes for the application may lie anywhere.
                None => {
                    (!is_strangers || has_extension(place, &["jar"])).then_some(Rank::OtherClasses)
                }
            },
            Role::Sources | Role::Ignored => None,
        }
    }
}
