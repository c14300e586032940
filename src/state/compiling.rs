//! Compiling the sources of a project that is being opened, in a worker of its own.

use std::future::ready;
use std::time::Duration;

use jarlab_engine::Role;
use jarlab_engine::compiling::{BuildEvent, Built, Report};
use jarlab_engine::keeping::parts_around;
use jarlab_web::{Dropped, Roles, TestMessage, TestReply};
use leptos::prelude::*;

use super::attempt::{Attempt, Chosen};
use super::pool::{Job, Pool, Supplies};
use super::{Lab, shelf};

const BREAKDOWN: &str = "The compiler stopped, most likely for lack of memory. Close other tabs, or build the project with its own tools.";

#[derive(Clone, Copy)]
pub struct Compiling {
    /// How many sources are compiled, and how many there are. `None` unless it is under way.
    pub progress: RwSignal<Option<(usize, usize)>>,
    /// Why the latest files could not be opened. They wait for what they lack.
    pub refusal: RwSignal<Option<Report>>,
    refused: StoredValue<Option<Unbuilt>, LocalStorage>,
    under_way: StoredValue<Option<Unbuilt>, LocalStorage>,
    /// Files are opened several times while the page finds out whose they are, and compiled once.
    latest: StoredValue<Option<Compiled>, LocalStorage>,
    pool: Pool,
}

#[derive(Clone)]
struct Unbuilt {
    attempt: Attempt,
    /// The parts with sources that the project could do without.
    dispensable: Vec<String>,
}

struct Compiled {
    files: Vec<Dropped>,
    roles: Roles,
    overlay: Dropped,
}

impl Compiling {
    pub(super) fn new(supplies: Supplies) -> Compiling {
        Compiling {
            progress: RwSignal::default(),
            refusal: RwSignal::default(),
            refused: StoredValue::new_local(None),
            under_way: StoredValue::new_local(None),
            latest: StoredValue::new_local(None),
            pool: Pool::new(supplies),
        }
    }

    pub(super) fn halt(self) {
        self.pool.close();
        self.progress.set(None);
        self.under_way.set_value(None);
    }

    /// Also forgets files that were refused.
    pub fn end(self) {
        self.halt();
        self.refusal.set(None);
        self.refused.set_value(None);
        self.latest.set_value(None);
    }

    /// Files that were refused, with the reason.
    pub(super) fn refused(self) -> Option<(Attempt, Report)> {
        let report = self.refusal.get_untracked()?;
        Some((self.refused.get_value()?.attempt, report))
    }

    /// The parts of the refused files that hold the errors, and that could be left out.
    pub fn blocking_parts(self) -> Vec<String> {
        let (Some(refused), Some(report)) =
            (self.refused.get_value(), self.refusal.get_untracked())
        else {
            return Vec::new();
        };
        let places = report.errors.iter().map(|it| it.place.as_str());
        parts_around(&refused.dispensable, places)
    }

    /// What the user chose, if it was refused together with the files or the settings of a kept project.
    pub fn refused_in_company(self) -> Option<Chosen> {
        let (attempt, _) = self.refused()?;
        let has_company = attempt.files != attempt.chosen.files
            || attempt.choices.order.roles != attempt.chosen.roles;
        (attempt.is_guess && has_company).then_some(attempt.chosen)
    }
}

#[derive(Clone, Copy)]
struct Compilation(Lab);

impl Lab {
    pub(super) fn compile(self, mut attempt: Attempt, dispensable: Vec<String>) {
        let compiling = self.compiling;
        let (files, roles) = (attempt.files.clone(), attempt.choices.order.roles.clone());
        let overlay = compiling.latest.with_value(|latest| {
            let latest = latest
                .as_ref()
                .filter(|it| it.files == files && it.roles == roles);
            latest.map(|it| it.overlay.clone())
        });
        if let Some(overlay) = overlay {
            attempt.files.push(overlay);
            return self.attempt(ready(Ok(attempt)));
        }
        compiling.progress.set(Some((0, 0)));
        let unbuilt = Unbuilt {
            attempt,
            dispensable,
        };
        compiling.under_way.set_value(Some(unbuilt));
        let opening = TestMessage::OpenBuild(files, roles);
        compiling.pool.open(Compilation(self), opening);
    }

    /// Opens the refused files without one of their [`Compiling::blocking_parts`].
    pub fn leave_out(self, part: String) {
        if let Some((mut attempt, _)) = self.compiling.refused() {
            attempt.chosen.roles.insert(part.clone(), Role::Ignored);
            attempt.choices.order.roles.insert(part, Role::Ignored);
            self.attempt(ready(Ok(attempt)));
        }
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
                let Some(unbuilt) = compiling.under_way.write_value().take() else {
                    return;
                };
                match built {
                    Built::Overlay(path, bytes, _) => {
                        compiling.latest.set_value(Some(Compiled {
                            files: unbuilt.attempt.files.clone(),
                            roles: unbuilt.attempt.choices.order.roles.clone(),
                            overlay: shelf::document(&path, &bytes),
                        }));
                        lab.compile(unbuilt.attempt, unbuilt.dispensable);
                    }
                    Built::Refused(report) => {
                        lab.cancel_opening();
                        compiling.refused.set_value(Some(unbuilt));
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
