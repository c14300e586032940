//! What else decides a selection.

use std::collections::BTreeSet;

use jarlab_engine::selecting::SelectionConstraints;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::{Check, Entry, Field, whole_number};

const TESTS_HINT: &str =
    "One to a line: a test by any name that the page shows, a method for all its rows, or a class.";

#[component]
pub(super) fn Choices() -> impl IntoView {
    let lab = Lab::get();
    let settings = lab.selecting.settings;
    let names =
        move |title: &'static str,
              hint: &'static str,
              list: fn(&mut SelectionConstraints) -> &mut BTreeSet<String>| {
            let value = Signal::derive(move || {
                Vec::from_iter(std::mem::take(list(&mut settings.get().constraints))).join("\n")
            });
            let apply = move |text: &str| {
                let names = text.lines().map(str::trim).filter(|name| !name.is_empty());
                lab.choose(|it| {
                    *list(&mut it.selection.constraints) = names.map(str::to_owned).collect()
                });
                Ok(())
            };
            view! { <Field title hint entry=Entry::Lines(3) value apply/> }
        };
    let clusters = Signal::derive(move || {
        let clusters = settings.read().clusters;
        clusters.map(|k| k.to_string()).unwrap_or_default()
    });
    let choose_clusters = move |text: &str| {
        let clusters = (!text.is_empty())
            .then(|| whole_number(text, 1))
            .transpose()?;
        lab.choose(|it| it.selection.clusters = clusters);
        Ok(())
    };
    let seed = Signal::derive(move || settings.read().seed.to_string());
    let choose_seed = move |text: &str| {
        whole_number(text, 0).map(|seed| lab.choose(|it| it.selection.seed = seed.into()))
    };
    view! {
        <div class="columns scrolls whole">
            <div>
                {names("Changed classes", "One to a line: a class, a package or a source file’s path. The tests that reach them come first.", |it| &mut it.changed)}
                <Field
                    title="Clusters (k)" entry=Entry::Number value=clusters apply=choose_clusters
                    hint="If it is empty, k follows from the budget, or from the data when all coverage is kept."
                />
                <Field title="Seed" entry=Entry::Number value=seed apply=choose_seed/>
                <Check label="Use the kill matrix" checked=Signal::derive(move || settings.read().constraints.use_kills) set=move |is_on| lab.choose(|it| it.selection.constraints.use_kills = is_on)/>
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
