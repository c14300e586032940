//! What one machine runs: the tests of one project folder, under one task of its build.

use std::collections::BTreeMap;

use jarlab_builds::{Frameworks, TestNg, TestTask};
use jarlab_jvm::Encapsulation;
use jarlab_program::bundled::{ASSERTJ, LIBRARIES, Library, MOCKITO};
use jarlab_program::classfile::release_of;
use jarlab_program::{JAVA_RELEASE, Program, Role, StoredClass};

use crate::class_path::ClassPath;
use crate::library_uses::LibraryUses;
use crate::{TestSettings, testng};

/// JUnit 6 is compiled for Java 17, and JUnit 5 for Java 8.
const JAVA_17: u16 = 61;

const JUPITER_API: &str = "org/junit/jupiter/api/Test";
const JUPITER_ENGINE: &str = "org/junit/jupiter/engine/JupiterTestEngine";
const ENGINE_API: &str = "org/junit/platform/engine/TestEngine";
const LAUNCHER: &str = "org/junit/platform/launcher/Launcher";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Platform {
    pub pack: &'static str,
    /// The platform's parts only work with others of their own version. So unless the project has all, it uses ours.
    pub overrides_project: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Module {
    pub project: Option<String>,
    pub working_directory: String,
    pub class_path: Vec<String>,
    /// The properties, the environment and the tags are the build's, with the user's settings over them.
    pub properties: Vec<(String, String)>,
    pub environment: BTreeMap<String, String>,
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub encapsulation: Option<Encapsulation>,
    /// The frameworks whose tests run, of those that are there.
    pub frameworks: Frameworks,
    pub has_junit4: bool,
    /// The project's is older than 4.6, which our driver needs, so the bundled one comes first.
    pub replaces_junit4: bool,
    pub has_platform: bool,
    /// The bundled platform, for tests that use Jupiter although the project has only other engines.
    pub platform_for_jupiter: Option<Platform>,
    /// `None` if the project brings its own, whole.
    pub bundled_platform: Option<Platform>,
    pub has_testng: bool,
    pub testng: TestNg,
    pub testng_classes: BTreeMap<String, testng::Surroundings>,
    /// The release of Java that its own classes are compiled for.
    pub level: u32,
    /// The packs of the other bundled libraries that its classes use, and of which it has no JAR.
    pub bundled_libraries: Vec<&'static str>,
    /// What starts before the checkpoint beside the test frameworks, as `Main` names it.
    pub warm_ups: Vec<&'static str>,
    /// Whether its tests have a `module-info` of their own. Such tests are often about modules.
    pub has_module_info: bool,
}

impl Module {
    /// `folder` is the project's, or else the one that tests of no project work in.
    pub fn new(
        program: &Program,
        class_path: &ClassPath,
        uses: &LibraryUses,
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
        let [jupiter, jupiter_engine, engines, launcher] =
            [JUPITER_API, JUPITER_ENGINE, ENGINE_API, LAUNCHER].map(find);
        let own_platform = jupiter.or(engines);
        let is_whole = launcher.is_some() && jupiter.is_some() == jupiter_engine.is_some();
        let own = class_path
            .entries
            .iter()
            .filter(|it| it.role != Role::Library && it.project == class_path.entries[0].project);
        let versions = own.filter_map(|it| {
            let mut classes = program.classes_of(it.part).iter();
            let class = classes.find(|it| it.name() != "module-info")?;
            Some(class.definition()?.major_version)
        });
        let pack = if own_platform.is_some_and(is_for_java_17) {
            "junit6"
        } else {
            "junit5"
        };
        let bundled = Platform {
            pack,
            overrides_project: own_platform.is_some(),
        };
        let (included_tags, excluded_tags) = settings.tags_over(task);
        let is_used = |library: &Library| {
            let mut entries = class_path.entries.iter();
            entries.any(|it| uses.has(it.part, library))
        };
        let mut warm_ups =
            uses.topics_within(|part| class_path.entries.iter().any(|it| it.part == part));
        warm_ups.extend(is_used(&MOCKITO).then_some("mockito"));
        warm_ups.extend(is_used(&ASSERTJ).then_some("assertj"));
        let is_wanting = |library: &&Library| is_used(library) && find(library.mark).is_none();
        Module {
            bundled_libraries: LIBRARIES
                .into_iter()
                .filter(is_wanting)
                .map(|it| it.pack)
                .collect(),
            warm_ups,
            has_module_info: false,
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
            encapsulation: task.encapsulation.is_enforced.then(|| Encapsulation {
                opens: Vec::from_iter(task.encapsulation.opens.clone()),
                exports: Vec::from_iter(task.encapsulation.exports.clone()),
            }),
            frameworks: Frameworks::All,
            has_junit4: find("junit/framework/Test").is_some(),
            replaces_junit4: find("org/junit/runner/Description").is_some()
                && find("org/junit/runner/Computer").is_none(),
            has_platform: own_platform.is_some(),
            bundled_platform: (!is_whole).then_some(bundled),
            platform_for_jupiter: jupiter.is_none().then_some(bundled),
            has_testng: find(testng::NEWEST_NEEDED_CLASS).is_some(),
            testng: task.testng.clone(),
            testng_classes: BTreeMap::new(),
            level: versions.min().map_or(JAVA_RELEASE, release_of),
        }
    }
}

fn is_for_java_17(class: &StoredClass) -> bool {
    class
        .definition()
        .is_some_and(|it| it.major_version >= JAVA_17)
}
