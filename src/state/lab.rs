//! The open project and the one being opened. Each has its own worker, so that a refusal, a
//! cancellation or a lack of memory while opening leaves the open project untouched.

use std::collections::HashSet;
use std::sync::Arc;

use futures::FutureExt;
use jarlab_engine::protocol::{Reply, Request, Revision, Solving};
use jarlab_engine::testing::TestSettings;
use jarlab_engine::{Analysis, Export, OwnOrder, Settings, selecting};
use jarlab_web::{Dropped, Message, Roles, TestMessage, encode_reply};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::connection::{Connection, Fetched, WorkerCode, fetch_sample};
use super::pool::Supplies;
use super::{ListState, Mutating, Phase, Route, Selecting, Study, Tab, Testing};

const WARM_UP_SAMPLE: &str = "commons-cli.jar";
const BREAKDOWN: &str = "The analysis stopped, most likely for lack of memory. Close other tabs or choose fewer files, then open them again.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    NewProject,
    Addition,
}

/// One analysis of the open project.
pub struct Opened {
    /// Differs for every analysis of every project.
    pub key: (Ticket, u32),
    pub revision: Revision,
    pub analysis: Arc<Analysis>,
    pub solving: Solving,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ticket(u32);

struct Project {
    ticket: Ticket,
    arrival: Arrival,
    files: Vec<Dropped>,
    connection: Connection,
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub opened: RwSignal<Option<Arc<Opened>>>,
    /// As the user last chose them; they go back to `accepted` if the worker refuses.
    pub settings: RwSignal<Settings>,
    pub own_order: RwSignal<Option<OwnOrder>>,
    pub route: RwSignal<Route>,
    pub notice: RwSignal<Option<String>>,
    pub is_opening: RwSignal<bool>,
    /// Changes of settings that the worker has yet to answer.
    pub unanswered: RwSignal<u32>,
    pub testing: Testing,
    pub mutating: Mutating,
    pub selecting: Selecting,
    pub(super) study: StoredValue<Option<Study>>,
    accepted: StoredValue<Settings>,
    code: StoredValue<Fetched<WorkerCode>, LocalStorage>,
    latest: StoredValue<Ticket>,
    current: StoredValue<Option<Project>, LocalStorage>,
    candidate: StoredValue<Option<Project>, LocalStorage>,
    rehearsal: StoredValue<Option<Connection>, LocalStorage>,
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
            is_opening: RwSignal::default(),
            unanswered: RwSignal::default(),
            testing: Testing::new(supplies),
            mutating: Mutating::new(supplies),
            selecting: Selecting::new(),
            study: StoredValue::default(),
            accepted: StoredValue::default(),
            code: StoredValue::new_local(Fetched::default()),
            latest: StoredValue::default(),
            current: StoredValue::new_local(None),
            candidate: StoredValue::new_local(None),
            rehearsal: StoredValue::new_local(None),
        };
        lab.keep_selection_current();
        request_animation_frame(move || spawn_local(lab.warm_up().map(drop)));
        lab
    }

    pub fn get() -> Lab {
        expect_context()
    }

    pub fn open(
        self,
        arrival: Arrival,
        files: impl Future<Output = Result<Vec<Dropped>, String>> + 'static,
    ) {
        self.cancel_opening();
        self.rehearsal.set_value(None);
        self.notice.set(None);
        self.is_opening.set(true);
        let ticket = self.latest.get_value();
        spawn_local(async move {
            let gathered = futures::try_join!(files, self.worker_code());
            if ticket == self.latest.get_value()
                && let Err(message) =
                    gathered.and_then(|(files, code)| self.start(ticket, arrival, files, &code))
            {
                self.give_up(message);
            }
        });
    }

    pub fn cancel_opening(self) {
        self.latest.update_value(|ticket| ticket.0 += 1);
        self.candidate.set_value(None);
        self.is_opening.set(false);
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
        if let Some(project) = &*self.current.read_value() {
            project.connection.send(&Message::Request(request));
        }
    }

    pub(super) fn ask_selector(self, request: &selecting::Request) {
        if let Some(project) = &*self.current.read_value() {
            project
                .connection
                .send(&Message::Select(encode_reply(request)));
        }
    }

    /// Browsers compile WebAssembly as it runs, and workers share the result. So analysing a sample
    /// while the user looks for their file makes that one quicker. A failure here is of no consequence.
    async fn warm_up(self) -> Result<(), String> {
        let code = self.worker_code().await?;
        let sample = fetch_sample(&[WARM_UP_SAMPLE]).await?;
        if self.latest.get_value() == Ticket::default() {
            let connection = Connection::start(&code, |_: Option<Reply>| {})?;
            connection.send(&Message::Open(sample, Settings::default()));
            self.rehearsal.set_value(Some(connection));
        }
        Ok(())
    }

    fn worker_code(self) -> impl Future<Output = Result<WorkerCode, String>> {
        self.code.write_value().code("worker")
    }

    /// The open project's files and roles, as they are now.
    fn inputs(self) -> Option<(Vec<Dropped>, Roles)> {
        let files = self.current.read_value().as_ref()?.files.clone();
        Some((files, self.accepted.read_value().roles.clone()))
    }

    pub fn run_tests(self) {
        if let Some((files, roles)) = self.inputs() {
            self.testing.start(files, roles);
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

    /// Starts afresh. The tests run under the settings of the Tests view.
    pub fn run_mutants(self) {
        self.run_mutants_under(self.testing.settings.get_untracked());
    }

    fn run_mutants_under(self, tests: TestSettings) {
        if let Some((files, roles)) = self.inputs() {
            let mutants = self.mutating.settings.get_untracked();
            self.mutating.test_settings.set_value(tests.clone());
            self.mutating
                .start(TestMessage::OpenJudge(files, roles, mutants, tests));
        }
    }

    /// Those of the finished test run, if the campaign has others: its kills then say nothing of those profiles.
    fn unmatched_test_settings(self) -> Option<TestSettings> {
        let has_run = matches!(*self.testing.phase.read(), Phase::Finished(_));
        let settings = has_run.then(|| self.testing.results.read_untracked().plan.settings.clone());
        settings.filter(|it| *it != *self.mutating.test_settings.read_value())
    }

    pub fn has_kill_matrix(self) -> bool {
        self.mutating.has_matrix() && self.unmatched_test_settings().is_none()
    }

    /// Computes the full kill matrix, unless it is there or on its way.
    pub fn need_kill_matrix(self) {
        let mutating = self.mutating;
        let is_full = mutating.campaign.read_untracked().settings.matrix;
        mutating.wants_matrix.set(true);
        if let Some(settings) = untrack(|| self.unmatched_test_settings()) {
            return self.run_mutants_under(settings);
        }
        match mutating.phase.get_untracked() {
            Phase::Starting => {}
            _ if untrack(|| mutating.has_matrix()) => {}
            Phase::Running if is_full => {}
            Phase::Paused if is_full => mutating.resume(),
            _ => self.run_mutants(),
        }
    }

    fn start(
        self,
        ticket: Ticket,
        arrival: Arrival,
        mut files: Vec<Dropped>,
        code: &WorkerCode,
    ) -> Result<(), String> {
        if files.is_empty() {
            return Err("There are no files in what you chose.".to_owned());
        }
        let mut settings = Settings::default();
        if let (Arrival::Addition, Some(project)) = (arrival, &*self.current.read_value()) {
            let renewed: HashSet<_> = files.iter().map(|file| file.path.clone()).collect();
            files.splice(
                ..0,
                project
                    .files
                    .iter()
                    .filter(|file| !renewed.contains(&file.path))
                    .cloned(),
            );
            settings = self.accepted.get_value();
        }
        let connection = Connection::start(code, move |reply| self.receive(ticket, reply))?;
        connection.send(&Message::Open(files.clone(), settings));
        self.candidate.set_value(Some(Project {
            ticket,
            arrival,
            files,
            connection,
        }));
        Ok(())
    }

    fn give_up(self, message: String) {
        self.cancel_opening();
        self.notice.set(Some(message));
    }

    fn receive(self, ticket: Ticket, reply: Option<Reply>) {
        let is_candidate = self.candidate.with_value(|project| {
            project
                .as_ref()
                .is_some_and(|project| project.ticket == ticket)
        });
        match reply {
            None if is_candidate => self.give_up(BREAKDOWN.to_owned()),
            Some(Reply::Refused(message)) if is_candidate => self.give_up(message),
            None => {
                self.selecting.forget();
                self.unanswered.set(0);
                self.notice.set(Some(BREAKDOWN.to_owned()));
            }
            Some(Reply::Refused(message)) => {
                self.settle(self.accepted.get_value());
                self.notice.set(Some(message));
            }
            Some(Reply::Analysed(revision, analysis, solving)) => {
                if is_candidate {
                    self.promote_candidate(&analysis);
                }
                self.settle(solving.settings.clone());
                let opened = Opened {
                    key: (ticket, revision.0),
                    revision,
                    analysis: analysis.into(),
                    solving: *solving,
                };
                self.opened.set(Some(Arc::new(opened)));
            }
            Some(Reply::Selecting(reply)) => self.hear_selector(reply),
            Some(reply) => {
                if let Reply::Constrained(solving) = &reply {
                    self.settle(solving.settings.clone());
                }
                if let Some(study) = self.study.get_value() {
                    study.receive(reply);
                }
            }
        }
    }

    fn promote_candidate(self, analysis: &Analysis) {
        let project = self.candidate.write_value().take();
        if project
            .as_ref()
            .is_some_and(|project| project.arrival == Arrival::NewProject)
        {
            self.own_order.set(None);
            self.testing.settings.set(Default::default());
            self.mutating.reset_choices();
            self.selecting.settings.set(Default::default());
            let has_only_profiles =
                analysis.profile_table.is_some() && analysis.inputs.packages.is_empty();
            let tab = if has_only_profiles {
                Tab::Selection
            } else {
                Tab::default()
            };
            self.navigate(|route| {
                *route = Route {
                    tab,
                    ..Route::default()
                }
            });
        }
        self.selecting.forget();
        self.testing.forget();
        self.mutating.forget();
        self.current.set_value(project);
        self.unanswered.set(0);
        self.is_opening.set(false);
    }

    fn settle(self, accepted: Settings) {
        self.unanswered
            .update(|count| *count = count.saturating_sub(1));
        if self.unanswered.get_untracked() == 0 {
            self.settings.set(accepted.clone());
        }
        if accepted.roles != self.accepted.read_value().roles {
            self.testing.forget();
            self.mutating.forget();
        }
        self.accepted.set_value(accepted);
    }
}
