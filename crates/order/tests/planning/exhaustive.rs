//! The optimum by brute force. It shares nothing with the solver but the edges' costs.

use jarlab_order::graph::Kind;
use jarlab_order::planning::{Constraints, Problem, Score};

/// Inheritance stubs, aggregation stubs and cost. Tuples compare as the objective does.
pub type Objective = (u32, u32, f64);

pub fn objective(score: &Score) -> Objective {
    (score.inheritance_stubs, score.aggregation_stubs, score.cost)
}

pub fn is_same(one: Objective, other: Objective) -> bool {
    (one.0, one.1) == (other.0, other.1) && (one.2 - other.2).abs() < 1e-9
}

/// Tries every next class after every set of placed classes. `None` if no order keeps the constraints.
pub fn optimum(problem: &Problem, constraints: &Constraints) -> Option<Objective> {
    let graph = &problem.graph;
    let mut best: Vec<Option<Objective>> = vec![None; 1 << graph.classes().len()];
    let tested: usize = constraints.tested.iter().map(|class| 1 << class.0).sum();
    best[tested] = Some((0, 0, 0.0));
    for placed in 0..best.len() {
        let Some(so_far) = best[placed] else {
            continue;
        };
        for next in graph.class_ids().filter(|next| placed >> next.0 & 1 == 0) {
            let mut stubs = graph
                .outgoing(next)
                .filter(|&id| placed >> graph.edge(id).to.0 & 1 == 0);
            let total = stubs.try_fold(so_far, |(inheritance, aggregation, cost), id| {
                let kind = graph.edge(id).kind;
                (!constraints.never_stub.contains(&id)).then_some((
                    inheritance + u32::from(kind == Kind::Inheritance),
                    aggregation + u32::from(kind == Kind::Aggregation),
                    cost + problem.costs[id.index()],
                ))
            });
            let known = &mut best[placed | 1 << next.0];
            if total.is_some() && (known.is_none() || total < *known) {
                *known = total;
            }
        }
    }
    best[best.len() - 1]
}
