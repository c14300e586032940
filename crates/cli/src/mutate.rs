//! `jarlab mutate`

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::choices::{Choices, Mark};
use jarlab_engine::compiling::build_report;
use jarlab_engine::gates;
use jarlab_engine::mutating::{
    Catalogue, Excerpts, MutantId, MutantList, MutantSettings, MutationExport, MutationReport,
    MutationResults, Operator, open_catalogue,
};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use crate::inputs::{InputArguments, prefer};

use crate::outputs::{Outputs, write, write_within};
use crate::test_options::TestOptions;
use crate::{close_gate, note, print_json, print_text, warn};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputArguments,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// Adds each mutant's covering tests to the JSON
    #[arg(long, requires = "json")]
    covering_tests: bool,
    /// Exits with 1 if the adequacy is below this, such as `80%` or `0.8`, if there is no score, or if tests fail on the original
    #[arg(long, value_name = "SCORE", value_parser = parse_threshold)]
    threshold: Option<f64>,
    /// Families (`members`, `object`, `classic`) or single operators, such as `attribute,iod,math` [default: all three families]
    #[arg(long, value_name = "LIST")]
    operators: Option<String>,
    /// Swaps every member that a class declares, and not only its private ones
    #[arg(long)]
    all_members: bool,
    /// Mutates only these packages, classes or patterns
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    targets: Vec<String>,
    /// Does not mutate these
    #[arg(long, value_name = "PATTERN", value_delimiter = ',')]
    exclude_targets: Vec<String>,
    /// Takes only the mutants with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Takes N mutants at random, by `--seed`
    #[arg(long, value_name = "N")]
    sample: Option<NonZero<usize>>,
    /// Goes on after a mutant's first kill, to find every test that kills it
    #[arg(long)]
    matrix: bool,
    /// Runs every test class from its start on each mutant's class files; slow, and gives the same verdicts
    #[arg(long)]
    no_shortcuts: bool,
    /// Lists the mutants without running a test
    #[arg(long, conflicts_with = "threshold")]
    list: bool,
    /// Writes the application with each mutant in it as FOLDER/ID.jar
    #[arg(long, value_name = "FOLDER")]
    export_jars: Option<PathBuf>,
    /// Writes each mutant's changed class files under FOLDER/ID/
    #[arg(long, value_name = "FOLDER")]
    export_classes: Option<PathBuf>,
    /// Writes a row for each mutant
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Writes the verdicts as PIT's mutations.xml
    #[arg(long, value_name = "FILE")]
    pit_xml: Option<PathBuf>,
    /// Writes the verdicts in mutation-testing-report-schema, for Stryker's report
    #[arg(long, value_name = "FILE")]
    report_json: Option<PathBuf>,
    #[command(flatten)]
    options: TestOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut project = arguments
        .inputs
        .open(&arguments.outputs()?, arguments.options.jobs())?;
    let mut choices = arguments.options.over(project.choices());
    choices.mutants = arguments.mutant_settings(choices.mutants)?;
    choices.full_matrix |= arguments.matrix;
    project.choose(choices.clone());

    let catalogue = (arguments.needs_catalogue())
        .then(|| open_catalogue(&project.files, &choices.order.roles, &choices.mutants))
        .transpose()?;
    let mut chosen = None;
    if let Some(catalogue) = &catalogue {
        let chosen = chosen.insert(arguments.choose(&catalogue.list, choices.tests.seed)?);
        arguments.export_mutants(catalogue, chosen)?;
    }
    let results = match catalogue.as_ref().filter(|_| arguments.list) {
        Some(catalogue) => listed(catalogue, chosen, &choices),
        None => project.judge(chosen, !arguments.no_shortcuts)?,
    };

    for (format, path) in arguments.verdict_files() {
        let excerpts = catalogue
            .as_ref()
            .filter(|_| format.quotes_sources())
            .map(Excerpts::of);
        write(path, &format.write(&results, &excerpts.unwrap_or_default()))?;
    }
    let report = MutationReport {
        results: &results,
        with_coverage: arguments.covering_tests,
    };
    match arguments.json {
        true => print_json(report.to_json(), &project.omissions)?,
        false => print_text(&report, &project.omissions)?,
    }
    let reasons = (arguments.threshold)
        .map(|least| gates::against_mutants(&results, least, build_report(&project.files)));
    Ok(close_gate("--threshold", &reasons.unwrap_or_default()))
}

/// The mutants with their marks, and no verdicts.
fn listed(
    catalogue: &Catalogue,
    chosen: Option<Vec<MutantId>>,
    choices: &Choices,
) -> MutationResults {
    catalogue.list.notes.iter().for_each(|note| warn(note));
    let mut results = MutationResults::unjudged(catalogue.list.clone().into());
    results.restrict_to(chosen);
    results.matrix = choices.full_matrix;
    Mark::apply_all(&choices.marks, &mut results);
    results
}

impl Arguments {
    /// Whether the command needs the mutants beside their verdicts. Otherwise only the workers make them.
    fn needs_catalogue(&self) -> bool {
        self.list
            || !self.only.is_empty()
            || self.sample.is_some()
            || self.export_jars.is_some()
            || self.export_classes.is_some()
            || self.verdict_files().any(|it| it.0.quotes_sources())
    }

    fn mutant_settings(&self, kept: MutantSettings) -> Result<MutantSettings> {
        let operators = self
            .operators
            .as_deref()
            .map(Operator::parse_list)
            .transpose()?;
        Ok(MutantSettings {
            operators: operators.unwrap_or(kept.operators),
            all_members: self.all_members || kept.all_members,
            targets: prefer(&self.targets, kept.targets),
            excluded_targets: prefer(&self.exclude_targets, kept.excluded_targets),
        })
    }

    fn choose(&self, list: &MutantList, seed: u64) -> Result<Vec<MutantId>> {
        let by_id: BTreeMap<_, _> = list.ids().map(|it| (&list.mutant(it).id, it)).collect();
        let find = |id: &String| {
            by_id
                .get(id)
                .copied()
                .with_context(|| format!("there is no mutant {id}; --list gives their ids"))
        };
        let mut chosen: Vec<_> = match self.only.is_empty() {
            true => list.ids().collect(),
            false => self.only.iter().map(find).collect::<Result<_>>()?,
        };
        if let Some(size) = self
            .sample
            .map(NonZero::get)
            .filter(|&size| size < chosen.len())
        {
            note(&format_args!(
                "The results are those of {size} of {} mutants, taken at random.",
                chosen.len()
            ));
            chosen = chosen
                .sample(&mut Pcg32::seed_from_u64(seed), size)
                .copied()
                .collect();
        }
        Ok(chosen)
    }

    fn verdict_files(&self) -> impl Iterator<Item = (MutationExport, &Path)> {
        let files = [
            (MutationExport::Csv, &self.csv),
            (MutationExport::PitXml, &self.pit_xml),
            (MutationExport::StrykerJson, &self.report_json),
        ];
        files
            .into_iter()
            .filter_map(|(format, path)| Some((format, path.as_deref()?)))
    }

    fn outputs(&self) -> Result<Outputs> {
        let mut outputs = Outputs::default();
        for (format, path) in self.verdict_files() {
            outputs.add_file_with_folders(path, format.into())?;
        }
        for folder in self.export_jars.iter().chain(&self.export_classes) {
            outputs.add_folder(folder)?;
        }
        Ok(outputs)
    }

    fn export_mutants(&self, catalogue: &Catalogue, mutants: &[MutantId]) -> Result<()> {
        for &mutant in mutants {
            let id = &catalogue.list.mutant(mutant).id;
            if let Some(folder) = &self.export_jars {
                write_within(folder, &format!("{id}.jar"), &catalogue.jar(mutant))?;
            }
            if let Some(folder) = &self.export_classes {
                for (name, bytes) in catalogue.class_files(mutant) {
                    // A class's name comes from the user's files, and must not lead out of the folder.
                    if name
                        .split('/')
                        .any(|part| part.is_empty() || part.contains(['.', '\\', ':']))
                    {
                        bail!("the class {name} has a name that is no path");
                    }
                    write_within(folder, &format!("{id}/{name}.class"), &bytes)?;
                }
            }
        }
        Ok(())
    }
}

/// A bare number above 1 is a percentage, as PIT's threshold is.
fn parse_threshold(text: &str) -> Result<f64, String> {
    let number = text
        .trim()
        .trim_end_matches('%')
        .trim_end()
        .replace(',', ".");
    let share = match number.parse::<f64>() {
        Ok(number) if text.contains('%') || number > 1.0 => number / 100.0,
        Ok(share) => share,
        Err(_) => f64::NAN,
    };
    Some(share)
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "give a share from 0 to 1, or a percentage".to_owned())
}
