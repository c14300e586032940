//! The members of a project, which a script names without a receiver.

use std::collections::BTreeMap;

use super::objects::is_container;
use super::{Access, Evaluator, Event, library, operators};
use crate::gradle::value::{Frame, Object, Value};

/// These mean the project's member in any block.
const EVERYWHERE: [&str; 33] = [
    "afterEvaluate",
    "allprojects",
    "buildDir",
    "configurations",
    "ext",
    "extensions",
    "extra",
    "file",
    "fileTree",
    "files",
    "findProject",
    "findProperty",
    "gradle",
    "hasProperty",
    "javaToolchains",
    "layout",
    "logger",
    "parent",
    "pluginManager",
    "project",
    "projectDir",
    "projects",
    "properties",
    "property",
    "provider",
    "providers",
    "rootDir",
    "rootProject",
    "sourceSets",
    "subprojects",
    "tasks",
    "testing",
    "the",
];
/// Blocks that have dependencies of their own.
const WITH_OWN_DEPENDENCIES: [&str; 3] = ["buildscript", "dependencyManagement", "testing"];

impl Evaluator<'_> {
    pub(super) fn unqualified(&mut self, frame: &Frame, access: Access) -> Value {
        let (name, delegate) = (access.name, &frame.delegate);
        let variable = self
            .scope_of(frame, name)
            .map(|it| self.scopes[it].variables[name].clone());
        let is_element = is_container(delegate) && access.closure().is_some();
        let property = || {
            self.build
                .property(frame.project, name)
                .filter(|_| !EVERYWHERE.contains(&name))
                .cloned()
        };
        match variable.or_else(property) {
            // Build logic may declare a catalog's accessor with a getter.
            Some(Value::Unknown) if self.catalogs.contains_key(name) => {}
            Some(value) if !access.is_call || matches!(value, Value::Closure(..)) => {
                return self.called(frame, value, access);
            }
            Some(Value::Object(object))
                if !is_element && access.arguments.len() == 1 && access.closure().is_some() =>
            {
                return self.configure(&object, access.closure());
            }
            _ => {}
        }
        if let Some(value) = library::function(access) {
            return value;
        }
        let root = delegate.path.first().map_or("", String::as_str);
        let is_projects = match name {
            "this" | "delegate" => return Value::Object(delegate.clone()),
            "with" if access.arguments.len() == 2 => {
                return self.access(
                    frame,
                    access.argument(0).clone(),
                    Access {
                        arguments: &access.arguments[1..],
                        ..access
                    },
                );
            }
            "java" if root == "tasks" => true,
            "dependencies" => !WITH_OWN_DEPENDENCIES.contains(&root),
            "configurations" | "sourceSets" if root == "buildscript" => false,
            "name" | "path" | "version" | "group" => {
                !access.is_call
                    && (name != "name"
                        || root != "tasks" && root != "sourceSets" && root != "configurations")
            }
            "apply" | "task" | "configure" => {
                !matches!(access.argument(0), Value::Closure(..)) || access.type_argument.is_some()
            }
            _ if name.starts_with(char::is_uppercase) => true,
            _ if is_container(delegate)
                && (is_element || root != "tasks")
                && !EVERYWHERE.contains(&name) =>
            {
                false
            }
            // Of a source set's block, `test.output` is a neighbour's.
            _ if root == "sourceSets"
                && self.build.projects[delegate.project]
                    .source_sets
                    .contains(name) =>
            {
                return self.configure(
                    &Object::at(delegate.project, &[root, name]),
                    access.closure(),
                );
            }
            _ => {
                EVERYWHERE.contains(&name)
                    || self.catalogs.contains_key(name)
                    || self.is_task(frame.project, name)
            }
        };
        let owner = if is_projects {
            Object::at(frame.project, &[])
        } else {
            delegate.clone()
        };
        self.access(frame, Value::Object(owner), access)
    }

    /// The value of a variable or a property, or the result of calling it.
    pub(super) fn called(&mut self, frame: &Frame, value: Value, access: Access) -> Value {
        match value {
            Value::Closure(..) if access.is_call => {
                self.invoke(&value, access.arguments, Some(frame.delegate.clone()))
            }
            _ => value,
        }
    }

    fn is_task(&self, project: usize, name: &str) -> bool {
        let is_of_set = |verb: &str, target: &str| name.starts_with(verb) && name.ends_with(target);
        matches!(name, "test" | "check")
            || is_of_set("compile", "Java")
            || is_of_set("process", "Resources")
            || self.build.projects[project].tasks.contains_key(name)
    }

    pub(super) fn project_member(
        &mut self,
        frame: &Frame,
        project: usize,
        access: Access,
    ) -> Option<Value> {
        let (first, closure, own) = (
            access.argument(0),
            access.closure(),
            &self.build.projects[project],
        );
        let at = |path: &[&str]| Object::at(project, path);
        let file = |value: &Value| {
            value
                .folder(&own.folder)
                .map_or(Value::Unknown, |it| Value::file(&it))
        };
        Some(match access.name {
            "project" | "findProject"
                if access.arguments.len() > usize::from(closure.is_some()) =>
            {
                self.named_project(frame, project, access)
            }
            "project" => self.configure(&at(&[]), closure),
            "rootProject" => self.configure(&Object::default(), closure),
            "parent" => own.parent.map_or(Value::Null, Value::project),
            "allprojects" | "subprojects" | "children" => {
                self.steps += self.build.projects.len();
                let others = if access.name == "children" {
                    self.build.children(project).collect()
                } else {
                    self.build.descendants(project)
                };
                let all = (access.name == "allprojects")
                    .then_some(project)
                    .into_iter()
                    .chain(others);
                Value::List(
                    all.map(|it| self.configure(&Object::at(it, &[]), closure))
                        .collect(),
                )
            }
            "configure" if access.arguments.len() == 2 => self.configure_all(frame, first, access),
            "configure" | "the" if access.class().is_some() => self.extension(project, access),
            "afterEvaluate" => {
                self.wait_for(project, Event::Evaluated, access);
                Value::Unknown
            }
            "evaluationDependsOn" | "evaluationDependsOnChildren" => {
                let named = access.text().and_then(|it| self.build.find(project, it));
                let needed = if access.arguments.is_empty() {
                    self.build.children(project).collect()
                } else {
                    Vec::from_iter(named)
                };
                self.steps += self.build.projects.len();
                needed.into_iter().for_each(|it| self.evaluate_project(it));
                Value::Unknown
            }
            "name" => own.name.as_str().into(),
            "path" => Value::Text(self.build.path_of(project)),
            "projectDir" => Value::file(&own.folder),
            "rootDir" => Value::file(&self.build.projects[0].folder),
            "buildDir" => Value::file(&own.build_folder()),
            "file" => file(first),
            "files" | "fileTree" => {
                let named = access
                    .arguments
                    .iter()
                    .filter(|it| !matches!(it, Value::Closure(..)))
                    .map(|it| it.get("dir").unwrap_or(it));
                Value::List(
                    named
                        .flat_map(Value::items)
                        .map(|it| {
                            if it.text().is_some() {
                                file(it)
                            } else {
                                it.clone()
                            }
                        })
                        .collect(),
                )
            }
            "provider" | "lazy" => self.invoke(first, &[], None),
            "version" | "group" if access.is_call => {
                self.set(frame, at(&[]), access.name, "=", first.clone());
                Value::Unknown
            }
            "version" => own
                .properties
                .get("version")
                .or(self.build.projects[0].properties.get("version"))
                .cloned()
                .unwrap_or("unspecified".into()),
            "ext" | "extra" => self.configure(&at(&["ext"]), closure),
            "hasProperty" | "findProperty" | "property" | "getAt" | "getProperty"
            | "setProperty" | "properties" => return self.extra_property(frame, project, access),
            "apply"
                if first.get("plugin").is_some()
                    || first.get("from").is_some()
                    || access.type_argument.is_some() =>
            {
                self.apply(frame, project, access)
            }
            "plugins" | "pluginManager" => self.plugins_block(&at(&["plugins"]), closure),
            "task" => self.member(
                frame,
                at(&["tasks"]),
                Access {
                    name: "create",
                    ..access
                },
            ),
            name if self.is_task(project, name) => self.configure(&at(&["tasks", name]), closure),
            name => {
                let value = self
                    .build
                    .property(project, name)
                    .filter(|it| !access.is_call || matches!(it, Value::Closure(..)))?
                    .clone();
                self.called(frame, value, access)
            }
        })
    }

    /// Finds a project by its name. With a configuration, the result is that configuration of the project.
    fn named_project(&mut self, frame: &Frame, from: usize, access: Access) -> Value {
        let first = access.argument(0);
        let path = access
            .arguments
            .iter()
            .find_map(|it| it.get("path").unwrap_or(it).text());
        let configuration = first
            .get("configuration")
            .or(access.arguments.get(1).filter(|_| first.text().is_some()))
            .and_then(Value::text);
        self.steps += self.build.projects.len();
        match (path.map(|it| self.build.find(from, it)), configuration) {
            (Some(Some(project)), Some(name)) => {
                Value::Object(Object::at(project, &["configurations", name]))
            }
            (Some(Some(project)), None) => {
                self.configure(&Object::at(project, &[]), access.closure())
            }
            (Some(None), _) if access.name == "findProject" => Value::Null,
            _ if access.closure().is_some() => self.configure_all(frame, &Value::Unknown, access),
            _ => Value::Unknown,
        }
    }

    /// What is not known may be any of the projects below.
    fn configure_all(&mut self, frame: &Frame, targets: &Value, access: Access) -> Value {
        for target in targets.items() {
            self.steps += self.build.projects.len();
            match target.object() {
                Some(object) => _ = self.configure(object, access.closure()),
                None => self.doubtfully(true, |it| {
                    for project in it.build.descendants(frame.project) {
                        it.configure(&Object::at(project, &[]), access.closure());
                    }
                }),
            }
        }
        Value::Unknown
    }

    pub(super) fn extra_property(
        &mut self,
        frame: &Frame,
        project: usize,
        access: Access,
    ) -> Option<Value> {
        let named = access
            .text()
            .map(|it| self.build.property(project, it).cloned());
        Some(match access.name {
            "has" | "hasProperty" => operators::verdict(named.map(|it| it.is_some())),
            "findProperty" => named.map_or(Value::Unknown, |it| it.unwrap_or(Value::Null)),
            "get" | "getAt" | "property" | "getProperty" => named.flatten().unwrap_or_default(),
            "set" | "setProperty" => {
                let value = access.closure().map_or_else(
                    || access.argument(1).clone(),
                    |it| self.invoke(it, &[], None),
                );
                self.set(
                    frame,
                    Object::at(project, &["ext"]),
                    access.text()?,
                    "=",
                    value.clone(),
                );
                value
            }
            "properties" => {
                let own = &self.build.projects[project];
                let mut all = BTreeMap::from([
                    ("name".to_owned(), own.name.as_str().into()),
                    ("version".to_owned(), "unspecified".into()),
                ]);
                for ancestor in Vec::from_iter(self.build.lineage(project))
                    .into_iter()
                    .rev()
                {
                    all.extend(
                        ancestor
                            .properties
                            .iter()
                            .filter(|it| it.1.text().is_some())
                            .map(|it| (it.0.clone(), it.1.clone())),
                    );
                    self.steps += ancestor.properties.len();
                }
                Value::Map(all)
            }
            name => {
                let value = self.build.property(project, name)?.clone();
                self.called(frame, value, access)
            }
        })
    }
}
