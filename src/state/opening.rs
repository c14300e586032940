//! Opening a project. The one being opened has its own worker, so that a refusal, a cancellation or a lack of memory
//! leaves the open project untouched.

use futures::FutureExt;
use jarlab_engine::Settings;
use jarlab_engine::protocol::Reply;
use jarlab_web::{AnalystReply, Message};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::arrival::{Arrival, Question};
use super::attempt::{Attempt, Chosen, Origin};
use super::connection::{Connection, WorkerCode, fetch_sample};
use super::lab::Ticket;
use super::{Lab, Route, shelf};

const WARM_UP_SAMPLE: &str = "commons-cli.jar";
pub(super) const BREAKDOWN: &str = "The analysis stopped, most likely for lack of memory. Close other tabs or choose fewer files, then open them again.";

#[derive(Clone, Copy)]
pub struct Opening {
    pub is_under_way: RwSignal<bool>,
    /// What the user should know of how the project was opened or is kept.
    pub remark: RwSignal<Option<String>>,
    /// The files that were taken for a kept project, in case the user meant another.
    pub chosen: RwSignal<Option<Chosen>, LocalStorage>,
    /// Files that wait for the user to say whose they are.
    pub question: RwSignal<Option<Question>, LocalStorage>,
    /// Where a dropped folder was to go that the browser would not read. Its picker may still get it there.
    pub unread_folder: RwSignal<Option<Arrival>>,
    latest: StoredValue<Ticket>,
    candidate: StoredValue<Option<(Attempt, Connection)>, LocalStorage>,
    rehearsal: StoredValue<Option<Connection>, LocalStorage>,
}

impl Opening {
    pub(super) fn new() -> Opening {
        Opening {
            is_under_way: RwSignal::default(),
            remark: RwSignal::default(),
            chosen: RwSignal::new_local(None),
            question: RwSignal::new_local(None),
            unread_folder: RwSignal::default(),
            latest: StoredValue::default(),
            candidate: StoredValue::new_local(None),
            rehearsal: StoredValue::new_local(None),
        }
    }

    pub fn tell(self, remark: Option<String>, chosen: Option<Chosen>) {
        self.remark.set(remark);
        self.chosen.set(chosen);
    }

    pub(super) fn end(self) {
        self.latest.update_value(|ticket| ticket.0 += 1);
        self.candidate.set_value(None);
        self.is_under_way.set(false);
        self.question.set(None);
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

    pub fn open_kept(self, id: String) {
        self.tour.set(None);
        self.attempt(Attempt::kept(id, Origin::Listed));
    }

    pub fn cancel_opening(self) {
        self.tour.set(None);
        self.opening.end();
        self.compiling.halt();
        // A control may show the role that was to be tried.
        self.settings.notify();
    }

    /// Back to the first screen.
    pub(super) fn close(self) {
        self.leave();
        self.current.set_value(None);
        self.study.set_value(None);
        self.opened.set(None);
        self.tour.set(None);
        self.opening.tell(None, None);
        self.compiling.end();
        drop(shelf::open(None));
    }

    pub(super) fn leave(self) {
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
        self.compiling.halt();
        opening.unread_folder.set(None);
        opening.rehearsal.set_value(None);
        opening.is_under_way.set(true);
        self.notice.set(None);
        let ticket = opening.latest.get_value();
        spawn_local(async move {
            let attempt = async { self.with_libraries(attempt.await?).await };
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
        if let Origin::Undecided(projects) = attempt.origin {
            self.ask_whose(attempt.chosen, projects);
            return Ok(());
        }
        let earlier = attempt.earlier().map(|earlier| {
            self.write_out();
            earlier.contents()
        });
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
                    remark,
                }),
                Some(candidate),
            ) => {
                if self.accept(candidate, &analysed, fingerprint, kinship) {
                    self.hear(ticket, analysed);
                    self.notice.set(remark);
                }
            }
            (Some(AnalystReply::Uncompiled(parts)), Some((attempt, _))) => {
                self.compile(attempt, parts)
            }
            (Some(AnalystReply::Unpacked(project)), Some((attempt, _))) => match attempt.origin {
                Origin::Dropped | Origin::Separate => self.attempt(attempt.imported(project)),
                _ => self.give_up("This project holds nothing but another project.".to_owned()),
            },
            (Some(AnalystReply::Session(Reply::Refused(message))), Some((attempt, _))) => {
                match attempt.origin {
                    // The fault may lie in the files or the settings of the namesake.
                    Origin::Namesake(..) => self.open_separately(attempt.chosen),
                    _ => self.give_up(message),
                }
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
}
