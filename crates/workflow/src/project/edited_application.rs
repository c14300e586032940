//! An edit of the application makes another program of the project: its graph, its mutants and all results are new.

use std::sync::Arc;

use jarlab_store::{CHANGES, write_changes};
use jarlab_worker::ProjectContents;

use super::{Project, Testing};
use crate::Activity;

/// Which application the analysis and the mutants are of.
#[derive(Default)]
pub(super) struct ApplicationVersion {
    /// `None` until the stored edits have been read, which the first analysis has had already.
    version: Option<String>,
    /// The project as it was when its marks last held, until they have been sorted anew.
    marked: Option<ProjectContents>,
}

impl Project {
    /// Does nothing unless the edits in force have another application than before.
    pub(super) fn follow_application(&mut self) {
        let now = self.editing.edits.applied.application_version().to_owned();
        let before = self.application.version.replace(now.clone());
        if before.as_deref().unwrap_or_default() == now {
            return;
        }
        self.mutants.outdate();
        self.mutants.list = None;
        self.clear_judging();
        if before.is_none() {
            return;
        }
        self.write_out();
        let earlier = (self.application.marked)
            .get_or_insert_with(|| self.stored.contents())
            .clone();
        self.save_edits();
        (self.analysing).follow_edits(&self.host, &self.stored, &self.choices.order, earlier);
        self.selecting.forget();
        (self.testing, self.pipeline) = (Testing::blank(&self.host), None);
        (self.awaited, self.warmed_for) = (None, None);
        self.due_run = self.host.stores().then_some(Activity::Pipeline);
    }

    /// A mark lapses with the code of its method, as in a new build. The overview then lists it.
    pub(super) fn inherit_marks(&mut self) {
        let Some(succession) = self.analysing.succession.take().map(|it| *it) else {
            return;
        };
        self.application.marked = None;
        let has_lapsed = succession.marks.len() < self.choices.marks.len();
        if let Some(changes) = succession
            .changes
            .filter(|_| has_lapsed || self.changes.is_some())
        {
            self.change_document(CHANGES, Some(write_changes(&changes)));
            self.changes = Some(Arc::new(changes));
        }
        self.change_choices(|choices| choices.marks = succession.marks);
    }
}
