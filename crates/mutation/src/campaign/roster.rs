//! The tests of all the surveys, each once.

use jarlab_runner::{Outcome, TestId};
use rustc_hash::FxHashMap;

use crate::TestKey;
use crate::judge::{JudgingTest, Survey};

#[derive(Debug, Default)]
pub(super) struct Roster {
    /// In the order of the plan, and then the fixtures.
    pub tests: Vec<JudgingTest>,
    keys: FxHashMap<TestId, TestKey>,
    /// By class, and by test of its survey.
    pub by_class: Vec<Vec<TestKey>>,
}

impl Roster {
    /// Two suite classes can have one member. It has to pass in both, and the surveys are told.
    pub fn of(surveys: &mut [Option<Survey>], fixtures: &[JudgingTest]) -> Roster {
        let mut roster = Roster::default();
        for survey in surveys.iter().flatten() {
            let keys = survey.tests.iter().map(|it| roster.enrol(it)).collect();
            roster.by_class.push(keys);
        }
        for (survey, keys) in surveys.iter_mut().flatten().zip(&roster.by_class) {
            for (test, key) in survey.course.tests.iter_mut().zip(keys) {
                test.passes = roster.tests[key.0 as usize].outcome == Outcome::Passed;
            }
        }
        for fixture in fixtures {
            roster.enrol(fixture);
        }
        roster
    }

    pub fn key(&self, id: &TestId) -> Option<TestKey> {
        self.keys.get(id).copied()
    }

    pub fn enrol(&mut self, test: &JudgingTest) -> TestKey {
        let key = *self.keys.entry(test.id.clone()).or_insert_with(|| {
            self.tests.push(test.clone());
            TestKey(self.tests.len() as u32 - 1)
        });
        let known = &mut self.tests[key.0 as usize];
        if test.outcome < known.outcome {
            known.clone_from(test);
        }
        key
    }
}
