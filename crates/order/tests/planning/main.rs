//! Planning, checked against exhaustive search and against its definitions.

mod constraints;
mod cycle_breaking;
mod exhaustive;
mod graphs;
mod importance;
mod optimal;
mod qlearning;
mod shapes;
mod strategies;
mod validity;
mod weights;

use std::rc::Rc;

use jarlab_order::graph::Graph;
use jarlab_order::planning::{
    Constraints, Detail, Outcome, Problem, Search, Status, Strategy, Weighting,
};

fn problem(graph: Graph) -> Rc<Problem> {
    Rc::new(Problem::new(graph, Weighting::Equal))
}

fn start(problem: &Rc<Problem>, strategy: Strategy) -> Search {
    Search::new(problem.clone(), &Constraints::default(), strategy, 0).unwrap()
}

/// Runs a strategy to its end, and checks that the plan is valid.
fn solve_with(problem: &Rc<Problem>, constraints: &Constraints, strategy: Strategy) -> Outcome {
    let outcome = finish(Search::new(problem.clone(), constraints, strategy, 0).unwrap());
    validity::check(problem, constraints, &outcome.plan);
    outcome
}

fn solve(problem: &Rc<Problem>, strategy: Strategy) -> Outcome {
    solve_with(problem, &Constraints::default(), strategy)
}

fn finish(mut search: Search) -> Outcome {
    while search.advance() == Status::Working {}
    assert_eq!(search.advance(), Status::Finished);
    search.outcome()
}

/// The lower bound, and whether the order is proved.
fn proof(outcome: &Outcome) -> (f64, bool) {
    match outcome.detail {
        Detail::Optimal {
            lower_bound,
            proved,
        } => (lower_bound, proved),
        _ => panic!("only the optimal strategy has a proof"),
    }
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} != {expected}");
}
