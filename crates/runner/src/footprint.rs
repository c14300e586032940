//! What a run has read of the project, and the digests that tell whether it would read the same again.
//!
//! The machine is deterministic. So a test class that starts under the same conditions, and gets the same answer to
//! everything that it asked before, runs just as it did.

use std::hash::{Hash, Hasher};

use jarlab_jvm::Aspect;
use jarlab_program::Role;
use jarlab_program::names::parent_of;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use crate::Suite;
use crate::module::Module;

/// 64 bits that stand for a value. They can differ between releases, and between 32-bit and 64-bit hosts.
pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh64::new(0);
    value.hash(&mut hasher);
    hasher.finish()
}

/// What a run can depend on beside the files, which have keys from the machine. Classes are named with slashes.
#[derive(Hash)]
pub(crate) enum Question<'a> {
    /// Whether the application has a class of this name, which gives probes and hooks to any class that is defined with it.
    ApplicationClass(&'a str),
    /// Whether the application has a class in this package. While it has none, this stands for the question above.
    ApplicationPackage(&'a str),
    /// Which instructions have hooks in a method, given by the key of its code. Only the estimate of HotSpot's time can tell.
    Hooks(u64),
    /// Whether the class of this name, with dots, is among the suite's.
    RunsAlone(&'a str),
    /// The packages of the application and its tests, which decide whose fault a missing class is.
    OwnPackages,
    /// Has no answer. The run met something that may be the host's doing, or that the user has to hear of each time.
    Unrepeatable,
}

impl Question<'_> {
    pub fn key(&self) -> u64 {
        digest(self)
    }
}

/// The keys of all that a run has read of the project: files, listings, classes, methods, and lookups that found nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<u64>")]
pub struct Footprint(Vec<u64>);

impl From<Vec<u64>> for Footprint {
    fn from(mut keys: Vec<u64>) -> Footprint {
        keys.sort();
        keys.dedup();
        Footprint(keys)
    }
}

impl Footprint {
    pub fn has(&self, key: u64) -> bool {
        self.0.binary_search(&key).is_ok()
    }

    /// About what the footprint takes in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn add(&mut self, other: &Footprint) {
        let new = other.without(self).0;
        if !new.is_empty() {
            self.0.extend(new);
            // This sort merges the two runs.
            self.0.sort();
        }
    }

    pub fn without(&self, other: &Footprint) -> Footprint {
        let keys = self.0.iter().copied();
        Footprint(keys.filter(|&key| !other.has(key)).collect())
    }

    pub fn keys(&self) -> &[u64] {
        &self.0
    }

    /// Whether the run has loaded the application's class of this name, with dots.
    pub fn has_class(&self, name: &str) -> bool {
        self.has(Question::ApplicationClass(&name.replace('.', "/")).key())
    }
}

/// What the run of a test class has read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassReads {
    pub footprint: Footprint,
    /// What came before the first test, then that test, then what came before the next, and so on to the end.
    pub phases: Vec<Footprint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct ClassDigests {
    identity: u64,
    /// Of all that its run depends on without asking: the settings, the class path, the options and its kind.
    conditions: u64,
}

/// What footprints are checked against, with no machine at hand. The default knows no class, so nothing holds under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputDigests {
    /// By the suite's classes.
    classes: Vec<ClassDigests>,
    /// By key. What is not there has none.
    answers: FxHashMap<u64, u64>,
}

impl InputDigests {
    pub(crate) fn of(suite: &Suite) -> InputDigests {
        let deployment = &suite.deployment;
        let mut answers = jarlab_jvm::answers(&deployment.files, &deployment.folders);
        jarlab_jvm::class_answers(&suite.own_class_files(), |aspect, answer| {
            let sum = answers.entry(aspect.key()).or_default();
            *sum = sum.wrapping_add(answer);
        });
        // A method's profile depends on its probes too, which annotations can take away.
        for class in &suite.probes.classes {
            let name = class.name.replace('.', "/");
            for method in &class.methods {
                let key = Aspect::Code(&name, &method.name, &method.descriptor).key();
                let blocks = Vec::from_iter(method.blocks.iter().map(|it| it.start));
                let branches = Vec::from_iter(method.branches.iter().map(|it| it.instruction));
                let answer = answers.entry(key).or_default();
                *answer = digest((*answer, blocks, branches));
            }
        }
        for name in &suite.application {
            answers.insert(Question::ApplicationClass(name).key(), 0);
            answers.insert(Question::ApplicationPackage(parent_of(name)).key(), 0);
        }
        for class in &suite.classes {
            answers.insert(Question::RunsAlone(&class.name).key(), 0);
        }
        let own_packages = format!("{:?}", suite.own_packages);
        answers.insert(Question::OwnPackages.key(), digest(own_packages));

        // Through `Debug`, a field that is added to the settings or to a module counts by itself.
        let entries = deployment.entries.iter();
        let mutated = entries.filter(|it| it.role == Role::Application);
        let mutated = Vec::from_iter(mutated.map(|it| &it.path));
        let of_module = |module: &Module| {
            let shared = Module {
                testng_classes: Default::default(),
                ..module.clone()
            };
            let text = format!("{:?} {shared:?}", suite.settings);
            digest((text, module.runs_testng(), &mutated))
        };
        let modules = Vec::from_iter(suite.modules.iter().map(of_module));
        let classes = suite.classes.iter().enumerate().map(|(index, class)| {
            let identity = digest((&class.name, suite.qualifier(index)));
            let testng = suite.modules[class.module].testng_classes.get(&class.name);
            let own = format!("{:?} {testng:?}", class.kind);
            ClassDigests {
                identity,
                conditions: digest((identity, modules[class.module], own)),
            }
        });
        InputDigests {
            classes: classes.collect(),
            answers,
        }
    }

    /// Notes that an instruction has a hook, in the method whose code has this key.
    pub fn add_hook(&mut self, code: u64, instruction: u32) {
        let answer = self.answers.entry(Question::Hooks(code).key()).or_default();
        *answer = digest((*answer, instruction));
    }

    /// Stands for a test class of the suite in any build and under any settings.
    pub fn identity(&self, class: usize) -> Option<u64> {
        Some(self.classes.get(class)?.identity)
    }

    /// Stands for the conditions of a test class, and the answers to all that is in the footprint. If it is the same
    /// under two suites, so is the run that left the footprint. `None` for a run that must not be reused.
    pub fn of_run(&self, class: usize, footprint: &Footprint) -> Option<u64> {
        let conditions = self.classes.get(class)?.conditions;
        let mut hasher = Xxh64::new(conditions);
        for &key in &footprint.0 {
            (key, self.answer(key)).hash(&mut hasher);
        }
        (!footprint.has(Question::Unrepeatable.key())).then(|| hasher.finish())
    }

    /// By the identity of each test class: all that its run depends on without asking.
    pub(crate) fn conditions(&self) -> FxHashMap<u64, u64> {
        (self.classes.iter().map(|it| (it.identity, it.conditions))).collect()
    }

    pub(crate) fn answer(&self, key: u64) -> Option<u64> {
        self.answers.get(&key).copied()
    }
}
