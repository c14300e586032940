//! One component's way to its best order: a greedy start, the proof, then fewer stubs at that cost.

use super::annealing::Annealing;
use super::feedback::Feedback;
use super::reduction::REDUCTION_WORK;
use crate::graph::EdgeId;
use crate::planning::Problem;
use crate::planning::cyclic_component::{CyclicComponent, STUB_WEIGHT};
use crate::planning::greedy::greedy_order;
use crate::planning::network::{FIRM, Network, positions};

/// Sweeps that put back links of no cost, which the proof leaves out, while it is under way.
const TIDYING_SWEEPS: u32 = 10;
const POLISHING_SWEEPS: u32 = 20;
/// Work per node and link, for the search for fewer stubs.
const THINNING_WORK: u64 = 20_000;

enum SearchStage {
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

pub struct ComponentSearch {
    component: CyclicComponent,
    counting: Network,
    stage: SearchStage,
    best: Vec<usize>,
}

impl ComponentSearch {
    pub fn new(component: CyclicComponent) -> ComponentSearch {
        let counting = component.counting_stubs();
        ComponentSearch {
            best: greedy_order(&counting),
            stage: SearchStage::Starting,
            counting,
            component,
        }
    }

    pub fn is_proved(&self) -> bool {
        !matches!(
            self.stage,
            SearchStage::Starting | SearchStage::Proving { .. }
        )
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.stage, SearchStage::Finished)
    }

    pub fn stubs(&self) -> impl Iterator<Item = EdgeId> + use<'_> {
        self.component.stubs(&self.best)
    }

    /// The best order's strong stubs weigh no more than ours, so its cost falls short of ours by
    /// no more than its whole weight does.
    pub fn cost_bound(&self, problem: &Problem) -> f64 {
        let gap = match &self.stage {
            SearchStage::Starting => return 0.0,
            SearchStage::Proving { feedback, .. } => {
                self.component.network.cost(&self.best) - feedback.bound()
            }
            _ => 0.0,
        };
        (self.component.cost(problem, &self.best) - gap * self.component.unit).max(0.0)
    }

    /// Returns the work done.
    pub fn step(&mut self) -> u64 {
        let size = self.counting.size();
        match &mut self.stage {
            SearchStage::Starting => {
                self.stage = SearchStage::Proving {
                    feedback: Feedback::new(&self.component.network, &self.best),
                    spent: 0,
                    next_look: 1000 * size,
                    tidying: None,
                };
                REDUCTION_WORK * size
            }
            SearchStage::Proving {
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
            SearchStage::Polishing { annealing, .. } if !annealing.is_finished() => {
                annealing.sweep(&self.counting)
            }
            SearchStage::Polishing { annealing, thinned } => {
                let (order, thinned) = (std::mem::take(&mut annealing.order), *thinned);
                self.stage = SearchStage::Finished;
                self.offer(order) + if thinned { 0 } else { self.thin() }
            }
            SearchStage::Thinning { feedback, spent } => {
                if feedback.is_solved() || *spent >= THINNING_WORK * size {
                    let order = feedback.best_order();
                    self.offer(order) + self.polish(true)
                } else {
                    let work = feedback.step();
                    *spent += work;
                    work
                }
            }
            SearchStage::Finished => 0,
        }
    }

    fn polish(&mut self, thinned: bool) -> u64 {
        let annealing = Annealing::new(self.best.clone(), STUB_WEIGHT / 2.0, POLISHING_SWEEPS, 0);
        self.stage = SearchStage::Polishing { annealing, thinned };
        self.counting.size()
    }

    fn thin(&mut self) -> u64 {
        let positions = positions(&self.best);
        let free_only = self.component.network.reweighted(|_, link| {
            match (link.weight > 0.0, link.is_cut(&positions)) {
                (false, _) => 1.0,
                (true, false) => FIRM,
                (true, true) => 0.0,
            }
        });
        self.stage = SearchStage::Thinning {
            feedback: Feedback::new(&free_only, &self.best),
            spent: 0,
        };
        REDUCTION_WORK * free_only.size()
    }

    /// Takes an order that is lighter, or as light with fewer stubs. Returns the work done.
    fn offer(&mut self, order: Vec<usize>) -> u64 {
        let network = &self.component.network;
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
