//! How a test class runs on the original. The machine is deterministic, so every later run does the same
//! until a mutant infects the state: until it does something else than the original.

use jarlab_runner::{Event, Runner, TestId, test_allowance};
use serde::{Deserialize, Serialize};

/// What a test gets that was over its budget in the clean run, so that no later run waits for it.
pub const CURBED_STEPS: u64 = 100_000;

/// Counts the stretches of a class's run: `2k` lies before its test `k`, and `2k + 1` is that test.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Phase(pub u32);

impl Phase {
    /// The test that is running, or that comes next.
    pub fn test(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_in_test(self) -> bool {
        self.0 % 2 == 1
    }

    /// `None` if the event neither starts nor ends a test. A skipped one ends without starting.
    pub fn after(self, event: &Event) -> Option<Phase> {
        match event {
            Event::Started(_) => Some(Phase(self.0 | 1)),
            Event::Ended(_) => Some(Phase((self.0 | 1) + 1)),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct BaselineTest {
    pub id: TestId,
    /// Only a test that passes on the original can kill.
    pub passes: bool,
    pub is_curbed: bool,
    /// Whether garbage is collected as it starts, which keeps forks small.
    pub collects: bool,
    /// What a test program printed.
    pub output: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub tests: Vec<BaselineTest>,
    /// The steps before each phase, and then those of the whole class.
    pub clock: Vec<u64>,
    /// The time in which all threads waited, in the whole class.
    pub slept_nanos: u64,
    /// The locations whose mutants take their own class files here, since the tests rewrite their methods. Sorted.
    pub rewritten: Vec<u32>,
}

impl Baseline {
    /// A class without tests may have a factory that checks, and yields none.
    pub fn can_kill(&self) -> bool {
        self.tests.is_empty() || self.tests.iter().any(|test| test.passes)
    }

    pub fn total_steps(&self) -> u64 {
        self.clock.last().copied().unwrap_or(0)
    }

    pub fn steps_before(&self, phase: Phase) -> u64 {
        let steps = self.clock.get(phase.0 as usize).copied();
        steps.unwrap_or_else(|| self.total_steps())
    }

    pub fn steps_in(&self, phase: Phase) -> u64 {
        self.steps_before(Phase(phase.0 + 1)) - self.steps_before(phase)
    }

    pub fn test_in(&self, phase: Phase) -> Option<&BaselineTest> {
        self.tests.get(phase.test()).filter(|_| phase.is_in_test())
    }

    /// The passing test that has most to do with a phase: a set-up belongs to the next one, a tear-down to the last.
    pub fn test_for(&self, phase: Phase) -> Option<usize> {
        let passes = |&index: &usize| self.tests.get(index).is_some_and(|test| test.passes);
        match phase.is_in_test() {
            true => Some(phase.test()).filter(passes),
            false => (phase.test()..self.tests.len())
                .chain((0..phase.test()).rev())
                .find(passes),
        }
    }

    /// For the first of the phases that has one.
    pub fn first_test(&self, mut phases: impl Iterator<Item = Phase>) -> Option<u32> {
        phases.find_map(|it| self.test_for(it)).map(|it| it as u32)
    }

    /// Does at the start of a phase what the clean run did.
    pub fn enter(&self, phase: Phase, runner: &mut Runner) {
        let test = self.test_in(phase);
        prepare(
            runner,
            test.is_some_and(|it| it.collects),
            test.is_some_and(|it| it.is_curbed),
        );
    }

    /// Gives the phase the budget that it had in the clean run.
    pub fn allow(&self, phase: Phase, runner: &mut Runner) {
        prepare(
            runner,
            false,
            self.test_in(phase).is_some_and(|it| it.is_curbed),
        );
    }
}

pub fn prepare(runner: &mut Runner, collects: bool, is_curbed: bool) {
    if collects {
        runner.collect_young_garbage();
    }
    let budget = runner.suite.settings.step_budget;
    let steps = if is_curbed {
        budget.min(CURBED_STEPS)
    } else {
        budget
    };
    runner.set_budget(test_allowance(steps), 0);
}
