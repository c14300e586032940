//! The results and profiles of a test class. A change to any method of the application renumbers the probes, so an
//! entry says which methods its numbers stood for.

use std::ops::Range;

use jarlab_engine::testing::{Results, TestPlan};
use jarlab_runner::{
    ClassReads, Event, Footprint, ProbeId, ProbeMap, ProbedClass, Profile, TestResult, digest,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::encoded::Encoded;
use super::table::{Content, Table};

/// More than a machine counts in days. Below it, no sum over a suite overflows.
const MAX_COUNT: u64 = 1 << 44;

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassRun {
    /// The methods that the profiles count in, each as a digest of its name and with its probes, in their order.
    probed: Vec<(u64, Range<u32>)>,
    tests: Vec<TestResult>,
    set_up: Profile,
    phase_reads: Vec<Footprint>,
}

impl Content for Encoded<ClassRun> {
    fn size(&self) -> usize {
        self.bytes().len()
    }

    /// Runs that read the same have the same results.
    fn merge(&mut self, _: Encoded<ClassRun>) {}
}

/// The probes of a method are numbered without a gap, from that of its calls.
fn probes_by_method(map: &ProbeMap) -> Vec<(u64, Range<u32>)> {
    let of_class = |class: &ProbedClass| {
        Vec::from_iter(class.methods.iter().map(|it| {
            let count = (1 + it.blocks.len() + it.branches.len()) as u32;
            let name = digest((&class.name, &it.name, &it.descriptor));
            (name, it.calls.0..it.calls.0 + count)
        }))
    };
    map.classes.iter().flat_map(of_class).collect()
}

pub fn add(
    table: &mut Table<Encoded<ClassRun>>,
    results: &Results,
    class: usize,
    reads: &ClassReads,
) -> Option<()> {
    let set_up = results.set_up(class)?.clone();
    let tests = results
        .indexes_of(class)
        .iter()
        .map(|&it| results.test(it).cloned());
    let tests = tests.collect::<Option<Vec<_>>>()?;
    // One run names each test once. These would be the tests of a run that broke off, and then those of the next try.
    if FxHashSet::from_iter(tests.iter().map(|it| &it.id)).len() < tests.len() {
        return None;
    }
    let mut is_counted = vec![false; results.plan.probes.probes as usize];
    for profile in tests.iter().map(|it| &it.profile).chain([&set_up]) {
        for (probe, _) in &profile.0 {
            *is_counted.get_mut(probe.0 as usize)? = true;
        }
    }
    let mut probed = probes_by_method(&results.plan.probes);
    probed.retain(|(_, probes)| {
        probes
            .clone()
            .any(|it| is_counted.get(it as usize) == Some(&true))
    });
    let run = ClassRun {
        probed,
        tests,
        set_up,
        phase_reads: reads.phases.clone(),
    };
    let digests = &results.plan.digests;
    table.write(digests, class, &reads.footprint, |it| {
        *it = Encoded::of(&run)
    })
}

pub fn restore(table: &Table<Encoded<ClassRun>>, plan: TestPlan) -> Results {
    let probes = FxHashMap::from_iter(probes_by_method(&plan.probes));
    let run_of = |class| {
        let run = table.find(&plan.digests, class)?.content.first()?;
        run.renumbered(&probes)
    };
    let runs = Vec::from_iter((0..plan.classes.len()).map(run_of));
    let mut results = Results::new(plan);
    for (class, run) in runs.into_iter().enumerate() {
        let Some(run) = run else { continue };
        for test in run.tests {
            results.add(class, Event::Ended(test.into()));
        }
        results.add(class, Event::ClassEnded(run.set_up));
        results.set_phase_reads(class, run.phase_reads);
    }
    results
}

impl ClassRun {
    /// `None` if the entry does not fit the probes, which only damage can cause.
    fn renumbered(mut self, probes: &FxHashMap<u64, Range<u32>>) -> Option<ClassRun> {
        let start_of = |(name, old): &(u64, Range<u32>)| {
            let new = probes.get(name).filter(|new| new.len() == old.len());
            new.map(|it| it.start)
        };
        let starts = self
            .probed
            .iter()
            .map(start_of)
            .collect::<Option<Vec<_>>>()?;
        if self.tests.iter().any(|it| it.steps > MAX_COUNT) {
            return None;
        }
        let profiles = self.tests.iter_mut().map(|it| &mut it.profile);
        for Profile(counts) in profiles.chain([&mut self.set_up]) {
            for (probe, count) in counts.iter_mut() {
                let index = self.probed.partition_point(|it| it.1.end <= probe.0);
                let old = &self.probed.get(index)?.1;
                if !old.contains(&probe.0) || *count > MAX_COUNT {
                    return None;
                }
                *probe = ProbeId(probe.0 - old.start + starts[index]);
            }
            counts.sort_unstable();
            counts.dedup_by_key(|it| it.0);
        }
        Some(self)
    }
}
