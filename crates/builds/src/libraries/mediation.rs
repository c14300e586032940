//! Follows a module's dependencies to theirs, and chooses one version of each library.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::version::is_open;
use super::{Artifact, Conflicts, Declarations, Dependency, Repository, Version, is_within};
use crate::Module;
use crate::maven::Published;

/// The largest applications have a few hundred.
const MAX_NODES: usize = 5_000;

pub(super) struct Node {
    pub artifact: Artifact,
    /// An index of the modules, if it is one of them.
    pub module: Option<usize>,
    /// Whether the library's own dependencies are known.
    pub is_described: bool,
    children: Vec<String>,
}

/// The winners, by a key that all versions of a library share.
pub(super) struct Graph {
    nodes: BTreeMap<String, Node>,
    /// The key of each of the dependencies that the graph started from.
    roots: Vec<String>,
}

pub(super) struct Mediator<'a> {
    pub modules: &'a [Module],
    pub repository: &'a Repository,
    pub declarations: &'a Declarations,
}

impl Mediator<'_> {
    pub fn graph(&self, roots: &[Dependency]) -> Graph {
        let mut newest = self.declarations.constraints.clone();
        loop {
            let before = newest.clone();
            let graph = self.walk(roots, &mut newest);
            // Versions only rise, and there are only so many.
            if newest == before {
                return graph;
            }
        }
    }

    /// Breadth first, so that the nearest wins, and of those the first.
    fn walk(&self, roots: &[Dependency], newest: &mut BTreeMap<String, String>) -> Graph {
        let mut waiting: VecDeque<_> = roots.iter().map(|it| self.managed(it, true)).collect();
        let mut graph = Graph {
            nodes: BTreeMap::new(),
            roots: waiting.iter().map(|it| self.key(it)).collect(),
        };
        while let Some(dependency) = waiting
            .pop_front()
            .filter(|_| graph.nodes.len() < MAX_NODES)
        {
            let (key, module) = (self.key(&dependency), self.module(&dependency));
            let mut artifact = dependency.artifact.clone();
            if module.is_none() {
                artifact.version = self.version(&artifact, &key, newest);
            }
            if graph.nodes.contains_key(&key) {
                continue;
            }
            let published = module
                .is_none()
                .then(|| Published::of(&artifact, self.repository))
                .flatten();
            let declared = match module {
                Some(index) => Some(&self.modules[index].declarations.dependencies),
                None => published.as_ref().map(|it| &it.dependencies),
            };
            let passed_on = declared
                .into_iter()
                .flatten()
                .filter(|it| it.is_passed_on());
            let mut children = Vec::new();
            for child in passed_on.filter(|it| !dependency.excludes(&it.artifact)) {
                // A module's own management gives the versions that it leaves open.
                let own = module.map(|it| self.of_module(it).managed(child, true));
                let mut child = self.managed(own.as_ref().unwrap_or(child), false);
                child.exclusions.extend_from_slice(&dependency.exclusions);
                children.push(self.key(&child));
                waiting.push_back(child);
            }
            if published.as_ref().is_some_and(|it| it.is_relocated) {
                artifact = artifact.pom();
            }
            let is_described = declared.is_some();
            graph.nodes.insert(
                key,
                Node {
                    artifact,
                    module,
                    is_described,
                    children,
                },
            );
        }
        graph
    }

    fn of_module(&self, index: usize) -> Mediator<'_> {
        Mediator {
            declarations: &self.modules[index].declarations,
            ..*self
        }
    }

    /// A direct dependency keeps a version that it states.
    fn managed(&self, dependency: &Dependency, is_direct: bool) -> Dependency {
        let (mut dependency, key) = (dependency.clone(), dependency.artifact.key());
        let version = &mut dependency.artifact.version;
        if let Some(rule) = self.declarations.managed.get(&key) {
            if !rule.artifact.version.is_empty() && (!is_direct || version.is_empty()) {
                version.clone_from(&rule.artifact.version);
            }
            dependency.exclusions.extend_from_slice(&rule.exclusions);
        }
        if let Some(constraint) = self
            .declarations
            .constraints
            .get(&key)
            .filter(|_| version.is_empty())
        {
            version.clone_from(constraint);
        }
        dependency
    }

    fn version(
        &self,
        artifact: &Artifact,
        key: &str,
        newest: &mut BTreeMap<String, String>,
    ) -> String {
        let mut version = artifact.version.clone();
        if is_open(&version) {
            let known = self.repository.versions(artifact).into_iter();
            let mut fitting =
                known.filter(|it| is_within(it, &version) && !it.ends_with("SNAPSHOT"));
            version = fitting.next_back().unwrap_or(version);
        }
        if self.declarations.conflicts == Conflicts::Nearest || is_open(&version) {
            return version;
        }
        let best = newest.entry(key.to_owned()).or_default();
        if !version.is_empty() && (best.is_empty() || Version::of(&version) > Version::of(best)) {
            *best = version;
        }
        best.clone()
    }

    fn module(&self, dependency: &Dependency) -> Option<usize> {
        let wanted = &dependency.artifact;
        // Another version is an earlier release, which comes from the repository.
        let is_wanted = |own: &Artifact| {
            (&own.group, &own.name) == (&wanted.group, &wanted.name)
                && (own.version == wanted.version
                    || wanted.version.is_empty()
                    || is_open(&wanted.version))
        };
        self.modules.iter().position(|it| match &dependency.module {
            Some(folder) => it.folder == *folder,
            None => it.declarations.artifact.as_ref().is_some_and(is_wanted),
        })
    }

    fn key(&self, dependency: &Dependency) -> String {
        match &dependency.module {
            Some(folder) => format!("{folder}:{}", dependency.artifact.classifier),
            None => dependency.artifact.key(),
        }
    }
}

impl Dependency {
    fn excludes(&self, artifact: &Artifact) -> bool {
        let fits = |pattern: &String, name: &String| pattern == "*" || pattern == name;
        let mut exclusions = self.exclusions.iter();
        exclusions.any(|(group, name)| fits(group, &artifact.group) && fits(name, &artifact.name))
    }
}

impl Graph {
    /// What the roots at some positions bring, in the order of a class path.
    pub fn reached(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<&Node> {
        let chosen = self.roots.iter().enumerate().filter(|it| is_chosen(it.0));
        let mut waiting: Vec<_> = chosen.map(|it| it.1).rev().collect();
        let (mut reached, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(key) = waiting.pop() {
            if let Some(node) = self.nodes.get(key).filter(|_| seen.insert(key)) {
                reached.push(node);
                // A direct dependency keeps its own position.
                let later = |key: &&String| !waiting.contains(key);
                let children: Vec<_> = node.children.iter().filter(later).rev().collect();
                waiting.extend(children);
            }
        }
        reached
    }
}
