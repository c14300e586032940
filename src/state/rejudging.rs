//! Keeps the verdicts true to edited tests, on judges that stay warm between the edits.

use jarlab_engine::editing::Applied;
use jarlab_engine::mutating::{MutationPlan, Verdict};
use jarlab_engine::testing::{Outcome, TestClass, TestId, outermost};
use jarlab_web::{Dropped, TestMessage};
use leptos::prelude::*;

use super::mutating::News;
use super::{Mutating, Phase};

#[derive(Clone, Copy, Default)]
pub struct Rejudging {
    /// By mutant, as they were before the latest edit. They stand in for those that are being judged again.
    pub earlier: RwSignal<Vec<Option<Verdict>>>,
    /// The tests that were running on the original when the run was last ended.
    pub interrupted: RwSignal<Vec<TestId>>,
    /// How many judges are still warming up.
    pub rehearsals: RwSignal<usize>,
    /// Whether the judges outlast a finished run.
    pub(super) stays_warm: StoredValue<bool>,
}

impl Mutating {
    /// Takes back what the affected test classes have found, and judges that again. Needs a campaign.
    pub(super) fn take_edits(self, files: Vec<Dropped>, edits: &Applied, shown: Option<String>) {
        self.note_earlier_verdicts();
        self.recall_seats();
        self.forget_stale(edits);
        self.campaign.update(|campaign| {
            let list = &campaign.plan.list;
            campaign.favour(
                list.ids()
                    .find(|&id| Some(&list.mutant(id).id) == shown.as_ref()),
            );
        });
        let conditions = self.conditions.get_value();
        let (roles, tests) = (conditions.roles, conditions.tests);
        let renewal = TestMessage::Renew(files.clone(), roles.clone(), tests.clone());
        let opening = TestMessage::OpenJudge(files, roles, conditions.mutants, tests);
        self.opening.set_value(Some(opening.clone()));
        self.rejudging.rehearsals.set(0);
        self.start_stopwatch();
        self.phase.set(Phase::Starting);
        match self.pool.size() {
            0 => self.pool.open(self, opening),
            _ => self.pool.renew(opening, &renewal),
        }
    }

    pub(super) fn forget_stale(self, edits: &Applied) {
        let mut conditions = self.conditions.write_value();
        let affected = edits.affected_since(&conditions.edits, &conditions.roles);
        conditions.edits = edits.stamps(&conditions.roles);
        self.campaign.write().forget(&affected);
        self.serial.update_value(|serial| *serial += 1);
        self.news.set_value(News::Progress);
    }

    fn note_earlier_verdicts(self) {
        let (campaign, earlier) = (self.campaign.read_untracked(), self.rejudging.earlier);
        let mut before = earlier.get_untracked().into_iter();
        let verdict = |id| campaign.verdict(id).or(before.next().flatten());
        earlier.set(campaign.plan.list.ids().map(verdict).collect());
    }

    /// Each judge answers alike, so the first will do.
    pub(super) fn hear_renewal(self, classes: Vec<TestClass>, notes: Vec<String>) {
        if *self.phase.read_untracked() == Phase::Starting {
            let list = self.campaign.read_untracked().plan.list.clone();
            self.begin(MutationPlan {
                list,
                classes,
                notes,
            });
        }
    }

    /// Has the judges ready for an edit to this test class, until [`Mutating::cool_down`].
    pub(super) fn warm_up(self, class: &str) {
        self.rejudging.stays_warm.set_value(true);
        let is_idle = self.pool.size() == 0 && !self.phase.read_untracked().is_busy();
        let opening = self.opening.get_value().filter(|_| is_idle);
        let Some((opening, class)) = opening.zip(self.class_to_rehearse(class)) else {
            return;
        };
        self.pool.prepare(opening, move |outcome| {
            if outcome.is_ok() {
                self.pool.fill(self, usize::MAX);
                self.rejudging.rehearsals.set(self.pool.size());
                let rehearsal = TestMessage::Rehearse(class);
                (0..self.pool.size()).for_each(|seat| self.pool.send(seat, &rehearsal));
            }
        });
    }

    /// In place of one that has not run or has an endless test, that of the lightest test.
    fn class_to_rehearse(self, wanted: &str) -> Option<String> {
        let campaign = self.campaign.read_untracked();
        let endless = (campaign.left_out()).filter(|it| it.outcome == Outcome::OverBudget);
        let endless = Vec::from_iter(endless.map(|it| outermost(&it.class)));
        let tests = campaign.tests().filter(|(_, test)| {
            test.outcome == Outcome::Passed && !endless.contains(&outermost(&test.class))
        });
        let best = tests.min_by_key(|(_, test)| (outermost(&test.class) != wanted, test.steps))?;
        Some(outermost(&best.1.class).to_owned())
    }

    pub(super) fn cool_down(self) {
        self.rejudging.stays_warm.set_value(false);
        if !self.phase.read_untracked().is_busy() {
            self.dismiss();
        }
    }
}
