//! Chooses a picture's boxes: classes where they fit, and otherwise packages.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::{Plan, Problem};
use jarlab_program::names::package_of;

use super::{Focus, MOST_BOXES, Node, PackageScope};

/// About `limit` boxes at most, and how many there would be without a limit.
pub fn choose(
    problem: &Problem,
    plan: &Plan,
    focus: &Focus,
    mut limit: usize,
) -> (Vec<Node>, usize) {
    let graph = &problem.graph;
    let mut classes: Vec<ClassId> = match focus {
        Focus::Whole => graph.class_ids().collect(),
        Focus::Package(scope) => graph
            .class_ids()
            .filter(|&id| scope.contains(graph.class(id).package()))
            .collect(),
        Focus::Cycle(index) => problem
            .cyclic_components
            .get(*index as usize)
            .cloned()
            .unwrap_or_default(),
        Focus::Neighbours(class) => neighbourhood(graph, *class),
    };
    // A few boxes too many are better than a few left out.
    if classes.len() <= (limit * 4 / 3).min(MOST_BOXES as usize) {
        limit = classes.len();
    }
    if classes.len() > limit && matches!(focus, Focus::Whole | Focus::Package(_)) {
        // A package's box is larger than a class's, so fewer fit.
        let (groups, root) = group_by_package(graph, &classes, limit * 3 / 5);
        if groups.len() > 1 {
            let candidates = groups.len();
            return (
                groups
                    .into_iter()
                    .take(limit)
                    .map(|group| group.into_node(&root))
                    .collect(),
                candidates,
            );
        }
    }
    let candidates = classes.len();
    // Around a class: itself first, then the other ends of its stubs.
    let is_centre = |id| *focus == Focus::Neighbours(id);
    let stubs = plan
        .stubs
        .iter()
        .map(|&stub| graph.edge(stub))
        .filter(|edge| is_centre(edge.from) || is_centre(edge.to));
    let stubbed: BTreeSet<_> = stubs.flat_map(|edge| [edge.from, edge.to]).collect();
    let precedence = |id| (is_centre(id), stubbed.contains(&id));
    let importance = |id: ClassId| problem.importance[id.index()].value;
    classes.sort_by(|&a, &b| {
        precedence(b)
            .cmp(&precedence(a))
            .then(importance(b).total_cmp(&importance(a)))
            .then(a.cmp(&b))
    });
    classes.truncate(limit);
    let node = |&id| Node {
        package: None,
        classes: vec![id],
        label: label_among(graph, id, &classes),
    };
    (classes.iter().map(node).collect(), candidates)
}

/// Gives a box to each of the two ends of a dependency that no box holds yet.
pub fn add(graph: &Graph, nodes: &mut Vec<Node>, ends: &[ClassId]) {
    for &class in ends.iter().take(2) {
        if !nodes.iter().any(|node| node.classes.contains(&class)) {
            let drawn: Vec<_> = nodes.iter().map(|node| node.classes[0]).collect();
            nodes.push(Node {
                package: None,
                classes: vec![class],
                label: label_among(graph, class, &drawn),
            });
        }
    }
}

/// The simple name, after the last part of its package if another class in the picture has that name too.
fn label_among(graph: &Graph, id: ClassId, classes: &[ClassId]) -> String {
    let class = graph.class(id);
    let is_shared = classes
        .iter()
        .any(|&other| other != id && graph.class(other).simple_name() == class.simple_name());
    let cut = class.name.rmatch_indices('.').nth(usize::from(is_shared));
    class.name[cut.map_or(0, |(dot, _)| dot + 1)..].to_owned()
}

impl PackageScope {
    pub fn title(&self) -> String {
        match (self.name.as_str(), self.with_subpackages) {
            ("", _) => "The unnamed package".to_owned(),
            (name, true) => format!("{name}.*"),
            (name, false) => name.to_owned(),
        }
    }

    pub fn contains(&self, package: &str) -> bool {
        package == self.name || (self.with_subpackages && below(&self.name, package).is_some())
    }
}

/// The rest of `package`'s name, if it lies under `parent`.
fn below<'a>(parent: &str, package: &'a str) -> Option<&'a str> {
    match parent {
        "" => Some(package).filter(|rest| !rest.is_empty()),
        _ => package.strip_prefix(parent)?.strip_prefix('.'),
    }
}

fn neighbourhood(graph: &Graph, class: ClassId) -> Vec<ClassId> {
    let incident = graph
        .edges()
        .iter()
        .filter(|edge| edge.from == class || edge.to == class);
    let classes: BTreeSet<_> = incident
        .flat_map(|edge| [edge.from, edge.to])
        .chain([class])
        .collect();
    classes.into_iter().collect()
}

/// Packages that share a prefix, in name order, each with its classes.
struct Group<'a>(Vec<(&'a str, Vec<ClassId>)>);

impl<'a> Group<'a> {
    fn size(&self) -> usize {
        self.0.iter().map(|(_, classes)| classes.len()).sum()
    }

    fn prefix(&self) -> &'a str {
        let shorten = |mut prefix: &'a str, package: &'a str| {
            while !prefix.is_empty() && prefix != package && below(prefix, package).is_none() {
                prefix = package_of(prefix);
            }
            prefix
        };
        self.0
            .iter()
            .map(|(package, _)| *package)
            .reduce(shorten)
            .unwrap_or_default()
    }

    /// The branch of the package tree that `package` is on; `None` for the shared prefix itself.
    fn branch(prefix: &str, package: &'a str) -> Option<&'a str> {
        below(prefix, package)?.split('.').next()
    }

    fn branch_count(&self) -> usize {
        let prefix = self.prefix();
        self.0
            .iter()
            .map(|(package, _)| Self::branch(prefix, package))
            .collect::<BTreeSet<_>>()
            .len()
    }

    fn split(self) -> Vec<Group<'a>> {
        let prefix = self.prefix();
        let mut branches = BTreeMap::<_, Vec<_>>::new();
        for entry in self.0 {
            branches
                .entry(Self::branch(prefix, entry.0))
                .or_default()
                .push(entry);
        }
        branches.into_values().map(Group).collect()
    }

    fn into_node(self, root: &str) -> Node {
        let scope = PackageScope {
            name: self.prefix().to_owned(),
            with_subpackages: self.0.len() > 1,
        };
        let parent = package_of(root);
        let name = below(root, &scope.name)
            .or(below(parent, &scope.name))
            .unwrap_or("(unnamed package)");
        let label = if scope.with_subpackages {
            format!("{name}.*")
        } else {
            name.to_owned()
        };
        Node {
            package: Some(scope),
            classes: self
                .0
                .into_iter()
                .flat_map(|(_, classes)| classes)
                .collect(),
            label,
        }
    }
}

/// Opens the package tree, largest branch first, while the groups fit. Gives them largest first, with their shared prefix.
fn group_by_package<'a>(
    graph: &'a Graph,
    classes: &[ClassId],
    limit: usize,
) -> (Vec<Group<'a>>, String) {
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for &id in classes {
        packages
            .entry(graph.class(id).package())
            .or_default()
            .push(id);
    }
    let all = Group(packages.into_iter().collect());
    let root = all.prefix().to_owned();
    let mut groups = all.split();
    loop {
        groups.sort_by_cached_key(|group| Reverse(group.size()));
        let fits =
            |group: &Group| group.0.len() > 1 && groups.len() - 1 + group.branch_count() <= limit;
        let Some(index) = groups.iter().position(fits) else {
            return (groups, root);
        };
        let opened = groups.remove(index).split();
        groups.extend(opened);
    }
}
