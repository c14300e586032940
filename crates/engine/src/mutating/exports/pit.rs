//! `mutations.xml`, with the elements and the order of PIT 1.20's `XMLReportListener`.

use jarlab_program::names::{outermost, simple_name};
use rustc_hash::FxHashSet;

use super::{description, killers, test_ids};
use crate::diagram::svg::Element;
use crate::mutating::{MutantId, MutationResults, Operator, TestKey, Verdict};

pub fn write(results: &MutationResults) -> String {
    let mut xml =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">\n".to_owned();
    for mutant in results.mutants() {
        let (is_detected, status) = match results.verdict(mutant) {
            Some(Verdict::Killed) => (true, "KILLED"),
            Some(Verdict::Timeout) => (true, "TIMED_OUT"),
            Some(Verdict::Survived | Verdict::NotJudged) => (false, "SURVIVED"),
            Some(Verdict::NotCovered) => (false, "NO_COVERAGE"),
            // Readers divide by all the mutations, so this keeps their score the same as ours.
            // Jenkins also refuses a file with PIT's own status for no verdict.
            Some(Verdict::Equivalent | Verdict::Ignored) | None => continue,
        };
        let (tests, tests_run) = tests(results, mutant);
        let element = Element::new("mutation")
            .set("detected", is_detected)
            .set("status", status)
            .set("numberOfTestsRun", tests_run)
            .with(place(results, mutant))
            .with(tests)
            .with([text("description", &description(&results.list, mutant))]);
        xml += &element.to_xml();
        xml.push('\n');
    }
    xml + "</mutations>\n"
}

fn text(name: &'static str, text: &str) -> Element {
    Element::new(name).saying(text)
}

fn place(results: &MutationResults, id: MutantId) -> [Element; 8] {
    let list = &results.list;
    let (class, location) = (list.class(id), list.location(id));
    let likely_file = || format!("{}.java", simple_name(outermost(&class.name)));
    // PIT takes mutations of one method, mutator and index for the same, and a place has many of ours.
    let index = id.0 - class.mutants.start;
    [
        text(
            "sourceFile",
            &class.source_file.clone().unwrap_or_else(likely_file),
        ),
        text("mutatedClass", &class.name),
        text("mutatedMethod", &location.method),
        text("methodDescription", &location.descriptor),
        // SonarQube counts lines from 1, and stops at any other.
        text("lineNumber", &location.line.unwrap_or(1).max(1).to_string()),
        text("mutator", &mutator(list.mutant(id).operator)),
        Element::new("indexes").with([text("index", &index.to_string())]),
        Element::new("blocks").with([text("block", "0")]),
    ]
}

/// Readers know the classic operators by PIT's names.
fn mutator(operator: Operator) -> String {
    let name = match operator {
        Operator::Boundary => "ConditionalsBoundary",
        Operator::Negation => "NegateConditionals",
        Operator::Increment => "Increments",
        Operator::Sign => "InvertNegs",
        Operator::Math => "Math",
        Operator::VoidCall => "VoidMethodCall",
        Operator::ReturnTrue => "returns.BooleanTrueReturnVals",
        Operator::ReturnFalse => "returns.BooleanFalseReturnVals",
        Operator::ReturnZero => "returns.PrimitiveReturns",
        Operator::ReturnEmpty => "returns.EmptyObjectReturnVals",
        Operator::ReturnNull => "returns.NullReturnVals",
        _ => return format!("jarlab.{operator:?}Mutator"),
    };
    format!("org.pitest.mutationtest.engine.gregor.mutators.{name}Mutator")
}

/// With the number of tests whose outcome on the mutant is known.
fn tests(results: &MutationResults, mutant: MutantId) -> (Vec<Element>, usize) {
    let names =
        |name, tests: &[TestKey]| text(name, &test_ids(results, tests.iter().copied()).join("|"));
    let killing: Vec<_> = killers(results, mutant).collect();
    let covering = results.covering_tests(mutant);
    let has_met_all =
        results.survival(mutant).is_some() || results.matrix && results.has_judged_all();
    let failed: FxHashSet<_> = killing.iter().collect();
    let mut succeeding = covering.clone();
    succeeding.retain(|test| has_met_all && !failed.contains(test));
    // PIT leaves it out of a full matrix, but SonarQube's plugin drops a whole report in which a kill lacks it.
    let mut elements = vec![match killing.first() {
        Some(&killer) => names("killingTest", &[killer]),
        None => Element::new("killingTest"),
    }];
    if results.matrix {
        elements.extend([
            names("killingTests", &killing),
            names("succeedingTests", &succeeding),
            names("coveringTests", &covering),
        ]);
    }
    (elements, killing.len() + succeeding.len())
}
