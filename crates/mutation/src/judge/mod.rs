//! A worker's side of a campaign: it takes one task at a time, and works on it in slices.

mod bench;
mod course;
mod forking;
mod messages;
mod replacing;
mod survey;
mod trial;

use bytes::Bytes;
use jarlab_runner::{Event, Packs, Suite};

pub(crate) use course::{Course, CourseTest, Phase};
pub(crate) use messages::Killer;
pub use messages::{
    Batch, Failure, Finding, JudgingTest, MutationPlan, Report, RunSettings, Survey, Task,
};
pub use trial::{TIMEOUT_CONSTANT, TIMEOUT_FACTOR};

use crate::Catalogue;
use bench::Bench;

trait Work {
    /// `None` once it is done.
    fn advance(&mut self, bench: &mut Bench, catalogue: &Catalogue) -> Option<Report>;
}

pub struct Judge {
    pub catalogue: Catalogue,
    bench: Bench,
    work: Option<Box<dyn Work>>,
}

impl Judge {
    pub fn new(catalogue: Catalogue, suite: Suite, packs: Packs) -> Judge {
        Judge {
            bench: Bench::new(&catalogue, suite, packs),
            catalogue,
            work: None,
        }
    }

    pub fn plan(&self) -> MutationPlan {
        let suite = &self.bench.runner.suite;
        MutationPlan {
            list: self.catalogue.list.clone(),
            classes: suite.classes.clone(),
            notes: suite.notes.clone(),
        }
    }

    pub fn supply(&mut self, pack: &str, bytes: Bytes) {
        self.bench.runner.supply(pack, bytes);
    }

    /// Abandons the task before it, if that has not ended. The task comes from a campaign on the same plan.
    pub fn start(&mut self, task: Task) {
        let (bench, list) = (&mut self.bench, &self.catalogue.list);
        self.work = Some(match task {
            Task::Survey(class) => Box::new(survey::Surveying::start(class, bench, list)),
            Task::Judge(batch) if batch.settings.shortcuts => {
                Box::new(forking::Forking::new(*batch))
            }
            Task::Judge(batch) => Box::new(replacing::Replacing::new(*batch)),
        });
    }

    /// `None` after [`Report::Done`].
    pub fn advance(&mut self) -> Option<Report> {
        let report = self
            .work
            .as_mut()?
            .advance(&mut self.bench, &self.catalogue);
        self.work.take_if(|_| report.is_none());
        Some(report.unwrap_or(Report::Done))
    }
}

impl Report {
    /// What the host has to hear of an event of the runner.
    fn passing_on(event: Event) -> Report {
        match event {
            Event::NeedsPacks(names) => Report::NeedsPacks(names),
            Event::Refused(reason) => Report::Refused(reason),
            _ => Report::Working,
        }
    }
}
