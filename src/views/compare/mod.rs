//! The strategies, and the user's own order, side by side.

mod charts;

use jarlab_engine::planning::{Plan, Strategy};
use jarlab_engine::wording::number;
use leptos::prelude::*;

use super::verdict::SearchControl;
use crate::state::{OrderSource, Study};
use charts::{ImportanceChart, LearningCurve};

#[component]
pub fn CompareView() -> impl IntoView {
    let study = Study::get();
    Effect::new(move || {
        Strategy::ALL
            .into_iter()
            .for_each(|strategy| study.need(strategy))
    });
    let sources: Vec<OrderSource> = OrderSource::all()
        .filter(|&source| source != OrderSource::Own || study.own_plan.read_untracked().is_some())
        .collect();
    let row = |title: &'static str, cell: &dyn Fn(OrderSource) -> AnyView| {
        view! { <tr><th scope="row">{title}</th>{sources.iter().map(|&source| view! { <td>{cell(source)}</td> }).collect_view()}</tr> }
    };
    let measure = |title, text: fn(Study, &Plan) -> String| {
        row(title, &|source| {
            (move || {
                study
                    .plan_of(source)
                    .map_or("…".to_owned(), |plan| text(study, &plan))
            })
            .into_any()
        })
    };
    let time = |source| {
        match source {
        OrderSource::Own => ().into_any(),
        OrderSource::Strategy(strategy) => view! { {move || study.run(strategy).map(|run| duration(run.seconds))}" "<SearchControl strategy/> }.into_any(),
    }
    };
    let heading = |&source: &OrderSource| {
        let is_shown = move || study.lab.route.read().order == source;
        view! {
            <th scope="col">
                <label class="check">
                    <input type="radio" name="shown" prop:checked=is_shown on:change=move |_| study.lab.navigate(|route| route.order = source)/>
                    {source.title()}
                </label>
                <small>{about(source)}</small>
            </th>
        }
    };
    view! {
        <section class="view scrolls">
            <table class="plain comparison">
                <thead><tr><td></td>{sources.iter().map(heading).collect_view()}</tr></thead>
                <tbody>
                    {measure("Cost", |_, plan| format!("{:.4}", plan.score.cost))}
                    {measure("Gap", |study, plan| study.standing(plan).to_string())}
                    {measure("Specific stubs (dependencies)", |_, plan| number(plan.score.specific_stubs as usize))}
                    {measure("Generic stubs (classes)", |_, plan| number(plan.score.generic_stubs as usize))}
                    {measure("Inheritance, aggregation stubs", |_, plan| format!("{}, {}", plan.score.inheritance_stubs, plan.score.aggregation_stubs))}
                    {measure("Attributes to fake", |_, plan| number(plan.score.attributes as usize))}
                    {measure("Methods to fake", |_, plan| number(plan.score.methods as usize))}
                    {row("Time", &time)}
                </tbody>
            </table>
            <div class="charts"><ImportanceChart/><LearningCurve/></div>
        </section>
    }
}

fn about(source: OrderSource) -> &'static str {
    match source {
        OrderSource::Strategy(Strategy::Optimal) => "Exact, with a lower bound as proof",
        OrderSource::Strategy(Strategy::Importance) => "Breaks cycles one edge at a time",
        OrderSource::Strategy(Strategy::QLearning) => "Learns by trying whole orders",
        OrderSource::Own => "As you arranged it",
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{:.0} ms", (seconds * 1000.0).max(1.0))
    } else {
        format!("{seconds:.1} s")
    }
}
