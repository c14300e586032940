use jarlab_engine::EngineError;
use jarlab_engine::planning::cycle_closed_by;

use super::*;

#[test]
fn an_edge_that_is_never_stubbed_moves_the_cut_to_the_next_cheapest() {
    let mut project = open(graph_file(RING));
    assert_eq!(stubs(&project, &solve(&project).plan), ["C → A"]);
    project.constrain(never_stub(&[("C", "A")])).unwrap();
    assert_eq!(stubs(&project, &solve(&project).plan), ["B → C"]);
}

#[test]
fn a_tested_class_comes_first_and_breaks_its_cycle_for_free() {
    let mut project = open(graph_file(RING));
    project
        .constrain(Rules {
            tested: ["B".into()].into(),
            ..Rules::default()
        })
        .unwrap();
    let plan = solve(&project).plan;
    assert_eq!(plan.order[0], class(&project, "B"));
    assert_eq!(plan.stubs, []);
}

#[test]
fn impossible_rules_are_refused_with_their_cycle_and_the_earlier_ones_stay() {
    let mut project = open(graph_file(RING));
    project.constrain(never_stub(&[("C", "A")])).unwrap();
    let refusal = project.constrain(never_stub(&[
        ("A", "B"),
        ("B", "C"),
        ("C", "A"),
        ("D", "A"),
    ]));
    let Err(EngineError::Cycle(cycle)) = refusal else {
        panic!("{refusal:?}")
    };
    assert!(["ABCA", "BCAB", "CABC"].contains(&cycle.concat().as_str()));
    assert_eq!(project.settings().rules, never_stub(&[("C", "A")]));
    assert_eq!(stubs(&project, &solve(&project).plan), ["B → C"]);
}

#[test]
fn rules_that_name_nothing_are_reported() {
    let project = open(graph_file(RING));
    let rules = Rules {
        tested: ["Z".into()].into(),
        ..never_stub(&[("A", "D")])
    };
    let (constraints, unknown) = rules.resolve(&project.problem().graph);
    assert_eq!(constraints, Default::default());
    assert_eq!(unknown, ["class Z", "dependency of A on D"]);
}

#[test]
fn a_stub_is_explained_by_the_cycle_that_it_breaks() {
    let project = open(graph_file(RING));
    let graph = &project.problem().graph;
    let sources = |from| {
        let stub = graph.find_edge(class(&project, from), class(&project, "A"))?;
        let cycle = cycle_closed_by(graph, stub, |edge| edge == stub)?;
        Some(names(
            &project,
            cycle.into_iter().map(|edge| graph.edge(edge).from),
        ))
    };
    assert_eq!(sources("C"), Some(vec!["C", "A", "B"]));
    assert_eq!(sources("D"), None);
}
