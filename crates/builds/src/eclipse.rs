//! Eclipse's projects: `.classpath` has their source folders, and `.settings` the level and the encoding.

use crate::options::parse_level;
use crate::xml::Element;
use crate::{Diagnostic, Documents, Half, Kind, Module, Options, Resources, Tool, Tree, places};

const CLASS_PATH: &str = ".classpath";

pub(crate) fn modules(documents: &Documents, problems: &mut Vec<Diagnostic>) -> Vec<Module> {
    let read = |folder: &str| {
        let place = format!("{folder}{CLASS_PATH}");
        let parsed = documents
            .text(&place)?
            .and_then(|text| Element::parse(&place, &text));
        Some(module(
            folder,
            &parsed.map_err(|it| problems.push(it)).ok()?,
            documents,
        ))
    };
    documents
        .folders_with(CLASS_PATH)
        .into_iter()
        .filter_map(read)
        .collect()
}

fn module(folder: &str, class_path: &Element, documents: &Documents) -> Module {
    let preference = |plugin: &str, key: &str| {
        documents.property(
            &format!("{folder}.settings/org.eclipse.{plugin}.prefs"),
            key,
        )
    };
    let defaults = Options::default();
    let level = preference("jdt.core", "org.eclipse.jdt.core.compiler.source");
    let options = Options {
        level: level
            .and_then(|it| parse_level(&it))
            .unwrap_or(defaults.level),
        encoding: preference("core.resources", "encoding/<project>").unwrap_or(defaults.encoding),
        parameters: preference(
            "jdt.core",
            "org.eclipse.jdt.core.compiler.codegen.methodParameters",
        )
        .is_some_and(|it| it == "generate"),
        ..defaults
    };
    let half = |kind| {
        let tree = |entry: &Element| {
            // An absolute path is another project's.
            let path = entry
                .value("@path")
                .filter(|it| entry.value("@kind") == Some("src") && !it.starts_with('/'))?;
            let is_marked = |it: &&Element| {
                it.value("@name") == Some("test") && it.value("@value") == Some("true")
            };
            let is_tests = entry.all("attributes/attribute").iter().any(is_marked);
            let patterns = |name| {
                Vec::from_iter(
                    entry
                        .value(name)
                        .unwrap_or_default()
                        .split_terminator('|')
                        .map(str::to_owned),
                )
            };
            (is_tests == (kind == Kind::Tests)).then(|| {
                Tree::new(
                    places::resolve(folder, path),
                    &patterns("@including"),
                    &patterns("@excluding"),
                )
            })
        };
        let sources: Vec<_> = class_path
            .all("classpathentry")
            .into_iter()
            .filter_map(tree)
            .collect();
        let resources = |tree: &Tree| Resources {
            tree: tree.clone(),
            ..Resources::default()
        };
        let resources = sources.iter().map(resources).collect();
        Half::new(kind, sources, resources, options.clone())
    };
    Module::new(folder, Tool::None, [half(Kind::Mixed), half(Kind::Tests)])
}
