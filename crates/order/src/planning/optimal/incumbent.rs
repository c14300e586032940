//! The best order of a part so far, and the local search that improves it.

use super::annealing::Annealing;
use crate::planning::greedy::{GREEDY_WORK, greedy_order};
use crate::planning::network::Network;

const ROUNDING_SWEEPS: u32 = 12;

pub struct Incumbent {
    pub order: Vec<usize>,
    pub weight: f64,
    annealing: Annealing,
    runs: u32,
}

impl Incumbent {
    pub fn new(network: &Network, order: Vec<usize>) -> Incumbent {
        Incumbent {
            weight: network.cost(&order),
            annealing: Annealing::new(order.clone(), 0.5, ROUNDING_SWEEPS, 0),
            order,
            runs: 0,
        }
    }

    /// One step of local search. Its runs start in turn from the relaxation's answer and, hotter and
    /// ever longer, from the best order. Returns the work done.
    pub fn improve(&mut self, network: &Network, shares: &[f64]) -> u64 {
        if !self.annealing.is_finished() {
            let work = self.annealing.sweep(network);
            if self.annealing.is_finished() {
                self.offer(network, &self.annealing.order.clone());
            }
            return work;
        }
        self.runs += 1;
        let (start, heat, sweeps) = if self.runs % 4 == 1 {
            (self.order.clone(), 1.0, 30 + 2 * self.runs)
        } else {
            (rounded(network, shares), 0.05, ROUNDING_SWEEPS)
        };
        self.annealing = Annealing::new(start, heat, sweeps, self.runs.into());
        GREEDY_WORK * network.size()
    }

    /// Takes the relaxation's answer as it is, which is exact if that is whole. Returns the work done.
    pub fn round(&mut self, network: &Network, shares: &[f64]) -> u64 {
        self.offer(network, &rounded(network, shares));
        GREEDY_WORK * network.size()
    }

    fn offer(&mut self, network: &Network, order: &[usize]) {
        let weight = network.cost(order);
        if weight < self.weight {
            self.weight = weight;
            self.order.copy_from_slice(order);
        }
    }
}

/// The greedy order once each link is discounted by the share of it that the relaxation cuts.
fn rounded(network: &Network, shares: &[f64]) -> Vec<usize> {
    greedy_order(&network.reweighted(|id, link| match shares[id] {
        share if share > 0.5 + 1e-6 && !link.is_firm() => 0.0,
        share => link.weight * (1.0 - 1.9 * share.clamp(0.0, 0.5)),
    }))
}
