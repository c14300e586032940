//! What `processResources` and its like copy beside the classes, and the values that they fill in.

use std::collections::BTreeMap;
use std::sync::Arc;

use jarlab_program::names::split_path;

use super::Reader;
use super::model::{Setting, task_name};
use super::source_sets::{Directories, MAX_ELEMENTS, SourceSets};
use super::value::Value;
use crate::properties::Properties;
use crate::{Filter, Resources, places};

/// These do not change what is copied.
const IDLE: [&str; 12] = [
    "dependsOn",
    "description",
    "duplicatesStrategy",
    "filteringCharset",
    "finalizedBy",
    "group",
    "includeEmptyDirs",
    "inputs",
    "logger",
    "mustRunAfter",
    "outputs",
    "escapeBackslash",
];

/// One `from`, or the source set's own folders.
#[derive(Default)]
struct CopySpec {
    directories: Directories,
    target: String,
    /// The filters, each with the patterns of the files that it changes. A filter without patterns changes all files.
    filters: Vec<(Vec<String>, Arc<Filter>)>,
}

impl Reader<'_> {
    pub(super) fn resources(&mut self, set: &str, sets: &SourceSets) -> Vec<Resources> {
        let task = task_name("process", set, "Resources");
        let mut specs = vec![CopySpec {
            directories: sets.resources(set),
            ..CopySpec::default()
        }];
        let mut matching = Vec::new();
        for setting in &self.project.settings {
            let Some(path) = setting
                .of_task(&task, "ProcessResources")
                .filter(|it| !it.iter().any(|it| IDLE.contains(it)))
            else {
                continue;
            };
            self.follow(setting, |reader| {
                (specs.len() < MAX_ELEMENTS).then_some(())?;
                if path == ["from"] {
                    let spec = reader.spec_from(setting);
                    let is_plain = spec.is_some();
                    specs.push(spec.unwrap_or_default());
                    return is_plain.then_some(());
                }
                let spec = if path.first()? == &"from" {
                    specs.last_mut()?
                } else {
                    &mut specs[0]
                };
                match *path.last()? {
                    "into" => spec.target = places::resolve("", setting.first().text()?),
                    "filesMatching" => {
                        matching = setting
                            .first()
                            .items()
                            .iter()
                            .map(|it| it.deployed())
                            .collect::<Option<_>>()?
                    }
                    name @ ("expand" | "filter")
                        if !path.contains(&"eachFile")
                            && !path.contains(&"filesNotMatching")
                            && spec.filters.len() < MAX_ELEMENTS =>
                    {
                        let patterns = if path.contains(&"filesMatching") {
                            matching.clone()
                        } else {
                            Vec::new()
                        };
                        spec.filters.push((patterns, filter(name, setting)?.into()));
                    }
                    name => spec.directories.take_pattern(name, setting)?,
                }
                Some(())
            });
        }
        let all: Vec<_> = specs.iter().flat_map(CopySpec::resources).collect();
        self.name_unfilled(&all);
        all
    }

    fn spec_from(&self, setting: &Setting) -> Option<CopySpec> {
        let values = setting
            .values()
            .into_iter()
            .filter(|it| !matches!(it, Value::Closure(..)));
        let mut directories = Directories::default();
        for value in values {
            let folder = value.folder(&self.project.folder)?;
            let (around, name) = split_path(folder.trim_end_matches('/'));
            if self
                .files
                .documents
                .0
                .contains_key(folder.trim_end_matches('/'))
            {
                directories.includes.push(name.to_owned());
                directories.folders.push(around.to_owned());
            } else {
                directories.folders.push(folder);
            }
        }
        // The names of single files would narrow the folders too.
        [0, directories.folders.len()]
            .contains(&directories.includes.len())
            .then(|| CopySpec {
                directories,
                ..CopySpec::default()
            })
    }

    /// `expand` takes a file as a Groovy template, of which only `${name}` is filled in here.
    fn name_unfilled(&mut self, all: &[Resources]) {
        for Resources { tree, .. } in all {
            let Some(filter) = tree.filter.as_ref().filter(|it| it.escape.is_some()) else {
                continue;
            };
            for (place, _) in self.files.documents.under(&tree.folder) {
                let text = tree
                    .takes(place)
                    .and_then(|_| self.files.documents.text(place)?.ok())
                    .unwrap_or_default()
                    .replace("\\$", "");
                let filled = filter
                    .apply(place, text.as_bytes())
                    .unwrap_or(text.into_bytes());
                if filled
                    .windows(2)
                    .any(|it| it[0] == b'$' && (it[1] == b'{' || it[1].is_ascii_alphabetic()))
                {
                    self.unhonoured.insert(format!(
                        "The resource {} has placeholders that are not filled in here.",
                        &place[tree.folder.len()..]
                    ));
                }
            }
        }
    }
}

impl CopySpec {
    /// Of several resources with one target, a filtered one wins.
    fn resources(&self) -> Vec<Resources> {
        let mut trees = self.directories.trees();
        for (patterns, filter) in &self.filters {
            let mut directories = self.directories.clone();
            if !patterns.is_empty() {
                directories.includes.clone_from(patterns);
            }
            for mut tree in directories.trees() {
                tree.filter = Some(filter.clone());
                trees.push(tree);
            }
        }
        trees
            .into_iter()
            .map(|tree| Resources {
                tree,
                target: self.target.clone(),
            })
            .collect()
    }
}

/// Reads `expand(values)` or `filter(ReplaceTokens, tokens: values)`.
fn filter(method: &str, setting: &Setting) -> Option<Filter> {
    let named = setting
        .arguments
        .iter()
        .find(|it| matches!(it, Value::Map(_)))?;
    let delimiter = |key| {
        named
            .get(key)
            .map_or(Some("@"), Value::text)
            .filter(|it| !it.is_empty())
    };
    let (Value::Map(entries), opening, closing) = (match method {
        "expand" => (named, "${", "}"),
        _ => (
            named.get("tokens")?,
            delimiter("beginToken")?,
            delimiter("endToken")?,
        ),
    }) else {
        return None;
    };
    let mut values = BTreeMap::new();
    for (name, value) in entries {
        let text = value.deployed()?;
        // A project's properties have the project itself among them.
        if method == "expand" {
            values.insert(format!("project.{name}"), text.clone());
        }
        values.insert(name.clone(), text);
    }
    Some(Filter {
        values: Properties(values),
        delimiters: vec![(opening.to_owned(), closing.to_owned())],
        escape: (method == "expand").then(|| "\\".to_owned()),
        encoding: "UTF-8".to_owned(),
        binary_extensions: Vec::new(),
    })
}
