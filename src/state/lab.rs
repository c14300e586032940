//! The open project: what the user has chosen for it, its worker, and its runs.

use std::sync::Arc;

use jarlab_engine::keeping::Choices;
use jarlab_engine::protocol::{Reply, Request, Revision, Solving};
use jarlab_engine::{Analysis, Export, OwnOrder, Role, Settings, selecting};
use jarlab_web::{Dropped, Message, Roles, TestMessage, encode_reply};
use leptos::prelude::*;

use super::compiling::Compiling;
use super::connection::{Connection, Fetched, WorkerCode};
use super::libraries::Libraries;
use super::opening::Opening;
use super::pool::Supplies;
use super::shelf::KeptProject;
use super::{Editing, Keeper, ListState, Mutating, Pipeline, Route, Selecting, Study, Testing};

/// One analysis of the open project.
pub struct Opened {
    /// Differs for every analysis of every project.
    pub key: (Ticket, u32),
    pub revision: Revision,
    pub analysis: Arc<Analysis>,
    pub solving: Solving,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ticket(pub(super) u32);

pub(super) struct Project {
    pub kept: KeptProject,
    pub connection: Connection,
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub opened: RwSignal<Option<Arc<Opened>>>,
    /// As the user last chose them; they go back to `accepted` if the worker refuses.
    pub settings: RwSignal<Settings>,
    pub own_order: RwSignal<Option<OwnOrder>>,
    pub route: RwSignal<Route>,
    pub notice: RwSignal<Option<String>>,
    pub opening: Opening,
    pub compiling: Compiling,
    pub libraries: Libraries,
    /// Changes of settings that the worker has yet to answer.
    pub unanswered: RwSignal<u32>,
    pub testing: Testing,
    pub mutating: Mutating,
    pub editing: Editing,
    pub selecting: Selecting,
    pub pipeline: Pipeline,
    pub keeper: Keeper,
    /// The stop that the guided tour has reached.
    pub tour: RwSignal<Option<usize>>,
    pub(super) study: StoredValue<Option<Study>>,
    pub(super) accepted: RwSignal<Settings>,
    code: StoredValue<Fetched<WorkerCode>, LocalStorage>,
    pub(super) current: StoredValue<Option<Project>, LocalStorage>,
}

impl Lab {
    pub fn new() -> Lab {
        let supplies = Supplies::new();
        let lab = Lab {
            opened: RwSignal::default(),
            settings: RwSignal::default(),
            own_order: RwSignal::default(),
            route: Route::follow_address(),
            notice: RwSignal::default(),
            opening: Opening::new(),
            compiling: Compiling::new(supplies),
            libraries: Libraries::new(),
            unanswered: RwSignal::default(),
            testing: Testing::new(supplies),
            mutating: Mutating::new(supplies),
            editing: Editing::new(supplies),
            selecting: Selecting::new(),
            pipeline: Pipeline::new(),
            keeper: Keeper::new(),
            tour: RwSignal::default(),
            study: StoredValue::default(),
            accepted: RwSignal::default(),
            code: StoredValue::new_local(Fetched::default()),
            current: StoredValue::new_local(None),
        };
        lab.keep_selection_current();
        lab.arrive();
        lab.keep_project_saved();
        lab.keep_pipeline_going();
        lab.keep_editor_ready();
        lab
    }

    pub fn get() -> Lab {
        expect_context()
    }

    pub fn configure(self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.get_untracked();
        self.settings.update(change);
        let after = self.settings.get_untracked();
        self.notice.set(None);
        self.unanswered.update(|count| *count += 1);
        let only_rules_changed = Settings {
            rules: after.rules.clone(),
            ..before
        } == after;
        self.send(if only_rules_changed {
            Request::Constrain(after.rules)
        } else {
            Request::Configure(after)
        });
    }

    pub fn navigate(self, change: impl FnOnce(&mut Route)) {
        self.route.update(change);
        self.route.with_untracked(Route::show_in_address);
    }

    pub fn export(self, export: Export) {
        if let Some(study) = self.study.get_value() {
            study.export(export);
        }
    }

    pub(super) fn send(self, request: Request) {
        self.tell_analyst(&Message::Request(request));
    }

    pub(super) fn ask_selector(self, request: &selecting::Request) {
        self.tell_analyst(&Message::Select(encode_reply(request)));
    }

    pub(super) fn tell_analyst(self, message: &Message) {
        if let Some(project) = &*self.current.read_value() {
            project.connection.send(message);
        }
    }

    pub(super) fn kept(self) -> Option<KeptProject> {
        Some(self.current.read_value().as_ref()?.kept.clone())
    }

    pub(super) fn choices(self) -> Choices {
        Choices {
            order: self.accepted.get(),
            own_order: self.own_order.get(),
            tests: self.testing.settings.get(),
            mutants: self.mutating.settings.get(),
            full_matrix: self.mutating.wants_matrix.get(),
            selection: self.selecting.settings.get(),
            marks: self.mutating.marks.get(),
        }
    }

    pub(super) fn take_choices(self, choices: Choices) {
        self.settings.set(choices.order.clone());
        self.accepted.set(choices.order);
        self.own_order.set(choices.own_order);
        self.testing.settings.set(choices.tests);
        self.mutating.settings.set(choices.mutants);
        self.mutating.wants_matrix.set(choices.full_matrix);
        self.selecting.settings.set(choices.selection);
        self.mutating.marks.set(choices.marks);
    }

    /// Whether there is anything to run.
    pub fn has_tests(self) -> bool {
        let (opened, settings) = (self.opened.read(), self.accepted.read());
        let mut parts = opened.iter().flat_map(|it| &it.analysis.inputs.parts);
        let has_programs = !self.testing.settings.read().programs.is_empty();
        self.editing.mends_build.get()
            || parts.any(|part| {
                let role = *settings.roles.get(&part.name).unwrap_or(&part.role);
                part.classes > 0 && (role == Role::Tests || has_programs)
            })
    }

    pub(super) fn worker_code(self) -> impl Future<Output = Result<WorkerCode, String>> {
        self.code.write_value().code("worker")
    }

    /// The open project's files, with its edits, and its roles, as they are now.
    pub(super) fn inputs(self) -> Option<(Vec<Dropped>, Roles)> {
        let roles = self.accepted.read_untracked().roles.clone();
        let mut files = self.kept()?.files();
        files.extend(self.applied_edits());
        Some((files, roles))
    }

    pub fn run_tests(self) {
        if let Some((files, roles)) = self.inputs() {
            self.testing.start(files, roles, self.stamps());
        }
    }

    /// Does nothing if they have been asked for already.
    pub fn list_mutants(self) {
        let browsing = self.mutating.browsing;
        if *browsing.state.read_untracked() == ListState::Unasked
            && let Some((files, roles)) = self.inputs()
        {
            let settings = self.mutating.settings.get_untracked();
            browsing.open(TestMessage::OpenCatalogue(files, roles, settings));
        }
    }

    /// From the open project's worker.
    pub(super) fn hear(self, ticket: Ticket, reply: Reply) {
        match reply {
            Reply::Refused(message) => {
                self.settle(self.accepted.get_untracked());
                self.notice.set(Some(message));
            }
            Reply::Analysed(revision, analysis, solving) => {
                self.settle(solving.settings.clone());
                let opened = Opened {
                    key: (ticket, revision.0),
                    revision,
                    analysis: analysis.into(),
                    solving: *solving,
                };
                self.opened.set(Some(Arc::new(opened)));
            }
            Reply::Selecting(reply) => self.hear_selector(reply),
            reply => {
                if let Reply::Constrained(solving) = &reply {
                    self.settle(solving.settings.clone());
                }
                if let Some(study) = self.study.get_value() {
                    study.receive(reply);
                }
            }
        }
    }

    /// The results on the page no longer describe the project. It still holds them.
    pub(super) fn forget_results(self) {
        self.write_out();
        self.pipeline.stage.set(None);
        self.testing.forget();
        self.mutating.forget();
        self.editing.close();
    }

    fn settle(self, accepted: Settings) {
        self.unanswered
            .update(|count| *count = count.saturating_sub(1));
        if self.unanswered.get_untracked() == 0 {
            self.settings.set(accepted.clone());
        }
        let has_new_roles = accepted.roles != self.accepted.read_untracked().roles;
        if has_new_roles {
            self.forget_results();
        }
        self.accepted.set(accepted);
        if has_new_roles {
            self.restore_results(None);
        }
    }
}
