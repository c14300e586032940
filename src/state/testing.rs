//! A run of the project's tests, over a pool of workers that take its classes in turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jarlab_engine::editing::Stamps;
use jarlab_engine::keeping::TestRun;
use jarlab_engine::testing::{Event, Listing, Results, TestId, TestPlan, TestSettings};
use jarlab_web::{Dropped, Roles, TestMessage, TestReply};
use leptos::prelude::*;

use super::connection::Connection;
use super::pool::{BREAKDOWN, Job, Phase, Pool, Supplies, now};

const OTHER_PROBES: &str = "These results come from a version of Jarlab that divided the code otherwise. Run the tests again to see them line by line.";

#[derive(Clone, Default)]
struct Seat {
    class: Option<usize>,
    running: Option<TestId>,
    /// One that breaks down before it has run anything would only break down again.
    has_reported: bool,
}

#[derive(Default)]
struct Run {
    seats: Vec<Seat>,
    next_class: usize,
    started_at: f64,
}

#[derive(Clone, Copy)]
pub struct Testing {
    /// For the next run.
    pub settings: RwSignal<TestSettings>,
    pub phase: RwSignal<Phase>,
    pub results: RwSignal<Results>,
    /// Counts the runs. Indexes into the results hold for one.
    pub serial: RwSignal<u32>,
    /// Whether a run has finished that the project does not hold yet.
    pub(super) has_news: StoredValue<bool>,
    /// Of the edits that the results are about.
    pub(super) stamps: StoredValue<Stamps>,
    /// Those of a run before an edit, with its stamps, until a run ends. Only the affected classes run again.
    earlier: StoredValue<Option<(Results, Stamps)>>,
    /// What opens the workers of a run that waits for [`Testing::go_on`].
    postponed: StoredValue<Option<TestMessage>, LocalStorage>,
    /// The classes that are running, each with its current test.
    pub under_way: RwSignal<Vec<(usize, Option<TestId>)>>,
    pub downloads: RwSignal<u32>,
    /// Why no listing can be had in this run.
    pub listing_problem: RwSignal<Option<String>>,
    listings: RwSignal<HashMap<usize, Option<Arc<Listing>>>>,
    pool: Pool,
    run: StoredValue<Run>,
    /// Answers for listings. The others end with the run, which gives their memory back.
    reader: StoredValue<Option<Connection>, LocalStorage>,
}

impl Testing {
    pub(super) fn new(supplies: Supplies) -> Testing {
        let pool = Pool::new(supplies);
        Testing {
            settings: RwSignal::default(),
            phase: RwSignal::default(),
            results: RwSignal::default(),
            serial: RwSignal::default(),
            has_news: StoredValue::default(),
            stamps: StoredValue::default(),
            earlier: StoredValue::default(),
            postponed: StoredValue::new_local(None),
            under_way: RwSignal::default(),
            downloads: pool.downloads,
            listing_problem: RwSignal::default(),
            listings: RwSignal::default(),
            pool,
            run: StoredValue::default(),
            reader: StoredValue::new_local(None),
        }
    }

    /// The results no longer describe the project.
    pub(super) fn forget(self) {
        self.end(Phase::NotRun);
        self.pool.close();
        self.reader.set_value(None);
        self.has_news.set_value(false);
        self.earlier.set_value(None);
        self.serial.update(|serial| *serial += 1);
        self.results.set(Results::default());
        self.listings.set(HashMap::new());
        self.listing_problem.set(None);
    }

    pub(super) fn start(self, files: Vec<Dropped>, roles: Roles, stamps: Stamps) {
        let opening = TestMessage::Open(files, roles, self.settings.get_untracked());
        self.postpone(opening, stamps);
        self.go_on();
    }

    /// Results that are whole, or on their way, are to be those of these edits. Others go.
    pub(super) fn take_edits(self, files: Vec<Dropped>, roles: Roles, stamps: Stamps) {
        let phase = self.phase.get_untracked();
        if *self.stamps.read_value() == stamps || phase == Phase::NotRun {
            return;
        }
        let waiting = self.earlier.write_value().take();
        if waiting.is_none() && !phase.is_busy() && !matches!(phase, Phase::Finished(_)) {
            return self.forget();
        }
        let shown = || {
            (
                std::mem::take(&mut *self.results.write()),
                self.stamps.get_value(),
            )
        };
        let earlier = waiting.unwrap_or_else(shown);
        let settings = match earlier.0.plan.classes.is_empty() {
            true => self.settings.get_untracked(),
            false => earlier.0.plan.settings.clone(),
        };
        self.postpone(TestMessage::Open(files, roles, settings), stamps);
        self.earlier.set_value(Some(earlier));
    }

    /// Whether an edit has started the run that is under way.
    pub(super) fn is_following_edits(self) -> bool {
        self.phase.read_untracked().is_busy() && self.earlier.read_value().is_some()
    }

    fn postpone(self, opening: TestMessage, stamps: Stamps) {
        self.forget();
        self.phase.set(Phase::Starting);
        self.stamps.set_value(stamps);
        self.postponed.set_value(Some(opening));
    }

    pub(super) fn go_on(self) {
        let postponed = self.postponed.write_value().take();
        if let Some(opening) = postponed {
            self.run.write_value().started_at = now();
            self.pool.open(self, opening);
        }
    }

    pub(super) fn restore(self, run: TestRun, files: Vec<Dropped>) {
        self.forget();
        let opening = TestMessage::Open(files, run.roles, run.results.plan.settings.clone());
        self.stamps.set_value(run.edits);
        self.results.set(run.results);
        self.phase.set(Phase::Finished(run.seconds));
        self.pool.prepare(opening, move |outcome| {
            self.listing_problem.set(outcome.err());
            self.listings.notify();
        });
    }

    /// Whether the results are whole, and those that the settings would give.
    pub fn is_up_to_date(self) -> bool {
        let has_finished = matches!(*self.phase.read(), Phase::Finished(_));
        has_finished && self.results.read_untracked().plan.settings == *self.settings.read()
    }

    pub fn cancel(self) {
        self.end(Phase::Cancelled);
    }

    /// `None` until a worker has answered.
    pub fn listing(self, class: usize) -> Option<Arc<Listing>> {
        if !self.listings.read().contains_key(&class) {
            let receive = move |reply| match reply {
                // Kept results have their own numbers for the probes, and a listing has this version's.
                Some(TestReply::Planned(plan)) => {
                    let is_other = plan.probes != self.results.read_untracked().plan.probes;
                    self.listing_problem
                        .set(is_other.then(|| OTHER_PROBES.to_owned()));
                }
                Some(TestReply::Listed(..)) if self.listing_problem.read_untracked().is_some() => {}
                Some(TestReply::Listed(class, listing)) => {
                    _ = self.listings.write().insert(class, listing.map(Arc::new))
                }
                Some(TestReply::Refused(reason)) => self.listing_problem.set(Some(reason)),
                _ => self.listing_problem.set(Some(BREAKDOWN.to_owned())),
            };
            let mut reader = self.reader.write_value();
            if reader.is_none() {
                *reader = self.pool.connect(receive).ok();
                reader.as_ref()?.send(&TestMessage::Plan);
            }
            reader.as_ref()?.send(&TestMessage::List(class));
        }
        self.listings.read().get(&class)?.clone()
    }

    fn end(self, phase: Phase) {
        self.pool.dismiss();
        self.postponed.set_value(None);
        self.run.set_value(Run::default());
        self.phase.set(phase);
        self.refresh();
    }

    fn with_seat<T>(self, seat: usize, action: impl FnOnce(&mut Seat) -> T) -> Option<T> {
        self.run.write_value().seats.get_mut(seat).map(action)
    }

    fn begin(self, plan: TestPlan) {
        let mut results = Results::new(plan);
        if let Some((earlier, stamps)) = &*self.earlier.read_value() {
            results.carry_over(earlier, &stamps.differences(&self.stamps.read_value()));
        }
        let classes = results.plan.classes.len() - results.ended_classes();
        self.results.set(results);
        self.phase.set(Phase::Running);
        self.pool.fill(self, classes);
        self.run.write_value().seats = vec![Seat::default(); self.pool.size()];
        (0..self.pool.size()).for_each(|seat| self.hand_out(seat));
    }

    fn record(self, seat: usize, class: usize, event: Event) {
        match event {
            Event::NeedsPacks(names) => self.pool.supply(self, seat, names),
            Event::Refused(reason) => self.stop(reason),
            Event::Started(test) => {
                _ = self.with_seat(seat, |seat| {
                    (seat.running, seat.has_reported) = (Some(test), true)
                })
            }
            event => {
                let has_ended = matches!(event, Event::ClassEnded(_));
                self.with_seat(seat, |seat| seat.running = None);
                self.results.write_untracked().add(class, event);
                if has_ended {
                    self.hand_out(seat);
                }
            }
        }
    }

    fn hand_out(self, seat: usize) {
        let class = self.results.with_untracked(|results| {
            let mut rest = self.run.read_value().next_class..results.plan.classes.len();
            rest.find(|&class| !results.has_ended(class))
        });
        if self.with_seat(seat, |seat| seat.class = class).is_none() {
            return;
        }
        if let Some(class) = class {
            self.run.write_value().next_class = class + 1;
            self.pool.send(seat, &TestMessage::Run(class));
        }
        let finished = self.run.with_value(|run| {
            let is_idle = run.seats.iter().all(|seat| seat.class.is_none());
            is_idle.then(|| now() - run.started_at)
        });
        if let Some(seconds) = finished {
            self.has_news.set_value(true);
            self.earlier.set_value(None);
            self.end(Phase::Finished(seconds));
        }
    }
}

impl Job for Testing {
    const REFRESH: Duration = Duration::from_millis(120);

    fn receive(self, seat: usize, reply: Option<TestReply>) {
        let class = self.with_seat(seat, |seat| seat.class).flatten();
        match (reply, class) {
            (Some(TestReply::Refused(reason)), _) => self.stop(reason),
            (Some(TestReply::Planned(plan)), _) => self.begin(*plan),
            (Some(TestReply::Events(events)), Some(class)) => events
                .into_iter()
                .for_each(|event| self.record(seat, class, event)),
            (Some(_), _) => {}
            (None, Some(class)) if self.with_seat(seat, |seat| seat.has_reported) == Some(true) => {
                let running = self.with_seat(seat, |seat| std::mem::take(seat).running);
                self.results
                    .write_untracked()
                    .abandon(class, running.flatten());
                self.pool.seat(self, seat);
                self.hand_out(seat);
            }
            (None, _) => self.stop(BREAKDOWN.to_owned()),
        }
    }

    fn stop(self, reason: String) {
        self.end(Phase::Stopped(reason));
    }

    fn refresh(self) {
        let seats = self.run.with_value(|run| {
            run.seats
                .iter()
                .filter_map(|seat| Some((seat.class?, seat.running.clone())))
                .collect()
        });
        self.under_way.set(seats);
        self.results.notify();
    }
}
