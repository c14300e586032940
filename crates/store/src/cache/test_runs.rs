//! The results and profiles of a test class. A change to any class of the application renumbers the probes, so an
//! entry says which classes its numbers stood for.

use std::ops::Range;

use jarlab_engine::testing::{Results, TestPlan};
use jarlab_runner::{Event, Footprint, ProbeId, ProbeMap, Profile, TestResult};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::encoded::Encoded;
use super::table::{Content, Table};

/// More than a machine counts in days. Below it, no sum over a suite overflows.
const MAX_COUNT: u64 = 1 << 44;

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassRun {
    /// The classes that the profiles count in, each with its probes, in their order.
    probed: Vec<(String, Range<u32>)>,
    tests: Vec<TestResult>,
    set_up: Profile,
}

impl Content for Encoded<ClassRun> {
    fn size(&self) -> usize {
        self.bytes().len()
    }
}

/// The probes of a class are numbered without a gap, from the calls of its first method.
fn probes_by_class(map: &ProbeMap) -> Vec<(&str, Range<u32>)> {
    let classes = map.classes.iter();
    let starts = classes.filter_map(|it| Some((&*it.name, it.methods.first()?.calls.0)));
    let ends = starts.clone().skip(1).map(|it| it.1).chain([map.probes]);
    Vec::from_iter(
        starts
            .zip(ends)
            .map(|((name, start), end)| (name, start..end)),
    )
}

pub fn add(
    table: &mut Table<Encoded<ClassRun>>,
    results: &Results,
    class: usize,
    footprint: Footprint,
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
    let mut probed = probes_by_class(&results.plan.probes);
    probed.retain(|(_, probes)| {
        probes
            .clone()
            .any(|it| is_counted.get(it as usize) == Some(&true))
    });
    let run = ClassRun {
        probed: Vec::from_iter(probed.into_iter().map(|it| (it.0.to_owned(), it.1))),
        tests,
        set_up,
    };
    let digests = &results.plan.digests;
    table.write(digests, class, &footprint, |it| *it = Encoded::of(&run))
}

pub fn restore(table: &Table<Encoded<ClassRun>>, plan: TestPlan) -> Results {
    let probes = FxHashMap::from_iter(probes_by_class(&plan.probes));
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
    }
    results
}

impl ClassRun {
    /// `None` if the entry does not fit the probes, which only damage can cause.
    fn renumbered(mut self, probes: &FxHashMap<&str, Range<u32>>) -> Option<ClassRun> {
        let start_of = |(name, old): &(String, Range<u32>)| {
            let new = probes.get(&**name).filter(|new| new.len() == old.len());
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
