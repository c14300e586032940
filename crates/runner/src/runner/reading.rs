//! Gathers the footprint of a test class's run.

use jarlab_jvm::Reads;
use jarlab_program::names::parent_of;
use rustc_hash::FxHashSet;

use super::Runner;
use crate::footprint::Question;
use crate::{Footprint, Suite};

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
        self.has_loaded_application |= classes.any(|it| suite.application.contains_key(&**it));
        self.reads.extend(keys_of(&reads, suite));
    }
}

pub(super) fn keys_of(reads: &Reads, suite: &Suite) -> impl Iterator<Item = u64> {
    let classes = reads.classes.iter().map(|name| {
        match suite.application_packages.contains(parent_of(name)) {
            true => Question::ApplicationClass(name).key(),
            false => Question::ApplicationPackage(parent_of(name)).key(),
        }
    });
    let priced = (reads.priced_classes.iter()).filter(|it| suite.application.contains_key(&***it));
    let hooks = priced.map(|name| Question::Hooks(name).key());
    reads.files.iter().copied().chain(classes).chain(hooks)
}

impl Runner {
    /// All that the latest test class has read so far, and what the warm-up read for it.
    pub fn footprint(&self) -> Footprint {
        let warm_up = self.warm_ups.get(&self.latest_module).into_iter();
        let keys = warm_up.flat_map(|it| &it.reads).chain(&self.reads);
        Vec::from_iter(keys.copied()).into()
    }

    /// What the test class has read since its start or the last call. It is then missing from [`Runner::footprint`].
    pub fn take_reads(&mut self) -> Footprint {
        Vec::from_iter(std::mem::take(&mut self.reads)).into()
    }

    pub(super) fn note(&mut self, question: Question) {
        self.reads.insert(question.key());
    }
}
