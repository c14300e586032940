//! What the links that a rollback takes back rely on.
//!
//! Each premise has a word that is 0 unless it holds. So compiled code can keep a link through any number of
//! rollbacks, and check one word before it relies on it.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Op;
use crate::classes::{ClassId, LoaderId};
use crate::words::Words;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Premise {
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
pub(crate) struct PremiseId(u32);

#[derive(Clone, Copy)]
pub(crate) struct RevocableLink {
    pub op: Op,
    pub premise: PremiseId,
    /// Whether the address in the op can differ from run to run. The premise's word then has it.
    pub has_address: bool,
}

#[derive(Default)]
pub(crate) struct Premises {
    words: Words,
    ids: FxHashMap<Premise, PremiseId>,
    /// What a rollback has to put back.
    changes: Vec<(PremiseId, u32)>,
    /// By op, its latest link, even if a rollback has taken that back.
    links: FxHashMap<u32, RevocableLink>,
}

impl Premises {
    /// No address is as low as these.
    pub const HOLDS: u32 = 1;
    pub const HOLDS_FOR_THIS_THREAD: u32 = 2;

    pub fn id(&mut self, premise: Premise) -> PremiseId {
        let new = || PremiseId(self.words.add());
        *self.ids.entry(premise).or_insert_with(new)
    }

    pub fn word(&self, premise: PremiseId) -> &Cell<u32> {
        self.words.at(premise.0)
    }

    pub fn set(&mut self, premise: PremiseId, value: u32) {
        let before = self.word(premise).replace(value);
        if before != value {
            self.changes.push((premise, before));
        }
    }

    pub(super) fn mark(&self) -> usize {
        self.changes.len()
    }

    pub(super) fn return_to(&mut self, mark: usize) {
        let kept = mark.min(self.changes.len());
        for (premise, value) in self.changes.drain(kept..).rev() {
            self.words.at(premise.0).set(value);
        }
    }

    pub fn link(&self, pc: u32) -> Option<RevocableLink> {
        self.links.get(&pc).copied()
    }

    /// Linking the op again would change nothing in the guest, and give this.
    pub fn link_that_still_holds(&self, pc: u32) -> Option<Op> {
        let holds = |it: &RevocableLink| self.word(it.premise).get() == Premises::HOLDS;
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
