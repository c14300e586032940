//! The panel that answers "why?" for whatever is selected.

mod class;
mod edge;

use jarlab_engine::graph::EdgeId;
use jarlab_engine::wording::count;
use leptos::ev;
use leptos::prelude::*;

use super::labels::{edge_link, edge_title, stub_badge};
use crate::state::{Selection, Study, Tab};
use crate::widgets::{breakable, growing_list};
pub use edge::place_of;

#[component]
pub fn Inspector() -> impl IntoView {
    let study = Study::get();
    let is_open = move || study.bundle.read().is_some() || study.selection.get().is_some();
    let close = move || match study.lab.route.with_untracked(|route| route.tab) {
        Tab::Class => study.lab.navigate(|route| route.target = None),
        _ => study.select(None),
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && untrack(is_open) {
            close();
        }
    });
    on_cleanup(move || escape.remove());
    let content = move || match (study.bundle.get(), study.selection.get()) {
        (Some((title, edges)), _) => view! {
            <h2 class="name">{breakable(&title)}</h2>
            <p>{format!("{} between these packages", count(edges.len(), "dependency"))}</p>
            <EdgeList edges label=edge_title/>
        }
        .into_any(),
        (None, Some(Selection::Class(class))) => view! { <class::ClassDetails class/> }.into_any(),
        (None, Some(Selection::Edge(edge))) => view! { <edge::EdgeDetails edge/> }.into_any(),
        (None, None) => ().into_any(),
    };
    view! {
        <Show when=is_open>
            <aside class="inspector" aria-label="Details">
                <button class="close" aria-label="Close details" on:click=move |_| close()>"×"</button>
                {content}
            </aside>
        </Show>
    }
}

/// Stubs first, then by falling cost.
#[component]
fn EdgeList(edges: Vec<EdgeId>, label: fn(Study, EdgeId) -> String) -> impl IntoView {
    let study = Study::get();
    let sorted = Memo::new(move |_| {
        let (mut edges, shown) = (edges.clone(), study.shown.read());
        edges.sort_by(|&a, &b| {
            shown
                .is_stub(b)
                .cmp(&shown.is_stub(a))
                .then(study.cost(b).total_cmp(&study.cost(a)))
        });
        edges
    });
    let item = move |&edge: &EdgeId| {
        view! { <li>{edge_link(study, edge, label(study, edge))}{stub_badge(study, edge)}<small>{study.edge(edge).kind.name()}</small></li> }
    };
    move || growing_list("edges", sorted.get(), item)
}

fn set_membership<T: Ord>(set: &mut std::collections::BTreeSet<T>, item: T, is_member: bool) {
    if is_member {
        set.insert(item)
    } else {
        set.remove(&item)
    };
}
