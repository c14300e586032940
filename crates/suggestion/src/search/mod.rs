//! The search for one mutant's test. It tries the tests' own calls with more assertions, then those calls with other
//! inputs, and then other calls. It counts steps and not time, so it finds the same test on any computer.

mod corpus;
mod isolation;
mod rounds;
mod shrinking;
mod trial;

use std::rc::Rc;

use bytes::Bytes;
use jarlab_mutation::{Catalogue, MutantId, Operator};
use jarlab_program::Program;
use jarlab_program::names::parent_of;
use jarlab_runner::{Outcome as TestOutcome, Packs, Pauses, Suite, TestClass, TestKind};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

pub use corpus::Lack;
pub use trial::Difference;

use crate::Wish;
use crate::api::Api;
use crate::carving::Recording;
use crate::focus::{Callers, Focus};
use crate::java::{Framework, Style, SuggestedTest, write_test};
use crate::literals::Literals;
use crate::permission::Permission;
use crate::scenario::Scenario;
use crate::stage::Stage;
use crate::variation::Variator;
use corpus::Candidate;
use rounds::Rounds;
use trial::Trial;

const MOST_CARVED: usize = 450;

/// A scenario that tells a mutant from the original.
#[derive(Clone)]
pub struct Witness {
    pub(crate) difference: Difference,
    pub(crate) lack: Lack,
}

pub struct Searcher {
    stage: Stage,
    api: Rc<Api>,
    callers: Callers,
    /// By the name of the test class that ran.
    recordings: FxHashMap<String, Rc<Recorded>>,
}

struct Recorded {
    recording: Recording,
    /// The different ways in which the class made objects.
    makings: Vec<Scenario>,
}

impl Searcher {
    pub fn new(
        program: &Program,
        catalogue: Catalogue,
        suite: Suite,
        packs: Packs,
        pauses: Pauses,
    ) -> Searcher {
        let api = Api::of(program);
        Searcher {
            stage: Stage::new(catalogue, suite, packs, pauses),
            callers: Callers::of(&api),
            api: api.into(),
            recordings: FxHashMap::default(),
        }
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.stage.catalogue
    }

    /// All that follows runs with the class path of these wishes' first test.
    pub fn work_on(&mut self, wishes: &[Wish]) {
        self.stage.module = 0;
        let first = wishes.iter().flat_map(|it| &it.tests).next();
        self.stage.module = first.map_or(0, |it| self.stage.test_class(&it.0).module);
    }

    async fn recorded(&mut self, class: &str) -> Rc<Recorded> {
        let class = self.stage.test_class(class);
        let name = class.name.clone();
        if !self.recordings.contains_key(&name) {
            let recording = self.stage.record(class, &self.api).await;
            let mut seen = FxHashSet::default();
            let makings = recording
                .makings()
                .filter(|it| seen.insert(it.clone()))
                .collect();
            self.recordings
                .insert(name.clone(), Recorded { recording, makings }.into());
        }
        self.recordings[&name].clone()
    }

    /// `known` are the witnesses of other mutants of the same class. One test for several mutants is the best.
    pub async fn search(&mut self, wish: &Wish, known: &[Witness]) -> Option<Witness> {
        let mut recordings = Vec::new();
        for (class, _) in &wish.tests {
            recordings.push(self.recorded(class).await);
        }
        let list = &self.stage.catalogue.list;
        let used = recordings
            .iter()
            .flat_map(|it| it.recording.members())
            .collect();
        let class = list.class(wish.mutant).name.replace('.', "/");
        let permission = Permission::new(self.api.clone(), parent_of(&class), used);
        let focus = Focus::on(wish.mutant, list, &permission, &self.callers);
        let seed = xxh64(list.mutant(wish.mutant).id.as_bytes(), 0);

        let carved = carve(wish, &recordings, &permission);
        let makings = recordings.iter().flat_map(|it| &it.makings);
        let makings = Vec::from_iter(makings.filter(|it| permission.allows_scenario(it)).cloned());
        let literals = Literals::new(
            seed,
            &focus.constants,
            carved.iter().flat_map(|it| it.scenario.literals()),
        );
        let mut variator = Variator::new(&permission, &focus.entries, &makings, literals);
        variator.wants_copies = list.mutant(wish.mutant).operator == Operator::Eoc;
        variator.wants_rivals = list.mutant(wish.mutant).operator == Operator::Jsi;
        let trial = Trial::new(&mut self.stage, &permission, wish.mutant);
        Rounds::new(trial, variator).run(&carved, known).await
    }

    pub fn write(&self, mutant: MutantId, witness: &Witness, style: &Style) -> SuggestedTest {
        write_test(
            &self.stage.catalogue.list,
            mutant,
            witness,
            &self.api,
            style,
        )
    }

    /// Puts a class of written tests among the project's, by its name with slashes.
    pub fn add_class_file(&mut self, name: &str, bytes: Bytes) {
        (self.stage.harness.runner).add_test_class_file(self.stage.module, name, bytes);
    }

    /// Runs such a class, which has dots, in its framework. Gives the methods that pass on the original.
    pub async fn passing(&mut self, class: &str, framework: Framework) -> Vec<String> {
        let outcomes = self
            .stage
            .run_tests(self.written(class, framework), None, None)
            .await;
        outcomes
            .into_iter()
            .filter(|it| it.1 == TestOutcome::Passed)
            .map(|it| it.0)
            .collect()
    }

    pub async fn fails_on(
        &mut self,
        mutant: MutantId,
        (class, method): (&str, &str),
        framework: Framework,
    ) -> bool {
        let outcomes = self
            .stage
            .run_tests(self.written(class, framework), Some(mutant), Some(method))
            .await;
        outcomes
            .last()
            .is_some_and(|it| it.0 == method && it.1 == TestOutcome::Failed)
    }

    fn written(&self, class: &str, framework: Framework) -> TestClass {
        let kind = if framework == Framework::TestNg {
            TestKind::TestNg
        } else {
            TestKind::JUnit
        };
        TestClass {
            name: class.to_owned(),
            kind,
            module: self.stage.module,
        }
    }
}

/// The tests take turns, so that one long test does not crowd the others out.
fn carve(wish: &Wish, recordings: &[Rc<Recorded>], permission: &Permission) -> Vec<Candidate> {
    let (mut carved, mut seen) = (Vec::new(), FxHashSet::default());
    for (class, ((_, tests), recorded)) in wish.tests.iter().zip(recordings).enumerate() {
        for (nth, test) in tests.iter().enumerate() {
            let scenarios = recorded.recording.scenarios_of(test).into_iter();
            let is_own = |it: &Scenario| {
                it.0.iter()
                    .any(|it| permission.api.class(&it.member.owner).is_some())
            };
            let fit = scenarios.filter(|it| {
                is_own(it) && permission.allows_scenario(it) && seen.insert(it.clone())
            });
            for (turn, scenario) in fit.enumerate() {
                // The first test is the one in which the mutant is known to infect.
                let turn = if (class, nth) == (0, 0) {
                    turn / 20
                } else {
                    turn
                };
                carved.push((
                    (turn, nth),
                    Candidate {
                        scenario,
                        lack: Lack::Assertion(test.clone()),
                        gap: None,
                    },
                ));
            }
        }
    }
    carved.sort_by_key(|it| it.0);
    carved
        .into_iter()
        .take(MOST_CARVED)
        .map(|it| it.1)
        .collect()
}
