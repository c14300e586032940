//! A test run in the XML of Ant's and Surefire's reports, which CI servers read.

use std::collections::BTreeMap;

use super::{Outcome, Results, TestResult};
use crate::diagram::svg::Element;

pub(super) fn write(results: &Results) -> String {
    let mut by_class = BTreeMap::<&str, Vec<_>>::new();
    (results.tests()).for_each(|it| by_class.entry(&it.class).or_default().push(it));
    let suites = by_class.iter().map(|(class, tests)| {
        counted(Element::new("testsuite").set("name", class), tests)
            .with(tests.iter().map(|it| case(it)))
    });
    let all = Element::new("testsuites").set("name", "Jarlab");
    counted(all, &Vec::from_iter(results.tests()))
        .with(suites)
        .to_xml()
}

/// The element that tells the outcome, if it is no pass.
fn tag_of(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Passed => None,
        Outcome::Failed => Some("failure"),
        Outcome::OverBudget => Some("error"),
        Outcome::Skipped | Outcome::Unsupported => Some("skipped"),
    }
}

/// The machine has no real clock, and readers insist on a time.
fn counted(element: Element, tests: &[&TestResult]) -> Element {
    let count = |tag| {
        tests
            .iter()
            .filter(|it| tag_of(it.outcome) == Some(tag))
            .count()
    };
    element
        .set("tests", tests.len())
        .set("failures", count("failure"))
        .set("errors", count("error"))
        .set("skipped", count("skipped"))
        .set("time", 0)
}

fn case(test: &TestResult) -> Element {
    let name = test.id.0.split_once('#').map_or(&*test.method, |it| it.1);
    let ending = tag_of(test.outcome).map(|tag| {
        let element =
            Element::new(tag).set("message", test.message.lines().next().unwrap_or_default());
        match tag {
            "skipped" => element,
            _ if test.trace.contains(&test.message) => element
                .set("type", test.outcome.name())
                .quoting(&test.trace),
            _ => (element.set("type", test.outcome.name()))
                .quoting(&format!("{}\n{}", test.message, test.trace)),
        }
    });
    let output =
        (!test.output.is_empty()).then(|| Element::new("system-out").quoting(&test.output));
    Element::new("testcase")
        .set("name", name)
        .set("classname", &test.class)
        .set("time", 0)
        .with(ending.into_iter().chain(output))
}
