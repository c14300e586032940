use jarlab_engine::planning::{Constraints, Detail, Score};
use jarlab_engine::{OwnOrder, Standing};

use super::*;

/// Starts from the order A, B, C, D.
fn moved(name: &str, step: usize) -> OwnOrder {
    let project = open(graph_file(RING));
    let graph = &project.problem().graph;
    OwnOrder::with_move(
        graph,
        &graph.class_ids().collect::<Vec<_>>(),
        class(&project, name),
        step,
    )
}

fn spelt(order: &OwnOrder, project: &Project, constraints: &Constraints) -> String {
    names(
        project,
        order.applied_to(&project.problem().graph, constraints),
    )
    .concat()
}

#[test]
fn a_class_lands_on_its_step_or_at_the_nearest_end() {
    let project = open(graph_file(RING));
    for (name, step, expected) in [
        ("A", 3, "BCAD"),
        ("D", 2, "ADBC"),
        ("C", 0, "CABD"),
        ("B", 99, "ACDB"),
    ] {
        assert_eq!(
            spelt(&moved(name, step), &project, project.constraints()),
            expected
        );
    }
}

#[test]
fn it_outlives_a_change_of_the_graph_with_tested_classes_first_and_new_ones_last() {
    let project = open(graph_file(&[("0", "A", 1), ("B", "D", 1)]));
    let constraints = Constraints {
        tested: [class(&project, "B")].into(),
        ..Constraints::default()
    };
    assert_eq!(spelt(&moved("D", 1), &project, &constraints), "BDA0");
}

#[test]
fn its_standing_says_how_far_it_is_from_the_best() {
    let project = open(graph_file(RING));
    let mut optimal = solve(&project);
    let best = optimal.plan.score;
    let doubled = Score {
        cost: 2.0 * best.cost,
        ..best
    };
    let standing = |score, optimal: &Outcome| Standing::of(&score, optimal).to_string();
    assert_eq!(standing(best, &optimal), "proved optimal");
    assert_eq!(
        standing(doubled, &optimal),
        "100.0% above the optimum of 0.1768"
    );
    assert_eq!(
        standing(
            Score {
                inheritance_stubs: 1,
                cost: 0.0,
                ..best
            },
            &optimal
        ),
        "1 extra inheritance stub"
    );
    optimal.detail = Detail::Optimal {
        lower_bound: 0.0,
        proved: false,
    };
    assert_eq!(
        standing(best, &optimal),
        "0.1768 above the lower bound of 0.0000"
    );
}
