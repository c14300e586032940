//! The projects that this browser keeps.

use jarlab_engine::keeping::FORMAT;
use js_sys::{Array, Date, Intl, Object, Reflect};
use leptos::prelude::*;

use crate::state::{Lab, Listed};

#[component]
pub fn ProjectsView() -> impl IntoView {
    view! {
        <section class="view scrolls projects">
            <div class="answer"><h1>"Your projects"</h1></div>
            <p class="muted">
                "They are kept in this browser, with their files, settings, marks and results. Save one as a file to back it up, or to open it on another machine."
            </p>
            <ProjectList/>
        </section>
    }
}

#[component]
pub fn ProjectList() -> impl IntoView {
    let lab = Lab::get();
    let projects = Memo::new(move |_| lab.keeper.shelf.read().projects.clone());
    let ids = move || projects.get().into_iter().map(|it| it.id);
    let row = move |id: String| {
        let project = Memo::new(move |_| {
            projects
                .read()
                .iter()
                .find(|it| it.id == id)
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
    let is_doomed = RwSignal::new(false);
    let id = move || project.get_untracked().id;
    let facts = move || {
        let project = project.get();
        format!(
            "{} · {:.1} MB · {}",
            project.summary,
            (project.bytes / 1e6).max(0.1),
            moment(project.changed)
        )
    };
    let badges = move || {
        let project = project.get();
        let badges = [
            (project.is_open, "badge", "open"),
            (
                !project.is_saved,
                "badge warning",
                "not saved: only in this tab",
            ),
            (
                project.format > FORMAT,
                "badge warning",
                "from a newer version",
            ),
        ];
        badges.map(|(applies, class, text)| {
            applies.then(|| view! { <span class=class>{text}</span> })
        })
    };
    // One button for both steps, so that it keeps the keyboard's focus. The second click of a double one does not count.
    let delete = move |event: web_sys::MouseEvent| {
        if event.detail() < 2 && std::mem::replace(&mut *is_doomed.write(), true) {
            lab.delete_project(project.get_untracked());
        }
    };
    view! {
        <li>
            <div>
                <p class="badges"><button class="link name" on:click=move |_| lab.open_kept(id())>{move || project.get().title}</button>{badges}</p>
                <small>{facts}</small>
            </div>
            <button on:click=move |_| lab.export_project(Some(id()))>"Save as a file"</button>
            <button class:danger=is_doomed on:click=delete on:blur=move |_| _ = is_doomed.try_set(false)>
                {move || if is_doomed.get() { "Delete for good" } else { "Delete" }}
            </button>
        </li>
    }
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
