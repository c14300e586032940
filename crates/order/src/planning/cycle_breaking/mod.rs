//! The `importance` strategy, a heuristic: count the cycles of each component, and remove edges
//! that are on many of them, cheap to stub and leave an important class.

mod census;
mod enumeration;
mod removal;

use serde::{Deserialize, Serialize};

use self::census::Census;
use self::removal::Removal;
use super::arrangement::most_important_ready;
use super::greedy::{GREEDY_WORK, greedy_order};
use super::network::Network;
use super::search::Run;
use super::tangle::Tangle;
use super::{Constraints, Detail, Outcome, Problem};
use crate::graph::EdgeId;

const BUDGET: u64 = 15_000_000_000;

/// One removed edge. It needs no stub if the final order happens to respect it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Break {
    pub edge: EdgeId,
    /// The counted cycles through the edge.
    pub cycles: u32,
    /// The most through any edge of its component.
    pub most_cycles: u32,
    /// The counted cycles of its component that are left afterwards.
    pub cycles_left: u32,
    pub source_importance: f64,
    pub weight: f64,
    pub reason: BreakReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BreakReason {
    /// It had the highest weight.
    Weight,
    /// It tied on weight, and costs least.
    LowestCoupling,
    /// It tied on weight and cost, and has the most important target.
    MostImportantTarget,
    /// It tied on everything, and comes first in the graph.
    FirstOfEquals,
    /// No counted cycle had an association or dynamic edge left to remove.
    OnlyStrongLeft,
}

/// Strongly connected, apart from the links that are removed.
struct Component {
    network: Network,
    edges: Vec<EdgeId>,
    removed: Vec<bool>,
}

impl Component {
    fn new(network: Network, edges: Vec<EdgeId>) -> Component {
        Component {
            removed: vec![false; edges.len()],
            network,
            edges,
        }
    }

    fn remainder(&self) -> impl Iterator<Item = Component> {
        let parts = self.network.parts(|id| !self.removed[id]);
        parts.into_iter().map(|part| {
            let edges = part.links.iter().map(|&id| self.edges[id]).collect();
            Component::new(part.network, edges)
        })
    }

    /// Edges that break the cycles that the strategy has not come to yet.
    fn greedy_breaks(&self) -> Vec<EdgeId> {
        let order = greedy_order(&self.network);
        self.network.cut(&order).map(|id| self.edges[id]).collect()
    }
}

enum Stage {
    Starting,
    Counting(Box<Census>),
    Removing(Box<Removal>),
}

pub struct CycleBreaking {
    /// The last is being worked on.
    components: Vec<Component>,
    tangled_size: u64,
    stage: Stage,
    breaks: Vec<Break>,
    longest_counted: Option<u32>,
}

impl CycleBreaking {
    pub fn new(mut tangles: Vec<Tangle>) -> CycleBreaking {
        tangles.sort_by_key(|tangle| tangle.network.node_count());
        let component = |tangle: Tangle| Component::new(tangle.counting_stubs(), tangle.edges);
        CycleBreaking {
            tangled_size: tangles.iter().map(|tangle| tangle.network.size()).sum(),
            components: tangles.into_iter().map(component).collect(),
            stage: Stage::Starting,
            breaks: Vec::new(),
            longest_counted: None,
        }
    }
}

impl Run for CycleBreaking {
    fn step(&mut self, problem: &Problem) -> Option<u64> {
        let component = self.components.last_mut()?;
        let pass = GREEDY_WORK * component.network.size();
        match &mut self.stage {
            Stage::Starting => {
                let census = Census::new(&component.network, self.tangled_size);
                self.stage = Stage::Counting(Box::new(census));
                Some(2 * pass)
            }
            Stage::Counting(census) => {
                let (work, counted) = census.step(&component.network);
                if let Some(counted) = counted {
                    let longest = counted.longest.map(|longest| longest as u32);
                    self.longest_counted = self.longest_counted.into_iter().chain(longest).min();
                    let removal = Removal::new(problem, component, counted.cycles);
                    self.stage = Stage::Removing(Box::new(removal));
                }
                Some(work)
            }
            Stage::Removing(removal) => {
                if let Some((link, record)) = removal.next(problem, component) {
                    component.removed[link] = true;
                    self.breaks.push(record);
                    return Some(std::mem::take(&mut removal.work));
                }
                let done = self.components.pop()?;
                self.components.extend(done.remainder());
                self.stage = Stage::Starting;
                Some(2 * pass)
            }
        }
    }

    fn budget(&self) -> u64 {
        BUDGET
    }

    fn outcome(&self, problem: &Problem, constraints: &Constraints) -> Outcome {
        let removed = self.breaks.iter().map(|record| record.edge);
        let unfinished = self.components.iter().flat_map(Component::remainder);
        let broken: Vec<EdgeId> = removed
            .chain(unfinished.flat_map(|component| component.greedy_breaks()))
            .collect();
        Outcome {
            plan: most_important_ready(problem, constraints, &broken),
            detail: Detail::Importance {
                breaks: self.breaks.clone(),
                longest_counted: self.longest_counted,
            },
        }
    }
}
