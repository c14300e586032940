//! A module's class path, and which of the bundled JUnit versions complete it.

use jarlab_program::bytecode::ClassDefinition;
use jarlab_program::{ClassPathEntry, Deployment, Program, Role, StoredClass};

/// JUnit 6 is compiled for Java 17, and JUnit 5 for Java 8.
const JAVA_17: u16 = 61;

const JUPITER_API: &str = "org/junit/jupiter/api/Test";
const PLATFORM_PARTS: [&str; 3] = [
    JUPITER_API,
    "org/junit/jupiter/engine/JupiterTestEngine",
    "org/junit/platform/launcher/Launcher",
];

/// Where a build keeps resources that it has not copied beside the classes.
const TEST_RESOURCES: [&str; 2] = ["build/resources/test", "src/test/resources"];
const MAIN_RESOURCES: [&str; 2] = ["build/resources/main", "src/main/resources"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Platform {
    pub pack: &'static str,
    /// Its parts only work with others of their own version. So unless the project has all, it uses ours.
    pub overrides_project: bool,
}

/// The tests of one project folder.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Module {
    pub project: Option<String>,
    pub working_directory: String,
    pub class_path: Vec<String>,
    pub has_junit4: bool,
    /// The project's is older than 4.6, which our driver needs, so the bundled one comes first.
    pub replaces_junit4: bool,
    pub has_platform: bool,
    /// `None` if the project brings its own, whole.
    pub bundled_platform: Option<Platform>,
}

impl Module {
    pub fn new(program: &Program, deployment: &Deployment, project: Option<String>) -> Module {
        let is_own = |entry: &ClassPathEntry| entry.project == project;
        let mut entries: Vec<_> = deployment.entries.iter().collect();
        // Another module's tests come last: they are there only for helpers that it shares.
        entries.sort_by_key(|entry| match entry.role {
            Role::Tests if is_own(entry) => 0,
            Role::Application => 2 - u8::from(is_own(entry)),
            Role::Library => 4 - u8::from(is_own(entry)),
            _ => 5,
        });
        let mut class_path = Vec::new();
        for entry in &entries {
            class_path.push(entry.path.clone());
            let folders = if entry.role == Role::Tests {
                TEST_RESOURCES
            } else {
                MAIN_RESOURCES
            };
            if let Some(project) = entry
                .project
                .as_ref()
                .filter(|_| entry.role != Role::Library)
            {
                class_path.extend(resources_beside(
                    deployment,
                    entry,
                    folders.map(|it| format!("{project}/{it}")),
                ));
            }
        }
        class_path.extend(deployment.resource_paths.iter().cloned());

        let find = |name: &str| {
            entries
                .iter()
                .flat_map(|entry| program.classes_of(entry.part))
                .find(|class| class.name() == name)
        };
        let found = PLATFORM_PARTS.map(find);
        let pack = if found[0].is_some_and(is_for_java_17) {
            "junit6"
        } else {
            "junit5"
        };
        Module {
            working_directory: project.clone().unwrap_or_else(|| deployment.home.clone()),
            project,
            class_path,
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

/// The first of the folders that exists, unless the build has copied it to the entry, as Maven does.
fn resources_beside(
    deployment: &Deployment,
    entry: &ClassPathEntry,
    folders: [String; 2],
) -> Option<String> {
    let paths = || deployment.files.iter().map(|(path, _)| path);
    let (folder, sample) = folders.into_iter().find_map(|folder| {
        let sample =
            paths().find_map(|path| path.strip_prefix(&folder).filter(|it| it.starts_with('/')))?;
        Some((folder, sample))
    })?;
    let copy = format!("{}{sample}", entry.path);
    paths().all(|path| *path != copy).then_some(folder)
}

fn is_for_java_17(class: &StoredClass) -> bool {
    let definition = class
        .read()
        .ok()
        .and_then(|bytes| ClassDefinition::parse(&bytes).ok());
    definition.is_some_and(|it| it.major_version >= JAVA_17)
}
