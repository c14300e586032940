//! The selection for each build tool, with what that will really run, and the tables.

use jarlab_engine::selecting::{Export, Filter, Request, TestIndex};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::Focus;
use crate::widgets::growing_list;

#[component]
pub(super) fn Exports(focus: Focus) -> impl IntoView {
    let lab = focus.lab;
    Effect::new(move || {
        lab.selecting.choice.track();
        lab.ask_selector(Request::Filters);
    });
    let save = move |title: String, export: Export| {
        let is_unready = move || {
            export != Export::Profiles
                && (focus.choice().is_none() || lab.selecting.is_working.get())
        };
        view! { <button disabled=is_unready on:click=move |_| lab.ask_selector(Request::Export(export))>{title}</button> }
    };
    let tests = move |remark: &str, tests: &[TestIndex]| {
        let list = || {
            growing_list(
                "mentions",
                tests.to_vec(),
                move |&test| view! { <li><code>{focus.id(test)}</code></li> },
            )
        };
        (!tests.is_empty()).then(|| view! { <details><summary>{format!("{} {remark}", count(tests.len(), "test"))}</summary>{list()}</details> })
    };
    let filter = move |filter: &Filter| {
        view! {
            <div role="region" aria-label=filter.tool.title()>
                <h2>{filter.tool.title()}</h2>
                <p>{filter.summary()}</p>
                {tests("that it also runs", &filter.extra)}
                {tests("that it leaves out", &filter.unreachable)}
                <textarea readonly rows="4" wrap="off" aria-label=filter.tool.file_name() prop:value=filter.text.clone()></textarea>
                <p class="summary">{save(format!("Save {}", filter.tool.file_name()), Export::Filter(filter.tool))}<code>{filter.tool.command()}</code></p>
            </div>
        }
    };
    view! {
        <div class="columns scrolls whole">
            {move || lab.selecting.filters.get().unwrap_or_default().iter().map(filter).collect_view()}
            <div>
                <h2>"Tables"</h2>
                <p>"The selection has every test, in order, with its reason or its stand-in. The profiles can be opened again without the project."</p>
                <p class="summary">{save("Save selection.csv".to_owned(), Export::Selection)}{save("Save profiles.csv".to_owned(), Export::Profiles)}</p>
            </div>
        </div>
    }
}
