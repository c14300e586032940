//! The class dependency graph: at most one edge per ordered pair of classes.

use std::ops::Range;

use jarlab_program::names::{package_of, simple_name};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub u32);

impl ClassId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EdgeId(pub u32);

impl EdgeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Ordered by strength: where a pair of classes is related in several ways, the greatest kind stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Dynamic,
    Association,
    Aggregation,
    Inheritance,
}

impl Kind {
    pub const ALL: [Kind; 4] = [
        Kind::Inheritance,
        Kind::Aggregation,
        Kind::Association,
        Kind::Dynamic,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Dynamic => "dynamic",
            Kind::Association => "association",
            Kind::Aggregation => "aggregation",
            Kind::Inheritance => "inheritance",
        }
    }

    /// Whether an order stubs such an edge only when a cycle leaves no choice.
    pub fn is_strong(self) -> bool {
        self >= Kind::Aggregation
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// The binary name, with dots: `a.b.C$D`.
    pub name: String,
    /// Declared fields plus methods. Graph files may not say.
    pub members: Option<u32>,
}

impl Class {
    /// The package, which is empty for the unnamed package.
    pub fn package(&self) -> &str {
        package_of(&self.name)
    }

    pub fn simple_name(&self) -> &str {
        simple_name(&self.name)
    }
}

/// `from` depends on `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: ClassId,
    pub to: ClassId,
    pub kind: Kind,
    pub attributes: u32,
    pub methods: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    classes: Vec<Class>,
    /// The edges, sorted by `(from, to)`.
    edges: Vec<Edge>,
}

impl Graph {
    /// Drops self-dependencies, and merges the edges of a pair into its strongest kind and largest counts.
    ///
    /// # Panics
    /// If an edge names a class that is not in `classes`. Readers of user input check that first.
    pub fn new(classes: Vec<Class>, mut edges: Vec<Edge>) -> Graph {
        assert!(
            edges
                .iter()
                .all(|edge| edge.from.max(edge.to).index() < classes.len())
        );
        edges.retain(|edge| edge.from != edge.to);
        edges.sort_by_key(|edge| (edge.from, edge.to));
        edges.dedup_by(|later, kept| {
            let same_pair = (later.from, later.to) == (kept.from, kept.to);
            if same_pair {
                kept.kind = kept.kind.max(later.kind);
                kept.attributes = kept.attributes.max(later.attributes);
                kept.methods = kept.methods.max(later.methods);
            }
            same_pair
        });
        Graph { classes, edges }
    }

    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.index()]
    }

    pub fn edge(&self, id: EdgeId) -> &Edge {
        &self.edges[id.index()]
    }

    pub fn class_ids(&self) -> impl DoubleEndedIterator<Item = ClassId> + use<> {
        (0..self.classes.len() as u32).map(ClassId)
    }

    pub fn edge_ids(&self) -> impl DoubleEndedIterator<Item = EdgeId> + use<> {
        (0..self.edges.len() as u32).map(EdgeId)
    }

    /// The dependencies of a class, by ascending target.
    pub fn outgoing(&self, from: ClassId) -> impl DoubleEndedIterator<Item = EdgeId> + use<> {
        self.outgoing_range(from).map(|index| EdgeId(index as u32))
    }

    pub fn find_class(&self, name: &str) -> Option<ClassId> {
        self.class_ids().find(|&id| self.class(id).name == name)
    }

    pub fn find_edge(&self, from: ClassId, to: ClassId) -> Option<EdgeId> {
        let found = self
            .edges
            .binary_search_by_key(&(from, to), |edge| (edge.from, edge.to));
        found.ok().map(|index| EdgeId(index as u32))
    }

    fn outgoing_range(&self, from: ClassId) -> Range<usize> {
        self.edges.partition_point(|edge| edge.from < from)
            ..self.edges.partition_point(|edge| edge.from <= from)
    }
}
