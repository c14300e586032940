//! `jarlab test`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use jarlab_engine::compiling::build_report;
use jarlab_engine::planning::Strategy;
use jarlab_engine::stubbing::{StepRequest, StepRun};
use jarlab_engine::testing::{TestExport, TestReport};
use jarlab_engine::{Project, gates};

use crate::inputs::InputArguments;
use crate::order::{OrderOptions, solve, stub_folder};
use crate::outputs::{Outputs, check_folder, write};
use crate::project::OpenProject;
use crate::test_options::TestOptions;

use crate::{close_gate, print_json, print_text};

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
    /// Exits with 1 if more than N tests fail or do not end, if none passes, or if a source does not compile
    #[arg(long, value_name = "N")]
    max_failures: Option<usize>,
    /// Writes the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit_xml: Option<PathBuf>,
    /// Writes the coverage as JaCoCo XML
    #[arg(long, value_name = "FILE")]
    jacoco_xml: Option<PathBuf>,
    /// Runs the tests that can run at step N of the order, on its stubs
    #[arg(long, value_name = "N", conflicts_with_all = ["profiles", "jacoco_xml"])]
    step: Option<usize>,
    /// Writes the step's stubs with their recorded answers under FOLDER/N/
    #[arg(long, value_name = "FOLDER", requires = "step")]
    export_stubs: Option<PathBuf>,
    #[command(flatten)]
    options: TestOptions,
    #[command(flatten, next_help_heading = "The order, for --step")]
    order: OrderOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    ensure!(
        arguments.step.is_some() || arguments.order == OrderOptions::default(),
        "the options of the order need --step"
    );
    let exports = [
        (&arguments.junit_xml, TestExport::JUnitXml),
        (&arguments.jacoco_xml, TestExport::JacocoXml),
    ];
    let mut outputs = Outputs::default();
    let exports = outputs.add_exports(&exports)?;
    let stub_folder = arguments.export_stubs.as_deref();
    stub_folder.map(check_folder).transpose()?;
    let mut project = arguments.inputs.open(&outputs, &arguments.options)?;
    project.choose(arguments.options.over(project.choices()));
    let step = arguments
        .step
        .map(|it| run_step(&mut project, &arguments.order, it, stub_folder))
        .transpose()?;
    let results = match &step {
        Some(run) => run.results().into(),
        None => project.run_tests()?,
    };
    for (path, export) in exports {
        write(path, &export.write(&results))?;
    }
    let report = TestReport {
        results: &results,
        with_profiles: arguments.profiles,
    };
    let provenance = project.provenance();
    match (arguments.json, &step) {
        (true, Some(run)) => {
            let order = arguments.order.over(project.choices().order.clone());
            print_json(
                run.to_json(),
                &provenance.with_order(&order),
                &project.omissions,
            )?;
        }
        (false, Some(run)) => print_text(run, &project.omissions)?,
        (true, None) => print_json(report.to_json(), &provenance, &project.omissions)?,
        (false, None) => print_text(&report, &project.omissions)?,
    }
    let reasons = (arguments
        .max_failures
        .or(project.choices().gates.max_failures))
    .map(|most| gates::against_tests(&results, most, build_report(&project.files)));
    Ok(close_gate("--max-failures", &reasons.unwrap_or_default()))
}

/// The order is the one that `jarlab order` prints for the same project and options.
fn run_step(
    project: &mut OpenProject,
    options: &OrderOptions,
    step: usize,
    stub_folder: Option<&Path>,
) -> Result<StepRun> {
    let analysed = Project::open(
        &project.files,
        options.over(project.choices().order.clone()),
    )?;
    options.check(&analysed)?;
    let plan = solve(&analysed, Strategy::Optimal, 0)?.plan;
    let run = project.run_step(StepRequest {
        order: analysed.stubbable_order(&plan.order)?,
        keeps_recordings: stub_folder.is_some(),
        step,
    })?;
    if let Some(folder) = stub_folder {
        stub_folder::write(folder, &run.files(), Some(step))?;
    }
    Ok(run)
}
