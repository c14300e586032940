//! The frame around the views: getting files in, navigation, and messages.

mod about;
mod choosing;
mod dropping;
mod header;
mod start;

use leptos::context::Provider;
use leptos::prelude::*;

use crate::state::{Edition, Lab, Study, Tab};
use crate::views::{InputsView, MutantsView, SelectionView, StudyView, TestsView};
use crate::widgets::with_code;
pub use choosing::FileButtons;
use dropping::DropZones;
use header::Header;
use start::Start;

#[component]
pub fn App() -> impl IntoView {
    let lab = Lab::new();
    provide_context(lab);
    provide_context(Edition::new());
    let is_open = Memo::new(move |_| lab.opened.read().is_some());
    Effect::new(move || {
        let project = lab
            .opened
            .read()
            .as_ref()
            .map(|opened| format!("{} – ", opened.analysis.title));
        document().set_title(&format!("{}Jarlab", project.unwrap_or_default()));
    });
    view! {
        <Show when=move || is_open.get() fallback=|| view! { <Messages/> <Start/> }>
            <Header/>
            <Messages/>
            <main>
                <For each=move || lab.opened.get() key=|opened| opened.key let:opened>
                    <Provider value=Study::new(lab, &opened)>
                        <StudyView/>
                    </Provider>
                </For>
                // Outside the study, so that the user keeps their place while each change makes a new one.
                <Show when=move || lab.route.read().tab == Tab::Inputs>
                    <InputsView/>
                </Show>
                <Show when=move || lab.route.read().tab == Tab::Tests>
                    <TestsView/>
                </Show>
                <Show when=move || lab.route.read().tab == Tab::Mutants>
                    <MutantsView/>
                </Show>
                <Show when=move || lab.route.read().tab == Tab::Selection>
                    <SelectionView/>
                </Show>
            </main>
        </Show>
        <DropZones/>
    }
}

#[component]
fn Messages() -> impl IntoView {
    let lab = Lab::get();
    let notice = move |message: String| {
        view! {
            <div class="notice" role="alert">
                <p>{with_code(&message)}</p>
                <button on:click=move |_| lab.notice.set(None)>"Dismiss"</button>
            </div>
        }
    };
    view! {
        {move || lab.notice.get().map(notice)}
        <Show when=move || lab.is_opening.get() || lab.unanswered.get() != 0>
            <div class="activity" role="status">
                <progress aria-label="Working"></progress>
                {move || if lab.is_opening.get() { "Reading and analysing…" } else { "Analysing again…" }}
                <Show when=move || lab.is_opening.get()>
                    <button on:click=move |_| lab.cancel_opening()>"Cancel"</button>
                </Show>
            </div>
        </Show>
    }
}
