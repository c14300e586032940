//! All that a campaign has learnt, and what it says of each mutant.

use std::collections::BTreeMap;

use jarlab_runner::Outcome;
use serde::{Deserialize, Serialize};

use super::Campaign;
use crate::judge::{Failure, JudgingTest, Phase, Survey};
use crate::{Example, Kill, MutantId, Survival, Tally, TestKey, Verdict};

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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// How many test classes of its route it has met.
    pub legs: u32,
    pub kills: Vec<Kill>,
    pub failure: Option<Box<Failure>>,
    pub example: Option<Box<Example>>,
    /// Workers broke down on it in one of them.
    pub has_gap: bool,
}

impl Campaign {
    fn record(&self, mutant: MutantId) -> &Record {
        &self.findings.records[mutant.0 as usize]
    }

    /// `None` until it is known.
    pub fn verdict(&self, mutant: MutantId) -> Option<Verdict> {
        let is_covered = || self.covered[self.plan.list.mutant(mutant).location as usize];
        Some(match self.kills(mutant).first() {
            Some(kill) if kill.timed_out => Verdict::Timeout,
            Some(_) => Verdict::Killed,
            None if self.findings.marks.contains_key(&mutant) => Verdict::Equivalent,
            None if !self.is_surveyed() || self.next_leg(mutant).is_some() => return None,
            None if is_covered() => Verdict::Survived,
            None => Verdict::NotCovered,
        })
    }

    pub fn tally(&self, mutants: impl Iterator<Item = MutantId>) -> Tally {
        mutants.map(|mutant| self.verdict(mutant)).collect()
    }

    /// The first is its killer. The rest are there only with the full matrix.
    pub fn kills(&self, mutant: MutantId) -> &[Kill] {
        &self.record(mutant).kills
    }

    pub fn failure(&self, mutant: MutantId) -> Option<&Failure> {
        self.record(mutant).failure.as_deref()
    }

    /// `None` if it was killed, or has tests left to meet.
    pub fn survival(&self, mutant: MutantId) -> Option<Survival> {
        let record = self.record(mutant);
        if !self.is_surveyed() || !record.kills.is_empty() || self.next_leg(mutant).is_some() {
            return None;
        }
        let first_stray = self.routes.of(mutant).iter().find_map(|leg| {
            let class = leg.class as usize;
            self.tests_for(class, leg.phases(self.survey(class))).next()
        });
        Some(match first_stray {
            _ if record.has_gap => Survival::NotJudged,
            Some(test) => Survival::Unnoticed {
                test: Some(test),
                example: record.example.as_deref().cloned(),
            },
            None if self.covering_tests(mutant).is_empty() => Survival::NeverReached,
            None => Survival::SameValues,
        })
    }

    /// The passing tests that reach its location, in the order of [`Campaign::tests`].
    pub fn covering_tests(&self, mutant: MutantId) -> Vec<TestKey> {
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

    pub fn test(&self, key: TestKey) -> &JudgingTest {
        &self.roster.tests[key.0 as usize]
    }

    /// In the order of the plan, without fixtures. There are none until every class has been surveyed.
    pub fn tests(&self) -> impl Iterator<Item = (TestKey, &JudgingTest)> {
        let tests = (0..).map(TestKey).zip(&self.roster.tests);
        tests.filter(|(_, test)| !test.is_fixture)
    }

    /// The tests that never kill, since they did not pass on the original.
    pub fn left_out(&self) -> impl Iterator<Item = &JudgingTest> {
        let tests = self.roster.tests.iter();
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
