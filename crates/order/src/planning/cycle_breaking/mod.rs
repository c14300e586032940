//! The `importance` strategy, a heuristic: count the cycles of each subgraph, and remove edges
//! that are on many of them, cheap to stub and leave an important class.

mod cycle_count;
mod enumeration;
mod removal;

use serde::{Deserialize, Serialize};

use self::cycle_count::CycleCount;
use self::removal::Removal;
use super::arrangement::most_important_ready;
use super::cyclic_component::CyclicComponent;
use super::greedy::{GREEDY_WORK, greedy_order};
use super::network::Network;
use super::search::StrategyRun;
use super::{Constraints, Detail, Outcome, Problem};
use crate::graph::EdgeId;

const BUDGET: u64 = 15_000_000_000;

/// One removed edge. It needs no stub if the final order happens to respect it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Break {
    pub edge: EdgeId,
    /// The counted cycles through the edge.
    pub cycles: u32,
    /// The most cycles through any edge of the broken edge's subgraph.
    pub most_cycles: u32,
    /// The counted cycles of its subgraph that are left afterwards.
    pub cycles_left: u32,
    pub source_importance: f64,
    pub weight: f64,
    pub reason: BreakReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BreakReason {
    /// The edge had the highest weight.
    Weight,
    /// The edge tied on weight, and costs least.
    LowestCoupling,
    /// The edge tied on weight and cost, and has the most important target.
    MostImportantTarget,
    /// The edge tied on everything, and comes first in the graph.
    FirstOfEquals,
    /// No counted cycle had an association or dynamic edge left to remove.
    OnlyStrongLeft,
}

/// Strongly connected, apart from the links that are removed.
struct Subgraph {
    network: Network,
    edges: Vec<EdgeId>,
    removed: Vec<bool>,
}

impl Subgraph {
    fn new(network: Network, edges: Vec<EdgeId>) -> Subgraph {
        Subgraph {
            removed: vec![false; edges.len()],
            network,
            edges,
        }
    }

    fn remainder(&self) -> impl Iterator<Item = Subgraph> {
        let parts = self.network.parts(|id| !self.removed[id]);
        parts.into_iter().map(|part| {
            let edges = part.links.iter().map(|&id| self.edges[id]).collect();
            Subgraph::new(part.network, edges)
        })
    }

    /// Edges that break the cycles that the strategy has not come to yet.
    fn greedy_breaks(&self) -> Vec<EdgeId> {
        let order = greedy_order(&self.network);
        self.network.cut(&order).map(|id| self.edges[id]).collect()
    }
}

enum BreakingStage {
    Starting,
    Counting(Box<CycleCount>),
    Removing(Box<Removal>),
}

pub struct CycleBreaking {
    /// The subgraphs that are left, of which the last is being worked on.
    subgraphs: Vec<Subgraph>,
    cyclic_size: u64,
    stage: BreakingStage,
    breaks: Vec<Break>,
    longest_counted: Option<u32>,
}

impl CycleBreaking {
    pub fn new(mut components: Vec<CyclicComponent>) -> CycleBreaking {
        components.sort_by_key(|component| component.network.node_count());
        let subgraph =
            |component: CyclicComponent| Subgraph::new(component.counting_stubs(), component.edges);
        CycleBreaking {
            cyclic_size: components
                .iter()
                .map(|component| component.network.size())
                .sum(),
            subgraphs: components.into_iter().map(subgraph).collect(),
            stage: BreakingStage::Starting,
            breaks: Vec::new(),
            longest_counted: None,
        }
    }
}

impl StrategyRun for CycleBreaking {
    fn step(&mut self, problem: &Problem) -> Option<u64> {
        let subgraph = self.subgraphs.last_mut()?;
        let pass = GREEDY_WORK * subgraph.network.size();
        match &mut self.stage {
            BreakingStage::Starting => {
                let cycle_count = CycleCount::new(&subgraph.network, self.cyclic_size);
                self.stage = BreakingStage::Counting(Box::new(cycle_count));
                Some(2 * pass)
            }
            BreakingStage::Counting(cycle_count) => {
                let (work, counted) = cycle_count.step(&subgraph.network);
                if let Some(counted) = counted {
                    let longest = counted.longest.map(|longest| longest as u32);
                    self.longest_counted = self.longest_counted.into_iter().chain(longest).min();
                    let removal = Removal::new(problem, subgraph, counted.cycles);
                    self.stage = BreakingStage::Removing(Box::new(removal));
                }
                Some(work)
            }
            BreakingStage::Removing(removal) => {
                if let Some((link, record)) = removal.next(problem, subgraph) {
                    subgraph.removed[link] = true;
                    self.breaks.push(record);
                    return Some(std::mem::take(&mut removal.work));
                }
                let done = self.subgraphs.pop()?;
                self.subgraphs.extend(done.remainder());
                self.stage = BreakingStage::Starting;
                Some(2 * pass)
            }
        }
    }

    fn budget(&self) -> u64 {
        BUDGET
    }

    fn outcome(&self, problem: &Problem, constraints: &Constraints) -> Outcome {
        let removed = self.breaks.iter().map(|record| record.edge);
        let unfinished = self.subgraphs.iter().flat_map(Subgraph::remainder);
        let broken: Vec<EdgeId> = removed
            .chain(unfinished.flat_map(|subgraph| subgraph.greedy_breaks()))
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
