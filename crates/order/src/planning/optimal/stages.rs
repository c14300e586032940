//! One tangle's way to its best order: a greedy start, the proof, then fewer stubs at that cost.

use super::annealing::Annealing;
use super::feedback::Feedback;
use super::reduction::REDUCTION_WORK;
use crate::graph::EdgeId;
use crate::planning::Problem;
use crate::planning::greedy::greedy_order;
use crate::planning::network::{FIRM, Network, positions};
use crate::planning::tangle::{STUB_WEIGHT, Tangle};

/// Sweeps that put back links of no cost, which the proof leaves out, while it is under way.
const TIDYING_SWEEPS: u32 = 10;
const POLISHING_SWEEPS: u32 = 20;
/// Work per node and link, for the search for fewer stubs.
const THINNING_WORK: u64 = 20_000;

enum Stage {
    Starting,
    Proving {
        feedback: Feedback,
        spent: u64,
        /// The work at which the order so far is next tidied and taken.
        next_look: u64,
        tidying: Option<Annealing>,
    },
    /// Moves that keep the cost and save stubs. `Thinning` follows unless it is over.
    Polishing {
        annealing: Annealing,
        thinned: bool,
    },
    /// Keeps the stubs that cost something, and searches for the fewest free ones.
    Thinning {
        feedback: Feedback,
        spent: u64,
    },
    Finished,
}

pub struct TangleSearch {
    tangle: Tangle,
    counting: Network,
    stage: Stage,
    best: Vec<usize>,
}

impl TangleSearch {
    pub fn new(tangle: Tangle) -> TangleSearch {
        let counting = tangle.counting_stubs();
        TangleSearch {
            best: greedy_order(&counting),
            stage: Stage::Starting,
            counting,
            tangle,
        }
    }

    pub fn is_proved(&self) -> bool {
        !matches!(self.stage, Stage::Starting | Stage::Proving { .. })
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    pub fn stubs(&self) -> impl Iterator<Item = EdgeId> + use<'_> {
        self.tangle.stubs(&self.best)
    }

    /// The best order's strong stubs weigh no more than ours, so its cost falls short of ours by
    /// no more than its whole weight does.
    pub fn cost_bound(&self, problem: &Problem) -> f64 {
        let gap = match &self.stage {
            Stage::Starting => return 0.0,
            Stage::Proving { feedback, .. } => {
                self.tangle.network.cost(&self.best) - feedback.bound()
            }
            _ => 0.0,
        };
        (self.tangle.cost(problem, &self.best) - gap * self.tangle.unit).max(0.0)
    }

    /// Returns the work done.
    pub fn step(&mut self) -> u64 {
        let size = self.counting.size();
        match &mut self.stage {
            Stage::Starting => {
                self.stage = Stage::Proving {
                    feedback: Feedback::new(&self.tangle.network, &self.best),
                    spent: 0,
                    next_look: 1000 * size,
                    tidying: None,
                };
                REDUCTION_WORK * size
            }
            Stage::Proving {
                feedback,
                spent,
                next_look,
                tidying,
            } => {
                if let Some(tidied) = tidying.take_if(|tidying| tidying.is_finished()) {
                    self.offer(tidied.order)
                } else if let Some(tidying) = tidying {
                    tidying.sweep(&self.counting)
                } else if feedback.is_solved() {
                    let order = feedback.best_order();
                    self.offer(order) + self.polish(false)
                } else {
                    let work = feedback.step();
                    *spent += work;
                    if *spent >= *next_look {
                        *next_look = *spent + *spent / 4 + 5000 * size;
                        let order = feedback.best_order();
                        *tidying = Some(Annealing::new(order, STUB_WEIGHT, TIDYING_SWEEPS, 0));
                    }
                    work
                }
            }
            Stage::Polishing { annealing, .. } if !annealing.is_finished() => {
                annealing.sweep(&self.counting)
            }
            Stage::Polishing { annealing, thinned } => {
                let (order, thinned) = (std::mem::take(&mut annealing.order), *thinned);
                self.stage = Stage::Finished;
                self.offer(order) + if thinned { 0 } else { self.thin() }
            }
            Stage::Thinning { feedback, spent } => {
                if feedback.is_solved() || *spent >= THINNING_WORK * size {
                    let order = feedback.best_order();
                    self.offer(order) + self.polish(true)
                } else {
                    let work = feedback.step();
                    *spent += work;
                    work
                }
            }
            Stage::Finished => 0,
        }
    }

    fn polish(&mut self, thinned: bool) -> u64 {
        let annealing = Annealing::new(self.best.clone(), STUB_WEIGHT / 2.0, POLISHING_SWEEPS, 0);
        self.stage = Stage::Polishing { annealing, thinned };
        self.counting.size()
    }

    fn thin(&mut self) -> u64 {
        let positions = positions(&self.best);
        let free_only = self.tangle.network.reweighted(|_, link| {
            match (link.weight > 0.0, link.is_cut(&positions)) {
                (false, _) => 1.0,
                (true, false) => FIRM,
                (true, true) => 0.0,
            }
        });
        self.stage = Stage::Thinning {
            feedback: Feedback::new(&free_only, &self.best),
            spent: 0,
        };
        REDUCTION_WORK * free_only.size()
    }

    /// Takes an order that is lighter, or as light with fewer stubs. Returns the work done.
    fn offer(&mut self, order: Vec<usize>) -> u64 {
        let network = &self.tangle.network;
        let (old, new) = (network.cost(&self.best), network.cost(&order));
        let equal = (old - new).abs() <= 1e-14 * old;
        if (equal && network.cut(&order).count() < network.cut(&self.best).count())
            || (!equal && new < old)
        {
            self.best = order;
        }
        20 * network.size()
    }
}
