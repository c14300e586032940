use std::sync::Arc;

use jarlab_engine::Analysis;
use jarlab_engine::wording::count;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::{Check, SearchBox, growing_list, matches_query};

/// The application's packages, each of which can be left out of the graph.
#[component]
pub fn Packages(analysis: Signal<Arc<Analysis>>) -> impl IntoView {
    let lab = Lab::get();
    let query = RwSignal::new(String::new());
    let listed = Memo::new(move |_| {
        let matches = matches_query(&query.read());
        analysis
            .get()
            .inputs
            .packages
            .iter()
            .filter(|(name, _)| matches(name))
            .cloned()
            .collect::<Vec<_>>()
    });
    let include = move |names: Vec<String>, included: bool| {
        lab.configure(|settings| match included {
            true => names
                .iter()
                .for_each(|name| _ = settings.excluded_packages.remove(name)),
            false => settings.excluded_packages.extend(names),
        });
    };
    let include_listed = move |included| {
        move |_| {
            include(
                listed.get().into_iter().map(|(name, _)| name).collect(),
                included,
            )
        }
    };
    let item = move |(name, classes): &(String, u32)| {
        let label = if name.is_empty() {
            "(unnamed package)".to_owned()
        } else {
            name.clone()
        };
        let name = StoredValue::new(name.clone());
        let checked = Signal::derive(move || {
            !lab.settings
                .read()
                .excluded_packages
                .contains(&*name.read_value())
        });
        view! { <li><Check label checked set=move |on| include(vec![name.get_value()], on)/><small>{count(*classes as usize, "class")}</small></li> }
    };
    view! {
        <div>
            <h2>"Packages in the graph"</h2>
            <div class="toolbar">
                <SearchBox label="Filter packages" query/>
                <button on:click=include_listed(true)>"Include these"</button>
                <button on:click=include_listed(false)>"Leave these out"</button>
            </div>
            <div class="bounded">{move || growing_list("edges", listed.get(), item)}</div>
        </div>
    }
}
