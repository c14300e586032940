//! Compiling the sources of a project that is being opened, in a worker of its own.

use std::time::Duration;

use jarlab_engine::compiling::{BuildEvent, Built, Report};
use jarlab_web::{Dropped, TestMessage, TestReply};
use leptos::prelude::*;

use super::arrival::{Arrival, Attempt, paths};
use super::pool::{Job, Pool, Supplies};
use super::{Lab, shelf};

const BREAKDOWN: &str = "The compiler stopped, most likely for lack of memory. Close other tabs, or build the project with its own tools.";

#[derive(Clone, Copy)]
pub struct Compiling {
    /// How many sources are compiled, and how many there are. `None` unless it is under way.
    pub progress: RwSignal<Option<(usize, usize)>>,
    /// Why the latest files could not be opened. They wait for the libraries that they may lack.
    pub refusal: RwSignal<Option<Report>>,
    attempt: StoredValue<Option<Attempt>, LocalStorage>,
    pool: Pool,
}

impl Compiling {
    pub(super) fn new(supplies: Supplies) -> Compiling {
        Compiling {
            progress: RwSignal::default(),
            refusal: RwSignal::default(),
            attempt: StoredValue::new_local(None),
            pool: Pool::new(supplies),
        }
    }

    /// Also forgets files that were refused.
    pub fn end(self) {
        self.pool.close();
        self.progress.set(None);
        self.refusal.set(None);
        self.attempt.set_value(None);
    }

    /// Files that were refused, with the reason.
    pub(super) fn take_refused(self) -> Option<(Attempt, Report)> {
        let report = self.refusal.get_untracked()?;
        Some((self.attempt.write_value().take()?, report))
    }
}

#[derive(Clone, Copy)]
struct Compilation(Lab);

impl Lab {
    pub(super) fn compile(self, attempt: Attempt) {
        let compiling = self.compiling;
        compiling.progress.set(Some((0, 0)));
        let opening = TestMessage::OpenBuild(attempt.files.clone());
        compiling.attempt.set_value(Some(attempt));
        compiling.pool.open(Compilation(self), opening);
    }

    /// How the open project's sources were compiled, if they were and no edit has mended them since.
    pub fn compilation(self) -> Option<Report> {
        if self.editing.mends_build.get() {
            return None;
        }
        self.opened
            .read()
            .as_ref()?
            .analysis
            .inputs
            .compilation
            .clone()
    }

    /// Libraries that sources wait for join those, wherever they are dropped.
    pub(super) async fn attempt_for(
        self,
        arrival: Arrival,
        files: Vec<Dropped>,
        refused: Option<(Attempt, Report)>,
    ) -> Result<Attempt, String> {
        let are_jars = paths(&files)
            .all(|it| it.to_lowercase().ends_with(".jar") || it.ends_with(".DS_Store"));
        // Without a build file's names, any JAR may hold the missing packages.
        let is_wanted = |it: &Report| {
            it.misses_any(paths(&files)) || it.missing.is_empty() && it.advice().is_some()
        };
        if let Some((attempt, report)) = refused
            && are_jars
            && (arrival == Arrival::Addition
                || arrival == Arrival::NewProject && is_wanted(&report))
        {
            return Ok(attempt.with(files));
        }
        let report = untrack(|| self.compilation());
        let are_missed = are_jars
            && arrival == Arrival::NewProject
            && report.is_some_and(|it| it.misses_any(paths(&files)));
        let arrival = if are_missed {
            Arrival::Addition
        } else {
            arrival
        };
        Attempt::of(arrival, files, self.kept()).await
    }
}

impl Job for Compilation {
    const REFRESH: Duration = Duration::ZERO;

    fn receive(self, seat: usize, reply: Option<TestReply>) {
        let (lab, compiling) = (self.0, self.0.compiling);
        let event = match reply {
            Some(TestReply::Building(event)) => event,
            Some(TestReply::Refused(reason)) => return self.stop(reason),
            _ => return self.stop(BREAKDOWN.to_owned()),
        };
        match event {
            BuildEvent::Progress(done, total) => compiling.progress.set(Some((done, total))),
            BuildEvent::NeedsPacks(packs) => compiling.pool.supply(self, seat, packs),
            BuildEvent::Done(built) => {
                let Some(mut attempt) = compiling.attempt.write_value().take() else {
                    return;
                };
                match built {
                    Built::Overlay(path, bytes, _) => {
                        attempt.files.push(shelf::document(&path, &bytes));
                        lab.attempt(async { Ok(attempt) });
                    }
                    Built::Refused(report) => {
                        lab.cancel_opening();
                        compiling.attempt.set_value(Some(attempt));
                        compiling.refusal.set(Some(report));
                    }
                }
            }
        }
    }

    fn stop(self, reason: String) {
        self.0.give_up(reason);
    }
}
