//! Whether a run passes the gate that a script has set, and why not. A run that shows nothing does not pass.

use serde::{Deserialize, Serialize};

use crate::compiling::{Failure, Report};
use crate::mutating::MutationResults;
use crate::testing::{Outcome, Results};
use crate::wording::{count, number, percent};

/// What the project's settings ask of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gates {
    /// The least adequacy, from 0 to 1.
    pub threshold: Option<f64>,
    pub max_failures: Option<usize>,
}

/// A bare number above 1 is a percentage, as PIT's threshold is.
pub fn parse_threshold(text: &str) -> Result<f64, String> {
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

/// A deadlock, a full heap and an exhausted budget fail a test too. What only this machine lacks does not.
fn is_failure(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Failed | Outcome::OverBudget)
}

/// The reasons, each a sentence. `compiling` is the report of the build, if there was one.
pub fn against_tests(
    results: &Results,
    most_failures: usize,
    compiling: Option<Report>,
) -> Vec<String> {
    let outcomes: Vec<_> = results.tests().map(|it| it.outcome).collect();
    let failures = outcomes.iter().filter(|&&it| is_failure(it)).count();
    let too_many = (failures > most_failures).then(|| {
        format!(
            "{} failed or did not end, and the most allowed is {}.",
            count(failures, "test"),
            number(most_failures)
        )
    });
    too_many
        .into_iter()
        .chain(against_any_run(&outcomes, compiling))
        .collect()
}

/// Checks a mutation run against the least adequacy, from 0 to 1.
pub fn against_mutants(
    results: &MutationResults,
    threshold: f64,
    compiling: Option<Report>,
) -> Vec<String> {
    let score = match results.tally(results.mutants().into_iter()).score() {
        Some(score) if score >= threshold => None,
        Some(score) => Some(format!(
            "The adequacy of {} is below the threshold of {}.",
            percent(score),
            percent(threshold)
        )),
        None => {
            Some("No mutant counts, so there is no score to hold against the threshold.".to_owned())
        }
    };
    let outcomes: Vec<_> = results.tests().map(|it| it.1.outcome).collect();
    let failed: Vec<_> = results
        .left_out()
        .filter(|it| is_failure(it.outcome))
        .collect();
    let failures = failed.first().map(|first| {
        format!(
            "{} failed or did not end on the original code, such as {}.",
            count(failed.len(), "test"),
            first.id
        )
    });
    score
        .into_iter()
        .chain(failures)
        .chain(against_any_run(&outcomes, compiling))
        .collect()
}

/// The same for the mutants of a change, which may have none that count.
pub fn against_changed_mutants(
    results: &MutationResults,
    threshold: f64,
    compiling: Option<Report>,
) -> Vec<String> {
    match results.tally(results.mutants().into_iter()).score() {
        Some(_) => against_mutants(results, threshold, compiling),
        None => against_build(compiling).collect(),
    }
}

fn against_any_run(
    outcomes: &[Outcome],
    compiling: Option<Report>,
) -> impl Iterator<Item = String> + use<> {
    let none_passed = (!outcomes.contains(&Outcome::Passed)).then(|| "No test passed.".to_owned());
    none_passed.into_iter().chain(against_build(compiling))
}

fn against_build(compiling: Option<Report>) -> impl Iterator<Item = String> {
    let compiling = compiling.unwrap_or_default();
    let unchecked = compiling
        .has_unchecked_classes
        .then_some("Some classes may be older than their sources. Build the project again.");
    let left_out = compiling.failure.map(|failure| match failure {
        Failure::Tests => "Some of the tests’ sources do not compile.",
        Failure::Application | Failure::Additions | Failure::Modules => {
            "Some of the application’s sources do not compile."
        }
    });
    left_out.into_iter().chain(unchecked).map(str::to_owned)
}
