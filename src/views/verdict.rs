//! How good the shown order is, and the controls of the search behind it.

use jarlab_engine::Optimality;
use jarlab_engine::planning::Strategy;
use jarlab_engine::protocol::{Question, SearchState};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use crate::state::{OrderSource, Route, Study, Tab};

#[component]
pub fn Verdict() -> impl IntoView {
    let study = Study::get();
    let standing = Memo::new(move |_| study.standing(&study.shown.read().plan));
    let other_strategy = Memo::new(move |_| match study.lab.route.read().order {
        OrderSource::Strategy(strategy) if strategy != Strategy::Optimal => Some(strategy),
        _ => None,
    });
    let rules = move || {
        let constraints = study.constraints.read();
        let rules = constraints.tested.len() + constraints.never_stub.len();
        let route = study.lab.route.get();
        let is_listed = route.tab == Tab::Order;
        let address = Route {
            tab: Tab::Order,
            ..route
        }
        .hash();
        let is_kept = !matches!(standing.get(), Optimality::BreaksRules(_));
        let title = format!(
            "{} your {}",
            if is_kept { "under" } else { "see" },
            count(rules, "rule")
        );
        (rules > 0 && !is_listed).then(|| view! { <a class="badge" href=address>{title}</a> })
    };
    view! {
        <span class="verdict" class:proved=move || standing.get() == Optimality::Proved role="status">{move || standing.get().to_string()}</span>
        {rules}
        <SearchControl strategy=Strategy::Optimal/>
        {move || other_strategy.get().map(|strategy| view! { <SearchControl strategy/> })}
    }
}

/// Shows nothing once the strategy has finished.
#[component]
pub fn SearchControl(strategy: Strategy) -> impl IntoView {
    let study = Study::get();
    let state = Memo::new(move |_| {
        study
            .run(strategy)
            .map_or(SearchState::Working, |run| run.state)
    });
    let progress = move || study.run(strategy).map_or(0.0, |run| run.progress);
    let go_on = move |reason| view! { <span class="search">{reason}<button on:click=move |_| study.ask(Question::Solve(strategy))>"Keep searching"</button></span> };
    move || match state.get() {
        SearchState::Finished => ().into_any(),
        SearchState::Paused => go_on("Stopped.").into_any(),
        SearchState::OutOfBudget => go_on("The work budget is used up.").into_any(),
        SearchState::Working => view! {
            <span class="search">
                "Searching"
                <progress aria-label="Share of the work budget used" value=progress></progress>
                <button on:click=move |_| study.ask(Question::Pause(strategy))>"Stop"</button>
            </span>
        }
        .into_any(),
    }
}

/// One line, for the top of a view.
#[component]
pub fn OrderSummary() -> impl IntoView {
    let study = Study::get();
    let summary = move || {
        let shown = study.shown.read();
        format!(
            "{} order: {}, cost {:.4}",
            // The verdict beside it says whether it is optimal.
            if shown.source == OrderSource::default() {
                "Best"
            } else {
                shown.source.title()
            },
            count(shown.plan.stubs.len(), "stub"),
            shown.plan.score.cost
        )
    };
    view! { <p class="summary"><strong>{summary}</strong><Verdict/></p> }
}
