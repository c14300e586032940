//! What an exercise adds to a grade: the teacher's faults, the student's order and selection, and the goal.

use std::collections::BTreeSet;

use super::machines::Author;
use super::reference::{Reference, StudentsTests, with_users};
use super::{Grade, Grader};
use crate::compiling::{CompiledClass, Source, source};
use crate::exercise::{Answers, Exercise, Fault, FaultVerdict, Standing};
use crate::mutating::{MutationResults, Verdict};
use crate::planning::{Plan, Score, Strategy};
use crate::testing::{Outcome, Results};
use crate::{EngineError, InputFile, OwnOrder, Project, Settings};

/// The sources that a fault changes or affects, and their classes.
type FaultyCode = (Vec<Source>, Vec<CompiledClass>);

pub struct ExerciseChecks {
    pub exercise: Exercise,
    /// Whether the students' tests run at all.
    pub is_about_tests: bool,
    /// Whether the students change the application, on which the given tests then run.
    pub is_about_code: bool,
    /// With the score of a good order, if the goal is an order.
    graph: Option<(Project, Score)>,
    /// These two are made when they are first needed.
    faulty_classes: Vec<Result<FaultyCode, String>>,
    kill_matrix: Option<MutationResults>,
}

impl ExerciseChecks {
    pub fn new(
        exercise: Exercise,
        files: &[InputFile],
        settings: &Settings,
        reference: &Reference,
    ) -> Result<ExerciseChecks, EngineError> {
        let goal = &exercise.goal;
        let graph = goal.order_cost.map(|_| -> Result<_, EngineError> {
            let project = Project::open(files, settings.clone())?;
            let mut search = project.search(Strategy::Optimal)?;
            search.advance();
            Ok((project, search.outcome().plan.score))
        });
        let is_about_code = exercise
            .editable
            .iter()
            .any(|it| reference.sources.contains_key(it));
        let has_editable_tests = exercise
            .editable
            .iter()
            .any(|it| reference.test_sources.contains_key(it));
        let is_about_code = is_about_code && reference.has_tests();
        let may_write_tests = has_editable_tests
            || exercise.allows_new_files && goal.order_cost.is_none() && goal.selection.is_none();
        Ok(ExerciseChecks {
            // Code that the students have to mend would fail their right tests.
            is_about_tests: may_write_tests && !is_about_code
                || goal.adequacy.or(goal.coverage).is_some()
                || !exercise.faults.is_empty(),
            is_about_code,
            graph: graph.transpose()?,
            faulty_classes: Vec::new(),
            kill_matrix: None,
            exercise,
        })
    }

    /// `tests` are the student's, with their results on the reference, if they have run.
    pub async fn check(
        &mut self,
        grader: &mut Grader,
        tests: Option<(StudentsTests, Results)>,
        answers: Answers,
        grade: &mut Grade,
    ) {
        for fault in &self.exercise.faults[self.faulty_classes.len()..] {
            self.faulty_classes.push(compile_fault(grader, fault).await);
        }
        for (fault, classes) in self.exercise.faults.iter().zip(&self.faulty_classes) {
            let verdict = match (classes, &tests) {
                (Err(reason), _) => FaultVerdict::Unusable(reason.clone()),
                (_, None) => FaultVerdict::Missed,
                (Ok(classes), Some(tests)) => hunt(grader, tests, classes)
                    .await
                    .unwrap_or_else(FaultVerdict::Unusable),
            };
            grade.faults.push((fault.title.clone(), verdict));
        }
        let mut standing = Standing {
            is_about_tests: self.is_about_tests,
            is_about_code: self.is_about_code,
            orders: answers.order.and_then(|it| self.score(OwnOrder(it))),
            selection: None,
        };
        if let Some(selected) = answers
            .selection
            .filter(|_| self.exercise.goal.selection.is_some())
        {
            match self
                .kept_kills(grader, selected.into_iter().collect())
                .await
            {
                Ok(kept) => standing.selection = Some(kept),
                Err(problem) => grade.add_problem(problem),
            }
        }
        grade.goal = self.exercise.goal.criteria(grade, &standing);
    }

    fn score(&self, order: OwnOrder) -> Option<[Score; 2]> {
        let (project, best) = self.graph.as_ref()?;
        let (problem, constraints) = (project.problem(), project.constraints());
        let order = order.applied_to(&problem.graph, constraints);
        Some([Plan::of(problem, constraints, order).score, *best])
    }

    /// Of the given tests' kills. Also gives the size of the selection.
    async fn kept_kills(
        &mut self,
        grader: &mut Grader,
        selected: BTreeSet<String>,
    ) -> Result<(usize, f64), String> {
        let matrix = match &mut self.kill_matrix {
            Some(matrix) => matrix,
            absent => absent.insert(grader.judge(&StudentsTests::default(), true).await?),
        };
        let counted = matrix
            .list
            .ids()
            .filter(|&it| matches!(matrix.verdict(it), Some(Verdict::Killed | Verdict::Timeout)));
        let (mut all, mut kept) = (0, 0);
        for kills in counted.map(|it| matrix.kills(it)) {
            all += 1;
            kept += u32::from(
                kills
                    .iter()
                    .any(|it| selected.contains(&matrix.test(it.test).id.0)),
            );
        }
        Ok((selected.len(), f64::from(kept) / f64::from(all.max(1))))
    }
}

async fn compile_fault(grader: &mut Grader, fault: &Fault) -> Result<FaultyCode, String> {
    let (Fault { title, path, text }, sources) = (fault, &grader.reference.sources);
    match sources.get(path) {
        None => {
            return Err(format!(
                "The fault “{title}” is in {path}, which the application lacks."
            ));
        }
        Some(right) if right == text => {
            return Err(format!("The fault “{title}” does not differ from {path}."));
        }
        Some(_) => {}
    }
    let sources = with_users(vec![source(path, text)], sources);
    let compiled = grader.compile(sources.clone()).await;
    Ok((
        sources,
        compiled.map_err(|it| format!("The fault “{title}” does not compile.\n{it}"))?,
    ))
}

async fn hunt(
    grader: &mut Grader,
    (tests, on_reference): &(StudentsTests, Results),
    (sources, classes): &FaultyCode,
) -> Result<FaultVerdict, String> {
    let renewed = grader
        .renewed_tests((sources, classes), &tests.sources)
        .await;
    let renewed = renewed.map(|classes| StudentsTests {
        classes,
        sources: Vec::new(),
        resources: tests.resources.clone(),
    });
    let suite = grader.suite_of(renewed.as_ref().unwrap_or(tests), classes)?;
    let on_fault = grader.machines.run_tests(suite, Author::Student).await?;
    let with = |results: &Results, outcomes: &[Outcome]| {
        let tests = results.tests().filter(|it| outcomes.contains(&it.outcome));
        BTreeSet::from_iter(tests.map(|it| it.id.clone()))
    };
    // A fault may also fail a whole class, whose tests then have no result.
    let unharmed = with(
        &on_fault,
        &[Outcome::Passed, Outcome::Skipped, Outcome::Unsupported],
    );
    Ok(
        match with(on_reference, &[Outcome::Passed]).is_subset(&unharmed) {
            true => FaultVerdict::Missed,
            false => FaultVerdict::Caught,
        },
    )
}
