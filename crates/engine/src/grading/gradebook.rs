//! What the grading has found, as plain data.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::exercise::{Criterion, FaultVerdict, describe_criteria};
use crate::mutating::{MutantId, MutantList, Verdict};
use crate::testing::{Outcome, Results, TestId};
use crate::wording::{count, percent, some_classes};

/// A row keeps the messages of so many failed tests, each up to so many bytes.
const MOST_FAILURES: usize = 20;
const MOST_MESSAGE_BYTES: usize = 300;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestCounts {
    pub passed: usize,
    /// With those that did not end, or that cannot run here.
    pub failed: usize,
    /// The first of those, each with its message.
    pub failures: Vec<(String, String)>,
}

impl TestCounts {
    pub fn describe(&self) -> String {
        format!("{} of {} pass", self.passed, self.passed + self.failed)
    }

    pub(super) fn of(results: &Results, left_out: &BTreeSet<TestId>) -> TestCounts {
        let run = results
            .tests()
            .filter(|it| it.outcome != Outcome::Skipped && !left_out.contains(&it.id));
        let (passed, failed): (Vec<_>, Vec<_>) = run.partition(|it| it.outcome == Outcome::Passed);
        let failures = failed.iter().take(MOST_FAILURES);
        TestCounts {
            passed: passed.len(),
            failed: failed.len(),
            failures: failures
                .map(|it| {
                    (
                        it.id.to_string(),
                        jarlab_runner::shortened(it.message.clone(), MOST_MESSAGE_BYTES),
                    )
                })
                .collect(),
        }
    }
}

/// One student's row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub name: String,
    /// What does not compile, does not end, or is missing.
    pub problem: Option<String>,
    /// The student's tests on the reference.
    pub own_tests: TestCounts,
    /// The share of the reference's lines that they run.
    pub coverage: f64,
    pub score: f64,
    /// The mutants that they leave alive. `None` if they were not judged.
    pub missed: Option<Vec<(MutantId, Verdict)>>,
    /// The teacher's tests on the student's code, if there are both.
    pub teachers_tests: Option<TestCounts>,
    /// The reference's classes that stood in there, since the student has none of that name. They have dots.
    pub borrowed: Vec<String>,
    /// An exercise's faults, by their titles.
    pub faults: Vec<(String, FaultVerdict)>,
    /// What an exercise asks for. Empty without one, and for a hand-in that could not be read.
    pub goal: Vec<Criterion>,
}

impl Grade {
    pub fn of_problem(name: String, problem: String) -> Grade {
        Grade {
            name,
            problem: Some(problem),
            ..Grade::default()
        }
    }

    pub fn caught_faults(&self) -> usize {
        self.faults
            .iter()
            .filter(|it| it.1 == FaultVerdict::Caught)
            .count()
    }

    pub fn is_solved(&self) -> bool {
        !self.goal.is_empty() && self.met_goals() == self.goal.len()
    }

    pub fn met_goals(&self) -> usize {
        self.goal.iter().filter(|it| it.is_met).count()
    }

    /// `None` if the teacher's tests ran on the student's own classes alone.
    pub fn describe_borrowed(&self) -> Option<String> {
        (!self.borrowed.is_empty()).then(|| {
            format!(
                "Not handed in, and taken from the reference: {}.",
                some_classes(self.borrowed.iter())
            )
        })
    }

    pub(super) fn add_problem(&mut self, problem: String) {
        self.problem =
            Some(Vec::from_iter(self.problem.take().into_iter().chain([problem])).join("\n"));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gradebook {
    /// The title of the reference project.
    pub title: String,
    pub is_of_exercise: bool,
    /// The version and the settings, in a sentence.
    pub provenance: String,
    pub mutants: Arc<MutantList>,
    /// Sorted by name.
    pub grades: Vec<Arc<Grade>>,
}

impl Gradebook {
    /// How many hand-ins had tests that could be judged.
    pub fn judged(&self) -> usize {
        self.grades.iter().filter(|it| it.missed.is_some()).count()
    }

    /// Each mutant that one of those left alive, with their number. The most missed come first.
    pub fn most_missed(&self) -> Vec<(MutantId, usize)> {
        let mut misses = BTreeMap::new();
        for (mutant, _) in self.grades.iter().flat_map(|it| it.missed.iter().flatten()) {
            *misses.entry(*mutant).or_default() += 1;
        }
        let mut misses = Vec::from_iter(misses);
        misses.sort_by_key(|it| Reverse(it.1));
        misses
    }

    pub fn to_json(&self) -> String {
        let row = |grade: &Arc<Grade>| {
            let teachers = grade.teachers_tests.as_ref();
            json!({
                "name": grade.name,
                "problem": grade.problem,
                "passed": grade.own_tests.passed,
                "failed": grade.own_tests.failed,
                "coverage": grade.coverage,
                "score": grade.score,
                "reference_tests": teachers.map(|it| json!({ "passed": it.passed, "failed": it.failed, "borrowed": grade.borrowed })),
                "faults_caught": self.is_of_exercise.then(|| grade.caught_faults()),
                "goals": self.is_of_exercise.then(|| Value::from_iter(grade.goal.iter().map(|it| json!({ "demand": it.demand, "standing": it.standing, "met": it.is_met })))),
            })
        };
        let miss = |(mutant, students): (MutantId, usize)| json!({ "id": self.mutants.mutant(mutant).id, "hand_ins": students });
        json!({
            "hand_ins": self.grades.iter().map(row).collect::<Value>(),
            "missed_mutants": self.most_missed().into_iter().map(miss).collect::<Value>(),
        })
        .to_string()
    }
}

impl fmt::Display for Gradebook {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for grade in &self.grades {
            let TestCounts { passed, failed, .. } = grade.own_tests;
            let (coverage, score) = (percent(grade.coverage), percent(grade.score));
            write!(
                out,
                "{}: {passed} passed, {failed} failed, {coverage} of the lines, adequacy {score}.",
                grade.name
            )?;
            if let Some(TestCounts { passed, failed, .. }) = grade.teachers_tests {
                write!(
                    out,
                    " The reference's tests on their code: {passed} passed, {failed} failed."
                )?;
            }
            if !grade.goal.is_empty() {
                write!(out, " {}.", describe_criteria(&grade.goal))?;
            }
            let borrowed = grade.describe_borrowed();
            let problem = borrowed
                .iter()
                .chain(&grade.problem)
                .flat_map(|it| it.lines());
            writeln!(
                out,
                "{}",
                String::from_iter(problem.map(|it| format!("\n    {it}")))
            )?;
        }
        let problems = self.grades.iter().filter(|it| it.problem.is_some()).count();
        write!(
            out,
            "{}, {problems} with a problem.",
            count(self.grades.len(), "hand-in")
        )
    }
}
