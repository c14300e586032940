//! The cyclic components that are left under the user's constraints, with the objective's three levels
//! folded into one weight per link.

use super::constraints::shortest_firm_cycle;
use super::network::{FIRM, Link, Network, Part};
use super::{Conflict, Constraints, Problem};
use crate::graph::{EdgeId, Kind};

/// Added to every weight where fewer stubs should settle a tie.
pub const STUB_WEIGHT: f64 = 1e-7;

pub struct CyclicComponent {
    /// One aggregation link outweighs all costs, and one inheritance link all of those.
    pub network: Network,
    /// The graph's edge for each link.
    pub edges: Vec<EdgeId>,
    /// The cost that weighs 1: the median of those above zero.
    pub unit: f64,
}

impl CyclicComponent {
    pub fn all(
        problem: &Problem,
        constraints: &Constraints,
    ) -> Result<Vec<CyclicComponent>, Conflict> {
        let graph = &problem.graph;
        let untested = |class| !constraints.tested.contains(&class);
        let edges: Vec<EdgeId> = graph
            .edge_ids()
            .filter(|&id| untested(graph.edge(id).from) && untested(graph.edge(id).to))
            .collect();
        let links = edges.iter().map(|&id| Link {
            from: graph.edge(id).from.index(),
            to: graph.edge(id).to.index(),
            weight: if constraints.never_stub.contains(&id) {
                FIRM
            } else {
                problem.costs[id.index()]
            },
        });
        let whole = Network::new(graph.classes().len(), links.collect());
        if let Some(cycle) = shortest_firm_cycle(&whole) {
            let cycle = cycle.iter().map(|&id| edges[id]).collect();
            return Err(Conflict { cycle });
        }
        let component = |Part { network, links, .. }| {
            CyclicComponent::new(
                problem,
                network,
                links.iter().map(|&id| edges[id]).collect(),
            )
        };
        Ok(whole.parts(|_| true).into_iter().map(component).collect())
    }

    fn new(problem: &Problem, mut network: Network, edges: Vec<EdgeId>) -> CyclicComponent {
        let kind = |id: usize| problem.graph.edge(edges[id]).kind;
        // A best order cuts a strong link only on a cycle of links that are no weaker.
        for level in [Kind::Inheritance, Kind::Aggregation] {
            let strong = network.components(|id| kind(id) >= level || network.links[id].is_firm());
            for (id, link) in network.links.iter_mut().enumerate() {
                if kind(id) == level && !strong.together(link.from, link.to) {
                    link.weight = FIRM;
                }
            }
        }

        let mut costs: Vec<f64> = network.links.iter().map(|link| link.weight).collect();
        costs.retain(|&cost| cost > 0.0 && cost < FIRM);
        costs.sort_by(f64::total_cmp);
        let unit = costs.get(costs.len() / 2).copied().unwrap_or(1.0);
        let aggregations = (0..edges.len())
            .filter(|&id| kind(id) == Kind::Aggregation && !network.links[id].is_firm())
            .count();
        let aggregation = 1.0 + 1.01 * costs.iter().sum::<f64>() / unit;
        let inheritance = aggregation * (aggregations + 1) as f64;
        for (id, link) in network.links.iter_mut().enumerate() {
            link.weight = link.weight / unit
                + match kind(id) {
                    Kind::Inheritance => inheritance,
                    Kind::Aggregation => aggregation,
                    Kind::Association | Kind::Dynamic => 0.0,
                };
        }
        CyclicComponent {
            network,
            edges,
            unit,
        }
    }

    /// The network in which no stub is quite free.
    pub fn counting_stubs(&self) -> Network {
        self.network.reweighted(|_, link| link.weight + STUB_WEIGHT)
    }

    pub fn stubs(&self, order: &[usize]) -> impl Iterator<Item = EdgeId> + use<'_> {
        self.network.cut(order).map(|id| self.edges[id])
    }

    pub fn cost(&self, problem: &Problem, order: &[usize]) -> f64 {
        self.stubs(order)
            .fold(0.0, |cost, id| cost + problem.costs[id.index()])
    }
}
