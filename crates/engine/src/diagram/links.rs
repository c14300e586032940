//! The lines between a picture's boxes, and which of them it can do without.

use std::collections::BTreeMap;

use jarlab_order::graph::{EdgeId, Kind};
use jarlab_order::planning::{Plan, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Link, MOST_BOXES, Node};

/// A picture with no more links than this shows them all.
const FEW_LINKS: usize = 24;

pub fn gather(problem: &Problem, plan: &Plan, nodes: &[Node]) -> Vec<Link> {
    let graph = &problem.graph;
    let stubs: FxHashSet<EdgeId> = plan.stubs.iter().copied().collect();
    let homes: FxHashMap<_, _> = nodes
        .iter()
        .enumerate()
        .flat_map(|(index, node)| node.classes.iter().map(move |&class| (class, index)))
        .collect();
    let mut links = BTreeMap::new();
    for (from, node) in nodes.iter().enumerate() {
        for id in node.classes.iter().flat_map(|&class| graph.outgoing(class)) {
            let edge = graph.edge(id);
            let Some(&to) = homes.get(&edge.to).filter(|&&to| to != from) else {
                continue;
            };
            // UML draws a dependency between packages as a dashed arrow, whatever it is made of.
            let kind = if node.package.is_some() {
                Kind::Dynamic
            } else {
                edge.kind
            };
            let link = links.entry((from, to)).or_insert(Link {
                from,
                to,
                kind,
                edges: Vec::new(),
                stubs: 0,
                minor: false,
            });
            link.edges.push(id);
            link.stubs += u32::from(stubs.contains(&id));
        }
    }
    links.into_values().collect()
}

/// Each box's place from the top. Classes follow the test order; packages start from their
/// classes' mean step and then move to where the fewest dependencies point down.
pub fn rank(nodes: &[Node], links: &[Link], steps: &[usize]) -> Vec<usize> {
    let mean_step = |node: &Node| {
        node.classes
            .iter()
            .map(|class| steps[class.index()] as u64)
            .sum::<u64>()
            / node.classes.len() as u64
    };
    let mut sequence: Vec<usize> = (0..nodes.len()).collect();
    sequence.sort_by_cached_key(|&node| mean_step(&nodes[node]));
    if nodes.iter().any(|node| node.package.is_some()) {
        let mut pull = vec![vec![0; nodes.len()]; nodes.len()];
        for link in links {
            pull[link.from][link.to] += link.edges.len() as i64;
            pull[link.to][link.from] -= link.edges.len() as i64;
        }
        while (0..nodes.len())
            .filter(|&node| sift(&mut sequence, node, &pull[node]))
            .count()
            > 0
        {}
    }
    let mut ranks = vec![0; nodes.len()];
    for (rank, node) in sequence.into_iter().enumerate() {
        ranks[node] = rank;
    }
    ranks
}

/// Moves `node` to its best place, where `pull[other]` is the gain of lying below `other`. True if it gained.
fn sift(sequence: &mut Vec<usize>, node: usize, pull: &[i64]) -> bool {
    let current = sequence
        .iter()
        .position(|&other| other == node)
        .unwrap_or_default();
    sequence.remove(current);
    let mut gains = vec![0];
    for (place, &other) in sequence.iter().enumerate() {
        gains.push(gains[place] + pull[other]);
    }
    let best = (0..gains.len())
        .max_by_key(|&place| (gains[place], place == current))
        .unwrap_or(current);
    sequence.insert(best, node);
    best != current
}

/// Keeps inheritance and aggregation, the costliest stubs, and enough of the rest to show what lies above what
/// (a transitive reduction). Around a `centre`, keeps just the centre's own links.
pub fn mark_minor(problem: &Problem, links: &mut [Link], ranks: &[usize], centre: Option<usize>) {
    if links.len() <= FEW_LINKS {
        return;
    }
    if let Some(centre) = centre {
        links
            .iter_mut()
            .for_each(|link| link.minor = link.from != centre && link.to != centre);
        return;
    }
    const { assert!(MOST_BOXES + 2 <= u128::BITS) };
    let mut above = vec![0u128; ranks.len()];
    let mut upward: Vec<&mut Link> = links
        .iter_mut()
        .filter(|link| ranks[link.to] < ranks[link.from])
        .collect();
    upward.sort_by_key(|link| (ranks[link.from], ranks[link.from] - ranks[link.to]));
    for link in upward {
        link.minor = above[link.from] & (1 << link.to) != 0 && !link.kind.is_strong();
        above[link.from] |= above[link.to] | (1 << link.to);
    }
    let cost = |link: &Link| {
        link.edges
            .iter()
            .map(|edge| problem.costs[edge.index()])
            .sum::<f64>()
    };
    let mut downward: Vec<&mut Link> = links
        .iter_mut()
        .filter(|link| ranks[link.to] > ranks[link.from])
        .collect();
    downward.sort_by(|a, b| {
        (b.stubs > 0, b.kind.is_strong())
            .cmp(&(a.stubs > 0, a.kind.is_strong()))
            .then(cost(b).total_cmp(&cost(a)))
    });
    for (place, link) in downward.into_iter().enumerate() {
        link.minor = link.stubs == 0 || place >= ranks.len() / 2;
    }
}
