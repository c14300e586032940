//! Brings the many ways of naming a part of Gradle's model to one path.

use super::{Access, Evaluator, Event, library, operators};
use crate::gradle::model::{SOME, decapitalised, named_for, task_name};
use crate::gradle::value::{Frame, Object, Value};

/// Methods that give the element of a container that its first argument names.
const FINDERS: [&str; 10] = [
    "findProperty",
    "named",
    "getByName",
    "findByName",
    "getAt",
    "getting",
    "existing",
    "getByPath",
    "findByPath",
    "get",
];
const CREATORS: [&str; 5] = [
    "create",
    "register",
    "maybeCreate",
    "creating",
    "registering",
];
const ITERATORS: [&str; 6] = [
    "all",
    "configureEach",
    "each",
    "forEach",
    "whenTaskAdded",
    "whenObjectAdded",
];
/// Methods whose closures run after the tests or beside them, or only say what is logged.
const OBSERVERS: [&str; 8] = [
    "doLast",
    "afterSuite",
    "afterTest",
    "beforeSuite",
    "beforeTest",
    "onOutput",
    "testLogging",
    "upToDateWhen",
];

pub(super) fn is_container(object: &Object) -> bool {
    matches!(
        object.names()[..],
        ["tasks" | "sourceSets" | "configurations"]
            | ["testing", "suites"]
            | [.., "versionCatalogs"]
    )
}

impl Evaluator<'_> {
    pub(super) fn access(&mut self, frame: &Frame, owner: Value, access: Access) -> Value {
        // `getName()` is `name`.
        let getter = access.name.strip_prefix("get").filter(|it| {
            access.arguments.is_empty()
                && access.is_call
                && access.type_argument.is_none()
                && it.starts_with(char::is_uppercase)
        });
        let getter = getter.map(decapitalised);
        let access = getter.as_deref().map_or(access, Access::property);
        let owner = match access.is_call || access.name == "orNull" {
            true => self.settled(owner),
            false => owner,
        };
        match owner {
            Value::Object(object) => self.member(frame, object, access),
            plain => self.plain_member(frame, plain, access),
        }
    }

    /// Takes the place of an accessor of a catalog or of a project.
    pub(super) fn settled(&mut self, value: Value) -> Value {
        if value
            .object()
            .is_some_and(|it| it.path.first().is_some_and(|it| it == "projects"))
        {
            self.steps += self.build.projects.len() / 16;
        }
        let accessed = |object: &Object| match object.path.split_first()? {
            (root, names) if root == "projects" => {
                let is_named = |index: &usize, name: &str| {
                    self.build.projects[*index]
                        .name
                        .replace(['-', '_'], "")
                        .eq_ignore_ascii_case(name)
                };
                names
                    .iter()
                    .try_fold(0, |parent, name| {
                        self.build.children(parent).find(|it| is_named(it, name))
                    })
                    .filter(|_| !names.is_empty())
                    .map(Value::project)
            }
            (root, names) => self.catalogs.get(root)?.get(&names.join(".")),
        };
        value.object().and_then(accessed).unwrap_or(value)
    }

    pub(super) fn member(&mut self, frame: &Frame, object: Object, access: Access) -> Value {
        let (project, closure) = (object.project, access.closure());
        let known = match object.names()[..] {
            [] => self.project_member(frame, project, access),
            ["ext"] | ["settings", "ext"] => self.extra_property(frame, project, access),
            ["settings"] => self.settings_member(frame, access),
            [.., "plugins"] if !self.catalogs.contains_key(&object.path[0]) => {
                self.plugins_member(&object, access)
            }
            _ if is_container(&object) => self.container_member(frame, &object, access),
            _ => self.special_member(frame, &object, access),
        };
        if let Some(value) = known {
            return value;
        }
        let setter = access
            .name
            .strip_prefix("set")
            .filter(|it| access.is_call && it.starts_with(char::is_uppercase));
        match (access.name, setter) {
            (_, Some(name)) if name != "Of" => {
                let value = if let [only] = access.arguments {
                    only.clone()
                } else {
                    Value::List(access.arguments.to_vec())
                };
                self.set(frame, object, &decapitalised(name), "=", value);
            }
            ("set" | "convention" | "assign", _) if access.is_call => {
                let mut owner = object;
                let name = owner.path.pop().unwrap_or_default();
                self.set(frame, owner, &name, "=", access.argument(0).clone());
            }
            ("add" | "addAll" | "put" | "putAll" | "plusAssign", _) if access.is_call => {
                self.record(frame, object.clone(), access.arguments, false);
                self.configure(&object.child(access.name), closure);
            }
            (
                "get" | "invoke" | "configure" | "configureEach" | "all" | "apply" | "also" | "let"
                | "run" | "tap" | "with" | "doFirst" | "each" | "forEach",
                _,
            ) if access.arguments.len() == usize::from(closure.is_some()) => {
                return self.configure(&object, closure);
            }
            ("plus", _) => {
                return operators::operate(Value::Object(object), "+", access.argument(0).clone());
            }
            ("onlyIf", _) => {
                let holds = closure
                    .map(|it| self.invoke(it, &[], None))
                    .unwrap_or_default();
                self.record(frame, object.child(access.name), &[holds], false);
            }
            (name, _) if OBSERVERS.contains(&name) => {}
            (name, _) => {
                let target = object.child(name);
                if access.is_call && access.is_statement {
                    self.record(frame, target.clone(), access.arguments, false);
                }
                return self.configure(&target, closure);
            }
        }
        Value::Unknown
    }

    fn container_member(
        &mut self,
        frame: &Frame,
        container: &Object,
        access: Access,
    ) -> Option<Value> {
        let is_created = CREATORS.contains(&access.name);
        let name = match access.name {
            "invoke" | "configure" | "apply" | "with" => return None,
            "withType" if container.path[0] == "tasks" => format!("*{}", access.class()?),
            name if name == "withType" || ITERATORS.contains(&name) => "*".to_owned(),
            "matching" | "findAll" | "filter" => {
                return Some(Value::Object(container.clone().child("*").child(SOME)));
            }
            name if is_created || FINDERS.contains(&name) => {
                let mut stated = access
                    .arguments
                    .iter()
                    .map(|it| it.get("name").unwrap_or(it));
                match stated.find_map(Value::text) {
                    Some(name) => name.to_owned(),
                    None => {
                        return Some(
                            self.configure(
                                &container
                                    .clone()
                                    .child(&format!("*{}", access.class().unwrap_or_default()))
                                    .child(SOME),
                                access.closure().filter(|_| !is_created),
                            ),
                        );
                    }
                }
            }
            name => name.to_owned(),
        };
        let element = container.clone().child(&name);
        let project = &mut self.build.projects[container.project];
        match container.names()[..] {
            _ if name.starts_with('*') => {}
            ["versionCatalogs"] => return Some(Value::Object(Object::at(0, &[&name]))),
            ["sourceSets"] => _ = project.source_sets.insert(name),
            ["testing", _] => {
                project.source_sets.insert(name.clone());
                project.tasks.insert(name.clone(), "Test".to_owned());
                project.suites.insert(name);
            }
            ["tasks"] if is_created => {
                project
                    .tasks
                    .insert(name, access.class().unwrap_or_default().to_owned());
                if let Some(needed) = access.argument(0).get("dependsOn") {
                    self.record(
                        frame,
                        element.clone().child("dependsOn"),
                        std::slice::from_ref(needed),
                        false,
                    );
                }
            }
            _ => {}
        }
        Some(self.configure(&element, access.closure()))
    }

    fn special_member(&mut self, frame: &Frame, object: &Object, access: Access) -> Option<Value> {
        let (project, names) = (object.project, object.names());
        let elsewhere = match (&names[..], access.name) {
            (["layout"], "buildDirectory") => {
                return Some(Value::file(&self.build.projects[project].build_folder()));
            }
            (["layout"], "projectDirectory") => {
                return Some(Value::file(&self.build.projects[project].folder));
            }
            (["layout"], "settingsDirectory") => {
                return Some(Value::file(&self.build.projects[0].folder));
            }
            (["providers"], "gradleProperty") => {
                return self.project_member(
                    frame,
                    project,
                    Access {
                        name: "findProperty",
                        ..access
                    },
                );
            }
            (["providers"], "provider") | (["gradle"], "rootProject" | "allprojects")
                if !self.is_in_settings =>
            {
                return self.project_member(frame, 0, access);
            }
            (
                ["gradle", ..],
                "beforeProject" | "allprojects" | "projectsEvaluated" | "afterProject",
            ) => {
                match access.name {
                    "projectsEvaluated" => self.wait_for(0, Event::AllEvaluated, access),
                    "afterProject" => (0..self.build.projects.len())
                        .for_each(|it| self.wait_for(it, Event::Evaluated, access)),
                    _ => self.wait_for(0, Event::BeforeEachProject, access),
                }
                return Some(Value::Unknown);
            }
            (["gradle", "taskGraph"], "whenReady") => {
                return Some(self.doubtfully(true, |it| it.invoke(access.argument(0), &[], None)));
            }
            (["extensions"], "extraProperties") => vec!["ext"],
            (["extensions"], name) if access.is_call && name != "create" => {
                return Some(self.extension(project, access));
            }
            (["java"], "sourceSets") => vec!["sourceSets"],
            (["testing", "suites", suite, ..], "testTask") => {
                vec!["tasks", if *suite == "*" { "*Test" } else { suite }]
            }
            (["testing", "suites", suite], "sources") => vec!["sourceSets", suite],
            ([_, element], "matching" | "findAll" | "filter" | "named")
                if element.starts_with('*') =>
            {
                return Some(Value::Object(object.clone().child(SOME)));
            }
            (["tasks", _, ..], "withType") => {
                return Some(self.configure(
                    &Object::at(project, &["tasks", &format!("*{}", access.class()?), SOME]),
                    access.closure(),
                ));
            }
            (
                ["tasks" | "sourceSets" | "configurations", element]
                | ["testing", "suites", element],
                "name",
            ) if !element.starts_with('*') => return Some((*element).into()),
            (["tasks", kind], "name") if kind.starts_with('*') => {
                self.named_tasks = Some(object.clone());
                return Some(Value::Unknown);
            }
            (["sourceSets", set], name) if !set.starts_with('*') => {
                let task = |name: &str| {
                    let (verb, target) = name.strip_suffix("TaskName")?.split_at(
                        name.find(char::is_uppercase)?
                            .min(name.len() - "TaskName".len()),
                    );
                    Some(task_name(verb, set, target))
                };
                return name
                    .strip_suffix("ConfigurationName")
                    .map(|it| named_for(set, it))
                    .or_else(|| task(name))
                    .map(Value::Text);
            }
            ([catalog], "findLibrary" | "findBundle" | "findVersion" | "findPlugin") => {
                let section = access
                    .name
                    .strip_prefix("find")
                    .filter(|it| *it != "Library")
                    .map(|it| format!("{}s.", decapitalised(it)));
                return self
                    .catalogs
                    .get(*catalog)?
                    .get(&(section.unwrap_or_default() + access.text()?));
            }
            ([.., class], _) => return library::static_member(class, access),
            ([], _) => return None,
        };
        Some(self.configure(&Object::at(project, &elsewhere), access.closure()))
    }

    /// An extension that is asked for by its name or its class, as in `configure<JavaPluginExtension> { … }`.
    pub(super) fn extension(&mut self, project: usize, access: Access) -> Value {
        let name = match access.text().or(access.class()).unwrap_or_default() {
            "JavaPluginExtension" | "JavaPluginConvention" => "java",
            "SourceSetContainer" => "sourceSets",
            "TestingExtension" => "testing",
            "VersionCatalogsExtension" => "versionCatalogs",
            "DependencyManagementExtension" => "dependencyManagement",
            "LibrariesForLibs" => "libs",
            other => other,
        };
        self.configure(&Object::at(project, &[name]), access.closure())
    }
}
