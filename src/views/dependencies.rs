//! The table of edges, with their evidence.

use jarlab_engine::graph::{Edge, EdgeId};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::classes::by_name;
use super::inspector::place_of;
use super::labels::{class_name, edge_title, stub_badge};
use crate::state::{Selection, Study};
use crate::widgets::{Check, Column, SearchBox, Table, matches_query};

#[component]
pub fn DependenciesView() -> impl IntoView {
    let study = Study::get();
    let (query, stubs_only) = (RwSignal::default(), RwSignal::new(false));
    let rows = Memo::new(move |_| {
        let (analysis, matches) = (
            study.analysis(),
            query.with(|query: &String| matches_query(query)),
        );
        let graph = &analysis.problem.graph;
        let is_match: Vec<bool> = graph
            .classes()
            .iter()
            .map(|class| matches(&class.name))
            .collect();
        let edges = if stubs_only.get() {
            study.shown.read().plan.stubs.clone()
        } else {
            graph.edge_ids().collect()
        };
        edges
            .into_iter()
            .filter(|&id| {
                is_match[graph.edge(id).from.index()] || is_match[graph.edge(id).to.index()]
            })
            .map(|id| id.0)
            .collect::<Vec<_>>()
    });
    let edge = move |row| study.edge(EdgeId(row));
    let counted = |title, value: fn(Edge) -> u32| {
        Column::number(title, 0, move |row| value(edge(row)).into())
    };
    let is_stub = move |row| study.shown.read().is_stub(EdgeId(row));
    let columns = vec![
        Column::new("From", move |row| class_name(study, edge(row).from)).sorted_by(by_name(study, move |row| edge(row).from)),
        Column::new("To", move |row| class_name(study, edge(row).to)).sorted_by(by_name(study, move |row| edge(row).to)),
        Column::new("Kind", move |row| edge(row).kind.name()).width(11).sorted_by(move |a, b| edge(b).kind.cmp(&edge(a).kind)),
        counted("A", |edge| edge.attributes).hint("Attributes: fields, parameters and results of the target's type, and its fields that are touched"),
        counted("M", |edge| edge.methods).hint("Methods and constructors of the target that are called"),
        Column::number("Cost", 4, move |row| study.cost(EdgeId(row))).hint("What a stub for this dependency costs"),
        Column::new("Stub", move |row| stub_badge(study, EdgeId(row))).width(7).sorted_by(move |a, b| is_stub(b).cmp(&is_stub(a))),
        Column::new("Evidence", move |row| move || first_evidence(study, EdgeId(row))),
    ];
    let selected = Signal::derive(move || match study.selection.get() {
        Some(Selection::Edge(edge)) => Some(edge.0),
        _ => None,
    });
    view! {
        <section class="view">
            <div class="toolbar">
                <SearchBox label="Filter by class" query/>
                <Check label="Stubs only" checked=stubs_only set=move |on| stubs_only.set(on)/>
                <span class="muted">{move || count(rows.read().len(), "dependency")}</span>
            </div>
            <Table label="Dependencies" columns rows sorted_by=5 selected select=move |row| study.select(Some(Selection::Edge(EdgeId(row))))/>
        </section>
    }
}

fn first_evidence(study: Study, edge: EdgeId) -> Option<String> {
    let explanation = study.explanation(edge)?;
    if let Some(origin) = explanation.origin {
        return Some(format!("through {}", edge_title(study, origin)));
    }
    let Some(evidence) = &explanation.evidence else {
        return Some("stated in the graph file".to_owned());
    };
    let (first, rest) = evidence.mentions.split_first()?;
    let more = match rest.len() {
        0 => String::new(),
        more => format!(", and {more} more"),
    };
    let first = format!("{} {} {}", first.how.name(), first.detail, place_of(first));
    Some(first.trim_end().to_owned() + &more)
}
