//! An order with its stubs, and the one function that scores it.

use serde::{Deserialize, Serialize};

use super::{Constraints, Problem};
use crate::graph::{ClassId, EdgeId, Kind};

/// The first four fields are the objective, most significant first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub inheritance_stubs: u32,
    pub aggregation_stubs: u32,
    pub cost: f64,
    /// Stubbed edges.
    pub specific_stubs: u32,
    /// Distinct classes that are stubbed.
    pub generic_stubs: u32,
    pub attributes: u64,
    pub methods: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub order: Vec<ClassId>,
    /// The edges whose source comes before their target, by the step of their source.
    pub stubs: Vec<EdgeId>,
    pub score: Score,
}

impl Plan {
    /// Scores any order. The plan holds each class once: tested classes move to the front, repeated
    /// and unknown ones are dropped, and missing ones go last.
    pub fn of(problem: &Problem, constraints: &Constraints, order: Vec<ClassId>) -> Plan {
        let graph = &problem.graph;
        let mut missing = vec![true; graph.classes().len()];
        let mut order: Vec<ClassId> = order
            .into_iter()
            .chain(graph.class_ids())
            .filter(|class| missing.get_mut(class.index()).is_some_and(std::mem::take))
            .collect();
        order.sort_by_key(|class| !constraints.tested.contains(class));

        let mut real: Vec<bool> = graph
            .class_ids()
            .map(|class| constraints.tested.contains(&class))
            .collect();
        let mut stubs = Vec::new();
        for &class in &order {
            if !std::mem::replace(&mut real[class.index()], true) {
                let dependencies = graph.outgoing(class);
                stubs.extend(dependencies.filter(|&id| !real[graph.edge(id).to.index()]));
            }
        }
        Plan {
            score: score(problem, &stubs),
            order,
            stubs,
        }
    }
}

fn score(problem: &Problem, stubs: &[EdgeId]) -> Score {
    // Summed by edge, so that the same stubs have the same cost to the last bit in any order.
    let mut stubs = stubs.to_vec();
    stubs.sort_unstable();
    let mut score = Score::default();
    let mut stubbed = vec![false; problem.graph.classes().len()];
    for id in stubs {
        let edge = problem.graph.edge(id);
        score.inheritance_stubs += u32::from(edge.kind == Kind::Inheritance);
        score.aggregation_stubs += u32::from(edge.kind == Kind::Aggregation);
        score.cost += problem.costs[id.index()];
        score.specific_stubs += 1;
        score.generic_stubs += u32::from(!std::mem::replace(&mut stubbed[edge.to.index()], true));
        score.attributes += u64::from(edge.attributes);
        score.methods += u64::from(edge.methods);
    }
    score
}
