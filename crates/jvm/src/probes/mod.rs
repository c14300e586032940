//! Counters that the host places in chosen classes.

mod rewritten;

use std::cell::Cell;
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::ClassDefinition;
use rustc_hash::FxHashMap;

use crate::Vm;
use crate::memory::{AddressSpace, Pinned};

/// Counter numbers, by the index of the instruction that they belong to.
#[derive(Clone, Debug, Default)]
pub struct MethodProbes {
    /// The probe that counts calls.
    pub entry: Option<u32>,
    /// The instruction at which a call counts, if not at the method's start.
    pub entry_at: Option<u32>,
    /// Counts arrivals at the instruction.
    pub blocks: FxHashMap<u32, u32>,
    /// Counts the ways out of an `if` or a switch, by their target. That of an `if` that does not jump is `None`.
    pub branches: FxHashMap<(u32, Option<u32>), u32>,
    /// The numbers of [hooks](crate::Hooks), which are no counters.
    pub hooks: FxHashMap<u32, u32>,
    /// The wrapping, set for a method that has been rewritten around its own instructions.
    pub wrapping: Option<Wrapping>,
}

/// What it takes to move a hook's substitutes, which are written for the original.
#[derive(Clone, Copy, Debug)]
pub struct Wrapping {
    /// Where the original's first instruction is now.
    pub start: u32,
    /// The original method's `max_locals`.
    pub max_locals: u16,
}

pub struct ProbedClass {
    pub file: Bytes,
    /// The methods' probes, in the order of the methods in the file.
    pub methods: Vec<Option<MethodProbes>>,
}

/// Given a class's name and bytes, the probed class with those bytes, or else one of that name.
pub type ProbeSource = Box<dyn Fn(&str, &[u8]) -> Option<ProbedClass>>;

/// Where a class's bytes come from, which says what they are if they differ from those of the probed class of that name.
#[derive(Clone, Copy)]
pub(crate) enum Provenance {
    /// Another class.
    ClassPath,
    /// A rewriting.
    Agent,
    /// Either.
    OwnLoader,
}

/// The probes of a class as it runs.
pub(crate) struct ClassProbes {
    pub methods: Vec<Option<MethodProbes>>,
    /// The hooks of methods that no agent has merely wrapped. They may be missing, and cannot be diverted.
    pub misplaced_hooks: Vec<u32>,
}

const GROUP: usize = 32;

/// Reading the counters costs little for the groups that no guest has touched.
struct Group {
    counts: [Cell<u64>; GROUP],
    is_touched: Cell<bool>,
}

/// The probes' counters. Each group stays at its address, for compiled code to count there.
pub(crate) struct Counters {
    space: AddressSpace,
    groups: Vec<Option<Pinned<Group>>>,
}

impl Counters {
    pub fn new(space: &AddressSpace) -> Counters {
        Counters {
            space: space.clone(),
            groups: Vec::new(),
        }
    }

    #[inline]
    pub fn count(&mut self, probe: u32) {
        let (count, is_touched) = self.cells(probe);
        count.set(count.get() + 1);
        is_touched.set(true);
    }

    /// The count, and the flag to set with it.
    #[inline]
    pub fn cells(&mut self, probe: u32) -> (&Cell<u64>, &Cell<bool>) {
        let index = probe as usize / GROUP;
        if index >= self.groups.len() {
            std::hint::cold_path();
            self.groups.resize_with(index + 1, || None);
        }
        let group = self.groups[index].get_or_insert_with(|| new_group(&self.space));
        (&group.counts[probe as usize % GROUP], &group.is_touched)
    }

    /// Drops what has been counted since these counts were taken.
    pub fn restore(&mut self, counts: Vec<(u32, u64)>) {
        self.drain(|_, _| {});
        for (probe, taken) in counts {
            let (count, is_touched) = self.cells(probe);
            count.set(taken);
            is_touched.set(true);
        }
    }

    /// Reports the counters that are not zero, in ascending order, and clears them.
    pub fn drain(&mut self, mut report: impl FnMut(u32, u64)) {
        for (group, first) in self.groups.iter().zip((0..).step_by(GROUP)) {
            let touched = group.iter().filter(|it| it.is_touched.take());
            for (count, probe) in touched.flat_map(|it| &it.counts).zip(first..) {
                if let count @ 1.. = count.take() {
                    report(probe, count);
                }
            }
        }
    }
}

#[cold]
fn new_group(space: &AddressSpace) -> Pinned<Group> {
    space.pin(Group {
        counts: Default::default(),
        is_touched: Cell::new(false),
    })
}

impl Vm {
    pub(crate) fn probes_of(
        &self,
        definition: &ClassDefinition,
        file: &Bytes,
        provenance: Provenance,
    ) -> Option<Rc<ClassProbes>> {
        let probed = self.options.probes.as_ref()?(&definition.name, file)?;
        let probes = match provenance {
            _ if probed.file == *file => ClassProbes {
                methods: probed.methods,
                misplaced_hooks: Vec::new(),
            },
            Provenance::ClassPath => return None,
            Provenance::Agent => probed.carried_to(definition)?,
            // Only a run on the mutant's own class file shows whether the loader starts from it.
            Provenance::OwnLoader => {
                let methods = probed.methods.iter().flatten();
                ClassProbes {
                    misplaced_hooks: methods.flat_map(|it| it.hooks.values()).copied().collect(),
                    ..probed.carried_to(definition)?
                }
            }
        };
        Some(probes.into())
    }

    /// The hooks that could not be carried over to a class that the guest has rewritten so far.
    pub fn misplaced_hooks(&self) -> Vec<u32> {
        let defined = (self.journal.dictionary.values()).map(|&id| &self.classes[id]);
        let classes = defined.chain(&self.state.agents.versions);
        let probes = classes.filter_map(|class| class.probes.as_ref());
        probes.flat_map(|it| &it.misplaced_hooks).copied().collect()
    }

    /// The counters that moved since the last call, in ascending order, with their counts.
    pub fn take_counts(&mut self) -> Vec<(u32, u64)> {
        let mut counts = Vec::new();
        self.counters
            .drain(|probe, count| counts.push((probe, count)));
        counts
    }
}
