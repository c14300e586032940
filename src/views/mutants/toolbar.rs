//! Starting and steering a run, the choice of pane, and the exports.

use jarlab_engine::mutating::MutationExport;
use jarlab_engine::wording::{count, number};
use leptos::prelude::*;

use crate::state::{Lab, ListState, MutantPane, Mutating, Phase};
use crate::widgets::{Menu, TwoStepButton};

#[component]
pub fn Toolbar() -> impl IntoView {
    let lab = Lab::get();
    let mutating = lab.mutating;
    let run = move |start: fn(Lab)| {
        if lab.route.read_untracked().pane == MutantPane::Settings {
            lab.navigate(|route| route.pane = MutantPane::List);
        }
        start(lab);
    };
    let cannot_run = move || {
        let list = mutating.browsing.list.read();
        lab.is_restoring()
            || mutating.awaited.read().is_some()
            || list.as_ref().is_some_and(|list| list.mutants.is_empty())
    };
    let cancel = move || view! { <button on:click=move |_| lab.cancel_judging()>"Cancel"</button> };
    let controls = move || {
        match mutating.phase.get() {
        Phase::Starting => cancel().into_any(),
        Phase::Running => view! { <button on:click=move |_| mutating.pause()>"Pause"</button>{cancel()} }.into_any(),
        Phase::Paused | Phase::Stopped(_) if mutating.can_resume() => view! { <button class="primary" on:click=move |_| mutating.resume()>"Resume"</button>{cancel()} }.into_any(),
        Phase::Finished(_) => view! { <TwoStepButton title="Judge again" warning="Discard these verdicts" disabled=Signal::derive(cannot_run) action=move || run(Lab::run_mutants)/> }.into_any(),
        _ => view! { <button class="primary" disabled=cannot_run on:click=move |_| run(Lab::judge_mutants)>"Judge the mutants"</button> }.into_any(),
    }
    };
    let pane_button = move |pane: MutantPane| {
        let title = [
            "List",
            "Scores and partitions",
            "Kill matrix",
            "Editor",
            "Settings",
        ][pane as usize];
        let is_shown = move || (lab.route.read().pane == pane).to_string();
        view! { <button aria-pressed=is_shown on:click=move |_| lab.navigate(|route| route.pane = pane)>{title}</button> }
    };
    let cannot_export = Memo::new(move |_| {
        mutating.phase.read().is_busy()
            || mutating.campaign.read().plan.list.mutants.is_empty()
            || *mutating.browsing.state.read() != ListState::Current
    });
    let export_button = move |format: MutationExport| {
        view! { <button disabled=cannot_export on:click=move |_| lab.export_verdicts(format)>{export_title(format)}</button> }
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
    }
}

/// Empty while there is no run.
pub fn describe_judging(mutating: Mutating) -> String {
    let campaign = mutating.campaign.read();
    let progress = campaign.progress();
    let judged = || {
        let tally = campaign.tally(campaign.plan.list.ids());
        let all = count(tally.judged() + tally.pending, "mutant");
        format!("{} of {all}", number(tally.judged()))
    };
    match mutating.phase.get() {
        Phase::NotRun if mutating.has_verdicts() => format!("Judged so far: {}.", judged()),
        Phase::NotRun | Phase::Stopped(_) => String::new(),
        phase if phase.is_busy() && mutating.downloads.get() > 0 => {
            "Loading the Java class library…".to_owned()
        }
        Phase::Starting => "Finding the tests…".to_owned(),
        Phase::Running if progress.surveyed < progress.test_classes => format!(
            "Running the tests unmutated: {} of {}.",
            number(progress.surveyed),
            count(progress.test_classes, "class")
        ),
        Phase::Running => {
            let left = mutating.seconds_left().map(time_left);
            format!("Judged {}.{}", judged(), left.unwrap_or_default())
        }
        Phase::Paused => format!("Paused after {}.", judged()),
        Phase::Cancelled => format!("Cancelled after {}.", judged()),
        Phase::Finished(seconds) => {
            let tests = campaign
                .tests()
                .count()
                .saturating_sub(campaign.left_out().count());
            format!("Judged by {}, in {seconds:.1} s.", count(tests, "test"))
        }
    }
}

/// `None` until the judging has begun.
pub fn judging_share(mutating: Mutating) -> Option<f64> {
    Some(mutating.campaign.read().progress().share).filter(|&share| share > 0.0)
}

#[component]
fn Status() -> impl IntoView {
    let mutating = Lab::get().mutating;
    let seconds = move || match mutating.phase.get() {
        Phase::Finished(seconds) => Some(seconds),
        _ => None,
    };
    view! {
        <Show when=move || mutating.phase.read().is_busy()>
            <progress aria-label="Mutants judged" value=move || judging_share(mutating)></progress>
        </Show>
        <p class="run-status" data-seconds=seconds>{move || describe_judging(mutating)}</p>
    }
}

fn time_left(seconds: f64) -> String {
    match seconds {
        ..55.0 => format!(" About {} s left.", (seconds / 5.0).ceil().max(1.0) * 5.0),
        ..5400.0 => format!(" About {:.0} min left.", seconds / 60.0),
        _ => format!(" About {:.1} h left.", seconds / 3600.0),
    }
}
