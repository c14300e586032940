//! What the user chose. Everything is by name, so that a choice outlives a change of the graph.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::{Constraints, Weighting};
use jarlab_program::Role;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Roles that replace the inferred ones, by part name.
    pub roles: BTreeMap<String, Role>,
    pub excluded_packages: BTreeSet<String>,
    pub keep_nested: bool,
    pub dynamic: bool,
    /// `None` takes the weights that a graph file states, and otherwise equal ones.
    pub weighting: Option<Weighting>,
    pub rules: Rules,
    pub seed: u64,
}

/// What the user requires of every order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub tested: BTreeSet<String>,
    pub never_stub: BTreeSet<(String, String)>,
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.tested.is_empty() && self.never_stub.is_empty()
    }

    /// The rules that apply to this graph, and a description of each that names nothing in it.
    pub fn resolve(&self, graph: &Graph) -> (Constraints, Vec<String>) {
        let (mut constraints, mut unknown) = (Constraints::default(), Vec::new());
        if self.is_empty() {
            return (constraints, unknown);
        }
        let ids: FxHashMap<&str, ClassId> = graph
            .class_ids()
            .map(|id| (graph.class(id).name.as_str(), id))
            .collect();
        let id = |name: &str| ids.get(name).copied();
        for name in &self.tested {
            match id(name) {
                Some(class) => _ = constraints.tested.insert(class),
                None => unknown.push(format!("class {name}")),
            }
        }
        for (from, to) in &self.never_stub {
            match id(from)
                .zip(id(to))
                .and_then(|(from, to)| graph.find_edge(from, to))
            {
                Some(edge) => _ = constraints.never_stub.insert(edge),
                None => unknown.push(format!("dependency of {from} on {to}")),
            }
        }
        (constraints, unknown)
    }
}
