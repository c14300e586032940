//! Opening a project. The one being opened has its own worker, so that a refusal, a cancellation or a lack of memory
//! leaves the open project untouched.

use std::future::ready;

use futures::FutureExt;
use jarlab_engine::keeping::{CHANGES, CHOICES, Choices, EDITS, FORMAT, roots_of};
use jarlab_engine::protocol::Reply;
use jarlab_engine::wording::count;
use jarlab_engine::{Analysis, Role, Settings};
use jarlab_web::{AnalystReply, Dropped, Kinship, Message};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::arrival::{Arrival, Attempt, Origin, paths};
use super::connection::{Connection, WorkerCode, fetch_sample};
use super::lab::{Project, Ticket};
use super::shelf::{self, Description, KeptProject};
use super::{Lab, Route, Tab};

const WARM_UP_SAMPLE: &str = "commons-cli.jar";
const BREAKDOWN: &str = "The analysis stopped, most likely for lack of memory. Close other tabs or choose fewer files, then open them again.";
const SEEN_BEFORE: &str =
    "You have opened these files before, so their settings, marks and results are back.";
const OPEN_ELSEWHERE: &str =
    "This project is open in another tab too. If you change it here, this tab goes on in a copy.";

#[derive(Clone, Copy)]
pub struct Opening {
    pub is_under_way: RwSignal<bool>,
    /// What the user should know of how the project was opened or is kept.
    pub remark: RwSignal<Option<String>>,
    /// The files that were taken for a kept project, in case the user meant another.
    pub dropped: RwSignal<Option<Vec<Dropped>>, LocalStorage>,
    latest: StoredValue<Ticket>,
    candidate: StoredValue<Option<(Attempt, Connection)>, LocalStorage>,
    rehearsal: StoredValue<Option<Connection>, LocalStorage>,
}

impl Opening {
    pub(super) fn new() -> Opening {
        Opening {
            is_under_way: RwSignal::default(),
            remark: RwSignal::default(),
            dropped: RwSignal::new_local(None),
            latest: StoredValue::default(),
            candidate: StoredValue::new_local(None),
            rehearsal: StoredValue::new_local(None),
        }
    }

    pub fn tell(self, remark: Option<String>, dropped: Option<Vec<Dropped>>) {
        self.remark.set(remark);
        self.dropped.set(dropped);
    }

    fn end(self) {
        self.latest.update_value(|ticket| ticket.0 += 1);
        self.candidate.set_value(None);
        self.is_under_way.set(false);
    }
}

impl Lab {
    /// At the start of a visit. A reload goes back to the tab's project.
    pub(super) fn arrive(self) {
        let visit = shelf::last_visit();
        match visit.id.filter(|_| Route::is_in_address()) {
            Some(id) => self.attempt(Attempt::kept(id, move |it| {
                Origin::Reloaded(it, visit.activity)
            })),
            None => request_animation_frame(move || spawn_local(self.warm_up().map(drop))),
        }
    }

    /// Browsers compile WebAssembly as it runs, and workers share the result. So analysing a sample
    /// while the user looks for their file makes that one quicker. A failure here is of no consequence.
    async fn warm_up(self) -> Result<(), String> {
        let code = self.worker_code().await?;
        let sample = fetch_sample(&[WARM_UP_SAMPLE]).await?;
        if self.opening.latest.get_value() == Ticket::default() {
            let connection = Connection::start(&code, |_: Option<AnalystReply>| {})?;
            connection.send(&Message::Open(sample, Settings::default(), None, false));
            self.opening.rehearsal.set_value(Some(connection));
        }
        Ok(())
    }

    pub fn open(
        self,
        arrival: Arrival,
        files: impl Future<Output = Result<Vec<Dropped>, String>> + 'static,
    ) {
        self.tour.set(None);
        let refused = self.compiling.take_refused();
        self.attempt(async move { self.attempt_for(arrival, files.await?, refused).await });
    }

    pub fn open_kept(self, id: String) {
        self.tour.set(None);
        self.attempt(Attempt::kept(id, Origin::Listed));
    }

    pub fn cancel_opening(self) {
        self.tour.set(None);
        self.opening.end();
        self.compiling.end();
    }

    /// Back to the first screen.
    pub(super) fn close(self) {
        self.leave();
        self.current.set_value(None);
        self.study.set_value(None);
        self.opened.set(None);
        self.tour.set(None);
        self.opening.tell(None, None);
        drop(shelf::open(None));
    }

    fn leave(self) {
        self.forget_results();
        self.editing.edits.set(Default::default());
        self.selecting.forget();
        self.selecting.is_wanted.set(false);
        self.unanswered.set(0);
        self.keeper.exports.set(0);
    }

    pub(super) fn attempt(self, attempt: impl Future<Output = Result<Attempt, String>> + 'static) {
        let opening = self.opening;
        opening.end();
        self.compiling.end();
        opening.rehearsal.set_value(None);
        opening.is_under_way.set(true);
        self.notice.set(None);
        let ticket = opening.latest.get_value();
        spawn_local(async move {
            let gathered = futures::try_join!(attempt, self.worker_code());
            if ticket == opening.latest.get_value()
                && let Err(message) =
                    gathered.and_then(|(attempt, code)| self.start(ticket, attempt, &code))
            {
                self.give_up(message);
            }
        });
    }

    fn start(self, ticket: Ticket, attempt: Attempt, code: &WorkerCode) -> Result<(), String> {
        let earlier = match &attempt.origin {
            Origin::Rebuilt(earlier, _) | Origin::Extended(earlier) => {
                self.write_out();
                Some(earlier.contents())
            }
            _ => None,
        };
        let connection = Connection::start(code, move |reply| self.receive(ticket, reply))?;
        connection.send(&Message::Open(
            attempt.files.clone(),
            attempt.choices.order.clone(),
            earlier,
            attempt.is_new(),
        ));
        self.opening
            .candidate
            .set_value(Some((attempt, connection)));
        Ok(())
    }

    pub(super) fn give_up(self, message: String) {
        self.cancel_opening();
        self.notice.set(Some(message));
    }

    fn receive(self, ticket: Ticket, reply: Option<AnalystReply>) {
        let is_latest = ticket == self.opening.latest.get_value();
        let candidate = self.opening.candidate.write_value().take_if(|_| is_latest);
        match (reply, candidate) {
            (
                Some(AnalystReply::Opened {
                    analysed,
                    fingerprint,
                    kinship,
                    tests,
                    remark,
                }),
                Some(mut candidate),
            ) => {
                if matches!(candidate.0.origin, Origin::Dropped) {
                    candidate.0.choices.tests = *tests;
                }
                if self.accept(candidate, &analysed, fingerprint, kinship) {
                    self.hear(ticket, analysed);
                    self.notice.set(remark);
                }
            }
            (Some(AnalystReply::Uncompiled), Some((attempt, _))) => self.compile(attempt),
            (Some(AnalystReply::Unpacked(documents, files)), Some((mut attempt, _))) => {
                match attempt.origin {
                    Origin::Dropped => {
                        self.attempt(Attempt::imported(attempt.files.remove(0), documents, files))
                    }
                    _ => self.give_up("This project holds nothing but another project.".to_owned()),
                }
            }
            (Some(AnalystReply::Session(Reply::Refused(message))), Some(_)) => {
                self.give_up(message)
            }
            (_, Some(_)) => self.give_up(BREAKDOWN.to_owned()),
            (Some(AnalystReply::Session(reply)), None) => self.hear(ticket, reply),
            (Some(AnalystReply::Offered(outcome)), None) => self.end_export(outcome),
            (_, None) => {
                self.selecting.forget();
                self.unanswered.set(0);
                self.end_export(Err(BREAKDOWN.to_owned()));
            }
        }
    }

    /// Says whether the candidate has become the open project.
    fn accept(
        self,
        (attempt, connection): (Attempt, Connection),
        analysed: &Reply,
        fingerprint: String,
        kinship: Kinship,
    ) -> bool {
        let Reply::Analysed(_, analysis, solving) = analysed else {
            return false;
        };
        let Attempt {
            files,
            mut choices,
            origin,
        } = attempt;
        if let (Origin::Rebuilt(_, namesakes), Kinship::Successor(succession)) = (&origin, &kinship)
            && let Some(others) = namesakes.better_than(succession.is_related, &fingerprint)
        {
            self.attempt(Attempt::among(others).map(Ok));
            return false;
        }
        self.opening.end();
        self.write_out();
        let keeps_view = matches!(origin, Origin::Reloaded(..) | Origin::Extended(_));
        if !keeps_view {
            self.show_first_view(analysis);
        }
        choices.order = solving.settings.clone();
        let description = describe(analysis, &choices.order, &files, fingerprint);
        let create = |choices: &Choices, mut documents: Vec<Dropped>, earlier| {
            documents.retain(|it| it.path != CHOICES);
            documents.push(shelf::document(CHOICES, choices.to_json().as_bytes()));
            shelf::create(&description, &files, &documents, earlier)
        };
        let (mut activity, mut remark) = (None, None);
        let dropped = match &origin {
            Origin::Rebuilt(_, namesakes) => Some(namesakes.dropped.clone()),
            _ => None,
        };
        let kept = match (origin, kinship) {
            (Origin::Dropped, _) => create(&choices, Vec::new(), None),
            (Origin::Imported(documents), _) => create(&choices, documents, None),
            (Origin::Listed(kept), _) | (Origin::Extended(kept), Kinship::Same) => kept,
            (Origin::Reloaded(kept, was_doing), _) => {
                activity = was_doing;
                kept
            }
            (Origin::Rebuilt(kept, _), Kinship::Same) => {
                remark = Some(SEEN_BEFORE.to_owned());
                kept
            }
            (
                Origin::Rebuilt(earlier, _) | Origin::Extended(earlier),
                Kinship::Successor(succession),
            ) => {
                // Or a document of a later release.
                let has_results = earlier
                    .documents()
                    .iter()
                    .any(|it| ![CHOICES, CHANGES].contains(&it.path.as_str()));
                let has_new_marks = self.kept().as_ref() == Some(&earlier)
                    && *self.mutating.marks.read_untracked() != choices.marks;
                // The files may only seem to be its next build.
                let has_choices = dropped.is_some() && choices != Choices::default();
                let stays = has_results
                    || has_new_marks
                    || has_choices
                    || succession.marks != choices.marks;
                remark = describe_succession(&earlier, dropped.is_some(), stays);
                choices.marks = succession.marks;
                let changes = succession.changes.filter(|_| {
                    stays
                        || dropped.is_some()
                        || earlier.documents().iter().any(|it| it.path == CHANGES)
                });
                let changes = changes.map(|text| shelf::document(CHANGES, text.as_bytes()));
                let mut documents = earlier.documents();
                documents.retain(|it| it.path == EDITS);
                documents.extend(changes);
                create(&choices, documents, (!stays).then_some(earlier))
            }
            (Origin::Rebuilt(..) | Origin::Extended(_), Kinship::Stranger) => {
                choices.marks.clear();
                create(&choices, Vec::new(), None)
            }
        };
        self.opening.tell(remark, dropped);
        // Its runs may be under way, and need not start again.
        if self.kept().as_ref() == Some(&kept) {
            return false;
        }
        self.leave();
        let is_open_elsewhere = shelf::open(Some(kept.clone()));
        self.current.set_value(Some(Project {
            kept: kept.clone(),
            connection,
        }));
        self.keeper.saved_choices.set_value(choices.clone());
        self.take_choices(choices);
        self.restore_results(Some(Box::pin(async move {
            let is_shared = is_open_elsewhere.await && self.kept() == Some(kept);
            if is_shared {
                self.opening.tell(Some(OPEN_ELSEWHERE.to_owned()), None);
            }
            activity.filter(|_| !is_shared)
        })));
        true
    }

    fn show_first_view(self, analysis: &Analysis) {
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

    /// The files that were taken for a kept project, as one of their own after all.
    pub fn open_separately(self) {
        if let Some(dropped) = self.opening.dropped.get_untracked() {
            self.open(Arrival::Separate, ready(Ok(dropped)));
        }
    }
}

fn describe(
    analysis: &Analysis,
    settings: &Settings,
    files: &[Dropped],
    fingerprint: String,
) -> Description {
    let roots = roots_of(paths(files));
    let parts = analysis.inputs.parts.iter();
    let application =
        parts.filter(|it| *settings.roles.get(&it.name).unwrap_or(&it.role) == Role::Application);
    let application = &roots_of(application.map(|it| it.name.as_str())) & &roots;
    Description {
        format: FORMAT,
        title: analysis.title.clone(),
        summary: count(analysis.problem.graph.classes().len(), "class"),
        fingerprint,
        // Loose class files and graph files are in no part of their own.
        application: Vec::from_iter(if application.is_empty() {
            roots.clone()
        } else {
            application
        }),
        roots: Vec::from_iter(roots),
    }
}

fn describe_succession(earlier: &KeptProject, is_rebuilt: bool, stays: bool) -> Option<String> {
    let taken = is_rebuilt.then(|| {
        format!(
            "Opened as a new build of {}, with its settings and marks.",
            earlier.entry().title
        )
    });
    let kept =
        stays.then(|| "The earlier files and their results stay among your projects.".to_owned());
    let sentences = Vec::from_iter(taken.into_iter().chain(kept));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
