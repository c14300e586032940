//! Judges with the test classes that are surveyed, while other workers still survey the last ones.
//!
//! The routes are only provisional then, so no mutant gets a verdict from them. Each finding is put aside, and the final
//! routes take it up like one from the cache. So a head start changes only the order of the work.

use super::Campaign;
use super::reuse::add_known;
use crate::judge::Finding;

impl Campaign {
    /// For a worker that has nothing else to do.
    pub(super) fn take_head_start(&mut self) {
        let is_due = self.surveyed > 0 && !self.is_surveyed() && self.head_start.is_none();
        if is_due && self.settings.shortcuts && !self.has_urgent_work() {
            self.head_start = Some(self.known.clone());
            self.begin_judging();
        }
    }

    pub(super) fn put_aside(&mut self, class: usize, finding: &Finding) {
        if self.head_start.is_some() {
            let known = self.as_known(class, finding.clone());
            add_known(self.head_start.get_or_insert_default(), class, known);
        }
    }

    /// Makes the routes again, since a survey has ended.
    pub(super) fn renew_routes(&mut self) {
        if let Some(aside) = &self.head_start {
            self.known = aside.clone();
        }
        if self.is_surveyed() {
            self.head_start = None;
        }
        let earlier = self.baselines.clone();
        self.begin_judging();
        // A test that has failed in another class can kill no more, which the tasks under way were not told.
        for task in self.seats.values_mut().chain(&mut self.backlog) {
            if earlier.get(task.class) != self.baselines.get(task.class) {
                task.mutants.clear();
            }
        }
        self.backlog
            .retain(|it| it.awaits_survey() || !it.mutants.is_empty());
    }
}
