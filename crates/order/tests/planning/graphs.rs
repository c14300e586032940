//! Graphs to plan: written out, or drawn from a seed.

use jarlab_order::graph::{Class, ClassId, Edge, Graph, Kind};
use jarlab_order::planning::Constraints;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// From, to, kind, attributes and methods.
pub type Row = (u32, u32, Kind, u32, u32);

pub fn graph(classes: u32, rows: impl IntoIterator<Item = Row>) -> Graph {
    let class = |index| Class {
        name: format!("C{index}"),
        members: None,
    };
    let edge = |(from, to, kind, attributes, methods)| Edge {
        from: ClassId(from),
        to: ClassId(to),
        kind,
        attributes,
        methods,
    };
    Graph::new(
        (0..classes).map(class).collect(),
        rows.into_iter().map(edge).collect(),
    )
}

/// An association that calls so many methods.
pub fn calls(from: u32, to: u32, methods: u32) -> Row {
    (from, to, Kind::Association, 0, methods)
}

/// Associations of one cost.
pub fn plain(classes: u32, pairs: impl IntoIterator<Item = (u32, u32)>) -> Graph {
    let rows = pairs.into_iter().map(|(from, to)| calls(from, to, 1));
    graph(classes, rows)
}

pub fn all_pairs(classes: u32) -> impl Iterator<Item = (u32, u32)> {
    let pairs = (0..classes).flat_map(move |from| (0..classes).map(move |to| (from, to)));
    pairs.filter(|(from, to)| from != to)
}

/// Classes A to H of the eight-class sample.
pub fn worked_example() -> Graph {
    let [a, b, c, d, e, f, g, h] = [0, 1, 2, 3, 4, 5, 6, 7];
    let alike = [(a, g), (b, a), (c, a), (g, a), (g, d), (g, h)];
    let alike = alike.map(|(from, to)| (from, to, Kind::Association, 1, 2));
    let others = [
        (g, e, Kind::Association, 1, 1),
        (g, f, Kind::Association, 0, 1),
        (d, a, Kind::Aggregation, 2, 0),
        (f, e, Kind::Inheritance, 1, 1),
    ];
    graph(8, alike.into_iter().chain(others))
}

/// Sparse to complete, with none to most edges strong, and with counts from all zero to far apart.
pub fn random(seed: u64, most_classes: u32) -> Graph {
    let mut random = Pcg32::seed_from_u64(seed);
    let classes = random.random_range(2..=most_classes);
    let mut pick = |choices: &[u32]| choices[random.random_range(0..choices.len())];
    let density = pick(&[20, 35, 50, 75, 100]);
    let strong = pick(&[0, 0, 10, 30, 80]);
    let largest = pick(&[0, 1, 1, 3, 3, 10, 1000]);
    let mut rows = Vec::new();
    for (from, to) in all_pairs(classes) {
        let kinds = if random.random_ratio(strong, 100) {
            [Kind::Inheritance, Kind::Aggregation]
        } else {
            [Kind::Association, Kind::Dynamic]
        };
        let kind = kinds[random.random_range(0..2)];
        let [attributes, methods] = [(); 2].map(|()| {
            let most = random.random_range(0..=largest);
            random.random_range(most / 4..=most)
        });
        if random.random_ratio(density, 100) {
            rows.push((from, to, kind, attributes, methods));
        }
    }
    graph(classes, rows)
}

/// Paley's tournament on a prime number of classes, 3 modulo 4. Cutting a third of each edge covers
/// all its cycles, so from 11 classes on the relaxation falls short and the proof has to branch.
pub fn paley(classes: u32) -> impl Iterator<Item = (u32, u32)> {
    all_pairs(classes)
        .filter(move |(from, to)| (1..classes).any(|root| (from + root * root) % classes == *to))
}

/// Paley's tournament on 11 classes with slightly uneven costs; for odd seeds, of one strong kind.
pub fn needing_branches(seed: u64) -> Graph {
    let mut random = Pcg32::seed_from_u64(seed);
    let kind = [
        Kind::Association,
        Kind::Aggregation,
        Kind::Association,
        Kind::Inheritance,
    ][seed as usize % 4];
    let rows = paley(11).map(|(from, to)| (from, to, kind, 0, random.random_range(40..=44)));
    graph(11, rows)
}

/// They may be impossible.
pub fn random_constraints(seed: u64, graph: &Graph) -> Constraints {
    let mut random = Pcg32::seed_from_u64(!seed);
    let tested = graph.class_ids().filter(|_| random.random_ratio(1, 8));
    let tested = tested.collect();
    let never_stub = graph.edge_ids().filter(|_| random.random_ratio(1, 5));
    Constraints {
        tested,
        never_stub: never_stub.collect(),
    }
}
