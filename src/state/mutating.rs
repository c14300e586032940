//! A run of the tests on the mutants. The campaign says what to do, and a pool of workers does it.

use std::collections::BTreeMap;
use std::time::Duration;

use jarlab_engine::mutating::{
    Campaign, MutantId, MutantList, MutantSettings, MutationPlan, Report, RunSettings, Verdict,
};
use jarlab_engine::testing::TestSettings;
use jarlab_web::{TestMessage, TestReply, encode_reply};
use leptos::prelude::*;

use super::browsing::{Browsing, ListState};
use super::pool::{BREAKDOWN, Job, Phase, Pool, Supplies, now};

/// After so many breakdowns with no task ended between them, no one mutant is to blame.
const MOST_BREAKDOWNS: u32 = 20;
/// Before this, a guess at the time left is a wild one.
const LEAST_SHARE: f64 = 0.01;
const LEAST_SECONDS: f64 = 2.0;

#[derive(Default)]
struct Run {
    /// By seat.
    is_working: Vec<bool>,
    breakdowns: u32,
    /// Moves on by the length of each pause.
    started_at: f64,
    paused_at: f64,
    /// The seconds and the share of the judging at which the survey ended.
    surveyed_at: Option<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub struct Mutating {
    /// Those of the list and of the campaign. [`Mutating::configure`] changes them.
    pub settings: RwSignal<MutantSettings>,
    /// For the next run.
    pub wants_matrix: RwSignal<bool>,
    /// The notes of the mutants marked as equivalent, by the ids that outlive a run.
    pub marks: RwSignal<BTreeMap<String, String>>,
    pub phase: RwSignal<Phase>,
    /// Empty until a run has its plan.
    pub campaign: RwSignal<Campaign>,
    /// Those under which the campaign runs its tests.
    pub(super) test_settings: StoredValue<TestSettings>,
    pub downloads: RwSignal<u32>,
    pub browsing: Browsing,
    pool: Pool,
    run: StoredValue<Run>,
}

impl Mutating {
    pub(super) fn new(supplies: Supplies) -> Mutating {
        let pool = Pool::new(supplies);
        Mutating {
            settings: RwSignal::default(),
            wants_matrix: RwSignal::default(),
            marks: RwSignal::default(),
            phase: RwSignal::default(),
            campaign: RwSignal::default(),
            test_settings: StoredValue::default(),
            downloads: pool.downloads,
            browsing: Browsing::new(supplies),
            pool,
            run: StoredValue::default(),
        }
    }

    /// For a new project.
    pub(super) fn reset_choices(self) {
        self.settings.set(MutantSettings::default());
        self.wants_matrix.set(false);
        self.marks.set(BTreeMap::new());
    }

    /// The list and the verdicts no longer describe the project.
    pub(super) fn forget(self) {
        self.discard_verdicts();
        self.browsing.close(ListState::Unasked);
        self.browsing.list.set(None);
    }

    pub fn discard_verdicts(self) {
        self.end(Phase::NotRun);
        self.pool.close();
        self.campaign.set(Campaign::default());
    }

    /// Other settings make other mutants, so the verdicts go.
    pub fn configure(self, change: impl FnOnce(&mut MutantSettings)) {
        self.discard_verdicts();
        self.browsing.close(ListState::Unasked);
        self.settings.update(change);
    }

    pub(super) fn start(self, opening: TestMessage) {
        self.discard_verdicts();
        self.phase.set(Phase::Starting);
        self.run.set_value(Run {
            started_at: now(),
            ..Run::default()
        });
        self.pool.open(self, opening);
    }

    pub fn pause(self) {
        if *self.phase.read_untracked() == Phase::Running {
            self.run.write_value().paused_at = now();
            self.end(Phase::Paused);
        }
    }

    pub fn resume(self) {
        if *self.phase.read_untracked() == Phase::Paused {
            self.run
                .update_value(|run| run.started_at += now() - run.paused_at);
            self.work();
        }
    }

    pub fn cancel(self) {
        self.end(Phase::Cancelled);
    }

    /// Whether the campaign has ended, with every test's word on every mutant.
    pub(super) fn has_matrix(self) -> bool {
        matches!(*self.phase.read(), Phase::Finished(_)) && self.campaign.read().settings.matrix
    }

    /// Whether the campaign is about these mutants.
    pub fn has_campaign(self, list: &MutantList) -> bool {
        self.browsing.is_current(list) && !self.campaign.read().plan.list.mutants.is_empty()
    }

    /// For each mutant of the list.
    pub fn verdicts(self, list: &MutantList) -> Vec<Option<Verdict>> {
        if self.has_campaign(list) {
            let campaign = self.campaign.read();
            let ids = campaign.plan.list.ids();
            return ids.map(|id| campaign.verdict(id)).collect();
        }
        let marks = self.marks.read();
        let is_marked = list.mutants.iter().map(|it| marks.contains_key(&it.id));
        is_marked
            .map(|it| it.then_some(Verdict::Equivalent))
            .collect()
    }

    /// As equivalent, with a note. `None` takes the mark away.
    pub fn mark(self, list: &MutantList, mutant: MutantId, note: Option<String>) {
        if untrack(|| self.has_campaign(list)) {
            self.campaign.write().mark(mutant, note.clone());
        }
        let id = &list.mutant(mutant).id;
        match note {
            Some(note) => self.marks.write().insert(id.clone(), note),
            None => self.marks.write().remove(id),
        };
    }

    /// `None` while it is too early to tell.
    pub fn seconds_left(self) -> Option<f64> {
        let share = self.campaign.read().progress().share;
        let (seconds_before, share_before) = self.run.read_value().surveyed_at?;
        let (spent, done) = (self.seconds() - seconds_before, share - share_before);
        (done >= LEAST_SHARE && spent >= LEAST_SECONDS).then(|| spent * (1.0 - share) / done)
    }

    fn seconds(self) -> f64 {
        now() - self.run.read_value().started_at
    }

    fn begin(self, plan: MutationPlan) {
        let settings = RunSettings {
            matrix: self.wants_matrix.get_untracked(),
            ..RunSettings::default()
        };
        let mut campaign = Campaign::new(plan, settings);
        let marks = self.marks.read_untracked();
        for id in campaign.plan.list.ids() {
            if let Some(note) = marks.get(&campaign.plan.list.mutant(id).id) {
                campaign.mark(id, Some(note.clone()));
            }
        }
        self.campaign.set(campaign);
        self.work();
    }

    fn work(self) {
        self.phase.set(Phase::Running);
        let mutants = self.campaign.read_untracked().plan.list.mutants.len();
        self.pool.fill(self, mutants.max(1));
        self.run.write_value().is_working = vec![false; self.pool.size()];
        self.hand_out();
    }

    fn end(self, phase: Phase) {
        self.pool.dismiss();
        let seats = std::mem::take(&mut self.run.write_value().is_working);
        let mut campaign = self.campaign.write();
        (0..seats.len())
            .filter(|&seat| seats[seat])
            .for_each(|seat| campaign.recall(seat));
        drop(campaign);
        self.phase.set(phase);
    }

    fn is_running(self) -> bool {
        *self.phase.read_untracked() == Phase::Running
    }

    /// Offers work to every idle seat, since the end of one task can make several others.
    fn hand_out(self) {
        if !self.is_running() {
            return;
        }
        for (seat, is_working) in self.run.write_value().is_working.iter_mut().enumerate() {
            if !*is_working && let Some(task) = self.campaign.write_untracked().next_task(seat) {
                *is_working = true;
                self.pool
                    .send(seat, &TestMessage::Judge(encode_reply(&task)));
            }
        }
        if self.campaign.read_untracked().is_finished() {
            self.end(Phase::Finished(self.seconds()));
        }
    }

    fn record(self, seat: usize, report: Report) {
        match report {
            _ if !self.is_running() => {}
            Report::NeedsPacks(names) => self.pool.supply(self, seat, names),
            Report::Refused(reason) => self.stop(reason),
            Report::Done => {
                self.campaign.write_untracked().add(seat, report);
                self.run
                    .update_value(|run| (run.is_working[seat], run.breakdowns) = (false, 0));
                self.hand_out();
            }
            report => self.campaign.write_untracked().add(seat, report),
        }
    }

    fn replace(self, seat: usize) {
        self.run.write_value().breakdowns += 1;
        if !self.is_running() || self.run.read_value().breakdowns > MOST_BREAKDOWNS {
            return self.stop(BREAKDOWN.to_owned());
        }
        if std::mem::take(&mut self.run.write_value().is_working[seat]) {
            self.campaign.write_untracked().abandon(seat);
        }
        self.pool.seat(self, seat);
        self.hand_out();
    }
}

impl Job for Mutating {
    const REFRESH: Duration = Duration::from_millis(250);

    fn receive(self, seat: usize, reply: Option<TestReply>) {
        match reply {
            Some(TestReply::Refused(reason)) => self.stop(reason),
            Some(TestReply::PlannedJudging(plan)) => self.begin(*plan),
            Some(TestReply::Reports(reports)) => reports
                .into_iter()
                .for_each(|report| self.record(seat, report)),
            Some(_) => {}
            None => self.replace(seat),
        }
    }

    fn stop(self, reason: String) {
        self.end(Phase::Stopped(reason));
    }

    fn refresh(self) {
        let progress = self.campaign.read_untracked().progress();
        if self.is_running() && progress.surveyed == progress.test_classes {
            let moment = (self.seconds(), progress.share);
            self.run.write_value().surveyed_at.get_or_insert(moment);
        }
        self.campaign.notify();
    }
}
