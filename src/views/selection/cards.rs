//! A card for each cluster, the largest first.

use jarlab_engine::selecting::{FunctionId, HUES, SelectionOutcome, TestIndex};
use jarlab_engine::wording::{count, number, simple_name};
use leptos::prelude::*;

use super::Focus;
use crate::widgets::{breakable, growing_list};

#[component]
pub(super) fn Cards(focus: Focus) -> impl IntoView {
    move || {
        let choice = focus.choice()?;
        let order: Vec<_> = choice
            .by_size()
            .into_iter()
            .zip((0..HUES).cycle())
            .collect();
        let title = count(order.len(), "cluster");
        let remark = (choice.steps == 0).then(|| view! { <small>"K-means had no part in this selection. Each cluster is a selected test with those nearest to it."</small> });
        let shown = choice.clone();
        Some(view! {
            <h2>{title}</h2>
            {remark}
            {growing_list("cluster-cards", order, move |&(index, hue)| card(focus, &shown, index, hue))}
        })
    }
}

fn card(focus: Focus, choice: &SelectionOutcome, index: u32, hue: u32) -> impl IntoView + use<> {
    let cluster = &choice.explanation.clusters[index as usize];
    let (mut members, dropped): (Vec<TestIndex>, Vec<TestIndex>) = cluster
        .members
        .iter()
        .partition(|&&test| choice.pick(test).is_some());
    let selected = members.len();
    members.extend(dropped);
    let is_open = Memo::new(move |_| focus.cluster.get() == Some(index));
    let function = |function: &FunctionId| {
        let function = &focus.roster.read_value().functions[function.0 as usize];
        let class = simple_name(&function.class);
        view! { <li><code title=function.class.clone()>{breakable(&format!("{class}.{}", function.signature))}</code></li> }
    };
    let member = move |&(place, test): &(usize, TestIndex)| view! { <li>{focus.link(test)}{(place < selected).then(|| view! { <span class="badge">"selected"</span> })}</li> };
    let members = move || {
        is_open.get().then(|| {
            growing_list(
                "cluster-tests",
                members.iter().copied().enumerate().collect(),
                member,
            )
        })
    };
    view! {
        <li class=format!("hue-{hue}")>
            <p class="summary">
                <button class="link" aria-expanded=move || is_open.get().to_string() on:click=move |_| focus.cluster.set((!is_open.get_untracked()).then_some(index))>
                    {format!("Cluster {}", index + 1)}
                </button>
                <small>{format!("{}, {} selected", count(cluster.members.len(), "test"), number(selected))}</small>
                {cluster.favour.reveals_faults.then(|| view! { <span class="badge warning">"reveals faults"</span> })}
                {cluster.favour.has_unusual_size.then(|| view! { <span class="badge">"unusual size"</span> })}
            </p>
            <ul aria-label="Typical methods">{cluster.typical.iter().map(function).collect_view()}</ul>
            {members}
        </li>
    }
}
