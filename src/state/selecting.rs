//! A selection of the project's tests. The project's worker makes it, and makes it anew whenever the settings,
//! the profiles or the kill matrix change.

use std::sync::Arc;

use jarlab_engine::selecting::{
    Choice, Curve, Export, Filter, Framing, Picture, Reply, Request, Roster, SelectionSettings,
    kills_of, profiles_of,
};
use leptos::prelude::*;

use super::lab::Ticket;
use super::{Lab, Phase};
use crate::widgets::save_file;

/// Where the profiles come from. A finished run hides a table.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Table(Ticket),
    Run(u32),
}

/// One request of a kind is under way at a time, and only the last of those that came since waits for it.
#[derive(Default)]
struct Errand {
    is_under_way: bool,
    next: Option<Request>,
}

#[derive(Clone, Copy)]
pub struct Selecting {
    pub settings: RwSignal<SelectionSettings>,
    /// Nothing is computed until this is set. Then a selection follows as soon as there are profiles.
    pub is_wanted: RwSignal<bool>,
    pub roster: RwSignal<Option<Arc<Roster>>>,
    /// Always of the roster's tests.
    pub choice: RwSignal<Option<Arc<Choice>>>,
    /// Why there is no choice.
    pub problem: RwSignal<Option<String>>,
    /// Whether a newer choice is on its way.
    pub is_working: RwSignal<bool>,
    pub picture: RwSignal<Option<Picture>>,
    /// With whether they are whole.
    pub curves: RwSignal<(Vec<Curve>, bool)>,
    pub filters: RwSignal<Vec<Filter>>,
    /// Counts the times that the worker was given kills.
    pub kills_serial: RwSignal<u32>,
    origin: StoredValue<Option<Origin>>,
    choosing: StoredValue<Errand>,
    drawing: StoredValue<Errand>,
}

impl Selecting {
    pub(super) fn new() -> Selecting {
        Selecting {
            settings: RwSignal::default(),
            is_wanted: RwSignal::default(),
            roster: RwSignal::default(),
            choice: RwSignal::default(),
            problem: RwSignal::default(),
            is_working: RwSignal::default(),
            picture: RwSignal::default(),
            curves: RwSignal::default(),
            filters: RwSignal::default(),
            kills_serial: RwSignal::default(),
            origin: StoredValue::default(),
            choosing: StoredValue::default(),
            drawing: StoredValue::default(),
        }
    }

    /// The worker has gone, and its answers with it.
    pub(super) fn forget(self) {
        self.origin.set_value(None);
        self.choosing.set_value(Errand::default());
        self.drawing.set_value(Errand::default());
        self.is_working.set(false);
        self.clear(None);
    }

    fn clear(self, roster: Option<Roster>) {
        self.choice.set(None);
        self.problem.set(None);
        self.picture.set(None);
        self.curves.set(Default::default());
        self.filters.set(Vec::new());
        self.roster.set(roster.map(Arc::new));
    }
}

impl Lab {
    pub(super) fn keep_selection_current(self) {
        let Lab {
            selecting,
            testing,
            mutating,
            ..
        } = self;
        let origin = Memo::new(move |_| {
            let opened = self.opened.get().filter(|_| selecting.is_wanted.get())?;
            match *testing.phase.read() {
                Phase::Finished(_) => Some(Origin::Run(testing.serial.get())),
                _ => opened
                    .analysis
                    .profile_table
                    .as_ref()
                    .map(|_| Origin::Table(opened.key.0)),
            }
        });
        // A mutant that is marked as equivalent no longer counts.
        let matrix =
            Memo::new(move |_| self.has_kill_matrix().then(|| mutating.marks.read().len()));
        Effect::new(move |earlier_matrix: Option<Option<usize>>| {
            let (origin, matrix, settings) = (origin.get(), matrix.get(), selecting.settings.get());
            let is_new = std::mem::replace(&mut *selecting.origin.write_value(), origin) != origin;
            if is_new {
                selecting.clear(None);
            }
            let origin = origin?;
            if is_new {
                let run = matches!(origin, Origin::Run(_))
                    .then(|| profiles_of(&testing.results.read_untracked()));
                self.ask_selector(&Request::Load(run));
            }
            if is_new || earlier_matrix != Some(matrix) {
                self.ask_selector(&Request::Kills(
                    matrix.and_then(|_| kills_of(&mutating.campaign.read_untracked())),
                ));
                selecting.kills_serial.update(|serial| *serial += 1);
            }
            selecting.is_working.set(true);
            self.send_in_turn(selecting.choosing, Request::Select(settings));
            matrix
        });
    }

    pub fn draw_selection(self, framing: Framing) {
        self.send_in_turn(self.selecting.drawing, Request::Draw(framing));
    }

    /// `None` stops the work on the curves.
    pub fn compare_methods(self, settings: Option<SelectionSettings>) {
        self.selecting.curves.set(Default::default());
        self.ask_selector(&Request::Compare(settings));
    }

    pub fn list_filters(self) {
        self.ask_selector(&Request::Filters);
    }

    pub fn export_selection(self, export: Export) {
        self.ask_selector(&Request::Export(export));
    }

    fn send_in_turn(self, errand: StoredValue<Errand>, request: Request) {
        let mut errand = errand.write_value();
        match std::mem::replace(&mut errand.is_under_way, true) {
            true => errand.next = Some(request),
            false => self.ask_selector(&request),
        }
    }

    /// Says whether another request is now under way.
    fn end_turn(self, errand: StoredValue<Errand>) -> bool {
        let next = std::mem::take(&mut *errand.write_value()).next;
        next.map(|request| self.send_in_turn(errand, request))
            .is_some()
    }

    pub(super) fn hear_selector(self, reply: Reply) {
        let selecting = self.selecting;
        let has_roster = selecting.roster.read_untracked().is_some();
        match reply {
            Reply::Loaded(roster) => selecting.clear(selecting.origin.get_value().map(|_| roster)),
            Reply::Selected(choice) => {
                selecting.is_working.set(self.end_turn(selecting.choosing));
                selecting
                    .problem
                    .set(choice.as_ref().err().filter(|_| has_roster).cloned());
                selecting
                    .choice
                    .set(choice.ok().filter(|_| has_roster).map(Arc::from));
            }
            Reply::Drawn(picture) => {
                self.end_turn(selecting.drawing);
                selecting.picture.set(picture.filter(|_| has_roster));
            }
            Reply::Compared(curves, is_whole) => selecting.curves.set((curves, is_whole)),
            Reply::Filters(filters) if has_roster => selecting.filters.set(filters),
            Reply::Filters(_) => {}
            Reply::Exported(download) => save_file(&download),
        }
    }
}
