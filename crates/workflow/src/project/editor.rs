//! The way from an edit to new results, and the workers that are kept warm for the next edit.

use jarlab_engine::compiling::{Diagnostic, awaits_mending};
use jarlab_engine::editing::Draft;
use jarlab_worker::Inputs;

use super::editing::CompilerJob;
use super::{EditOutcome, Project};
use crate::{Activity, Attention, EditCommand};

impl Project {
    /// The errors for which the tests, or all sources, were left out when the project was opened, until an edit mends them.
    pub fn errors_to_mend(&self) -> &[Diagnostic] {
        let report = self.compilation();
        let report = report.filter(|it| awaits_mending(it));
        report.map_or(&[], |it| &it.errors)
    }

    /// Whether an edit would find the compiler and the judges warm.
    pub fn is_editor_warm(&self) -> bool {
        self.editing.is_warm() && (self.judging.phase.is_busy() || self.judging.judges.is_idle())
    }

    fn start_compiler(&mut self) {
        let (stored, roles) = (&self.stored, &self.choices.order.roles);
        self.editing.start_compiler(&self.host, || Inputs {
            files: stored.files(),
            roles: roles.clone(),
            ..Inputs::default()
        });
    }

    pub(super) fn edit(&mut self, command: EditCommand) {
        if !matches!(command, EditCommand::Type(_)) {
            self.start_compiler();
        }
        match command {
            EditCommand::Open(choice) => self.editing.open_file(choice),
            EditCommand::Type(text) => self.editing.type_text(&self.host, text),
            EditCommand::Run(favourite) => self.run_edits(favourite),
            EditCommand::Revert(file) => {
                match self.attempt().and_then(|it| it.starting_text(&file)) {
                    Some(text) => {
                        let text = text.to_owned();
                        self.editing.restore(&self.host, Draft { file, text });
                    }
                    None => self.editing.queue(CompilerJob::Revert(file)),
                }
            }
            EditCommand::List => {}
            EditCommand::DownloadForMaven => self
                .editing
                .queue(CompilerJob::Download(Some(self.title()))),
            EditCommand::Download => self.editing.queue(CompilerJob::Download(None)),
            EditCommand::Locate(test) => self.editing.locate(test),
        }
    }

    fn run_edits(&mut self, favourite: Option<String>) {
        let (may_edit, editing) = (self.may_edit_open_file(), &mut self.editing);
        let Some(text) = editing.text().map(str::to_owned) else {
            return;
        };
        if may_edit {
            editing.type_text(&self.host, text);
        }
        let job = CompilerJob::Run(editing.edits.drafts.clone(), favourite);
        // A second run of the same texts would only replace the answer to the first.
        let is_under_way = match editing.outcome {
            EditOutcome::Applied(_) => editing.edits.is_applied() && self.judging.phase.is_busy(),
            _ => editing.last_job() == Some(&job),
        };
        if !is_under_way {
            match editing.warn_of_outdated_edits(&self.host) {
                Some(warning) => editing.outcome = EditOutcome::Rejected(warning),
                None => editing.queue(job),
            }
        }
    }

    pub(super) fn advance_editing(&mut self, attention: Attention) {
        while let Some(job) = self.editing.advance(&self.host) {
            let CompilerJob::Run(_, favourite) = job else {
                self.follow_edits(None);
                continue;
            };
            self.follow_edits(favourite.as_deref());
            if attention == Attention::Code {
                self.due_run = Some(Activity::Pipeline);
            }
            match self.judging.has_results() {
                _ if self.analysing.is_outdated => {}
                true => self.resume(),
                false if attention == Attention::Code => {}
                false => self.judge_under(self.choices.tests.clone()),
            }
        }
        if self.editing.edits.is_carrying() {
            self.start_compiler();
        }
        // A whole build starts a new machine each time, and so gains nothing from a warm one.
        let is_built_whole = self.editing.edits.applied.is_built_whole()
            || !self.errors_to_mend().is_empty()
            || !self.has_tests()
            || !self.editing.has_open_test();
        self.editing.occupy_compiler(&self.host, !is_built_whole);
    }

    /// The workers stay for as long as the user is among the mutants, and likely to edit again.
    pub(super) fn follow_attention(&mut self, attention: Attention) {
        let editor = self
            .editing
            .open
            .as_ref()
            .filter(|_| attention == Attention::Editor && self.editing.has_open_test());
        let class = editor.map(|it| it.file.class());
        // Only a change of the class warms up, so that workers which keep dying are not started for ever.
        if class != self.warmed_for {
            self.warmed_for.clone_from(&class);
            class.into_iter().for_each(|it| self.warm_up(&it));
        }
        if matches!(
            attention,
            Attention::Editor | Attention::Mutants | Attention::Code
        ) || self.editing.is_at_work()
        {
            return;
        }
        self.suggesting.dismiss_idle_workers();
        // Under Tests, the compiler's worker finds the lines of failures.
        if attention != Attention::Tests {
            self.editing.dismiss_compiler();
        }
        let judging = &mut self.judging;
        judging.judges.stay_warm = false;
        if !judging.phase.is_busy() && !judging.is_looking_up() {
            judging.judges.dismiss();
        }
    }

    fn warm_up(&mut self, class: &str) {
        self.start_compiler();
        self.judging.judges.stay_warm = true;
        if self.judging.judges.is_absent() {
            let (inputs, results) = (self.inputs(), self.judging.results().clone());
            let opening = (inputs, &self.judging.conditions);
            (self.judging.judges).warm_up(&self.host, opening, &results, class);
        }
    }
}
