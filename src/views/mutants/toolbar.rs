//! Starting and steering a run, the choice of pane, and the exports.

use jarlab_engine::mutating::MutationExport;
use jarlab_engine::wording::{count, number};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use crate::state::{Lab, ListState, MutantPane, Phase};
use crate::widgets::{Menu, TwoStepButton};

#[component]
pub fn Toolbar() -> impl IntoView {
    let lab = Lab::get();
    let judging = lab.judging;
    let run = move |start: ProjectCommand| {
        if lab.route.read_untracked().pane == MutantPane::Settings {
            lab.navigate(|route| route.pane = MutantPane::Source);
        }
        lab.tell(start);
    };
    let cannot_run = move || {
        let list = lab.mutants.list.read();
        lab.is_restoring.get()
            || matches!(*lab.mutants.state.read(), ListState::Refused(_))
            || list.as_ref().is_some_and(|list| list.mutants.is_empty())
    };
    let cancel = move || view! { <button on:click=move |_| lab.tell(ProjectCommand::CancelJudging)>"Cancel"</button> };
    let controls = move || {
        match judging.phase.get() {
        Phase::Starting => cancel().into_any(),
        Phase::Running => view! { <button on:click=move |_| lab.tell(ProjectCommand::Pause)>"Pause"</button>{cancel()} }.into_any(),
        Phase::Paused | Phase::Stopped(_) if judging.can_resume.get() => view! { <button class="primary" on:click=move |_| lab.tell(ProjectCommand::Resume)>"Resume"</button>{cancel()} }.into_any(),
        Phase::Finished(_) => view! { <TwoStepButton title="Judge again" warning="Discard these verdicts" disabled=Signal::derive(cannot_run) action=move || run(ProjectCommand::JudgeAgain)/> }.into_any(),
        _ => view! { <button class="primary" disabled=cannot_run on:click=move |_| run(ProjectCommand::Judge)>"Judge the mutants"</button> }.into_any(),
    }
    };
    let pane_button = move |pane: MutantPane| {
        let title = [
            "Source",
            "List",
            "Weak spots",
            "Scores and partitions",
            "Kill matrix",
            "Editor",
            "Settings",
        ][pane as usize];
        let is_shown = move || (lab.route.read().pane == pane).to_string();
        view! { <button aria-pressed=is_shown on:click=move |_| lab.navigate(|route| route.pane = pane)>{title}</button> }
    };
    let cannot_export = Memo::new(move |_| {
        judging.phase.read().is_busy()
            || judging.results.read().list.mutants.is_empty()
            || *lab.mutants.state.read() != ListState::Current
    });
    let export_button = move |format: MutationExport| {
        view! { <button disabled=cannot_export on:click=move |_| lab.tell(ProjectCommand::ExportVerdicts(format))>{export_title(format)}</button> }
    };
    view! {
        <div class="toolbar">
            {controls}
            <Status/>
            <div class="segments" role="group" aria-label="Show">{MutantPane::ALL.map(pane_button)}</div>
            <Menu title="Export">{MutationExport::ALL.map(export_button)}</Menu>
        </div>
    }
}

fn export_title(format: MutationExport) -> &'static str {
    match format {
        MutationExport::Csv => "Verdicts as CSV",
        MutationExport::PitXml => "Verdicts as PIT’s XML",
        MutationExport::StrykerJson => "Verdicts as a Stryker report",
        MutationExport::Markdown => "Survivors as Markdown",
        MutationExport::Sarif => "Survivors as SARIF",
    }
}

/// Empty while there is no run.
pub fn describe_judging(lab: Lab) -> String {
    let judging = lab.judging;
    let results = judging.results.read();
    let progress = judging.progress.get();
    let judged = || {
        let tally = results.tally(results.list.ids());
        let all = count(tally.judged() + tally.pending, "mutant");
        format!("{} of {all}", number(tally.judged()))
    };
    match judging.phase.get() {
        Phase::NotRun if judging.has_results.get() => format!("Judged so far: {}.", judged()),
        Phase::NotRun | Phase::Stopped(_) => String::new(),
        phase if phase.is_busy() && lab.downloads.get() > 0 => {
            "Loading the Java class library…".to_owned()
        }
        Phase::Starting => "Finding the tests…".to_owned(),
        Phase::Running if progress.surveyed < progress.test_classes => format!(
            "Running the tests unmutated: {} of {}.",
            number(progress.surveyed),
            count(progress.test_classes, "class")
        ),
        Phase::Running => {
            let left = judging.seconds_left.get().map(time_left);
            format!("Judged {}.{}", judged(), left.unwrap_or_default())
        }
        Phase::Paused => format!("Paused after {}.", judged()),
        Phase::Cancelled => format!("Cancelled after {}.", judged()),
        Phase::Finished(seconds) => {
            let tests = results
                .tests()
                .count()
                .saturating_sub(results.left_out().count());
            format!("Judged by {}, in {seconds:.1} s.", count(tests, "test"))
        }
    }
}

/// `None` unless a finished run took verdicts from earlier ones.
pub fn describe_reuse(lab: Lab) -> Option<String> {
    let judging = lab.judging;
    let reused =
        Some(judging.reused.get()).filter(|&it| it > 0 && judging.phase.read().is_finished())?;
    let anew = judging
        .results
        .read()
        .list
        .mutants
        .len()
        .saturating_sub(reused);
    Some(format!(
        "{} judged anew, and {} as before.",
        count(anew, "mutant"),
        number(reused)
    ))
}

/// `None` until the judging has begun.
pub fn judging_share(lab: Lab) -> Option<f64> {
    Some(lab.judging.progress.read().share).filter(|&share| share > 0.0)
}

#[component]
fn Status() -> impl IntoView {
    let lab = Lab::get();
    let judging = lab.judging;
    let seconds = move || match judging.phase.get() {
        Phase::Finished(seconds) => Some(seconds),
        _ => None,
    };
    view! {
        <Show when=move || judging.phase.read().is_busy()>
            <progress aria-label="Mutants judged" value=move || judging_share(lab)></progress>
        </Show>
        <p class="run-status" data-seconds=seconds>{move || describe_judging(lab)}</p>
        {move || describe_reuse(lab).map(|text| view! { <small class="reuse">{text}</small> })}
    }
}

fn time_left(seconds: f64) -> String {
    match seconds {
        ..55.0 => format!(" About {} s left.", (seconds / 5.0).ceil().max(1.0) * 5.0),
        ..5400.0 => format!(" About {:.0} min left.", seconds / 60.0),
        _ => format!(" About {:.1} h left.", seconds / 3600.0),
    }
}
