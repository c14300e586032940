//! One mutant's run through a test class, or through a part of one.

use jarlab_runner::{Allowance, Event, Outcome, Runner, TestId, TestResult, shortened};
use rustc_hash::FxHashMap;

use super::baseline::{Baseline, CURBED_STEPS, Phase};
use super::messages::Killer;
use super::{Failure, Finding, JudgingTest};

/// A mutant gets this many times the clean steps, plus [`TIMEOUT_CONSTANT`], and then [`OVERTIME_NANOS`].
const TIMEOUT_FACTOR: u64 = 10;
const TIMEOUT_CONSTANT: u64 = 10_000_000;
/// What HotSpot does in this time is never a timeout.
const OVERTIME_NANOS: u64 = 1_000_000_000;
/// In place of both, once it has used up an overtime. Its verdict is known by then, and it may hang in hundreds of tests.
const CONSTANT_AFTER_OVERTIME: u64 = 200_000;
/// Beyond twice the clean steps, before the first check for an endless loop.
const UNCHECKED_STEPS: u64 = 200_000;
const MAX_MESSAGE_BYTES: usize = 600;
const MAX_TRACE_LINES: usize = 8;

/// What holds for all the trials of a batch.
pub(super) struct KillRules {
    pub baseline: Baseline,
    stops_at_kill: bool,
    indexes: FxHashMap<TestId, usize>,
    /// In clean steps. The first stands for a test that the original does not have.
    longest_test: u64,
    longest_between_tests: u64,
}

impl KillRules {
    pub fn new(baseline: Baseline, stops_at_kill: bool) -> KillRules {
        let longest = |is_in_test: bool| {
            let phases = (0..baseline.clock.len() as u32).map(Phase);
            let phases = phases.filter(|phase| phase.is_in_test() == is_in_test);
            phases.map(|it| baseline.steps_in(it)).max().unwrap_or(0)
        };
        let ids = baseline.tests.iter().map(|test| test.id.clone());
        KillRules {
            longest_test: longest(true),
            longest_between_tests: longest(false),
            indexes: ids.zip(0..).collect(),
            baseline,
            stops_at_kill,
        }
    }

    /// What a mutant may spend in a phase of the baseline.
    pub fn limit(&self, phase: Phase, finding: &Finding) -> Allowance {
        match self.baseline.test_in(phase) {
            Some(test) if test.is_curbed => Allowance::of_steps(CURBED_STEPS),
            Some(_) => self.allowance(self.baseline.steps_in(phase), finding),
            None => self.allowance(self.longest_between_tests, finding),
        }
    }

    /// A mutant can change which tests there are. Of namesakes, only the end tells which it was.
    fn limit_of_test(&self, id: &TestId, phase: Phase, finding: &Finding) -> Allowance {
        let expected = self.baseline.test_in(phase);
        match self.indexes.get(id) {
            Some(_) if expected.is_some_and(|it| it.id.0.starts_with(&id.0)) => {
                self.limit(phase, finding)
            }
            Some(&index) => self.limit(Phase(2 * index as u32 + 1), finding),
            None => self.allowance(self.longest_test, finding),
        }
    }

    fn allowance(&self, clean_steps: u64, finding: &Finding) -> Allowance {
        let steps = clean_steps.saturating_mul(TIMEOUT_FACTOR);
        match finding.has_used_overtime {
            true => Allowance::of_steps(steps.saturating_add(CONSTANT_AFTER_OVERTIME)),
            false => Allowance {
                steps: steps.saturating_add(TIMEOUT_CONSTANT),
                overtime_nanos: self.baseline.slept_nanos.saturating_add(OVERTIME_NANOS),
                unchecked_steps: clean_steps
                    .saturating_mul(2)
                    .saturating_add(UNCHECKED_STEPS),
            },
        }
    }

    /// Follows an event of a mutant's run. False once the class has no more to say of the mutant.
    pub fn hear(
        &self,
        event: &Event,
        phase: &mut Phase,
        finding: &mut Finding,
        runner: &mut Runner,
    ) -> bool {
        *phase = phase.after(event).unwrap_or(*phase);
        match event {
            Event::Started(id) => {
                self.baseline.enter(*phase, runner);
                runner.set_budget(self.limit_of_test(id, *phase, finding), 0);
            }
            Event::Ended(test) => {
                self.note_kill(test, finding);
                finding.has_used_overtime |=
                    runner.has_used_overtime() && !finding.kills.is_empty();
                runner.set_budget(self.limit(*phase, finding), 0);
            }
            Event::ClassEnded(_) => return false,
            _ => {}
        }
        !self.stops_at_kill || finding.kills.is_empty()
    }

    fn note_kill(&self, test: &TestResult, finding: &mut Finding) {
        let index = self.indexes.get(&test.id).copied();
        let clean = index.map(|index| &self.baseline.tests[index]);
        let message = match (test.outcome, clean.and_then(|it| it.output.as_ref())) {
            _ if clean.is_some_and(|it| !it.passes) => return,
            (Outcome::Failed | Outcome::OverBudget, _) => test.message.clone(),
            (Outcome::Unsupported, _) => return finding.has_gap = true,
            (Outcome::Passed, Some(output)) if *output != test.output => {
                first_difference(output, &test.output)
            }
            _ => return,
        };
        finding.failure.get_or_insert_with(|| Failure {
            message: shortened(message, MAX_MESSAGE_BYTES),
            trace: test
                .trace
                .lines()
                .take(MAX_TRACE_LINES)
                .map(|it| format!("{it}\n"))
                .collect(),
        });
        let fixture = || JudgingTest {
            outcome: Outcome::Passed,
            message: String::new(),
            steps: 0,
            is_fixture: true,
            ..test.into()
        };
        let killer = index.map_or_else(
            || Killer::Fixture(fixture().into()),
            |it| Killer::Test(it as u32),
        );
        finding
            .kills
            .push((killer, test.outcome == Outcome::OverBudget));
    }
}

fn first_difference(expected: &str, found: &str) -> String {
    let [expected, found] =
        [expected, found].map(|it| it.split_inclusive('\n').collect::<Vec<_>>());
    let same = expected
        .iter()
        .zip(&found)
        .take_while(|(a, b)| a == b)
        .count();
    let [expected, found] = [expected, found].map(|lines| {
        let line = lines
            .get(same)
            .map(|it| it.strip_suffix('\n').unwrap_or(it));
        line.map_or("nothing".to_owned(), |line| format!("<{line}>"))
    });
    format!(
        "Its output differs in line {}: the original prints {expected}, and the mutant {found}.",
        same + 1
    )
}
