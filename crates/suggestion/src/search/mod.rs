//! The search for one mutant's test. It tries the tests' own calls with more assertions, then those calls with other
//! inputs, and then other calls. It counts steps and not time, so it finds the same test on any computer.

mod corpus;
mod shrinking;
mod trial;

use std::rc::Rc;

use bytes::Bytes;
use jarlab_mutation::{Catalogue, MutantId};
use jarlab_program::Program;
use jarlab_program::names::parent_of;
use jarlab_runner::{Outcome as TestOutcome, Packs, Suite, TestClass, TestKind};
use rand::RngExt;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

pub use corpus::Lack;
pub use trial::Difference;

use crate::api::Api;
use crate::carving::Recording;
use crate::focus::{Callers, Focus};
use crate::java::{Framework, Style, SuggestedTest, write_test};
use crate::literals::Literals;
use crate::permission::Permission;
use crate::scenario::Scenario;
use crate::stage::Stage;
use crate::variation::{Change, Variator};
use crate::{Pauses, Wish};
use corpus::{Candidate, Corpus};
use shrinking::{shrink, size_of};
use trial::{Nearness, Trial};

const BATCH: usize = 150;
const MOST_CARVED: usize = 3 * BATCH;
const MOST_ROUNDS: usize = 24;
/// The first rounds change only inputs, which is the smaller addition to a test.
const ROUNDS_OF_INPUTS: usize = 2;
const MOST_STEPS: u64 = 400_000_000;
/// A made-up scenario gets this many steps, beyond those of a whole batch of the tests' own.
const LEAST_SCENARIO_STEPS: u64 = 2_000_000;
const LONGEST_SCENARIO: usize = 45;
/// So many differences of a batch are tried, and a search ends when this many have come to nothing.
const TRIES_OF_A_BATCH: usize = 3;
const MOST_FAILED_TRIES: usize = 12;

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
        let mut search = Search {
            first_step: self.stage.steps,
            trial: Trial::new(&mut self.stage, &permission, wish.mutant),
            variator: Variator::new(&permission, &focus.entries, &makings, literals),
            corpus: Corpus::default(),
            tried: carved.iter().map(|it| it.scenario.clone()).collect(),
            failed: FxHashSet::default(),
        };
        match search.reuse(known).await {
            None => search.run(&carved).await,
            found => found,
        }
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

struct Search<'a> {
    trial: Trial<'a>,
    variator: Variator<'a>,
    corpus: Corpus,
    first_step: u64,
    tried: FxHashSet<Scenario>,
    /// The differences that did not hold alone, or not everywhere.
    failed: FxHashSet<Scenario>,
}

impl Search<'_> {
    async fn reuse(&mut self, known: &[Witness]) -> Option<Witness> {
        let scenarios = Vec::from_iter(known.iter().map(|it| &it.difference.scenario));
        let found = self.trial.check(&scenarios).await;
        let (witness, _) = known.iter().zip(found).find(|(witness, found)| {
            found
                .as_ref()
                .is_some_and(|it| it.assertion == witness.difference.assertion)
        })?;
        let difference = self
            .trial
            .check(&[&witness.difference.scenario])
            .await
            .pop()??;
        Some(Witness {
            difference,
            lack: witness.lack.clone(),
        })
    }

    fn is_spent(&self) -> bool {
        self.trial.stage.steps - self.first_step > MOST_STEPS
            || self.failed.len() >= MOST_FAILED_TRIES
    }

    async fn run(&mut self, carved: &[Candidate]) -> Option<Witness> {
        let mut heaviest = 0;
        for batch in carved.chunks(BATCH) {
            let before = self.trial.stage.steps;
            if let found @ Some(_) = self.try_batch(batch).await {
                return found;
            }
            heaviest = heaviest.max(self.trial.stage.steps - before);
            if self.is_spent() {
                return None;
            }
        }
        if heaviest > 0 {
            self.trial.steps = self.trial.steps.min(LEAST_SCENARIO_STEPS + heaviest);
        }
        for round in 0..MOST_ROUNDS {
            let is_near = self.corpus.has(Nearness::Reached) || self.corpus.has(Nearness::Infected);
            let mut batch = Vec::from_iter(
                (0..BATCH).filter_map(|_| self.vary(is_near && round < ROUNDS_OF_INPUTS)),
            );
            batch.sort_by_key(|it| it.scenario.0.len());
            if let found @ Some(_) = self.try_batch(&batch).await {
                return found;
            }
            if self.is_spent() {
                break;
            }
        }
        None
    }

    fn vary(&mut self, only_inputs: bool) -> Option<Candidate> {
        let random = &mut self.variator.literals.random;
        let is_fresh = !only_inputs && random.random_ratio(1, 8);
        let parent = self.corpus.draw(random).filter(|_| !is_fresh).cloned();
        let mut child = parent.unwrap_or(Candidate {
            scenario: Scenario::default(),
            lack: Lack::Call,
            gap: None,
        });
        loop {
            let change = self
                .variator
                .vary(&mut child.scenario, child.gap, only_inputs)?;
            child.lack = match (change, child.lack) {
                (Change::Input, Lack::Assertion(test) | Lack::Input(test)) => Lack::Input(test),
                _ => Lack::Call,
            };
            if self.variator.literals.random.random_ratio(2, 3) {
                break;
            }
        }
        (child.scenario.0.len() <= LONGEST_SCENARIO && self.tried.insert(child.scenario.clone()))
            .then_some(child)
    }

    async fn try_batch(&mut self, batch: &[Candidate]) -> Option<Witness> {
        let runs = self
            .trial
            .run_on_original(&Vec::from_iter(batch.iter().map(|it| &it.scenario)))
            .await;
        let runs = Vec::from_iter(
            runs.iter()
                .zip(batch)
                .filter_map(|(run, it)| Some((run.as_ref()?, &it.lack))),
        );
        runs.iter()
            .for_each(|(run, lack)| self.corpus.offer(run, lack));
        let (infected, lacks): (Vec<_>, Vec<_>) = runs
            .into_iter()
            .filter(|it| it.0.nearness == Nearness::Infected)
            .unzip();
        let differences = self.trial.compare(&infected).await.into_iter().zip(lacks);
        let mut found = Vec::from_iter(
            differences.flat_map(|(all, lack)| all.into_iter().map(move |it| (it, lack))),
        );
        found.sort_by_cached_key(|(it, lack)| {
            let is_text = it
                .scenario
                .0
                .last()
                .is_some_and(|it| &*it.member.name == "toString");
            (
                it.assertion.rank(),
                lack.rank(),
                size_of(&it.scenario) + 40 * usize::from(is_text),
            )
        });
        found.retain(|it| !self.failed.contains(&it.0.scenario));
        for (difference, lack) in found.into_iter().take(TRIES_OF_A_BATCH) {
            let scenario = difference.scenario.clone();
            match self.confirm(difference).await {
                Some(difference) => {
                    return Some(Witness {
                        difference,
                        lack: lack.clone(),
                    });
                }
                None => self.failed.insert(scenario),
            };
        }
        None
    }

    /// In a batch, a scenario may have owed its difference to an earlier one.
    async fn confirm(&mut self, difference: Difference) -> Option<Difference> {
        let small = shrink(&mut self.trial, difference).await;
        let alone = self.trial.check(&[&small.scenario]).await.pop()??;
        self.trial.is_self_contained(&alone).await?.then_some(alone)
    }
}
