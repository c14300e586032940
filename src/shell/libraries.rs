//! The libraries that this browser remembers for the next project.

use jarlab_engine::file_sets::describe_size;
use jarlab_engine::gathering::{Library, libraries_among};
use jarlab_engine::wording::count;
use jarlab_workflow::Command;
use jarlab_workflow::Workflow;
use leptos::prelude::*;

use crate::state::{Lab, watch};
use crate::widgets::{TwoStepButton, breakable};

#[component]
pub fn RememberedLibraries() -> impl IntoView {
    let lab = Lab::get();
    let files = watch(Workflow::remembered_libraries);
    let libraries = Memo::new(move |_| libraries_among(&files.read()));
    let summary = move || {
        let jars = libraries.read().iter().filter(|it| it.has_jar).count();
        let bytes = files.read().iter().map(|it| it.1).sum();
        format!(
            "This browser remembers {}, in {}",
            count(jars, "library"),
            describe_size(bytes)
        )
    };
    let row = move |library: Library| {
        view! {
            <li>
                <span class="name">{breakable(&library.title)}</span>
                <small>{describe_size(library.bytes)}</small>
                <TwoStepButton title="Delete" warning="Delete for good" action=move || lab.send(Command::ForgetLibraries(library.paths.clone()))/>
            </li>
        }
    };
    let forget_all = move || {
        lab.send(Command::ForgetLibraries(
            files.get().into_iter().map(|it| it.0).collect(),
        ))
    };
    let is_open = RwSignal::new(false);
    view! {
        <Show when=move || !files.read().is_empty()>
            <details class="remembered" on:toggle=move |_| is_open.set(true)>
                <summary>{summary}</summary>
                <Show when=move || is_open.get()>
                    <p>
                        <span class="muted">"A project that needs them opens with no question. Each kept project has its own copies, so deleting these harms none."</span>
                        <TwoStepButton title="Delete all" warning="Delete all for good" action=forget_all/>
                    </p>
                    <ul class="chosen-files" aria-label="Remembered libraries">
                        <For each=move || libraries.get() key=|it| it.paths.clone() children=row/>
                    </ul>
                </Show>
            </details>
        </Show>
    }
}
