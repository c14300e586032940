//! What holds for all three strategies.

use jarlab_order::graph::ClassId;
use jarlab_order::planning::{Constraints, Plan, Status, Strategy};

use crate::exhaustive::{is_same, objective, optimum};
use crate::{graphs, problem, solve, start, validity};

#[test]
fn orders_are_valid_never_beat_the_optimum_and_stub_strong_edges_only_when_forced() {
    for seed in 0..120 {
        let problem = problem(graphs::random(seed, 8));
        let best = optimum(&problem, &Constraints::default()).unwrap();
        for strategy in Strategy::ALL {
            let found = objective(&solve(&problem, strategy).plan.score);
            let case = format!("{strategy:?}, seed {seed}: {found:?}, {best:?}");
            assert!(found > best || is_same(found, best), "{case}");
            assert!(best.0 > 0 || found.0 == 0, "{case}");
            assert!(best.0 + best.1 > 0 || found.1 == 0, "{case}");
        }
    }
}

#[test]
fn results_do_not_depend_on_the_slices_or_on_looking_in_between() {
    let random = (0..25).map(|seed| graphs::random(seed, 8));
    for graph in random.chain([graphs::needing_branches(0)]) {
        let problem = problem(graph);
        for strategy in Strategy::ALL {
            let expected = solve(&problem, strategy);
            for slice in [1, 30_000, u64::MAX] {
                let mut search = start(&problem, strategy);
                let mut slices = 0_u32;
                while search.advance_by(slice) == Status::Working {
                    slices += 1;
                    if slices.is_power_of_two() {
                        let plan = search.outcome().plan;
                        validity::check(&problem, &Constraints::default(), &plan);
                        assert!((0.0..=1.0).contains(&search.progress()));
                    }
                }
                assert_eq!(search.outcome(), expected, "{strategy:?} by {slice}");
            }
        }
    }
}

#[test]
fn the_worked_example_stubs_only_a_to_g() {
    let problem = problem(graphs::worked_example());
    let a_to_g = problem.graph.find_edge(ClassId(0), ClassId(6)).unwrap();
    for strategy in Strategy::ALL {
        let plan = solve(&problem, strategy).plan;
        assert_eq!(plan.stubs, [a_to_g], "{strategy:?}");
        assert_eq!(format!("{:.4}", plan.score.cost), "0.7906");
        assert_eq!((plan.score.attributes, plan.score.methods), (1, 2));
    }
}

#[test]
fn a_users_order_is_completed_and_scored_like_any_other() {
    let problem = problem(graphs::worked_example());
    let none = Constraints::default();
    let plan = Plan::of(&problem, &none, [6, 99, 3, 6].map(ClassId).to_vec());
    validity::check(&problem, &none, &plan);
    assert_eq!(plan.order, [6, 3, 0, 1, 2, 4, 5, 7].map(ClassId));
    assert_eq!(plan.score.specific_stubs, 6);
    assert_eq!(plan.score.generic_stubs, 5);
    assert_eq!(plan.score.aggregation_stubs, 1);
}
