//! Costs and entropy weights, against values worked out from their definitions.

use jarlab_order::graph::Kind;
use jarlab_order::planning::{Problem, Weighting};

use crate::assert_near;
use crate::graphs::graph;

/// One edge for each pair of attributes and methods.
fn priced(counts: &[(u32, u32)], weighting: Weighting) -> Problem {
    let rows = (1..).zip(counts);
    let rows = rows.map(|(to, &(a, m))| (0, to, Kind::Association, a, m));
    Problem::new(graph(counts.len() as u32 + 1, rows), weighting)
}

fn entropy_weight_of_attributes(counts: &[(u32, u32)]) -> f64 {
    let weights = priced(counts, Weighting::Entropy).weights;
    assert_near(weights.attributes + weights.methods, 1.0);
    weights.attributes
}

#[test]
fn a_cost_is_the_weighted_norm_of_the_scaled_counts() {
    let counts = [(4, 10), (2, 0), (1, 5), (0, 0)];
    for (weighting, squares) in [
        (Weighting::Equal, [1.0, 0.125, 0.15625, 0.0]),
        (Weighting::Attributes(0.8), [1.0, 0.2, 0.1, 0.0]),
        (Weighting::Attributes(7.0), [1.0, 0.25, 0.0625, 0.0]),
        (Weighting::Attributes(f64::NAN), [1.0, 0.125, 0.15625, 0.0]),
    ] {
        for (cost, square) in priced(&counts, weighting).costs.iter().zip(squares) {
            assert_near(cost * cost, square);
        }
    }
}

#[test]
fn the_column_that_tells_edges_apart_better_weighs_more() {
    // Shares (0, 0, 0, 1) have entropy 0, and (0, 0, 1/2, 1/2) half of ln 4: divergences 1 and 1/2.
    let counts = [(3, 1), (3, 1), (3, 6), (5, 6)];
    assert_near(entropy_weight_of_attributes(&counts), 2.0 / 3.0);
    // Shares (0, 1/4, 1/4, 1/2) have three quarters of ln 4: divergences 1/4 and 1/2.
    let counts = [(1, 0), (2, 0), (2, 9), (3, 9)];
    assert_near(entropy_weight_of_attributes(&counts), 1.0 / 3.0);
}

#[test]
fn a_constant_column_weighs_nothing_unless_both_are() {
    assert_near(entropy_weight_of_attributes(&[(2, 1), (2, 5), (2, 3)]), 0.0);
    assert_near(entropy_weight_of_attributes(&[(1, 0), (2, 0)]), 1.0);
    assert_near(entropy_weight_of_attributes(&[(2, 7), (2, 7)]), 0.5);
    assert_near(entropy_weight_of_attributes(&[(2, 7)]), 0.5);
}
