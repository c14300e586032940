//! The list of mutants, from a worker that then stays to answer questions about them. It needs no tests.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use jarlab_engine::mutating::{Diff, MutantId, MutantList, MutantSettings, Partitions};
use jarlab_worker::{Inputs, Job, MutantAnswer, MutantQuestion, Plan, TesterReply, TesterRequest};

use crate::host::Host;
use crate::pool::{Pool, PoolNews};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ListState {
    #[default]
    Unasked,
    Awaited,
    Current,
    /// With the reason.
    Refused(String),
}

#[derive(Default)]
pub struct MutantListing {
    pub state: ListState,
    /// After a change of settings, the last list stands until the next one arrives.
    pub list: Option<Arc<MutantList>>,
    pub diffs: BTreeMap<MutantId, Arc<Diff>>,
    /// By the index of a class of the list.
    pub partitions: BTreeMap<u32, Arc<Partitions>>,
    /// The questions that the worker has yet to answer, which it does in their order.
    asked: VecDeque<MutantQuestion>,
    pool: Option<Pool>,
}

impl MutantListing {
    /// The list that the settings give, once it has arrived.
    pub fn current(&self) -> Option<&Arc<MutantList>> {
        (self.list.as_ref()).filter(|_| self.state == ListState::Current)
    }

    pub(super) fn is_exporting(&self) -> bool {
        (self.asked.iter()).any(|it| matches!(it, MutantQuestion::Export(..)))
    }

    pub(super) fn open(&mut self, host: &Host, inputs: Inputs, settings: MutantSettings) {
        self.state = ListState::Awaited;
        let pool = Pool::open(host, inputs, Job::Catalogue(settings));
        self.pool.insert(pool).ask_for_plan();
    }

    /// The settings have changed.
    pub(super) fn outdate(&mut self) {
        *self = MutantListing {
            list: self.list.take(),
            ..MutantListing::default()
        };
    }

    pub(super) fn ask(&mut self, question: MutantQuestion) {
        let is_known = match &question {
            MutantQuestion::Diff(mutant) => self.diffs.contains_key(mutant),
            MutantQuestion::Partitions(class) => self.partitions.contains_key(class),
            MutantQuestion::Jar(_) | MutantQuestion::Export(..) => false,
        };
        if let Some(pool) = self
            .pool
            .as_ref()
            .filter(|_| self.state == ListState::Current)
            && !is_known
            && !self.asked.contains(&question)
        {
            pool.send(0, TesterRequest::Ask(question.clone()));
            self.asked.push_back(question);
        }
    }

    pub(super) fn advance(&mut self, host: &Host) {
        while let Some(pool) = &mut self.pool
            && let Some(news) = pool.take_news()
        {
            match news {
                PoolNews::Reply(_, TesterReply::Planned(Plan::Catalogue(list))) => {
                    pool.note_ended_task();
                    (self.list, self.state) = (Some(list), ListState::Current);
                }
                PoolNews::Reply(_, TesterReply::Answered(answer)) => {
                    pool.note_ended_task();
                    self.asked.pop_front();
                    self.note(host, *answer);
                }
                PoolNews::Reply(..) => {}
                PoolNews::Replaced { .. } => {
                    (self.asked.iter()).for_each(|it| pool.send(0, TesterRequest::Ask(it.clone())));
                }
                PoolNews::Stopped(reason) => {
                    *self = MutantListing {
                        state: ListState::Refused(reason),
                        ..MutantListing::default()
                    };
                }
            }
        }
    }

    fn note(&mut self, host: &Host, answer: MutantAnswer) {
        match answer {
            MutantAnswer::Diff(mutant, diff) => _ = self.diffs.insert(mutant, diff.into()),
            MutantAnswer::Partitions(class, it) => _ = self.partitions.insert(class, it.into()),
            MutantAnswer::Exported(file) => host.offer(file),
        }
    }
}
