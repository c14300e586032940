//! `tests.json`: a finished run of the tests. It has its own map of the probes, so its coverage needs nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use jarlab_engine::Role;
use jarlab_engine::testing::{self, Event, ProbeId, Results, TestPlan};
use serde::{Deserialize, Serialize};

use super::conversion::Stored;
use super::edits::EditsVersion;
use super::json::{Pieces, parse, report, to_json, whole, with_list};
use super::settings::{Roles, TestSettings};
use crate::{StoreError, TESTS};

#[derive(Clone)]
pub struct TestRun {
    /// Under other roles, the same files are another program.
    pub roles: BTreeMap<String, Role>,
    /// The version of the edits that the tests ran with.
    pub edits: String,
    pub seconds: f64,
    pub results: Arc<Results>,
}

#[derive(Deserialize)]
struct Document {
    classes: Vec<ClassRun>,
    run: Summary,
}

#[derive(Serialize, Deserialize)]
struct ClassRun {
    class: TestClass,
    set_up: Option<Profile>,
    tests: Vec<TestResult>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    roles: Roles,
    settings: TestSettings,
    #[serde(default, skip_serializing_if = "EditsVersion::is_empty")]
    edits: EditsVersion,
    seconds: f64,
    notes: Vec<String>,
    probes: ProbeMap,
}

stored_struct! {
    struct TestClass for testing::TestClass {
        name: String,
        kind: TestKind,
        module: usize,
    }
}

stored_enum! {
    enum TestKind for testing::TestKind {
        JUnit = "JUnit",
        Program = "Program",
        Foreign(framework: String) = "Foreign",
        TestNg = "TestNg",
    }
}

stored_struct! {
    struct TestResult for testing::TestResult {
        id: String,
        class: String,
        method: String,
        title: String,
        unique_id: String,
        #[serde(default)]
        depends_on: Vec<String>,
        outcome: Outcome,
        message: String,
        trace: String,
        output: String,
        steps: u64,
        profile: Profile,
    }
}

stored_enum! {
    #[derive(Clone)]
    pub(super) enum Outcome for testing::Outcome {
        Failed = "failed",
        OverBudget = "over_budget",
        Unsupported = "unsupported",
        Skipped = "skipped",
        Passed = "passed",
    }
}

/// Each probe that was passed, with how often.
#[derive(Serialize, Deserialize)]
struct Profile(Vec<(u32, u64)>);

impl Stored<testing::Profile> for Profile {
    fn from_live(live: &testing::Profile) -> Profile {
        Profile(live.0.iter().map(|it| (it.0.0, it.1)).collect())
    }

    fn into_live(self) -> testing::Profile {
        testing::Profile(self.0.into_iter().map(|it| (ProbeId(it.0), it.1)).collect())
    }
}

stored_unwrapped!(testing::TestId as String, ProbeId as u32);

stored_struct! {
    struct ProbeMap for testing::ProbeMap {
        probes: u32,
        classes: Vec<ProbedClass>,
    }
}

stored_struct! {
    struct ProbedClass for testing::ProbedClass {
        name: String,
        source_file: Option<String>,
        methods: Vec<ProbedMethod>,
    }
}

stored_struct! {
    struct ProbedMethod for testing::ProbedMethod {
        index: usize,
        name: String,
        descriptor: String,
        calls: u32,
        blocks: Vec<Block>,
        branches: Vec<Branch>,
    }
}

stored_struct! {
    struct Block for testing::Block {
        probe: u32,
        start: u32,
        lines: Vec<u16>,
    }
}

stored_struct! {
    struct Branch for testing::Branch {
        probe: u32,
        instruction: u32,
        line: u16,
    }
}

impl TestRun {
    pub fn read(bytes: &[u8]) -> Result<TestRun, StoreError> {
        let Document { classes, run } = parse(TESTS, bytes)?;
        let mut profiles = classes.iter().flat_map(|class| {
            let tests = class.tests.iter().map(|test| &test.profile);
            tests.chain(&class.set_up)
        });
        if !run.probes.is_dense() || !profiles.all(|it| it.fits(&run.probes)) {
            let cause = "its profiles do not fit its probes";
            return Err(StoreError::damaged(TESTS, cause));
        }
        let (classes, findings): (Vec<_>, Vec<_>) = (classes.into_iter())
            .map(|it| (it.class.into_live(), (it.tests, it.set_up)))
            .unzip();
        let mut results = Results::new(TestPlan {
            digests: Default::default(),
            classes,
            probes: run.probes.into_live(),
            notes: run.notes,
            settings: run.settings.into_live(),
        });
        for (class, (tests, set_up)) in findings.into_iter().enumerate() {
            let tests = (tests.into_iter()).map(|it| Event::Ended(Box::new(it.into_live())));
            for event in tests.chain(set_up.into_live().map(Event::ClassEnded)) {
                results.add(class, event);
            }
        }
        Ok(TestRun {
            roles: run.roles.into_live(),
            edits: run.edits.into_live(),
            seconds: run.seconds,
            results: results.into(),
        })
    }

    /// The document's text. Each piece takes a few milliseconds at most.
    pub fn into_pieces(self) -> impl Iterator<Item = String> + Send {
        let (results, plan) = (self.results.clone(), &self.results.plan);
        let outline = Summary {
            roles: Stored::from_live(&self.roles),
            settings: Stored::from_live(&plan.settings),
            edits: Stored::from_live(&self.edits),
            seconds: self.seconds,
            notes: plan.notes.clone(),
            probes: ProbeMap {
                probes: plan.probes.probes,
                classes: Vec::new(),
            },
        };
        let probed =
            move |class| whole(&ProbedClass::from_live(&results.plan.probes.classes[class]));
        let run = with_list(
            to_json(&outline),
            plan.probes.classes.len(),
            Box::new(probed),
        );
        let count = plan.classes.len();
        let class_run = move |class| class_run(self.results.clone(), class);
        report("classes", count, Box::new(class_run), run)
    }
}

fn class_run(results: Arc<Results>, class: usize) -> Pieces {
    let outline = ClassRun {
        class: Stored::from_live(&results.plan.classes[class]),
        set_up: results.set_up(class).map(Profile::from_live),
        tests: Vec::new(),
    };
    let count = results.indexes_of(class).len();
    let test = move |rank: usize| {
        let test = results.test(results.indexes_of(class)[rank]);
        whole(&test.map(TestResult::from_live))
    };
    with_list(to_json(&outline), count, Box::new(test))
}

impl ProbeMap {
    /// Whether each number below the count stands for one probe.
    fn is_dense(&self) -> bool {
        let mut probes: Vec<u32> = Vec::new();
        for method in self.classes.iter().flat_map(|class| &class.methods) {
            probes.push(method.calls);
            probes.extend(method.blocks.iter().map(|it| it.probe));
            probes.extend(method.branches.iter().map(|it| it.probe));
        }
        probes.sort_unstable();
        probes.into_iter().eq(0..self.probes)
    }
}

impl Profile {
    fn fits(&self, map: &ProbeMap) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0) && self.0.last().is_none_or(|it| it.0 < map.probes)
    }
}
