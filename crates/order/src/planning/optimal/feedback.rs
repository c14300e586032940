//! The minimum-weight feedback arc set of a network: reduces it, then takes turns at the
//! independent parts of what is left.

use super::branch_and_cut::BranchAndCut;
use super::reduction::Reduction;
use super::round_robin::RoundRobin;
use crate::planning::components::Components;
use crate::planning::network::{Network, positions};

pub struct Feedback {
    reduction: Reduction,
    components: Components,
    /// The parts' searches, each with the numbers of its nodes in the whole.
    parts: Vec<(Vec<usize>, BranchAndCut)>,
    round_robin: RoundRobin,
}

impl Feedback {
    /// `start` is an order that cuts no firm link.
    pub fn new(network: &Network, start: &[usize]) -> Feedback {
        let (reduction, kernel) = Reduction::new(network);
        let positions = positions(start);
        let parts: Vec<_> = kernel
            .parts(|_| true)
            .into_iter()
            .map(|part| {
                let mut order: Vec<usize> = (0..part.nodes.len()).collect();
                order.sort_by_key(|&node| positions[part.nodes[node]]);
                (part.nodes, BranchAndCut::new(part.network, order))
            })
            .collect();
        Feedback {
            reduction,
            components: kernel.components(|_| true),
            round_robin: RoundRobin::new(parts.len()),
            parts,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.round_robin.current().is_none()
    }

    /// Returns the work done.
    pub fn step(&mut self) -> u64 {
        let Some(index) = self.round_robin.current() else {
            return 0;
        };
        let solver = &mut self.parts[index].1;
        let work = solver.step();
        self.round_robin.record(work, solver.is_solved());
        work
    }

    /// No order weighs less.
    pub fn bound(&self) -> f64 {
        let parts = self.parts.iter().map(|(_, solver)| solver.bound());
        self.reduction.settled + parts.sum::<f64>()
    }

    pub fn best_order(&self) -> Vec<usize> {
        let mut members = self.components.members.clone();
        for (nodes, solver) in &self.parts {
            let order = solver.best_order().iter().map(|&node| nodes[node]);
            members[self.components.of[nodes[0]]] = order.collect();
        }
        self.reduction.restore(&members.concat())
    }
}
