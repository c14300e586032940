//! The branches that stand in the source, each with the ways through the code that take it.

use rustc_hash::FxHashMap;

use super::{Authorship, Copies, Edge, join_finally_blocks};
use crate::bytecode::{Code, Instruction};

pub struct WrittenBranch {
    /// The index of the first copy of the branch's `if` or switch.
    pub instruction: u32,
    pub edges: Vec<Edge>,
}

impl Authorship {
    /// The branches, in the order of the code. An `if` has its way onward first, and a switch its default.
    pub fn branches(&self, code: &Code) -> Vec<WrittenBranch> {
        let mut copies = Copies::new(code.len());
        join_finally_blocks(code, &mut copies);
        let (mut branches, mut starts) = (Vec::<WrittenBranch>::new(), FxHashMap::default());
        for at in (0..code.len()).filter(|&at| self.is_coverable(at)) {
            let ways = self.ways(code, at);
            if ways.len() < 2 {
                continue;
            }
            let start = *starts
                .entry((copies.first(at), ways.len()))
                .or_insert(branches.len());
            for (edges, index) in ways.into_iter().zip(start..) {
                match branches.get_mut(index) {
                    Some(branch) => branch.edges.extend(edges),
                    None => branches.push(WrittenBranch {
                        instruction: at,
                        edges,
                    }),
                }
            }
        }
        branches
    }

    /// The edges of a decision, grouped by the case that they lead to.
    fn ways(&self, code: &Code, at: u32) -> Vec<Vec<Edge>> {
        let decides = matches!(
            code.instruction(at),
            Instruction::If(..) | Instruction::Switch { .. }
        );
        let edges: Vec<_> = match self.fused.get(&at) {
            Some(exits) => exits
                .iter()
                .map(|&(edge, case)| (edge, Some(case)))
                .collect(),
            None if decides && !self.tests.contains(&at) => {
                Edge::all(code, at).map(|it| (it, it.to)).collect()
            }
            None => Vec::new(),
        };
        let (mut ways, mut indexes) = (Vec::<Vec<Edge>>::new(), FxHashMap::default());
        for (edge, case) in edges
            .into_iter()
            .filter(|it| !self.impossible.contains(&it.0))
        {
            let index = *indexes.entry(case).or_insert(ways.len());
            ways.resize_with(ways.len().max(index + 1), Vec::new);
            ways[index].push(edge);
        }
        ways
    }
}
