//! The tests that the user edits, the worker that compiles them, and the way from there to new results.

use std::collections::BTreeMap;
use std::time::Duration;

use jarlab_engine::editing::{
    APPLIED_PATH, Applied, Choice, CompilerEvent, Draft, Edits, FailedTest, FailingLine, Original,
    Rejection, Stamps, TestFile,
};
use jarlab_engine::keeping::EDITS;
use jarlab_engine::testing::Affected;
use jarlab_web::{Dropped, EditReply, EditRequest, TestMessage, TestReply, encode_reply};
use leptos::prelude::*;

use super::pool::{Job, Pool, Supplies};
use super::{Lab, MutantPane, Phase, Tab, shelf};
use crate::widgets::Cursor;

const BREAKDOWN: &str = "The compiler stopped, most likely for lack of memory. Your text is kept. Close other tabs, and try again.";

/// So many jobs make the compiler's own hot code quick.
const WARM_AFTER: u32 = 2;

/// What came of the latest key.
#[derive(Clone, Default, PartialEq)]
pub enum Trial {
    #[default]
    Untried,
    Compiling,
    Rejected(Rejection),
    /// With the test classes that it changed.
    Applied(Affected),
}

/// What the compiler is at work for.
#[derive(Clone, PartialEq)]
pub(super) enum Errand {
    /// Its first jobs take it longest, so it has them while the user types.
    Rehearsal,
    /// With the drafts as they were at the key.
    Run(Vec<Draft>),
    Carry(Vec<Draft>),
    Revert(TestFile),
    Download,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Worker {
    #[default]
    Absent,
    Starting,
    /// With the jobs that it has done.
    Listening(u32),
}

#[derive(Clone, Copy)]
pub struct Editing {
    pub edits: RwSignal<Edits>,
    /// The project's own, once the worker has listed them.
    pub files: RwSignal<Vec<TestFile>>,
    pub open: RwSignal<Option<Original>>,
    pub trial: RwSignal<Trial>,
    /// Whether the worker has yet to open a file that was asked for.
    pub is_opening: RwSignal<bool>,
    /// Where the cursor is to go, once that file shows.
    pub cursor: RwSignal<Option<Cursor>>,
    /// Whether edits of an earlier build are still being compiled.
    pub(super) is_carrying: Memo<bool>,
    /// Whether the tests compile only with the edits.
    pub(super) mends_build: Memo<bool>,
    /// One that the worker has yet to be asked about, and its latest answer.
    pub(super) failure: StoredValue<Option<FailedTest>>,
    pub(super) located: RwSignal<Option<(FailedTest, Vec<FailingLine>)>>,
    pub(super) worker: RwSignal<Worker>,
    pub(super) digests: StoredValue<BTreeMap<String, String>>,
    choice: StoredValue<Option<Choice>>,
    /// The first is under way.
    pub(super) errands: StoredValue<Vec<Errand>>,
    pool: Pool,
}

impl Editing {
    pub(super) fn new(supplies: Supplies) -> Editing {
        let edits = RwSignal::<Edits>::default();
        Editing {
            edits,
            cursor: RwSignal::default(),
            is_carrying: Memo::new(move |_| edits.read().is_carrying()),
            mends_build: Memo::new(move |_| edits.read().applied.mends_build()),
            failure: StoredValue::default(),
            located: RwSignal::default(),
            files: RwSignal::default(),
            open: RwSignal::default(),
            trial: RwSignal::default(),
            is_opening: RwSignal::default(),
            worker: RwSignal::default(),
            digests: StoredValue::default(),
            choice: StoredValue::default(),
            errands: StoredValue::default(),
            pool: Pool::new(supplies),
        }
    }

    /// The edits stay.
    pub(super) fn close(self) {
        self.dismiss();
        self.open.set(None);
        self.cursor.set(None);
        self.located.set(None);
        self.files.set(Vec::new());
        self.trial.set(Trial::Untried);
    }

    fn dismiss(self) {
        self.pool.close();
        self.worker.set(Worker::Absent);
        self.is_opening.set(false);
        self.choice.set_value(None);
        self.errands.write_value().clear();
    }

    /// Of the open file, as it stands.
    pub fn text(self) -> Option<String> {
        let (open, edits) = (self.open.read(), self.edits.read());
        let open = open.as_ref()?;
        Some(edits.draft(&open.file).unwrap_or(&open.text).to_owned())
    }

    pub(super) fn is_listening(self) -> bool {
        matches!(self.worker.get_untracked(), Worker::Listening(_))
    }

    pub(super) fn ask(self, request: &EditRequest) {
        self.pool.send(0, &TestMessage::Edit(encode_reply(request)));
    }

    fn send_choice(self) {
        if let Some(choice) = self.choice.write_value().take_if(|_| self.is_listening()) {
            let edited = self.edits.read_untracked().files();
            self.ask(&EditRequest::Open(choice, edited));
        }
    }

    /// Starting a job within another would cost the compiler its warm machine.
    pub(super) fn queue(self, errand: Errand) {
        self.errands.write_value().push(errand);
        if self.errands.read_value().len() == 1 {
            self.send_errand();
        }
    }

    fn send_errand(self) {
        let errand = self.errands.read_value().first().cloned();
        let Some(errand) = errand.filter(|_| self.is_listening()) else {
            return;
        };
        let Edits {
            drafts, applied, ..
        } = self.edits.get_untracked();
        let others = |file: &TestFile| {
            Vec::from_iter(applied.drafts().into_iter().filter(|it| it.file != *file))
        };
        self.ask(&match errand {
            Errand::Run(drafts) | Errand::Carry(drafts) => EditRequest::Compile(drafts, applied),
            Errand::Revert(file) => EditRequest::Compile(others(&file), applied),
            Errand::Download => EditRequest::Download(drafts),
            Errand::Rehearsal => {
                let open = self.open.get_untracked().zip(untrack(|| self.text()));
                let drafts = open.map(|(Original { file, .. }, text)| Draft { file, text });
                EditRequest::Compile(Vec::from_iter(drafts), Applied::default())
            }
        });
    }
}

#[derive(Clone, Copy)]
struct Editor(Lab);

impl Lab {
    /// The workers stay for as long as the user is among the mutants, and likely to edit again.
    pub(super) fn keep_editor_ready(self) {
        let (editing, mutating) = (self.editing, self.mutating);
        let place = Memo::new(move |_| self.route.with(|it| (it.tab, it.pane)));
        Effect::new(move || {
            let class = editing.open.read().as_ref().map(|it| it.file.class());
            match (place.get(), class) {
                ((Tab::Mutants, MutantPane::Editor), Some(class)) => untrack(|| {
                    self.start_compiler();
                    mutating.warm_up(&class);
                }),
                ((Tab::Mutants, _), _) => {}
                _ if *editing.trial.read() == Trial::Compiling || editing.is_carrying.get() => {}
                // There the compiler's worker finds the lines of failures.
                ((Tab::Tests, _), _) => untrack(|| mutating.cool_down()),
                _ => untrack(|| {
                    editing.dismiss();
                    mutating.cool_down();
                }),
            }
        });
        self.keep_carrying_edits();
        // The tests wait until the survivors have their verdicts, which the user is waiting for.
        Effect::new(move || {
            let is_judging = || {
                mutating.phase.read().is_busy() && mutating.campaign.read().awaits_edited_tests()
            };
            if *self.testing.phase.read() == Phase::Starting && !is_judging() {
                untrack(|| self.testing.go_on());
            }
        });
    }

    pub(super) fn start_compiler(self) {
        let editing = self.editing;
        let is_absent = editing.worker.get_untracked() == Worker::Absent;
        if let Some(kept) = self.kept().filter(|_| is_absent) {
            let roles = self.accepted.read_untracked().roles.clone();
            editing.worker.set(Worker::Starting);
            let opening = TestMessage::OpenCompiler(kept.files(), roles);
            editing.pool.open(Editor(self), opening);
        }
    }

    /// Whether a key would find the compiler and the judges warm.
    pub fn is_editor_warm(self) -> bool {
        matches!(self.editing.worker.get(), Worker::Listening(WARM_AFTER..))
            && self.mutating.rejudging.rehearsals.get() == 0
    }

    pub fn open_test(self, choice: Choice) {
        self.editing.choice.set_value(Some(choice));
        self.editing.is_opening.set(true);
        self.start_compiler();
        self.editing.send_choice();
    }

    /// Into the open file.
    pub fn type_text(self, text: String) {
        if let Some(open) = self.editing.open.get_untracked() {
            let is_original = text == open.text && !open.is_new;
            self.change_edits(|edits| {
                if edits.draft(&open.file).is_none() {
                    edits.set_origin(&open);
                }
                edits.set_draft(&open.file, (!is_original).then_some(text));
            });
        }
    }

    /// Compiles all drafts, and brings the results up to date with them.
    pub fn run_edits(self) {
        if let Some(text) = untrack(|| self.editing.text()) {
            self.type_text(text);
            let errand = Errand::Run(self.editing.edits.read_untracked().drafts.clone());
            if untrack(|| self.is_at_work_on(&errand)) {
                return;
            }
            match self.warn_of_outdated_edits() {
                Some(warning) => self.editing.trial.set(Trial::Rejected(warning)),
                None => self.compile_for(errand),
            }
        }
    }

    /// A second run of the same texts would only replace the answer to the first.
    fn is_at_work_on(self, run: &Errand) -> bool {
        match *self.editing.trial.read() {
            Trial::Applied(_) => {
                self.editing.edits.read().is_applied() && self.mutating.phase.read().is_busy()
            }
            _ => self.editing.errands.read_value().last() == Some(run),
        }
    }

    /// A draft from an earlier build would hide what the new one has added to its file. The open one is warned of once.
    fn warn_of_outdated_edits(self) -> Option<Rejection> {
        let editing = self.editing;
        let outdated = editing
            .edits
            .read_untracked()
            .outdated(&editing.digests.read_value());
        let open = editing
            .open
            .get_untracked()
            .filter(|it| outdated.contains(&it.file));
        let (file, step) = match &open {
            Some(open) => (&open.file, "Run again"),
            None => (outdated.first()?, "Open it and run it"),
        };
        if let Some(open) = &open {
            self.change_edits(|edits| edits.set_origin(open));
        }
        Some(Rejection::because(format!(
            "The project's own {} has changed since you began to edit it, and your text lacks those changes. {step} to use your text anyway, or revert it to see the project's.",
            file.name()
        )))
    }

    pub fn revert(self, file: TestFile) {
        self.compile_for(Errand::Revert(file));
    }

    pub fn download_edits(self) {
        self.start_compiler();
        self.editing.queue(Errand::Download);
    }

    fn compile_for(self, errand: Errand) {
        self.editing.trial.set(Trial::Compiling);
        self.start_compiler();
        self.editing.queue(errand);
    }

    pub(super) fn change_edits<T>(self, change: impl FnOnce(&mut Edits) -> T) -> T {
        let outcome = change(&mut self.editing.edits.write());
        let edits = self.editing.edits.read_untracked();
        let document =
            (!edits.is_empty()).then(|| shelf::document(EDITS, edits.to_json().as_bytes()));
        self.change_document(EDITS, document.map(|it| it.contents));
        outcome
    }

    /// What a worker needs beside the project's files.
    pub(super) fn applied_edits(self) -> Option<Dropped> {
        let applied = &self.editing.edits.read_untracked().applied;
        (!applied.is_empty()).then(|| shelf::document(APPLIED_PATH, applied.to_json().as_bytes()))
    }

    pub(super) fn stamps(self) -> Stamps {
        let roles = &self.accepted.read_untracked().roles;
        self.editing.edits.read_untracked().applied.stamps(roles)
    }

    /// Runs again whatever the applied edits have made stale.
    pub(super) fn follow_edits(self) {
        let (Some((files, roles)), stamps) = (self.inputs(), self.stamps()) else {
            return;
        };
        self.testing
            .take_edits(files.clone(), roles, stamps.clone());
        let mutating = self.mutating;
        if mutating.conditions.read_value().edits == stamps {
            return;
        }
        if untrack(|| mutating.has_verdicts()) {
            let shown = self.route.read_untracked().mutant.clone();
            mutating.take_edits(files, &self.editing.edits.read_untracked().applied, shown);
        } else if mutating.phase.read_untracked().is_busy() {
            self.run_mutants();
        }
    }

    fn end_errand(self, outcome: Result<Applied, Rejection>) {
        let editing = self.editing;
        let errand = editing.errands.write_value().remove(0);
        if let Worker::Listening(jobs) = &mut *editing.worker.write() {
            *jobs += 1;
        }
        let was_rehearsal = errand == Errand::Rehearsal;
        let is_carried = matches!(errand, Errand::Carry(_));
        let trial = match outcome {
            _ if was_rehearsal => None,
            Ok(applied) if is_carried => {
                self.apply(applied, errand);
                None
            }
            Err(rejection) if is_carried => {
                editing.edits.update(|edits| edits.hold_back(&rejection));
                None
            }
            Ok(applied) => Some(Trial::Applied(self.apply(applied, errand))),
            Err(rejection) => Some(Trial::Rejected(rejection)),
        };
        if let Some(trial) = trial.filter(|_| {
            editing
                .errands
                .read_value()
                .iter()
                .all(|it| *it == Errand::Download)
        }) {
            editing.trial.set(trial);
        }
        editing.send_errand();
        if was_rehearsal {
            self.rehearse();
        }
    }

    fn apply(self, applied: Applied, errand: Errand) -> Affected {
        let before = self.stamps();
        self.change_edits(|edits| {
            edits.apply(applied);
            if let Errand::Revert(file) = &errand {
                edits.set_draft(file, None);
            }
        });
        if let Errand::Revert(file) = &errand {
            // Its beginning would be a draft again at the next key.
            self.editing
                .open
                .maybe_update(|open| open.take_if(|it| it.is_new && it.file == *file).is_some());
        }
        self.follow_edits();
        let mutating = self.mutating;
        if matches!(errand, Errand::Run(_)) && !mutating.phase.read_untracked().is_busy() {
            match untrack(|| mutating.has_verdicts()) {
                true => mutating.resume(),
                false => self.run_mutants(),
            }
        }
        before.differences(&self.stamps())
    }

    fn show_file(self, original: Original) {
        let editing = self.editing;
        // A draft from an earlier build may be what the project has by now.
        let draft = editing
            .edits
            .read_untracked()
            .draft(&original.file)
            .map(str::to_owned);
        if !original.is_new && draft.as_ref() == Some(&original.text) {
            self.change_edits(|edits| edits.set_draft(&original.file, None));
        }
        editing.open.set(Some(original));
        if matches!(*editing.trial.read_untracked(), Trial::Applied(_)) {
            editing.trial.set(Trial::Untried);
        }
        self.rehearse();
    }

    fn rehearse(self) {
        let editing = self.editing;
        let is_idle = editing.errands.read_value().is_empty();
        let is_cold = matches!(
            editing.worker.get_untracked(),
            Worker::Listening(..WARM_AFTER)
        );
        // A project whose tests did not compile is built whole, on a new machine each time.
        let is_of_use = untrack(|| !editing.mends_build.get() && self.errors_of_tests().is_empty());
        if is_idle && is_cold && is_of_use && editing.open.read_untracked().is_some() {
            editing.queue(Errand::Rehearsal);
        }
    }

    fn hear_compiler(self, reply: EditReply) {
        let editing = self.editing;
        match reply {
            EditReply::Listed(files, digests) => {
                editing.digests.set_value(digests);
                editing.edits.update(|edits| edits.relocate(&files));
                editing.files.set(files);
                editing.worker.set(Worker::Listening(0));
                editing.send_choice();
                editing.send_failure();
                editing.send_errand();
                self.rehearse();
            }
            EditReply::Opened(outcome) => {
                editing.is_opening.set(false);
                match outcome {
                    Ok(original) => self.show_file(original),
                    Err(cause) => self.notice.set(Some(cause)),
                }
            }
            EditReply::Located(test, lines) => editing.located.set(Some((test, lines))),
            EditReply::Compiling(CompilerEvent::NeedsPacks(names)) => {
                editing.pool.supply(Editor(self), 0, names)
            }
            EditReply::Compiling(CompilerEvent::Done(outcome)) => self.end_errand(outcome),
            EditReply::Compiling(CompilerEvent::Working) => {}
            EditReply::Offered(outcome) => {
                self.notice.set(outcome.err());
                editing.errands.write_value().remove(0);
                editing.send_errand();
            }
        }
    }
}

impl Job for Editor {
    const REFRESH: Duration = Duration::ZERO;

    fn receive(self, _: usize, reply: Option<TestReply>) {
        match reply {
            Some(TestReply::Editing(reply)) => self.0.hear_compiler(reply),
            Some(TestReply::Refused(reason)) => self.stop(reason),
            _ => self.stop(BREAKDOWN.to_owned()),
        }
    }

    fn stop(self, reason: String) {
        let editing = self.0.editing;
        editing.dismiss();
        let rejection = Rejection::because(reason);
        editing.edits.update(|edits| edits.hold_back(&rejection));
        editing.trial.set(Trial::Rejected(rejection));
    }
}
