//! Which of the libraries that a build names are not among the files.

use jarlab_program::Program;

use crate::places;

/// By group, or by `group:artifact`. Each is a prefix of the coordinates.
const BUNDLED: [&str; 14] = [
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

/// Each of `named` is `group:artifact`, perhaps with `:version`.
pub(crate) fn missing<'a>(
    named: impl Iterator<Item = &'a String>,
    program: &Program,
) -> Vec<String> {
    let is_there = |coordinates: &String| {
        let closed = format!("{coordinates}:");
        BUNDLED.iter().any(|it| closed.starts_with(it))
            || program.archives().any(|it| is_jar_of(it, coordinates))
    };
    let mut missing: Vec<_> = named.filter(|it| !is_there(it)).cloned().collect();
    missing.sort();
    missing.dedup();
    missing
}

/// Whether the file has the artifact's name, with any version or none.
pub(crate) fn is_jar_of(path: &str, coordinates: &str) -> bool {
    let name = places::split(path).1.to_lowercase();
    let artifact = coordinates
        .split(':')
        .nth(1)
        .unwrap_or_default()
        .to_lowercase();
    let rest = name
        .strip_suffix(".jar")
        .and_then(|it| it.strip_prefix(&artifact));
    let is_version = |text: &str| {
        text.trim_start_matches(['v', 'r'])
            .starts_with(|it: char| it.is_ascii_digit())
    };
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.strip_prefix(['-', '_']).is_some_and(is_version)
    })
}
