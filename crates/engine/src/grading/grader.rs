//! Grades one hand-in after another in a worker.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jarlab_program::InputFile;
use jarlab_runner::Pauses;

use super::exercise_checks::ExerciseChecks;
use super::machines::{Author, Machines, SharedResults};
use super::reference::{Reference, StudentsTests, with_users};
use super::work::Work;
use super::{Grade, HandIn, TestCounts};
use crate::choices::{Choices, Mark};
use crate::compiling::{CompiledClass, Job, Options, Source, source};
use crate::editing::ProjectSources;
use crate::exercise::Exercise;
use crate::mutating::{Catalogue, MutantList, MutationResults, Verdict};
use crate::sliced::MOST_ERRORS;
use crate::testing::{Outcome, Packs, Results, Suite, TestId, TestSettings, open_suite};
use crate::{EngineError, Sliced};

/// An endless test must not hold up the class for minutes, as it could under the usual budget.
const STEP_BUDGET: u64 = 500_000_000;
/// A machine keeps every class that it has seen, so all are started anew after this many hand-ins.
const HAND_INS_PER_MACHINE: usize = 25;
const NO_TEST_RAN: &str = "No test ran. The methods may lack @Test, or be private or disabled.";

pub struct Grader {
    pub mutants: Arc<MutantList>,
    pub(super) reference: Reference,
    pub(super) exercise: Option<ExerciseChecks>,
    pub(super) machines: Machines,
    /// The reference without its tests, and how its tests are compiled.
    bare: ProjectSources,
    options: Options,
    choices: Choices,
    /// The teacher's tests that do not pass on the reference itself, once they have run there.
    unfair_tests: Option<BTreeSet<TestId>>,
    graded: usize,
}

impl Grader {
    pub fn open(
        files: &[InputFile],
        mut choices: Choices,
        exercise: Option<Exercise>,
        packs: Packs,
        shared: Box<dyn SharedResults>,
    ) -> Result<Sliced<Grader, Grade>, EngineError> {
        let own = ProjectSources::open(files, &choices.order.roles)?;
        let mut reference = Reference::of(&own);
        let exercise =
            exercise.map(|it| ExerciseChecks::new(it, files, &choices.order, &reference));
        let exercise = exercise.transpose()?;
        if exercise.is_some() {
            reference.give_tests();
        }
        let bare = ProjectSources::open(&reference.bare(), &BTreeMap::new())?;
        if choices.tests.step_budget == TestSettings::default().step_budget {
            choices.tests.step_budget = STEP_BUDGET;
        }
        let pauses = Pauses::default();
        let grader = Grader {
            mutants: Catalogue::new(&bare.program, &choices.mutants)?.list.into(),
            options: own.options_at(own.files().first().map_or("", |it| &it.place)),
            // The tests that fail on an exercise's code are those that the students have to make pass.
            unfair_tests: exercise.as_ref().map(|_| BTreeSet::new()),
            machines: Machines::new(packs, pauses.clone(), shared),
            graded: 0,
            reference,
            exercise,
            bare,
            choices,
        };
        Ok(Sliced::new(grader, pauses))
    }

    /// The reference's application with the student's tests, as files to open. `edited` are texts that the student typed.
    pub fn project_of(
        &self,
        hand_in: &HandIn<InputFile>,
        edited: &[String],
    ) -> Result<Vec<InputFile>, String> {
        Ok(self
            .reference
            .project_with(&hand_in.name, &self.work_of(hand_in, edited)?))
    }

    fn work_of(&self, hand_in: &HandIn<InputFile>, edited: &[String]) -> Result<Work, String> {
        let exercise = self.exercise.as_ref().map(|it| &it.exercise);
        Work::of(&hand_in.files, edited, &self.reference, exercise)
    }

    pub async fn grade(&mut self, hand_in: &HandIn<InputFile>, edited: &[String]) -> Grade {
        self.graded += 1;
        if self.graded.is_multiple_of(HAND_INS_PER_MACHINE) {
            self.machines.restart();
        }
        let mut grade = Grade {
            name: hand_in.name.clone(),
            ..Grade::default()
        };
        let work = match self.work_of(hand_in, edited) {
            Ok(work) => work,
            Err(problem) => return Grade::of_problem(grade.name, problem),
        };
        let doubts = work.doubts.into_iter().take(MOST_ERRORS);
        doubts.for_each(|it| grade.add_problem(it));
        let mut passing = None;
        if self.exercise.as_ref().is_none_or(|it| it.is_about_tests) {
            match self
                .grade_tests(work.tests, work.resources, &mut grade)
                .await
            {
                Ok(tests) => passing = Some(tests),
                Err(problem) => grade.add_problem(problem),
            }
        }
        if let Err(problem) = self.grade_code(work.code, &mut grade).await {
            grade.add_problem(problem);
        }
        if let Some(mut checks) = self.exercise.take() {
            checks.check(self, passing, work.answers, &mut grade).await;
            self.exercise = Some(checks);
        }
        grade
    }

    /// A student's tests count whatever their classes are called. `code` replaces classes of the application.
    pub(super) fn suite_of(
        &self,
        tests: &StudentsTests,
        code: &[CompiledClass],
    ) -> Result<Suite, String> {
        let settings = TestSettings {
            includes: vec!["*".to_owned()],
            programs: Vec::new(),
            ..self.choices.tests.clone()
        };
        let files = self.reference.with_tests(tests, code);
        open_suite(&files, &BTreeMap::new(), settings).map_err(|error| match error {
            EngineError::NoTests(_) => NO_TEST_RAN.to_owned(),
            error => error.to_string(),
        })
    }

    /// Gives the compiled tests, with their results on the reference.
    async fn grade_tests(
        &mut self,
        mut tests: Vec<Source>,
        resources: Vec<InputFile>,
        grade: &mut Grade,
    ) -> Result<(StudentsTests, Results), String> {
        if self.exercise.is_some() {
            tests = with_users(tests, &self.reference.test_sources);
        } else if tests.is_empty() {
            return Err("The hand-in has no tests.".to_owned());
        }
        let classes = self.compile(tests.clone()).await;
        let classes =
            classes.map_err(|it| format!("The tests do not compile with the reference.\n{it}"))?;
        let tests = StudentsTests {
            sources: tests,
            classes,
            resources,
        };
        let suite = self.suite_of(&tests, &[])?;
        let results = self.machines.run_tests(suite, Author::Student).await?;
        grade.own_tests = TestCounts::of(&results, &BTreeSet::new());
        if grade.own_tests.passed + grade.own_tests.failed == 0 {
            return Err(NO_TEST_RAN.to_owned());
        }
        grade.coverage = results.coverage().lines.share().unwrap_or_default();
        unended_test(&results)
            .into_iter()
            .for_each(|it| grade.add_problem(it));

        let verdicts = self.judge(&tests, false).await?;
        let all = verdicts
            .list
            .ids()
            .filter_map(|it| Some((it, verdicts.verdict(it)?)));
        let is_alive = |it: &(_, Verdict)| {
            matches!(
                it.1,
                Verdict::Survived | Verdict::NotCovered | Verdict::NotJudged
            )
        };
        grade.missed = Some(all.filter(is_alive).collect());
        grade.score = verdicts
            .tally(verdicts.list.ids())
            .score()
            .unwrap_or_default();
        Ok((tests, results))
    }

    async fn grade_code(&mut self, mut code: Vec<Source>, grade: &mut Grade) -> Result<(), String> {
        match &self.exercise {
            Some(exercise) if !exercise.is_about_code => return Ok(()),
            Some(_) => code = with_users(code, &self.reference.sources),
            None if code.is_empty() || !self.reference.has_tests() => return Ok(()),
            None => {}
        }
        let classes = self.compile(code.clone()).await;
        let classes =
            classes.map_err(|it| format!("The student’s own code does not compile.\n{it}"))?;
        if self.unfair_tests.is_none() {
            let results = self.run_teachers_tests(&[], &[]).await?;
            let failed = results.tests().filter(|it| it.outcome != Outcome::Passed);
            self.unfair_tests = Some(failed.map(|it| it.id.clone()).collect());
        }
        let renewed = self.renewed_tests((&code, &classes), &[]).await;
        let results = self
            .run_teachers_tests(&classes, &renewed.unwrap_or_default())
            .await?;
        grade.teachers_tests = self
            .unfair_tests
            .as_ref()
            .map(|it| TestCounts::of(&results, it));
        let borrowed = self
            .reference
            .classes
            .iter()
            .filter(|_| self.exercise.is_none())
            .filter(|name| classes.iter().all(|it| it.name != **name));
        grade.borrowed = borrowed.map(|it| it.replace('/', ".")).collect();
        unended_test(&results).map_or(Ok(()), |it| Err(format!("On the student’s own code: {it}")))
    }

    /// The teacher's tests with `own` in place of their namesakes, compiled anew if the code has changed a constant that
    /// they may hold a copy of. `None` if it has not, or if they do not compile with it.
    pub(super) async fn renewed_tests(
        &mut self,
        (sources, classes): (&[Source], &[CompiledClass]),
        own: &[Source],
    ) -> Option<Vec<CompiledClass>> {
        if !self.reference.has_other_constants_than(classes) {
            return None;
        }
        let given = self.reference.test_sources.iter();
        let given = given.filter(|(path, _)| own.iter().all(|it| it.place != **path));
        let given = Vec::from_iter(given.map(|(path, text)| source(path, text)));
        let mut compiled = self.compile([sources, own, &given].concat()).await.ok()?;
        compiled.retain(|class| classes.iter().all(|it| it.name != class.name));
        Some(compiled)
    }

    async fn run_teachers_tests(
        &mut self,
        code: &[CompiledClass],
        renewed: &[CompiledClass],
    ) -> Result<Results, String> {
        let suite = open_suite(
            &self.reference.with_code(code, renewed),
            &BTreeMap::new(),
            self.choices.tests.clone(),
        );
        self.machines
            .run_tests(suite.map_err(|it| it.to_string())?, Author::Teacher)
            .await
    }

    pub(super) async fn compile(
        &mut self,
        sources: Vec<Source>,
    ) -> Result<Vec<CompiledClass>, String> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let job = Job {
            options: self.options.clone(),
            ..self.bare.job(&self.bare.program, sources)
        };
        self.machines.compile(job).await
    }

    pub(super) async fn judge(
        &mut self,
        tests: &StudentsTests,
        matrix: bool,
    ) -> Result<MutationResults, String> {
        let (suite, mutants) = (
            self.suite_of(tests, &[])?,
            (&self.bare.program, &self.choices.mutants),
        );
        let mut results = self.machines.judge(suite, mutants, matrix).await?;
        Mark::apply_all(&self.choices.marks, &mut results);
        Ok(results)
    }
}

fn unended_test(results: &Results) -> Option<String> {
    let test = results
        .tests()
        .find(|it| it.outcome == Outcome::OverBudget)?;
    Some(format!("{} did not end. {}", test.id, test.message))
}
