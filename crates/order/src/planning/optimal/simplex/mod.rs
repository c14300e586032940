//! The covering relaxation: cut a share `x` of each link, at least 1 in all on each known cycle,
//! at the least weight.
//!
//! The revised simplex method runs on its dual, which packs a flow `y >= 0` on each cycle into the
//! links' weights. The shares are that problem's prices. New cycles and branching decisions keep
//! the packing feasible, so every solve starts warm and can stop after any pivot.
//!
//! Variables are numbered: first each link's slack, then each cycle's flow.

mod basis;
mod elimination;
mod pivoting;
mod sparse;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::FxHashSet;

use self::basis::Basis;
use self::sparse::Sparse;
use crate::planning::lists::Lists;
use crate::planning::network::Network;

/// A cycle is forgotten after it was cut more than enough in this many rounds in a row.
const IDLE_ROUNDS: u8 = 4;

pub enum Pivot {
    Done,
    /// Every known cycle is cut.
    Optimal,
    /// The basis is singular or too dense.
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
struct Range {
    least: f64,
    most: f64,
}

const OPEN: Range = Range {
    least: 0.0,
    most: 1.0,
};

pub struct Simplex {
    /// Firm links are on no cycle here, and weigh nothing.
    weights: Vec<f64>,
    /// The weights, each a little larger at random, so that pivots do not stall on ties.
    capacities: Vec<f64>,
    perturbation: f64,
    ranges: Vec<Range>,
    /// Whether a link with basic slack is overfull, which puts its share at the top of its range.
    overfull: Vec<bool>,
    cycles: Lists<u32>,
    cycles_through: Lists<u32>,
    idle_rounds: Vec<u8>,
    /// The basis is `None` when it has to be factored anew.
    basis: Option<Basis>,
    /// The basic variable of each slot, and its value.
    basic: Vec<usize>,
    values: Vec<f64>,
    /// Each variable's value: a link's share, or the sum of the shares on a cycle.
    shares: Vec<f64>,
    /// For each variable, an estimate of the squared length of the step that it would cause.
    step_lengths: Vec<f64>,
    /// Holds every variable whose share is out of range, and some that no longer are.
    suspects: Vec<usize>,
    suspected: Vec<bool>,
    row: Sparse,
    work: u64,
}

impl Simplex {
    pub fn new(network: &Network, perturbation: f64) -> Simplex {
        let links = network.links.len();
        let weights: Vec<f64> = network
            .links
            .iter()
            .map(|link| if link.is_firm() { 0.0 } else { link.weight })
            .collect();
        let mut random = Pcg32::seed_from_u64(0);
        let capacities: Vec<f64> = weights
            .iter()
            .map(|weight| weight + perturbation * random.random::<f64>())
            .collect();
        Simplex {
            values: capacities.clone(),
            weights,
            capacities,
            perturbation,
            ranges: vec![OPEN; links],
            overfull: vec![false; links],
            cycles: Lists::default(),
            cycles_through: Lists::default().transposed(links),
            idle_rounds: Vec::new(),
            basis: None,
            basic: (0..links).collect(),
            shares: vec![0.0; links],
            step_lengths: vec![1.0; links],
            suspects: Vec::new(),
            suspected: Vec::new(),
            row: Sparse::default(),
            work: 0,
        }
    }

    /// The share of each link.
    pub fn shares(&self) -> &[f64] {
        &self.shares[..self.weights.len()]
    }

    /// The work since the last call.
    pub fn take_work(&mut self) -> u64 {
        let solving = self.basis.as_mut().map(|b| std::mem::take(&mut b.work));
        std::mem::take(&mut self.work) + solving.unwrap_or(0)
    }

    /// Fixes these links as cut or kept, and frees all others.
    pub fn decide(&mut self, decisions: &[(usize, bool)]) {
        self.ranges.fill(OPEN);
        for &(link, cut) in decisions {
            let share = f64::from(u8::from(cut));
            self.ranges[link] = Range {
                least: share,
                most: share,
            };
        }
        self.basis = None;
    }

    /// Adds the cycles, and forgets the cycles that have long been idle.
    pub fn add_cycles(&mut self, found: &Lists<u32>) {
        let links = self.weights.len();
        let old = std::mem::take(&mut self.cycles);
        let old_idle = std::mem::take(&mut self.idle_rounds);
        let old_lengths = self.step_lengths.split_off(links);
        let mut slots = vec![None; old.len()];
        for (slot, &variable) in self.basic.iter().enumerate() {
            if let Some(cycle) = variable.checked_sub(links) {
                slots[cycle] = Some(slot);
            }
        }
        for (cycle, slot) in slots.into_iter().enumerate() {
            let idle = slot.is_none() && self.shares[links + cycle] > 1.0 + 1e-6;
            let idle_rounds = if idle { old_idle[cycle] + 1 } else { 0 };
            if idle_rounds < IDLE_ROUNDS {
                if let Some(slot) = slot {
                    self.basic[slot] = links + self.cycles.len();
                }
                self.keep_cycle(&old[cycle], idle_rounds, old_lengths[cycle]);
            }
        }
        let mut seen = FxHashSet::default();
        for cycle in found.iter().filter(|&cycle| seen.insert(cycle)) {
            self.keep_cycle(cycle, 0, 1.0 + cycle.len() as f64);
        }
        self.cycles_through = self.cycles.transposed(links);
        self.work += 20 * (links + self.cycles.item_count()) as u64;
        self.basis = None;
    }

    fn keep_cycle(&mut self, links: &[u32], idle_rounds: u8, step_length: f64) {
        self.cycles.push(links.iter().copied());
        self.idle_rounds.push(idle_rounds);
        self.step_lengths.push(step_length);
    }

    /// No order that keeps the decisions weighs less. By weak duality this holds for any flows that
    /// are not negative, so an inaccurate basis can make it weak, but not wrong.
    pub fn bound(&mut self) -> f64 {
        let Some(basis) = &mut self.basis else {
            return 0.0;
        };
        let links = self.weights.len();
        let mut room = self.weights.clone();
        let mut bound = 0.0;
        for (slot, flow) in basis.solve(self.weights.iter().copied().enumerate()) {
            if let Some(cycle) = self.basic[slot as usize].checked_sub(links)
                && flow > 0.0
            {
                bound += flow;
                for &link in &self.cycles[cycle] {
                    room[link as usize] -= flow;
                }
            }
        }
        self.work += 10 * links as u64;
        let rest = room.iter().zip(&self.ranges);
        let rest = rest.map(|(room, range)| (room * range.least).min(room * range.most));
        bound + rest.sum::<f64>()
    }

    /// Factors the basis, and computes values and shares afresh.
    fn refresh(&mut self) -> Option<()> {
        let links = self.weights.len();
        let (slack, flows): (Vec<usize>, Vec<usize>) =
            self.basic.iter().partition(|&&variable| variable < links);
        let cycles: Vec<&[u32]> = flows.iter().map(|&v| &self.cycles[v - links]).collect();
        let (mut basis, turns) = Basis::factor(links, &slack, &cycles)?;
        self.basic = slack;
        self.basic.extend(turns.iter().map(|&turn| flows[turn]));

        self.values.fill(0.0);
        for (slot, value) in basis.solve(self.capacities.iter().copied().enumerate()) {
            self.values[slot as usize] = value;
        }
        for (&variable, &value) in self.basic.iter().zip(&self.values) {
            if variable < links && value.abs() > self.perturbation {
                self.overfull[variable] = value < 0.0;
            }
        }
        let prices = self.basic.iter().map(|&v| self.basic_share(v)).enumerate();
        let prices = basis.solve_transposed(prices.filter(|&(_, price)| price != 0.0));
        self.shares = vec![0.0; links + self.cycles.len()];
        for (link, share) in prices {
            self.shares[link as usize] = share;
            for &cycle in &self.cycles_through[link as usize] {
                self.shares[links + cycle as usize] += share;
            }
        }
        self.row = Sparse::new(self.cycles.len());
        self.suspected = (0..self.shares.len())
            .map(|variable| self.shortfall(variable) != 0.0)
            .collect();
        self.suspects = (0..self.shares.len())
            .filter(|&variable| self.suspected[variable])
            .collect();
        self.work += 10 * self.shares.len() as u64 + self.cycles.item_count() as u64;
        self.basis = Some(basis);
        Some(())
    }

    /// The share that a variable has while it is basic.
    fn basic_share(&self, variable: usize) -> f64 {
        match self.ranges.get(variable) {
            Some(range) if self.overfull[variable] => range.most,
            Some(range) => range.least,
            None => 1.0,
        }
    }
}
