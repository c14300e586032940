//! The `optimal` strategy: exact on strong stubs and cost, and best effort on the number of stubs.

mod annealing;
mod branch_and_cut;
mod feedback;
mod incumbent;
mod reduction;
mod separation;
mod simplex;
mod stages;

use std::collections::VecDeque;

use self::stages::TangleSearch;
use super::arrangement::after_prerequisites;
use super::search::Run;
use super::tangle::Tangle;
use super::{Constraints, Detail, Outcome, Problem};

const BASE_BUDGET: u64 = 3_000_000_000;
const BUDGET_PER_LINK: u64 = 600_000;
const LARGEST_BUDGET: u64 = 30_000_000_000;
/// The work that one tangle or part gets before the next has its turn.
const TURN: u64 = 2_000_000;

pub struct Optimal {
    tangles: Vec<TangleSearch>,
    unfinished: VecDeque<usize>,
    budget: u64,
}

impl Optimal {
    pub fn new(tangles: Vec<Tangle>) -> Optimal {
        let links: u64 = tangles.iter().map(|tangle| tangle.edges.len() as u64).sum();
        Optimal {
            budget: (BASE_BUDGET + BUDGET_PER_LINK * links).min(LARGEST_BUDGET),
            unfinished: (0..tangles.len()).collect(),
            tangles: tangles.into_iter().map(TangleSearch::new).collect(),
        }
    }
}

impl Run for Optimal {
    fn step(&mut self, _: &Problem) -> Option<u64> {
        let index = self.unfinished.pop_front()?;
        let tangle = &mut self.tangles[index];
        let work = take_turn(|| tangle.step());
        if !tangle.is_finished() {
            self.unfinished.push_back(index);
        }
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

/// Repeats a step until a turn is used up or nothing is left, and returns the work done.
fn take_turn(mut step: impl FnMut() -> Option<u64>) -> u64 {
    let mut spent = 0;
    while spent < TURN
        && let Some(work) = step()
    {
        spent += work.max(1);
    }
    spent
}
