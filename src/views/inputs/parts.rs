use std::sync::Arc;

use jarlab_engine::file_sets::shortened;
use jarlab_engine::wording::number;
use jarlab_engine::{Analysis, Part, Role};
use jarlab_workflow::Source;
use leptos::prelude::*;

use crate::state::Lab;
use crate::widgets::breakable;

/// The parts of the input, each with the role that it plays.
#[component]
pub fn Parts(analysis: Signal<Arc<Analysis>>) -> impl IntoView {
    let lab = Lab::get();
    let parts = Memo::new(move |_| {
        let mut parts = analysis.get().inputs.parts.clone();
        parts.sort_by_key(|part| Role::ALL.iter().position(|&role| role == part.role));
        parts
    });
    let row = move |part: Part| {
        let (name, inferred) = (StoredValue::new(part.name.clone()), part.role);
        let role = move || {
            // A role that needs another build goes back if that fails.
            lab.opening.is_under_way.track();

            lab.settings
                .read()
                .roles
                .get(&*name.read_value())
                .copied()
                .unwrap_or(inferred)
        };
        let choose = move |event| {
            if let Some(role) = Role::ALL
                .into_iter()
                .find(|role| role.name() == event_target_value(&event))
            {
                lab.open(Source::WithRole(name.get_value(), role));
            }
        };
        let option = move |choice: Role| view! { <option prop:selected=move || role() == choice>{choice.name()}</option> };
        view! {
            <tr>
                <td class="name" title=part.name.clone()>{breakable(&shortened(&part.name))}</td>
                <td><select aria-label=format!("Role of {}", part.name) on:change=choose>{Role::ALL.map(option)}</select></td>
                <td class="muted">{move || if role() == inferred { shortened(&part.reason) } else { "your choice".to_owned() }}</td>
                <td class="number" data-title="Class files">{number(part.classes as usize)}</td>
                <td class="number" data-title="Sources">{number(part.sources as usize)}</td>
            </tr>
        }
    };
    view! {
        <Show when=move || !parts.read().is_empty()>
            <div class="bounded">
                <table class="plain parts">
                    <thead><tr><th>"Part"</th><th>"Taken as"</th><th>"Why"</th><th class="number">"Class files"</th><th class="number">"Sources"</th></tr></thead>
                    <tbody>{move || parts.get().into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </Show>
    }
}
