//! The projects that this browser keeps.

use jarlab_engine::file_sets::describe_size;
use jarlab_store::{Entry, FORMAT};
use jarlab_workflow::{Command, Source};
use js_sys::{Array, Date, Intl, Object, Reflect};
use leptos::html::{Button, Input};
use leptos::prelude::*;

use super::libraries::RememberedLibraries;
use crate::state::{Lab, Listed};
use crate::widgets::TwoStepButton;

#[component]
pub fn ProjectsView() -> impl IntoView {
    view! {
        <section class="view scrolls projects">
            <div class="answer"><h1>"Your projects"</h1></div>
            <p class="muted">
                "They are kept in this browser, with their files, settings, marks and results. Save one as a file to back it up, or to open it on another machine."
            </p>
            <ProjectList/>
            <RememberedLibraries/>
        </section>
    }
}

#[component]
pub fn ProjectList() -> impl IntoView {
    let lab = Lab::get();
    let projects = Memo::new(move |_| lab.shelf.read().projects.clone());
    let ids = move || projects.get().into_iter().map(|it| it.entry.id);
    let row = move |id: String| {
        let project = Memo::new(move |_| {
            projects
                .read()
                .iter()
                .find(|it| it.entry.id == id)
                .cloned()
                .unwrap_or_default()
        });
        view! { <Row project/> }
    };
    view! { <ul class="project-list" aria-label="Your projects"><For each=ids key=String::clone children=row/></ul> }
}

#[component]
fn Row(project: Memo<Listed>) -> impl IntoView {
    let lab = Lab::get();
    let id = move || project.get_untracked().entry.id;
    let (is_renaming, rename_button) = (RwSignal::new(false), NodeRef::<Button>::new());
    let is_earlier = move || {
        let (shelf, id) = (lab.shelf.read(), Some(project.get().entry.id));
        shelf.projects.iter().any(|it| it.entry.earlier == id)
    };
    let renamed = move |title: Option<String>| {
        if let Some(title) = title.filter(|it| *it != project.read_untracked().entry.title) {
            lab.send(Command::Rename(id(), title));
        }
        is_renaming.set(false);
    };
    let name = move || {
        match is_renaming.get() {
        true => view! { <NameField title=project.get_untracked().entry.title done=renamed next=rename_button/> }.into_any(),
        false => view! { <button class="link name" on:click=move |_| lab.open(Source::Stored(id()))>{move || project.get().entry.title}</button> }.into_any(),
    }
    };
    let badges = move || {
        let project = project.get();
        let badges = [
            (project.is_open, "badge", "open"),
            (is_earlier(), "badge", "earlier build"),
            (
                !project.is_saved,
                "badge warning",
                "not saved: only in this tab",
            ),
            (
                project.entry.format > FORMAT,
                "badge warning",
                "from a newer version",
            ),
        ];
        badges.map(|(applies, class, text)| {
            applies.then(|| view! { <span class=class>{text}</span> })
        })
    };
    view! {
        <li>
            <div>
                <p class="badges">{name}{badges}</p>
                <small>{move || facts(&project.read().entry)}</small>
            </div>
            <button node_ref=rename_button on:click=move |_| is_renaming.set(true)>"Rename"</button>
            <button on:click=move |_| lab.send(Command::Pack(Some(id())))>"Save as a file"</button>
            <TwoStepButton title="Delete" warning="Delete for good" action=move || lab.send(Command::Delete(id()))/>
        </li>
    }
}

/// Enter, or leaving it, gives the new name. Escape, or an empty one, gives none. Both keys put the focus on `next`.
#[component]
fn NameField(
    title: String,
    done: impl Fn(Option<String>) + Copy + 'static,
    next: NodeRef<Button>,
) -> impl IntoView {
    let (node, is_cancelled) = (NodeRef::<Input>::new(), StoredValue::new(false));
    Effect::new(move || {
        if let Some(input) = node.get() {
            _ = input.focus();
            input.select();
        }
    });
    let key = move |event: web_sys::KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | "Escape") && !event.is_composing() {
            event.prevent_default();
            is_cancelled.set_value(event.key() == "Escape");
            _ = next.get_untracked().map(|button| button.focus());
        }
    };
    let leave = move |event| {
        // A field that is being removed loses the focus too.
        if let Some(is_cancelled) = is_cancelled.try_get_value() {
            let title = event_target_value(&event).trim().to_owned();
            done(Some(title).filter(|it| !it.is_empty() && !is_cancelled));
        }
    };
    view! { <input node_ref=node type="text" aria-label="Name of the project" maxlength="200" value=title on:keydown=key on:blur=leave/> }
}

/// What tells a project from others of its name: its files, its results, its size and its date.
pub fn facts(project: &Entry) -> String {
    let files = Some(project.opened_from.clone());
    let files = files.filter(|it| !it.is_empty() && *it != project.title);
    let others = [
        project.summary.clone(),
        describe_size(project.bytes),
        moment(project.changed).replace(' ', "\u{a0}"),
    ];
    Vec::from_iter(files.into_iter().chain(others)).join(" · ")
}

/// In the user's own language and time zone.
fn moment(milliseconds: f64) -> String {
    let options = Object::new();
    for (key, style) in [("dateStyle", "medium"), ("timeStyle", "short")] {
        _ = Reflect::set(&options, &key.into(), &style.into());
    }
    let format = Intl::DateTimeFormat::new(&Array::new(), &options).format();
    let text = format.call1(&options, &Date::new(&milliseconds.into()));
    text.ok()
        .and_then(|text| text.as_string())
        .unwrap_or_default()
}
