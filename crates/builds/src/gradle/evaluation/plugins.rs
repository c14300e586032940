//! Applies plugins. Of those that the build has itself, the scripts are followed.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::names::{self, folder_of, last_name};

use super::{Access, Evaluator, Event};
use crate::gradle::value::{Frame, Object, Value};

/// Plugins that apply the plugin `java`.
const ON_TOP_OF_JAVA: [&str; 7] = [
    "application",
    "groovy",
    "java-gradle-plugin",
    "java-library",
    "java-test-fixtures",
    "scala",
    "war",
];

#[derive(Default)]
pub(super) struct Plugins {
    /// The folders of builds that hold this one's own plugins.
    pub folders: BTreeSet<String>,
    /// The places of convention plugins, by id.
    conventions: BTreeMap<String, String>,
    /// The ids and the classes of the build's plugins that are programs.
    programs: BTreeSet<String>,
    /// The plugins of the current `plugins` block, each with whether it is applied.
    requested: Vec<(String, bool)>,
}

fn id_of_class(class: &str) -> &str {
    match class {
        "JavaPlugin" | "JavaBasePlugin" => "java",
        "JavaLibraryPlugin" => "java-library",
        "JavaTestFixturesPlugin" => "java-test-fixtures",
        "SpringBootPlugin" => "org.springframework.boot",
        "DependencyManagementPlugin" => "io.spring.dependency-management",
        other => other,
    }
}

impl Evaluator<'_> {
    /// Finds the build's own plugins, and takes the constants that its scripts can use.
    pub(super) fn read_build_logic(&mut self) {
        let files = self.files;
        for folder in self.plugins.folders.clone() {
            for (place, _) in files.documents.under(&folder) {
                self.steps += 1;
                let name = last_name(place);
                let stem = name
                    .strip_suffix(".gradle.kts")
                    .or(name.strip_suffix(".gradle"));
                match (
                    stem,
                    place
                        .split_once("/src/main/kotlin/")
                        .or(place.split_once("/src/main/groovy/")),
                ) {
                    (Some(stem), Some((_, path))) => {
                        // A Kotlin script's package is part of its id.
                        let qualified = folder_of(path).replace('/', ".") + stem;
                        self.plugins
                            .conventions
                            .extend([stem.to_owned(), qualified].map(|it| (it, place.clone())));
                    }
                    (Some(_), None) => {
                        let text = files
                            .documents
                            .text(place)
                            .and_then(Result::ok)
                            .unwrap_or_default();
                        let ids = text
                            .lines()
                            .filter(|it| it.trim_start().starts_with("id ="))
                            .filter_map(|it| it.split(['"', '\'']).nth(1));
                        self.plugins.programs.extend(ids.map(str::to_owned));
                    }
                    _ if place.contains("/gradle-plugins/") => {
                        _ = self.plugins.programs.insert(names::stem(place).to_owned())
                    }
                    _ => {}
                }
            }
            let is_main = |place: &str| {
                place
                    .strip_prefix(&folder)
                    .is_some_and(|it| it.contains("src/main/"))
            };
            if files.sources.has_any(&folder) {
                for file in files.program.sources().filter(|it| is_main(&it.place())) {
                    self.plugins
                        .programs
                        .insert(names::stem(&file.place()).to_owned());
                    self.read_constants(&file);
                }
            }
        }
    }

    pub(super) fn plugins_block(&mut self, plugins: &Object, closure: Option<&Value>) -> Value {
        let value = self.configure(plugins, closure);
        for (id, is_applied) in std::mem::take(&mut self.plugins.requested) {
            if is_applied && !self.is_in_settings {
                self.apply_plugin(plugins.project, &id);
            }
        }
        value
    }

    pub(super) fn plugins_member(&mut self, plugins: &Object, access: Access) -> Option<Value> {
        let (project, first) = (plugins.project, access.argument(0));
        let named = access.text().or(access.class().map(id_of_class));
        let is_applied = named.map(|it| self.build.projects[project].plugins.contains(it));
        match (access.name, first) {
            ("id" | "alias", _) => {
                let text = first.spelling();
                let (id, version) = text.split_once(':').unwrap_or((&text, ""));
                self.plugins.requested.push((id.to_owned(), true));
                self.note_version(version);
            }
            ("kotlin", _) => self.plugins.requested.push(("java".to_owned(), true)),
            ("version", _) => self.note_version(first.text().unwrap_or_default()),
            ("apply", Value::Bool(is_applied)) => {
                self.plugins.requested.last_mut()?.1 = *is_applied
            }
            ("apply", _) => self.apply_plugin(project, named?),
            ("hasPlugin" | "findPlugin", _) => return Some(Value::Bool(is_applied?)),
            ("withId" | "withPlugin" | "withType", _) => {
                self.wait_for(project, Event::Applied(named?.to_owned()), access);
                if is_applied? {
                    self.announce(project, Event::Applied(named?.to_owned()));
                }
                // Without a closure, one follows in `configureEach`.
                return Some(Value::project(project));
            }
            (id, _) if !access.is_call => self.plugins.requested.push((id.to_owned(), true)),
            _ => return None,
        }
        Some(Value::Object(plugins.clone()))
    }

    fn note_version(&mut self, version: &str) {
        if let Some((id, _)) = self
            .plugins
            .requested
            .last()
            .filter(|_| !version.is_empty())
        {
            self.build
                .plugin_versions
                .insert(id.clone(), version.to_owned());
        }
    }

    /// `apply plugin: …` or `apply from: …`.
    pub(super) fn apply(&mut self, frame: &Frame, project: usize, access: Access) -> Value {
        let first = access.argument(0);
        if let Some(script) = first.get("from") {
            let place = script
                .folder(&self.build.projects[project].folder)
                .unwrap_or_default();
            if !self.run_script(place.trim_end_matches('/'), Object::at(project, &[])) {
                self.give_up(frame, project);
            }
        } else {
            let plugin = Access {
                arguments: first.get("plugin").map_or(&[], std::slice::from_ref),
                ..access
            };
            match plugin.text().or(plugin.class().map(id_of_class)) {
                Some(id) => self.apply_plugin(project, id),
                None => self.give_up(frame, project),
            }
        }
        Value::Unknown
    }

    fn apply_plugin(&mut self, project: usize, id: &str) {
        let id = id.strip_prefix("org.gradle.").unwrap_or(id);
        if !self.build.projects[project].plugins.insert(id.to_owned()) {
            return;
        }
        if ON_TOP_OF_JAVA.contains(&id) {
            self.apply_plugin(project, "java");
        }
        if let Some(place) = self.plugins.conventions.get(id).cloned() {
            self.run_script(&place, Object::at(project, &[]));
        } else if self.plugins.programs.contains(id) {
            let note = format!("The build’s own plugin {id} is a program, and does not run here.");
            self.build.projects[project].unread.insert(note);
        }
        self.announce(project, Event::Applied(id.to_owned()));
    }
}
