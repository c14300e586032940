//! A run of the tests on the mutants. The campaign says what to do, and a pool of workers does it.

use std::sync::Arc;
use std::time::Duration;

use jarlab_engine::keeping::{Conditions, Mark, Marks, Verdicts};
use jarlab_engine::mutating::{
    Campaign, MutantId, MutantList, MutantSettings, MutationPlan, Report, RunSettings, Verdict,
};
use jarlab_web::{Dropped, TestMessage, TestReply, encode_reply};
use leptos::prelude::*;

use super::browsing::{Browsing, ListState};
use super::kept_verdicts::Restored;
use super::pool::{BREAKDOWN, Job, Phase, Pool, Supplies};
use super::rejudging::Rejudging;
use super::stopwatch::Stopwatch;

/// After so many breakdowns with no task ended between them, no one mutant is to blame.
const MOST_BREAKDOWNS: u32 = 20;

#[derive(Default)]
struct Run {
    /// By seat.
    is_working: Vec<bool>,
    breakdowns: u32,
}

/// How the campaign differs from the verdicts that the project holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum News {
    #[default]
    Nothing,
    Progress,
    Discarded,
}

#[derive(Clone, Copy)]
pub struct Mutating {
    /// Those of the list and of the campaign. [`Mutating::configure`] changes them.
    pub settings: RwSignal<MutantSettings>,
    /// For the next run.
    pub wants_matrix: RwSignal<bool>,
    pub marks: RwSignal<Marks>,
    pub phase: RwSignal<Phase>,
    /// Empty until a run has its plan.
    pub campaign: RwSignal<Campaign>,
    /// Kept verdicts that wait for the list of mutants.
    pub awaited: RwSignal<Option<Arc<Verdicts>>>,
    pub(super) restored: StoredValue<Option<Restored>>,
    /// Whether the settings have changed since the project's verdicts were written.
    pub(super) is_reconfigured: StoredValue<bool>,
    /// Those of the campaign.
    pub(super) conditions: StoredValue<Conditions>,
    /// Counts the campaigns, and the times that their tests got other keys.
    pub(super) serial: StoredValue<u32>,
    pub(super) news: StoredValue<News>,
    /// How to open a judge for it.
    pub(super) opening: StoredValue<Option<TestMessage>, LocalStorage>,
    pub rejudging: Rejudging,
    pub downloads: RwSignal<u32>,
    pub browsing: Browsing,
    pub(super) pool: Pool,
    run: StoredValue<Run>,
    pub(super) stopwatch: StoredValue<Stopwatch>,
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
            awaited: RwSignal::default(),
            restored: StoredValue::default(),
            is_reconfigured: StoredValue::default(),
            conditions: StoredValue::default(),
            serial: StoredValue::default(),
            news: StoredValue::default(),
            opening: StoredValue::new_local(None),
            rejudging: Rejudging::default(),
            downloads: pool.downloads,
            browsing: Browsing::new(supplies),
            pool,
            run: StoredValue::default(),
            stopwatch: StoredValue::default(),
        }
    }

    /// The list and the verdicts no longer describe the project.
    pub(super) fn forget(self) {
        self.clear();
        self.awaited.set(None);
        self.browsing.close(ListState::Unasked);
        self.browsing.list.set(None);
    }

    /// From the project too.
    pub fn discard_verdicts(self) {
        self.clear();
        self.news.set_value(News::Discarded);
    }

    pub(super) fn clear(self) {
        self.end(Phase::NotRun);
        self.pool.close();
        self.opening.set_value(None);
        self.restored.set_value(None);
        self.is_reconfigured.set_value(false);
        self.rejudging.earlier.set(Vec::new());
        self.replace_campaign(Campaign::default(), News::Nothing);
    }

    pub(super) fn replace_campaign(self, campaign: Campaign, news: News) {
        self.serial.update_value(|serial| *serial += 1);
        self.news.set_value(news);
        self.campaign.set(campaign);
    }

    pub(super) fn adopt(self, files: Vec<Dropped>, conditions: Conditions) {
        self.clear();
        self.awaited.set(None);
        let Conditions {
            roles,
            mutants,
            tests,
            ..
        } = conditions.clone();
        self.conditions.set_value(conditions);
        (self.opening).set_value(Some(TestMessage::OpenJudge(files, roles, mutants, tests)));
    }

    pub(super) fn start(self, files: Vec<Dropped>, conditions: Conditions) {
        self.adopt(files, conditions);
        self.stopwatch.set_value(Stopwatch::default());
        self.start_stopwatch();
        self.ask_for_plan();
    }

    fn ask_for_plan(self) {
        if let Some(opening) = self.opening.get_value() {
            self.phase.set(Phase::Starting);
            self.pool.open(self, opening);
        }
    }

    pub fn pause(self) {
        if self.phase.read_untracked().is_busy() {
            self.end(if untrack(|| self.has_verdicts()) {
                Phase::Paused
            } else {
                Phase::Cancelled
            });
        }
    }

    /// Whether there is a campaign, however far it has come.
    pub fn has_verdicts(self) -> bool {
        !self.campaign.read().plan.list.mutants.is_empty()
    }

    pub fn can_resume(self) -> bool {
        let has_broken_off = matches!(
            *self.phase.read(),
            Phase::NotRun | Phase::Paused | Phase::Cancelled | Phase::Stopped(_)
        );
        has_broken_off && untrack(|| self.has_verdicts())
    }

    pub fn resume(self) {
        if !untrack(|| self.can_resume()) {
            return;
        }
        self.start_stopwatch();
        self.dismiss();
        let has_plan = !self.campaign.read_untracked().plan.classes.is_empty();
        match has_plan {
            true => self.work(),
            false => self.ask_for_plan(),
        }
    }

    pub(super) fn start_stopwatch(self) {
        self.stopwatch.write_value().start();
        self.run.write_value().breakdowns = 0;
    }

    /// Pauses a campaign that stops at the first kill, and has it go on to all kills when it is resumed.
    pub(super) fn go_on_to_matrix(self) {
        if !self.campaign.read_untracked().settings.matrix {
            self.end(Phase::Paused);
            let mut campaign = std::mem::take(&mut *self.campaign.write_untracked());
            campaign.go_on_to_matrix();
            self.replace_campaign(campaign, News::Progress);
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
            let (earlier, is_busy) = (self.rejudging.earlier.read(), self.phase.read().is_busy());
            let stand_in = |id: MutantId| *earlier.get(id.0 as usize).filter(|_| is_busy)?;
            let ids = campaign.plan.list.ids();
            return ids
                .map(|id| campaign.verdict(id).or(stand_in(id)))
                .collect();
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
            Some(note) => self
                .marks
                .write()
                .insert(id.clone(), Mark::of(list, mutant, note)),
            None => self.marks.write().remove(id),
        };
    }

    /// `None` while it is too early to tell.
    pub fn seconds_left(self) -> Option<f64> {
        let share = self.campaign.read().progress().share;
        self.stopwatch.read_value().seconds_left(share)
    }

    pub(super) fn seconds(self) -> f64 {
        self.stopwatch.read_value().seconds()
    }

    pub(super) fn begin(self, plan: MutationPlan) {
        let mut campaign = std::mem::take(&mut *self.campaign.write_untracked());
        if campaign.is_recollecting() {
            campaign.go_on(plan);
        } else {
            let settings = RunSettings {
                matrix: self.wants_matrix.get_untracked(),
                ..RunSettings::default()
            };
            campaign = Campaign::new(plan, settings);
            Mark::apply_all(&self.marks.read_untracked(), &mut campaign);
        }
        self.replace_campaign(campaign, News::Progress);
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
        if !(matches!(phase, Phase::Finished(_)) && self.rejudging.stays_warm.get_value()) {
            self.dismiss();
        }
        self.stopwatch.write_value().stop();
        let running = self.campaign.read_untracked().running_tests();
        self.rejudging.interrupted.set(running);
        self.recall_seats();
        self.phase.set(phase);
    }

    pub(super) fn dismiss(self) {
        self.pool.dismiss();
        self.rejudging.rehearsals.set(0);
    }

    pub(super) fn recall_seats(self) {
        let seats = std::mem::take(&mut self.run.write_value().is_working);
        let mut campaign = self.campaign.write();
        (0..seats.len())
            .filter(|&seat| seats[seat])
            .for_each(|seat| campaign.recall(seat));
    }

    fn is_running(self) -> bool {
        *self.phase.read_untracked() == Phase::Running
    }

    /// Offers work to every idle seat, since the end of one task can make several others.
    fn hand_out(self) {
        if !self.is_running() {
            return;
        }
        if self.campaign.write_untracked().take_up_recollection() {
            self.serial.update_value(|serial| *serial += 1);
            self.campaign.notify();
        }
        self.news.set_value(News::Progress);
        for (seat, is_working) in self.run.write_value().is_working.iter_mut().enumerate() {
            if !*is_working && let Some(task) = self.campaign.write_untracked().next_task(seat) {
                *is_working = true;
                self.pool
                    .send(seat, &TestMessage::Judge(encode_reply(&task)));
            }
        }
        if self.campaign.read_untracked().is_finished() {
            self.stopwatch.write_value().stop();
            self.end(Phase::Finished(self.seconds()));
        }
    }

    fn record(self, seat: usize, report: Report) {
        match report {
            Report::NeedsPacks(names) => self.pool.supply(self, seat, names),
            Report::Done if !self.is_running() => {
                (self.rejudging.rehearsals).update(|left| *left = left.saturating_sub(1))
            }
            _ if !self.is_running() => {}
            Report::Refused(reason) => self.stop(reason),
            Report::Done => {
                self.campaign.write_untracked().add(seat, report);
                self.run
                    .update_value(|run| (run.is_working[seat], run.breakdowns) = (false, 0));
                self.hand_out();
            }
            report => {
                self.campaign.write_untracked().add(seat, report);
                self.news.set_value(News::Progress);
            }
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
            Some(TestReply::Renewed(classes, notes)) => self.hear_renewal(classes, notes),
            Some(TestReply::Reports(reports)) => reports
                .into_iter()
                .for_each(|report| self.record(seat, report)),
            Some(_) => {}
            None => self.replace(seat),
        }
    }

    fn stop(self, reason: String) {
        // A judge that was only warming up takes no verdict with it.
        let is_busy = self.phase.read_untracked().is_busy();
        match is_busy {
            true => self.end(Phase::Stopped(reason)),
            false => self.dismiss(),
        }
    }

    fn refresh(self) {
        let progress = self.campaign.read_untracked().progress();
        let is_judging = progress.surveyed == progress.test_classes
            && !self.campaign.read_untracked().is_recollecting();
        if self.is_running() && is_judging {
            self.stopwatch.write_value().note_judging(progress.share);
        }
        self.campaign.notify();
    }
}
