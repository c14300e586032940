//! A finished run of the tests. It has its own map of the probes, so its coverage needs nothing else.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::choices::lenient;
use super::{KeptError, TESTS, damaged, parse, to_json};
use crate::Role;
use crate::editing::Stamps;
use crate::testing::{
    Event, ProbeMap, Profile, Results, TestClass, TestPlan, TestResult, TestSettings,
};

pub struct TestRun {
    /// Under other roles, the same files are another program.
    pub roles: BTreeMap<String, Role>,
    pub edits: Stamps,
    pub seconds: f64,
    pub results: Results,
}

#[derive(Deserialize)]
struct Document {
    classes: Vec<ClassRun<TestClass, TestResult, Profile>>,
    run: Run<ProbeMap>,
}

/// It is written from references, and read as values.
#[derive(Serialize, Deserialize)]
struct ClassRun<Class, Test, SetUp> {
    class: Class,
    tests: Vec<Test>,
    set_up: Option<SetUp>,
}

#[derive(Serialize, Deserialize)]
struct Run<Probes> {
    roles: BTreeMap<String, Role>,
    #[serde(deserialize_with = "lenient")]
    settings: TestSettings,
    #[serde(default, skip_serializing_if = "Stamps::is_empty")]
    edits: Stamps,
    seconds: f64,
    notes: Vec<String>,
    probes: Probes,
}

impl TestRun {
    pub fn read(bytes: &[u8]) -> Result<TestRun, KeptError> {
        let Document { classes, run } = parse(TESTS, bytes)?;
        let profiles = classes.iter().flat_map(|class| {
            let tests = class.tests.iter().map(|test| &test.profile);
            tests.chain(&class.set_up)
        });
        if !is_dense(&run.probes) || !{ profiles }.all(|it| fits(it, &run.probes)) {
            return Err(damaged(TESTS, "its profiles do not fit its probes"));
        }
        let mut results = Results::new(TestPlan {
            classes: classes.iter().map(|it| it.class.clone()).collect(),
            probes: run.probes,
            notes: run.notes,
            settings: run.settings,
        });
        for (index, class) in classes.into_iter().enumerate() {
            let tests = class.tests.into_iter().map(|it| Event::Ended(it.into()));
            for event in tests.chain(class.set_up.map(Event::ClassEnded)) {
                results.add(index, event);
            }
        }
        Ok(TestRun {
            roles: run.roles,
            edits: run.edits,
            seconds: run.seconds,
            results,
        })
    }
}

/// Whether each number below the count stands for one probe.
fn is_dense(map: &ProbeMap) -> bool {
    let methods = map.classes.iter().flat_map(|class| &class.methods);
    let mut probes: Vec<u32> = Vec::new();
    for method in methods {
        probes.push(method.calls.0);
        probes.extend(method.blocks.iter().map(|it| it.probe.0));
        probes.extend(method.branches.iter().map(|it| it.probe.0));
    }
    probes.sort_unstable();
    probes.into_iter().eq(0..map.probes)
}

fn fits(Profile(counts): &Profile, map: &ProbeMap) -> bool {
    let is_sorted = counts.is_sorted_by(|a, b| a.0 < b.0);
    is_sorted && counts.last().is_none_or(|it| it.0.0 < map.probes)
}

/// Writes the document a class at a time, so that the page can go on between the pieces.
pub struct TestRunWriter {
    roles: BTreeMap<String, Role>,
    edits: Stamps,
    seconds: f64,
    next: usize,
}

impl TestRunWriter {
    pub fn new(roles: BTreeMap<String, Role>, edits: Stamps, seconds: f64) -> TestRunWriter {
        TestRunWriter {
            roles,
            edits,
            seconds,
            next: 0,
        }
    }

    /// `None` after the last.
    pub fn next_piece(&mut self, results: &Results) -> Option<String> {
        let (plan, index) = (&results.plan, self.next);
        self.next += 1;
        let opening = if index == 0 { "{\"classes\":[\n" } else { "" };
        if let Some(class) = plan.classes.get(index) {
            let class = to_json(&ClassRun {
                class,
                tests: results.all_tests_of(index).collect(),
                set_up: results.set_up(index),
            });
            let comma = if self.next < plan.classes.len() {
                ","
            } else {
                ""
            };
            return Some(format!("{opening}{class}{comma}\n"));
        }
        (index == plan.classes.len()).then(|| {
            let run = to_json(&Run {
                roles: self.roles.clone(),
                settings: plan.settings.clone(),
                edits: self.edits.clone(),
                seconds: self.seconds,
                notes: plan.notes.clone(),
                probes: &plan.probes,
            });
            format!("{opening}],\"run\":{run}}}\n")
        })
    }
}
