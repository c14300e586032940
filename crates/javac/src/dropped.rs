//! How the classes among the input stand to its sources.

use jarlab_program::java_text::pieces;
use jarlab_program::names::{ancestors, has_extension, last_name, split_path, stem};
use jarlab_program::{
    Part, PartId, Program, Role, is_gathered, is_in_library_folder, is_named_after_its_folder,
    subject,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source_file::SourceFile;
use crate::{Options, places};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuildState {
    Built,
    /// The source is covered by a JAR in a folder of libraries, which may be an earlier release.
    InLibrary,
    /// The class is a nearer namesake's.
    Unbuilt,
}

pub(crate) struct InputClasses<'a> {
    program: &'a Program,
    /// The parts that hold a class, by the class's name.
    homes: FxHashMap<&'a str, Vec<&'a Part>>,
    /// The JARs that hold any class.
    pub archives: FxHashSet<String>,
}

pub(crate) fn parts(program: &Program) -> impl Iterator<Item = (PartId, &Part)> {
    (0..).map(PartId).zip(program.parts())
}

pub(crate) fn is_jar(part: &Part) -> bool {
    places::java_archive(&format!("{}!/", part.name)).is_some()
        || places::java_archive(&part.name).is_some()
}

impl<'a> InputClasses<'a> {
    pub fn of(program: &'a Program) -> InputClasses<'a> {
        let mut homes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        // A library of the build may hold an earlier release of the project, which stands for none of its sources.
        let is_dropped =
            |it: &(PartId, &Part)| !program.is_exported_mutant(it.0) && !is_gathered(&it.1.name);
        for (id, part) in parts(program).filter(is_dropped) {
            for class in program.classes_of(id) {
                homes.entry(class.name()).or_default().push(part);
            }
        }
        let archive = |(id, _)| {
            places::java_archive(&program.classes_of(id).first()?.place()).map(str::to_owned)
        };
        InputClasses {
            program,
            homes,
            archives: parts(program).filter_map(archive).collect(),
        }
    }

    pub fn class(&self, name: &str) -> Option<&'a str> {
        self.homes.get_key_value(name).map(|it| *it.0)
    }

    /// Spares reading the source. A class without a package could be any namesake's.
    pub fn class_named_as(&self, place: &str) -> Option<&'a str> {
        let path = place.rsplit_once('.').map_or(place, |it| it.0);
        ancestors(path)
            .skip(1)
            .find_map(|root| self.class(&path[root.len()..]))
    }

    /// Says how far each source is built. A source comes as its place and the dropped class that it declares.
    pub fn covers(&self, sources: &[(String, &str)]) -> Vec<BuildState> {
        let nearness = |place: &str, part: &Part| {
            places::shared_folder(place, &format!("{}/", part.name)).len()
        };
        let mut nearest: FxHashMap<(&str, &str), usize> = FxHashMap::default();
        for (place, class) in sources {
            for part in &self.homes[class] {
                let best = nearest.entry((class, &part.name)).or_default();
                *best = nearness(place, part).max(*best);
            }
        }
        let cover = |(place, class): &(String, &str)| {
            let is_its = |part: &&&Part| {
                is_jar(part) || nearness(place, part) == nearest[&(*class, part.name.as_str())]
            };
            let homes: Vec<_> = self.homes[class].iter().filter(is_its).collect();
            match homes
                .iter()
                .all(|it| is_jar(it) && is_in_library_folder(&it.name))
            {
                _ if homes.is_empty() => BuildState::Unbuilt,
                true if places::java_archive(place).is_none() => BuildState::InLibrary,
                _ => BuildState::Built,
            }
        };
        sources.iter().map(cover).collect()
    }

    /// Whether a source has the simple name of a class of one of these parts.
    pub fn is_any_mentioned(&self, names: &[String], files: &[SourceFile]) -> bool {
        let parts = parts(self.program).filter(|it| names.contains(&it.1.name));
        let classes = parts.flat_map(|it| self.program.classes_of(it.0));
        let simple: FxHashSet<_> = classes.map(|it| last_name(it.name())).collect();
        let mentions = |file: &SourceFile| {
            pieces(&Options::default().decode(&file.bytes)).any(|it| simple.contains(it.1))
        };
        !simple.is_empty() && files.iter().any(mentions)
    }

    /// The names of the parts that pass for the application: those that are the project's own, and the JARs that its sources only use.
    pub fn own_and_foreign(&self, files: &[SourceFile], built: &[String]) -> [Vec<String>; 2] {
        let packages: FxHashSet<_> = files
            .iter()
            .map(|it| it.header.package.as_str())
            .filter(|it| !it.is_empty())
            .collect();
        let subjects: FxHashSet<_> = files
            .iter()
            .flat_map(|it| &it.header.types)
            .filter_map(|it| subject(it))
            .collect();
        // A library may carry its own sources, which does not make it the project's.
        let is_carried =
            |place: &str| places::java_archive(place).is_some_and(|it| self.archives.contains(it));
        let built = built
            .iter()
            .filter(|it| files.is_empty() || !is_carried(it));
        let built: FxHashSet<_> = built.map(|it| stem(it)).collect();
        let is_related = |name: &str| {
            let (package, simple) = split_path(name);
            packages.contains(package) || subjects.contains(name) || built.contains(simple)
        };
        let is_own = |&(id, part): &(PartId, &Part)| {
            let is_kin = || {
                self.program
                    .classes_of(id)
                    .iter()
                    .any(|it| is_related(it.name()))
            };
            !has_extension(&part.name, &["jar"])
                || self.program.is_stated(id)
                || is_named_after_its_folder(&part.name)
                || !is_in_library_folder(&part.name) && is_kin()
        };
        let application = parts(self.program).filter(|it| it.1.role == Role::Application);
        let (own, foreign): (Vec<_>, Vec<_>) = application.partition(is_own);
        [own, foreign].map(|parts| parts.into_iter().map(|it| it.1.name.clone()).collect())
    }
}
