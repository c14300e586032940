//! For a host that tries variants of the application: hooks in place of probes, forks, and budgets of its own.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_jvm::{
    Allowance, Checkpoint, Fingerprint, MethodProbes, ProbeSource, ProbedClass, Snapshot, Value, Vm,
};
use jarlab_program::bytecode::Name;
use jarlab_program::{Role, StoredFile};
use rustc_hash::FxHashMap;

use super::{Job, Machine, Runner};
use crate::{Packs, Suite};

/// A class file, and the hooks of each of its methods.
type HookedClass = (Bytes, Vec<Option<MethodProbes>>);

/// Numbers the instructions that have hooks, for whatever loader defines their class.
#[derive(Clone, Default)]
pub struct HookMap {
    classes: Rc<FxHashMap<Name, HookedClass>>,
    hooks: u32,
}

impl HookMap {
    /// The hook of each instruction, which is given by its method's index and its own. A name has one class file.
    pub fn add(&mut self, name: &Name, file: &Bytes, instructions: &[(usize, u32)]) -> Vec<u32> {
        let class = Rc::make_mut(&mut self.classes).entry(name.clone());
        let (_, methods) = class.or_insert_with(|| (file.clone(), Vec::new()));
        let hook_of = |&(method, at): &(usize, u32)| {
            methods.resize(methods.len().max(method + 1), None);
            let probes = methods[method].get_or_insert_default();
            *probes.hooks.entry(at).or_insert_with(|| {
                self.hooks += 1;
                self.hooks - 1
            })
        };
        instructions.iter().map(hook_of).collect()
    }

    pub(crate) fn source(&self) -> ProbeSource {
        let classes = self.classes.clone();
        Box::new(move |name, _| {
            let (file, methods) = classes.get(name)?;
            Some(ProbedClass {
                file: file.clone(),
                methods: methods.clone(),
            })
        })
    }
}

/// A moment within a test class.
pub struct Fork {
    checkpoint: Checkpoint,
    job: Job,
    budget: Allowance,
    epoch: u32,
}

/// The start of a test, to which the runner can go whatever it has run since, for as long as it keeps its machine.
pub struct Waypoint {
    snapshot: Snapshot,
    job: Job,
    budget: Allowance,
}

impl Waypoint {
    /// About what the waypoint takes.
    pub fn bytes(&self) -> usize {
        self.snapshot.bytes()
    }
}

impl Runner {
    /// The results of such a runner have no profiles, and their traces are short.
    pub fn with_hooks(suite: Suite, packs: Packs, hooks: HookMap) -> Runner {
        Runner {
            hook_map: Some(hooks),
            ..Runner::new(suite, packs)
        }
    }

    /// The machine, while it is within the class.
    pub(super) fn vm(&mut self) -> Option<&mut Vm> {
        let is_under_way = self.job.as_ref().is_some_and(|job| job.is_under_way);
        let machine = self.machine.as_mut().filter(|_| is_under_way);
        machine.map(|it| &mut it.vm)
    }

    /// `None` unless a class is under way.
    pub fn fork(&mut self) -> Option<Fork> {
        Some(Fork {
            checkpoint: self.vm()?.checkpoint(),
            job: self.job.clone()?,
            budget: self.budget,
            epoch: self.epoch,
        })
    }

    /// False if a class has been started since, or started again after a test that could not be aborted,
    /// or if the runner has returned to an earlier fork.
    pub fn can_return_to(&self, fork: &Fork) -> bool {
        let machine = self.machine.as_ref();
        self.epoch == fork.epoch
            && machine.is_some_and(|it| it.vm.can_roll_back_to(&fork.checkpoint))
    }

    /// False if it [cannot](Runner::can_return_to).
    pub fn return_to(&mut self, fork: &Fork) -> bool {
        let is_possible = self.can_return_to(fork);
        let Some(machine) = self.machine.as_mut().filter(|_| is_possible) else {
            return false;
        };
        machine.vm.roll_back(&fork.checkpoint);
        (self.job, self.budget) = (Some(fork.job.clone()), fork.budget);
        self.events.clear();
        true
    }

    /// Changes whenever Java starts anew. Waypoints and fingerprints hold for one machine.
    pub fn machine_number(&self) -> u32 {
        self.machines_started
    }

    /// Right after an [`Event::Started`](crate::Event::Started), or an errand's message. `None` if a mutant is in the machine.
    pub fn waypoint(&mut self) -> Option<Waypoint> {
        let job = self
            .job
            .clone()
            .filter(|it| it.is_under_way && self.events.is_empty())?;
        let machine = self.machine.as_mut().filter(|_| !self.hooks.has_mutant())?;
        Some(Waypoint {
            snapshot: machine.vm.snapshot(machine.ready.as_ref()?)?,
            job,
            budget: self.budget,
        })
    }

    /// Takes a class that has been started to one of its waypoints, which ends every fork. False if the waypoint is of
    /// an earlier machine.
    pub fn go_to(&mut self, waypoint: &Waypoint) -> bool {
        let Some(Machine {
            vm,
            ready: Some(ready),
            ..
        }) = &mut self.machine
        else {
            return false;
        };
        if !vm.restore(ready, &waypoint.snapshot) {
            return false;
        }
        // The guest waits for the answer to its report of the test's start.
        vm.reply(Vec::new());
        (self.job, self.budget) = (Some(waypoint.job.clone()), waypoint.budget);
        self.epoch += 1;
        self.events.clear();
        true
    }

    /// From now until the class ends, for each test and for what runs between two. What is running has `spent` some steps already.
    pub fn set_budget(&mut self, budget: Allowance, spent: u64) {
        self.budget = budget;
        if let Some(vm) = self.vm() {
            vm.allow(budget.less(spent));
        }
    }

    /// Whether something in this class ran to the end of its overtime, rather than being found endless.
    pub fn has_used_overtime(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.has_used_overtime)
    }

    /// The time in which all threads waited, since Java started.
    pub fn slept_nanos(&self) -> u64 {
        self.machine.as_ref().map_or(0, |it| it.vm.slept_nanos())
    }

    /// Since the class was started, or started again.
    pub fn steps(&self) -> u64 {
        let steps = |it: &Machine| Some(it.vm.steps() - it.ready.as_ref()?.steps());
        self.machine.as_ref().and_then(steps).unwrap_or(0)
    }

    /// Garbage included.
    pub fn heap_bytes(&mut self) -> u32 {
        self.vm().map_or(0, |vm| vm.heap_bytes())
    }

    pub fn collect_young_garbage(&mut self) {
        self.vm().into_iter().for_each(Vm::collect_young_garbage);
    }

    pub fn fingerprint(&mut self) -> Option<Fingerprint> {
        self.vm().map(Vm::fingerprint)
    }

    pub fn describe(&mut self, value: Value) -> String {
        self.vm().map(|vm| vm.describe(value)).unwrap_or_default()
    }

    /// The classes that the last test class has loaded, by their names with slashes, each with whether it looked at
    /// their members.
    pub fn loaded_classes(&self) -> Vec<(Name, bool)> {
        let machine = self.machine.as_ref();
        machine.map_or(Vec::new(), |it| it.vm.loaded_classes())
    }

    /// The hooks whose methods the last test class has rewritten, so that no substitute fits them.
    pub fn misplaced_hooks(&self) -> Vec<u32> {
        let machine = self.machine.as_ref();
        machine.map_or(Vec::new(), |it| it.vm.misplaced_hooks())
    }

    /// Gives the application or the tests other class files, by their names with slashes, for as long as the
    /// [hooks](Runner::hooks) stay.
    pub fn replace_classes(&mut self, role: Role, classes: &[(String, Bytes)]) {
        let entries = self.suite.deployment.entries.iter();
        let folders = entries.filter(|it| it.role == role);
        self.hooks.replace_files(folders.flat_map(|folder| {
            classes.iter().map(|(name, bytes)| {
                StoredFile::new(&format!("{}/{name}.class", folder.path), bytes.clone())
            })
        }));
    }

    /// Starts Java anew for the next class. Only that frees the classes that a machine has seen.
    pub fn drop_machine(&mut self) {
        (self.machine, self.job) = (None, None);
        self.epoch += 1;
    }
}
