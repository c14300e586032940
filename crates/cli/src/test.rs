//! `jarlab test`

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use jarlab_engine::testing::{Outcome, TestReport};

use crate::inputs::InputArguments;
use crate::test_options::TestOptions;
use crate::test_run::run_tests;
use crate::{print, printable};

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
    /// Exits with 1 if more than N tests fail
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    #[command(flatten)]
    options: TestOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let results = run_tests(&arguments.inputs.read(&[])?, &arguments.options)?;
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
