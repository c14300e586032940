//! Classes that a build left behind when their sources were deleted, renamed or moved.
//!
//! A class can also lack its source because it was generated, or handed out compiled, or because only some sources were
//! dropped. Where any of that is likely, the class stays.

use std::collections::BTreeMap;

use jarlab_program::names::{ancestors, stem};
use jarlab_program::{Role, project_of};
use rustc_hash::FxHashSet;

use super::OldClass;
use super::generated::home_of;
use super::pairing::Pairing;
use crate::Layout;
use crate::source_file::SourceFile;

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
/// Words in a build file that suggest classes with no source in the project's own folders.
const GENERATORS: [&str; 12] = [
    "antlr",
    "auto-value",
    "avro",
    "generat",
    "immutables",
    "javacc",
    "jaxb",
    "mapstruct",
    "processor",
    "protobuf",
    "templating",
    "unpack",
];

pub(super) fn find(pairing: &Pairing, layout: &Layout) -> Vec<OldClass> {
    let mut by_output = BTreeMap::<_, Vec<&OldClass>>::new();
    for class in &pairing.orphans {
        by_output
            .entry((class.root.as_str(), class.role == Role::Tests))
            .or_default()
            .push(class);
    }
    let mut lingering = Vec::new();
    for ((root, are_tests), orphans) in by_output {
        // Without a folder around them, the classes and the sources were picked one by one.
        let Some(project) = project_of(root).filter(|it| !it.is_empty()) else {
            continue;
        };
        let output = Output {
            root,
            project,
            are_tests,
        };
        let is_resource = |class: &&OldClass| {
            let copy = format!("/resources/{}.class", class.name);
            layout
                .documents
                .under(project)
                .any(|it| it.0.ends_with(&copy))
        };
        if output.has_lost_sources(&orphans, pairing, layout) {
            lingering.extend(orphans.into_iter().filter(|it| !is_resource(it)).cloned());
        }
    }
    lingering
}

/// A folder of classes that a project's build writes.
struct Output<'a> {
    root: &'a str,
    project: &'a str,
    are_tests: bool,
}

impl Output<'_> {
    fn has_lost_sources(&self, orphans: &[&OldClass], pairing: &Pairing, layout: &Layout) -> bool {
        let is_test = |it: &SourceFile| {
            it.header.is_test() || it.place[self.project.len()..].starts_with("src/test/")
        };
        let built = pairing
            .built
            .iter()
            .filter(|it| it.root() == self.root && it.is_test() == self.are_tests);
        let unbuilt = pairing
            .unbuilt
            .iter()
            .filter(|it| it.place.starts_with(self.project) && is_test(it) == self.are_tests);
        let own_sources = built.count() + unbuilt.count();
        let sources = || {
            let all = pairing
                .built
                .iter()
                .map(|it| &it.source)
                .chain(&pairing.unbuilt);
            all.filter(|it| it.place.starts_with(self.project))
        };

        let read = |folder: &str| {
            BUILD_FILES.map(|name| layout.documents.text(&format!("{folder}{name}")))
        };
        let scripts = ancestors(self.project).flat_map(read).flatten().flatten();
        let scripts: Vec<_> = scripts.map(|it| it.to_lowercase()).collect();
        let generates = scripts
            .iter()
            .any(|script| GENERATORS.iter().any(|it| script.contains(it)));
        if own_sources == 0
            || generates && !self.are_tests && !sources().any(|it| it.place.contains("/generated"))
        {
            return false;
        }
        if !scripts.is_empty() && !generates {
            return true;
        }
        let mut names: FxHashSet<_> = orphans.iter().map(|it| it.simple_name()).collect();
        // A class that has moved to another package is still named.
        sources().for_each(|it| _ = names.remove(stem(&it.place)));
        names.len() <= own_sources
            && !sources()
                .filter(|it| home_of(&it.place, layout).is_none())
                .any(|it| it.words().iter().any(|word| names.contains(word.as_str())))
    }
}
