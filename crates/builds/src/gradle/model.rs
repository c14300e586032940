//! What a build's scripts have said about each of its projects.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::value::Value;

/// A name in a setting's path that stands for the elements of a container that some condition picks.
pub(super) const SOME: &str = "*?";

#[derive(Default)]
pub(super) struct Build {
    /// The root comes first, and each after its parent.
    pub projects: Vec<Subproject>,
    /// The folders of other builds, whose projects may stand in for libraries.
    pub included: Vec<String>,
    /// The plugins' versions, by id.
    pub plugin_versions: BTreeMap<String, String>,
    /// The major release of the Gradle that the wrapper names.
    pub major_release: Option<u32>,
    pub has_settings: bool,
    /// Notes on parts of the build that could not be read, and may concern any project.
    pub unread: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Subproject {
    pub name: String,
    pub parent: Option<usize>,
    pub folder: String,
    /// The project's extra properties, those of its `gradle.properties`, and its own such as `version`.
    pub properties: BTreeMap<String, Value>,
    pub plugins: BTreeSet<String>,
    /// The tasks that scripts add, with their types.
    pub tasks: BTreeMap<String, String>,
    pub source_sets: BTreeSet<String>,
    pub suites: BTreeSet<String>,
    /// The settings, in the order in which Gradle would meet them.
    pub settings: Vec<Setting>,
    /// Notes on parts of the project's scripts that could not be read.
    pub unread: BTreeSet<String>,
}

/// A call or an assignment on a part of Gradle's model.
pub(super) struct Setting {
    /// The path of the object, and then the name of the method or the property.
    pub path: Vec<String>,
    /// Named ones come first, as one map.
    pub arguments: Vec<Value>,
    /// Whether the setting takes the place of earlier values, rather than adding to them.
    pub replaces: bool,
    /// Whether the setting depends on a condition that cannot be decided.
    pub is_doubtful: bool,
    pub script: Rc<str>,
    pub line: u32,
}

impl Setting {
    pub fn names(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    /// The arguments, with lists among them spread.
    pub fn values(&self) -> Vec<&Value> {
        self.arguments.iter().flat_map(Value::items).collect()
    }

    pub fn first(&self) -> &Value {
        self.arguments.first().unwrap_or(&Value::Unknown)
    }

    /// The values as texts, or `None` if any is not known.
    pub fn texts(&self) -> Option<Vec<String>> {
        self.values().iter().map(|it| it.deployed()).collect()
    }

    /// Adds the setting's values to a list, or replaces the list with them. Returns `None` if they are not known.
    pub fn apply_to(&self, list: &mut Vec<String>) -> Option<()> {
        let texts = self.texts()?;
        if self.replaces {
            list.clear();
        }
        list.extend(texts);
        Some(())
    }

    /// The rest of the setting's path, if the setting is about the task with this name and type.
    pub fn of_task(&self, name: &str, kind: &str) -> Option<Vec<&str>> {
        let [container, task, rest @ ..] = &self.path[..] else {
            return None;
        };
        let is_meant =
            container == "tasks" && (task == name || task.strip_prefix('*') == Some(kind));
        is_meant.then(|| {
            rest.iter()
                .map(String::as_str)
                .filter(|it| *it != SOME)
                .collect()
        })
    }

    /// The sentence which says that it is not followed.
    pub fn unfollowed(&self) -> String {
        let names = self.path.iter().filter(|it| *it != "tasks" && *it != SOME);
        let name = Vec::from_iter(names.map(|it| it.trim_start_matches('*'))).join(".");
        let reason = if self.is_doubtful {
            "depends on a condition that only Gradle can decide"
        } else {
            "is not followed here"
        };
        format!(
            "The setting {name} in {}, line {}, {reason}.",
            self.script, self.line
        )
    }
}

impl Build {
    /// A project inherits its parents' properties.
    pub fn property(&self, project: usize, name: &str) -> Option<&Value> {
        self.lineage(project).find_map(|it| it.properties.get(name))
    }

    /// The project, and then its parents.
    pub fn lineage(&self, project: usize) -> impl Iterator<Item = &Subproject> {
        std::iter::successors(self.projects.get(project), |it| {
            self.projects.get(it.parent?)
        })
    }

    /// A project's path, such as `:shop:core`.
    pub fn path_of(&self, project: usize) -> String {
        let mut names: Vec<_> = self
            .lineage(project)
            .filter(|it| it.parent.is_some())
            .map(|it| it.name.as_str())
            .collect();
        names.reverse();
        format!(":{}", names.join(":"))
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.projects.len()).filter(move |it| self.projects[*it].parent == Some(parent))
    }

    pub fn descendants(&self, ancestor: usize) -> Vec<usize> {
        let mut found = BTreeSet::from([ancestor]);
        for (index, project) in self.projects.iter().enumerate() {
            if project.parent.is_some_and(|it| found.contains(&it)) {
                found.insert(index);
            }
        }
        found.into_iter().skip(1).collect()
    }

    /// A path without a leading colon starts at `from`.
    pub fn find(&self, from: usize, path: &str) -> Option<usize> {
        let mut names = path.split(':').filter(|it| !it.is_empty());
        let start = if path.starts_with(':') { 0 } else { from };
        names.try_fold(start, |parent, name| {
            self.children(parent)
                .find(|it| self.projects[*it].name == name)
        })
    }
}

impl Subproject {
    /// The tasks that scripts add, and those of the Java plugin that are read here, with their types.
    pub fn all_tasks(&self) -> BTreeMap<String, String> {
        let of_set = |set: &String| {
            [
                (task_name("compile", set, "Java"), "JavaCompile"),
                (task_name("process", set, "Resources"), "ProcessResources"),
            ]
        };
        let built_in = self
            .source_sets
            .iter()
            .flat_map(of_set)
            .chain([("test".to_owned(), "Test")]);
        built_in
            .map(|(name, kind)| (name, kind.to_owned()))
            .chain(self.tasks.clone())
            .collect()
    }

    pub fn build_folder(&self) -> String {
        let stated = self
            .properties
            .get("buildDir")
            .and_then(|it| it.folder(&self.folder));
        stated.unwrap_or_else(|| format!("{}build/", self.folder))
    }
}

/// `testImplementation` for `test` and `implementation`. Names for `main` leave it out.
pub(super) fn named_for(set: &str, name: &str) -> String {
    match set {
        "main" => name.to_owned(),
        _ => format!("{set}{}", capitalised(name)),
    }
}

/// `compileTestJava` for `compile`, `test` and `Java`.
pub(super) fn task_name(verb: &str, set: &str, target: &str) -> String {
    format!("{verb}{}", capitalised(&named_for(set, target)))
}

pub(super) fn capitalised(name: &str) -> String {
    with_initial(name, char::to_ascii_uppercase)
}

pub(super) fn decapitalised(name: &str) -> String {
    with_initial(name, char::to_ascii_lowercase)
}

fn with_initial(name: &str, change: fn(&char) -> char) -> String {
    let mut letters = name.chars();
    letters.next().iter().map(change).chain(letters).collect()
}
