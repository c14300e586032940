use std::collections::VecDeque;
use std::iter;

use jarlab_order::extraction::{self, Evidence};
use jarlab_order::graph::{Edge, EdgeId, Graph, Kind};
use rustc_hash::FxHashMap;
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

/// The shortest cycle that starts with `stub` and goes on through unstubbed edges only.
pub fn cycle_closed_by(
    graph: &Graph,
    stub: EdgeId,
    is_stub: impl Fn(EdgeId) -> bool,
) -> Option<Vec<EdgeId>> {
    let Edge {
        from: goal,
        to: start,
        ..
    } = *graph.edge(stub);
    let mut reached_by = FxHashMap::from_iter([(start, stub)]);
    let mut queue = VecDeque::from([start]);
    while !reached_by.contains_key(&goal) {
        for edge in graph
            .outgoing(queue.pop_front()?)
            .filter(|&edge| !is_stub(edge))
        {
            reached_by.entry(graph.edge(edge).to).or_insert_with(|| {
                queue.push_back(graph.edge(edge).to);
                edge
            });
        }
    }
    let earlier = |&edge: &EdgeId| (edge != stub).then(|| reached_by[&graph.edge(edge).from]);
    let mut cycle: Vec<EdgeId> = iter::successors(Some(reached_by[&goal]), earlier).collect();
    cycle.reverse();
    Some(cycle)
}
