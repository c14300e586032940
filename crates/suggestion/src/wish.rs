//! What a search needs to know of a mutation run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jarlab_mutation::{MutantId, MutationResults, Survival, TestKey};
use jarlab_runner::TestId;
use serde::{Deserialize, Serialize};

/// Each has to run once more, to be recorded.
const MOST_CLASSES: usize = 3;
const MOST_TESTS_OF_A_CLASS: usize = 400;

/// A mutant that a test is wanted for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub mutant: MutantId,
    /// Test classes with dots, each with the tests to start from. The most promising come first.
    pub(crate) tests: Vec<(String, Vec<TestId>)>,
}

impl Wish {
    pub fn of(results: &MutationResults, mutant: MutantId) -> Wish {
        let infected = match results.survival(mutant) {
            Some(Survival::Unnoticed { test, .. }) => Some(test),
            _ => None,
        };
        let mut by_class = BTreeMap::<&str, Vec<TestKey>>::new();
        for key in nearest_tests(results, mutant) {
            let class = by_class.entry(&results.test(key).class).or_default();
            class.insert(
                if Some(key) == infected {
                    0
                } else {
                    class.len()
                },
                key,
            );
        }
        let subject = jarlab_program::names::simple_name(&results.list.class(mutant).name);
        let mut classes = Vec::from_iter(by_class);
        classes.sort_by_key(|(name, tests)| {
            let has_infected = tests.first().copied() == infected;
            Reverse((has_infected, name.contains(subject), tests.len()))
        });
        let named = |(class, tests): (&str, Vec<TestKey>)| {
            let tests = tests.into_iter().take(MOST_TESTS_OF_A_CLASS);
            let ids = tests.map(|it| results.test(it).id.clone());
            (class.to_owned(), ids.collect())
        };
        Wish {
            mutant,
            tests: classes.into_iter().take(MOST_CLASSES).map(named).collect(),
        }
    }
}

/// The tests that reach the mutant, or else those that reach its nearest neighbour in the class.
fn nearest_tests(results: &MutationResults, mutant: MutantId) -> Vec<TestKey> {
    let mut neighbours = Vec::from_iter(results.list.class(mutant).mutants.clone());
    neighbours.sort_by_key(|it| it.abs_diff(mutant.0));
    let mut covering = (neighbours.into_iter()).map(|it| results.covering_tests(MutantId(it)));
    covering.find(|it| !it.is_empty()).unwrap_or_default()
}
