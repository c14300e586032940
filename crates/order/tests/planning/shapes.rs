//! Graphs of extreme shape, under all three strategies.

use std::rc::Rc;

use jarlab_order::graph::{Graph, Kind};
use jarlab_order::planning::{Constraints, Detail, Problem, Search, Strategy, Weighting};

use crate::graphs::{all_pairs, calls, graph, plain};
use crate::{problem, proof, solve, start, validity};

const LONG: u32 = 20_000;

fn assert_stubs(graph: Graph, expected: usize) {
    let problem = problem(graph);
    for strategy in Strategy::ALL {
        let outcome = solve(&problem, strategy);
        assert_eq!(outcome.plan.stubs.len(), expected, "{strategy:?}");
        assert!(strategy != Strategy::Optimal || proof(&outcome).1);
    }
}

#[test]
fn a_long_chain_needs_no_stub() {
    assert_stubs(plain(LONG, (1..LONG).map(|to| (to - 1, to))), 0);
    assert_stubs(plain(LONG, (1..LONG).map(|from| (from, from - 1))), 0);
}

#[test]
fn a_long_ring_needs_one_stub() {
    for kind in [Kind::Association, Kind::Inheritance] {
        let ring = (0..LONG).map(|from| (from, (from + 1) % LONG, kind, 1, 1));
        assert_stubs(graph(LONG, ring), 1);
    }
}

#[test]
fn a_long_ring_that_may_not_be_stubbed_is_shown_whole() {
    let problem = problem(plain(LONG, (0..LONG).map(|from| (from, (from + 1) % LONG))));
    let constraints = Constraints {
        never_stub: problem.graph.edge_ids().collect(),
        ..Constraints::default()
    };
    let search = Search::new(problem, &constraints, Strategy::Optimal, 0);
    assert_eq!(search.err().unwrap().cycle.len(), LONG as usize);
}

#[test]
fn thirty_classes_that_all_refer_to_each_other_stub_one_edge_of_each_pair() {
    assert_stubs(plain(30, all_pairs(30)), 30 * 29 / 2);
}

#[test]
fn thirty_such_classes_with_uneven_costs_get_an_order_and_a_close_bound() {
    let uneven = |(from, to)| calls(from, to, 1 + (from * from * 31 + to * to * to * 17) % 11);
    let problem = problem(graph(30, all_pairs(30).map(uneven)));
    let mut search = start(&problem, Strategy::Optimal);
    for _ in 0..4 {
        search.advance();
    }
    let outcome = search.outcome();
    validity::check(&problem, &Constraints::default(), &outcome.plan);
    let (bound, _) = proof(&outcome);
    assert!(bound > 0.95 * outcome.plan.score.cost);

    assert!(solve(&problem, Strategy::QLearning).plan.score.cost >= bound);
    let outcome = solve(&problem, Strategy::Importance);
    assert!(outcome.plan.score.cost >= bound);
    let Detail::Importance {
        longest_counted, ..
    } = outcome.detail
    else {
        panic!("another strategy's detail");
    };
    assert!(longest_counted.is_some_and(|length| length < 30));
}

#[test]
fn no_class_one_class_no_edges_and_zero_counts_give_an_order_and_no_nan() {
    let zero_counts = graph(4, all_pairs(4).map(|(from, to)| calls(from, to, 0)));
    for graph in [plain(0, []), plain(1, []), plain(5, []), zero_counts] {
        for weighting in [Weighting::Equal, Weighting::Entropy] {
            let problem = Rc::new(Problem::new(graph.clone(), weighting));
            assert!(!format!("{problem:?}").contains("NaN"));
            for strategy in Strategy::ALL {
                assert!(start(&problem, strategy).progress().is_finite());
                let outcome = solve(&problem, strategy);
                let text = format!("{outcome:?}");
                assert!(!text.contains("NaN") && !text.contains("-0.0"), "{text}");
                assert_eq!(outcome.plan.score.cost, 0.0);
            }
        }
    }
}

#[test]
fn the_largest_counts_do_not_overflow() {
    let huge = |(from, to)| (from, to, Kind::Association, u32::MAX, u32::MAX);
    assert_stubs(graph(3, all_pairs(3).map(huge)), 3);
}
