//! Counters that the host places in chosen classes.

mod counters;
mod rewritten;

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::ClassDefinition;
use rustc_hash::FxHashMap;

pub(crate) use counters::{Counters, entry_counter, is_entry_counter};

use crate::Vm;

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
