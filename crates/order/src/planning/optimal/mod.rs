//! The `optimal` strategy: exact on strong stubs and cost, and best effort on the number of stubs.

mod annealing;
mod branch_and_cut;
mod feedback;
mod incumbent;
mod reduction;
mod rota;
mod separation;
mod simplex;
mod stages;

use self::rota::Rota;
use self::stages::TangleSearch;
use super::arrangement::after_prerequisites;
use super::search::Run;
use super::tangle::Tangle;
use super::{Constraints, Detail, Outcome, Problem};

const BASE_BUDGET: u64 = 3_000_000_000;
const BUDGET_PER_LINK: u64 = 600_000;
const LARGEST_BUDGET: u64 = 30_000_000_000;

pub struct Optimal {
    tangles: Vec<TangleSearch>,
    rota: Rota,
    budget: u64,
}

impl Optimal {
    pub fn new(tangles: Vec<Tangle>) -> Optimal {
        let links: u64 = tangles.iter().map(|tangle| tangle.edges.len() as u64).sum();
        Optimal {
            budget: (BASE_BUDGET + BUDGET_PER_LINK * links).min(LARGEST_BUDGET),
            rota: Rota::new(tangles.len()),
            tangles: tangles.into_iter().map(TangleSearch::new).collect(),
        }
    }
}

impl Run for Optimal {
    fn step(&mut self, _: &Problem) -> Option<u64> {
        let tangle = &mut self.tangles[self.rota.current()?];
        let work = tangle.step();
        self.rota.record(work, tangle.is_finished());
        Some(work)
    }

    fn budget(&self) -> u64 {
        self.budget
    }

    fn outcome(&self, problem: &Problem, constraints: &Constraints) -> Outcome {
        let broken: Vec<_> = self.tangles.iter().flat_map(TangleSearch::stubs).collect();
        let plan = after_prerequisites(problem, constraints, &broken);
        let proved = self.tangles.iter().all(TangleSearch::is_proved);
        let lower_bound = if proved {
            plan.score.cost
        } else {
            let bounds = self.tangles.iter().map(|tangle| tangle.cost_bound(problem));
            bounds.sum::<f64>().min(plan.score.cost)
        };
        Outcome {
            plan,
            detail: Detail::Optimal {
                lower_bound,
                proved,
            },
        }
    }
}
