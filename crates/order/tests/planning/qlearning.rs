//! The `qlearning` strategy.

use jarlab_order::planning::{Constraints, CurvePoint, Detail, Outcome, Search, Strategy};

use crate::exhaustive::optimum;
use crate::{finish, graphs, problem};

fn learn(seed: u64) -> Outcome {
    let problem = problem(graphs::needing_branches(0));
    finish(Search::new(problem, &Constraints::default(), Strategy::QLearning, seed).unwrap())
}

fn curve(outcome: &Outcome) -> &[CurvePoint] {
    match &outcome.detail {
        Detail::QLearning { curve } => curve,
        other => panic!("another strategy's detail: {other:?}"),
    }
}

#[test]
fn the_seed_decides_the_episodes() {
    assert_eq!(learn(1), learn(1));
    assert_ne!(curve(&learn(1)), curve(&learn(2)));
}

#[test]
fn the_best_cost_only_falls_and_ends_at_the_plans() {
    let outcome = learn(0);
    let curve = curve(&outcome);
    assert_eq!(curve[0].episode, 1);
    for pair in curve.windows(2) {
        assert!(pair[0].episode < pair[1].episode);
        assert!(pair[1].best <= pair[0].best.min(pair[1].cost) + 1e-9);
    }
    assert_eq!(outcome.plan.score.cost, curve[curve.len() - 1].best);
}

#[test]
fn the_curve_ends_at_the_plans_cost_when_arranging_spares_stubs() {
    let spared = (0..200).filter(|&seed| {
        let problem = problem(graphs::random(seed, 40));
        let mut search =
            Search::new(problem, &Constraints::default(), Strategy::QLearning, 0).unwrap();
        search.advance_by(1);
        let outcome = search.outcome();
        let first = curve(&outcome)[0];
        assert_eq!(first.best, outcome.plan.score.cost);
        first.best < first.cost - 1e-9
    });
    assert!(spared.count() > 0);
}

#[test]
fn late_episodes_are_cheaper_than_early_ones_and_the_result_is_near_the_optimum() {
    let problem = problem(graphs::needing_branches(0));
    let (_, _, best) = optimum(&problem, &Constraints::default()).unwrap();
    for seed in 0..3 {
        let outcome = learn(seed);
        let curve = curve(&outcome);
        let total = |points: &[CurvePoint]| points.iter().map(|point| point.cost).sum::<f64>();
        assert!(total(&curve[curve.len() - 30..]) < total(&curve[..30]));
        assert!(outcome.plan.score.cost <= 1.05 * best);
    }
}
