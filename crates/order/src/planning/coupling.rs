//! What a stub costs.

use serde::{Deserialize, Serialize};

use super::scaling::entropy_weights;
use crate::graph::{Edge, Graph};

/// How attributes are weighed against methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Weighting {
    #[default]
    Equal,
    Entropy,
    /// The weight of attributes, in `0..=1`. Methods get the rest.
    Attributes(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub attributes: f64,
    pub methods: f64,
}

impl Weights {
    pub(super) fn new(graph: &Graph, weighting: Weighting) -> Weights {
        let column = |count: fn(&Edge) -> u32| -> Vec<f64> {
            graph.edges().iter().map(count).map(f64::from).collect()
        };
        let (attributes, methods) = match weighting {
            Weighting::Entropy => entropy_weights(
                &column(|edge| edge.attributes),
                &column(|edge| edge.methods),
            ),
            Weighting::Attributes(weight) if !weight.is_nan() => {
                let weight = weight.clamp(0.0, 1.0);
                (weight, 1.0 - weight)
            }
            Weighting::Equal | Weighting::Attributes(_) => (0.5, 0.5),
        };
        Weights {
            attributes,
            methods,
        }
    }
}

/// The cost of stubbing each edge, in `0..=1`.
pub fn costs(graph: &Graph, weights: Weights) -> Vec<f64> {
    let edges = graph.edges();
    let most = |count: fn(&Edge) -> u32| f64::from(edges.iter().map(count).fold(1, u32::max));
    let most_attributes = most(|edge| edge.attributes);
    let most_methods = most(|edge| edge.methods);
    edges
        .iter()
        .map(|edge| {
            let a = f64::from(edge.attributes) / most_attributes;
            let m = f64::from(edge.methods) / most_methods;
            (weights.attributes * a * a + weights.methods * m * m).sqrt()
        })
        .collect()
}
