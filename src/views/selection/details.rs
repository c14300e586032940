//! One test: why it was taken or dropped, and what the user can say of it.

use std::collections::BTreeSet;

use jarlab_engine::selecting::{SelectionConstraints, Status, TestIndex};
use jarlab_engine::wording::number;
use leptos::prelude::*;

use super::Focus;
use crate::widgets::{Check, breakable};

#[component]
pub(super) fn Details(focus: Focus) -> impl IntoView {
    move || focus.test.get().map(|test| details(focus, test))
}

fn details(focus: Focus, test: TestIndex) -> impl IntoView {
    let settings = focus.lab.selecting.settings;
    let ([calls, branches, blocks], status) =
        focus.with_test(test, |test| (test.summary, test.status));
    let figure = |value: f64| {
        if value.fract() == 0.0 && value < 4e9 {
            number(value as usize)
        } else {
            value.to_string()
        }
    };
    let standing = move || {
        let choice = focus.choice()?;
        let (rank, place) = (*choice.ranks.get(test.index())?, choice.place(test));
        let cluster = place.map(|place| {
            let show = move |_| focus.cluster.set(Some(place.cluster));
            view! { <button class="link" on:click=show>{format!("Cluster {}", place.cluster + 1)}</button> }
        });
        Some(view! {
            <p class="summary">
                <span class="badge" class:taken=rank.is_some()>{rank.map_or("Dropped".to_owned(), |rank| format!("Selected, number {}", rank + 1))}</span>
                {(status == Status::Failed).then(|| view! { <span class="badge stub">"fails"</span> })}
                {place.is_some_and(|place| place.is_outlier).then(|| view! { <span class="badge warning">"outlier"</span> })}
                {cluster}
            </p>
            <p>{focus.why(&choice, test)}</p>
            {place.filter(|_| rank.is_none()).map(|place| view! { <p class="stand-in">"Stand-in: "{focus.link(place.stand_in)}</p> })}
        })
    };
    let wish = move |label: &'static str,
                     list: fn(&mut SelectionConstraints) -> &mut BTreeSet<String>| {
        let checked =
            Signal::derive(move || list(&mut settings.get().constraints).contains(&focus.id(test)));
        let set = move |is_on: bool| {
            focus.lab.choose(|it| {
                let names = list(&mut it.selection.constraints);
                _ = if is_on {
                    names.insert(focus.id(test))
                } else {
                    names.remove(&focus.id(test))
                };
            })
        };
        view! { <Check label checked set/> }
    };
    view! {
        <div class="test-card" role="region" aria-label="Details of the test">
            <button class="close" aria-label="Close" on:click=move |_| focus.test.set(None)>"×"</button>
            <h2 class="name" title=focus.id(test)>{breakable(&focus.name(test))}</h2>
            {standing}
            <dl class="facts">
                <dt>"Function frequency"</dt><dd>{figure(calls)}</dd>
                <dt>"Branches taken"</dt><dd>{figure(branches)}</dd>
                <dt>"Block percentage"</dt><dd>{format!("{blocks:.2}%")}</dd>
            </dl>
            <div class="summary">
                {wish("Pin", |it| &mut it.pinned)}
                {wish("Exclude", |it| &mut it.excluded)}
                {wish("Reveals faults", |it| &mut it.marked)}
            </div>
        </div>
    }
}
