//! A `pom.xml` with what it inherits from those of its parents that are among the files.

use std::collections::BTreeMap;

use super::xml::Element;
use crate::places;

const MAX_PARENTS: usize = 32;
/// In one value. Properties can refer to each other without end.
const MAX_EXPANSIONS: usize = 100;
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(crate) struct Properties(BTreeMap<String, String>);

impl Properties {
    /// An unknown `${name}` stays as it is, as in Maven.
    pub fn expand(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece
                .split_once('}')
                .and_then(|(name, rest)| Some(self.get(name)? + rest));
            expanded += &known.unwrap_or_else(|| format!("${{{piece}"));
        }
        expanded
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let mut value = self.0.get(name)?.clone();
        for _ in 0..MAX_EXPANSIONS {
            let mut references = value.match_indices("${").filter_map(|(start, _)| {
                let end = start + value[start..].find('}')?;
                Some((start..=end, self.0.get(&value[start + 2..end])?))
            });
            match references.next().filter(|_| value.len() <= MAX_VALUE_BYTES) {
                Some((range, replacement)) => value.replace_range(range, replacement),
                None => break,
            }
        }
        Some(value)
    }
}

pub(crate) struct Pom<'a> {
    /// Its active profiles and itself, then the same of its parent, and so on. The first value counts.
    layers: Vec<&'a Element>,
    pub properties: Properties,
}

/// A project's element, after those of its profiles that are active unless another is chosen.
pub(crate) fn with_profiles(project: &Element) -> Vec<&Element> {
    let mut layers = project.all("profiles/profile");
    layers.retain(|it| it.value("activation/activeByDefault") == Some("true"));
    layers.push(project);
    layers
}

impl<'a> Pom<'a> {
    /// `projects` are all that could be read, by folder.
    pub fn new(folder: &str, projects: &'a BTreeMap<&str, Element>) -> Pom<'a> {
        let project = &projects[folder];
        let parent = |child: &&'a Element| {
            let name = child.value("parent/artifactId")?;
            let namesakes = projects
                .iter()
                .filter(|it| it.1.value("artifactId") == Some(name) && !std::ptr::eq(it.1, *child));
            namesakes
                .max_by_key(|it| places::shared_folder(it.0, folder).len())
                .map(|it| it.1)
        };
        let chain = std::iter::successors(Some(project), parent).take(MAX_PARENTS);
        let layers: Vec<_> = chain.flat_map(with_profiles).collect();

        let mut properties = BTreeMap::new();
        for name in [
            "groupId",
            "artifactId",
            "version",
            "name",
            "description",
            "url",
        ] {
            let value = project
                .value(name)
                .or(project.value(&format!("parent/{name}")));
            properties.extend(value.map(|it| (format!("project.{name}"), it.to_owned())));
        }
        let folders = [
            ("basedir", "."),
            ("project.basedir", "."),
            ("project.build.directory", "target"),
        ];
        properties.extend(folders.map(|(name, path)| (name.to_owned(), path.to_owned())));
        for property in layers
            .iter()
            .flat_map(|it| it.all("properties"))
            .flat_map(|it| &it.children)
        {
            properties
                .entry(property.name.clone())
                .or_insert_with(|| property.text().to_owned());
        }
        Pom {
            layers,
            properties: Properties(properties),
        }
    }

    pub fn all(&self, path: &str) -> Vec<&'a Element> {
        self.layers.iter().flat_map(|it| it.all(path)).collect()
    }

    /// `None` if it needs a property of a parent that is not here.
    pub fn value(&self, element: &Element, path: &str) -> Option<String> {
        self.values(element, path).into_iter().next()
    }

    pub fn values(&self, element: &Element, path: &str) -> Vec<String> {
        let values = element
            .all(path)
            .into_iter()
            .map(|it| self.properties.expand(it.text()));
        values
            .filter(|it| !it.is_empty() && !it.contains("${"))
            .collect()
    }

    pub fn first(&self, path: &str) -> Option<String> {
        self.layers.iter().find_map(|it| self.value(it, path))
    }

    pub fn plugins(&self, name: &str) -> Vec<&'a Element> {
        let mut plugins = self.all("build/plugins/plugin");
        plugins.extend(self.all("build/pluginManagement/plugins/plugin"));
        plugins.retain(|it| it.value("artifactId") == Some(name));
        plugins
    }
}
