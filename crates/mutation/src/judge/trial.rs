//! One mutant's run through a test class, or through a part of one.

use jarlab_runner::{Event, Outcome, Runner, TestId, TestResult};
use rustc_hash::FxHashMap;

use super::course::{Course, Phase, timeout_after};
use super::messages::Killer;
use super::{Failure, Finding, JudgingTest};

const MAX_MESSAGE_BYTES: usize = 600;
const MAX_TRACE_LINES: usize = 8;

/// What holds for all the trials of a batch.
pub(super) struct Rules {
    pub course: Course,
    stops_at_kill: bool,
    indexes: FxHashMap<TestId, usize>,
    /// For a test that the original does not have, and for what runs between two tests.
    other_limits: [u64; 2],
}

impl Rules {
    pub fn new(course: Course, stops_at_kill: bool) -> Rules {
        let longest = |is_in_test: bool| {
            let phases = (0..course.clock.len() as u32).map(Phase);
            let phases = phases.filter(|phase| phase.is_in_test() == is_in_test);
            timeout_after(phases.map(|it| course.steps_in(it)).max().unwrap_or(0))
        };
        let ids = course.tests.iter().map(|test| test.id.clone());
        Rules {
            other_limits: [longest(true), longest(false)],
            indexes: ids.zip(0..).collect(),
            course,
            stops_at_kill,
        }
    }

    /// While the mutant is still on the course.
    pub fn limit(&self, phase: Phase) -> u64 {
        match phase.is_in_test() {
            true => self.course.limit(phase),
            false => self.other_limits[1],
        }
    }

    /// A mutant can change which tests there are. Of namesakes, only the end tells which it was.
    fn limit_of_test(&self, id: &TestId, phase: Phase) -> u64 {
        let expected = self.course.test_in(phase);
        match self.indexes.get(id) {
            Some(_) if expected.is_some_and(|it| it.id.0.starts_with(&id.0)) => self.limit(phase),
            Some(&index) => self.limit(Phase(2 * index as u32 + 1)),
            None => self.other_limits[0],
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
                self.course.enter(*phase, runner);
                runner.set_budget(self.limit_of_test(id, *phase), 0);
            }
            Event::Ended(test) => {
                runner.set_budget(self.limit(*phase), 0);
                self.note_kill(test, finding);
            }
            Event::ClassEnded(_) => return false,
            _ => {}
        }
        !self.stops_at_kill || finding.kills.is_empty()
    }

    fn note_kill(&self, test: &TestResult, finding: &mut Finding) {
        let index = self.indexes.get(&test.id).copied();
        let clean = index.map(|index| &self.course.tests[index]);
        let message = match (test.outcome, clean.and_then(|it| it.output.as_ref())) {
            _ if clean.is_some_and(|it| !it.passes) => return,
            (Outcome::Failed | Outcome::OverBudget, _) => test.message.clone(),
            (Outcome::Passed, Some(output)) if *output != test.output => {
                first_difference(output, &test.output)
            }
            _ => return,
        };
        finding.failure.get_or_insert_with(|| Failure {
            message: shortened(message),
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

fn shortened(mut text: String) -> String {
    if text.len() > MAX_MESSAGE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        text.push('…');
        text.shrink_to_fit();
    }
    text
}
