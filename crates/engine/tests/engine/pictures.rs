use jarlab_engine::diagram::{self, DEFAULT_BOXES, Diagram, Focus, Framing};
use quick_xml::Reader;
use quick_xml::events::Event;

use super::*;

fn draw(project: &Project, focus: Focus) -> Diagram {
    diagram::draw(
        project.problem(),
        &solve(project).plan,
        &Framing {
            focus,
            ..Framing::default()
        },
    )
}

fn labels(diagram: &Diagram) -> Vec<&str> {
    let mut labels: Vec<_> = diagram
        .nodes
        .iter()
        .map(|node| node.label.as_str())
        .collect();
    labels.sort_unstable();
    labels
}

/// A hundred classes, each of which calls the next two.
fn chain(package: impl Fn(usize) -> &'static str) -> Project {
    let names: Vec<_> = (0..100)
        .map(|index| format!("{}.C{index}", package(index)))
        .collect();
    let calls = names
        .windows(3)
        .flat_map(|next| [(&*next[0], &*next[1], 1), (&*next[0], &*next[2], 1)]);
    open(graph_file(&calls.collect::<Vec<_>>()))
}

#[test]
fn a_cycle_or_a_class_s_neighbours_can_be_shown_alone() {
    let project = open(graph_file(RING));
    assert_eq!(labels(&draw(&project, Focus::Whole)), ["A", "B", "C", "D"]);
    assert_eq!(labels(&draw(&project, Focus::Cycle(0))), ["A", "B", "C"]);
    assert_eq!(
        labels(&draw(&project, Focus::Neighbours(class(&project, "D")))),
        ["A", "D"]
    );
}

#[test]
fn a_large_graph_opens_at_package_level_and_a_package_opens_to_its_classes() {
    let project = chain(|index| ["app.ui", "app.core", "app.core.io", "app.store"][index / 25]);
    let whole = draw(&project, Focus::Whole);
    assert_eq!(labels(&whole), ["core", "core.io", "store", "ui"]);
    for node in whole.nodes {
        let inside = draw(&project, Focus::Package(node.package.unwrap()));
        let mut classes: Vec<_> = inside.nodes.iter().map(|node| node.classes[0]).collect();
        classes.sort_unstable();
        assert_eq!(classes, node.classes);
    }
}

#[test]
fn a_large_package_shows_its_most_important_classes_and_counts_the_rest() {
    let project = chain(|_| "app");
    let diagram = draw(&project, Focus::Whole);
    assert_eq!(
        (diagram.nodes.len() as u32, diagram.candidates),
        (DEFAULT_BOXES, 100)
    );
    let importance = |class: ClassId| project.problem().importance[class.index()].value;
    let least = diagram
        .nodes
        .iter()
        .map(|node| importance(node.classes[0]))
        .fold(1.0, f64::min);
    let above = project
        .problem()
        .graph
        .class_ids()
        .filter(|&class| importance(class) > least);
    assert!(above.count() < diagram.nodes.len());
}

#[test]
fn stubs_are_marked_and_kinds_have_their_uml_heads() {
    let project = shop();
    let diagram = draw(&project, Focus::Whole);
    let stubbed = diagram.links.iter().filter(|link| link.stubs > 0);
    assert_eq!(
        stubbed
            .flat_map(|link| link.edges.clone())
            .collect::<Vec<_>>(),
        solve(&project).plan.stubs
    );
    for head in [
        "url(#triangle-plain)",
        "url(#arrow-plain)",
        "url(#arrow-stub)",
    ] {
        assert_eq!(diagram.svg.matches(head).count(), 1, "{head}");
    }
}

#[test]
fn names_stay_text() {
    let project = open(graph_file(&[
        ("<img onerror='x'>", "a\"&b]]>", 1),
        ("bell\u{7}\u{ffff}", "a\"&b]]>", 1),
    ]));
    let svg = draw(&project, Focus::Whole).svg;
    assert!(svg.contains("&lt;img onerror=") && svg.contains("&amp;b]]&gt;"));
    assert!(svg.contains("bell\u{fffd}\u{fffd}") && !svg.contains(['\u{7}', '\u{ffff}']));
    let mut reader = Reader::from_str(&svg);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(!format!("{tag:?}").contains("onerror"))
            }
            Event::Eof => break,
            _ => {}
        }
    }
}

#[test]
fn a_crowded_neighbourhood_keeps_its_stubs() {
    let clients: Vec<_> = (0..60).map(|index| format!("Client{index}")).collect();
    let mut calls = vec![("Hub", "Trifle", 1), ("Trifle", "Hub", 2)];
    calls.extend(clients.iter().map(|client| (client.as_str(), "Hub", 50)));
    let project = open(graph_file(&calls));
    let diagram = draw(&project, Focus::Neighbours(class(&project, "Hub")));
    assert_eq!(diagram.links.iter().map(|link| link.stubs).sum::<u32>(), 1);
}

#[test]
fn classes_of_one_name_are_told_apart_by_their_package() {
    let project = open(graph_file(&[
        ("a.b.Util", "a.c.Util", 1),
        ("a.b.Main", "Util", 1),
    ]));
    assert_eq!(
        labels(&draw(&project, Focus::Whole)),
        ["Main", "Util", "b.Util", "c.Util"]
    );
}

#[test]
fn the_other_end_of_a_dependency_can_be_added_and_a_line_names_its_packages() {
    let project = chain(|index| ["app.ui", "app.core", "app.core.io", "app.store"][index / 25]);
    let whole = draw(&project, Focus::Whole);
    let mut titles: Vec<_> = whole.links.iter().map(|it| whole.link_title(it)).collect();
    titles.sort();
    assert_eq!(
        titles,
        [
            "app.core → app.core.io",
            "app.core.io → app.store",
            "app.ui → app.core"
        ]
    );

    let ends = ["app.ui.C24", "app.core.C25"].map(|name| class(&project, name));
    let package = whole.nodes[whole.node_of(ends[0]).unwrap()].package.clone();
    let framing = Framing {
        focus: Focus::Package(package.unwrap()),
        extra_classes: ends.into(),
        ..Framing::default()
    };
    let inside = diagram::draw(project.problem(), &solve(&project).plan, &framing);
    assert_eq!(inside.nodes.len(), 26);
    assert!(
        inside
            .links
            .iter()
            .any(|it| inside.link_title(it) == "C24 → C25")
    );
}
