//! Modules that keep to `src/main/java` and `src/test/java` without a `pom.xml`.
//!
//! A Gradle script is a program, and is not run. Only its plain settings are read.

use std::collections::BTreeSet;

use jarlab_program::java_text::{is_token, pieces};

use crate::layout::Project;
use crate::libraries::{Artifact, Conflicts, Dependency, Scope};
use crate::options::parse_level;
use crate::{Discovery, Documents, Half, Kind, Module, Options, Resources, Tool, Tree, places};

const SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const LEVELS: [&str; 3] = ["release", "sourceCompatibility", "languageVersion"];
const CONFIGURATIONS: [&str; 9] = [
    "api",
    "implementation",
    "compile",
    "compileOnly",
    "runtimeOnly",
    "testImplementation",
    "testCompile",
    "testCompileOnly",
    "testRuntimeOnly",
];
/// A setting's value is at most this many tokens behind its name, as in `languageVersion.set(JavaLanguageVersion.of(17))`.
const REACH: usize = 8;

/// The outermost come first.
pub(crate) fn modules(project: &Project) -> Vec<Module> {
    let (sources, documents) = (&project.sources.0, project.documents);
    let folders: BTreeSet<_> = sources.iter().filter_map(|it| module_of(it)).collect();
    folders
        .into_iter()
        .filter(|it| !is_build_logic(it))
        .map(|it| module(it, documents))
        .collect()
}

pub fn is_build_logic(place: &str) -> bool {
    place
        .split('/')
        .any(|it| matches!(it, "buildSrc" | "build-logic" | ".mvn"))
}

fn module_of(source: &str) -> Option<&str> {
    let is_module = |folder: &&str| {
        let names: Vec<_> = source[folder.len()..].splitn(4, '/').collect();
        matches!(
            names[..],
            [
                "src",
                "main" | "test",
                "java" | "kotlin" | "groovy" | "scala",
                _
            ]
        )
    };
    places::around(source).filter(is_module).last()
}

fn module(folder: &str, documents: &Documents) -> Module {
    let script = |folder: &str| {
        SCRIPTS
            .iter()
            .find_map(|name| documents.text(&format!("{folder}{name}"))?.ok())
    };
    let scripts: Vec<_> = places::around(folder).filter_map(script).collect();
    let tokens: Vec<_> = scripts
        .iter()
        .flat_map(|it| pieces(it))
        .map(|it| it.1)
        .filter(|it| is_token(it))
        .collect();
    let after = |names: &[&str], reach: usize| -> Vec<&str> {
        let starts = (0..tokens.len()).filter(|&at| names.contains(&tokens[at]));
        starts
            .flat_map(|at| tokens[at + 1..].iter().copied().take(reach))
            .collect()
    };
    let defaults = Options::default();
    let options = Options {
        level: LEVELS
            .iter()
            .find_map(|name| {
                after(&[name], REACH)
                    .into_iter()
                    .filter_map(parse_level)
                    .find(|it| *it > 4)
            })
            .unwrap_or(defaults.level),
        encoding: after(&["encoding"], 2)
            .into_iter()
            .find_map(string)
            .map_or(defaults.encoding, str::to_owned),
        parameters: tokens
            .iter()
            .any(|it| matches!(string(it), Some("-parameters" | "org.springframework.boot"))),
        ..defaults
    };
    let half = |kind, sets: &[&str]| {
        let tree = |set: &str, name: &str| Tree::whole(format!("{folder}src/{set}/{name}/"));
        let resources = |set: &&str| Resources {
            tree: tree(set, "resources"),
            ..Resources::default()
        };
        let sources = sets.iter().map(|set| tree(set, "java")).collect();
        Half::new(
            kind,
            sources,
            sets.iter().map(resources).collect(),
            options.clone(),
        )
    };
    let halves = [
        half(Kind::Application, &["main"]),
        half(Kind::Tests, &["test", "testFixtures"]),
    ];
    if scripts.is_empty() {
        return Module::new(folder, Tool::None, halves);
    }
    let dependency = |text: &str| {
        let mut parts = text.split(':');
        let artifact = Artifact::jar(
            parts.next()?,
            parts.next()?,
            parts.next().unwrap_or_default(),
        );
        artifact
            .is_plain()
            .then(|| Dependency::on(artifact, Scope::Compile))
    };
    let named = after(&CONFIGURATIONS, 2).into_iter().filter_map(string);
    let mut module = Module::new(folder, Tool::Gradle, halves);
    module.declarations.dependencies = named.filter_map(dependency).collect();
    module.declarations.conflicts = Conflicts::Newest;
    module.test_tasks[0].discovery = Discovery::ByContent;
    module.test_tasks[0].takes_nested = true;
    module
}

fn string(token: &str) -> Option<&str> {
    token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}
