//! The `importance` strategy, replayed against a naive list of all cycles.

use std::cmp::Reverse;

use jarlab_order::graph::{ClassId, EdgeId, Graph, Kind};
use jarlab_order::planning::{Break, BreakReason, Detail, Outcome, Strategy};

use crate::graphs::{self, calls, graph};
use crate::{assert_near, problem, solve};

fn breaks(outcome: &Outcome) -> &[Break] {
    match &outcome.detail {
        Detail::Importance {
            breaks,
            longest_counted: None,
        } => breaks,
        other => panic!("not all cycles were counted: {other:?}"),
    }
}

/// Each simple cycle once, from its lowest class.
fn all_cycles(graph: &Graph) -> Vec<Vec<EdgeId>> {
    let mut cycles = Vec::new();
    let mut paths: Vec<Vec<EdgeId>> = graph.edge_ids().map(|id| vec![id]).collect();
    while let Some(path) = paths.pop() {
        let (start, end) = (
            graph.edge(path[0]).from,
            graph.edge(path[path.len() - 1]).to,
        );
        if end == start {
            cycles.push(path);
        } else if end > start && path.iter().all(|&id| graph.edge(id).from != end) {
            paths.extend(graph.outgoing(end).map(|id| [&path[..], &[id]].concat()));
        }
    }
    cycles
}

#[test]
fn each_removal_is_the_heaviest_edge_of_the_weakest_kind_on_a_cycle() {
    for seed in 0..300 {
        let problem = problem(graphs::random(seed, 7));
        let graph = &problem.graph;
        let importance = |class: ClassId| problem.importance[class.index()].value;
        let mut cycles = all_cycles(graph);
        for removal in breaks(&solve(&problem, Strategy::Importance)) {
            let source = graph.edge(removal.edge).from;
            let component = problem
                .cyclic_components
                .iter()
                .find(|t| t.contains(&source));
            let inside = |id: &EdgeId| component.unwrap().contains(&graph.edge(*id).from);
            let through = |id| cycles.iter().filter(|cycle| cycle.contains(&id)).count();
            let edges = || graph.edge_ids().filter(inside);
            let most = edges().map(through).max().unwrap();
            let weight = |id: EdgeId| {
                let share = through(id) as f64 / most as f64;
                (share + importance(graph.edge(id).from))
                    / 2.0
                    / problem.costs[id.index()].max(1e-6)
            };
            let rank = |id: EdgeId| {
                let edge = graph.edge(id);
                let weakness = Reverse(edge.kind.max(Kind::Association));
                let cheapness = -problem.costs[id.index()];
                (weakness, weight(id), cheapness, importance(edge.to))
            };
            let mut rivals = edges().filter(|&id| through(id) > 0);
            assert!(
                rivals.all(|id| rank(id) <= rank(removal.edge)),
                "seed {seed}"
            );
            assert_eq!(removal.cycles as usize, through(removal.edge));
            assert_eq!(removal.most_cycles as usize, most);
            assert_near(removal.weight, weight(removal.edge));
            cycles.retain(|cycle| !cycle.contains(&removal.edge));
            let left = cycles.iter().filter(|cycle| inside(&cycle[0])).count();
            assert_eq!(removal.cycles_left as usize, left);
        }
        assert!(cycles.is_empty(), "seed {seed}");
    }
}

#[test]
fn next_comes_the_most_important_class_that_is_ready() {
    for seed in 0..200 {
        let problem = problem(graphs::random(seed, 7));
        let graph = &problem.graph;
        let importance = |class: ClassId| problem.importance[class.index()].value;
        let outcome = solve(&problem, Strategy::Importance);
        let removed: Vec<EdgeId> = breaks(&outcome).iter().map(|b| b.edge).collect();
        for (step, &class) in outcome.plan.order.iter().enumerate() {
            let (placed, waiting) = outcome.plan.order.split_at(step);
            let is_ready = |class| {
                let mut needs = graph.outgoing(class);
                needs.all(|id| removed.contains(&id) || placed.contains(&graph.edge(id).to))
            };
            assert!(is_ready(class), "seed {seed}");
            let mut ready = waiting.iter().filter(|&&other| is_ready(other));
            assert!(ready.all(|&other| importance(other) <= importance(class)));
        }
    }
}

#[test]
fn a_removal_says_why() {
    let reason = |forth, back| {
        let outcome = solve(&problem(graph(2, [forth, back])), Strategy::Importance);
        breaks(&outcome)[0].reason
    };
    assert_eq!(reason(calls(0, 1, 1), calls(1, 0, 9)), BreakReason::Weight);
    let alike = reason(calls(0, 1, 1), calls(1, 0, 1));
    assert_eq!(alike, BreakReason::FirstOfEquals);
    let strong = reason(
        (0, 1, Kind::Aggregation, 2, 0),
        (1, 0, Kind::Inheritance, 0, 0),
    );
    assert_eq!(strong, BreakReason::OnlyStrongLeft);
}
