//! What a project's scripts put into its configurations and class paths, and how those include each other.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{SOME, Setting, Subproject, named_for};
use super::source_sets::{MAX_ELEMENTS, set_of};
use super::value::Value;

/// The configurations of a source set that are on its class path for compiling, and for running.
const FOR_COMPILING: [&str; 6] = [
    "api",
    "implementation",
    "compile",
    "compileOnly",
    "compileOnlyApi",
    "compileClasspath",
];
/// Others compile against `compileOnlyApi` too, so it counts as passed on.
const FOR_RUNNING: [&str; 7] = [
    "api",
    "implementation",
    "compile",
    "runtimeOnly",
    "runtime",
    "compileOnlyApi",
    "runtimeClasspath",
];
/// Plugins such as `war` and Shadow add these, for the application and the tests of one project.
const PROVIDED: [&str; 6] = [
    "optional",
    "provided",
    "providedCompile",
    "providedRuntime",
    "shadow",
    "testAndDevelopmentOnly",
];

/// One notation in a `dependencies` block, or one addition to a class path.
pub(super) struct Entry<'a> {
    pub configuration: String,
    pub value: &'a Value,
    pub setting: &'a Setting,
    /// The settings in the entry's closure, such as exclusions.
    pub details: Vec<&'a Setting>,
    /// Whether the entry only says which version to take.
    pub is_constraint: bool,
}

pub(super) struct Configurations<'a> {
    project: usize,
    pub entries: Vec<Entry<'a>>,
    /// The configurations that each configuration extends.
    parents: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Configurations<'a> {
    pub fn of(project: &'a Subproject, index: usize) -> Configurations<'a> {
        let mut all = Configurations {
            project: index,
            entries: Vec::new(),
            parents: BTreeMap::new(),
        };
        // The entries of the latest call start here.
        let mut latest = 0;
        let mut feature = "";
        for setting in &project.settings {
            let mut names = setting.names();
            names.retain(|it| *it != SOME);
            let (set, rest) = match &names[..] {
                ["dependencies", rest @ ..] => ("main", rest),
                ["testing", "suites", suite, "dependencies", rest @ ..] => (*suite, rest),
                ["java", "registerFeature"] => {
                    feature = setting.first().text().unwrap_or_default();
                    continue;
                }
                ["java", "registerFeature", "usingSourceSet"]
                    if set_of(setting.first()) == Some((index, "main")) =>
                {
                    let optional = all.parents.entry("optional".to_owned()).or_default();
                    optional.extend(["api", "implementation"].map(|it| named_for(feature, it)));
                    continue;
                }
                ["configurations", name, "extendsFrom"] => {
                    all.add(&[(*name).to_owned()], setting.values(), setting, false);
                    continue;
                }
                [
                    "sourceSets",
                    set,
                    path @ ("compileClasspath" | "runtimeClasspath" | "annotationProcessorPath"),
                ] => {
                    all.add(
                        &[named_for(set, path.trim_end_matches("Path"))],
                        setting.values(),
                        setting,
                        false,
                    );
                    continue;
                }
                ["tasks", task, "classpath"]
                    if *task == "test"
                        || *task == "*Test"
                        || project.tasks.get(*task).is_some_and(|it| it == "Test") =>
                {
                    let additions = setting
                        .values()
                        .into_iter()
                        .filter(|it| set_of(it).is_none() || !setting.replaces);
                    let set = if project.source_sets.contains(*task) {
                        task
                    } else {
                        "test"
                    };
                    all.add(
                        &[named_for(set, "runtimeClasspath")],
                        additions.collect(),
                        setting,
                        false,
                    );
                    continue;
                }
                _ => continue,
            };
            let (is_constraint, rest) = rest
                .strip_prefix(&["constraints"])
                .map_or((false, rest), |it| (true, it));
            let (name, values) = match (rest, &setting.values()[..]) {
                ([], [name, values @ ..]) => {
                    (name.text().unwrap_or("implementation"), values.to_vec())
                }
                ([name] | [name @ "implementation", "bundle"], values) => (*name, values.to_vec()),
                ([_, _, ..], _) => {
                    all.entries
                        .iter_mut()
                        .skip(latest)
                        .take(MAX_ELEMENTS)
                        .for_each(|it| it.details.push(setting));
                    continue;
                }
                _ => continue,
            };
            let sets = if set == "*" {
                project
                    .suites
                    .iter()
                    .map(String::as_str)
                    .chain(["test"])
                    .take(MAX_ELEMENTS)
                    .collect()
            } else {
                vec![set]
            };
            latest = all.entries.len();
            all.add(
                &Vec::from_iter(sets.iter().map(|it| named_for(it, name))),
                values,
                setting,
                is_constraint,
            );
        }
        all
    }

    fn add(
        &mut self,
        configurations: &[String],
        values: Vec<&'a Value>,
        setting: &'a Setting,
        is_constraint: bool,
    ) {
        for configuration in configurations {
            for value in values.iter().filter(|it| !matches!(it, Value::Closure(..))) {
                let parent = match value
                    .object()
                    .filter(|it| it.project == self.project)
                    .map(|it| it.names())
                    .as_deref()
                {
                    Some(["configurations", parent]) => Some((*parent).to_owned()),
                    // Within `configurations`, one is named without it.
                    Some(["configurations", _, parent]) => Some((*parent).to_owned()),
                    Some(
                        [
                            "sourceSets",
                            set,
                            path @ ("compileClasspath" | "runtimeClasspath"),
                        ],
                    ) => Some(named_for(set, path)),
                    _ => None,
                };
                let is_entry = parent.is_none() || set_of(value).is_some();
                self.parents
                    .entry(configuration.clone())
                    .or_default()
                    .extend(parent);
                if is_entry {
                    self.entries.push(Entry {
                        configuration: configuration.clone(),
                        value,
                        setting,
                        details: Vec::new(),
                        is_constraint,
                    });
                }
            }
        }
    }

    /// The given configurations, and all that they extend.
    pub fn with_parents(&self, mut waiting: Vec<String>) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            if reached.insert(name.clone()) {
                waiting.extend(self.parents.get(&name).into_iter().flatten().cloned());
                for (path, members) in [
                    ("ompileClasspath", &FOR_COMPILING[..]),
                    ("untimeClasspath", &FOR_RUNNING),
                ] {
                    if let Some(set) = name
                        .strip_suffix(path)
                        .and_then(|it| it.strip_suffix(['c', 'C', 'r', 'R']))
                    {
                        waiting.extend(
                            members
                                .iter()
                                .map(|it| named_for(if set.is_empty() { "main" } else { set }, it)),
                        );
                    }
                }
            }
        }
        reached
    }

    /// The configurations that make up a configuration of each of these sets, such as its `runtimeClasspath`.
    pub fn behind(&self, sets: &[impl AsRef<str>], name: &str) -> BTreeSet<String> {
        self.with_parents(sets.iter().map(|it| named_for(it.as_ref(), name)).collect())
    }

    pub fn provided(&self) -> BTreeSet<String> {
        self.with_parents(PROVIDED.map(str::to_owned).into())
    }

    /// These source sets, and then the project's others whose classes they need.
    pub fn sets_behind(&self, start: Vec<&str>) -> Vec<String> {
        let mut sets: Vec<String> = Vec::new();
        let mut found = start;
        while !found.is_empty() && sets.len() < MAX_ELEMENTS {
            for name in found {
                if !sets.iter().any(|it| it == name) && sets.len() < MAX_ELEMENTS {
                    sets.push(name.to_owned());
                }
            }
            let names =
                &self.behind(&sets, "compileClasspath") | &self.behind(&sets, "runtimeClasspath");
            let entries = self
                .entries
                .iter()
                .filter(|it| names.contains(&it.configuration));
            let needed = entries
                .filter_map(|it| set_of(it.value))
                .filter(|it| it.0 == self.project && !sets.iter().any(|set| set == it.1));
            found = needed.map(|it| it.1).collect();
        }
        sets
    }
}
