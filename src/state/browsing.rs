//! The list of mutants, from a worker that then stays to answer questions about them. It needs no tests.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jarlab_engine::mutating::{Diff, MutantId, MutantList, MutationExport, Partitions};
use jarlab_web::{Answer, Dropped, Question, TestMessage, TestReply};
use leptos::prelude::*;

use super::pool::{Job, Pool, Supplies};

const BREAKDOWN: &str = "The mutants could not be read, most likely for lack of memory. Close other tabs, or choose fewer classes under Settings.";

#[derive(Clone, Default, PartialEq)]
pub enum ListState {
    #[default]
    Unasked,
    Awaited,
    Current,
    /// With the reason.
    Refused(String),
}

type Errand = Box<dyn FnOnce(Answer)>;

#[derive(Clone, Copy)]
pub struct Browsing {
    pub state: RwSignal<ListState>,
    /// After a change of settings, the last list stands until the next one arrives.
    pub list: RwSignal<Option<Arc<MutantList>>>,
    diffs: RwSignal<HashMap<MutantId, Arc<Diff>>>,
    partitions: RwSignal<HashMap<u32, Arc<Partitions>>>,
    /// What to do with each answer to come. They come in the order of the questions.
    errands: StoredValue<Vec<Errand>, LocalStorage>,
    pool: Pool,
}

impl Browsing {
    pub(super) fn new(supplies: Supplies) -> Browsing {
        Browsing {
            state: RwSignal::default(),
            list: RwSignal::default(),
            diffs: RwSignal::default(),
            partitions: RwSignal::default(),
            errands: StoredValue::new_local(Vec::new()),
            pool: Pool::new(supplies),
        }
    }

    pub(super) fn open(self, opening: TestMessage) {
        self.state.set(ListState::Awaited);
        self.pool.open(self, opening);
    }

    pub(super) fn close(self, state: ListState) {
        self.pool.close();
        self.errands.write_value().clear();
        self.diffs.write_untracked().clear();
        self.partitions.write_untracked().clear();
        self.state.set(state);
    }

    /// Whether the worker's answers, and any campaign, are about this very list.
    pub fn is_current(self, list: &MutantList) -> bool {
        let latest = self.list.read();
        *self.state.read() == ListState::Current
            && latest.as_deref().is_some_and(|it| std::ptr::eq(it, list))
    }

    /// `None` until the worker has answered.
    pub fn diff(self, mutant: MutantId) -> Option<Arc<Diff>> {
        let known = self.diffs.read().get(&mutant).cloned();
        if known.is_none() {
            self.ask(Question::Diff(mutant), move |answer| {
                if let Answer::Diff(diff) = answer {
                    self.diffs.write().insert(mutant, diff.into());
                }
            });
        }
        known
    }

    /// Of a class of the list. `None` until the worker has answered.
    pub fn partitions(self, class: u32) -> Option<Arc<Partitions>> {
        let known = self.partitions.read().get(&class).cloned();
        if known.is_none() {
            self.ask(Question::Partitions(class), move |answer| {
                if let Answer::Partitions(partitions) = answer {
                    self.partitions.write().insert(class, partitions.into());
                }
            });
        }
        known
    }

    pub fn with_jar(self, mutant: MutantId, then: impl FnOnce(Vec<u8>) + 'static) {
        self.ask(Question::Jar(mutant), |answer| {
            if let Answer::Jar(jar) = answer {
                then(jar);
            }
        });
    }

    /// `then` is called once the worker has offered the file, or failed to.
    pub(super) fn export(
        self,
        format: MutationExport,
        documents: Vec<Dropped>,
        then: impl FnOnce(Result<(), String>) + 'static,
    ) {
        self.ask(Question::Export(format as usize, documents), |answer| {
            if let Answer::Offered(outcome) = answer {
                then(outcome);
            }
        });
    }

    fn ask(self, question: Question, errand: impl FnOnce(Answer) + 'static) {
        if *self.state.read_untracked() == ListState::Current {
            self.errands.write_value().push(Box::new(errand));
            self.pool.send(0, &TestMessage::Ask(question));
        }
    }
}

impl Job for Browsing {
    const REFRESH: Duration = Duration::ZERO;

    fn receive(self, _: usize, reply: Option<TestReply>) {
        match reply {
            Some(TestReply::Catalogued(list)) => {
                self.list.set(Some(list.into()));
                self.state.set(ListState::Current);
            }
            Some(TestReply::Answered(answer)) => {
                let errand = self.errands.write_value().remove(0);
                errand(*answer);
            }
            Some(TestReply::Refused(reason)) => self.stop(reason),
            _ => self.stop(BREAKDOWN.to_owned()),
        }
    }

    fn stop(self, reason: String) {
        self.close(ListState::Refused(reason));
        self.list.set(None);
    }
}
