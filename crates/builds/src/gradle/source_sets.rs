//! A project's source sets, and which half of the module each belongs to.

use std::collections::{BTreeMap, BTreeSet};

use super::Reader;
use super::checked_tasks::CheckedTask;
use super::configurations::Configurations;
use super::model::{Setting, task_name};
use super::value::Value;
use crate::{Kind, Tree};

/// The most source sets, and the most test tasks. Each is looked for in all settings.
pub(super) const MAX_ELEMENTS: usize = 64;

/// Folders, with the patterns that hold for all of them.
#[derive(Clone, Default)]
pub(super) struct Directories {
    pub folders: Vec<String>,
    pub includes: Vec<String>,
    pub excludes: Vec<String>,
}

struct SourceSet {
    java: Vec<Tree>,
    resources: Directories,
}

pub(super) struct SourceSets {
    all: BTreeMap<String, SourceSet>,
    /// The names of the application's, then of the tests'. `main` and `test` come first.
    halves: [Vec<String>; 2],
}

impl Directories {
    pub fn trees(&self) -> Vec<Tree> {
        // Gradle does not enter a folder that is excluded.
        let excludes = Vec::from_iter(
            self.excludes
                .iter()
                .flat_map(|it| [it.clone(), format!("{}/**", it.trim_end_matches('/'))]),
        );
        let mut seen = BTreeSet::new();
        let folders = self
            .folders
            .iter()
            .filter(|it| seen.insert(*it))
            .take(MAX_ELEMENTS);
        folders
            .map(|it| Tree::new(it.clone(), &self.includes, &excludes))
            .collect()
    }

    /// Returns `None` if the setting is no pattern, or is not known.
    pub fn take_pattern(&mut self, name: &str, setting: &Setting) -> Option<()> {
        match name {
            "include" | "includes" => setting.apply_to(&mut self.includes),
            "exclude" | "excludes" => setting.apply_to(&mut self.excludes),
            _ => None,
        }
    }
}

impl SourceSets {
    pub fn of_half(&self, kind: Kind) -> &[String] {
        &self.halves[usize::from(kind == Kind::Tests)]
    }

    pub fn java(&self, name: &str) -> &[Tree] {
        self.all.get(name).map_or(&[], |it| &it.java)
    }

    pub fn resources(&self, name: &str) -> Directories {
        self.all
            .get(name)
            .map(|it| it.resources.clone())
            .unwrap_or_default()
    }

    /// These source sets are compiled together, so a class of a later set gives way to its namesake.
    pub fn sources_of(&self, names: &[String]) -> Vec<Tree> {
        let mut trees: Vec<Tree> = Vec::new();
        for (index, name) in names.iter().enumerate() {
            for mut tree in self.java(name).iter().cloned() {
                tree.yields = index > 0;
                if trees.iter().all(|it| it.folder != tree.folder) || index > 0 {
                    trees.push(tree);
                }
            }
        }
        trees
    }

    pub fn unbuilt(&self) -> Vec<Tree> {
        let others = self
            .all
            .iter()
            .filter(|it| !self.halves.iter().any(|half| half.contains(it.0)));
        others.flat_map(|it| it.1.java.clone()).collect()
    }
}

/// The source set of which this is a part, such as the output or a class path.
pub(super) fn set_of(value: &Value) -> Option<(usize, &str)> {
    let object = value.object()?;
    match &object.path[..] {
        [container, set, ..] if container == "sourceSets" => Some((object.project, set)),
        [container, _, set, sources, ..] if container == "testing" && sources == "sources" => {
            Some((object.project, set))
        }
        _ => None,
    }
}

impl Reader<'_> {
    pub(super) fn source_sets(&mut self, tasks: &[CheckedTask]) -> SourceSets {
        let mut names: BTreeSet<_> = self
            .project
            .source_sets
            .iter()
            .map(String::as_str)
            .collect();
        if names.len() > MAX_ELEMENTS {
            self.unhonoured.insert(format!(
                "Only {MAX_ELEMENTS} source sets of a project are read."
            ));
            names = names.into_iter().take(MAX_ELEMENTS).collect();
        }
        // The plugin may come from one that is not followed.
        let has_fixtures = self.has_plugin("java-test-fixtures")
            || self
                .files
                .sources
                .has_any(&format!("{}src/testFixtures/", self.project.folder));
        names.extend(
            ["main", "test"]
                .into_iter()
                .chain(has_fixtures.then_some("testFixtures")),
        );

        let configurations = Configurations::of(self.project, self.index);
        let application = configurations.sets_behind(vec!["main"]);
        let tested = tasks
            .iter()
            .flat_map(|it| it.sets.iter().map(String::as_str));
        let mut tests = configurations.sets_behind(
            ["test"]
                .into_iter()
                .chain(tested)
                .chain(has_fixtures.then_some("testFixtures"))
                .collect(),
        );
        tests.retain(|it| it == "test" || !application.contains(it));
        let mut halves = [application, tests];
        halves[0].retain(|it| it != "test");
        halves
            .iter_mut()
            .for_each(|half| half.retain(|it| names.contains(it.as_str())));

        let mut all = BTreeMap::new();
        for name in names {
            // What is said of a set that the tests never see does not affect them.
            let said =
                (!halves.iter().flatten().any(|it| it == name)).then(|| self.unhonoured.clone());
            all.insert(name.to_owned(), self.source_set(name));
            self.unhonoured = said.unwrap_or(std::mem::take(&mut self.unhonoured));
        }
        let sets = SourceSets { all, halves };
        self.name_clashes(&sets);
        sets
    }

    fn source_set(&mut self, name: &str) -> SourceSet {
        let [mut java, mut resources] = ["java", "resources"].map(|it| Directories {
            folders: vec![format!("{}src/{name}/{it}/", self.project.folder)],
            ..Directories::default()
        });
        let (task, generated) = (task_name("compile", name, "Java"), self.generated(name));
        for setting in &self.project.settings {
            let names = setting.names();
            let (directories, key) =
                match (&names[..], setting.of_task(&task, "JavaCompile").as_deref()) {
                    (["sourceSets", set, "java", .., key], _) if *set == name || *set == "*" => {
                        (&mut java, *key)
                    }
                    (["sourceSets", set, "resources", .., key], _)
                        if *set == name || *set == "*" =>
                    {
                        (&mut resources, *key)
                    }
                    (
                        _,
                        Some([key @ ("include" | "includes" | "exclude" | "excludes" | "source")]),
                    ) => (&mut java, *key),
                    _ => continue,
                };
            match key {
                "srcDir" | "srcDirs" | "source" => {
                    let folders: Vec<_> = setting
                        .values()
                        .iter()
                        .map(|it| self.source_folder(it))
                        .collect();
                    if setting.replaces
                        && !setting.is_doubtful
                        && folders.iter().all(Option::is_some)
                    {
                        directories.folders.clear();
                    }
                    // A folder that is not plain is as a rule a task's output.
                    self.follow(setting, |_| {
                        (folders.iter().all(Option::is_some) || !generated.is_empty()).then_some(())
                    });
                    directories.folders.extend(
                        folders
                            .into_iter()
                            .flatten()
                            .filter(|_| !setting.is_doubtful),
                    );
                }
                "include" | "includes" | "exclude" | "excludes" | "remove" => {
                    self.follow(setting, |_| directories.take_pattern(key, setting))
                }
                _ => {}
            }
        }
        let is_stated = |folder: &String| {
            java.folders
                .iter()
                .any(|it| folder.starts_with(it) || it.starts_with(folder))
        };
        let unstated: Vec<_> = generated.into_iter().filter(|it| !is_stated(it)).collect();
        java.folders.extend(unstated);
        SourceSet {
            java: java.trees(),
            resources,
        }
    }

    /// The folder that a value names, which may be `sourceSets.main.java.srcDirs`, taken by convention.
    fn source_folder(&self, value: &Value) -> Option<String> {
        match value.object().map(|it| (it.project, it.names())) {
            Some((project, names)) => match names[..] {
                ["sourceSets", set, kind @ ("java" | "resources"), ..] => Some(format!(
                    "{}src/{set}/{kind}/",
                    self.build.projects[project].folder
                )),
                _ => None,
            },
            None => value.folder(&self.project.folder),
        }
    }

    /// The folders that plugins have filled in an earlier build, as `build/generated-src/antlr/main`. Annotation processors write theirs again.
    fn generated(&self, set: &str) -> BTreeSet<String> {
        let start = format!("{}generated", self.project.build_folder());
        let root = |place: &String| {
            let names: Vec<_> = place[start.len()..].split('/').collect();
            if names
                .iter()
                .any(|it| matches!(*it, "annotationProcessor" | "delombok" | "apt" | "kapt"))
            {
                return None;
            }
            let length = match names
                .iter()
                .position(|it| self.project.source_sets.contains(*it))
            {
                Some(at) if names[at] == set => {
                    at + 1 + usize::from(matches!(names.get(at + 1), Some(&("java" | "grpc"))))
                }
                None if set == "main" => (names.len() - 1).min(2),
                _ => return None,
            };
            Some(format!("{start}{}/", names[..length].join("/")))
        };
        self.files.sources.under(&start).filter_map(root).collect()
    }

    /// The tests' sets share one folder of classes and resources here.
    fn name_clashes(&mut self, sets: &SourceSets) {
        let mut first_places = BTreeMap::new();
        for name in sets.of_half(Kind::Tests) {
            let resources = sets.resources(name).trees();
            let sources = sets.java(name).iter().flat_map(|tree| {
                self.files
                    .sources
                    .under(&tree.folder)
                    .map(move |it| (tree, it))
            });
            let documents = resources.iter().flat_map(|tree| {
                self.files
                    .documents
                    .under(&tree.folder)
                    .map(move |it| (tree, it.0))
            });
            for (tree, place) in sources.chain(documents) {
                let Some(path) = tree.takes(place).filter(|it| !it.ends_with("-info.java")) else {
                    continue;
                };
                let (set, first) = &*first_places
                    .entry(path.to_owned())
                    .or_insert((name, place.clone()));
                if *set != name && first != place {
                    self.unhonoured.insert(format!("The source sets {set} and {name} both have {path}, and all tests get that of {set}."));
                }
            }
        }
    }
}
