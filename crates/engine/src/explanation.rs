use jarlab_order::extraction::{self, Evidence};
use jarlab_order::graph::{EdgeId, Kind};
use serde::{Deserialize, Serialize};

use crate::Project;

/// Why an edge exists, and what a stub for it has to fake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// For a dynamic edge: the static edge that it comes from, which the evidence is then about.
    pub origin: Option<EdgeId>,
    /// `None` for a graph file, which has counts only.
    pub evidence: Option<Evidence>,
}

impl Project {
    pub fn explain(&self, edge: EdgeId) -> Explanation {
        let graph = &self.problem().graph;
        let origin = (graph.edge(edge).kind == Kind::Dynamic)
            .then(|| extraction::dynamic_origin(graph, edge))
            .flatten();
        Explanation {
            origin,
            evidence: self.evidence(graph.edge(origin.unwrap_or(edge))),
        }
    }
}
