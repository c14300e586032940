//! Folders that keep to `src/main/java` and `src/test/java` without a build file.

use std::collections::BTreeSet;

use jarlab_program::names::ancestors;

use super::is_build_logic;
use crate::layout::Project;
use crate::{Half, Kind, Module, Options, Resources, Tool, Tree};

/// The outermost modules come first.
pub(super) fn modules(project: &Project) -> Vec<Module> {
    let folders: BTreeSet<_> = project
        .sources
        .0
        .iter()
        .filter_map(|it| module_of(it))
        .collect();
    let modules = folders
        .into_iter()
        .filter(|it| !is_build_logic(it))
        .map(module);
    modules.filter(|it| project.has_code(it)).collect()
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
    ancestors(source).filter(is_module).last()
}

fn module(folder: &str) -> Module {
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
            Options::default(),
        )
    };
    let halves = [
        half(Kind::Application, &["main"]),
        half(Kind::Tests, &["test", "testFixtures"]),
    ];
    Module::new(folder, Tool::None, halves)
}
