//! The samples that the page offers show what they are meant to show.

use std::path::Path;

use jarlab_fixtures::Files;
use jarlab_order::extraction::{self, Options};
use jarlab_order::graph::{Graph, Kind};
use jarlab_order::planning::{Problem, Weighting};
use jarlab_program::{InputFile, Program};

fn sample(name: &str) -> Graph {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples");
    let sources = Files::read(&samples.join(name).join("src/main/java"));
    let classes = sources.compile(&["--release", "17", "-Xlint:all", "-Werror"]);
    let jar = InputFile::new(format!("{name}.jar"), classes.zip());
    extraction::extract(&Program::open(&[jar]).unwrap(), &Options::default()).graph
}

#[test]
fn eight_classes_is_the_worked_example() {
    let graph = sample("eight-classes");
    let name = |class| graph.class(class).name.as_str();
    let edges = graph.edges().iter().map(|edge| {
        (
            name(edge.from),
            name(edge.to),
            edge.kind,
            edge.attributes,
            edge.methods,
        )
    });
    assert_eq!(graph.classes().len(), 8);
    assert_eq!(
        edges.collect::<Vec<_>>(),
        [
            ("A", "G", Kind::Association, 1, 2),
            ("B", "A", Kind::Association, 1, 2),
            ("C", "A", Kind::Association, 1, 2),
            ("D", "A", Kind::Aggregation, 2, 0),
            ("F", "E", Kind::Inheritance, 1, 1),
            ("G", "A", Kind::Association, 1, 2),
            ("G", "D", Kind::Association, 1, 2),
            ("G", "E", Kind::Association, 1, 1),
            ("G", "F", Kind::Association, 0, 1),
            ("G", "H", Kind::Association, 1, 2),
        ]
    );
}

#[test]
fn the_lending_library_has_cyclic_components_of_several_sizes_and_each_static_kind() {
    let problem = Problem::new(sample("lending-library"), Weighting::Equal);
    assert_eq!(
        problem
            .cyclic_components
            .iter()
            .map(Vec::len)
            .collect::<Vec<_>>(),
        [3, 2, 2]
    );
    for kind in [Kind::Inheritance, Kind::Aggregation, Kind::Association] {
        assert!(problem.graph.edges().iter().any(|edge| edge.kind == kind));
    }
}
