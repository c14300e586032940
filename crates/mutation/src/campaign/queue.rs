//! Which mutants are judged next, and together.
//!
//! Mutants enter in waves, one from each mutated class in turn, so that early figures stand for the whole.
//! Within a wave, all that wait for one test class share its clean run.

use std::collections::BTreeMap;

use crate::{MutantId, MutantList};

/// Each wave is twice the one before, since each costs up to two clean runs of the suite.
const FIRST_WAVE: usize = 500;
const LARGEST_WAVE: usize = 4_000;

/// Fresh mutants come first, and then light test classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn {
    /// Also true for a heavy class, which all its mutants visit together.
    pub is_later_visit: bool,
    pub rank: u32,
    pub class: u32,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// The mutants that no wave has taken in yet. The next one is last.
    outside: Vec<MutantId>,
    wave: usize,
    pub waiting: BTreeMap<Turn, Vec<MutantId>>,
}

impl Queue {
    /// `mutants` is sorted.
    pub fn new(list: &MutantList, mutants: Vec<MutantId>) -> Queue {
        let class_of = |&mutant: &MutantId| list.location(mutant).class;
        let classes = mutants.chunk_by(|a, b| class_of(a) == class_of(b));
        let mut turns: Vec<_> = classes.flat_map(|it| spread(it).zip(0u32..)).collect();
        turns.sort_by_key(|&(mutant, turn)| std::cmp::Reverse((turn, mutant)));
        Queue {
            outside: turns.into_iter().map(|it| it.0).collect(),
            wave: FIRST_WAVE,
            waiting: BTreeMap::new(),
        }
    }

    pub fn has_outsiders(&self) -> bool {
        !self.outside.is_empty()
    }

    pub fn next_wave(&mut self) -> Vec<MutantId> {
        let rest = self.outside.len().saturating_sub(self.wave);
        self.wave = (2 * self.wave).min(LARGEST_WAVE);
        // Less than a whole wave is not worth its own clean runs.
        self.outside
            .split_off(if rest < self.wave { 0 } else { rest })
    }
}

/// The mutants in an order of which every beginning is spread over the whole class.
fn spread(mutants: &[MutantId]) -> impl Iterator<Item = MutantId> {
    let mut indexes: Vec<usize> = (0..mutants.len()).collect();
    indexes.sort_by_key(|&index| (index as u32).reverse_bits());
    indexes.into_iter().map(|index| mutants[index])
}
