//! Orders the blocks of a routine so that WebAssembly's nested blocks and loops can express its jumps.
//!
//! Dominators are found as in Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm". Each natural
//! loop becomes a `loop`, and each target of a jump forwards the end of a `block` that opens where its loop does.
//! A jump back to a block that does not dominate it is cut, and becomes an exit: that makes any graph reducible.

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) enum Successors {
    Next,
    /// None for an op that leaves. The last is where control goes if no test holds.
    Jumps(Vec<u32>),
}

pub(super) struct Block {
    pub ops: std::ops::RangeInclusive<u32>,
    targets: Vec<u32>,
}

/// Blocks are numbered in reverse postorder.
#[derive(Clone, Copy)]
pub(super) enum Item {
    /// Opens the `block` whose end leads to a block.
    Label(usize),
    Loop(usize),
    End,
    Code(usize),
}

pub(super) struct Layout {
    pub blocks: Vec<Block>,
    pub items: Vec<Item>,
    /// The block that each block reaches by running off its end.
    pub falls_into: Vec<Option<usize>>,
    numbers: FxHashMap<u32, usize>,
    cut: FxHashSet<(usize, usize)>,
}

impl Layout {
    pub fn of(start: u32, successors: impl Fn(u32) -> Successors) -> Layout {
        let blocks = in_reverse_postorder(start, find_blocks(start, successors));
        let numbered = blocks.iter().enumerate();
        let mut layout = Layout {
            numbers: numbered.map(|(at, it)| (*it.ops.start(), at)).collect(),
            falls_into: vec![None; blocks.len()],
            blocks,
            items: Vec::new(),
            cut: FxHashSet::default(),
        };
        let mut sources = vec![Vec::new(); layout.blocks.len()];
        for (from, block) in layout.blocks.iter().enumerate() {
            for target in &block.targets {
                sources[layout.numbers[target]].push(from);
            }
        }
        layout.cut_irreducible_jumps(&mut sources);
        layout.nest(&sources);
        layout
    }

    /// Returns `None` if the jump is cut.
    pub fn target(&self, from: usize, pc: u32) -> Option<usize> {
        let to = self.numbers.get(&pc).copied();
        to.filter(|&to| !self.cut.contains(&(from, to)))
    }

    pub fn ops(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().flat_map(|it| it.ops.clone())
    }

    fn cut_irreducible_jumps(&mut self, sources: &mut [Vec<usize>]) {
        let dominators = immediate_dominators(sources);
        for (to, sources) in sources.iter_mut().enumerate() {
            sources.retain(|&from| {
                let mut above = from;
                while above > to {
                    above = dominators[above];
                }
                let is_cut = from >= to && above != to;
                self.cut.extend(is_cut.then_some((from, to)));
                !is_cut
            });
        }
    }

    fn nest(&mut self, sources: &[Vec<usize>]) {
        let count = self.blocks.len();
        let is_header = |block: usize| sources[block].iter().any(|&from| from >= block);
        // By header, and then for the routine: the blocks that lie directly in it.
        let mut members = vec![Vec::new(); count + 1];
        for (block, header) in enclosing_headers(sources).into_iter().enumerate() {
            members[header.unwrap_or(count)].push(block);
        }
        let mut order = Vec::new();
        let mut pending: Vec<usize> = members[count].iter().rev().copied().collect();
        while let Some(block) = pending.pop() {
            order.push(block);
            pending.extend(members[block].iter().rev());
        }
        let mut is_labelled = vec![false; count];
        for pair in order.windows(2) {
            let (before, block) = (pair[0], pair[1]);
            let last = self.blocks[before].targets.last();
            let falls = before < block && last == Some(self.blocks[block].ops.start());
            self.falls_into[before] = falls.then_some(block);
            let arrivals = sources[block].iter().filter(|&&from| from < block).count();
            is_labelled[block] = arrivals > usize::from(falls);
        }

        let labels = |level: usize| {
            let labelled = members[level].iter().rev().filter(|&&it| is_labelled[it]);
            labelled.map(|&it| Item::Label(it))
        };
        self.items.extend(labels(count));
        let mut open = vec![members[count].iter()];
        while let Some(level) = open.last_mut() {
            let Some(&block) = level.next() else {
                open.pop();
                self.items.extend(open.last().map(|_| Item::End));
                continue;
            };
            self.items.extend(is_labelled[block].then_some(Item::End));
            if is_header(block) {
                self.items.push(Item::Loop(block));
                self.items.extend(labels(block));
                open.push(members[block].iter());
            }
            self.items.push(Item::Code(block));
        }
    }
}

/// The blocks that can be reached, by their first ops.
fn find_blocks(start: u32, successors: impl Fn(u32) -> Successors) -> FxHashMap<u32, Block> {
    let (mut leaders, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
    let (mut seen, mut ends) = (FxHashSet::default(), FxHashMap::default());
    while let Some(leader) = pending.pop() {
        for pc in (leader..).take_while(|&pc| seen.insert(pc)) {
            if let Successors::Jumps(targets) = successors(pc) {
                pending.extend(targets.iter().filter(|&&it| leaders.insert(it)));
                ends.insert(pc, targets);
                break;
            }
        }
    }
    let mut block_from = |first: u32| {
        let mut last = first;
        while !ends.contains_key(&last) && !leaders.contains(&(last + 1)) {
            last += 1;
        }
        Block {
            ops: first..=last,
            targets: ends.remove(&last).unwrap_or_else(|| vec![last + 1]),
        }
    };
    leaders.iter().map(|&it| (it, block_from(it))).collect()
}

fn in_reverse_postorder(start: u32, mut unseen: FxHashMap<u32, Block>) -> Vec<Block> {
    let mut order = Vec::new();
    let mut path = Vec::from_iter(unseen.remove(&start).map(|block| (block, 0)));
    while let Some((block, next)) = path.last_mut() {
        let target = block.targets.get(*next).copied();
        *next += 1;
        match target {
            Some(target) => path.extend(unseen.remove(&target).map(|block| (block, 0))),
            None => order.extend(path.pop().map(|it| it.0)),
        }
    }
    order.reverse();
    order
}

fn immediate_dominators(sources: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut dominators = vec![UNKNOWN; sources.len()];
    dominators[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (block, sources) in sources.iter().enumerate().skip(1) {
            let known = sources.iter().filter(|&&it| dominators[it] != UNKNOWN);
            let common = known.copied().reduce(|mut one, mut other| {
                while one != other {
                    let later = if one > other { &mut one } else { &mut other };
                    *later = dominators[*later];
                }
                one
            });
            let common = common.unwrap_or(0);
            changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
    }
    dominators
}

/// The header of the innermost loop around each block. A header's own loop does not count.
fn enclosing_headers(sources: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut headers: Vec<Option<usize>> = vec![None; sources.len()];
    for header in (0..sources.len()).rev() {
        let mut pending = sources[header].clone();
        pending.retain(|&from| from >= header);
        while let Some(mut block) = pending.pop() {
            while let Some(outer) = headers[block] {
                block = outer;
            }
            if block != header {
                headers[block] = Some(header);
                pending.extend(sources[block].iter().filter(|&&from| from < block));
            }
        }
    }
    headers
}
