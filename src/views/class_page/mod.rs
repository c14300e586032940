//! One class through all the methods: its place in the order, its stubs, its tests and its mutants.

mod order;
mod results;
mod source;

use jarlab_engine::assessment::{Measure, importance_rank};
use jarlab_engine::graph::ClassId;
use jarlab_engine::wording::{count, number, percent};
use leptos::prelude::*;

use super::graph::ClassFinder;
use super::labels::class_link;
use crate::state::{GraphScope, Route, Selection, Study, Tab, TestPane};

const SUGGESTED: usize = 8;

#[component]
pub fn ClassPage() -> impl IntoView {
    let study = Study::get();
    let class = Memo::new(move |_| {
        study.selection.get().map(|selection| match selection {
            Selection::Class(class) => class,
            Selection::Edge(edge) => study.edge(edge).from,
        })
    });
    let title = move || {
        let package = class.get().map(|it| {
            study
                .analysis()
                .problem
                .graph
                .class(it)
                .package()
                .to_owned()
        });
        view! {
            <h1>{class.get().map_or("Choose a class".to_owned(), |it| study.simple_name(it))}</h1>
            <span class="muted name">{package}</span>
        }
    };
    let content = move || {
        match class.get() {
        Some(class) => view! {
            <Figures class/>
            <source::ItsSource class/>
            <div class="cards"><order::InTheOrder class/><results::ItsMutants class/><results::ItsTests class/></div>
        }
        .into_any(),
        None => view! { <MostImportant/> }.into_any(),
    }
    };
    view! {
        <section class="view scrolls class-page">
            <div class="answer">{title}<ClassFinder/></div>
            {content}
        </section>
    }
}

#[component]
fn MostImportant() -> impl IntoView {
    let study = Study::get();
    let problem = &study.analysis().problem;
    let mut classes: Vec<_> = problem.graph.class_ids().collect();
    classes.sort_by(|a, b| {
        problem.importance[b.index()]
            .value
            .total_cmp(&problem.importance[a.index()].value)
    });
    let links = classes
        .into_iter()
        .take(SUGGESTED)
        .map(|class| view! { <li>{class_link(study, class)}</li> });
    view! {
        <p class="muted">"Each class has a page with its place in the order, its stubs, its tests and its mutants. These are the most important:"</p>
        <ul class="names-row">{links.collect_view()}</ul>
    }
}

#[component]
fn Figures(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let (lab, analysis) = (study.lab, study.analysis());
    let figure = move |title: &'static str,
                       change: Box<dyn Fn(&mut Route) + Send + Sync>,
                       fill: Signal<(String, String)>| {
        let address = move || {
            let mut route = Route {
                target: None,
                ..lab.route.get()
            };
            change(&mut route);
            route.hash()
        };
        view! { <a class="figure" href=address><span>{title}</span><strong>{move || fill.get().0}</strong><small>{move || fill.get().1}</small></a> }
    };
    let classes = count(analysis.problem.graph.classes().len(), "class");
    let rank = format!(
        "number {} of {classes}",
        number(importance_rank(&analysis.problem, class))
    );
    let importance = (
        format!("{:.3}", analysis.problem.importance[class.index()].value),
        rank,
    );
    let step = Signal::derive(move || {
        (
            number(study.shown.read().step(class)),
            format!("of {classes}"),
        )
    });
    let measured = move |measure: Measure| {
        Signal::derive(move || {
            let assessment = study.assessment.get();
            let figures = assessment.classes[class.index()];
            let (ratio, noun, verb) = match measure {
                Measure::Coverage => (figures.covered().0, figures.covered().1, "run"),
                Measure::Adequacy => (figures.ratio(measure), "mutant", "killed"),
            };
            match ratio.share() {
                Some(share) => (
                    percent(share),
                    format!(
                        "{} of {} {verb}",
                        number(ratio.covered as usize),
                        count(ratio.total as usize, noun)
                    ),
                ),
                None if assessment.measures.contains(&measure) => {
                    ("–".to_owned(), "it has nothing to measure".to_owned())
                }
                None => ("–".to_owned(), "not measured yet".to_owned()),
            }
        })
    };
    view! {
        <div class="figures">
            {figure("Step", Box::new(|route| route.tab = Tab::Order), step)}
            {figure("Importance", Box::new(move |route| (route.tab, route.place) = (Tab::Graph, GraphScope::Around(study.name(class)))), importance.into())}
            {figure("Coverage", Box::new(|route| (route.tab, route.test_pane) = (Tab::Tests, TestPane::Coverage)), measured(Measure::Coverage))}
            {figure("Adequacy", Box::new(|route| (route.tab, route.pane) = (Tab::Mutants, crate::state::MutantPane::Classes)), measured(Measure::Adequacy))}
        </div>
    }
}
