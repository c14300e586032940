//! The operators, each with a sentence and an example, and the choice among them.

use jarlab_engine::mutating::{Family, Operator};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::Check;

pub fn explanation(operator: Operator) -> impl IntoView {
    let description = operator.description();
    let [before, after] = description.example;
    let after = match after {
        "" => "nothing".into_any(),
        _ => view! { <code>{after}</code> }.into_any(),
    };
    view! { <small class="explanation">{description.sentence}" "<span><code>{before}</code>" → "{after}</span></small> }
}

#[component]
pub fn FamilyChoice(family: Family) -> impl IntoView {
    let lab = Lab::get();
    let is_on = move |operator: Operator| lab.mutants.settings.read().operators.contains(&operator);
    let switch = move |operators: Vec<Operator>, is_on: bool| {
        lab.choose(|choices| {
            let settings = &mut choices.mutants;
            settings.operators.retain(|it| !operators.contains(it));
            settings
                .operators
                .extend(operators.into_iter().filter(|_| is_on));
            settings.operators.sort();
        })
    };
    let chosen = move || family.operators().filter(|&it| is_on(it)).count();
    let summary = move || {
        format!(
            "{} of {}",
            chosen(),
            count(family.operators().count(), "operator")
        )
    };
    let item = move |operator: Operator| {
        view! {
            <li>
                <Check label=operator.title() checked=Signal::derive(move || is_on(operator)) set=move |is_on| switch(vec![operator], is_on)/>
                {explanation(operator)}
            </li>
        }
    };
    view! {
        <div class="family">
            <Check label=family.title() checked=Signal::derive(move || chosen() > 0) set=move |is_on| switch(family.operators().collect(), is_on)/>
            <details open=family == Family::Members>
                <summary>{summary}</summary>
                <ul>{family.operators().map(item).collect_view()}</ul>
            </details>
        </div>
    }
}
