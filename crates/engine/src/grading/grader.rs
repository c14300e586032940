//! Grades one hand-in after another in a worker, with a compiler and virtual machines that stay warm.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jarlab_program::InputFile;
use jarlab_runner::Pauses;

use super::reference::Reference;
use super::work::Work;
use super::{Grade, HandIn, TestCounts};
use crate::choices::{Choices, Mark};
use crate::compiling::{CompiledClass, Javac, Job, Options, Source};
use crate::editing::TestSources;
use crate::mutating::{
    Campaign, Catalogue, Judge, MutantList, MutationResults, Report, RunSettings, Verdict,
};
use crate::sliced::compile;
use crate::testing::{
    Event, Outcome, Packs, Results, Runner, Suite, TestId, TestPlan, TestSettings, open_suite,
};
use crate::{EngineError, Sliced};

/// An endless test must not hold up the class for minutes, as it could under the usual budget.
const STEP_BUDGET: u64 = 500_000_000;
/// A machine keeps every class that it has seen, so all are started anew after this many hand-ins.
const HAND_INS_PER_MACHINE: usize = 25;
const MOST_ERRORS: usize = 3;
const NO_TEST_RAN: &str = "No test ran. The methods may lack @Test, or be private or disabled.";

pub struct Grader {
    pub mutants: Arc<MutantList>,
    reference: Reference,
    /// The reference without its tests, and how its tests are compiled.
    bare: TestSources,
    options: Options,
    choices: Choices,
    /// The teacher's tests that do not pass on the reference itself, once they have run there.
    unfair_tests: Option<BTreeSet<TestId>>,
    machines: Machines,
    packs: Packs,
    pauses: Pauses,
    graded: usize,
}

#[derive(Default)]
struct Machines {
    javac: Option<Javac>,
    /// For the students' tests, and for the teacher's.
    runners: [Option<Runner>; 2],
    judge: Option<Judge>,
}

impl Grader {
    pub fn open(
        files: &[InputFile],
        mut choices: Choices,
        packs: Packs,
    ) -> Result<Sliced<Grader, Grade>, EngineError> {
        let own = TestSources::open(files, &choices.order.roles)?;
        let reference = Reference::of(&own.program);
        let bare = TestSources::open(&reference.bare(), &BTreeMap::new())?;
        if choices.tests.step_budget == TestSettings::default().step_budget {
            choices.tests.step_budget = STEP_BUDGET;
        }
        let pauses = Pauses::default();
        let grader = Grader {
            mutants: Catalogue::new(&bare.program, &choices.mutants)?.list.into(),
            options: own.options_at(own.files().first().map_or("", |it| &it.place)),
            unfair_tests: None,
            machines: Machines::default(),
            pauses: pauses.clone(),
            graded: 0,
            reference,
            bare,
            choices,
            packs,
        };
        Ok(Sliced::new(grader, pauses))
    }

    /// The reference's application with the student's tests, as files to open. `edited` are texts that the student typed.
    pub fn project_of(
        &self,
        hand_in: &HandIn<InputFile>,
        edited: &[String],
    ) -> Result<Vec<InputFile>, String> {
        let work = Work::of(&hand_in.files, edited, &self.reference.classes)?;
        Ok(self.reference.project_with(&hand_in.name, &work))
    }

    pub async fn grade(&mut self, hand_in: &HandIn<InputFile>, edited: &[String]) -> Grade {
        self.graded += 1;
        if self.graded.is_multiple_of(HAND_INS_PER_MACHINE) {
            self.machines = Machines::default();
        }
        let mut grade = Grade {
            name: hand_in.name.clone(),
            ..Grade::default()
        };
        let work = match Work::of(&hand_in.files, edited, &self.reference.classes) {
            Ok(work) => work,
            Err(problem) => return Grade::of_problem(grade.name, problem),
        };
        work.doubts
            .into_iter()
            .take(MOST_ERRORS)
            .for_each(|it| grade.add_problem(it));
        if let Err(problem) = self
            .grade_tests(work.tests, &work.resources, &mut grade)
            .await
        {
            grade.add_problem(problem);
        }
        if let Err(problem) = self.grade_code(work.code, &mut grade).await {
            grade.add_problem(problem);
        }
        grade
    }

    async fn grade_tests(
        &mut self,
        tests: Vec<Source>,
        resources: &[InputFile],
        grade: &mut Grade,
    ) -> Result<(), String> {
        if tests.is_empty() {
            return Err("The hand-in has no tests.".to_owned());
        }
        let classes = self.compile(tests).await;
        let classes =
            classes.map_err(|it| format!("The tests do not compile with the reference.\n{it}"))?;
        let files = self.reference.with_tests(&classes, resources);
        // A student's tests count whatever their classes are called.
        let settings = TestSettings {
            includes: vec!["*".to_owned()],
            programs: Vec::new(),
            ..self.choices.tests.clone()
        };
        let suite = || {
            open_suite(&files, &BTreeMap::new(), settings.clone()).map_err(|error| match error {
                EngineError::NoTests(_) => NO_TEST_RAN.to_owned(),
                error => error.to_string(),
            })
        };
        let results = self.run_tests(suite()?, 0).await?;
        grade.own_tests = TestCounts::of(&results, &BTreeSet::new());
        if grade.own_tests.passed + grade.own_tests.failed == 0 {
            return Err(NO_TEST_RAN.to_owned());
        }
        grade.coverage = results.coverage().lines.share().unwrap_or_default();
        unended_test(&results)
            .into_iter()
            .for_each(|it| grade.add_problem(it));

        let verdicts = self.judge(suite()?).await?;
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
        Ok(())
    }

    async fn grade_code(&mut self, code: Vec<Source>, grade: &mut Grade) -> Result<(), String> {
        if code.is_empty() || !self.reference.has_tests() {
            return Ok(());
        }
        let classes = self.compile(code).await;
        let classes =
            classes.map_err(|it| format!("The student’s own code does not compile.\n{it}"))?;
        if self.unfair_tests.is_none() {
            let results = self.run_teachers_tests(&[]).await?;
            let failed = results.tests().filter(|it| it.outcome != Outcome::Passed);
            self.unfair_tests = Some(failed.map(|it| it.id.clone()).collect());
        }
        let results = self.run_teachers_tests(&classes).await?;
        grade.teachers_tests = self
            .unfair_tests
            .as_ref()
            .map(|it| TestCounts::of(&results, it));
        let borrowed = self
            .reference
            .classes
            .iter()
            .filter(|name| classes.iter().all(|it| it.name != **name));
        grade.borrowed = borrowed.map(|it| it.replace('/', ".")).collect();
        unended_test(&results).map_or(Ok(()), |it| Err(format!("On the student’s own code: {it}")))
    }

    async fn run_teachers_tests(&mut self, code: &[CompiledClass]) -> Result<Results, String> {
        let suite = open_suite(
            &self.reference.with_code(code),
            &BTreeMap::new(),
            self.choices.tests.clone(),
        );
        self.run_tests(suite.map_err(|it| it.to_string())?, 1).await
    }

    async fn compile(&mut self, sources: Vec<Source>) -> Result<Vec<CompiledClass>, String> {
        let job = Job {
            options: self.options.clone(),
            ..self.bare.job(&self.bare.program, sources)
        };
        let javac = self
            .machines
            .javac
            .get_or_insert_with(|| Javac::new(self.packs.clone()));
        let output = compile(javac, job, &self.pauses).await;
        let errors = Vec::from_iter(
            output
                .errors
                .iter()
                .take(MOST_ERRORS)
                .map(ToString::to_string),
        );
        if errors.is_empty() {
            Ok(output.classes)
        } else {
            Err(errors.join("\n"))
        }
    }

    async fn run_tests(&mut self, suite: Suite, runner: usize) -> Result<Results, String> {
        let mut results = Results::new(TestPlan::of(&suite));
        let runner = match &mut self.machines.runners[runner] {
            Some(runner) => {
                runner.renew(suite);
                runner
            }
            absent => absent.insert(Runner::new(suite, self.packs.clone())),
        };
        for class in 0..results.plan.classes.len() {
            runner.start(class);
            while let Some(event) = runner.advance() {
                match event {
                    Event::NeedsPacks(names) => {
                        for (name, bytes) in self.pauses.fetch(names).await {
                            self.packs.insert(&name, bytes.clone());
                            runner.supply(&name, bytes);
                        }
                    }
                    Event::Refused(reason) => return Err(reason),
                    Event::Working => self.pauses.pause().await,
                    event => results.add(class, event),
                }
            }
        }
        Ok(results)
    }

    async fn judge(&mut self, suite: Suite) -> Result<MutationResults, String> {
        let judge = match &mut self.machines.judge {
            Some(judge) => {
                judge.renew(suite);
                judge
            }
            absent => {
                let catalogue = Catalogue::new(&self.bare.program, &self.choices.mutants);
                absent.insert(Judge::new(
                    catalogue.map_err(|it| it.to_string())?,
                    suite,
                    self.packs.clone(),
                ))
            }
        };
        let mut campaign = Campaign::new(judge.plan(), RunSettings::default());
        while let Some(task) = campaign.next_task(0) {
            judge.start(task);
            while let Some(report) = judge.advance() {
                match report {
                    Report::NeedsPacks(names) => {
                        for (name, bytes) in self.pauses.fetch(names).await {
                            judge.supply(&name, bytes);
                        }
                    }
                    Report::Refused(reason) => return Err(reason),
                    Report::Working => self.pauses.pause().await,
                    report => campaign.add(0, report),
                }
            }
        }
        let mut results = campaign.into_results();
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
