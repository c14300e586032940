//! Checks a survey or a finding that comes from a file, so that no index in it is out of range.

use super::{Finding, Killer, Phase, Survey};
use crate::MutantList;

/// Hours of work. Below it, no sum over all mutants overflows.
const MAX_CLASS_STEPS: u64 = 1 << 40;

impl Survey {
    pub(crate) fn fits(&self, list: &MutantList) -> bool {
        let baseline = &self.baseline;
        let is_set = |set: &Vec<Phase>| {
            let is_in_class = |it: &Phase| (it.0 as usize) < baseline.clock.len();
            set.is_sorted_by(|a, b| a < b) && set.iter().all(is_in_class)
        };
        let is_table = |mut entries: &mut dyn Iterator<Item = (u32, u32)>, count: usize| {
            let mut last = None;
            Iterator::all(&mut entries, |(key, set)| {
                last.replace(key) < Some(key)
                    && (key as usize) < count
                    && (set as usize) < self.sets.len()
            })
        };
        let mut infections = self.infections.iter().map(|it| (it.0.0, it.1));
        self.tests.len() == baseline.tests.len()
            && baseline.clock.is_sorted()
            && baseline.total_steps() <= MAX_CLASS_STEPS
            && baseline.rewritten.is_sorted()
            && self.sets.iter().all(is_set)
            && is_table(&mut self.reached.iter().copied(), list.locations.len())
            && is_table(&mut infections, list.mutants.len())
    }
}

impl Finding {
    pub(crate) fn fits(&self, survey: &Survey) -> bool {
        let killers = self.kills.iter().filter_map(|kill| match kill.0 {
            Killer::Test(index) => Some(index),
            Killer::Fixture(_) => None,
        });
        (killers.chain(self.infected_in)).all(|it| (it as usize) < survey.tests.len())
    }
}
