//! The modules of Gradle builds, as `gradle check` would build and test them.
//!
//! A script is a program, and is not run. [`evaluation`] follows what is plain in it, and notes each call and assignment
//! on Gradle's model as a setting. The other modules each read one topic from those settings.

mod catalog;
mod checked_tasks;
mod compiler;
mod configurations;
mod conventional;
mod dependencies;
mod evaluation;
mod model;
mod resources;
mod source_sets;
mod syntax;
mod test_filters;
mod test_tasks;
mod value;
mod versions;

use std::collections::BTreeSet;

use evaluation::{BUILD_SCRIPTS, SETTINGS_SCRIPTS};
use model::{Build, Setting, Subproject};
use source_sets::SourceSets;

use crate::layout::Project;
use crate::maven::GENERATORS;
use crate::{Half, Kind, Module, Tool};

/// Parts of the ids of plugins that change which tests run, or what they run with.
const UNFOLLOWED_PLUGINS: [&str; 8] = [
    "com.android.",
    "io.micronaut.",
    "io.quarkus",
    "java-gradle-plugin",
    "javafxplugin",
    "nebula.facet",
    "nebula.integtest",
    "test-sets",
];

/// Reads one project of a build.
struct Reader<'a> {
    files: &'a Project<'a>,
    build: &'a Build,
    index: usize,
    project: &'a Subproject,
    unhonoured: BTreeSet<String>,
    /// Whether the project may have dependencies beyond those that were read.
    is_open: bool,
    /// The highest Java level that the source sets which have been read state.
    stated_level: Option<u32>,
}

/// The modules of Gradle builds come first, and among them those of the outermost build.
pub(crate) fn modules(files: &Project) -> Vec<Module> {
    let scripts = SETTINGS_SCRIPTS.iter().chain(&BUILD_SCRIPTS);
    let roots: BTreeSet<_> = scripts
        .flat_map(|it| files.documents.folders_with(it))
        .collect();
    let (mut modules, mut known) = (Vec::new(), BTreeSet::new());
    // What lies in a build and is none of its projects is an example or a test's data.
    let mut settled: Vec<String> = Vec::new();
    let mut included = BTreeSet::new();
    for root in roots {
        let is_settled = settled.iter().any(|it| root.starts_with(it));
        if is_build_logic(root) || known.contains(root) || is_settled && !included.contains(root) {
            continue;
        }
        let build = evaluation::evaluate(files, root);
        let mut own = Vec::from_iter((0..build.projects.len()).map(|it| module(files, &build, it)));
        own.retain(|it| known.insert(it.folder.clone()));
        let has_code = own.iter().any(|it| files.has_code(it));
        if included.contains(root) && is_settled {
            own.iter_mut().for_each(|it| it.test_tasks.clear());
        }
        included.extend(build.included);
        if has_code {
            settled.push(if build.has_settings {
                root.to_owned()
            } else {
                format!("{root}src/")
            });
            modules.extend(own);
        } else {
            own.iter().for_each(|it| _ = known.remove(&it.folder));
        }
    }
    let mut others = conventional::modules(files);
    others.retain(|module| {
        !known.contains(&module.folder) && !settled.iter().any(|it| module.folder.starts_with(it))
    });
    modules.extend(others);
    modules
}

pub fn is_build_logic(place: &str) -> bool {
    place
        .split('/')
        .any(|it| matches!(it, "buildSrc" | "build-logic" | ".mvn"))
}

impl<'a> Reader<'a> {
    fn new(files: &'a Project, build: &'a Build, index: usize) -> Reader<'a> {
        let project = &build.projects[index];
        // A parent's script may configure its projects.
        let inherited = build.lineage(index).flat_map(|it| &it.unread);
        let unread: BTreeSet<_> = build.unread.iter().chain(inherited).cloned().collect();
        Reader {
            files,
            build,
            index,
            project,
            is_open: !unread.is_empty(),
            stated_level: None,
            unhonoured: unread,
        }
    }

    fn has_plugin(&self, id: &str) -> bool {
        self.project.plugins.contains(id)
    }

    /// Gives `follow` a setting unless it is doubtful, and names it if that does not succeed.
    fn follow(&mut self, setting: &Setting, follow: impl FnOnce(&mut Self) -> Option<()>) {
        if setting.is_doubtful || follow(self).is_none() {
            self.unhonoured.insert(setting.unfollowed());
        }
    }

    fn name_unfollowed_plugins(&mut self) {
        let is_generated = self
            .files
            .built_by_their_tools
            .contains(&self.project.folder)
            || self
                .files
                .sources
                .has_any(&format!("{}generated", self.project.build_folder()));
        for id in &self.project.plugins {
            if UNFOLLOWED_PLUGINS.iter().any(|it| id.contains(it)) {
                self.is_open = true;
                self.unhonoured.insert(format!(
                    "The plugin {id} does not run here, so what it adds to the tests is missing."
                ));
            } else if !is_generated
                && GENERATORS
                    .iter()
                    .any(|it| id.replace('.', "-").contains(it))
            {
                self.unhonoured.insert(format!("The plugin {id} does not run here. Run `gradle testClasses` once, and open the folder with what it wrote."));
            }
        }
    }
}

/// The oldest JDK that today's Gradle runs on.
const OLDEST_JDK: u32 = 17;

fn module(files: &Project, build: &Build, index: usize) -> Module {
    let mut reader = Reader::new(files, build, index);
    reader.name_unfollowed_plugins();
    let tasks = reader.checked_tasks();
    let sets: SourceSets = reader.source_sets(&tasks);
    let mut unstated_level = jarlab_program::JAVA_RELEASE;
    let halves = [Kind::Application, Kind::Tests].map(|kind| {
        let names = sets.of_half(kind);
        let sources = sets.sources_of(names);
        let resources = names
            .iter()
            .rev()
            .flat_map(|it| reader.resources(it, &sets))
            .collect();
        let options = reader.compiler_options(names, unstated_level);
        // Spring and others read the tests' class files, and refuse those that are newer than they know.
        unstated_level = options.level.max(OLDEST_JDK);
        Half::new(kind, sources, resources, options)
    });
    let (declarations, class_path) = reader.declarations(&sets);
    let mut test_tasks = reader.test_tasks(&tasks, &sets);
    test_tasks
        .iter_mut()
        .for_each(|it| it.class_path.extend_from_slice(&class_path));
    let mut module = Module {
        test_tasks,
        unbuilt: sets.unbuilt(),
        declarations,
        ..Module::new(&reader.project.folder, Tool::Gradle, halves)
    };
    // A project that only holds others has no tests for a setting to affect.
    if files.has_code(&module) {
        module.unhonoured = reader.unhonoured.into_iter().collect();
    }
    module
}
