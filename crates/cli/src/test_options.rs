//! The options of every command that runs tests.

use std::num::NonZero;
use std::thread;

use clap::Args;
use jarlab_engine::testing::{DEFAULT_STEP_BUDGET, TestSettings, parse_start};

/// Each worker may take 512 MB.
const MOST_JOBS_BY_DEFAULT: usize = 8;

#[derive(Args)]
pub struct TestOptions {
    /// How many workers run tests at once; results do not depend on it
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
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

impl TestOptions {
    pub fn jobs(&self) -> usize {
        let processors = thread::available_parallelism().map_or(1, NonZero::get);
        self.jobs
            .map_or(processors.min(MOST_JOBS_BY_DEFAULT), NonZero::get)
    }

    pub fn settings(&self) -> TestSettings {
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
