//! Decides which cycles of a component are counted: all of them or, past a bound, all up to the
//! greatest length that stays within it.

use super::enumeration::Enumeration;
use crate::planning::lists::Lists;
use crate::planning::network::Network;

const MOST_CYCLES: usize = 500_000;
const MOST_CYCLE_LINKS: usize = 12_000_000;
const MOST_WORK: u64 = 400_000_000;
/// Short cycles stand in for the rest, and many more of them would not change much.
const MOST_SHORT_CYCLES: usize = 50_000;
const MOST_SHORT_WORK: u64 = 40_000_000;

pub struct Counted {
    pub cycles: Lists<u32>,
    /// Set unless these are all cycles.
    pub longest: Option<usize>,
}

pub struct Census {
    starts: Vec<usize>,
    attempt: Enumeration,
    /// The longest attempt that ended within the bounds and found something.
    complete: Option<Counted>,
    short_work: u64,
}

impl Census {
    pub fn new(network: &Network) -> Census {
        let starts = Enumeration::starts(network);
        Census {
            attempt: Enumeration::new(network, starts.clone(), None),
            starts,
            complete: None,
            short_work: 0,
        }
    }

    /// Returns the work done and, at the end, at least one cycle.
    pub fn step(&mut self, network: &Network) -> (u64, Option<Counted>) {
        let work = self.attempt.advance(network);
        let counted = match self.attempt.longest {
            None => self.judge_all(network),
            Some(longest) => {
                self.short_work += work;
                self.judge_short(network, longest)
            }
        };
        (work, counted)
    }

    fn judge_all(&mut self, network: &Network) -> Option<Counted> {
        if self.attempt.is_complete() {
            return Some(self.take_attempt());
        }
        if self.is_full(MOST_CYCLES) || self.attempt.work > MOST_WORK {
            self.attempt = Enumeration::new(network, self.starts.clone(), Some(2));
        }
        None
    }

    fn judge_short(&mut self, network: &Network, longest: usize) -> Option<Counted> {
        if self.attempt.is_complete() {
            if self.attempt.cycles.len() > 0 {
                self.complete = Some(self.take_attempt());
            }
            if longest >= network.node_count() {
                return self.complete.take();
            }
            // Long limits grow faster, or a network of long cycles would need many attempts.
            let next = longest + 1 + longest / 16;
            self.attempt = Enumeration::new(network, self.starts.clone(), Some(next));
            self.short_work += network.size();
            None
        } else if self.complete.is_none() {
            // Even the shortest cycles may be too many. Those left out come up in the next census.
            self.is_full(MOST_CYCLES).then(|| self.take_attempt())
        } else if self.is_full(MOST_SHORT_CYCLES) || self.short_work > MOST_SHORT_WORK {
            self.complete.take()
        } else {
            None
        }
    }

    fn is_full(&self, most: usize) -> bool {
        self.attempt.cycles.len() > most || self.attempt.cycles.item_count() > MOST_CYCLE_LINKS
    }

    fn take_attempt(&mut self) -> Counted {
        Counted {
            cycles: std::mem::take(&mut self.attempt.cycles),
            longest: self.attempt.longest,
        }
    }
}
