//! What the user demands of an order, and why that may be impossible.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::greedy::greedy_order;
use super::network::{Link, Network};
use crate::graph::{ClassId, EdgeId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraints {
    /// Real from the start: they come first, and no edge from or to them is a stub.
    pub tested: BTreeSet<ClassId>,
    pub never_stub: BTreeSet<EdgeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{} dependencies that must never be stubbed form a cycle", cycle.len())]
pub struct Conflict {
    /// A shortest cycle of `never_stub` edges. Each ends where the next begins.
    pub cycle: Vec<EdgeId>,
}

/// The links of a shortest cycle of firm links, if there is one.
pub fn shortest_firm_cycle(network: &Network) -> Option<Vec<usize>> {
    let mut shortest: Option<Vec<usize>> = None;
    for part in network.parts(|id| network.links[id].is_firm()) {
        let plain = part.network.reweighted(|_, _| 1.0);
        // Every cycle holds a link that this order cuts.
        let starts: BTreeSet<usize> = plain
            .cut(&greedy_order(&plain))
            .map(|id| plain.links[id].to)
            .collect();
        for start in starts {
            let limit = shortest.as_ref().map_or(usize::MAX, Vec::len);
            if let Some(cycle) = cycle_through(&plain, start, limit) {
                shortest = Some(cycle.iter().map(|&id| part.links[id]).collect());
            }
        }
    }
    shortest
}

/// Breadth-first search for a cycle of fewer than `limit` links.
fn cycle_through(network: &Network, start: usize, limit: usize) -> Option<Vec<usize>> {
    let mut reached_by: BTreeMap<usize, usize> = BTreeMap::new();
    let mut queue = VecDeque::from([(start, 1)]);
    while let Some((node, length)) = queue.pop_front().filter(|&(_, length)| length < limit) {
        for &id in &network.outgoing[node] {
            let Link { to, .. } = network.links[id];
            if to == start {
                let earlier = |&id: &usize| reached_by.get(&network.links[id].from).copied();
                let mut cycle: Vec<usize> = std::iter::successors(Some(id), earlier).collect();
                cycle.reverse();
                return Some(cycle);
            }
            reached_by.entry(to).or_insert_with(|| {
                queue.push_back((to, length + 1));
                id
            });
        }
    }
    None
}
