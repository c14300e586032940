//! A run of the project's tests, over a pool of workers that take its classes in turn.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::future::try_join_all;
use jarlab_engine::Role;
use jarlab_engine::testing::{Event, Listing, Results, TestId, TestPlan, TestSettings};
use jarlab_web::{Dropped, TestMessage, TestReply};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::{Connection, Fetched, WorkerCode};

/// Each may take 512 MB.
const MOST_WORKERS: usize = 4;
/// How often the views follow the results.
const REFRESH: Duration = Duration::from_millis(120);
/// Every run needs it, so its download starts before a worker can ask.
const FIRST_PACK: &str = "core";

const BREAKDOWN: &str = "A worker could not start, most likely for lack of memory. Close other tabs, and run the tests again.";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    NotRun,
    Starting,
    Running,
    Cancelled,
    /// With the seconds that it took.
    Finished(f64),
    /// With the reason.
    Stopped(String),
}

impl Phase {
    pub fn is_busy(&self) -> bool {
        matches!(self, Phase::Starting | Phase::Running)
    }
}

struct Seat {
    connection: Connection,
    class: Option<usize>,
    running: Option<TestId>,
    /// One that breaks down before it has run anything would only break down again.
    has_reported: bool,
}

struct Run {
    code: WorkerCode,
    opening: TestMessage,
    seats: Vec<Seat>,
    next_class: usize,
    started_at: f64,
    /// Answers for listings. The others end with the run, which gives their memory back.
    reader: Option<Connection>,
}

#[derive(Clone, Copy)]
pub struct Testing {
    /// For the next run.
    pub settings: RwSignal<TestSettings>,
    pub phase: RwSignal<Phase>,
    pub results: RwSignal<Results>,
    /// Counts the runs. Indexes into the results hold for one.
    pub serial: RwSignal<u32>,
    /// The classes that are running, each with its current test.
    pub under_way: RwSignal<Vec<(usize, Option<TestId>)>>,
    pub downloads: RwSignal<u32>,
    /// Why no listing can be had in this run.
    pub listing_problem: RwSignal<Option<String>>,
    listings: RwSignal<HashMap<usize, Option<Arc<Listing>>>>,
    refresh_is_due: StoredValue<bool>,
    run: StoredValue<Option<Run>, LocalStorage>,
    code: StoredValue<Fetched<WorkerCode>, LocalStorage>,
    packs: StoredValue<HashMap<String, Fetched<Dropped>>, LocalStorage>,
}

impl Testing {
    pub(super) fn new() -> Testing {
        Testing {
            settings: RwSignal::default(),
            phase: RwSignal::default(),
            results: RwSignal::default(),
            serial: RwSignal::default(),
            under_way: RwSignal::default(),
            downloads: RwSignal::default(),
            listing_problem: RwSignal::default(),
            listings: RwSignal::default(),
            refresh_is_due: StoredValue::default(),
            run: StoredValue::new_local(None),
            code: StoredValue::new_local(Fetched::default()),
            packs: StoredValue::new_local(HashMap::new()),
        }
    }

    /// The results no longer describe the project.
    pub(super) fn forget(self) {
        self.end(Phase::NotRun);
        self.run.set_value(None);
        self.serial.update(|serial| *serial += 1);
        self.results.set(Results::default());
        self.listings.set(HashMap::new());
        self.listing_problem.set(None);
    }

    pub(super) fn start(self, files: Vec<Dropped>, roles: BTreeMap<String, Role>) {
        self.forget();
        self.phase.set(Phase::Starting);
        let (opening, started_at) = (
            TestMessage::Open(files, roles, self.settings.get_untracked()),
            now(),
        );
        let code = self.code.write_value().code("tester");
        self.when_done(code, move |code| {
            self.run.set_value(Some(Run {
                code,
                opening,
                seats: Vec::new(),
                next_class: 0,
                started_at,
                reader: None,
            }));
            self.seat_worker(0);
            self.send(0, &TestMessage::Plan);
        });
    }

    pub fn cancel(self) {
        self.end(Phase::Cancelled);
    }

    /// `None` until a worker has answered.
    pub fn listing(self, class: usize) -> Option<Arc<Listing>> {
        if !self.listings.read().contains_key(&class)
            && let Some(run) = &mut *self.run.write_value()
        {
            let receive = move |reply| match reply {
                Some(TestReply::Listed(class, listing)) => {
                    _ = self.listings.write().insert(class, listing.map(Arc::new))
                }
                Some(TestReply::Refused(reason)) => self.listing_problem.set(Some(reason)),
                _ => self.listing_problem.set(Some(BREAKDOWN.to_owned())),
            };
            if run.reader.is_none() {
                run.reader = Connection::start(&run.code, receive)
                    .ok()
                    .inspect(|reader| reader.send(&run.opening));
            }
            run.reader.as_ref()?.send(&TestMessage::List(class));
        }
        self.listings.read().get(&class)?.clone()
    }

    /// Goes on only if the same run is still under way by then.
    fn when_done<T: 'static>(
        self,
        work: impl Future<Output = Result<T, String>> + 'static,
        then: impl FnOnce(T) + 'static,
    ) {
        let serial = self.serial.get_untracked();
        self.downloads.update(|count| *count += 1);
        spawn_local(async move {
            let outcome = work.await;
            self.downloads.update(|count| *count -= 1);
            if serial == self.serial.get_untracked() && self.phase.read_untracked().is_busy() {
                outcome.map_or_else(|reason| self.end(Phase::Stopped(reason)), then);
            }
        });
    }

    fn end(self, phase: Phase) {
        if let Some(run) = &mut *self.run.write_value() {
            run.seats.clear();
        }
        self.phase.set(phase);
        self.refresh();
    }

    /// Starts a worker in a new seat, or in that of one that broke down.
    fn seat_worker(self, index: usize) {
        let started = self.run.write_value().as_mut().map(|run| {
            let connection = Connection::start(&run.code, move |reply| self.receive(index, reply))?;
            connection.send(&run.opening);
            let seat = Seat {
                connection,
                class: None,
                running: None,
                has_reported: false,
            };
            match run.seats.get_mut(index) {
                Some(broken) => *broken = seat,
                None => run.seats.push(seat),
            }
            Ok(())
        });
        if let Some(Err(reason)) = started {
            self.end(Phase::Stopped(reason));
        }
    }

    fn with_seat<T>(self, index: usize, action: impl FnOnce(&mut Seat) -> T) -> Option<T> {
        self.run
            .write_value()
            .as_mut()?
            .seats
            .get_mut(index)
            .map(action)
    }

    fn send(self, seat: usize, message: &TestMessage) {
        self.with_seat(seat, |seat| seat.connection.send(message));
    }

    fn receive(self, seat: usize, reply: Option<TestReply>) {
        let class = self.with_seat(seat, |seat| seat.class).flatten();
        match (reply, class) {
            (Some(TestReply::Refused(reason)), _) => self.end(Phase::Stopped(reason)),
            (Some(TestReply::Planned(plan)), _) => self.begin(*plan),
            (Some(TestReply::Events(events)), Some(class)) => events
                .into_iter()
                .for_each(|event| self.record(seat, class, event)),
            (Some(_), _) => {}
            (None, Some(class)) if self.with_seat(seat, |seat| seat.has_reported) == Some(true) => {
                let running = self.with_seat(seat, |seat| seat.running.take()).flatten();
                self.results.write_untracked().abandon(class, running);
                self.seat_worker(seat);
                self.hand_out(seat);
            }
            (None, _) => self.end(Phase::Stopped(BREAKDOWN.to_owned())),
        }
        if !std::mem::replace(&mut *self.refresh_is_due.write_value(), true) {
            set_timeout(move || self.refresh(), REFRESH);
        }
    }

    fn begin(self, plan: TestPlan) {
        let processors = window().navigator().hardware_concurrency() as usize;
        let workers = processors.clamp(1, MOST_WORKERS).min(plan.classes.len());
        self.results.set(Results::new(plan));
        self.phase.set(Phase::Running);
        self.when_done(self.pack(FIRST_PACK.to_owned()), drop);
        (1..workers).for_each(|seat| self.seat_worker(seat));
        (0..workers).for_each(|seat| self.hand_out(seat));
    }

    fn pack(self, name: String) -> impl Future<Output = Result<Dropped, String>> {
        self.packs
            .write_value()
            .entry(name.clone())
            .or_default()
            .pack(name)
    }

    fn record(self, seat: usize, class: usize, event: Event) {
        match event {
            Event::NeedsPacks(names) => {
                let packs = try_join_all(names.into_iter().map(|name| self.pack(name)));
                self.when_done(packs, move |packs| {
                    self.send(seat, &TestMessage::Packs(packs))
                });
            }
            Event::Refused(reason) => self.end(Phase::Stopped(reason)),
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
        let classes = self.results.read_untracked().plan.classes.len();
        let finished = self.run.write_value().as_mut().and_then(|run| {
            let seat = run.seats.get_mut(seat)?;
            seat.class = (run.next_class < classes).then_some(run.next_class);
            seat.class
                .inspect(|&class| seat.connection.send(&TestMessage::Run(class)));
            run.next_class += 1;
            run.seats
                .iter()
                .all(|seat| seat.class.is_none())
                .then(|| now() - run.started_at)
        });
        if let Some(seconds) = finished {
            self.end(Phase::Finished(seconds));
        }
    }

    fn refresh(self) {
        self.refresh_is_due.set_value(false);
        let seats = self.run.with_value(|run| {
            let seats = run.iter().flat_map(|run| &run.seats);
            seats
                .filter_map(|seat| Some((seat.class?, seat.running.clone())))
                .collect()
        });
        self.under_way.set(seats);
        self.results.notify();
    }
}

fn now() -> f64 {
    window()
        .performance()
        .map_or(0.0, |performance| performance.now() / 1000.0)
}
