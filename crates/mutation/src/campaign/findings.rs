//! All that a campaign has learnt, and what it says of each mutant.

use std::collections::BTreeMap;

use jarlab_runner::Outcome;
use serde::{Deserialize, Serialize};

use super::Campaign;
use super::recollection::{Known, Recollected, Recollection, Straying};
use crate::judge::{Failure, JudgingTest, MutationPlan, Phase, Survey};
use crate::{Example, Family, Kill, MutantId, Survival, Tally, TestKey, Verdict};

/// With the plan and the settings, enough for a campaign to go on where it stopped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// By test class.
    pub(super) surveys: Vec<Option<Survey>>,
    /// By mutant.
    pub(super) records: Vec<Record>,
    /// In the order of their keys.
    pub(super) fixtures: Vec<JudgingTest>,
    /// The notes on those that the user calls equivalent.
    pub(super) marks: BTreeMap<MutantId, String>,
    /// Until it is [taken up](Campaign::take_up_recollection), it answers in place of the surveys and the records.
    #[serde(skip)]
    pub(super) recollection: Option<Recollection>,
    /// Those that had survived before the latest edits. They may not have their new verdicts yet.
    #[serde(skip)]
    pub(super) survivors: Vec<MutantId>,
}

impl Findings {
    pub(super) fn blank(plan: &MutationPlan) -> Findings {
        Findings {
            surveys: vec![None; plan.classes.len()],
            records: vec![Record::default(); plan.list.mutants.len()],
            ..Findings::default()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// How many test classes of its route it has met.
    pub legs: u32,
    pub kills: Vec<Kill>,
    pub failure: Option<Box<Failure>>,
    pub example: Option<Box<Example>>,
    pub strayed_in: Option<TestKey>,
    /// One of them could not judge it: it needed something unsupported, or workers broke down on it.
    pub has_gap: bool,
    /// What an earlier campaign found on the legs ahead.
    #[serde(skip)]
    pub known: Option<Box<Known>>,
}

impl Record {
    /// An earlier campaign's kill on a leg ahead, while this one has found none.
    fn awaited_kill(&self) -> Option<&Kill> {
        let known = self.known.as_ref().filter(|_| self.kills.is_empty());
        known?.first_kill()
    }
}

impl Campaign {
    fn record(&self, mutant: MutantId) -> &Record {
        &self.findings.records[mutant.0 as usize]
    }

    fn recollected(&self, mutant: MutantId) -> Option<&Recollected> {
        Some(&self.findings.recollection.as_ref()?.mutants[mutant.0 as usize])
    }

    /// Whether every mutant has met every test that it is to meet, here or in a recollection.
    pub fn has_judged_all(&self) -> bool {
        let recollection = self.findings.recollection.as_ref();
        recollection.map_or(self.is_finished(), |it| it.is_whole)
    }

    /// By name: those of the plan, or of the recollection.
    pub fn test_classes(&self) -> Vec<String> {
        match &self.findings.recollection {
            Some(recollection) => recollection.test_classes.clone(),
            None => Vec::from_iter(self.plan.classes.iter().map(|it| it.name.clone())),
        }
    }

    /// The [test classes](Campaign::test_classes) that have judged it. None, if one of them could not.
    pub fn classes_met(&self, mutant: MutantId) -> impl Iterator<Item = u32> {
        let record = self.record(mutant);
        let legs = if record.has_gap { 0 } else { record.legs };
        let route = self.routes.of(mutant).iter().take(legs as usize);
        let recollected = self.recollected(mutant).into_iter().flat_map(|it| &it.met);
        route.map(|leg| leg.class).chain(recollected.copied())
    }

    /// Of a mutant that is alive, also while it has tests left to meet.
    pub fn example(&self, mutant: MutantId) -> Option<&Example> {
        match self.recollected(mutant) {
            Some(it) => it.example.as_ref(),
            None => self.record(mutant).example.as_deref(),
        }
    }

    /// The first test in which a mutant that is alive did something else than the original.
    pub fn strayed_in(&self, mutant: MutantId) -> Option<TestKey> {
        let test = match self.recollected(mutant).map(|it| it.straying) {
            Some(Straying::In(test)) => Some(test),
            Some(Straying::Unknown | Straying::Never) => None,
            None => self.record(mutant).strayed_in,
        };
        test.filter(|_| self.kills(mutant).is_empty())
    }

    /// `None` until it is known.
    pub fn verdict(&self, mutant: MutantId) -> Option<Verdict> {
        let is_covered = || self.covered[self.plan.list.mutant(mutant).location as usize];
        Some(match self.kills(mutant).first() {
            Some(kill) if kill.timed_out => Verdict::Timeout,
            Some(_) => Verdict::Killed,
            None if self.findings.marks.contains_key(&mutant) => Verdict::Equivalent,
            None if let Some(it) = self.recollected(mutant) => match it.survival {
                None => return None,
                Some(Survival::NotJudged) => Verdict::NotJudged,
                Some(_) if it.covering.is_empty() => Verdict::NotCovered,
                Some(_) => Verdict::Survived,
            },
            None if !self.is_surveyed() || self.next_leg(mutant).is_some() => return None,
            None if self.record(mutant).has_gap => Verdict::NotJudged,
            None if is_covered() => Verdict::Survived,
            None => Verdict::NotCovered,
        })
    }

    pub fn tally(&self, mutants: impl Iterator<Item = MutantId>) -> Tally {
        mutants.map(|mutant| self.verdict(mutant)).collect()
    }

    /// For each family that has some of the mutants that it judges.
    pub fn family_tallies(&self) -> Vec<(Family, Tally)> {
        let mutants = self.mutants().into_iter();
        Tally::by_family(&self.plan.list, mutants.map(|it| (it, self.verdict(it))))
    }

    /// The first is its killer. The rest are there only with the full matrix.
    pub fn kills(&self, mutant: MutantId) -> &[Kill] {
        let record = self.record(mutant);
        match (self.recollected(mutant), record.awaited_kill()) {
            (Some(it), _) => &it.kills,
            (None, Some(kill)) => std::slice::from_ref(kill),
            (None, None) => &record.kills,
        }
    }

    pub fn failure(&self, mutant: MutantId) -> Option<&Failure> {
        let record = self.record(mutant);
        match self.recollected(mutant) {
            Some(it) => it.failure.as_ref(),
            None if record.awaited_kill().is_some() => record.known.as_ref()?.failure(),
            None => record.failure.as_deref(),
        }
    }

    /// `None` if it was killed, or has tests left to meet.
    pub fn survival(&self, mutant: MutantId) -> Option<Survival> {
        if let Some(it) = self.recollected(mutant) {
            return it.survival.clone();
        }
        let record = self.record(mutant);
        if !self.is_surveyed() || !record.kills.is_empty() || self.next_leg(mutant).is_some() {
            return None;
        }
        Some(match record.strayed_in {
            _ if record.has_gap => Survival::NotJudged,
            Some(test) => Survival::Unnoticed {
                test,
                example: record.example.as_deref().cloned(),
            },
            None if self.covering_tests(mutant).is_empty() => Survival::NeverReached,
            None => Survival::SameValues,
        })
    }

    /// The passing tests that reach its location, in the order of [`Campaign::tests`].
    pub fn covering_tests(&self, mutant: MutantId) -> Vec<TestKey> {
        if let Some(it) = self.recollected(mutant) {
            return it.covering.to_vec();
        }
        let location = self.plan.list.mutant(mutant).location;
        let in_class = |class| {
            let Survey { reached, sets, .. } = self.survey(class);
            let found = reached.binary_search_by_key(&location, |it| it.0);
            self.tests_for(class, found.map_or(&[], |it| &sets[reached[it].1 as usize]))
        };
        let mut tests: Vec<_> = (0..self.roster.by_class.len()).flat_map(in_class).collect();
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    pub(super) fn tests_for(
        &self,
        class: usize,
        phases: &[Phase],
    ) -> impl Iterator<Item = TestKey> {
        let course = &self.survey(class).course;
        let tests = phases.iter().filter_map(|&phase| course.test_for(phase));
        tests.map(move |index| self.roster.by_class[class][index])
    }

    /// By key, fixtures too.
    pub fn all_tests(&self) -> &[JudgingTest] {
        let recollection = self.findings.recollection.as_ref();
        recollection.map_or(&self.roster.tests, |it| &it.tests)
    }

    pub fn test(&self, key: TestKey) -> &JudgingTest {
        &self.all_tests()[key.0 as usize]
    }

    /// In the order of the plan, without fixtures. There are none until every class has been surveyed.
    pub fn tests(&self) -> impl Iterator<Item = (TestKey, &JudgingTest)> {
        let tests = (0..).map(TestKey).zip(self.all_tests());
        tests.filter(|(_, test)| !test.is_fixture)
    }

    /// The tests that never kill, since they did not pass on the original.
    pub fn left_out(&self) -> impl Iterator<Item = &JudgingTest> {
        let tests = self.all_tests().iter();
        tests.filter(|test| test.outcome != Outcome::Passed)
    }

    /// With a note it is equivalent, unless a test kills it.
    pub fn mark(&mut self, mutant: MutantId, note: Option<String>) {
        match note {
            Some(note) => self.findings.marks.insert(mutant, note),
            None => self.findings.marks.remove(&mutant),
        };
    }

    pub fn note(&self, mutant: MutantId) -> Option<&str> {
        self.findings.marks.get(&mutant).map(String::as_str)
    }
}
