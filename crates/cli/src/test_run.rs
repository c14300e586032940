//! Runs a project's tests on a pool of threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Result, bail};
use jarlab_engine::testing::{Event, Packs, Results, Runner, TestPlan, TestSettings, open_suite};

use crate::inputs::Inputs;
use crate::status_line::StatusLine;
use crate::test_options::TestOptions;
use crate::{runtime, warn};

pub fn run_tests(inputs: &Inputs, options: &TestOptions) -> Result<Results> {
    let packs = runtime::packs();
    let settings = options.settings(inputs.choices.tests.clone());
    let suite = open_suite(&inputs.files, &inputs.choices.order.roles, settings)?;
    suite.notes.iter().for_each(|note| warn(note));
    run_all(inputs, TestPlan::of(&suite), &packs, options.jobs())
}

pub fn lacking(packs: &[String]) -> String {
    format!(
        "this program was built without {}; build it again with scripts/build",
        packs.join(", ")
    )
}

fn run_all(inputs: &Inputs, plan: TestPlan, packs: &Packs, jobs: usize) -> Result<Results> {
    let (settings, classes, next) = (
        plan.settings.clone(),
        plan.classes.len(),
        AtomicUsize::new(0),
    );
    let mut results = Results::new(plan);
    let (sender, events) = mpsc::channel();
    thread::scope(|scope| {
        let spawn = |sender| scope.spawn(|| work(inputs, &settings, packs, &next, sender));
        let workers: Vec<_> = std::iter::repeat_n(sender, jobs.min(classes))
            .map(spawn)
            .collect();
        let status = StatusLine::new();
        for (class, event) in events {
            let has_ended = matches!(event, Event::ClassEnded(_));
            results.add(class, event);
            if has_ended {
                status.show(|| {
                    format!(
                        "{} of {classes} classes; {}",
                        results.ended_classes(),
                        results.summary()
                    )
                });
            }
        }
        workers.into_iter().try_for_each(|worker| {
            worker
                .join()
                .unwrap_or_else(|_| bail!("a worker broke down"))
        })
    })?;
    Ok(results)
}

fn work(
    inputs: &Inputs,
    settings: &TestSettings,
    packs: &Packs,
    next: &AtomicUsize,
    sender: Sender<(usize, Event)>,
) -> Result<()> {
    let mut runner = Runner::new(
        open_suite(&inputs.files, &inputs.choices.order.roles, settings.clone())?,
        packs.clone(),
    );
    loop {
        let class = next.fetch_add(1, Ordering::Relaxed);
        if class >= runner.suite.classes.len() {
            return Ok(());
        }
        runner.start(class);
        while let Some(event) = runner.advance() {
            match event {
                Event::NeedsPacks(names) => bail!(lacking(&names)),
                Event::Refused(reason) => bail!(reason),
                Event::Working => {}
                event => sender.send((class, event))?,
            }
        }
    }
}
