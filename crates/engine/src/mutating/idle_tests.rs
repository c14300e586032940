//! The tests that kill nothing, or nothing that no other test kills.

use super::{MutationResults, Survival, TestKey};
use crate::testing::Outcome;

/// Each list has only passing tests that reach some mutant, and only those of which the run proves it.
#[derive(Clone, Debug, PartialEq)]
pub struct IdleTests {
    pub kill_nothing: Vec<TestKey>,
    /// Whatever they kill, another test kills too.
    pub kill_nothing_of_their_own: Vec<TestKey>,
    /// False without the full matrix. More tests may then belong to either list.
    pub is_complete: bool,
}

impl IdleTests {
    /// `None` unless every mutant of the list has been judged.
    pub fn of(results: &MutationResults) -> Option<IdleTests> {
        let list = &results.list;
        if !results.has_judged_all() || results.mutants().len() < list.mutants.len() {
            return None;
        }
        let mut kills = vec![false; results.all_tests().len()];
        let mut may_be_only_killer = kills.clone();
        for killers in list.ids().map(|it| results.kills(it)) {
            for kill in killers {
                kills[kill.test.0 as usize] = true;
                may_be_only_killer[kill.test.0 as usize] |= killers.len() == 1;
            }
        }
        let reaches = results.tests_reaching(list.ids());
        let is_unjudged = |&it: &_| results.survival(it) == Some(Survival::NotJudged);
        let is_in_doubt = results.tests_reaching(list.ids().filter(is_unjudged));
        // Without the matrix, a killed mutant never meets the rest of its tests.
        let has_stopped_early = |&it: &_| !results.matrix && !results.kills(it).is_empty();
        let may_kill = results.tests_reaching(list.ids().filter(has_stopped_early));

        let passing = results.tests().filter(|it| it.1.outcome == Outcome::Passed);
        let idle = passing.map(|it| it.0).filter(|key| {
            let test = key.0 as usize;
            reaches[test] && !is_in_doubt[test] && !may_be_only_killer[test]
        });
        let (kill_nothing_of_their_own, kill_nothing) =
            idle.partition(|key| kills[key.0 as usize] || may_kill[key.0 as usize]);
        Some(IdleTests {
            kill_nothing,
            kill_nothing_of_their_own,
            is_complete: results.matrix,
        })
    }

    /// Both lists, each with a title and with what it means.
    pub fn groups(&self) -> [(String, &'static str, &[TestKey]); 2] {
        let title = |what: &str| match self.is_complete {
            true => format!("Tests that kill {what}"),
            false => format!("Tests known to kill {what}"),
        };
        let (useless, shared) = match self.is_complete {
            true => (
                "They pass on every mutant that they reach.",
                "Another test kills each mutant that one of these kills. That test may be in this list too, so do not remove them all.",
            ),
            false => (
                "They pass on every mutant that they reach. The full kill matrix may show more such tests.",
                "A test outside this list kills each mutant that these might kill. Only first killers are known, so the full kill matrix may show more such tests.",
            ),
        };
        [
            (title("nothing"), useless, &self.kill_nothing),
            (
                title("nothing of their own"),
                shared,
                &self.kill_nothing_of_their_own,
            ),
        ]
    }
}
