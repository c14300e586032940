//! How a project's next build is recognised, and what it inherits.

use std::collections::BTreeSet;

use jarlab_engine::choices::{Choices, Mark, Marks};
use jarlab_engine::file_sets::{Likeness, carry_roles, roots_of};
use jarlab_engine::mutating::{MutantSettings, Operator, open_catalogue};
use jarlab_engine::succession::{Changes, EarlierBuild, Succession, open_with_rules_that_hold};
use jarlab_engine::{InputFile, Project, Role, Settings};
use jarlab_fixtures::Files;

use crate::{RING, file, graph_file, never_stub};

#[test]
fn a_build_is_known_by_its_application_whatever_its_version() {
    let roots = |paths: &[&str]| roots_of(paths.iter().copied());
    let all = Vec::from_iter(roots(&["shop-1.0.jar", "shop-1.0-tests.jar", "lib/a.jar"]));
    let application = Vec::from_iter(roots(&["shop-1.0.jar!/BOOT-INF/classes"]));
    for (dropped, likeness) in [
        (&["shop-1.1-SNAPSHOT.jar"][..], Likeness::Part),
        (&["shop.jar", "other.jar"], Likeness::Whole),
        (&["lib/a.jar", "shop-1.0-tests.jar"], Likeness::Unlike),
        (&["shop-2.jar"], Likeness::Unlike),
        (&["shop-2.b.jar"], Likeness::Unlike),
    ] {
        assert_eq!(
            Likeness::of(&roots(dropped), &all, &application),
            likeness,
            "{dropped:?}"
        );
    }
    let roles = [("shop-1.0.jar!/lib/a.jar".to_owned(), Role::Ignored)].into();
    let carried = carry_roles(&roles, ["shop-1.1.jar"].into_iter());
    assert_eq!(
        carried,
        [("shop-1.1.jar!/lib/a.jar".to_owned(), Role::Ignored)].into()
    );
}

fn succession(earlier: &InputFile, choices: &Choices, later: InputFile) -> (Succession, Changes) {
    let earlier = EarlierBuild {
        files: std::slice::from_ref(earlier),
        choices: choices.clone(),
        changes: Changes::default(),
        verdicts: None,
    };
    let project = Project::open(&[later], Settings::default()).unwrap();
    let succession = Succession::of(&project, earlier).unwrap();
    let changes = succession.changes.clone().unwrap_or_default();
    (succession, changes)
}

#[test]
fn a_mark_holds_until_its_own_method_changes() {
    let build = |start: &str, [bound, word, step]: [&str; 3]| {
        let source = format!(
            "class Pair {{ private int a, b; {start}
                int moved() {{ Runnable r = () -> System.out.println(\"a\" + a); return new Object() {{}}.hashCode(); }}
                Object renumbered() {{ return new Object() {{ private int c, d; int inner() {{ return c; }} }}; }}
                boolean bounded() {{ return a > {bound}; }}
                String worded() {{ return \"{word}\" + a; }}
                Runnable deferred() {{ return () -> a += {step}; }} }}"
        );
        file(
            "pair.jar",
            Files::new()
                .with("Pair.java", source)
                .compile(&["-g"])
                .zip(),
        )
    };
    let earlier = build("", ["100000", "one", "1"]);
    let later = build(
        "\nObject first() { Runnable r = () -> new Object() {}; return \"new\" + r; }\n",
        ["100001", "two", "2"],
    );
    let settings = MutantSettings {
        operators: vec![Operator::Attribute],
        ..MutantSettings::default()
    };
    let list = open_catalogue(
        std::slice::from_ref(&earlier),
        &Default::default(),
        &settings,
    )
    .unwrap()
    .list;
    let marks = list.ids().map(|id| {
        (
            list.mutant(id).id.clone(),
            Mark::of(&list, id, String::new()),
        )
    });
    let choices = Choices {
        marks: marks.collect(),
        ..Choices::default()
    };
    let (succession, changes) = succession(&earlier, &choices, later);
    let methods = |marks: Marks| {
        let methods: BTreeSet<_> = marks.into_values().map(|it| it.method).collect();
        Vec::from_iter(methods)
    };
    assert!(succession.is_related);
    assert_eq!(methods(succession.marks), ["inner", "moved"]);
    assert_eq!(
        methods(changes.lapsed_marks),
        ["bounded", "deferred", "worded"]
    );
}

#[test]
fn new_cycles_are_told_and_a_namesake_is_no_successor() {
    let (ring, choices) = (graph_file(RING), Choices::default());
    let (_, changes) = succession(
        &ring,
        &choices,
        graph_file(&[("A", "B", 1), ("B", "A", 1), ("C", "D", 1), ("D", "C", 1)]),
    );
    assert_eq!(
        (changes.new_cycles, changes.broken_cycles.len()),
        (vec![vec!["C".to_owned(), "D".to_owned()]], 1)
    );
    assert!(
        !succession(&ring, &choices, graph_file(&[("X", "Y", 1), ("Y", "A", 1)]))
            .0
            .is_related
    );
}

#[test]
fn only_the_rules_that_a_new_cycle_breaks_are_dropped() {
    let settings = Settings {
        rules: never_stub(&[("A", "B"), ("B", "C"), ("C", "A"), ("D", "A")]),
        ..Settings::default()
    };
    let (project, remark) = open_with_rules_that_hold(&[graph_file(RING)], settings).unwrap();
    assert_eq!(project.settings().rules, never_stub(&[("D", "A")]));
    assert!(remark.unwrap().contains("now form a cycle"));
}
