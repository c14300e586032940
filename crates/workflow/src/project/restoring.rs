//! Puts a stored project's edits and results back, and goes on with what a reload broke off.

use std::sync::Arc;

use jarlab_engine::editing::Edits;
use jarlab_engine::exercise::Exercise;
use jarlab_engine::succession::Changes;
use jarlab_engine::wording::count;
use jarlab_store::{
    CACHE, CHANGES, EDITS, EXERCISE, ResultCache, StoreError, TESTS, TestRun, VERDICTS, Verdicts,
    read_changes, read_edits, read_exercise,
};
use jarlab_worker::File;

use super::judging::Purpose;
use super::pipeline::Pipeline;
use super::stopwatch::Stopwatch;
use super::{ListState, Phase, PipelineStep, Project, Testing};
use crate::Activity;
use crate::host::{Host, Task};

const OPEN_ELSEWHERE: &str =
    "This project is open in another tab too. If you change it here, this tab goes on in a copy.";

pub(super) struct StoredResults {
    edits: Option<Edits>,
    exercise: Option<Exercise>,
    tests: Option<TestRun>,
    verdicts: Option<Verdicts>,
    changes: Option<Changes>,
    cache: Option<ResultCache>,
    is_open_elsewhere: bool,
}

impl Project {
    /// Whether stored edits or results are still on their way to the page.
    pub fn is_restoring(&self) -> bool {
        let has_no_list = matches!(self.mutants.state, ListState::Refused(_));
        self.reading.is_some()
            || self.analysing.is_outdated && !self.host.stores()
            || self.editing.edits.is_carrying()
            || self.awaited.is_some() && !has_no_list
            || self.judging.is_looking_up()
    }

    pub(super) fn start_reading(&mut self) {
        let (host, shelf, stored) = (self.host.clone(), self.shelf.clone(), self.stored.clone());
        self.reading = Some(self.host.spawn(async move {
            let mut documents = stored.documents();
            // A driver without a store wants every result computed.
            documents.retain(|it| match it.path() {
                EDITS | EXERCISE | CHANGES => true,
                _ => host.stores(),
            });
            let cache = host.read(&documents, CACHE).await.ok().flatten();
            StoredResults {
                edits: parsed(&host, &documents, EDITS, read_edits).await,
                exercise: parsed(&host, &documents, EXERCISE, read_exercise).await,
                tests: parsed(&host, &documents, TESTS, TestRun::read).await,
                verdicts: parsed(&host, &documents, VERDICTS, Verdicts::read).await,
                changes: parsed(&host, &documents, CHANGES, read_changes).await,
                cache: cache.map(|bytes| ResultCache::read(&bytes)),
                is_open_elsewhere: shelf.is_shared(&stored).await,
            }
        }));
    }

    /// Shows the stored results that are about the roles as they are. The user may have started a run meanwhile.
    pub(super) fn finish_reading(&mut self) {
        let Some(stored) = Task::take_outcome(&mut self.reading) else {
            return;
        };
        let roles = self.choices.order.roles.clone();
        let edits = stored.edits.unwrap_or_default();
        self.editing.edits = edits.for_files(&self.stored.entry().fingerprint, &roles);
        // A driver that runs no test compiles no edit either.
        if !self.host.config().with_tests && !self.editing.edits.applied.changes_application {
            self.editing.edits = Edits::default();
        }
        self.editing.version = self.host.number();
        self.exercising.exercise = stored.exercise.map(Arc::new);
        self.follow_application();
        if self.host.stores() {
            self.cache.replace(stored.cache.unwrap_or_default());
        }
        self.saving.cache_changes = self.cache.borrow().changes();
        self.changes = stored.changes.map(Arc::new);

        let run = stored.tests.filter(|it| it.roles == roles);
        if let Some(run) = run.filter(|_| self.testing.phase == Phase::NotRun) {
            self.testing = Testing::restored(&self.host, run);
            self.selecting.is_wanted = true;
        }
        let applied = &self.editing.edits.applied;
        let is_of_application = |it: &Verdicts| {
            !applied.changes_application || it.conditions().edits == applied.version
        };
        let verdicts = stored
            .verdicts
            .filter(|it| it.conditions().roles == roles && is_of_application(it));
        self.awaited = (verdicts.map(Arc::new)).filter(|_| self.judging.phase == Phase::NotRun);
        self.follow_edits(None);
        if stored.is_open_elsewhere {
            self.host.remark(Some(OPEN_ELSEWHERE.to_owned()), None);
            self.due_run = None;
        }
        self.needs_summary = true;
    }

    /// Shows the verdicts that wait for the list of mutants, as far as they are about the edits in force.
    pub(super) fn show_awaited_verdicts(&mut self) {
        if self.awaited.is_none() || self.editing.edits.is_carrying() {
            return;
        }
        self.list_mutants();
        let Some(list) = self.mutants.current().cloned() else {
            return;
        };
        let Some(verdicts) = self.awaited.take() else {
            return;
        };
        let (stored, seconds) = (verdicts.conditions(), verdicts.seconds());
        let conditions = self.conditions_with(stored.tests.clone());
        let has_other_list = conditions.mutants != stored.mutants;
        let is_stale = conditions.edits != stored.edits;
        if !has_other_list && let unlisted @ 1.. = verdicts.unlisted(&list) {
            let verdicts = count(unlisted, "kept verdict");
            self.host.remark(Some(format!("Not shown: {verdicts}, of mutants that this version of Jarlab does not make under these settings.")), None);
        }
        let results = verdicts.results(list.clone(), &self.choices.marks);
        let phase = match results.has_judged_all() && !is_stale {
            _ if list.mutants.is_empty() => Phase::NotRun,
            true => Phase::Finished(seconds),
            false if has_other_list => Phase::NotRun,
            false => Phase::Paused,
        };
        let judging = &mut self.judging;
        judging.wants_lookup = (has_other_list || !phase.is_finished()) && !list.mutants.is_empty();
        judging.show(&self.host, results, phase);
        (judging.conditions, judging.stopwatch) = (conditions, Stopwatch::stopped_at(seconds));
        (judging.stored, self.needs_summary) = (Some(verdicts), true);
        if is_stale {
            judging.outdate(&self.host, &self.choices.marks);
        }
    }

    /// The cache may know more than the results that are shown, such as the verdicts of a family that is chosen again.
    pub(super) fn look_up_verdicts(&mut self) {
        let is_wanted = std::mem::take(&mut self.judging.wants_lookup);
        // A run that goes on after a reload looks them up anyway.
        if is_wanted && !self.cache.borrow().is_empty() && self.due_run.is_none() {
            let purpose = Purpose {
                settings: self.settings_of_judging(),
                is_lookup: true,
                saves_lookup: self.stored.is_touched(),
                ..Purpose::default()
            };
            self.judging.start(&self.host, self.inputs(), purpose);
        }
    }

    pub(super) fn go_on_once_restored(&mut self) {
        if self.is_restoring() || self.analysing.is_outdated {
            return;
        }
        match self.due_run.take() {
            Some(Activity::Pipeline) if !self.has_tests() => {}
            Some(Activity::Pipeline) => self.pipeline = Some(Pipeline::at(PipelineStep::Tests)),
            Some(Activity::Mutants) if self.judging.has_results() => {
                self.judge_under(self.judging.conditions.tests.clone())
            }
            Some(Activity::Mutants) => self.judge_under(self.choices.tests.clone()),
            None => {}
        }
        // The results of a project's file are known only once they have been read.
        if std::mem::take(&mut self.needs_summary) && self.stored.is_touched() {
            let summary = self.summary();
            if summary != self.stored.entry().summary {
                self.stored.describe(|entry| entry.summary = summary);
                self.shelf.save(&self.stored, None);
            }
        }
    }
}

async fn parsed<T>(
    host: &Host,
    documents: &[File],
    name: &str,
    read: fn(&[u8]) -> Result<T, StoreError>,
) -> Option<T> {
    let bytes = host.read(documents, name).await.transpose()?;
    let value = bytes.and_then(|bytes| read(&bytes).map_err(|error| error.to_string()));
    let tell = |cause| {
        host.notify(Some(format!(
            "{cause} It stays in the project until a new run replaces it."
        )));
    };
    value.map_err(tell).ok()
}
