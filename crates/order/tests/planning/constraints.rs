//! "Already tested" and "never stub".

use jarlab_order::graph::{ClassId, EdgeId, Graph, Kind};
use jarlab_order::planning::{Constraints, Search, Strategy};

use crate::exhaustive::{is_same, objective, optimum};
use crate::graphs::{self, calls, graph};
use crate::{problem, proof, solve_with};

fn binds(graph: &Graph, constraints: &Constraints, id: EdgeId) -> bool {
    constraints.never_stub.contains(&id) && !constraints.tested.contains(&graph.edge(id).from)
}

/// The length of the shortest closed walk along edges that may not be stubbed.
fn shortest_cycle(graph: &Graph, constraints: &Constraints) -> Option<usize> {
    let mut walks: Vec<_> = graph.class_ids().map(|class| (class, class)).collect();
    (1..=graph.classes().len()).find(|_| {
        let longer = walks.iter().flat_map(|&(start, end)| {
            let exits = graph.outgoing(end);
            let exits = exits.filter(|&id| binds(graph, constraints, id));
            exits.map(move |id| (start, graph.edge(id).to))
        });
        walks = longer.collect();
        walks.iter().any(|(start, end)| start == end)
    })
}

#[test]
fn optimal_equals_brute_force_or_shows_a_shortest_impossible_cycle() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..1200 {
        let problem = problem(graphs::random(seed, 11));
        let graph = &problem.graph;
        let constraints = graphs::random_constraints(seed, graph);
        if let Some(best) = optimum(&problem, &constraints) {
            let outcome = solve_with(&problem, &constraints, Strategy::Optimal);
            assert!(is_same(objective(&outcome.plan.score), best), "seed {seed}");
            assert!(proof(&outcome).1, "seed {seed}");
            solved += 1;
            continue;
        }
        for strategy in Strategy::ALL {
            let search = Search::new(problem.clone(), &constraints, strategy, 0);
            let cycle = search.err().expect("no order exists").cycle;
            assert_eq!(Some(cycle.len()), shortest_cycle(graph, &constraints));
            for (&id, &next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                assert!(binds(graph, &constraints, id), "seed {seed}");
                assert_eq!(graph.edge(id).to, graph.edge(next).from, "seed {seed}");
            }
        }
        refused += 1;
    }
    assert!(solved > 500 && refused > 100);
}

#[test]
fn the_heuristics_keep_every_possible_constraint() {
    for seed in 0..150 {
        let problem = problem(graphs::random(seed, 8));
        let constraints = graphs::random_constraints(seed, &problem.graph);
        if let Some(best) = optimum(&problem, &constraints) {
            for strategy in [Strategy::Importance, Strategy::QLearning] {
                let found = objective(&solve_with(&problem, &constraints, strategy).plan.score);
                assert!(found > best || is_same(found, best), "seed {seed}");
            }
        }
    }
}

#[test]
fn never_stub_outranks_inheritance() {
    let problem = problem(graph(2, [calls(0, 1, 1), (1, 0, Kind::Inheritance, 1, 1)]));
    let constraints = Constraints {
        never_stub: [EdgeId(0)].into(),
        ..Constraints::default()
    };
    for strategy in Strategy::ALL {
        let plan = solve_with(&problem, &constraints, strategy).plan;
        assert_eq!(plan.stubs, [EdgeId(1)]);
    }
}

#[test]
fn a_tested_class_opens_even_a_cycle_that_may_not_be_stubbed() {
    let problem = problem(graphs::plain(3, [(0, 1), (1, 2), (2, 0)]));
    let constraints = Constraints {
        tested: [ClassId(1)].into(),
        never_stub: problem.graph.edge_ids().collect(),
    };
    for strategy in Strategy::ALL {
        let plan = solve_with(&problem, &constraints, strategy).plan;
        assert_eq!(plan.order, [1, 0, 2].map(ClassId));
        assert_eq!(plan.stubs, []);
    }
}
