//! Whether another order could do without a stub. Each answer is one breadth-first search, and exact.

use std::collections::VecDeque;
use std::iter;

use rustc_hash::FxHashMap;

use super::Constraints;
use crate::graph::{Edge, EdgeId, Graph};

/// Words for a stub that needs attention: one that breaks a rule, or is on inheritance or aggregation.
pub fn stub_warning(graph: &Graph, constraints: &Constraints, stub: EdgeId) -> Option<String> {
    let kind = graph.edge(stub).kind;
    let is_kept = |edge| constraints.never_stub.contains(&edge);
    let has_cycle_of = |is_part: &dyn Fn(EdgeId) -> bool| {
        let is_real = |edge| constraints.tested.contains(&graph.edge(edge).to);
        cycle_closed_by(graph, stub, |edge| is_real(edge) || !is_part(edge)).is_some()
    };
    let name = kind.name();
    if is_kept(stub) {
        Some("breaks your rule never to stub it".to_owned())
    } else if !kind.is_strong() {
        None
    } else if has_cycle_of(&is_kept) {
        // The rules alone put its source before its target, so every order has this very stub.
        Some(format!("forced {name} stub"))
    } else if has_cycle_of(&|edge| is_kept(edge) || graph.edge(edge).kind >= kind) {
        Some(format!(
            "{name} stub, on a cycle with nothing weaker to stub"
        ))
    } else {
        Some(format!("avoidable {name} stub"))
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
