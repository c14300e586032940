//! What else decides a selection.

use std::collections::BTreeSet;

use jarlab_engine::selecting::Wishes;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::Check;

const TESTS_HINT: &str = "One to a line: a test’s id, class#method for all its rows, or a class.";

#[component]
pub(super) fn Choices() -> impl IntoView {
    let settings = Lab::get().selecting.settings;
    let names = move |title: &'static str,
                      hint: &'static str,
                      list: fn(&mut Wishes) -> &mut BTreeSet<String>| {
        let text = Vec::from_iter(list(&mut settings.get_untracked().wishes).clone()).join("\n");
        let change = move |event| {
            let text = event_target_value(&event);
            *list(&mut settings.write().wishes) = text
                .lines()
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect();
        };
        view! {
            <label class="field">
                <strong>{title}</strong>
                <textarea rows="3" spellcheck="false" prop:value=text on:change=change></textarea>
                <small>{hint}</small>
            </label>
        }
    };
    let clusters = move || {
        settings
            .read()
            .clusters
            .map(|k| k.to_string())
            .unwrap_or_default()
    };
    let choose_clusters = move |event| {
        settings.write().clusters = event_target_value(&event)
            .parse::<f64>()
            .ok()
            .map(|k| (k as u32).max(1))
    };
    let choose_seed = move |event| {
        settings.write().seed = event_target_value(&event)
            .parse::<f64>()
            .map_or(0, |seed| (seed as u32).into())
    };
    view! {
        <div class="columns scrolls whole">
            <div>
                {names("Changed classes", "One to a line: a class, a package or a source file’s path. The tests that reach them come first.", |it| &mut it.changed)}
                <label class="field">
                    <strong>"Clusters (k)"</strong>
                    <input type="number" min="1" placeholder="auto" prop:value=clusters on:change=choose_clusters/>
                    <small>"If it is empty, k follows from the budget, or from the data when all coverage is kept."</small>
                </label>
                <label class="field">
                    <strong>"Seed"</strong>
                    <input type="number" min="0" prop:value=move || settings.read().seed.to_string() on:change=choose_seed/>
                </label>
                <Check label="Use the kill matrix" checked=Signal::derive(move || settings.read().wishes.use_kills) set=move |is_on| settings.write().wishes.use_kills = is_on/>
                <small>"The clustering methods then see half of the killed mutants, and every method is scored on the other half."</small>
            </div>
            <div>
                {names("Pinned tests", TESTS_HINT, |it| &mut it.pinned)}
                {names("Excluded tests", TESTS_HINT, |it| &mut it.excluded)}
                {names("Fault-revealing tests", "Tests that have found faults before. Failing tests count anyway.", |it| &mut it.marked)}
            </div>
        </div>
    }
}
