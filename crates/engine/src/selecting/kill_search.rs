//! Finds out what a selection needs in order to keep every kill, without the full matrix.
//!
//! The selected tests run alone on the mutants. Only a mutant that they miss meets the whole suite, and its killers
//! become a requirement of the next selection. A minimum under some of the requirements that meets them all is the
//! minimum under all of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jarlab_runner::{Outcome, TestId, TestResult};
use jarlab_selection::enclosing_classes;
use serde::{Deserialize, Serialize};

use super::gathering::{KillList, is_dead};
use super::{Filter, KillNeeds, SelectionOutcome, Share, Test, TestIndex, Tool};
use crate::mutating::{Campaign, JudgingTest, MutantId, MutationPlan, MutationResults};
use crate::testing::Results;
use crate::wording::count;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KillFindings {
    pub needs: KillNeeds,
    /// Set once the selection for these needs has run alone on all the mutants that the suite kills.
    pub confirmed: Option<Share>,
    /// The ids of the selected tests that pass in the whole suite, and did not in the latest trial.
    pub failing: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectedTests {
    ids: BTreeSet<String>,
    /// The ids of those that a filter runs, which can be more.
    running: BTreeSet<String>,
}

impl SelectedTests {
    pub fn of(choice: &SelectionOutcome, tests: &[Test]) -> SelectedTests {
        let id = |test: TestIndex| tests[test.index()].id.clone();
        let ids = BTreeSet::from_iter(choice.picks.iter().map(|it| id(it.test)));
        let runs = Filter::new(Tool::JUnit, tests, choice).runs.into_iter();
        SelectedTests {
            running: runs.map(id).chain(ids.iter().cloned()).collect(),
            ids,
        }
    }

    /// A set-up belongs to whichever tests of its class there are.
    fn may_hold(&self, killer: &JudgingTest) -> bool {
        killer.is_fixture || self.ids.contains(&killer.id.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KillCheckProgress {
    /// Counts the selections, from 1.
    pub round: u32,
    pub mutants: usize,
    /// Whether these mutants meet the whole suite, since the selection has missed them.
    pub is_whole_suite: bool,
    pub share: f64,
}

impl KillCheckProgress {
    pub fn describe(&self) -> String {
        let mutants = count(self.mutants, "mutant");
        match (self.mutants, self.is_whole_suite) {
            (0, _) => "Making the mutants".to_owned(),
            (_, false) => format!(
                "Round {}: running the selected tests on {mutants}",
                self.round
            ),
            (_, true) => format!(
                "Round {}: running the whole suite on {mutants} that the selection misses",
                self.round
            ),
        }
    }
}

/// What a search does next.
pub enum KillStep {
    /// Runs the selected tests alone. The campaign goes to [`KillSearch::add_trial`] once it has finished.
    Try(Box<Campaign>),
    /// Needs the full matrix of these mutants, for [`KillSearch::add_matrix`].
    FindKillers(Vec<MutantId>),
    /// The findings have changed, and call for another selection.
    Select,
    Done,
}

/// A mutant that the suite kills, or may kill.
#[derive(Default)]
struct Target {
    /// The test that killed it in the latest trial, with the number of that trial's selection.
    witness: Option<(JudgingTest, u32)>,
    /// All its killers in the whole suite, once a selection has missed it.
    killers: Option<Vec<JudgingTest>>,
    /// The tests that reach it, from then on.
    reaching: BTreeSet<String>,
    /// How often it has outlived a selection that has one of its killers.
    escapes: u32,
    /// No selection can kill it, since a test that it takes is excluded.
    is_lost: bool,
}

pub struct KillSearch {
    plan: MutationPlan,
    run: Arc<Results>,
    targets: BTreeMap<MutantId, Target>,
    kills: KillList,
    companions: BTreeSet<String>,
    /// Those of them that the selection was made with.
    tried_companions: BTreeSet<String>,
    /// How often each selected test has failed for lack of others.
    failures: BTreeMap<TestId, u32>,
    /// The ids of those that did so in the latest trial.
    failing: Vec<String>,
    selection: SelectedTests,
    selections: u32,
    has_missed: bool,
    /// The mutants that the selection has missed, and whose killers are unknown.
    unexplained: Vec<MutantId>,
    last_trial: Option<Campaign>,
}

impl KillSearch {
    /// `run` is a run of the plan's tests.
    pub fn new(plan: MutationPlan, run: Arc<Results>, mutants: Vec<MutantId>) -> KillSearch {
        KillSearch {
            plan,
            run,
            targets: (mutants.into_iter().map(|it| (it, Target::default()))).collect(),
            kills: KillList::default(),
            companions: BTreeSet::new(),
            tried_companions: BTreeSet::new(),
            failures: BTreeMap::new(),
            failing: Vec::new(),
            selection: SelectedTests::default(),
            selections: 0,
            has_missed: false,
            unexplained: Vec::new(),
            last_trial: None,
        }
    }

    pub fn plan(&self) -> &MutationPlan {
        &self.plan
    }

    /// Takes the selection that was made for the latest findings.
    pub fn check(&mut self, selection: SelectedTests) {
        // An excluded companion leaves the selection as it was, and only another trial then asks for the next.
        let is_failing_anew = !self.failing.is_empty() && self.companions != self.tried_companions;
        self.selections += u32::from(selection != self.selection || is_failing_anew);
        (self.selection, self.has_missed) = (selection, false);
        self.tried_companions.clone_from(&self.companions);
        for target in self.targets.values_mut() {
            let is_held = |it: &JudgingTest| self.selection.may_hold(it);
            target.is_lost |= (target.killers.as_ref()).is_some_and(|it| !it.iter().any(is_held));
        }
    }

    pub fn next_step(&mut self) -> KillStep {
        if !self.unexplained.is_empty() {
            return KillStep::FindKillers(std::mem::take(&mut self.unexplained));
        }
        if self.has_missed {
            return KillStep::Select;
        }
        // A killer that stays selected nearly always goes on killing, so that is tried only when nothing else is left.
        let mut mutants = self.mutants_unless(|killer, _| self.selection.may_hold(killer));
        if mutants.is_empty() {
            mutants = self.mutants_unless(|_, selection| selection == self.selections);
        }
        if mutants.is_empty() {
            return KillStep::Done;
        }
        let (plan, earlier) = (self.plan.clone(), self.last_trial.as_ref());
        let tests = self.selection.ids.iter().cloned().map(TestId).collect();
        KillStep::Try(Campaign::on_part(plan, (self.left_out(), tests), mutants, earlier).into())
    }

    fn mutants_unless(&self, holds: impl Fn(&JudgingTest, u32) -> bool) -> Vec<MutantId> {
        let is_open = |it: &Target| !it.is_lost && !it.witness.iter().any(|it| holds(&it.0, it.1));
        let open = self.targets.iter().filter(|it| is_open(it.1));
        open.map(|it| *it.0).collect()
    }

    /// By test class, the methods that a filter leaves out. `None` for a class that it leaves out whole.
    fn left_out(&self) -> Vec<Option<Vec<String>>> {
        let method = |test: &TestResult| format!("{}#{}", test.class, test.method);
        let left_out = |class| {
            let tests = || self.run.tests_of(class).map(|it| it.1);
            let running = tests().filter(|it| self.selection.running.contains(&it.id.0));
            let running = BTreeSet::from_iter(running.map(method));
            let all = BTreeSet::from_iter(tests().map(method));
            (!running.is_empty()).then(|| all.difference(&running).cloned().collect())
        };
        (0..self.run.plan.classes.len()).map(left_out).collect()
    }

    pub fn add_trial(&mut self, trial: Campaign) {
        let results = trial.results();
        self.accompany_failed_tests(results);
        for mutant in results.mutants() {
            let Some(target) = self.targets.get_mut(&mutant) else {
                continue;
            };
            let kill = results.kills(mutant).first();
            target.witness = kill.map(|it| (results.test(it.test).clone(), self.selections));
            match (kill, &target.killers) {
                (Some(_), _) if is_dead(results.verdict(mutant)) => {}
                // It is noise, even when it is killed.
                (Some(_), _) => _ = self.targets.remove(&mutant),
                (None, None) => self.unexplained.push(mutant),
                (None, Some(_)) => self.accompany_killer(mutant),
            }
        }
        self.last_trial = Some(trial);
    }

    pub fn add_matrix(&mut self, results: &MutationResults) {
        for mutant in results.mutants() {
            if !is_dead(results.verdict(mutant)) {
                self.targets.remove(&mutant);
            } else if let Some(target) = self.targets.get_mut(&mutant) {
                let killers = results.kills(mutant).iter();
                target.killers = Some(killers.map(|it| results.test(it.test).clone()).collect());
                let reaching = results.covering_tests(mutant).into_iter();
                target.reaching = reaching.map(|it| results.test(it).id.0.clone()).collect();
                self.kills.add_result(results, mutant);
                self.has_missed = true;
            }
        }
    }

    /// A selected test that passes only in the whole suite needs what other tests of its class leave behind.
    fn accompany_failed_tests(&mut self, trial: &MutationResults) {
        let run = self.run.clone();
        let outcomes = BTreeMap::from_iter(run.tests().map(|it| (&it.id, it.outcome)));
        let has_suffered = |test: &&JudgingTest| match outcomes.get(&test.id) {
            _ if test.outcome == Outcome::Passed => false,
            Some(&outcome) => {
                outcome == Outcome::Passed && self.selection.running.contains(&test.id.0)
            }
            None => test.outcome == Outcome::Failed,
        };
        let failed = Vec::from_iter(trial.tests().map(|it| it.1).filter(has_suffered));
        self.failing = failed.iter().map(|it| it.id.0.clone()).collect();
        for test in failed {
            let failures = self.failures.entry(test.id.clone()).or_default();
            let earlier = std::mem::replace(failures, *failures + 1);
            // A set-up or a tear-down has a result only where it fails.
            let is_fixture = !outcomes.contains_key(&test.id);
            let test = &JudgingTest {
                is_fixture,
                ..test.clone()
            };
            let mut others = classmates(&run, test, &BTreeSet::new());
            others.retain(|&it| *it != test.id.0);
            self.add_companions(others, earlier);
        }
    }

    /// The mutant's killer needs what other tests of its class leave behind.
    fn accompany_killer(&mut self, mutant: MutantId) {
        let Some(target) = self.targets.get_mut(&mutant) else {
            return;
        };
        let killers = target.killers.iter().flatten();
        let held = killers.filter(|it| self.selection.may_hold(it));
        // A killer that has companions already keeps its turn, so that its class is complete in the end.
        let Some(killer) = held.min_by_key(|it| !self.companions.contains(&it.id.0)) else {
            return target.is_lost = true;
        };
        let run = self.run.clone();
        let (others, earlier) = (classmates(&run, killer, &target.reaching), target.escapes);
        target.is_lost = others.iter().all(|&it| self.tried_companions.contains(it));
        target.escapes += 1;
        self.has_missed = true;
        self.add_companions(others, earlier);
    }

    /// Adds the likeliest of `others`, and twice as many after each `earlier` try. The whole class is sure to do.
    fn add_companions(&mut self, mut others: Vec<&String>, earlier: u32) {
        others.retain(|&id| !self.tried_companions.contains(id));
        self.has_missed |= !others.is_empty();
        let mut room = 2usize.saturating_pow(earlier);
        // Those that are selected anyway have to stay.
        let is_wanted = |id: &&String| {
            let has_room = room > 0;
            room -= usize::from(has_room && !self.selection.ids.contains(*id));
            has_room
        };
        (self.companions).extend(others.into_iter().take_while(is_wanted).cloned());
    }

    pub fn findings(&self) -> KillFindings {
        let lost = self.targets.values().filter(|it| it.is_lost).count();
        let unconfirmed = self.mutants_unless(|_, selection| selection == self.selections);
        KillFindings {
            needs: KillNeeds {
                kills: self.kills.kills.clone(),
                companions: self.companions.clone(),
            },
            failing: self.failing.clone(),
            confirmed: (unconfirmed.is_empty() && !self.has_missed).then(|| Share {
                kept: (self.targets.len() - lost) as f64,
                of: self.targets.len() as f64,
            }),
        }
    }
}

/// The ids of the tests that run in one class with the killer. The killer itself comes first, then the earlier ones that
/// reach the mutant, the nearest first.
fn classmates<'a>(
    run: &'a Results,
    killer: &JudgingTest,
    reaching: &BTreeSet<String>,
) -> Vec<&'a String> {
    let is_killer = |test: &TestResult| match killer.is_fixture {
        true => enclosing_classes(&test.class).any(|it| it == killer.class),
        false => test.id == killer.id,
    };
    let mut ranked = Vec::new();
    for class in 0..run.plan.classes.len() {
        let tests = Vec::from_iter(run.tests_of(class).map(|it| it.1));
        let Some(place) = tests.iter().rposition(|it| is_killer(it)) else {
            continue;
        };
        let ran = (tests.iter().enumerate()).filter(|it| it.1.outcome != Outcome::Skipped);
        ranked.extend(ran.map(|(index, test)| {
            let is_aside = test.id != killer.id && !reaching.contains(&test.id.0);
            (index > place, is_aside, index.abs_diff(place), &test.id.0)
        }));
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|it| it.3).collect()
}
