//! The one click, and a figure for each method that fills in as its results arrive.

use jarlab_engine::mutating::{Family, MEMBERS_TITLE, describe_kills};
use jarlab_engine::testing::Outcome;
use jarlab_engine::wording::{count, number, percent};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use crate::state::{Lab, ListState, Phase, PipelineStep, Route, Tab, TestPane};
use crate::views::mutants::{describe_judging, judging_share};
use crate::widgets::with_code;

/// One button throughout, so that it keeps the keyboard's focus.
#[component]
pub fn RunButton() -> impl IntoView {
    let lab = Lab::get();
    let is_busy = Memo::new(move |_| {
        lab.pipeline_step.read().is_some()
            || lab.testing.phase.read().is_busy()
            || lab.judging.phase.read().is_busy()
    });
    let is_done = Memo::new(move |_| !lab.has_tests.get() || lab.has_run_everything.get());
    let title = move || match (is_busy.get(), is_done.get()) {
        (true, _) => "Cancel",
        (_, true) => "Save the report",
        _ => "Run everything",
    };
    let act = move |_| match (is_busy.get_untracked(), is_done.get_untracked()) {
        (true, _) => lab.tell(ProjectCommand::CancelEverything),
        (_, true) => lab.export_report(),
        _ => lab.tell(ProjectCommand::RunEverything),
    };
    let hint = move || {
        (!is_busy.get() && !is_done.get())
            .then_some("Runs the tests, judges the mutants and selects tests")
    };
    view! { <button class="run" class:primary=move || !is_busy.get() && !is_done.get() title=hint on:click=act>{title}</button> }
}

#[derive(Clone, Default, PartialEq)]
struct Card {
    value: Option<String>,
    note: String,
    /// While it is under way: how far, if that is known.
    progress: Option<Option<f64>>,
}

impl Card {
    fn saying(note: &str) -> Card {
        Card {
            note: note.to_owned(),
            ..Card::default()
        }
    }

    fn working(note: &str) -> Card {
        Card {
            progress: Some(None),
            ..Card::saying(note)
        }
    }

    fn idle(lab: Lab, purpose: &str) -> Card {
        Card::saying(match lab.pipeline_step.get() {
            _ if lab.is_restoring.get() => "reading kept results…",
            Some(_) => "waiting…",
            None => purpose,
        })
    }
}

fn tests(lab: Lab) -> Card {
    let (phase, results) = (lab.testing.phase.get(), lab.testing.results.read());
    let ended = Outcome::ALL.into_iter().filter(|&it| results.count(it) > 0);
    let outcomes: Vec<_> = ended
        .map(|it| format!("{} {}", number(results.count(it)), it.name()))
        .collect();
    let share = results.ended_classes() as f64 / results.plan.classes.len().max(1) as f64;
    match phase {
        Phase::NotRun => Card::idle(lab, "not run yet"),
        Phase::Stopped(_) => Card::saying("could not run"),
        Phase::Starting | Phase::Running if outcomes.is_empty() => Card::working("starting Java…"),
        _ => Card {
            value: Some(number(results.total())),
            note: if phase == Phase::Cancelled {
                "cancelled".to_owned()
            } else {
                outcomes.join(", ")
            },
            progress: phase.is_busy().then_some(Some(share)),
        },
    }
}

fn coverage(lab: Lab) -> Card {
    if !matches!(*lab.testing.phase.read(), Phase::Finished(_)) {
        return Card::idle(lab, "the lines that the tests run");
    }
    let coverage = lab.testing.results.read().coverage();
    let (covered, unit) = match coverage.lines.total {
        0 => (coverage.blocks, "blocks"),
        _ => (coverage.lines, "lines"),
    };
    let branches = coverage
        .branches
        .share()
        .map(|it| format!("; {} of branches", percent(it)));
    Card {
        value: covered.share().map(percent),
        ..Card::saying(&format!("of {unit}{}", branches.unwrap_or_default()))
    }
}

fn adequacy(lab: Lab) -> Card {
    let (judging, phase) = (lab.judging, lab.judging.phase.get());
    let tally = judging.results.with(|it| it.tally(it.list.ids()));
    let value = tally.score().map(percent);
    match phase {
        _ if lab.mutants.are_none.get() => Card::saying("there are no mutants"),
        Phase::NotRun if lab.pipeline_step.get() == Some(PipelineStep::Mutants) => {
            Card::working("making the mutants…")
        }
        Phase::NotRun if !judging.has_results.get() => {
            Card::idle(lab, "the mutants that the tests kill")
        }
        Phase::Stopped(_) => Card::saying("could not be judged"),
        Phase::Finished(_) => Card {
            value,
            ..Card::saying(&describe_kills(tally))
        },
        _ => Card {
            value,
            note: describe_judging(lab),
            progress: phase.is_busy().then(|| judging_share(lab)),
        },
    }
}

fn member_adequacy(lab: Lab) -> Card {
    let judging = lab.judging;
    let tallies = judging.results.read().family_tallies();
    match tallies.into_iter().find(|it| it.0 == Family::Members) {
        Some((_, tally)) if tally.judged() > 0 => Card {
            value: tally.score().map(percent),
            ..Card::saying(
                &(describe_kills(tally) + if tally.pending > 0 { " so far" } else { "" }),
            )
        },
        None if judging.has_results.get() || lab.mutants.are_none.get() => {
            Card::saying("there are none")
        }
        _ => Card::idle(lab, "the adequacy for swapped members"),
    }
}

fn selection(lab: Lab) -> Card {
    let selecting = lab.selecting;
    match selecting.choice.get().map(|it| it.worth) {
        Some(worth) => {
            let kept = worth
                .coverage
                .ratio()
                .map(|it| format!(", with {} of the coverage", percent(it)));
            Card {
                value: Some(number(worth.tests.kept as usize)),
                ..Card::saying(&format!(
                    "of {}{}",
                    count(worth.tests.of as usize, "test"),
                    kept.unwrap_or_default()
                ))
            }
        }
        None if selecting.is_working.get() => Card::working("clustering the tests…"),
        None if selecting.problem.read().is_some() => Card::saying("nothing could be selected"),
        None => Card::idle(lab, "a part that stands for all tests"),
    }
}

#[component]
pub fn Stages() -> impl IntoView {
    let lab = Lab::get();
    let card = move |title: &'static str, tab: Tab, test_pane: TestPane, fill: fn(Lab) -> Card| {
        let card = Memo::new(move |_| fill(lab));
        let address = move || {
            Route {
                tab,
                test_pane,
                ..lab.route.get()
            }
            .hash()
        };
        view! {
            <a class="figure" class:pending=move || card.read().value.is_none() href=address>
                <span>{title}</span>
                <strong>{move || card.get().value.unwrap_or("–".to_owned())}</strong>
                <small>{move || card.get().note}</small>
                <Show when=move || card.read().progress.is_some()>
                    <progress aria-label=title value=move || card.read().progress.flatten()></progress>
                </Show>
            </a>
        }
    };
    let problem = move || {
        let reason = match (
            lab.testing.phase.get(),
            lab.judging.phase.get(),
            lab.mutants.state.get(),
        ) {
            (Phase::Stopped(reason), ..)
            | (_, Phase::Stopped(reason), _)
            | (.., ListState::Refused(reason)) => reason,
            _ => return None,
        };
        Some(view! { <div class="notice" role="alert"><p>{with_code(&reason)}</p></div> })
    };
    let announcement = move || match lab.pipeline_step.get() {
        Some(stage) => [
            "Running the tests.",
            "Judging the mutants.",
            "Selecting tests.",
        ][stage as usize],
        None if lab.has_run_everything.get() => "Everything has run.",
        None => "",
    };
    view! {
        <div class="stages">
            {card("Tests", Tab::Tests, TestPane::Results, tests)}
            {card("Coverage", Tab::Tests, TestPane::Coverage, coverage)}
            {card("Adequacy", Tab::Mutants, TestPane::Results, adequacy)}
            {card(MEMBERS_TITLE, Tab::Mutants, TestPane::Results, member_adequacy)}
            {card("Selection", Tab::Selection, TestPane::Results, selection)}
            <p class="unseen" aria-live="polite">{announcement}</p>
        </div>
        {problem}
    }
}
