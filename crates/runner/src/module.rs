//! What one machine runs: the tests of one project folder, under one task of its build.

use std::collections::BTreeMap;

use jarlab_builds::{Frameworks, TestTask};
use jarlab_program::bundled::{LIBRARIES, Library};
use jarlab_program::{Program, StoredClass};

use crate::TestSettings;
use crate::bundled::BundledUses;
use crate::class_path::ClassPath;
use crate::contents::definition;

/// JUnit 6 is compiled for Java 17, and JUnit 5 for Java 8.
const JAVA_17: u16 = 61;

const JUPITER_API: &str = "org/junit/jupiter/api/Test";
const PLATFORM_PARTS: [&str; 3] = [
    JUPITER_API,
    "org/junit/jupiter/engine/JupiterTestEngine",
    "org/junit/platform/launcher/Launcher",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Platform {
    pub pack: &'static str,
    /// Its parts only work with others of their own version. So unless the project has all, it uses ours.
    pub overrides_project: bool,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Module {
    pub project: Option<String>,
    pub working_directory: String,
    pub class_path: Vec<String>,
    /// These four are the build's, with the user's settings over them.
    pub properties: Vec<(String, String)>,
    pub environment: BTreeMap<String, String>,
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    /// Those whose tests run, of those that are there.
    pub frameworks: Frameworks,
    pub has_junit4: bool,
    /// The project's is older than 4.6, which our driver needs, so the bundled one comes first.
    pub replaces_junit4: bool,
    pub has_platform: bool,
    /// `None` if the project brings its own, whole.
    pub bundled_platform: Option<Platform>,
    /// The packs of the other bundled libraries that its classes use, and of which it has no JAR.
    pub bundled_libraries: Vec<&'static str>,
    /// Its Mockito is from before version 2, which has another mock maker.
    pub has_first_mockito: bool,
}

impl Module {
    /// `folder` is the project's, or else the one that tests of no project work in.
    pub fn new(
        program: &Program,
        class_path: &ClassPath,
        uses: &BundledUses,
        folder: &str,
        task: &TestTask,
        settings: &TestSettings,
    ) -> Module {
        let find = |name: &str| {
            let mut classes = class_path
                .entries
                .iter()
                .flat_map(|entry| program.classes_of(entry.part));
            classes.find(|class| class.name() == name)
        };
        let found = PLATFORM_PARTS.map(find);
        let pack = if found[0].is_some_and(is_for_java_17) {
            "junit6"
        } else {
            "junit5"
        };
        let (included_tags, excluded_tags) = settings.tags_over(task);
        let is_wanting = |library: &&Library| {
            class_path
                .entries
                .iter()
                .any(|it| uses.has(it.part, library))
                && find(library.mark).is_none()
        };
        Module {
            bundled_libraries: LIBRARIES
                .into_iter()
                .filter(is_wanting)
                .map(|it| it.pack)
                .collect(),
            has_first_mockito: find("org/mockito/cglib/proxy/Enhancer").is_some(),
            project: None,
            working_directory: task.working_directory.clone().unwrap_or(folder.to_owned()),
            class_path: [&class_path.paths[..], &task.class_path].concat(),
            properties: settings.system_properties(folder, &task.properties),
            environment: task
                .environment
                .clone()
                .into_iter()
                .chain(settings.environment.clone())
                .collect(),
            included_tags,
            excluded_tags,
            frameworks: Frameworks::All,
            has_junit4: find("junit/framework/Test").is_some(),
            replaces_junit4: find("org/junit/runner/Description").is_some()
                && find("org/junit/runner/Computer").is_none(),
            has_platform: found[0].is_some(),
            bundled_platform: found.iter().any(Option::is_none).then_some(Platform {
                pack,
                overrides_project: found[0].is_some(),
            }),
        }
    }
}

fn is_for_java_17(class: &StoredClass) -> bool {
    definition(class).is_some_and(|it| it.major_version >= JAVA_17)
}
