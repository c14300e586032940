//! The open project: what the user has chosen for it, its workers and its runs. Dropping it ends them all.
//!
//! The public fields are small machines of their own, which [`Project::advance`] runs after every event. The modules
//! `runs`, `editor`, `edited_application`, `impact`, `pipeline`, `saving` and `restoring` hold the rules that span several of them.

mod analysis;
mod edited_application;
mod editing;
mod editor;
mod exercising;
mod impact;
mod judges;
mod judging;
mod kill_checking;
mod listings;
mod mutant_listing;
mod phase;
mod pipeline;
mod restoring;
mod runs;
mod saving;
mod selecting;
mod stepping;
mod stopwatch;
mod suggesting;
mod testing;

use std::sync::Arc;

use jarlab_engine::choices::Choices;
use jarlab_engine::compiling::{Report, ignored_sources};
use jarlab_engine::mutating::{MutantList, RunSettings};
use jarlab_engine::protocol::{Reply, Request};
use jarlab_engine::succession::Changes;
use jarlab_engine::{ReportRequest, Role, Settings};
use jarlab_store::{CHANGES, Verdicts};
use jarlab_worker::{AnalystRequest, File, Inputs, MutantQuestion, Roles};

pub use analysis::Analysed;
pub use editing::{EditOutcome, Editing};
pub use exercising::Exercising;
pub use judging::Judging;
pub use kill_checking::KillChecking;
pub use listings::Listings;
pub use mutant_listing::{ListState, MutantListing};
pub use phase::Phase;
pub use pipeline::PipelineStep;
pub use selecting::Selecting;
pub use stepping::Stepping;
pub use suggesting::Suggesting;
pub use testing::Testing;

use crate::host::{Host, SharedCache, Task, Worker};
use crate::shelf::{Shelf, StoredProject};
use crate::{Activity, Attention, ProjectCommand};
use analysis::{Analysing, AnalystNews};
use edited_application::ApplicationVersion;
use impact::Impact;
use pipeline::Pipeline;
use restoring::StoredResults;
use saving::Saving;

pub struct Project {
    pub testing: Testing,
    pub mutants: MutantListing,
    pub judging: Judging,
    pub editing: Editing,
    pub exercising: Exercising,
    pub suggesting: Suggesting,
    pub stepping: Stepping,
    pub selecting: Selecting,
    pub kill_checking: KillChecking,
    /// The differences from the project's earlier build.
    pub changes: Option<Arc<Changes>>,
    pub(crate) stored: StoredProject,
    /// `order` has the settings that the analyst has accepted.
    choices: Choices,
    analysing: Analysing,
    application: ApplicationVersion,
    cache: SharedCache,
    impact: Impact,
    pipeline: Option<Pipeline>,
    saving: Saving,
    reading: Option<Task<StoredResults>>,
    /// Stored verdicts that wait for the list of mutants.
    awaited: Option<Arc<Verdicts>>,
    /// The run that a reload broke off, or that an edit calls for. It starts once the stored results are back.
    due_run: Option<Activity>,
    needs_summary: bool,
    /// The test class in the editor when the workers were last warmed up.
    warmed_for: Option<String>,
    host: Host,
    shelf: Shelf,
}

impl Project {
    pub fn choices(&self) -> &Choices {
        &self.choices
    }

    /// The settings of the order as the user last chose them. They go back if the analyst refuses them.
    pub fn order_settings(&self) -> &Settings {
        self.analysing
            .pending
            .as_ref()
            .unwrap_or(&self.choices.order)
    }

    pub fn is_analysing(&self) -> bool {
        self.analysing.pending.is_some()
    }

    /// `None` if the driver wants no analysis.
    pub fn analysed(&self) -> Option<&Arc<Analysed>> {
        self.analysing.current.as_ref()
    }

    /// In the store.
    pub fn id(&self) -> String {
        self.stored.id()
    }

    pub fn title(&self) -> String {
        self.stored.entry().title.clone()
    }

    /// The user's files, with the gathered libraries and what was compiled.
    pub fn files(&self) -> Vec<File> {
        self.stored.files()
    }

    /// The program that the tests run on.
    pub fn inputs(&self) -> Inputs {
        Inputs {
            files: self.stored.files(),
            roles: self.choices.order.roles.clone(),
            edits: self.editing.edits.applied.clone(),
        }
    }

    /// How the sources were compiled, if they were and no edit has mended them since.
    pub fn compilation(&self) -> Option<&Report> {
        let report = self.analysed()?.analysis.inputs.compilation.as_ref();
        report.filter(|_| !self.editing.edits.applied.mends_tests() && !self.analysing.is_outdated)
    }

    /// Whether there is anything to run.
    pub fn has_tests(&self) -> bool {
        let mut parts = self
            .analysed()
            .into_iter()
            .flat_map(|it| &it.analysis.inputs.parts);
        let (roles, programs) = (&self.choices.order.roles, &self.choices.tests.programs);
        self.editing.edits.applied.mends_tests()
            || parts.any(|part| {
                let role = *roles.get(&part.name).unwrap_or(&part.role);
                part.classes > 0 && (role == Role::Tests || !programs.is_empty())
            })
    }

    pub(crate) fn open(
        (host, shelf): (&Host, &Shelf),
        stored: StoredProject,
        choices: Choices,
        analysis: Option<(Worker, Reply)>,
        due_run: Option<Activity>,
    ) -> Project {
        let mut project = Project {
            testing: Testing::blank(host),
            mutants: MutantListing::default(),
            judging: Judging::default(),
            editing: Editing::default(),
            suggesting: Suggesting::default(),
            stepping: Stepping::default(),
            selecting: Selecting::default(),
            kill_checking: KillChecking::default(),
            exercising: Exercising::default(),
            application: ApplicationVersion::default(),
            changes: None,
            stored,
            choices,
            analysing: Analysing::new(host, analysis),
            cache: host.config().cache.clone().unwrap_or_default(),
            impact: Impact::default(),
            pipeline: None,
            saving: Saving::default(),
            reading: None,
            awaited: None,
            due_run,
            needs_summary: false,
            warmed_for: None,
            host: host.clone(),
            shelf: shelf.clone(),
        };
        project.start_reading();
        project
    }

    pub(crate) fn activity(&self) -> Option<Activity> {
        let judging = self.judging.phase.is_busy().then_some(Activity::Mutants);
        (self.pipeline.map(|_| Activity::Pipeline))
            .or(judging)
            .or(self.due_run)
    }

    pub(crate) fn is_exporting(&self) -> bool {
        self.analysing.exports > 0 || self.mutants.is_exporting()
    }

    /// Gives a part another role, unless that leaves sources out or takes them in again, which needs another build.
    pub(crate) fn try_role(&mut self, part: &str, role: Role) -> bool {
        let before = &self.order_settings().roles;
        let mut roles = before.clone();
        roles.insert(part.to_owned(), role);
        let parts = self
            .analysed()
            .map_or(&[][..], |it| &it.analysis.inputs.parts);
        let keeps_sources = ignored_sources(parts, before) == ignored_sources(parts, &roles);
        if keeps_sources {
            self.take_roles(roles);
        }
        keeps_sources
    }

    pub(crate) fn take_roles(&mut self, roles: Roles) {
        if roles != self.order_settings().roles {
            let settings = self.order_settings().clone();
            self.obey(ProjectCommand::Configure(
                Settings { roles, ..settings }.into(),
            ));
        }
    }

    pub(crate) fn obey(&mut self, command: ProjectCommand) {
        use ProjectCommand::*;
        match command {
            _ if let Some(reason) = self.objection_to(&command) => {
                self.host.notify(Some(reason.to_owned()))
            }
            Exercise(command) => self.obey_in_exercise(command),
            Configure(settings) => {
                (self.analysing).configure(&self.host, &self.choices.order, *settings);
            }
            Choose(choices) => self.choose(*choices),
            AskAboutOrder(revision, question) => {
                (self.analysing).send(AnalystRequest::Order(Request::Ask(revision, *question)));
            }
            RunStep(request) => self.run_step(request),
            CancelStep => self.stepping.cancel(),
            RunEverything => {
                _ = self
                    .pipeline
                    .get_or_insert(Pipeline::at(PipelineStep::Tests))
            }
            CancelEverything => {
                self.pipeline = None;
                self.pause();
                self.cancel_tests();
            }
            RunTests => self.run_tests(),
            CancelTests => self.cancel_tests(),
            ListClass(class) => {
                let (inputs, plan) = (self.inputs(), &self.testing.results.plan);
                self.testing.listings.ask(&self.host, inputs, plan, class);
            }
            ListMutants => self.list_mutants(),
            AskForDiff(mutant) => self.mutants.ask(MutantQuestion::Diff(mutant)),
            AskForPartitions(class) => self.mutants.ask(MutantQuestion::Partitions(class)),
            Judge => self.judge_under(self.choices.tests.clone()),
            JudgeSome { mutants, shortcuts } => {
                let matrix = self.choices.full_matrix;
                let conditions = self.conditions_with(self.choices.tests.clone());
                self.start_judging(conditions, RunSettings { matrix, shortcuts }, mutants);
            }
            JudgeAgain => {
                self.discard_verdicts();
                self.judge_under(self.choices.tests.clone());
            }
            NeedKillMatrix => self.need_kill_matrix(),
            Pause => self.pause(),
            Resume => self.resume(),
            CancelJudging => self.cancel_judging(),
            DiscardVerdicts => self.discard_verdicts(),
            Mark(mutant, note) => self.mark(mutant, note),
            Suggest(mutants) => {
                let inputs = self.inputs();
                (self.suggesting).ask(&self.host, inputs, &self.judging, mutants);
            }
            Ignore(mutants, scope, reason) => self.ignore(&mutants, scope, &reason),
            StopIgnoring(keys) => self.stop_ignoring(&keys),
            Edit(command) => self.edit(command),
            WantSelection => self.selecting.is_wanted = true,
            AskAboutSelection(request) => self.selecting.ask(&self.analysing, *request),
            CheckKills(selection) => self.check_kills(selection),
            DismissChanges => {
                self.changes = None;
                self.remove_document(CHANGES);
            }
            ExportMutant(mutant) => self.mutants.ask(MutantQuestion::Jar(mutant)),
            ExportVerdicts(format) => {
                let documents = self.documents_as_shown();
                self.mutants.ask(MutantQuestion::Export(format, documents));
            }
            ExportReport(revision, order, method) => {
                let request = ReportRequest {
                    revision,
                    order,
                    method,
                    mutants: MutantList::clone(&self.judging.results().list),
                    has_selection: self.selecting.choice.is_some(),
                };
                let request = AnalystRequest::Report(request.into(), self.documents_as_shown());
                self.analysing.ask_for_export(request);
            }
            ExportSettings => {
                let request = AnalystRequest::ExportSettings(self.choices.clone().into());
                self.analysing.ask_for_export(request);
            }
        }
    }

    /// Takes in the workers' news, and starts whatever has become due.
    pub(crate) fn advance(&mut self, attention: Attention) {
        self.hear_analyst();
        self.inherit_marks();
        self.mutants.advance(&self.host);
        self.finish_reading();
        // Until the edits and the cache have been read, nothing is known of what has to run.
        if self.reading.is_some() {
            return;
        }
        self.advance_editing(attention);
        self.save_edits();
        self.show_awaited_verdicts();
        self.look_up_verdicts();
        (self.judging).advance(
            &self.host,
            &mut self.cache.borrow_mut(),
            &self.choices.marks,
        );
        self.testing
            .advance(&self.host, &mut self.cache.borrow_mut());
        self.suggesting.advance(&self.host);
        self.advance_stepping(attention);
        self.follow_change();
        self.testing.listings.advance(&self.testing.results.plan);
        self.go_on_once_restored();
        self.steer_pipeline();
        // The tests wait until the survivors have their new verdicts, which the user is waiting for.
        if self.testing.is_postponed() && !self.judging.has_urgent_work() {
            self.testing.go_on(&self.host, self.inputs());
        }
        let findings = self.advance_kill_checking();
        let marks = self.choices.marks.len();
        let matrix = self
            .has_kill_matrix()
            .then(|| (self.judging.results(), marks));
        let services = (&self.host, &self.analysing);
        let affected = self
            .changes
            .as_ref()
            .and_then(|it| it.affected_tests.as_ref());
        if !self.impact.is_awaited() {
            let run = (&self.testing, affected);
            let wishes = (&self.choices.selection, findings);
            (self.selecting).keep_current(services, run, matrix, wishes);
        }
        self.advance_exercise();
        self.follow_attention(attention);
        self.start_writing_results(false);
    }

    fn edits_version(&self) -> String {
        self.editing.edits.applied.version()
    }

    fn hear_analyst(&mut self) {
        while let Some(news) = self.analysing.take_news(&self.host, &self.choices.order) {
            match news {
                AnalystNews::Accepted(settings) => self.accept(settings),
                AnalystNews::Selecting(reply) => {
                    self.selecting.hear(&self.host, &self.analysing, reply);
                }
                AnalystNews::Died => {
                    self.selecting.forget();
                    (self.analysing).restart(&self.host, &self.stored, &self.choices.order);
                }
            }
        }
    }

    /// Under other roles the same files are another program. The stored project keeps the results of the old roles.
    fn accept(&mut self, settings: Settings) {
        let has_new_roles = settings.roles != self.choices.order.roles;
        if has_new_roles {
            self.clear_judging();
            self.write_out();
            self.testing = Testing::blank(&self.host);
            (self.mutants, self.editing) = Default::default();
            (self.pipeline, self.awaited, self.warmed_for) = (None, None, None);
        }
        self.change_choices(|choices| choices.order = settings);
        if has_new_roles {
            self.start_reading();
        }
    }
}
