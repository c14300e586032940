//! Which tests a change can affect.
//!
//! The machine is deterministic, so a test class runs as before until it first reads something that has changed. From
//! there on a test is affected if it reads such a thing too, or uses state that an affected test may have left.

use jarlab_program::Program;
use jarlab_runner::ChangedRead;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::ChangeSet;
use super::static_state::{MethodFacts, StaticState};
use crate::selecting::{AffectedTests, Reach};
use crate::testing::{Footprint, Outcome, Results, TestKind};

/// What each test of a run has read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuiteReads(Vec<ClassRun>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClassRun {
    tests: Vec<TestRun>,
    /// Empty if they are not known.
    phases: Vec<Footprint>,
    /// TestNG has one object for all the tests of a class.
    has_one_instance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TestRun {
    id: String,
    class: String,
    method: String,
    outcome: Outcome,
}

impl SuiteReads {
    pub fn of(results: &Results) -> SuiteReads {
        let classes = results
            .plan
            .classes
            .iter()
            .enumerate()
            .map(|(index, class)| {
                let tests = results
                    .indexes_of(index)
                    .iter()
                    .filter_map(|&it| results.test(it));
                let tests = tests.map(|it| TestRun {
                    id: it.id.0.clone(),
                    class: it.class.clone(),
                    method: it.method.clone(),
                    outcome: it.outcome,
                });
                ClassRun {
                    tests: tests.collect(),
                    phases: results.phase_reads(index).to_vec(),
                    has_one_instance: class.kind == TestKind::TestNg,
                }
            });
        SuiteReads(classes.collect())
    }

    /// False for the results in a stored report.
    pub fn are_known(&self) -> bool {
        self.0.iter().any(|it| !it.phases.is_empty())
    }

    pub(super) fn affected_by(&self, change: &ChangeSet, program: &Program) -> AffectedTests {
        let (reads, state) = (change.changed_reads(), StaticState::of(program));
        let changed_names = FxHashSet::from_iter(change.methods.iter().map(|it| it[1].as_str()));
        let changes_code = !change.methods.is_empty() || !change.outlines.is_empty();
        let mut affected = AffectedTests::new();
        for class in &self.0 {
            let is_known = class.phases.len() == 2 * class.tests.len() + 1;
            let reaches = match is_known && !change.affects_all {
                true => Spread::new(class, &reads, &state).through(class),
                false => vec![Reach::Call; class.tests.len()],
            };
            for (test, reach) in class.tests.iter().zip(reaches) {
                let reach = match test.outcome {
                    // What it would go on to do on a real JVM is not known.
                    Outcome::Unsupported | Outcome::OverBudget if changes_code => {
                        reach.min(Reach::SharedTestClass)
                    }
                    // It may be new, and never have started.
                    Outcome::Skipped | Outcome::Failed if changed_names.contains(&*test.method) => {
                        Reach::Call
                    }
                    _ => reach,
                };
                if reach != Reach::None {
                    let known = affected.entry(test.id.clone()).or_insert(reach);
                    *known = reach.min(*known);
                }
            }
        }
        affected
    }
}

/// Follows a change through the phases of one test class.
struct Spread<'a> {
    changed: &'a FxHashMap<u64, ChangedRead>,
    state: &'a StaticState,
    shares_objects: bool,
    /// What every test has at least from here on.
    floor: Reach,
    /// The static fields, and the initialised classes, whose state may be another than before the change.
    tainted: FxHashSet<u64>,
    /// Whether changed code has run. Before the change, it may have initialised any class.
    has_run_change: bool,
    /// The classes that changed code has initialised. Before the change, their next user may have done that.
    initialised_early: FxHashSet<u64>,
}

impl<'a> Spread<'a> {
    fn new(
        class: &ClassRun,
        changed: &'a FxHashMap<u64, ChangedRead>,
        state: &'a StaticState,
    ) -> Spread<'a> {
        let mut set_up = class.phases.iter().step_by(2).flat_map(Footprint::keys);
        Spread {
            changed,
            state,
            shares_objects: class.has_one_instance
                || set_up.any(|it| state.sharing_classes.contains(it)),
            floor: Reach::None,
            tainted: FxHashSet::default(),
            has_run_change: false,
            initialised_early: FxHashSet::default(),
        }
    }

    fn through(mut self, class: &ClassRun) -> Vec<Reach> {
        let (mut reaches, mut of_class, mut of_method) = (Vec::new(), Reach::None, Reach::None);
        for (index, test) in class.tests.iter().enumerate() {
            let previous = index.checked_sub(1).map(|it| &class.tests[it]);
            let before = self.follow(&class.phases[2 * index]);
            // What runs before a test prepares all tests, those of a nested class, or the rows of one method.
            match previous {
                None => self.floor = self.floor.min(before),
                Some(it) if it.class != test.class => {
                    let is_within = test.class.starts_with(&format!("{}$", it.class));
                    (of_class, of_method) = (
                        if is_within {
                            of_class.min(before)
                        } else {
                            before
                        },
                        Reach::None,
                    );
                }
                Some(it) if it.method != test.method => of_method = before,
                Some(_) => of_method = of_method.min(before),
            }
            let inherited = self.floor.min(of_class).min(of_method);
            reaches.push(inherited.min(self.follow(&class.phases[2 * index + 1])));
        }
        // Some test has to run for the tear-down to run.
        let after = self.follow(&class.phases[2 * class.tests.len()]);
        if let Some(last) = reaches.last_mut() {
            *last = after.min(*last);
        }
        reaches
    }

    /// Says how the phase depends on the change, and notes what it leaves behind.
    fn follow(&mut self, phase: &Footprint) -> Reach {
        let (keys, state) = (phase.keys().iter(), self.state);
        let kinds = Vec::from_iter(keys.clone().filter_map(|it| self.changed.get(it).copied()));
        let ran = Vec::from_iter(keys.clone().filter_map(|it| state.methods.get(it)));
        let changed = keys.filter(|it| self.changed.contains_key(it));
        let changed = Vec::from_iter(changed.filter_map(|it| state.methods.get(it)));
        let users = Vec::from_iter(ran.iter().copied().filter(|it| self.uses_tainted(it)));
        let shifts_initialiser = self.shifts_initialiser(&ran);
        if kinds.is_empty() && users.is_empty() {
            return if shifts_initialiser {
                Reach::SharedTestClass
            } else {
                Reach::None
            };
        }

        // The JDK and libraries keep classes and resources, so that only their first user reads them.
        if kinds.contains(&ChangedRead::Other)
            || self.shares_objects
            || ran.iter().any(|it| it.sets_globals)
        {
            self.floor = self.floor.min(Reach::SharedTestClass);
        }
        let sources = [&changed[..], &users].concat();
        let is_source = |method: &&MethodFacts| sources.iter().any(|it| std::ptr::eq(*it, *method));
        for &initialiser in ran.iter().filter(|it| it.is_initialiser) {
            let callbacks = ran.iter().copied().filter(|it| it.may_be_callback);
            if called_from(&Vec::from_iter(callbacks.chain([initialiser])), &ran)
                .iter()
                .any(is_source)
            {
                self.tainted.insert(initialiser.class);
                self.tainted
                    .extend(initialiser.fields.iter().map(|it| it.0));
            }
        }
        // The earlier code may have changed any of them.
        if !self.has_run_change {
            self.tainted.extend(&state.mutable_fields);
        }

        let named = FxHashSet::from_iter(
            called_from(&sources, &ran)
                .iter()
                .flat_map(|it| &it.classes),
        );
        let initialised = ran.iter().filter(|it| it.is_initialiser).map(|it| it.class);
        let is_early =
            |class: &u64| named.contains(class) && sources.iter().all(|it| it.class != *class);
        self.initialised_early.extend(initialised.filter(is_early));
        self.has_run_change = true;
        if kinds.is_empty() {
            Reach::SharedCode
        } else {
            Reach::Call
        }
    }

    fn uses_tainted(&self, method: &MethodFacts) -> bool {
        self.tainted.contains(&method.class)
            || method.fields.iter().any(|it| self.tainted.contains(&it.0))
    }

    /// A static initialiser counts in the profile of the test that first needs its class.
    fn shifts_initialiser(&mut self, ran: &[&MethodFacts]) -> bool {
        let waiting = self.initialised_early.len();
        for class in ran
            .iter()
            .flat_map(|it| it.classes.iter().chain([&it.class]))
            .take_while(|_| waiting > 0)
        {
            self.initialised_early.remove(class);
        }
        self.initialised_early.len() < waiting
            || self.has_run_change && ran.iter().any(|it| it.is_initialiser)
    }
}

/// The callers, and those of the methods that ran to which they may have led. Calls go by name and descriptor.
fn called_from<'a>(callers: &[&'a MethodFacts], ran: &[&'a MethodFacts]) -> Vec<&'a MethodFacts> {
    let mut unreached = FxHashMap::<u64, Vec<_>>::default();
    (ran.iter()).for_each(|&it| unreached.entry(it.selector).or_default().push(it));
    let (mut reached, mut next) = (callers.to_vec(), 0);
    while let Some(&method) = reached.get(next) {
        reached.extend(
            method
                .calls
                .iter()
                .filter_map(|it| unreached.remove(it))
                .flatten(),
        );
        next += 1;
    }
    reached
}
