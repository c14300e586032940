//! A grader's compiler and virtual machines, which stay warm from one hand-in to the next.

use jarlab_program::Program;
use jarlab_runner::Pauses;

use crate::compiling::{CompiledClass, Javac, Job};
use crate::mutating::{
    Campaign, Catalogue, Judge, MutantSettings, MutationPlan, MutationResults, Report, RunSettings,
};
use crate::sliced::{compile_classes, next_event};
use crate::testing::{ClassReads, Packs, Results, Runner, Suite, TestPlan};

/// The result cache, which the store implements. Through it, a test class that many hand-ins have runs only once.
pub trait SharedResults {
    fn test_run(&self, plan: TestPlan) -> Results;

    fn add_test_class(&mut self, results: &Results, class: usize, reads: &ClassReads);

    fn campaign(&self, plan: MutationPlan, settings: RunSettings) -> Campaign;

    fn add_report(&mut self, campaign: &Campaign, report: &Report);
}

/// Whose tests a machine is kept for.
#[derive(Clone, Copy)]
pub enum Author {
    Student,
    Teacher,
}

pub struct Machines {
    javac: Option<Javac>,
    runners: [Option<Runner>; 2],
    judge: Option<Judge>,
    packs: Packs,
    pauses: Pauses,
    shared: Box<dyn SharedResults>,
}

impl Machines {
    pub fn new(packs: Packs, pauses: Pauses, shared: Box<dyn SharedResults>) -> Machines {
        Machines {
            javac: None,
            runners: [None, None],
            judge: None,
            packs,
            pauses,
            shared,
        }
    }

    pub fn restart(&mut self) {
        (self.javac, self.runners, self.judge) = Default::default();
    }

    pub async fn compile(&mut self, job: Job) -> Result<Vec<CompiledClass>, String> {
        let javac = self
            .javac
            .get_or_insert_with(|| Javac::new(self.packs.clone()));
        compile_classes(javac, job, &self.pauses).await
    }

    pub async fn run_tests(&mut self, suite: Suite, suite_of: Author) -> Result<Results, String> {
        let mut results = self.shared.test_run(TestPlan::of(&suite));
        let runner = match &mut self.runners[suite_of as usize] {
            Some(runner) => {
                runner.renew(suite);
                runner
            }
            absent => absent.insert(Runner::new(suite, self.packs.clone())),
        };
        for class in 0..results.plan.classes.len() {
            if results.has_ended(class) {
                continue;
            }
            runner.start(class);
            while let Some(event) = next_event(runner, &self.pauses).await? {
                results.add(class, event);
            }
            self.shared
                .add_test_class(&results, class, &runner.take_class_reads());
        }
        Ok(results)
    }

    pub async fn judge(
        &mut self,
        suite: Suite,
        mutants: (&Program, &MutantSettings),
        matrix: bool,
    ) -> Result<MutationResults, String> {
        let judge = match &mut self.judge {
            Some(judge) => {
                judge.renew(suite);
                judge
            }
            absent => {
                let catalogue = Catalogue::new(mutants.0, mutants.1);
                absent.insert(Judge::new(
                    catalogue.map_err(|it| it.to_string())?,
                    suite,
                    self.packs.clone(),
                ))
            }
        };
        let mut campaign = self.shared.campaign(
            judge.plan(),
            RunSettings {
                matrix,
                ..RunSettings::default()
            },
        );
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
                    report => {
                        self.shared.add_report(&campaign, &report);
                        campaign.add(0, report);
                    }
                }
            }
        }
        Ok(campaign.into_results())
    }
}
