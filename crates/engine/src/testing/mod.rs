//! Running the project's tests. Each worker opens the same files as a [`Suite`], and takes classes in turn.

mod jacoco;
mod junit;
mod report;
mod results;
mod start_date;

use std::collections::BTreeMap;
use std::sync::Arc;

use jarlab_program::{InputFile, PartId, Program, Role};
use jarlab_runner::STEPS_PER_MILLISECOND;
pub use jarlab_runner::{
    Block, Branch, ClassReads, Coverage, Event, Footprint, InputDigests, Listing, ListingLine,
    Outcome, Packs, ProbeId, ProbeMap, ProbedClass, ProbedMethod, Profile, Ratio, Runner, Suite,
    TestClass, TestId, TestKind, TestResult, TestSettings, Totals, digest, outermost,
};
use serde::{Deserialize, Serialize};

pub use report::{TestReport, describe_coverage};
pub use results::Results;
pub use start_date::{format_start, parse_start};

use crate::{EngineError, compiling};

const NO_TEST_PART: &str = "There are no tests among these files. Add their sources, their JAR or their class folder. A class with a `main` method can be named as a test program.";
const NO_TEST_CLASS: &str = "No class among the tests has a name that the include patterns take. By default they are the build’s, or else `Test*`, `*Test`, `*Tests` and `*TestCase`.";

/// A test run in a format that other tools read. `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestExport {
    JUnitXml,
    JacocoXml,
}

impl TestExport {
    pub fn write(self, results: &Results) -> Vec<u8> {
        let xml = match self {
            TestExport::JUnitXml => junit::write(results),
            TestExport::JacocoXml => jacoco::write(results),
        };
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{xml}\n").into_bytes()
    }
}

/// What a front end needs to know of a suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestPlan {
    pub classes: Vec<TestClass>,
    pub probes: ProbeMap,
    pub notes: Vec<String>,
    pub settings: TestSettings,
    /// For the result cache. A plan that comes from a stored report has none.
    pub digests: Arc<InputDigests>,
}

impl TestPlan {
    pub fn of(suite: &Suite) -> TestPlan {
        TestPlan {
            classes: suite.classes.clone(),
            probes: (*suite.probes).clone(),
            notes: suite.notes.clone(),
            settings: suite.settings.clone(),
            digests: suite.digests().clone(),
        }
    }
}

/// `roles` are those that the user changed, by the names of their parts.
pub fn open_suite(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    settings: TestSettings,
) -> Result<Suite, EngineError> {
    suite_of(&open_program(files, roles)?, settings)
}

pub(crate) fn open_program(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
) -> Result<Program, EngineError> {
    let mut program = Program::open(files)?;
    for (id, part) in (0..).map(PartId).zip(program.parts().to_vec()) {
        program.set_role(id, *roles.get(&part.name).unwrap_or(&part.role));
    }
    Ok(program)
}

pub(crate) fn suite_of(program: &Program, settings: TestSettings) -> Result<Suite, EngineError> {
    let mut suite = Suite::new(program, settings)?;
    if suite.classes.is_empty() {
        let has_tests = program
            .parts()
            .iter()
            .any(|part| part.role == Role::Tests && part.classes > 0);
        let report = compiling::report_of(program).filter(|it| it.failure.is_some());
        return Err(EngineError::NoTests(match report {
            _ if has_tests => NO_TEST_CLASS.to_owned(),
            Some(report) => report.caveats().join(" "),
            None => NO_TEST_PART.to_owned(),
        }));
    }
    suite.notes.extend(
        compiling::warnings_of(program, compiling::report_for_tests(program))
            .iter()
            .map(ToString::to_string),
    );
    Ok(suite)
}
