use jarlab_engine::keeping::describe_size;
use jarlab_engine::wording::count;
use leptos::prelude::*;

use crate::shell::RepositoryButton;
use crate::state::Lab;
use crate::widgets::{TwoStepButton, breakable};

/// The files and folders that the user opened or added, each of which can be removed.
#[component]
pub fn ChosenFiles() -> impl IntoView {
    let lab = Lab::get();
    let inputs = Memo::new(move |_| lab.chosen_inputs());
    let row = move |(name, files, bytes): (String, usize, f64)| {
        let facts = match files {
            1 => describe_size(bytes),
            _ => format!("{}, {}", count(files, "file"), describe_size(bytes)),
        };
        let title = breakable(&name);
        // A project without files is none. Deleting it is offered in the list of projects.
        let remove = (inputs.read().len() > 1).then(|| {
            view! { <TwoStepButton title="Remove" warning="Remove from the project" action=move || lab.remove_input(name.clone())/> }
        });
        view! { <li><span class="name">{title}</span><small>{facts}</small>{remove}</li> }
    };
    let libraries = move || {
        let facts = describe_size(lab.size_of_libraries()?);
        Some(
            view! { <li><span class="name">"Libraries that the build names"</span><small>{facts}</small><RepositoryButton is_primary=false/></li> },
        )
    };
    view! { <ul class="chosen-files" aria-label="Files">{move || inputs.get().into_iter().map(row).collect_view()}{libraries}</ul> }
}
