//! What the links that a rollback takes back rely on.
//!
//! Each assumption has a word that is 0 unless it holds. So compiled code can keep a link through any number of
//! rollbacks, and check one word before it relies on it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Op;
use crate::classes::{ClassId, LoaderId};
use crate::memory::AddressSpace;
use crate::words::Words;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Assumption {
    Classes {
        /// The loader knows this class by its name.
        named: Option<(LoaderId, ClassId)>,
        /// The running thread may use this class.
        initialized: Option<ClassId>,
        /// The modules let this op use it, by a grant that a rollback can take back.
        granted: Option<u32>,
    },
    /// The op has been linked to this entry or number. If it reads an object, the word is the address to read.
    Linked { pc: u32, to: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AssumptionId(u32);

#[derive(Clone, Copy)]
pub(crate) struct RevocableLink {
    pub op: Op,
    pub assumption: AssumptionId,
    /// Whether the address in the op can differ from run to run. The assumption's word then has it.
    pub has_address: bool,
}

pub(crate) struct Assumptions {
    words: Words,
    ids: FxHashMap<Assumption, AssumptionId>,
    /// What a rollback has to put back.
    changes: Vec<(AssumptionId, u32)>,
    /// The latest link of each op, even if a rollback has taken that back.
    links: FxHashMap<u32, RevocableLink>,
}

impl Assumptions {
    /// No address is as low as these.
    pub const HOLDS: u32 = 1;
    pub const HOLDS_FOR_THIS_THREAD: u32 = 2;

    pub fn new(space: &AddressSpace) -> Assumptions {
        Assumptions {
            words: Words::new(space),
            ids: FxHashMap::default(),
            changes: Vec::new(),
            links: FxHashMap::default(),
        }
    }

    pub fn id(&mut self, assumption: Assumption) -> AssumptionId {
        let new = || AssumptionId(self.words.add());
        *self.ids.entry(assumption).or_insert_with(new)
    }

    pub fn word(&self, assumption: AssumptionId) -> &Cell<u32> {
        self.words.at(assumption.0)
    }

    pub fn set(&mut self, assumption: AssumptionId, value: u32) {
        let before = self.word(assumption).replace(value);
        if before != value {
            self.changes.push((assumption, before));
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.changes.len()
    }

    /// The assumptions that have changed, with their words as they are now.
    pub(super) fn changes_since(&self, mark: usize) -> Vec<(AssumptionId, u32)> {
        let changed = self.changes[mark..].iter();
        changed.map(|&(it, _)| (it, self.word(it).get())).collect()
    }

    pub(super) fn return_to(&mut self, mark: usize) {
        let kept = mark.min(self.changes.len());
        for (assumption, value) in self.changes.drain(kept..).rev() {
            self.words.at(assumption.0).set(value);
        }
    }

    pub fn link(&self, pc: u32) -> Option<RevocableLink> {
        self.links.get(&pc).copied()
    }

    /// Linking the op again would change nothing in the guest, and give this.
    pub fn link_that_still_holds(&self, pc: u32) -> Option<Op> {
        let holds = |it: &RevocableLink| self.word(it.assumption).get() == Assumptions::HOLDS;
        self.link(pc).filter(holds).map(|it| it.op)
    }

    pub(super) fn linked_ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        self.links.values_mut().map(|it| &mut it.op)
    }

    pub fn record_link(&mut self, pc: u32, link: RevocableLink) {
        self.links.insert(pc, link);
    }

    pub fn forget_link(&mut self, pc: u32) {
        self.links.remove(&pc);
    }
}
