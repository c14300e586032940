//! A quick order, in `O(m log m)`: next comes the node that cuts least for what it frees.
//! It cuts no firm link, and no weight at all if the links of positive weight form no cycle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Link, Network};

/// Work per node and link.
pub const GREEDY_WORK: u64 = 70;

/// A node's links to and from the nodes that are not placed yet.
#[derive(Clone, Copy, Default)]
pub struct Ties {
    pub firm_needs: i32,
    /// Outgoing links of positive weight, firm ones included.
    pub needs: i32,
    /// Incoming links of positive weight, firm ones included.
    pub clients: i32,
    pub owed: f64,
    /// A firm link counts as a typical one.
    pub freed: f64,
}

impl Ties {
    pub fn of_all(network: &Network) -> Vec<Ties> {
        let mut ties = vec![Ties::default(); network.node_count()];
        for link in &network.links {
            ties[link.from].count_need(link, 1);
            ties[link.to].count_client(link, 1);
        }
        ties
    }

    pub fn count_need(&mut self, link: &Link, sign: i32) {
        self.needs += sign * i32::from(link.weight > 0.0);
        if link.is_firm() {
            self.firm_needs += sign;
        } else {
            self.owed += f64::from(sign) * link.weight;
        }
    }

    pub fn count_client(&mut self, link: &Link, sign: i32) {
        self.clients += sign * i32::from(link.weight > 0.0);
        self.freed += f64::from(sign) * if link.is_firm() { 1.0 } else { link.weight };
    }

    /// The lowest rank comes first. The bits of positive floats sort as the floats do.
    fn rank(&self) -> Option<u64> {
        match (self.firm_needs, self.needs, self.clients) {
            (1.., _, _) => None,
            (_, 0, _) => Some(0),
            (_, _, 0) => Some(u64::MAX),
            _ => Some((self.owed.max(1e-30) / self.freed.max(1e-30)).to_bits()),
        }
    }
}

/// The firm links must form no cycle.
pub fn greedy_order(network: &Network) -> Vec<usize> {
    let mut ties = Ties::of_all(network);
    let entry = |ties: &[Ties], node: usize| ties[node].rank().map(|rank| Reverse((rank, node)));
    let mut queue: BinaryHeap<_> = (0..ties.len())
        .filter_map(|node| entry(&ties, node))
        .collect();
    let mut placed = vec![false; ties.len()];
    let mut order = Vec::with_capacity(ties.len());
    while order.len() < ties.len()
        && let Some(Reverse((rank, node))) = queue.pop()
    {
        if placed[node] || ties[node].rank() != Some(rank) {
            continue;
        }
        placed[node] = true;
        order.push(node);
        for link in network.links_to(node).filter(|link| !placed[link.from]) {
            ties[link.from].count_need(link, -1);
            queue.extend(entry(&ties, link.from));
        }
        for link in network.links_from(node).filter(|link| !placed[link.to]) {
            ties[link.to].count_client(link, -1);
            queue.extend(entry(&ties, link.to));
        }
    }
    order
}
