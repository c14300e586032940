//! One test: why it ended as it did, and what it printed.

use jarlab_engine::editing::{FailedTest, FailingLine};
use jarlab_engine::testing::{Outcome, TestResult, format_start};
use jarlab_engine::wording::{count, number};
use jarlab_workflow::EditCommand;
use leptos::prelude::*;

use super::{Focus, Pane, outcome_badge};
use crate::state::{Lab, watch_project};
use crate::widgets::{breakable, with_code};

#[component]
pub(super) fn Details(focus: Focus) -> impl IntoView {
    let testing = Lab::get().testing;
    let content = move || {
        let results = testing.results.read_untracked();
        if let Some(test) = focus.test.get().and_then(|index| results.test(index)) {
            return details(test, focus).into_any();
        }
        let settings = &results.plan.settings;
        view! {
            <p class="muted">"Choose a test to see its message, its trace and its output."</p>
            <h3>"Conditions of this run"</h3>
            <dl class="facts">
                <dt>"Clock starts"</dt><dd>{format_start(settings.start_millis)}</dd>
                <dt>"Locale"</dt><dd>{settings.locale.clone()}</dd>
                <dt>"Time zone"</dt><dd>{settings.time_zone.clone()}</dd>
                <dt>"Budget"</dt><dd>{format!("{} million steps a test", number((settings.step_budget / 1_000_000) as usize))}</dd>
            </dl>
        }
        .into_any()
    };
    view! { <div class="pane details" role="region" aria-label="Details of the test" tabindex="0">{content}</div> }
}

fn details(test: &TestResult, focus: Focus) -> impl IntoView + use<> {
    let lab = Lab::get();
    let show_coverage = move |_| {
        focus.covers_one.set(true);
        lab.navigate(|route| route.test_pane = Pane::Coverage);
    };
    let block = |title: &'static str, text: &str| {
        (!text.is_empty()).then(|| view! { <h3>{title}</h3><pre>{text.to_owned()}</pre> })
    };
    // Our own messages mark their commands. A failure's message is the user's, and stays as it is.
    let message = match test.outcome {
        Outcome::Failed | Outcome::Skipped => test.message.clone().into_any(),
        _ => with_code(&test.message).into_any(),
    };
    view! {
        <h2 class="name">{breakable(&test.title)}</h2>
        <code>{breakable(&test.id.0)}</code>
        <p class="summary">
            {outcome_badge(test.outcome, test.outcome.name().to_owned())}
            {(test.steps > 0).then(|| view! { <small>{count(test.steps.min(usize::MAX as u64) as usize, "step")}</small> })}
            {(!test.profile.0.is_empty()).then(|| view! { <button class="link" on:click=show_coverage>"Show what it covers"</button> })}
        </p>
        <p class="message">{message}</p>
        {(test.outcome < Outcome::Skipped).then(|| view! { <FailingLines test=test.into()/> })}
        {block("Trace", &test.trace)}
        {block("Output", &test.output)}
    }
}

/// The user's own lines on the way to the failure.
#[component]
fn FailingLines(test: FailedTest) -> impl IntoView {
    let lab = Lab::get();
    let test = StoredValue::new(test);
    Effect::new(move || lab.edit(EditCommand::Locate(test.get_value())));
    let lines = watch_project(move |project| {
        let located = project.editing.located.clone();
        located
            .filter(|it| it.0 == *test.read_value())
            .map(|it| it.1)
            .unwrap_or_default()
    });
    move || {
        let lines = lines.get().into_iter();
        lines.map(|it| failing_line(lab, it)).collect_view()
    }
}

fn failing_line(lab: Lab, failing: FailingLine) -> impl IntoView {
    let FailingLine {
        file,
        file_name,
        line,
        excerpt,
    } = failing;
    let title = match file {
        Some(_) => format!("{file_name}, line {line}"),
        None => format!("Thrown in the application: {file_name}, line {line}"),
    };
    let edit = file.map(|file| {
        view! { <button class="primary" on:click=move |_| lab.show_editor_at(file.clone(), line, 0)>"Edit "{file_name}</button> }
    });
    let row = |(number, text): (u32, String)| {
        let sign = if number == line { "✗" } else { "" };
        view! { <div class:missed=number == line><span class="gutter">{number}</span><span class="sign">{sign}</span><span>{text}</span></div> }
    };
    view! {
        <div class="failing-line">
            <div class="summary"><h3>{title}</h3>{edit}</div>
            <div class="lines">{excerpt.into_iter().map(row).collect_view()}</div>
        </div>
    }
}
