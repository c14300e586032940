//! The runs of a plugin's goal, each with the configuration that it gets.

use super::merging::{Merge, merge, merge_configuration};
use super::pom::Pom;
use crate::xml::Element;

/// The phases that `mvn test` does not come to.
const LATER_PHASES: [&str; 11] = [
    "none",
    "prepare-package",
    "package",
    "pre-integration-test",
    "integration-test",
    "post-integration-test",
    "verify",
    "install",
    "deploy",
    "site",
    "never",
];

/// The goals that every JAR's build runs, with their plugins. Each has an execution named after it.
const BOUND: [(&str, &str); 5] = [
    (RESOURCES, "resources"),
    (RESOURCES, "testResources"),
    (COMPILER, "compile"),
    (COMPILER, "testCompile"),
    (SUREFIRE, "test"),
];
pub(super) const RESOURCES: &str = "maven-resources-plugin";
pub(super) const COMPILER: &str = "maven-compiler-plugin";
pub(super) const SUREFIRE: &str = "maven-surefire-plugin";

pub(super) struct Execution<'a> {
    pub pom: &'a Pom,
    pub configuration: Element,
    pub is_default: bool,
}

impl Pom {
    /// The plugin with its managed settings, or `None` if the build does not use it.
    pub(super) fn plugin(&self, name: &str) -> Option<Element> {
        let find = |path| {
            self.project
                .all(path)
                .into_iter()
                .find(|it| self.value(it, "artifactId").as_deref() == Some(name))
        };
        let is_bound = BOUND.iter().any(|it| it.0 == name);
        let mut plugin = find("build/plugins/plugin")
            .cloned()
            .or(is_bound.then(Element::default))?;
        if let Some(managed) = find("build/pluginManagement/plugins/plugin") {
            merge(&mut plugin, managed, Merge::Injection);
        }
        Some(plugin)
    }

    /// The executions that `mvn test` runs, the default one first.
    pub(super) fn executions(&self, name: &str, goal: &str) -> Vec<Execution<'_>> {
        let Some(plugin) = self.plugin(name) else {
            return Vec::new();
        };
        let (id, unstated) = (format!("default-{goal}"), Element::default());
        let mut executions = plugin.all("executions/execution");
        let default = executions
            .extract_if(.., |it| it.value("id") == Some(&id))
            .next();
        executions.retain(|it| self.values(it, "goals/goal").iter().any(|it| it == goal));
        let is_bound = BOUND.contains(&(name, goal)) && !self.is_aggregator();
        let default = default.or(is_bound.then_some(&unstated));
        let configured = |(execution, is_default): (&Element, bool)| {
            let phase = execution
                .child("phase")
                .map(|it| self.properties.expand(it.text()));
            if phase.is_some_and(|it| it.is_empty() || LATER_PHASES.contains(&it.as_str())) {
                return None;
            }
            let mut configuration = execution
                .child("configuration")
                .cloned()
                .unwrap_or_default();
            if let Some(shared) = plugin.child("configuration") {
                merge_configuration(&mut configuration, shared);
            }
            Some(Execution {
                pom: self,
                configuration,
                is_default,
            })
        };
        let others = executions.into_iter().map(|it| (it, false));
        default
            .map(|it| (it, true))
            .into_iter()
            .chain(others)
            .filter_map(configured)
            .collect()
    }
}

impl Execution<'_> {
    pub fn value(&self, parameter: &str) -> Option<String> {
        self.pom.value(&self.configuration, parameter)
    }

    /// A parameter that is not configured takes its property.
    pub fn setting(&self, parameter: &str, property: &str) -> Option<String> {
        let of_property = || {
            self.pom
                .properties
                .get(property)
                .filter(|it| !it.is_empty() && !it.contains("${"))
        };
        self.value(parameter).or_else(of_property)
    }

    pub fn is_on(&self, parameter: &str, property: &str) -> bool {
        self.setting(parameter, property)
            .is_some_and(|it| it.eq_ignore_ascii_case("true"))
    }

    /// Reads a parameter as a list, whose items may have any names. Without items, the parameter's own text is the
    /// list.
    pub fn list(&self, parameter: &str) -> Vec<String> {
        let Some(list) = self.configuration.child(parameter) else {
            return Vec::new();
        };
        match list.items().next() {
            Some(_) => list.items().filter_map(|it| self.pom.text(it)).collect(),
            None => Vec::from_iter(self.pom.text(list)),
        }
    }
}
