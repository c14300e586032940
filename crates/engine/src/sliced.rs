//! Long work in a worker that is written as an `async` function, and that the worker runs in slices.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use jarlab_program::InputFile;
use jarlab_runner::Pauses;

use crate::compiling::{CompiledClass, Event, Javac, Job, Output};
use crate::testing::{Event as RunEvent, Runner};

/// A message lists no more errors than this.
pub(crate) const MOST_ERRORS: usize = 3;

pub enum Slice<Outcome> {
    Working,
    /// Answer with [`Sliced::supply`] for each.
    NeedsPacks(Vec<String>),
    Done(Outcome),
}

type Work<Tools, Outcome> = Pin<Box<dyn Future<Output = (Box<Tools>, Outcome)>>>;

/// Tools that do one task at a time.
pub struct Sliced<Tools, Outcome> {
    /// The work has them while it is under way.
    tools: Option<Box<Tools>>,
    work: Option<Work<Tools, Outcome>>,
    pauses: Pauses,
}

impl<Tools: 'static, Outcome> Sliced<Tools, Outcome> {
    /// The tools pause through a clone of `pauses`.
    pub(crate) fn new(tools: Tools, pauses: Pauses) -> Sliced<Tools, Outcome> {
        Sliced {
            tools: Some(tools.into()),
            work: None,
            pauses,
        }
    }

    /// `None` during a task.
    pub fn tools(&self) -> Option<&Tools> {
        self.tools.as_deref()
    }

    /// The task before it has to be done.
    pub fn start(&mut self, task: impl AsyncFnOnce(&mut Tools) -> Outcome + 'static) {
        if let Some(mut tools) = self.tools.take() {
            self.work = Some(Box::pin(async move {
                let outcome = task(&mut tools).await;
                (tools, outcome)
            }));
        }
    }

    pub fn supply(&mut self, pack: InputFile) {
        self.pauses.supply(&pack.path, pack.bytes);
    }

    /// `None` once the task is done.
    pub fn advance(&mut self) -> Option<Slice<Outcome>> {
        let work = self.work.as_mut()?.as_mut();
        let Poll::Ready((tools, outcome)) = work.poll(&mut Context::from_waker(Waker::noop()))
        else {
            let wanted = Some(self.pauses.take_wanted()).filter(|it| !it.is_empty());
            return Some(wanted.map_or(Slice::Working, Slice::NeedsPacks));
        };
        (self.tools, self.work) = (Some(tools), None);
        Some(Slice::Done(outcome))
    }
}

pub(crate) async fn compile(javac: &mut Javac, job: Job, pauses: &Pauses) -> Output {
    javac.start(job);
    loop {
        match javac.advance() {
            Some(Event::Done(output)) => return output,
            Some(Event::NeedsPacks(names)) => {
                for (name, bytes) in pauses.fetch(names).await {
                    javac.supply(&name, bytes);
                }
            }
            Some(Event::Working) => pauses.pause().await,
            None => return Output::default(),
        }
    }
}

/// Fails with the first few errors, each on a line.
pub(crate) async fn compile_classes(
    javac: &mut Javac,
    job: Job,
    pauses: &Pauses,
) -> Result<Vec<CompiledClass>, String> {
    let Output {
        classes, errors, ..
    } = compile(javac, job, pauses).await;
    let errors = Vec::from_iter(errors.iter().take(MOST_ERRORS).map(ToString::to_string));
    match errors.is_empty() {
        true => Ok(classes),
        false => Err(errors.join("\n")),
    }
}

/// Supplies the runner's packs, and pauses while it works. `None` once its test class has ended.
pub(crate) async fn next_event(
    runner: &mut Runner,
    pauses: &Pauses,
) -> Result<Option<RunEvent>, String> {
    match runner.advance() {
        Some(RunEvent::NeedsPacks(names)) => {
            for (name, bytes) in pauses.fetch(names).await {
                runner.supply(&name, bytes);
            }
        }
        Some(RunEvent::Refused(reason)) => return Err(reason),
        Some(RunEvent::Working) => pauses.pause().await,
        event => return Ok(event),
    }
    Ok(Some(RunEvent::Working))
}
