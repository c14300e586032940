//! Lets independent jobs take turns, so that a hard one does not hold up the rest.

use std::collections::VecDeque;

/// The work that a job gets before the next has its turn.
const TURN: u64 = 2_000_000;

pub struct RoundRobin {
    unfinished: VecDeque<usize>,
    spent: u64,
}

impl RoundRobin {
    pub fn new(jobs: usize) -> RoundRobin {
        RoundRobin {
            unfinished: (0..jobs).collect(),
            spent: 0,
        }
    }

    /// The job whose turn it is, unless all are finished.
    pub fn current(&self) -> Option<usize> {
        self.unfinished.front().copied()
    }

    /// Books a step of the current job.
    pub fn record(&mut self, work: u64, finished: bool) {
        self.spent += work.max(1);
        if finished || self.spent >= TURN {
            self.spent = 0;
            let job = self.unfinished.pop_front();
            self.unfinished.extend(job.filter(|_| !finished));
        }
    }
}
