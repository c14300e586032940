//! Sums profiles into coverage.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::{ProbeId, ProbedClass, Profile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    pub covered: u32,
    pub total: u32,
}

impl Ratio {
    fn of(items: impl Iterator<Item = bool>) -> Ratio {
        items.fold(Ratio::default(), |sum, is_covered| Ratio {
            covered: sum.covered + u32::from(is_covered),
            total: sum.total + 1,
        })
    }

    /// `None` if there is nothing to cover.
    pub fn share(self) -> Option<f64> {
        (self.total > 0).then(|| f64::from(self.covered) / f64::from(self.total))
    }
}

impl AddAssign for Ratio {
    fn add_assign(&mut self, other: Ratio) {
        self.covered += other.covered;
        self.total += other.total;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub methods: Ratio,
    pub lines: Ratio,
    pub blocks: Ratio,
    pub branches: Ratio,
}

impl AddAssign for Coverage {
    fn add_assign(&mut self, other: Coverage) {
        self.methods += other.methods;
        self.lines += other.lines;
        self.blocks += other.blocks;
        self.branches += other.branches;
    }
}

/// How often each probe was passed, over many profiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals(Vec<u64>);

impl Totals {
    pub fn add(&mut self, profile: &Profile) {
        let needed = profile
            .0
            .last()
            .map_or(0, |(probe, _)| probe.0 as usize + 1);
        self.0.resize(self.0.len().max(needed), 0);
        for (probe, count) in &profile.0 {
            self.0[probe.0 as usize] += count;
        }
    }

    pub fn count(&self, probe: ProbeId) -> u64 {
        self.0.get(probe.0 as usize).copied().unwrap_or(0)
    }

    pub fn reached(&self, probes: &[ProbeId]) -> Ratio {
        Ratio::of(probes.iter().map(|&probe| self.count(probe) > 0))
    }

    /// Whether each line was reached. Any of its blocks will do.
    pub fn lines(&self, class: &ProbedClass) -> BTreeMap<u16, bool> {
        let mut lines = BTreeMap::new();
        for block in class.methods.iter().flat_map(|method| &method.blocks) {
            for &line in &block.lines {
                *lines.entry(line).or_default() |= self.count(block.probe) > 0;
            }
        }
        lines
    }

    pub fn coverage(&self, class: &ProbedClass) -> Coverage {
        let (methods, is_reached) = (|| class.methods.iter(), |probe| self.count(probe) > 0);
        Coverage {
            methods: Ratio::of(methods().map(|method| is_reached(method.calls))),
            lines: Ratio::of(self.lines(class).into_values()),
            blocks: Ratio::of(
                methods()
                    .flat_map(|it| &it.blocks)
                    .map(|block| is_reached(block.probe)),
            ),
            branches: Ratio::of(
                methods()
                    .flat_map(|it| &it.branches)
                    .map(|branch| is_reached(branch.probe)),
            ),
        }
    }
}
