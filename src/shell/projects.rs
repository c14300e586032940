//! The projects that this browser keeps.

use jarlab_engine::keeping::FORMAT;
use js_sys::{Array, Date, Intl, Object, Reflect};
use leptos::prelude::*;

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
    view! {
        <li>
            <div>
                <p class="badges"><button class="link name" on:click=move |_| lab.open_kept(id())>{move || project.get().title}</button>{badges}</p>
                <small>{facts}</small>
            </div>
            <button on:click=move |_| lab.export_project(Some(id()))>"Save as a file"</button>
            <TwoStepButton title="Delete" warning="Delete for good" action=move || lab.delete_project(project.get_untracked())/>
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
