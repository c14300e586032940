//! Which of the libraries that a build names are not among the files.

use jarlab_builds::libraries::Artifact;
use jarlab_builds::{Module, Tool};
use jarlab_program::bundled::LIBRARIES;

/// JUnit's, by group or by `group:artifact`. Each is a prefix of the coordinates.
const JUNIT: [&str; 14] = [
    "junit:junit:",
    "org.apiguardian:",
    "org.hamcrest:",
    "org.junit:junit-bom:",
    "org.junit.jupiter:junit-jupiter:",
    "org.junit.jupiter:junit-jupiter-api:",
    "org.junit.jupiter:junit-jupiter-engine:",
    "org.junit.jupiter:junit-jupiter-params:",
    "org.junit.platform:junit-platform-commons:",
    "org.junit.platform:junit-platform-console",
    "org.junit.platform:junit-platform-engine:",
    "org.junit.platform:junit-platform-launcher:",
    "org.junit.vintage:",
    "org.opentest4j:opentest4j:",
];

/// The missing libraries, each as `group:artifact`, perhaps with `:version`.
pub(crate) fn missing<'a>(
    modules: impl Iterator<Item = &'a Module>,
    has_errors: bool,
) -> Vec<String> {
    let halves = modules.flat_map(|it| &it.halves);
    let needs = halves
        .flat_map(|it| [Some(&it.needs), it.processor_path.as_ref()])
        .flatten();
    let mut missing: Vec<_> = needs
        .flat_map(|it| &it.missing)
        .filter(|it| !is_bundled(it, has_errors))
        .map(Artifact::to_string)
        .collect();
    missing.sort();
    missing.dedup();
    missing
}

/// A much later release is no stand-in for sources that do not compile.
fn is_bundled(artifact: &Artifact, has_errors: bool) -> bool {
    let name = format!("{}:{}", artifact.group, artifact.name);
    let major = artifact
        .version
        .split('.')
        .next()
        .and_then(|it| it.parse::<u32>().ok());
    match LIBRARIES
        .iter()
        .find(|it| it.artifacts.contains(&name.as_str()))
    {
        Some(library) => !has_errors || major.is_none_or(|it| it >= library.compatible_since),
        None => JUNIT.iter().any(|it| format!("{name}:").starts_with(it)),
    }
}

/// What has the tool download those. Its tests' libraries come only with a run of the tests.
pub(crate) fn fetch_command(tool: Tool) -> &'static str {
    match tool {
        Tool::Maven => "mvn test",
        Tool::Gradle => "gradle test",
        Tool::None => "",
    }
}

/// Whether the file has the name of one of the missing, with any version or none.
pub(crate) fn is_jar_of(path: &str, coordinates: &str) -> bool {
    let name = coordinates.split(':').nth(1).unwrap_or_default();
    Artifact::jar("", name, "").is_name_of(path)
}
