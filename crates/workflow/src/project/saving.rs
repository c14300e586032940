//! Keeps the stored project's documents up to date with the open one.

use std::collections::VecDeque;

use jarlab_engine::choices::Choices;
use jarlab_engine::wording::{count, percent};
use jarlab_store::{
    CACHE, CHOICES, EDITS, TESTS, TestRun, VERDICTS, Verdicts, write_choices, write_edits,
};
use jarlab_worker::{Blob, File};

use super::{Phase, Project};
use crate::opening::subject_of;

/// After each save of a run, the next one waits for a second, and for another second for each so many bytes written.
const BYTES_PER_SECOND: f64 = 1_000_000.0;

/// Results are written in pieces, so that the page can go on between them.
struct Writing {
    name: &'static str,
    text: String,
    pieces: Box<dyn Iterator<Item = String>>,
}

#[derive(Default)]
pub(super) struct Saving {
    writing: VecDeque<Writing>,
    /// When a run that is under way is next saved.
    due_at: f64,
    /// The number of the cache's changes that the stored project has.
    pub cache_changes: u64,
}

impl Project {
    pub(crate) fn is_writing(&self) -> bool {
        !self.saving.writing.is_empty()
    }

    pub(crate) fn has_unsaved_results(&self) -> bool {
        self.is_writing() || self.judging.is_unsaved
    }

    /// What the list of projects says of this one.
    pub(super) fn summary(&self) -> String {
        let (testing, results) = (&self.testing, self.judging.results());
        let classes = self.analysed().map(|it| subject_of(&it.analysis));
        let tests = (testing.phase.is_finished()).then(|| count(testing.results.total(), "test"));
        let score = results.tally(results.list.ids()).score().map(|score| {
            let so_far = if results.has_judged_all() {
                ""
            } else {
                " so far"
            };
            format!("adequacy {}{so_far}", percent(score))
        });
        let marks = Some(self.choices.marks.len()).filter(|&marks| marks > 0);
        let parts = [classes, tests, score, marks.map(|it| count(it, "mark"))];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// Without contents, the document is removed.
    pub(super) fn change_document(&self, name: &str, contents: Option<Vec<u8>>) {
        (self.stored).change(&self.host, self.summary(), name, contents.map(Blob::of));
        self.shelf.save(&self.stored, None);
    }

    pub(super) fn remove_document(&mut self, name: &str) {
        self.saving.writing.retain(|it| it.name != name);
        self.change_document(name, None);
    }

    pub(super) fn change_choices(&mut self, change: impl FnOnce(&mut Choices)) {
        let before = self.choices.clone();
        change(&mut self.choices);
        if self.choices != before {
            self.change_document(CHOICES, Some(write_choices(&self.choices)));
        }
    }

    pub(super) fn save_edits(&mut self) {
        if std::mem::take(&mut self.editing.is_unsaved) {
            let edits = &self.editing.edits;
            self.change_document(EDITS, (!edits.is_empty()).then(|| write_edits(edits)));
        }
    }

    /// Starts on the results that the stored project lacks. A run that is under way waits until it is due, unless this is urgent.
    pub(super) fn start_writing_results(&mut self, is_urgent: bool) {
        if !self.host.stores() {
            return;
        }
        if let Phase::Finished(seconds) = self.testing.phase
            && std::mem::take(&mut self.testing.is_unsaved)
        {
            let run = TestRun {
                roles: self.choices.order.roles.clone(),
                edits: self.testing.edits.clone(),
                seconds,
                results: self.testing.results.clone(),
            };
            self.start_writing(TESTS, run.into_pieces());
        }
        let is_due = is_urgent || self.host.now() >= self.saving.due_at && !self.is_writing();
        let is_judging = self.judging.phase.is_busy();
        let is_running = is_judging || self.testing.phase.is_busy();
        if self.judging.is_unsaved && (is_due || !is_judging) {
            self.judging.is_unsaved = false;
            self.saving.due_at = self.host.now() + 1.0;
            if self.judging.has_caught_up() {
                self.start_writing(VERDICTS, self.pieces_of_verdicts());
            }
        }
        let cache = self.cache.borrow();
        if self.saving.cache_changes != cache.changes() && (is_due || !is_running) {
            self.saving.cache_changes = cache.changes();
            let bytes = (!cache.is_empty()).then(|| cache.to_bytes());
            drop(cache);
            self.saving.due_at = self.host.now() + 1.0;
            self.put_off_next_save(bytes.as_ref().map_or(0, Vec::len));
            self.change_document(CACHE, bytes);
        }
    }

    fn put_off_next_save(&mut self, written_bytes: usize) {
        self.saving.due_at += written_bytes as f64 / BYTES_PER_SECOND;
    }

    fn pieces_of_verdicts(&self) -> impl Iterator<Item = String> + use<> {
        let judging = &self.judging;
        let (results, conditions) = (judging.results().clone(), judging.conditions.clone());
        Verdicts::pieces(results, conditions, judging.stopwatch.seconds)
    }

    fn start_writing(
        &mut self,
        name: &'static str,
        pieces: impl Iterator<Item = String> + 'static,
    ) {
        self.saving.writing.retain(|it| it.name != name);
        self.saving.writing.push_back(Writing {
            name,
            text: String::new(),
            pieces: Box::new(pieces),
        });
    }

    pub(crate) fn write_next_piece(&mut self) {
        let Some(mut writing) = self.saving.writing.pop_front() else {
            return;
        };
        if let Some(piece) = writing.pieces.next() {
            writing.text += &piece;
            return self.saving.writing.push_front(writing);
        }
        if writing.name == VERDICTS {
            self.put_off_next_save(writing.text.len());
        }
        self.change_document(writing.name, Some(writing.text.into()));
    }

    /// Brings the stored project's documents up to date before it returns.
    pub(crate) fn write_out(&mut self) {
        self.start_writing_results(true);
        while self.is_writing() {
            self.write_next_piece();
        }
    }

    /// The documents of just the results that the page shows, for a worker to make an export of.
    pub(super) fn documents_as_shown(&mut self) -> Vec<File> {
        self.write_out();
        let mut documents = self.stored.documents();
        documents.retain(|it| match it.path() {
            TESTS => self.testing.phase.is_finished(),
            name => ![VERDICTS, CACHE].contains(&name),
        });
        if self.judging.has_results() {
            let text = String::from_iter(self.pieces_of_verdicts());
            documents.push(File::new(VERDICTS, Blob::of(text)));
        }
        documents
    }
}
