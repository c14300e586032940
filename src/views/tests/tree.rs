//! The test classes and their tests, those in need of attention first.

use std::collections::HashMap;

use jarlab_engine::testing::{Outcome, Results, TestResult};
use jarlab_engine::wording::number;
use leptos::prelude::*;

use super::{Focus, outcome_badge, simple_name};
use crate::state::{Lab, TestingSignals};
use crate::widgets::{Column, SearchBox, Table, matches_query};

/// The rows of the classes are numbered first, and then those of the tests.
#[derive(Clone, Copy)]
enum Row {
    Class(usize),
    Test(usize),
}

struct Filter<F> {
    outcome: Option<Outcome>,
    matches: F,
    is_searching: bool,
}

fn needs_attention(outcome: Outcome) -> bool {
    outcome < Outcome::Skipped
}

/// A class that the user has not opened or closed shows the tests that need attention, or those searched for.
fn rows_of(
    results: &Results,
    opened: &HashMap<usize, bool>,
    filter: Filter<impl Fn(&str) -> bool>,
) -> Vec<u32> {
    let (classes, is_filtered) = (
        results.plan.classes.len(),
        filter.is_searching || filter.outcome.is_some(),
    );
    let passes = |test: &TestResult| {
        filter.outcome.is_none_or(|it| it == test.outcome)
            && ((filter.matches)(&test.id.0) || (filter.matches)(&test.title))
    };
    let mut groups = Vec::new();
    for class in 0..classes {
        let mut tests: Vec<_> = results
            .tests_of(class)
            .filter(|(_, test)| passes(test))
            .map(|(index, test)| (test.outcome, index))
            .collect();
        if tests.is_empty() && (is_filtered || results.has_ended(class)) {
            continue;
        }
        tests.sort_by_key(|&(outcome, _)| outcome.min(Outcome::Skipped));
        let urgency = tests
            .first()
            .map_or(Outcome::Skipped, |it| it.0.min(Outcome::Skipped));
        tests.retain(|&(outcome, _)| {
            opened
                .get(&class)
                .copied()
                .unwrap_or(is_filtered || needs_attention(outcome))
        });
        groups.push((urgency, class, tests));
    }
    groups.sort_by_key(|group| group.0);
    let rows = groups.into_iter().flat_map(|(_, class, tests)| {
        [class]
            .into_iter()
            .chain(tests.into_iter().map(|it| classes + it.1))
    });
    rows.map(|row| row as u32).collect()
}

#[component]
pub(super) fn Tree(focus: Focus) -> impl IntoView {
    let testing = Lab::get().testing;
    let classes = testing.results.read_untracked().plan.classes.len();
    let row_of = move |row: u32| {
        (row as usize)
            .checked_sub(classes)
            .map_or(Row::Class(row as usize), Row::Test)
    };
    let (query, outcome) = (
        RwSignal::<String>::default(),
        RwSignal::<Option<Outcome>>::default(),
    );
    let opened = RwSignal::new(HashMap::new());
    let rows = Memo::new(move |_| {
        let query = query.read();
        let filter = Filter {
            outcome: outcome.get(),
            matches: matches_query(&query),
            is_searching: !query.trim().is_empty(),
        };
        rows_of(&testing.results.read(), &opened.read(), filter)
    });
    let is_open = move |class: usize| {
        opened
            .read()
            .get(&class)
            .copied()
            .unwrap_or(outcome.get().is_some() || !query.read().trim().is_empty())
    };
    let select = move |row| match row_of(row) {
        Row::Class(class) => {
            let was_open = untrack(|| is_open(class));
            opened.write().insert(class, !was_open);
        }
        Row::Test(test) => focus.test.set(Some(test)),
    };
    let name = move |row| {
        let results = testing.results.read_untracked();
        match row_of(row) {
            Row::Class(class) => {
                let name = results
                    .plan
                    .classes
                    .get(class)
                    .map(|it| it.name.clone())
                    .unwrap_or_default();
                let arrow = move || if is_open(class) { "▾ " } else { "▸ " };
                view! { <span aria-hidden="true">{arrow}</span><strong title=name.clone()>{simple_name(&name)}</strong> }.into_any()
            }
            Row::Test(test) => {
                view! { <span class="test-name">{results.test(test).map(test_label)}</span> }
                    .into_any()
            }
        }
    };
    let state = move |row| match row_of(row) {
        Row::Class(class) => (move || class_state(testing, class)).into_any(),
        Row::Test(test) => testing
            .results
            .read_untracked()
            .test(test)
            .map(|it| outcome_badge(it.outcome, it.outcome.name().to_owned()))
            .into_any(),
    };
    let chip = move |shown: Outcome| {
        let total = Memo::new(move |_| testing.results.read().count(shown));
        let toggle =
            move |_| outcome.update(|chosen| *chosen = (*chosen != Some(shown)).then_some(shown));
        view! {
            <button class="filter" hidden=move || total.get() == 0 aria-pressed=move || (outcome.get() == Some(shown)).to_string() on:click=toggle>
                {move || outcome_badge(shown, format!("{} {}", number(total.get()), shown.name()))}
            </button>
        }
    };
    let columns = vec![
        Column::new("Test", name),
        Column::new("Outcome", state).width(21),
    ];
    let selected = Signal::derive(move || focus.test.get().map(|test| (classes + test) as u32));
    view! {
        <div class="pane">
            <div class="toolbar"><SearchBox label="Filter tests" query/>{Outcome::ALL.map(chip)}</div>
            <Table label="Tests" columns rows sorted_by=0 selected select keeps_place=true/>
        </div>
    }
}

/// The method, and JUnit's own name for the test where that says more.
fn test_label(test: &TestResult) -> String {
    let nested = test
        .class
        .split_once('$')
        .map(|(_, nested)| format!("{nested} › "))
        .unwrap_or_default();
    match test.title.starts_with(&test.method) || test.method == "*" {
        true => format!("{nested}{}", test.title.trim_end_matches("()")),
        false => format!("{nested}{} {}", test.method, test.title),
    }
}

fn class_state(testing: TestingSignals, class: usize) -> impl IntoView {
    let results = testing.results.read();
    let mut counts = [0; Outcome::ALL.len()];
    let is_known = class < results.plan.classes.len();
    is_known
        .then(|| results.tests_of(class))
        .into_iter()
        .flatten()
        .for_each(|(_, test)| counts[test.outcome as usize] += 1);
    let counted = Outcome::ALL
        .into_iter()
        .zip(counts)
        .filter(|(_, count)| *count > 0);
    let running = testing
        .under_way
        .read()
        .iter()
        .find(|it| it.0 == class)
        .map(|it| it.1.as_ref().map(ToString::to_string));
    let waiting = is_known && !results.has_ended(class) && running.is_none();
    view! {
        {counted.map(|(outcome, count)| outcome_badge(outcome, number(count))).collect_view()}
        {running.map(|test| view! { <span class="badge running" title=test>"running"</span> })}
        {waiting.then(|| view! { <small>{if testing.phase.read().is_busy() { "waiting" } else { "not run" }}</small> })}
    }
}
