//! Runs a strategy in slices of counted work. A unit of work takes about a nanosecond natively;
//! no clock is read, so results are the same on every machine.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::cycle_breaking::CycleBreaking;
use super::cyclic_component::CyclicComponent;
use super::optimal::Optimal;
use super::qlearning::QLearning;
use super::{Break, Conflict, Constraints, CurvePoint, Plan, Problem};

const SLICE: u64 = 25_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    #[default]
    Optimal,
    Importance,
    QLearning,
}

impl Strategy {
    pub const ALL: [Strategy; 3] = [Strategy::Optimal, Strategy::Importance, Strategy::QLearning];

    pub fn name(self) -> &'static str {
        match self {
            Strategy::Optimal => "optimal",
            Strategy::Importance => "importance",
            Strategy::QLearning => "qlearning",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    Working,
    Finished,
    /// Stopped until [`Search::extend_budget`].
    OutOfBudget,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub plan: Plan,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Optimal {
        /// The best order costs at least this. It is the plan's cost when proved.
        lower_bound: f64,
        /// Covers inheritance stubs, aggregation stubs and cost.
        proved: bool,
    },
    Importance {
        breaks: Vec<Break>,
        /// Set when a component had too many cycles to count: the strictest limit on their length.
        longest_counted: Option<u32>,
    },
    QLearning {
        curve: Vec<CurvePoint>,
    },
}

/// A strategy under way.
pub(super) trait StrategyRun {
    /// Does a small piece of the job and returns its work, or `None` if nothing is left.
    fn step(&mut self, problem: &Problem) -> Option<u64>;

    /// The work allowed at first.
    fn budget(&self) -> u64;

    /// The share that is done, if the strategy knows where it will end.
    fn progress(&self) -> Option<f32> {
        None
    }

    fn outcome(&self, problem: &Problem, constraints: &Constraints) -> Outcome;
}

pub struct Search {
    problem: Rc<Problem>,
    constraints: Constraints,
    run: Box<dyn StrategyRun>,
    spent: u64,
    budget: u64,
    finished: bool,
}

impl Search {
    /// Only `QLearning` depends on the seed.
    pub fn new(
        problem: Rc<Problem>,
        constraints: &Constraints,
        strategy: Strategy,
        seed: u64,
    ) -> Result<Search, Conflict> {
        let components = CyclicComponent::all(&problem, constraints)?;
        let run: Box<dyn StrategyRun> = match strategy {
            Strategy::Optimal => Box::new(Optimal::new(components)),
            Strategy::Importance => Box::new(CycleBreaking::new(components)),
            Strategy::QLearning => Box::new(QLearning::new(components, seed)),
        };
        Ok(Search {
            problem,
            constraints: constraints.clone(),
            budget: run.budget(),
            run,
            spent: 0,
            finished: false,
        })
    }

    /// One slice of work, some tens of milliseconds.
    pub fn advance(&mut self) -> Status {
        self.advance_by(SLICE)
    }

    /// A slice of another size. How the work is sliced never changes the result.
    pub fn advance_by(&mut self, work: u64) -> Status {
        let end = self.budget.min(self.spent.saturating_add(work));
        while !self.finished && self.spent < end {
            match self.run.step(&self.problem) {
                Some(work) => self.spent += work.max(1),
                None => self.finished = true,
            }
        }
        if self.finished {
            Status::Finished
        } else if self.spent >= self.budget {
            Status::OutOfBudget
        } else {
            Status::Working
        }
    }

    /// Doubles the budget.
    pub fn extend_budget(&mut self) {
        self.budget = self.budget.saturating_mul(2);
    }

    /// The share of the budget, or of the episodes, that is used.
    pub fn progress(&self) -> f32 {
        if self.finished {
            return 1.0;
        }
        let used = (self.spent as f32 / self.budget as f32).min(1.0);
        self.run.progress().unwrap_or(used)
    }

    /// The best order so far. It is valid from the start.
    pub fn outcome(&self) -> Outcome {
        self.run.outcome(&self.problem, &self.constraints)
    }
}
