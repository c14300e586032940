use jarlab_engine::graph::{ClassId, EdgeId};
use jarlab_engine::wording::{count, number};
use leptos::prelude::*;

use crate::state::Study;
use crate::views::labels::class_link;
use crate::views::order::Stub;
use crate::widgets::growing_list;

#[component]
pub fn InTheOrder(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let analysis = study.analysis();
    let graph = &analysis.problem.graph;
    let neighbour = move |word: &'static str, distance: isize| {
        move || {
            let shown = study.shown.read();
            let other = *shown
                .plan
                .order
                .get(shown.step(class).checked_add_signed(distance - 1)?)?;
            Some(view! { <span>{word}" "{class_link(study, other)}"."</span> })
        }
    };
    let stubs = move |is_wanted: fn(ClassId, ClassId, ClassId) -> bool| {
        Memo::new(move |_| {
            let mut stubs = study.shown.read().plan.stubs.clone();
            stubs.retain(|&stub| is_wanted(class, study.edge(stub).from, study.edge(stub).to));
            stubs
        })
    };
    let (needed, replaced) = (
        stubs(|own, from, _| own == from),
        stubs(|own, _, to| own == to),
    );
    let client = move |&stub: &EdgeId| {
        let from = study.edge(stub).from;
        view! { <li>{class_link(study, from)}<small>{format!("tested at step {}", study.shown.read().step(from))}</small></li> }
    };
    let names = move |title: &'static str, classes: Vec<ClassId>| {
        (!classes.is_empty()).then(|| view! {
            <h3>{format!("{title} {}", number(classes.len()))}</h3>
            {growing_list("names-row", classes, move |&class| view! { <li>{class_link(study, class)}</li> })}
        })
    };
    let clients = graph.edges().iter().filter(|edge| edge.to == class);
    view! {
        <section class="card" aria-label="In the order">
            <h2>"In the order"</h2>
            <p class="names-row">{neighbour("It comes after", -1)}{neighbour("Next is", 1)}</p>
            <h3>{move || match needed.read().len() {
                0 => "It needs no stub".to_owned(),
                stubs => format!("It needs {}", count(stubs, "stub")),
            }}</h3>
            <For each=move || needed.get() key=|stub| *stub let:stub><Stub stub/></For>
            {move || Some(replaced.get()).filter(|it| !it.is_empty()).map(|stubs| view! {
                <h3>{format!("It replaces {}, in", count(stubs.len(), "stub"))}</h3>
                {growing_list("edges", stubs, client)}
            })}
            {names("Depends on", graph.outgoing(class).map(|edge| graph.edge(edge).to).collect())}
            {names("Used by", clients.map(|edge| edge.from).collect())}
        </section>
    }
}
