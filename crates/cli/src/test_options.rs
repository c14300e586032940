//! The options of every command that runs tests.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::thread;

use clap::Args;
use jarlab_engine::choices::Choices;
use jarlab_engine::testing::{TestSettings, parse_start};
use jarlab_workflow::workers_for;
use sysinfo::System;

use crate::inputs::prefer;

#[derive(Args)]
pub struct TestOptions {
    /// How many workers run tests at once; results do not depend on it
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Keeps what the run finds in this folder, and runs only what a change since then can affect
    #[arg(long, value_name = "FOLDER")]
    pub cache: Option<PathBuf>,
    /// Takes the classes that match, such as `*IT` or `a.b.*`, instead of those that the build takes
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    include: Vec<String>,
    /// Also leaves out the classes that match
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Takes Surefire's defaults and one class path, whatever the build files say
    #[arg(long)]
    ignore_build: bool,
    /// Runs a class's `main` method as a test
    #[arg(long, value_name = "CLASS")]
    program: Vec<String>,
    /// Takes only tests with this tag, tag expression, JUnit 4 category or TestNG group
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// Leaves out tests with this tag, tag expression, JUnit 4 category or TestNG group
    #[arg(long, value_name = "TAG")]
    exclude_tag: Vec<String>,
    /// Sets a system property
    #[arg(short = 'D', long = "property", value_name = "KEY=VALUE")]
    properties: Vec<String>,
    /// Sets an environment variable; the tests see none of this shell's
    #[arg(long, value_name = "KEY=VALUE")]
    env: Vec<String>,
    /// The default locale [default: en-US]
    #[arg(long)]
    locale: Option<String>,
    /// The default time zone [default: UTC]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// When the tests' clock starts, in UTC [default: 2026-01-14T10:00]
    #[arg(long, value_name = "DATE", value_parser = parse_start)]
    start: Option<i64>,
    /// The steps that one test may take [default: 30000000000]
    #[arg(long, value_name = "N")]
    step_budget: Option<u64>,
    /// Seeds identity hashes, random devices and the switches between threads [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl TestOptions {
    pub fn jobs(&self) -> usize {
        let processors = thread::available_parallelism().map_or(1, NonZero::get);
        (self.jobs).map_or_else(
            || workers_for(processors, gigabytes_of_memory()),
            NonZero::get,
        )
    }

    /// A project's choices, with these options in place of its settings.
    pub fn over(&self, choices: &Choices) -> Choices {
        Choices {
            tests: self.settings(choices.tests.clone()),
            ..choices.clone()
        }
    }

    fn settings(&self, kept: TestSettings) -> TestSettings {
        let pairs = |texts: &[String], kept: BTreeMap<String, String>| {
            let pairs = texts
                .iter()
                .map(|text| text.split_once('=').unwrap_or((text, "")));
            let given = pairs.map(|(key, value)| (key.to_owned(), value.to_owned()));
            kept.into_iter().chain(given).collect()
        };
        TestSettings {
            follows_build: kept.follows_build && !self.ignore_build,
            includes: prefer(&self.include, kept.includes),
            excludes: prefer(&self.exclude, kept.excludes),
            programs: prefer(&self.program, kept.programs),
            included_tags: prefer(&self.tag, kept.included_tags),
            excluded_tags: prefer(&self.exclude_tag, kept.excluded_tags),
            properties: pairs(&self.properties, kept.properties),
            environment: pairs(&self.env, kept.environment),
            locale: self.locale.clone().unwrap_or(kept.locale),
            time_zone: self.time_zone.clone().unwrap_or(kept.time_zone),
            start_millis: self.start.unwrap_or(kept.start_millis),
            step_budget: self.step_budget.unwrap_or(kept.step_budget),
            seed: self.seed.unwrap_or(kept.seed),
        }
    }
}

/// A container may have less than its machine.
fn gigabytes_of_memory() -> Option<f64> {
    let mut system = System::new();
    system.refresh_memory();
    let limit = system.cgroup_limits().map(|it| it.total_memory);
    let bytes = limit.unwrap_or(system.total_memory());
    (bytes > 0).then_some(bytes as f64 / f64::from(1 << 30))
}
