use jarlab_engine::compiling::libraries::ARCHIVE;
use jarlab_engine::file_sets::{chosen_names, describe_size, root_of};
use jarlab_engine::wording::count;
use jarlab_worker::{File, paths};
use jarlab_workflow::Project;
use jarlab_workflow::Source;
use leptos::prelude::*;

use crate::driver::driver;
use crate::shell::RepositoryButton;
use crate::state::Lab;
use crate::widgets::{TwoStepButton, breakable};

/// The files and folders that the user opened or added, each of which can be removed.
#[component]
pub fn ChosenFiles() -> impl IntoView {
    let lab = Lab::get();
    let files = Memo::new(move |_| {
        lab.opened.track();
        driver()
            .workflow()
            .project()
            .map(Project::files)
            .unwrap_or_default()
    });
    let inputs = Memo::new(move |_| chosen_inputs(&files.read()));
    let row = move |(name, files, bytes): (String, usize, f64)| {
        let facts = match files {
            1 => describe_size(bytes),
            _ => format!("{}, {}", count(files, "file"), describe_size(bytes)),
        };
        let title = breakable(&name);
        // A project without files is none. Deleting it is offered in the list of projects.
        let remove = (inputs.read().len() > 1).then(|| {
            view! { <TwoStepButton title="Remove" warning="Remove from the project" action=move || lab.open(Source::WithoutInput(name.clone()))/> }
        });
        view! { <li><span class="name">{title}</span><small>{facts}</small>{remove}</li> }
    };
    let libraries = move || {
        let facts = describe_size(
            files
                .read()
                .iter()
                .find(|it| it.path == ARCHIVE)?
                .contents
                .size() as f64,
        );
        Some(
            view! { <li><span class="name">"Libraries that the build names"</span><small>{facts}</small><RepositoryButton is_primary=false/></li> },
        )
    };
    view! { <ul class="chosen-files" aria-label="Files">{move || inputs.get().into_iter().map(row).collect_view()}{libraries}</ul> }
}

/// The files and folders as the user chose them, each with its number of files and of bytes.
fn chosen_inputs(files: &[File]) -> Vec<(String, usize, f64)> {
    let measure = |name: &str| {
        let own = files.iter().filter(|it| root_of(&it.path) == name);
        let bytes = own.clone().map(|it| it.contents.size() as f64).sum();
        let own = own.filter(|it| !it.path.ends_with('/'));
        (name.to_owned(), own.count(), bytes)
    };
    chosen_names(paths(files))
        .into_iter()
        .map(measure)
        .collect()
}
