//! Counters that the host places in chosen classes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Vm;

/// Counter numbers, by the index of the instruction that they belong to.
#[derive(Clone, Debug, Default)]
pub struct MethodProbes {
    /// Counts calls.
    pub entry: Option<u32>,
    /// Counts arrivals at the instruction.
    pub blocks: FxHashMap<u32, u32>,
    /// The first of a run of counters. An `if` has two: not taken, then taken. A switch has one for each
    /// distinct target, in the order of their first mention.
    pub branches: FxHashMap<u32, u32>,
    /// The numbers of [hooks](crate::Hooks), which are no counters.
    pub hooks: FxHashMap<u32, u32>,
}

/// Given a class's name and bytes, the probes of each of its methods, in their order in the file.
pub type ProbeSource = Box<dyn Fn(&str, &[u8]) -> Option<Rc<[Option<MethodProbes>]>>>;

#[derive(Default)]
pub(crate) struct Counters {
    counts: Vec<u64>,
    /// The counters that are not zero, so that reading them costs nothing for the rest.
    touched: Vec<u32>,
}

impl Counters {
    #[inline]
    pub fn count(&mut self, probe: u32) {
        match self.counts.get_mut(probe as usize) {
            Some(count) if *count != 0 => *count += 1,
            _ => self.count_first(probe),
        }
    }

    #[cold]
    fn count_first(&mut self, probe: u32) {
        let index = probe as usize;
        self.counts.resize(self.counts.len().max(index + 1), 0);
        self.counts[index] = 1;
        self.touched.push(probe);
    }
}

impl Vm {
    /// The counters that moved since the last call, in ascending order, with their counts.
    pub fn take_counts(&mut self) -> Vec<(u32, u64)> {
        let Counters { counts, touched } = &mut self.counters;
        touched.sort_unstable();
        let take = |probe: u32| (probe, std::mem::take(&mut counts[probe as usize]));
        touched.drain(..).map(take).collect()
    }
}
