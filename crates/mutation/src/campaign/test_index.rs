//! Gives each test one key, however many test classes run it.

use jarlab_runner::TestId;
use rustc_hash::FxHashMap;

use crate::TestKey;
use crate::judge::{JudgingTest, Survey};

#[derive(Debug, Default)]
pub(super) struct TestIndex {
    keys: FxHashMap<TestId, TestKey>,
    /// By class, and by test of its survey.
    pub by_class: Vec<Vec<TestKey>>,
}

impl TestIndex {
    /// Also gives the tests by their keys, which is in the order of the plan.
    pub fn of(surveys: &[Survey]) -> (TestIndex, Vec<JudgingTest>) {
        let (mut index, mut tests) = (TestIndex::default(), Vec::new());
        for survey in surveys {
            let keys = survey.tests.iter().map(|it| index.add(it, &mut tests));
            let keys = keys.collect();
            index.by_class.push(keys);
        }
        (index, tests)
    }

    pub fn key(&self, id: &TestId) -> Option<TestKey> {
        self.keys.get(id).copied()
    }

    /// Two suite classes can have one member. Its worse outcome counts.
    pub fn add(&mut self, test: &JudgingTest, tests: &mut Vec<JudgingTest>) -> TestKey {
        let key = *self.keys.entry(test.id.clone()).or_insert_with(|| {
            tests.push(test.clone());
            TestKey(tests.len() as u32 - 1)
        });
        let known = &mut tests[key.0 as usize];
        if test.outcome < known.outcome {
            known.clone_from(test);
        }
        key
    }
}
