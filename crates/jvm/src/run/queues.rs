//! All threads, in the queues of what they wait for. No operation on one thread takes more than logarithmic time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::threads::{Thread, Wait};
use super::turns::Extension;

#[derive(Clone, Default)]
pub(crate) struct Threads {
    /// The running thread stays here while it waits, until another can run.
    pub running: Thread,
    pub last_id: u32,
    /// The extension of the running thread's turn.
    pub(super) extension: Extension,
    /// The ids of the live threads that keep the machine from ending.
    pub(super) non_daemons: BTreeSet<u32>,
    pub(super) virtual_count: usize,
    others: BTreeMap<u32, Box<Thread>>,
    /// The other threads that wait for nothing, in the order of their turns.
    ready: VecDeque<u32>,
    /// What a thread waits for, since when, and its id.
    waiters: BTreeSet<(Wait, u64, u32)>,
    /// When a thread wakes, and its id.
    timers: BTreeSet<(u64, u32)>,
}

impl Threads {
    /// The running thread, and then the others by id.
    pub fn all(&self) -> impl Iterator<Item = &Thread> {
        let others = self.others.values().map(|it| &**it);
        [&self.running].into_iter().chain(others)
    }

    /// After a change to an object that a thread waits for, call [`Threads::requeue_waiters`].
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Thread> {
        let others = self.others.values_mut().map(|it| &mut **it);
        [&mut self.running].into_iter().chain(others)
    }

    pub fn count(&self) -> usize {
        self.others.len() + 1
    }

    /// How many could run beside the running one.
    pub fn ready_count(&self) -> usize {
        self.ready.len()
    }

    pub fn get(&self, id: u32) -> Option<&Thread> {
        match id == self.running.id {
            true => Some(&self.running),
            false => self.others.get(&id).map(|it| &**it),
        }
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut Thread> {
        match id == self.running.id {
            true => Some(&mut self.running),
            false => self.others.get_mut(&id).map(|it| &mut **it),
        }
    }

    /// The one that has waited longest.
    pub fn first_waiter(&self, wait: Wait) -> Option<u32> {
        let first = self.waiters.range((wait, 0, 0)..).next();
        first.filter(|it| it.0 == wait).map(|it| it.2)
    }

    /// When each thread with a time limit wakes, and its id. The earliest comes first.
    pub fn timers(&self) -> impl Iterator<Item = (u64, u32)> {
        self.timers.iter().copied()
    }

    pub fn requeue_waiters(&mut self) {
        let entry = |it: &Thread| Some((it.wait?, it.waiting_since, it.id));
        self.waiters = self.all().filter_map(entry).collect();
    }

    pub(super) fn add(&mut self, thread: Thread) {
        self.ready.push_back(thread.id);
        self.others.insert(thread.id, thread.into());
    }

    pub(super) fn block_running(&mut self, wait: Wait, now: u64, wake_at: Option<u64>) {
        self.wake(self.running.id);
        let thread = &mut self.running;
        (thread.wait, thread.waiting_since, thread.wake_at) = (Some(wait), now, wake_at);
        self.waiters.insert((wait, now, thread.id));
        self.timers.extend(wake_at.map(|time| (time, thread.id)));
    }

    /// Returns `None` unless the thread was waiting.
    pub(super) fn wake(&mut self, id: u32) -> Option<&Thread> {
        let thread = self.get_mut(id)?;
        let wait = thread.wait.take_if(|it| *it != Wait::Ended)?;
        let (since, wake_at) = (thread.waiting_since, thread.wake_at.take());
        self.waiters.remove(&(wait, since, id));
        if let Some(time) = wake_at {
            self.timers.remove(&(time, id));
        }
        if id != self.running.id {
            self.ready.push_back(id);
        }
        self.get(id)
    }

    /// Gives the turn to the first thread that is ready, if there is one.
    pub(super) fn rotate(&mut self) {
        let next = self.ready.pop_front();
        let Some(mut previous) = next.and_then(|id| self.others.remove(&id)) else {
            return;
        };
        std::mem::swap(&mut self.running, &mut previous);
        match previous.wait {
            Some(Wait::Ended) => {
                self.waiters
                    .remove(&(Wait::Ended, previous.waiting_since, previous.id));
                return;
            }
            Some(_) => {}
            None => self.ready.push_back(previous.id),
        }
        self.others.insert(previous.id, previous);
    }
}
