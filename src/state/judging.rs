//! Starting and ending the judging. It goes on from the verdicts that still hold, unless the user discards them.

use jarlab_engine::keeping::Conditions;
use jarlab_engine::testing::TestSettings;
use leptos::prelude::*;

use super::{Lab, Phase};

impl Lab {
    /// Starts afresh. The tests run under the settings of the Tests view.
    pub fn run_mutants(self) {
        self.run_mutants_under(self.testing.settings.get_untracked());
    }

    /// Judges what has no verdict yet under the settings of the Tests view.
    pub fn judge_mutants(self) {
        self.judge_under(self.testing.settings.get_untracked());
    }

    fn run_mutants_under(self, tests: TestSettings) {
        if let Some((files, roles)) = self.inputs() {
            let conditions = Conditions {
                roles,
                tests,
                mutants: self.mutating.settings.get_untracked(),
                edits: self.stamps(),
            };
            self.mutating.start(files, conditions);
        }
    }

    fn judge_under(self, tests: TestSettings) {
        let mutating = self.mutating;
        if mutating.awaited.read_untracked().is_some() {
            return;
        }
        if !untrack(|| mutating.has_verdicts()) || mutating.conditions.read_value().tests != tests {
            return self.run_mutants_under(tests);
        }
        if mutating.wants_matrix.get_untracked() {
            mutating.go_on_to_matrix();
        }
        mutating.resume();
    }

    /// Those of the finished test run, if the campaign has others: its kills then say nothing of those profiles.
    fn unmatched_test_settings(self) -> Option<TestSettings> {
        let has_run = matches!(*self.testing.phase.read(), Phase::Finished(_));
        let settings = has_run.then(|| self.testing.results.read_untracked().plan.settings.clone());
        settings.filter(|it| *it != self.mutating.conditions.read_value().tests)
    }

    pub fn has_kill_matrix(self) -> bool {
        self.mutating.has_matrix() && self.unmatched_test_settings().is_none()
    }

    /// Computes the full kill matrix, unless it is there or on its way.
    pub fn need_kill_matrix(self) {
        let mutating = self.mutating;
        mutating.wants_matrix.set(true);
        untrack(|| match self.unmatched_test_settings() {
            Some(settings) => self.judge_under(settings),
            None if mutating.has_verdicts() => {
                self.judge_under(mutating.conditions.get_value().tests)
            }
            None if mutating.phase.read().is_busy() => {}
            None => self.judge_mutants(),
        });
    }

    /// An edited test runs under Tests too, and ends there as well.
    pub fn cancel_judging(self) {
        self.mutating.cancel();
        if self.testing.is_following_edits() {
            self.testing.cancel();
        }
    }

    /// An edited test runs on the judges too, and ends there as well.
    pub fn cancel_tests(self) {
        if self.testing.is_following_edits() && self.mutating.phase.read_untracked().is_busy() {
            self.mutating.cancel();
        }
        self.testing.cancel();
    }
}
