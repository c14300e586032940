//! What every plan has to satisfy, whoever made it.

use std::collections::BTreeSet;

use jarlab_order::graph::{EdgeId, Kind};
use jarlab_order::planning::{Constraints, Plan, Problem};

pub fn check(problem: &Problem, constraints: &Constraints, plan: &Plan) {
    let graph = &problem.graph;
    let mut classes = plan.order.clone();
    classes.sort();
    assert!(classes.into_iter().eq(graph.class_ids()), "a permutation");
    let first = &plan.order[..constraints.tested.len()];
    assert!(first.iter().all(|class| constraints.tested.contains(class)));

    let mut step = vec![0; plan.order.len()];
    for (position, class) in plan.order.iter().enumerate() {
        step[class.index()] = position;
    }
    let backward: Vec<EdgeId> = graph
        .edge_ids()
        .filter(|&id| {
            let edge = graph.edge(id);
            step[edge.from.index()] < step[edge.to.index()]
                && !constraints.tested.contains(&edge.from)
        })
        .collect();
    let mut stubs = plan.stubs.clone();
    stubs.sort();
    assert_eq!(stubs, backward);
    assert!(!stubs.iter().any(|id| constraints.never_stub.contains(id)));

    let edges = || stubs.iter().map(|&id| graph.edge(id));
    let of_kind = |kind| edges().filter(|edge| edge.kind == kind).count() as u32;
    let targets: BTreeSet<_> = edges().map(|edge| edge.to).collect();
    let cost: f64 = stubs.iter().map(|id| problem.costs[id.index()]).sum();
    let score = plan.score;
    assert!((score.cost - cost).abs() < 1e-9);
    assert_eq!(score.inheritance_stubs, of_kind(Kind::Inheritance));
    assert_eq!(score.aggregation_stubs, of_kind(Kind::Aggregation));
    assert_eq!(score.specific_stubs as usize, stubs.len());
    assert_eq!(score.generic_stubs as usize, targets.len());
    let attributes: u64 = edges().map(|edge| u64::from(edge.attributes)).sum();
    let methods: u64 = edges().map(|edge| u64::from(edge.methods)).sum();
    assert_eq!((score.attributes, score.methods), (attributes, methods));
}
