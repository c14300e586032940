//! A graph with its edges priced and its classes ranked.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::components::Components;
use super::coupling::{Weighting, Weights, costs};
use super::importance::{Importance, importance};
use crate::graph::{ClassId, Graph};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub graph: Graph,
    pub weights: Weights,
    /// By edge.
    pub costs: Vec<f64>,
    /// By class.
    pub importance: Vec<Importance>,
    /// The strongly connected components of two or more classes, largest first.
    pub tangles: Vec<Vec<ClassId>>,
}

impl Problem {
    pub fn new(graph: Graph, weighting: Weighting) -> Problem {
        let weights = Weights::new(&graph, weighting);
        let costs = costs(&graph, weights);
        Problem {
            importance: importance(&graph, &costs),
            tangles: tangles(&graph),
            graph,
            weights,
            costs,
        }
    }
}

fn tangles(graph: &Graph) -> Vec<Vec<ClassId>> {
    let pairs = graph
        .edges()
        .iter()
        .map(|edge| (edge.from.index(), edge.to.index()));
    let mut tangles: Vec<Vec<ClassId>> = Components::new(graph.classes().len(), pairs)
        .members
        .iter()
        .filter(|members| members.len() > 1)
        .map(|members| members.iter().map(|&class| ClassId(class as u32)).collect())
        .collect();
    tangles.sort_by_key(|tangle| (Reverse(tangle.len()), tangle[0]));
    tangles
}
