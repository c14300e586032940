use jarlab_engine::assessment::importance_rank;
use jarlab_engine::graph::{ClassId, EdgeId};
use jarlab_engine::wording::number;
use leptos::prelude::*;

use super::{EdgeList, set_membership};
use crate::state::{GraphScope, Route, Study, Tab};
use crate::widgets::Check;

#[component]
pub fn ClassDetails(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let (lab, analysis) = (study.lab, study.analysis());
    let (graph, importance) = (
        &analysis.problem.graph,
        &analysis.problem.importance[class.index()],
    );
    let rank = importance_rank(&analysis.problem, class);
    let total = number(graph.classes().len());
    let in_graph = move |place: GraphScope| {
        move || {
            Route {
                tab: Tab::Graph,
                place: place.clone(),
                ..lab.route.get()
            }
            .hash()
        }
    };
    let cycle = analysis
        .problem
        .cyclic_components
        .iter()
        .position(|component| component.contains(&class));
    let dependencies: Vec<EdgeId> = graph.outgoing(class).collect();
    let clients: Vec<EdgeId> = graph
        .edge_ids()
        .filter(|&edge| graph.edge(edge).to == class)
        .collect();
    let name = study.name(class);
    let is_tested = Signal::derive(move || lab.settings.read().rules.tested.contains(&name));
    let set_tested = move |on| {
        lab.configure(|settings| set_membership(&mut settings.rules.tested, study.name(class), on))
    };
    view! {
        <h2 class="name">{study.simple_name(class)}</h2>
        <p class="muted name">{graph.class(class).package().to_owned()}</p>
        <p class="links">
            <a href=move || Route { tab: Tab::Class, ..lab.route.get() }.hash()>"Its page"</a>
            <a href=in_graph(GraphScope::Around(study.name(class)))>"Neighbours"</a>
            {cycle.map(|index| view! { <a href=in_graph(GraphScope::Cycle(index as u32))>"Its cycle"</a> })}
            <a href=move || Route { tab: Tab::Order, ..lab.route.get() }.hash()>"In the order"</a>
        </p>
        <dl class="facts">
            <dt>"Step"</dt><dd>{move || number(study.shown.read().step(class))}" of "{total.clone()}</dd>
            <dt>"Importance"</dt><dd>{format!("{:.3}, rank {}", importance.value, number(rank))}</dd>
            <dt>"Authority, hub"</dt><dd>{format!("{:.4}, {:.4}", importance.authority, importance.hub)}</dd>
            <dt>"Core, brokerage"</dt><dd>{format!("{}, {:.3}", importance.core, importance.brokerage)}</dd>
        </dl>
        <Check label="This class is already tested" checked=is_tested set=set_tested/>
        <h3>"Depends on "{number(dependencies.len())}</h3>
        <EdgeList edges=dependencies label=|study, edge| study.simple_name(study.edge(edge).to)/>
        <h3>"Used by "{number(clients.len())}</h3>
        <EdgeList edges=clients label=|study, edge| study.simple_name(study.edge(edge).from)/>
    }
}
