//! The search for tests that kill living mutants, on workers that stay warm for the next wish.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use jarlab_engine::editing::Draft;
use jarlab_engine::mutating::MutantId;
use jarlab_engine::suggesting::{SuggestedTest, Wish, tasks_for, wants_test};
use jarlab_worker::{Inputs, Job, TesterReply, TesterRequest};

use super::Judging;
use crate::host::Host;
use crate::pool::{Pool, PoolNews};

#[derive(Default)]
pub struct Suggesting {
    /// For each mutant whose search has ended: its test, if one was found.
    pub found: BTreeMap<MutantId, Option<Arc<SuggestedTest>>>,
    /// Why the search could not go on.
    pub failure: Option<String>,
    /// The edits that the workers know, without the suggested tests among them.
    edits: Vec<Draft>,
    waiting: VecDeque<Vec<Wish>>,
    /// By seat.
    under_way: BTreeMap<usize, Vec<Wish>>,
    pool: Option<Pool>,
}

impl Suggesting {
    /// The mutants whose search has not ended.
    pub fn awaited(&self) -> impl Iterator<Item = MutantId> {
        let tasks = self.under_way.values().chain(&self.waiting);
        tasks.flatten().map(|it| it.mutant)
    }

    pub(super) fn ask(
        &mut self,
        host: &Host,
        inputs: Inputs,
        judging: &Judging,
        mut mutants: Vec<MutantId>,
    ) {
        self.follow_edits(inputs.edits.drafts());
        let (results, conditions) = (judging.results(), &judging.conditions);
        mutants.retain(|&mutant| {
            (mutant.0 as usize) < results.list.mutants.len()
                && wants_test(results.verdict(mutant))
                && !self.found.contains_key(&mutant)
                && self.awaited().all(|it| it != mutant)
        });
        for task in tasks_for(results, &mutants).into_iter().rev() {
            self.waiting.push_front(task);
        }
        if !self.waiting.is_empty() {
            let job = || Job::Suggesting(conditions.mutants.clone(), conditions.tests.clone());
            let pool = self
                .pool
                .get_or_insert_with(|| Pool::open(host, inputs, job()));
            // One more worker would take longer to warm up than a warm one takes for a mutant.
            pool.fill(self.waiting.iter().filter(|it| it.len() > 1).count());
            self.failure = None;
        }
    }

    /// A search starts from the tests, and may use their helpers. Adding suggested tests keeps the workers warm.
    pub(super) fn follow_edits(&mut self, mut edits: Vec<Draft>) {
        edits.retain(|it| !it.file.holds_suggestions());
        if edits != self.edits {
            *self = Suggesting {
                edits,
                ..Suggesting::default()
            };
        }
    }

    pub(super) fn dismiss_idle_workers(&mut self) {
        if self.awaited().next().is_none() {
            self.pool = None;
        }
    }

    pub(super) fn advance(&mut self, host: &Host) {
        while let Some(pool) = &mut self.pool
            && let Some(news) = pool.take_news()
        {
            match news {
                PoolNews::Reply(seat, TesterReply::Suggested(suggestions)) => {
                    pool.note_ended_task();
                    self.under_way.remove(&seat);
                    (self.found)
                        .extend(suggestions.into_iter().map(|it| (it.0, it.1.map(Arc::new))));
                }
                PoolNews::Reply(..) => {}
                PoolNews::Replaced { seat, was_ready } => match self.under_way.remove(&seat) {
                    Some(task) if !was_ready => self.waiting.push_front(task),
                    Some(task) if task.len() > 1 => {
                        self.waiting.extend(task.into_iter().map(|it| vec![it]))
                    }
                    Some(task) => {
                        pool.note_ended_task();
                        self.found.extend(task.iter().map(|it| (it.mutant, None)));
                    }
                    None => {}
                },
                PoolNews::Stopped(reason) => {
                    host.notify(Some(reason.clone()));
                    let (found, edits) = (
                        std::mem::take(&mut self.found),
                        std::mem::take(&mut self.edits),
                    );
                    *self = Suggesting {
                        found,
                        edits,
                        failure: Some(reason),
                        ..Suggesting::default()
                    };
                }
            }
        }
        let Some(pool) = &self.pool else {
            return;
        };
        for seat in 0..pool.size() {
            if !self.under_way.contains_key(&seat)
                && let Some(task) = self.waiting.pop_front()
            {
                pool.send(seat, TesterRequest::Suggest(task.clone()));
                self.under_way.insert(seat, task);
            }
        }
    }
}
