//! The `optimal` strategy.

use std::rc::Rc;

use jarlab_order::graph::{ClassId, Kind};
use jarlab_order::planning::{Constraints, Problem, Status, Strategy, Weighting};

use crate::exhaustive::{is_same, objective, optimum};
use crate::graphs::{self, calls, graph};
use crate::{assert_near, problem, proof, solve, start, validity};

fn assert_optimal(problem: &Rc<Problem>, seed: u64) {
    let outcome = solve(problem, Strategy::Optimal);
    let found = objective(&outcome.plan.score);
    let best = optimum(problem, &Constraints::default()).unwrap();
    assert!(is_same(found, best), "seed {seed}: {found:?}, {best:?}");
    assert_eq!(proof(&outcome), (found.2, true), "seed {seed}");
}

#[test]
fn equals_brute_force_under_every_weighting() {
    let weightings = [
        Weighting::Equal,
        Weighting::Entropy,
        Weighting::Attributes(0.0),
        Weighting::Attributes(0.9),
    ];
    for (seed, weighting) in (0..1500).zip(weightings.into_iter().cycle()) {
        let problem = Problem::new(graphs::random(seed, 12), weighting);
        assert_optimal(&Rc::new(problem), seed);
    }
}

#[test]
fn equals_brute_force_where_the_proof_has_to_branch() {
    for seed in 0..40 {
        assert_optimal(&problem(graphs::needing_branches(seed)), seed);
    }
}

#[test]
fn proves_twenty_stubs_for_paleys_tournament_where_the_relaxation_gives_under_nineteen() {
    let outcome = solve(
        &problem(graphs::plain(11, graphs::paley(11))),
        Strategy::Optimal,
    );
    assert_eq!(outcome.plan.score.specific_stubs, 20);
    assert!(proof(&outcome).1);
}

#[test]
fn after_every_step_the_order_is_valid_and_the_bound_holds() {
    let none = Constraints::default();
    let random = (0..150).map(|seed| graphs::random(seed, 12));
    let mut open_gaps = 0;
    for (case, graph) in random
        .chain((0..4).map(graphs::needing_branches))
        .enumerate()
    {
        let problem = problem(graph);
        let best = optimum(&problem, &none).unwrap();
        let mut search = start(&problem, Strategy::Optimal);
        let mut working = true;
        while working {
            let outcome = search.outcome();
            validity::check(&problem, &none, &outcome.plan);
            let (bound, proved) = proof(&outcome);
            assert!((0.0..=best.2 + 1e-9).contains(&bound), "case {case}");
            assert!(!proved || is_same(objective(&outcome.plan.score), best));
            open_gaps += usize::from(bound > 0.0 && bound < best.2 - 1e-6);
            working = search.advance_by(1) == Status::Working;
        }
    }
    assert!(open_gaps > 1000, "the search was seen under way");
}

#[test]
fn any_cost_is_paid_to_spare_an_aggregation_and_any_aggregations_to_spare_an_inheritance() {
    let stubs = |spared, others| {
        let detours = (2..6).flat_map(|via| [(1, via, others, 9, 9), (via, 0, others, 9, 9)]);
        let problem = problem(graph(6, detours.chain([(0, 1, spared, 0, 0)])));
        let score = solve(&problem, Strategy::Optimal).plan.score;
        objective(&score)
    };
    assert_eq!(stubs(Kind::Aggregation, Kind::Association), (0, 0, 4.0));
    assert_eq!(stubs(Kind::Inheritance, Kind::Aggregation), (0, 4, 4.0));
    assert_eq!(stubs(Kind::Inheritance, Kind::Inheritance), (1, 0, 0.0));
}

#[test]
fn where_all_stubs_are_free_it_takes_the_fewest() {
    for seed in 0..200 {
        let shape = graphs::random(seed, 9);
        let with_calls = |methods| {
            let rows = shape.edges().iter();
            let rows = rows.map(|edge| calls(edge.from.0, edge.to.0, methods));
            problem(graph(shape.classes().len() as u32, rows))
        };
        let stubs = solve(&with_calls(0), Strategy::Optimal).plan.stubs.len();
        let (_, _, cost) = optimum(&with_calls(1), &Constraints::default()).unwrap();
        assert_near(stubs as f64 * 0.5_f64.sqrt(), cost);
    }
}

#[test]
fn each_class_by_descending_importance_comes_right_after_its_prerequisites() {
    fn place(class: ClassId, needs: &[Vec<ClassId>], order: &mut Vec<ClassId>) {
        if !order.contains(&class) {
            for &prerequisite in &needs[class.index()] {
                place(prerequisite, needs, order);
            }
            order.push(class);
        }
    }
    for seed in 0..200 {
        let problem = problem(graphs::random(seed, 9));
        let graph = &problem.graph;
        let plan = solve(&problem, Strategy::Optimal).plan;
        let importance = |class: &ClassId| problem.importance[class.index()].value;
        let mut ranked: Vec<ClassId> = graph.class_ids().collect();
        ranked.sort_by(|one, other| importance(other).total_cmp(&importance(one)));
        let needs = graph.class_ids().map(|from| {
            let kept = |&to: &ClassId| {
                let edge = graph.find_edge(from, to);
                edge.is_some_and(|id| !plan.stubs.contains(&id))
            };
            ranked.iter().copied().filter(kept).collect()
        });
        let (needs, mut expected): (Vec<_>, _) = (needs.collect(), Vec::new());
        for &class in &ranked {
            place(class, &needs, &mut expected);
        }
        assert_eq!(plan.order, expected, "seed {seed}");
    }
}

#[test]
fn a_search_out_of_budget_states_its_gap_and_can_go_on() {
    let problem = problem(graphs::plain(43, graphs::paley(43)));
    let mut search = start(&problem, Strategy::Optimal);
    assert_eq!(search.advance_by(u64::MAX), Status::OutOfBudget);
    let stopped = search.outcome();
    validity::check(&problem, &Constraints::default(), &stopped.plan);
    let (bound, proved) = proof(&stopped);
    assert!(!proved && 0.0 < bound && bound < stopped.plan.score.cost);
    assert_eq!(search.advance(), Status::OutOfBudget);
    assert_eq!(search.outcome(), stopped);

    search.extend_budget();
    assert_eq!(search.advance(), Status::Working);
    assert!(proof(&search.outcome()).0 >= bound);
}
