//! Keeps the open project's documents up to date with the page, and puts its kept results back on the page.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::future::LocalBoxFuture;
use jarlab_engine::editing::Edits;
use jarlab_engine::keeping::{
    CHANGES, CHOICES, Changes, Choices, EDITS, KeptError, TESTS, TestRun, TestRunWriter, VERDICTS,
    Verdicts,
};
use jarlab_engine::wording::{count, percent};
use jarlab_web::Dropped;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

use super::accepting::subject_of;
use super::mutating::News;
use super::pool::now;
use super::shelf::{self, Activity, Shelf};
use super::{Lab, ListState, Phase};

/// The page writes for this long at a time.
const SLICE_SECONDS: f64 = 0.012;
/// A running campaign is saved every second, or less often if that would write more than this a second.
const BYTES_PER_SECOND: f64 = 500_000.0;
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

enum Step {
    Piece(String),
    End,
    /// What was being written is gone.
    Void,
}

/// A document that is being written.
struct Draft {
    name: &'static str,
    pieces: Array,
    next: Box<dyn FnMut() -> Step>,
}

#[derive(Clone, Copy)]
pub struct Keeper {
    pub shelf: RwSignal<Shelf>,
    pub is_writing: RwSignal<bool>,
    /// Whether kept results are still being read.
    pub is_reading: RwSignal<bool>,
    /// Since the project's earlier build.
    pub changes: RwSignal<Option<Arc<Changes>>>,
    /// How many files are being made for the user.
    pub exports: RwSignal<u32>,
    pub(super) saved_choices: StoredValue<Choices>,
    drafts: StoredValue<VecDeque<Draft>, LocalStorage>,
    verdicts_are_due: StoredValue<f64>,
    /// Counts the readings, of which only the last takes effect.
    reading: StoredValue<u32>,
    /// Whether the kept verdicts go on as soon as they are shown.
    resumes: StoredValue<bool>,
}

impl Keeper {
    pub(super) fn new() -> Keeper {
        Keeper {
            shelf: RwSignal::default(),
            is_writing: RwSignal::default(),
            is_reading: RwSignal::default(),
            changes: RwSignal::default(),
            exports: RwSignal::default(),
            saved_choices: StoredValue::default(),
            drafts: StoredValue::new_local(VecDeque::new()),
            verdicts_are_due: StoredValue::default(),
            reading: StoredValue::default(),
            resumes: StoredValue::default(),
        }
    }
}

impl Lab {
    pub(super) fn keep_project_saved(self) {
        let (keeper, mutating) = (self.keeper, self.mutating);
        shelf::watch(
            move |shelf| keeper.shelf.set(shelf),
            move |text| self.opening.tell(Some(text), None),
        );
        Effect::new(move || self.save_choices(self.choices()));
        // The results of a project's file are known only once they are on the page.
        Effect::new(move || {
            if let Some(kept) = (!self.is_restoring()).then(|| self.kept()).flatten() {
                shelf::summarise(&kept, &untrack(|| self.summary()));
            }
        });
        Effect::new(move || {
            self.testing.phase.track();
            mutating.phase.track();
            untrack(|| self.draft_news(false));
        });
        set_interval(move || untrack(|| self.draft_news(false)), CHECK_INTERVAL);
        Effect::new(move || {
            let activity = match self.pipeline.stage.get() {
                Some(_) => Some(Activity::Pipeline),
                None => mutating.phase.read().is_busy().then_some(Activity::Mutants),
            };
            // A second reload while the first is being undone still knows what was going on.
            if self.opened.read().is_some() && !self.is_restoring() {
                shelf::note_activity(activity);
            }
        });
        Effect::new(move || {
            if let Some(verdicts) = mutating.awaited.get() {
                mutating.browsing.state.track();
                untrack(|| self.show_kept(verdicts));
            }
        });
    }

    pub fn is_restoring(self) -> bool {
        let has_no_list = matches!(*self.mutating.browsing.state.read(), ListState::Refused(_));
        self.keeper.is_reading.get()
            || self.editing.is_carrying.get()
            || self.mutating.awaited.read().is_some() && !has_no_list
    }

    pub(super) fn change_document(self, name: &str, contents: Option<Blob>) {
        if let Some(kept) = self.kept() {
            shelf::change(&kept, &untrack(|| self.summary()), name, contents);
        }
    }

    /// For the list of projects.
    fn summary(self) -> String {
        let classes = self.opened.get().map(|it| subject_of(&it.analysis));
        let has_run = matches!(*self.testing.phase.read(), Phase::Finished(_));
        let tests = has_run.then(|| count(self.testing.results.read().total(), "test"));
        let campaign = self.mutating.campaign.read();
        let score = campaign
            .tally(campaign.plan.list.ids())
            .score()
            .map(|score| {
                let so_far = if campaign.has_judged_all() {
                    ""
                } else {
                    " so far"
                };
                format!("adequacy {}{so_far}", percent(score))
            });
        let marks = Some(self.mutating.marks.read().len()).filter(|&marks| marks > 0);
        let parts = [
            classes,
            tests,
            score,
            marks.map(|marks| count(marks, "mark")),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    fn save_choices(self, choices: Choices) {
        if *self.keeper.saved_choices.read_value() != choices {
            let document = shelf::document(CHOICES, choices.to_json().as_bytes());
            self.keeper.saved_choices.set_value(choices);
            self.change_document(CHOICES, Some(document.contents));
        }
    }

    pub fn dismiss_changes(self) {
        self.keeper.changes.set(None);
        self.change_document(CHANGES, None);
    }

    /// Brings the documents up to date before it returns.
    pub(super) fn write_out(self) {
        untrack(|| {
            self.save_choices(self.choices());
            self.write_until(f64::INFINITY);
            self.draft_news(true);
            self.write_until(f64::INFINITY);
        });
    }

    /// Starts on the documents that are out of date.
    fn draft_news(self, is_urgent: bool) {
        let (keeper, testing, mutating) = (self.keeper, self.testing, self.mutating);
        if let Phase::Finished(seconds) = testing.phase.get()
            && std::mem::take(&mut *testing.has_news.write_value())
        {
            let (roles, edits) = (self.accepted.get().roles, testing.stamps.get_value());
            let mut writer = TestRunWriter::new(roles, edits, seconds);
            let serial = testing.serial.get();
            self.draft(TESTS, move || {
                (testing.serial.get() == serial).then(|| writer.next_piece(&testing.results.read()))
            });
        }
        let is_due = is_urgent
            || !mutating.phase.read().is_busy()
            || now() >= keeper.verdicts_are_due.get_value();
        let is_drafted = keeper
            .drafts
            .read_value()
            .iter()
            .any(|it| it.name == VERDICTS);
        match mutating.news.get_value() {
            News::Discarded => self.change_document(VERDICTS, None),
            News::Progress if is_due && !is_drafted => {
                let mut writer = mutating.verdicts_writer();
                let serial = mutating.serial.get_value();
                self.draft(VERDICTS, move || {
                    (mutating.serial.get_value() == serial)
                        .then(|| writer.next_piece(&mutating.campaign.read()))
                });
            }
            News::Progress | News::Nothing => return,
        }
        mutating.news.set_value(News::Nothing);
    }

    /// `next` gives `None` if its subject has gone, and otherwise the next piece, if any.
    fn draft(self, name: &'static str, mut next: impl FnMut() -> Option<Option<String>> + 'static) {
        let next = Box::new(move || {
            next().map_or(Step::Void, |piece| piece.map_or(Step::End, Step::Piece))
        });
        let pieces = Array::new();
        self.keeper
            .drafts
            .write_value()
            .push_back(Draft { name, pieces, next });
        if !self.keeper.is_writing.get() {
            self.keeper.is_writing.set(true);
            self.write_soon();
        }
    }

    fn write_soon(self) {
        let write = move || {
            // A hidden tab's timers may come a minute apart, and nobody waits for it to draw.
            let seconds = if document().hidden() {
                f64::INFINITY
            } else {
                SLICE_SECONDS
            };
            self.write_until(now() + seconds);
            self.draft_news(false);
            let is_done = self.keeper.drafts.read_value().is_empty();
            match is_done {
                true => self.keeper.is_writing.set(false),
                false => self.write_soon(),
            }
        };
        set_timeout(move || untrack(write), Duration::ZERO);
    }

    fn write_until(self, deadline: f64) {
        while now() < deadline {
            let Some(mut draft) = self.keeper.drafts.write_value().pop_front() else {
                return;
            };
            match (draft.next)() {
                Step::Piece(text) => {
                    draft.pieces.push(&Uint8Array::from(text.as_bytes()));
                    self.keeper.drafts.write_value().push_front(draft);
                }
                Step::End => {
                    let contents = Blob::new_with_u8_array_sequence(&draft.pieces).unwrap_throw();
                    if draft.name == VERDICTS {
                        let pause = (contents.size() / BYTES_PER_SECOND).max(1.0);
                        self.keeper.verdicts_are_due.set_value(now() + pause);
                    }
                    self.change_document(draft.name, Some(contents));
                }
                Step::Void => {}
            }
        }
    }

    /// Shows the kept results that hold under the roles as they are. `activity` gives what a reload broke off.
    pub(super) fn restore_results(
        self,
        activity: Option<LocalBoxFuture<'static, Option<Activity>>>,
    ) {
        let (keeper, Some(kept)) = (self.keeper, self.kept()) else {
            return;
        };
        keeper.reading.update_value(|reading| *reading += 1);
        keeper.changes.set(None);
        keeper.is_reading.set(true);
        let reading = keeper.reading.get_value();
        spawn_local(async move {
            let documents = kept.documents();
            let edits = parsed(&documents, EDITS, Edits::read).await;
            let tests = parsed(&documents, TESTS, TestRun::read).await;
            let verdicts = parsed(&documents, VERDICTS, Verdicts::read).await;
            let changes = parsed(&documents, CHANGES, Changes::read).await;
            let activity = futures::future::OptionFuture::from(activity)
                .await
                .flatten();
            if reading != keeper.reading.get_value() {
                return;
            }
            let edits = self.or_notice(edits).unwrap_or_default();
            let roles = self.settings.get_untracked().roles;
            (self.editing.edits).set(edits.for_files(&kept.entry().fingerprint, &roles));
            // The user may have started a run meanwhile.
            self.follow_edits();
            let Some((files, roles)) = self.inputs() else {
                return;
            };
            let is_untouched = |phase: RwSignal<Phase>| *phase.read_untracked() == Phase::NotRun;
            if let Some(run) = self
                .or_notice(tests)
                .filter(|it| it.roles == roles && is_untouched(self.testing.phase))
            {
                self.testing.restore(run, files.clone());
                self.testing.take_edits(files, roles.clone(), self.stamps());
                self.selecting.is_wanted.set(true);
            }
            let verdicts = self
                .or_notice(verdicts)
                .filter(|it| it.conditions().roles == roles && is_untouched(self.mutating.phase));
            let has_verdicts = verdicts.is_some();
            self.mutating.awaited.set(verdicts.map(Arc::new));
            keeper.changes.set(self.or_notice(changes).map(Arc::new));
            keeper
                .resumes
                .set_value(has_verdicts && activity == Some(Activity::Mutants));
            keeper.is_reading.set(false);
            match activity {
                Some(Activity::Pipeline) => self.run_everything(),
                Some(Activity::Mutants) if !has_verdicts => self.run_mutants(),
                _ => {}
            }
        });
    }

    fn or_notice<T>(self, outcome: Result<Option<T>, String>) -> Option<T> {
        let tell = |cause| {
            self.notice.set(Some(format!(
                "{cause} It stays in the project until a new run replaces it."
            )))
        };
        outcome.map_err(tell).ok().flatten()
    }

    /// Once there is a list to show them on.
    fn show_kept(self, verdicts: Arc<Verdicts>) {
        self.list_mutants();
        let browsing = self.mutating.browsing;
        let list = browsing.list.get().filter(|list| browsing.is_current(list));
        let Some((list, (files, _))) = list.zip(self.inputs()) else {
            return;
        };
        if verdicts.conditions().mutants == self.mutating.settings.get()
            && let unlisted @ 1.. = verdicts.unlisted(&list)
        {
            let verdicts = count(unlisted, "kept verdict");
            self.opening.tell(Some(format!("Not shown: {verdicts}, of mutants that this version of Jarlab does not make under these settings.")), None);
        }
        let edits = self.editing.edits.get_untracked().applied;
        self.mutating.restore(&verdicts, &list, files, &edits);
        if std::mem::take(&mut *self.keeper.resumes.write_value()) {
            self.mutating.resume();
        }
    }
}

async fn parsed<T>(
    documents: &[Dropped],
    name: &str,
    read: fn(&[u8]) -> Result<T, KeptError>,
) -> Result<Option<T>, String> {
    let bytes = shelf::read_document(documents, name).await?;
    bytes
        .map(|bytes| read(&bytes).map_err(|error| error.to_string()))
        .transpose()
}
