use jarlab_order::extraction::{TooManyEdges, dynamic_origin, with_dynamic_edges};
use jarlab_order::graph::Kind::*;
use jarlab_order::graph::{Class, Graph};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::*;

fn edge(from: u32, to: u32, kind: Kind, methods: u32) -> Edge {
    Edge {
        from: ClassId(from),
        to: ClassId(to),
        kind,
        attributes: 0,
        methods,
    }
}

fn graph(classes: u32, edges: impl IntoIterator<Item = Edge>) -> Graph {
    let class = |index: u32| Class {
        name: index.to_string(),
        members: None,
    };
    Graph::new(
        (0..classes).map(class).collect(),
        edges.into_iter().collect(),
    )
}

#[test]
fn a_client_meets_every_subclass_and_static_edges_stand() {
    let static_edges = [
        edge(0, 1, Association, 5),
        edge(0, 2, Association, 1),
        edge(2, 1, Inheritance, 1),
        edge(3, 2, Inheritance, 1),
        edge(4, 1, Inheritance, 1),
    ];
    let added = [edge(0, 3, Dynamic, 5), edge(0, 4, Dynamic, 5)];
    let expected = graph(5, static_edges.into_iter().chain(added));
    assert_eq!(with_dynamic_edges(&graph(5, static_edges)), Ok(expected));
}

#[test]
fn every_dynamic_edge_has_the_counts_of_its_origin() {
    let mut random = Pcg64::seed_from_u64(2);
    let mut checked = 0;
    for _ in 0..200 {
        let edges = (0..14).map(|_| {
            let kind = [Inheritance, Aggregation, Association][random.random_range(0..3)];
            edge(
                random.random_range(0..8),
                random.random_range(0..8),
                kind,
                random.random_range(0..9),
            )
        });
        let graph = with_dynamic_edges(&graph(8, edges)).unwrap();
        for id in graph.edge_ids() {
            let origin = dynamic_origin(&graph, id).map(|origin| graph.edge(origin));
            assert_eq!(origin.is_some(), graph.edge(id).kind == Dynamic);
            if let Some(origin) = origin {
                assert_eq!(
                    (origin.from, origin.methods),
                    (graph.edge(id).from, graph.edge(id).methods)
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn a_chain_of_20_000_subclasses_needs_no_stack() {
    let chain = (2..20_000).map(|class| edge(class, class - 1, Inheritance, 0));
    let graph =
        with_dynamic_edges(&graph(20_000, chain.chain([edge(0, 1, Association, 1)]))).unwrap();
    let last = graph.find_edge(ClassId(0), ClassId(19_999)).unwrap();
    assert_eq!(
        dynamic_origin(&graph, last),
        graph.find_edge(ClassId(0), ClassId(1))
    );
}

#[test]
fn too_many_are_refused() {
    let edges = (1..3000).map(|class| {
        edge(
            class,
            0,
            if class < 1500 {
                Inheritance
            } else {
                Association
            },
            0,
        )
    });
    assert_eq!(with_dynamic_edges(&graph(3000, edges)), Err(TooManyEdges));
}
