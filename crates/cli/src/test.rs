//! `jarlab test`

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Result, bail};
use clap::Args;
use jarlab_engine::InputFile;
use jarlab_engine::testing::{
    DEFAULT_STEP_BUDGET, Event, Outcome, Packs, Results, Runner, TestPlan, TestReport,
    TestSettings, open_suite, parse_start,
};

use crate::inputs::InputArguments;
use crate::{print, printable, runtime, warn};

/// Each worker may take 512 MB.
const MOST_JOBS_BY_DEFAULT: usize = 8;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputArguments,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// Adds each test's profile to the JSON
    #[arg(long, requires = "json")]
    profiles: bool,
    /// How many test classes run at once; results do not depend on it
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Exits with 1 if more than N tests fail
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    /// Takes the classes that match, such as `*IT` or `a.b.*`, instead of Surefire's defaults
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    include: Vec<String>,
    /// Leaves out the classes that match
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Runs a class's `main` method as a test
    #[arg(long, value_name = "CLASS")]
    program: Vec<String>,
    /// Takes only tests with this tag, tag expression or JUnit 4 category
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Leaves out tests with this tag, tag expression or JUnit 4 category
    #[arg(long, value_name = "TAG")]
    exclude_tag: Vec<String>,
    /// Sets a system property
    #[arg(short = 'D', long = "property", value_name = "KEY=VALUE")]
    properties: Vec<String>,
    /// Sets an environment variable; the tests see none of this shell's
    #[arg(long, value_name = "KEY=VALUE")]
    env: Vec<String>,
    /// The default locale
    #[arg(long, default_value_t = TestSettings::default().locale)]
    locale: String,
    /// The default time zone
    #[arg(long, value_name = "ZONE", default_value_t = TestSettings::default().time_zone)]
    time_zone: String,
    /// When the tests' clock starts, in UTC [default: 2026-01-14T10:00]
    #[arg(long, value_name = "DATE", value_parser = parse_start)]
    start: Option<i64>,
    /// The steps that one test may take
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STEP_BUDGET)]
    step_budget: u64,
    /// Seeds identity hashes and random devices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (files, packs) = (arguments.inputs.read(&[])?, runtime::packs()?);
    let suite = open_suite(&files, &BTreeMap::new(), arguments.settings())?;
    suite.notes.iter().for_each(|note| warn(note));
    let processors = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MOST_JOBS_BY_DEFAULT);
    let results = run_all(
        &files,
        TestPlan::of(&suite),
        &packs,
        arguments.jobs.map_or(processors, NonZero::get),
    )?;
    let report = TestReport {
        results: &results,
        with_profiles: arguments.profiles,
    };
    print(&if arguments.json {
        report.to_json()
    } else {
        printable(&report.to_string())
    })?;
    let has_too_many = arguments
        .max_failures
        .is_some_and(|most| results.count(Outcome::Failed) > most);
    Ok(if has_too_many {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn run_all(files: &[InputFile], plan: TestPlan, packs: &Packs, jobs: usize) -> Result<Results> {
    let (settings, classes, next) = (
        plan.settings.clone(),
        plan.classes.len(),
        AtomicUsize::new(0),
    );
    let mut results = Results::new(plan);
    let (sender, events) = mpsc::channel();
    thread::scope(|scope| {
        let spawn = |sender| scope.spawn(|| work(files, &settings, packs, &next, sender));
        let workers: Vec<_> = std::iter::repeat_n(sender, jobs.min(classes))
            .map(spawn)
            .collect();
        let shows_progress = io::stderr().is_terminal();
        for (class, event) in events {
            let has_ended = matches!(event, Event::ClassEnded(_));
            results.add(class, event);
            if has_ended && shows_progress {
                eprint!(
                    "\r\x1b[K{} of {classes} classes; {}",
                    results.ended_classes(),
                    results.summary()
                );
            }
        }
        if shows_progress {
            eprint!("\r\x1b[K");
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
    files: &[InputFile],
    settings: &TestSettings,
    packs: &Packs,
    next: &AtomicUsize,
    sender: Sender<(usize, Event)>,
) -> Result<()> {
    let mut runner = Runner::new(
        open_suite(files, &BTreeMap::new(), settings.clone())?,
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
                Event::NeedsPacks(names) => bail!(
                    "this program was built without {}; build it again with scripts/build",
                    names.join(", ")
                ),
                Event::Refused(reason) => bail!(reason),
                Event::Working => {}
                event => sender.send((class, event))?,
            }
        }
    }
}

impl Arguments {
    fn settings(&self) -> TestSettings {
        let pairs = |texts: &[String]| {
            let pairs = texts
                .iter()
                .map(|text| text.split_once('=').unwrap_or((text, "")));
            pairs
                .map(|(key, value)| (key.to_owned(), value.to_owned()))
                .collect()
        };
        TestSettings {
            includes: self.include.clone(),
            excludes: self.exclude.clone(),
            programs: self.program.clone(),
            included_tags: self.tag.clone(),
            excluded_tags: self.exclude_tag.clone(),
            properties: pairs(&self.properties),
            environment: pairs(&self.env),
            locale: self.locale.clone(),
            time_zone: self.time_zone.clone(),
            start_millis: self.start.unwrap_or(TestSettings::default().start_millis),
            step_budget: self.step_budget,
            seed: self.seed,
        }
    }
}
