//! Asks whose some files are, before they take anything over from a kept project.

use jarlab_engine::file_sets::describe_chosen;
use jarlab_store::Entry;
use jarlab_worker::File;
use jarlab_workflow::Source;
use leptos::html::Dialog;
use leptos::prelude::*;

use super::projects::facts;
use crate::state::{Lab, Question};

#[component]
pub fn WhoseFiles() -> impl IntoView {
    let lab = Lab::get();
    move || lab.opening.question.get().map(|it| dialog(lab, it))
}

fn dialog(lab: Lab, Question { chosen, projects }: Question) -> impl IntoView {
    let node = NodeRef::<Dialog>::new();
    Effect::new(move || _ = node.get().map(|dialog| dialog.show_modal()));
    let names = describe_chosen(chosen.files.iter().map(File::path));
    let chosen = StoredValue::new_local(chosen);
    let earlier = RwSignal::new(projects[0].id.clone());
    let has_choice = projects.len() > 1;
    let option = move |(index, project): (usize, &Entry)| {
        let id = project.id.clone();
        let radio = view! { <input type="radio" name="earlier" checked=index == 0 on:change=move |_| earlier.set(id.clone())/> };
        view! {
            <li>
                <label class="check">
                    {has_choice.then_some(radio)}
                    <span><strong>{project.title.clone()}</strong><small>{facts(project)}</small></span>
                </label>
            </li>
        }
    };
    let kept = match has_choice {
        true => "these projects of yours",
        false => "this project of yours",
    };
    view! {
        <dialog node_ref=node class="question" aria-labelledby="question-title" on:cancel=move |_: web_sys::Event| lab.cancel_opening()>
            <h2 id="question-title">"A new build, or another project?"</h2>
            <p>"You opened "<strong>{names}</strong>{format!(", which is much like {kept}:")}</p>
            <ul class="project-list">{projects.iter().enumerate().map(option).collect_view()}</ul>
            <div class="answers">
                <button class="primary" on:click=move |_| lab.open(Source::BuildOf(earlier.get_untracked(), chosen.get_value()))>"Open as a new build"</button>
                <p>"It takes over the settings, the marks and the edited tests, and any files that you did not open again."</p>
                <button class="primary" autofocus on:click=move |_| lab.open(Source::Separate(chosen.get_value()))>"Start a separate project"</button>
                <p>"It takes over nothing. Choose this for someone else’s work."</p>
                <button on:click=move |_| lab.cancel_opening()>"Cancel"</button>
                <p class="muted">"Whatever you choose, no project is deleted."</p>
            </div>
        </dialog>
    }
}
