//! The workers that run Java, for tests and for mutants alike.

use std::collections::HashMap;
use std::time::Duration;

use futures::future::try_join_all;
use jarlab_web::{Dropped, TestMessage, TestReply};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::{Connection, Fetched, WorkerCode};

/// Each may take 512 MB.
const MOST_WORKERS: usize = 4;
/// Every run needs it, so its download starts before a worker can ask.
const FIRST_PACK: &str = "core";

pub(super) const BREAKDOWN: &str =
    "A worker could not start, most likely for lack of memory. Close other tabs, and try again.";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    NotRun,
    Starting,
    Running,
    Paused,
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

/// What a pool works for.
pub(super) trait Job: Copy + 'static {
    /// How often the views follow the replies.
    const REFRESH: Duration;

    /// Gets `None` if the seat's worker has broken down.
    fn receive(self, seat: usize, reply: Option<TestReply>);
    fn stop(self, reason: String);
    fn refresh(self) {}
}

/// The workers' code and the Java runtime, which are fetched once for all pools.
#[derive(Clone, Copy)]
pub(super) struct Supplies {
    code: StoredValue<Fetched<WorkerCode>, LocalStorage>,
    packs: StoredValue<HashMap<String, Fetched<Dropped>>, LocalStorage>,
}

impl Supplies {
    pub fn new() -> Supplies {
        Supplies {
            code: StoredValue::new_local(Fetched::default()),
            packs: StoredValue::new_local(HashMap::new()),
        }
    }

    fn pack(self, name: String) -> impl Future<Output = Result<Dropped, String>> {
        self.packs
            .write_value()
            .entry(name.clone())
            .or_default()
            .pack(name)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pool {
    pub downloads: RwSignal<u32>,
    supplies: Supplies,
    /// What a new worker is made from, and the first thing that it is told.
    recipe: StoredValue<Option<(WorkerCode, TestMessage)>, LocalStorage>,
    seats: StoredValue<Vec<Connection>, LocalStorage>,
    /// By seat: how many [renewals](Pool::renew) its worker has yet to confirm.
    renewals: StoredValue<HashMap<usize, u32>>,
    /// Counts the times that the workers were ended. A download is for those of its own shift.
    shift: StoredValue<u32>,
    refresh_is_due: StoredValue<bool>,
}

impl Pool {
    pub fn new(supplies: Supplies) -> Pool {
        Pool {
            downloads: RwSignal::default(),
            supplies,
            recipe: StoredValue::new_local(None),
            seats: StoredValue::new_local(Vec::new()),
            renewals: StoredValue::default(),
            shift: StoredValue::default(),
            refresh_is_due: StoredValue::default(),
        }
    }

    /// Seats a first worker, and asks it for its plan.
    pub fn open(self, job: impl Job, opening: TestMessage) {
        self.close();
        let code = self.supplies.code.write_value().code("tester");
        self.when_done(job, code, move |code| {
            self.recipe.set_value(Some((code, opening)));
            self.seat(job, 0);
            self.send(0, &TestMessage::Plan);
        });
    }

    /// Seats nobody, but lets [`Pool::connect`] work once `then` is called.
    pub fn prepare(self, opening: TestMessage, then: impl FnOnce(Result<(), String>) + 'static) {
        self.close();
        let (code, shift) = (
            self.supplies.code.write_value().code("tester"),
            self.shift.get_value(),
        );
        spawn_local(async move {
            let code = code.await;
            if shift == self.shift.get_value() {
                then(code.map(|code| self.recipe.set_value(Some((code, opening)))));
            }
        });
    }

    /// Seats a worker for each processor, but no more than there is work for.
    pub fn fill(self, job: impl Job, tasks: usize) {
        let processors = window().navigator().hardware_concurrency() as usize;
        self.when_done(job, self.supplies.pack(FIRST_PACK.to_owned()), drop);
        let shift = self.shift.get_value();
        for seat in self.size()..processors.clamp(1, MOST_WORKERS).min(tasks) {
            if shift == self.shift.get_value() {
                self.seat(job, seat);
            }
        }
    }

    pub fn size(self) -> usize {
        self.seats.read_value().len()
    }

    /// Starts a worker in the next free seat, or in that of one that broke down.
    pub fn seat<J: Job>(self, job: J, seat: usize) {
        self.renewals.write_value().remove(&seat);
        let receive = move |reply| {
            if self.is_outdated(seat, &reply) {
                return;
            }
            job.receive(seat, reply);
            if !std::mem::replace(&mut *self.refresh_is_due.write_value(), true) {
                let refresh = move || {
                    self.refresh_is_due.set_value(false);
                    job.refresh();
                };
                set_timeout(refresh, J::REFRESH);
            }
        };
        match self.connect(receive) {
            Ok(connection) if seat < self.size() => self.seats.write_value()[seat] = connection,
            Ok(connection) => self.seats.write_value().push(connection),
            Err(reason) => job.stop(reason),
        }
    }

    /// Gives the workers other files, and new ones too. What each says before its [`TestReply::Renewed`] is dropped.
    pub fn renew(self, opening: TestMessage, renewal: &TestMessage) {
        if let Some(recipe) = &mut *self.recipe.write_value() {
            recipe.1 = opening;
        }
        for seat in 0..self.size() {
            *self.renewals.write_value().entry(seat).or_default() += 1;
            self.send(seat, renewal);
        }
    }

    fn is_outdated(self, seat: usize, reply: &Option<TestReply>) -> bool {
        let mut renewals = self.renewals.write_value();
        let awaited = renewals.entry(seat).or_default();
        match reply {
            None | Some(TestReply::Refused(_)) => return false,
            Some(TestReply::Renewed(..)) => *awaited = awaited.saturating_sub(1),
            Some(_) => {}
        }
        *awaited > 0
    }

    /// A worker like the others, but without a seat: it lasts for as long as its connection is kept.
    pub fn connect(
        self,
        receive: impl Fn(Option<TestReply>) + Copy + 'static,
    ) -> Result<Connection, String> {
        let recipe = self.recipe.read_value();
        let (code, opening) = recipe.as_ref().ok_or(BREAKDOWN)?;
        Connection::start(code, receive).inspect(|connection| connection.send(opening))
    }

    pub fn send(self, seat: usize, message: &TestMessage) {
        if let Some(connection) = self.seats.read_value().get(seat) {
            connection.send(message);
        }
    }

    pub fn supply(self, job: impl Job, seat: usize, packs: Vec<String>) {
        let packs = try_join_all(packs.into_iter().map(|name| self.supplies.pack(name)));
        self.when_done(job, packs, move |packs| {
            self.send(seat, &TestMessage::Packs(packs))
        });
    }

    /// Ends the workers, which gives their memory back. [`Pool::fill`] can seat new ones.
    pub fn dismiss(self) {
        self.seats.write_value().clear();
        self.shift.update_value(|shift| *shift += 1);
    }

    pub fn close(self) {
        self.dismiss();
        self.recipe.set_value(None);
    }

    fn when_done<T: 'static>(
        self,
        job: impl Job,
        download: impl Future<Output = Result<T, String>> + 'static,
        then: impl FnOnce(T) + 'static,
    ) {
        let shift = self.shift.get_value();
        self.downloads.update(|count| *count += 1);
        spawn_local(async move {
            let outcome = download.await;
            self.downloads.update(|count| *count -= 1);
            if shift == self.shift.get_value() {
                outcome.map_or_else(|reason| job.stop(reason), then);
            }
        });
    }
}

pub(super) fn now() -> f64 {
    window()
        .performance()
        .map_or(0.0, |performance| performance.now() / 1000.0)
}
