//! Asks for the folder in which Maven or Gradle keeps its libraries.

use jarlab_engine::compiling::Report;
use jarlab_engine::file_sets::root_of;
use jarlab_engine::wording::count;
use jarlab_web::handles::{Handle, folder_of, pick_folder};
use jarlab_web::thrown_message;
use jarlab_worker::Repository;
use jarlab_workflow::{Command, Source};
use leptos::html::Input;
use leptos::portal::Portal;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DomException, Event};

use super::choosing::take_files;
use crate::state::Lab;
use crate::widgets::with_code;

/// A handle lets the worker look up single files. A folder input has the browser list all of them first.
#[component]
pub fn RepositoryButton(is_primary: bool) -> impl IntoView {
    let lab = Lab::get();
    let node = NodeRef::<Input>::new();
    node.on_load(move |input| input.set_webkitdirectory(true));
    let listed = move |event: Event| {
        let files = take_files(&event);
        let name = files.first().map_or("That folder", |it| root_of(&it.path));
        lab.open(Source::Repository(
            name.to_owned(),
            Repository::of_files(files),
        ));
    };
    let use_input = move || _ = node.try_get_untracked().flatten().map(|it| it.click());
    let browse = move |_| {
        let Ok(picking) = pick_folder("repository") else {
            return use_input();
        };
        spawn_local(async move {
            let thrown = match JsFuture::from(picking).await {
                Ok(handle) => {
                    let name = handle.unchecked_ref::<Handle>().name();
                    return lab.open(Source::Repository(
                        name,
                        Repository::Folder(folder_of(handle)),
                    ));
                }
                Err(thrown) => thrown,
            };
            match thrown.dyn_ref().map(DomException::name).as_deref() {
                Some("AbortError") => {}
                // A frame, or a policy, forbids handles.
                Some("SecurityError" | "NotAllowedError") => use_input(),
                _ => lab.send(Command::Notify(Some(format!(
                    "The browser could not open the folder: {}",
                    thrown_message(&thrown)
                )))),
            }
        });
    };
    // Scripts take the page's first input for the one that opens a project, and messages stand above that.
    view! {
        <Portal><input node_ref=node type="file" hidden on:change=listed/></Portal>
        <button class:primary=is_primary on:click=browse>"Choose the repository"</button>
    }
}

/// The next step for a build whose libraries are missing.
pub fn repository_offer(report: &Report) -> impl IntoView + use<> {
    let (folder, tool) = match report.fetch_command.starts_with("gradle") {
        true => (".gradle", "Gradle"),
        false => (".m2", "Maven"),
    };
    let step = format!(
        "{tool} keeps them in the folder `{folder}` of your home folder. Choose that, or drop it here. Only the libraries that this project needs are read, and nothing is uploaded."
    );
    let command = Some(&report.fetch_command).filter(|it| !it.is_empty());
    let hints = [
        command.map(|it| format!("If the project was never built on this computer, first run `{it}` in its folder.")),
        Some(format!("On macOS the folder is hidden: press ⌘⇧G in the dialog, and type `~/{folder}`.")),
        Some(format!("On Linux it is hidden too: press Ctrl+L in the dialog, and type `~/{folder}`.")),
        Some(format!("On Windows, type `%USERPROFILE%\\{folder}` into the dialog’s address bar.")),
        Some("Chrome and Edge refuse the home folder itself. Other browsers ask whether to upload the files, but they stay on this computer.".to_owned()),
        Some("You can also add the libraries’ JARs themselves.".to_owned()),
    ];
    let hints = hints.into_iter().flatten();
    let names = report
        .missing
        .iter()
        .map(|it| view! { <li>{it.clone()}</li> });
    let all = (report.missing.len() > Report::NAMED_LIBRARIES).then(|| {
        view! {
            <details>
                <summary>{format!("All {}", count(report.missing.len(), "missing library"))}</summary>
                <ul class="library-hints" tabindex="0">{names.collect_view()}</ul>
            </details>
        }
    });
    view! {
        <p class="advice">{with_code(&step)}</p>
        <details>
            <summary>"How to find that folder"</summary>
            <ul class="library-hints" tabindex="0">{hints.map(|it| view! { <li>{with_code(&it)}</li> }).collect_view()}</ul>
        </details>
        {all}
    }
}
