//! Strongly connected components, by Kosaraju's algorithm: linear time, no recursion.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

pub struct Components {
    /// The members of each component, ascending. A component comes after all that it depends on.
    pub members: Vec<Vec<usize>>,
    /// The component of each node.
    pub of: Vec<usize>,
}

impl Components {
    pub fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Components {
        let mut graph = DiGraph::<(), ()>::with_capacity(nodes, 0);
        for _ in 0..nodes {
            graph.add_node(());
        }
        for (from, to) in pairs {
            graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
        }
        let found = kosaraju_scc(&graph);
        let mut of = vec![0; nodes];
        for (component, members) in found.iter().enumerate() {
            for node in members {
                of[node.index()] = component;
            }
        }
        let mut members = vec![Vec::new(); found.len()];
        for (node, &component) in of.iter().enumerate() {
            members[component].push(node);
        }
        Components { members, of }
    }

    pub fn together(&self, one: usize, other: usize) -> bool {
        self.of[one] == self.of[other]
    }
}
