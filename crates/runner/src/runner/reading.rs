//! Gathers the footprint of a test class's run.

use jarlab_jvm::{Aspect, Reads};
use jarlab_program::bytecode::{ClassDefinition, Constant};
use jarlab_program::names::parent_of;
use rustc_hash::FxHashSet;

use super::{Event, Runner};
use crate::footprint::Question;
use crate::{ClassReads, Footprint, Suite};

/// The start of Java and the framework for one module, on which each of its test classes builds.
#[derive(Default)]
pub(super) struct WarmUp {
    /// The keys of what the warm-up has read, in every attempt.
    pub reads: FxHashSet<u64>,
    pub has_loaded_application: bool,
    /// The application takes part in the framework's start, so further attempts leave that to each class.
    pub is_cold: bool,
    /// The warm-up has written to the project's files.
    pub has_changed_mounts: bool,
}

impl WarmUp {
    pub fn add(&mut self, reads: Reads, suite: &Suite) {
        let mut classes = reads.classes.iter();
        self.has_loaded_application |= classes.any(|it| suite.application.contains(&**it));
        self.reads.extend(keys_of(&reads, suite));
    }
}

/// Gathers [`ClassReads::phases`].
#[derive(Default)]
pub(super) struct PhaseReads {
    ended: Vec<Footprint>,
    current: FxHashSet<u64>,
}

impl PhaseReads {
    pub fn add(&mut self, keys: impl Iterator<Item = u64>) {
        self.current.extend(keys);
    }

    /// A skipped test ends without starting.
    pub fn follow(&mut self, event: &Event) {
        let is_between_tests = self.ended.len().is_multiple_of(2);
        let ending = match event {
            Event::Started(_) | Event::ClassEnded(_) => usize::from(is_between_tests),
            Event::Ended(_) => 1 + usize::from(is_between_tests),
            _ => 0,
        };
        for _ in 0..ending {
            self.ended.push(Vec::from_iter(self.current.drain()).into());
        }
    }
}

pub(super) fn keys_of(reads: &Reads, suite: &Suite) -> impl Iterator<Item = u64> {
    let classes = reads.classes.iter().map(|name| {
        match suite.application_packages.contains(parent_of(name)) {
            true => Question::ApplicationClass(name).key(),
            false => Question::ApplicationPackage(parent_of(name)).key(),
        }
    });
    let priced = (reads.priced_methods.iter()).filter(|it| suite.application.contains(&*it.0));
    let hooks = priced.map(|it| Question::Hooks(it.1).key());
    let of_others = (reads.other_classes.iter()).flat_map(|it| aspects_used_by(it, suite));
    let aspects = of_others.map(Aspect::key);
    (reads.keys.iter().copied())
        .chain(classes)
        .chain(hooks)
        .chain(aspects)
}

/// For a class that the guest has defined from bytes that it had: a library's, a generated one or a rewritten one.
fn aspects_used_by<'a>(
    class: &'a ClassDefinition,
    suite: &Suite,
) -> impl Iterator<Item = Aspect<'a>> {
    let named = class.pool.iter().filter_map(|constant| match constant {
        Constant::Class(name) => Some(&**name),
        _ => None,
    });
    let called = named.filter(|it| suite.own_classes.contains(*it));
    // It gets the probes and hooks of its namesake.
    let namesake = suite
        .own_classes
        .contains(&*class.name)
        .then_some(&*class.name);
    (called.map(Aspect::Members)).chain(namesake.map(Aspect::File))
}

impl Runner {
    /// All that the latest test class has read so far, and what the warm-up read for it.
    pub fn footprint(&self) -> Footprint {
        let warm_up = self.warm_ups.get(&self.latest_module).into_iter();
        let keys = warm_up.flat_map(|it| &it.reads).chain(&self.reads);
        Vec::from_iter(keys.copied()).into()
    }

    /// For a class that has ended. The warm-up counts as coming before its first test.
    pub fn take_class_reads(&mut self) -> ClassReads {
        let mut phases = std::mem::take(&mut self.phase_reads.ended);
        if let (Some(first), Some(warm_up)) =
            (phases.first_mut(), self.warm_ups.get(&self.latest_module))
        {
            first.add(&Vec::from_iter(warm_up.reads.iter().copied()).into());
        }
        ClassReads {
            footprint: self.footprint(),
            phases,
        }
    }

    /// What the test class has read since its start or the last call. It is then missing from [`Runner::footprint`].
    pub fn take_reads(&mut self) -> Footprint {
        Vec::from_iter(std::mem::take(&mut self.reads)).into()
    }

    pub(super) fn note(&mut self, question: Question) {
        self.reads.insert(question.key());
    }
}
