//! The guest's state, and copies of it to return to.

use std::hash::Hash;
use std::ops::Range;
use std::rc::{Rc, Weak};

use indexmap::IndexMap;
use jarlab_program::bytecode::Name;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use rustc_hash::FxBuildHasher;

use crate::Vm;
use crate::classes::{ClassId, Grant, LoaderId};
use crate::code::{CodeMark, Provisional};
use crate::files::{FileState, Output};
use crate::link::Baseline;
use crate::memory::{self, Heap, OffHeap, Ref, Root};
use crate::natives::{Agents, ZipStreams};
use crate::network::Network;
use crate::run::{Clock, Statistics, Threads};
use crate::runaway::{Budget, ClockUse};

/// What a checkpoint copies beside the arena.
#[derive(Clone)]
pub(crate) struct State {
    pub heap: Heap,
    pub off_heap: OffHeap,
    pub threads: Threads,
    pub clock: Clock,
    pub clock_use: ClockUse,
    pub budget: Budget,
    pub files: FileState,
    pub network: Network,
    pub statistics: Statistics,
    pub output: Output,
    pub zip_streams: ZipStreams,
    pub agents: Agents,
    pub random: Pcg32,
    pub provisional: Vec<Provisional>,
    /// The head of the list of cleared references that the reference handler has yet to take.
    pub pending_references: Ref,
    pub defined_classes: u32,
    /// The classes in which a field has been looked up by its name.
    pub looked_up: Vec<ClassId>,
    pub boot_unnamed_module: Option<Root>,
    /// How far the host has put the calendar forward.
    pub later_millis: i64,
}

impl State {
    pub fn new(seed: u64) -> State {
        State {
            heap: Heap::default(),
            off_heap: OffHeap::default(),
            threads: Threads::default(),
            clock: Clock::default(),
            clock_use: ClockUse::default(),
            budget: Budget::default(),
            files: FileState::default(),
            network: Network::default(),
            statistics: Statistics::default(),
            output: Output::default(),
            zip_streams: ZipStreams::default(),
            agents: Agents::default(),
            random: Pcg32::seed_from_u64(seed),
            provisional: Vec::new(),
            pending_references: Ref::NULL,
            defined_classes: 0,
            looked_up: Vec::new(),
            boot_unnamed_module: None,
            later_millis: 0,
        }
    }
}

pub(crate) type Table<K, V> = IndexMap<K, V, FxBuildHasher>;

/// Guest state that is only ever added to.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    pub interned: Table<Box<[u16]>, Root>,
    /// The classes that each loader has defined or been asked for.
    pub dictionary: Table<(LoaderId, Name), ClassId>,
    /// The module of each package, and the module's name.
    pub packages: Table<(LoaderId, Name), (Root, Name)>,
    pub grants: Table<Grant, ()>,
    /// What `java.lang.invoke` made of constants and call sites.
    pub linked: Table<u64, Root>,
    /// The object of each loader but the boot loader, from id 1.
    pub loaders: Vec<Root>,
}

impl Journal {
    pub fn lengths(&self) -> [usize; 6] {
        [
            self.interned.len(),
            self.dictionary.len(),
            self.packages.len(),
            self.grants.len(),
            self.linked.len(),
            self.loaders.len(),
        ]
    }
}

/// Looks a name up in the journal without owning it.
#[derive(Hash)]
pub(crate) struct Named<'a>(pub LoaderId, pub &'a str);

impl indexmap::Equivalent<(LoaderId, Name)> for Named<'_> {
    fn equivalent(&self, key: &(LoaderId, Name)) -> bool {
        self.0 == key.0 && self.1 == &*key.1
    }
}

/// A moment to which the machine can return, until it returns to an earlier one.
pub struct Checkpoint {
    /// This allocation's address names the checkpoint in its machine's [`Timeline`].
    pub(crate) identity: Rc<()>,
    state: State,
    regions: Vec<(u32, Vec<u8>)>,
    statics_end: u32,
    pub(crate) journal_lengths: [usize; 6],
    pub(crate) code: CodeMark,
}

impl Checkpoint {
    pub fn steps(&self) -> u64 {
        self.state.clock.steps()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.regions.iter().map(|it| it.1.len()).sum()
    }
}

/// The checkpoints that lie in the machine's past, the oldest first. The frames of any other would point
/// into code that this machine does not have, and the interpreter checks no such thing.
#[derive(Default)]
pub(crate) struct Timeline(Vec<Weak<()>>);

impl Timeline {
    fn extend(&mut self) -> Rc<()> {
        let identity = Rc::new(());
        self.0.retain(|it| it.strong_count() > 0);
        self.0.push(Rc::downgrade(&identity));
        identity
    }

    fn position(&self, checkpoint: &Checkpoint) -> Option<usize> {
        let identity = Rc::as_ptr(&checkpoint.identity);
        self.0.iter().position(|it| it.as_ptr() == identity)
    }
}

impl Vm {
    /// Costs a copy of the heap, so [collect garbage](Vm::collect_garbage) first.
    pub fn checkpoint(&mut self) -> Checkpoint {
        if self.baseline.is_none() {
            self.baseline = Some(Baseline::of(self));
        }
        let identity = self.timeline.extend();
        self.checkpoint_of(identity)
    }

    pub(crate) fn checkpoint_of(&self, identity: Rc<()>) -> Checkpoint {
        let statics = memory::STATICS.start..self.classes.statics_end();
        let [roots, objects] = self.state.heap.used();
        let copy = |range: Range<u32>| (range.start, self.arena.bytes(range).to_vec());
        Checkpoint {
            identity,
            state: self.state.clone(),
            statics_end: statics.end,
            regions: [0..statics.end, roots, self.state.off_heap.used(), objects]
                .map(copy)
                .into(),
            journal_lengths: self.journal.lengths(),
            code: self.code.mark(),
        }
    }

    /// Returns false for another machine's checkpoint, and once this machine has returned to an earlier one.
    pub fn can_roll_back_to(&self, checkpoint: &Checkpoint) -> bool {
        self.timeline.position(checkpoint).is_some()
    }

    /// Returns to the checkpoint, and drops the counts that have not been taken.
    ///
    /// # Panics
    /// Unless the machine [can roll back](Vm::can_roll_back_to) to it. Nothing has changed then.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.take_back_to(checkpoint);
        self.copy_state_from(checkpoint);
    }

    /// Takes back what the journal and the code have gained since the checkpoint.
    pub(crate) fn take_back_to(&mut self, checkpoint: &Checkpoint) {
        let position = self.timeline.position(checkpoint);
        let position = position.expect("the checkpoint lies in this machine's past");
        self.timeline.0.truncate(position + 1);

        let [interned, dictionary, packages, grants, linked, loaders] = checkpoint.journal_lengths;
        self.journal.interned.truncate(interned);
        self.journal.dictionary.truncate(dictionary);
        self.journal.packages.truncate(packages);
        self.journal.grants.truncate(grants);
        self.journal.linked.truncate(linked);
        self.journal.loaders.truncate(loaders);
        self.code.return_to(checkpoint.code);
    }

    /// The journal and the code are as they were at the checkpoint.
    pub(crate) fn copy_state_from(&mut self, checkpoint: &Checkpoint) {
        self.arena.prepare_for(checkpoint.state.heap.is_large());
        for (start, bytes) in &checkpoint.regions {
            let end = start + bytes.len() as u32;
            self.arena.bytes_mut(*start..end).copy_from_slice(bytes);
        }
        let later_statics = checkpoint.statics_end..self.classes.statics_end();
        self.arena.bytes_mut(later_statics).fill(0);
        self.state.clone_from(&checkpoint.state);
        self.state.heap.forget_zeroing();

        if let Some(compiler) = &mut self.compiler {
            compiler.forget_detours();
            compiler.follow_handovers(&self.code);
        }
        self.host_reply = None;
        self.counters.drain(|_, _| {});
    }
}
