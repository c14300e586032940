//! Exact reductions, applied until none is left, in `O(m log m)`:
//!
//! - Every order cuts exactly one of two opposite links, so the lesser weight comes off both.
//! - A node without prerequisites goes first, and one without clients last.
//! - A node whose only client's link outweighs all its own goes right before that client, which
//!   takes over its links. Likewise for an only prerequisite.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use crate::planning::network::{Link, Network};

/// Work per node and link.
pub const REDUCTION_WORK: u64 = 400;
/// Handing on more links than this, again and again along a chain, would take quadratic time.
const MOST_HANDED_ON: usize = 16;

#[derive(Clone, Copy)]
enum Insertion {
    First,
    Last,
    Before(usize),
    After(usize),
}

pub struct Reduction {
    /// The weight that every order pays on top of what it pays in the kernel.
    pub settled: f64,
    removed: Vec<(usize, Insertion)>,
}

impl Reduction {
    /// Returns the reduction and the kernel. The kernel keeps the nodes' numbers; removed nodes have no links.
    pub fn new(network: &Network) -> (Reduction, Network) {
        let nodes = network.node_count();
        let mut kernel = Kernel {
            needs: vec![BTreeMap::new(); nodes],
            clients: vec![BTreeMap::new(); nodes],
            settled: 0.0,
        };
        for link in network.links.iter().filter(|link| link.weight > 0.0) {
            kernel.add(link.from, link.to, link.weight);
        }
        let mut removed = Vec::new();
        let mut gone = vec![false; nodes];
        let mut pending: Vec<usize> = (0..nodes).collect();
        while let Some(node) = pending.pop() {
            if let Some(place) = kernel.place(node).filter(|_| !gone[node]) {
                pending.extend(kernel.needs[node].keys().chain(kernel.clients[node].keys()));
                kernel.remove(node, place);
                gone[node] = true;
                removed.push((node, place));
            }
        }
        let links = kernel.needs.iter().enumerate().flat_map(|(from, needs)| {
            needs
                .iter()
                .map(move |(&to, &weight)| Link { from, to, weight })
        });
        let settled = kernel.settled;
        (
            Reduction { settled, removed },
            Network::new(nodes, links.collect()),
        )
    }

    /// Moves the removed nodes of an order of the kernel to their places.
    pub fn restore(&self, order: &[usize]) -> Vec<usize> {
        // A circular linked list, with one more node to mark its ends.
        let ends = order.len();
        let (mut next, mut previous) = (vec![ends; ends + 1], vec![ends; ends + 1]);
        let mut stays = vec![true; ends];
        for &(node, _) in &self.removed {
            stays[node] = false;
        }
        let kept = order.iter().filter(|&&node| stays[node]);
        let kept = kept.map(|&node| (node, Insertion::Last));
        for (node, place) in kept.chain(self.removed.iter().rev().copied()) {
            let left = match place {
                Insertion::First => ends,
                Insertion::Last => previous[ends],
                Insertion::Before(host) => previous[host],
                Insertion::After(host) => host,
            };
            let right = next[left];
            (previous[node], next[node]) = (left, right);
            (next[left], previous[right]) = (node, node);
        }
        std::iter::successors(Some(next[ends]), |&node| Some(next[node]))
            .take(ends)
            .collect()
    }
}

type Weights = BTreeMap<usize, f64>;

struct Kernel {
    needs: Vec<Weights>,
    clients: Vec<Weights>,
    settled: f64,
}

impl Kernel {
    fn add(&mut self, from: usize, to: usize, weight: f64) {
        let forward = weight + self.take(from, to);
        let backward = self.take(to, from);
        self.settled += forward.min(backward);
        let (from, to) = match forward.total_cmp(&backward) {
            Ordering::Greater => (from, to),
            Ordering::Less => (to, from),
            Ordering::Equal => return,
        };
        let rest = (forward - backward).abs();
        self.needs[from].insert(to, rest);
        self.clients[to].insert(from, rest);
    }

    fn take(&mut self, from: usize, to: usize) -> f64 {
        self.needs[from]
            .remove(&to)
            .and_then(|_| self.clients[to].remove(&from))
            .unwrap_or(0.0)
    }

    fn place(&self, node: usize) -> Option<Insertion> {
        let host = |only: &Weights, others: &Weights| {
            let (&host, &weight) = only.first_key_value()?;
            (only.len() == 1 && others.len() <= MOST_HANDED_ON && weight >= others.values().sum())
                .then_some(host)
        };
        let (needs, clients) = (&self.needs[node], &self.clients[node]);
        if needs.is_empty() {
            Some(Insertion::First)
        } else if clients.is_empty() {
            Some(Insertion::Last)
        } else {
            let before = host(clients, needs).map(Insertion::Before);
            before.or_else(|| host(needs, clients).map(Insertion::After))
        }
    }

    fn remove(&mut self, node: usize, place: Insertion) {
        for (to, weight) in std::mem::take(&mut self.needs[node]) {
            self.clients[to].remove(&node);
            if let Insertion::Before(host) = place {
                self.add(host, to, weight);
            }
        }
        for (from, weight) in std::mem::take(&mut self.clients[node]) {
            self.needs[from].remove(&node);
            if let Insertion::After(host) = place {
                self.add(from, host, weight);
            }
        }
    }
}
