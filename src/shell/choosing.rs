//! Files and folders chosen with a button.

use std::future::ready;

use jarlab_engine::is_skipped_folder;
use jarlab_web::blobs::chosen_file;
use jarlab_worker::File;
use js_sys::Reflect;
use leptos::html::Input;
use leptos::portal::Portal;
use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement};

use crate::state::{Arrival, Lab};

#[component]
pub fn FileButtons(arrival: Arrival, #[prop(default = true)] is_primary: bool) -> impl IntoView {
    view! {
        <span class="file-buttons">
            <Picker arrival is_for_folder=false is_primary/>
            <Picker arrival is_for_folder=true is_primary=false/>
        </span>
    }
}

#[component]
pub fn Picker(arrival: Arrival, is_for_folder: bool, is_primary: bool) -> impl IntoView {
    let lab = Lab::get();
    let node = NodeRef::<Input>::new();
    node.on_load(move |input| input.set_webkitdirectory(is_for_folder));
    let chosen = move |event: Event| {
        let mut files = take_files(&event);
        files.retain(|it| !it.path.split('/').skip(1).any(is_skipped_folder));
        if is_for_folder {
            files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        lab.open_files(arrival, ready(Ok(files)));
    };
    let input = move || view! { <input node_ref=node type="file" multiple=!is_for_folder hidden on:change=chosen/> };
    // Scripts take the page's first input for the one that opens a project, and messages stand above that.
    let input = match arrival {
        Arrival::Completion => view! { <Portal>{input()}</Portal> }.into_any(),
        _ => input().into_any(),
    };
    let verb = match arrival {
        Arrival::Addition | Arrival::Completion => "Add",
        Arrival::HandIns => "Grade",
        _ => "Open",
    };
    let title = format!("{verb} {}", if is_for_folder { "folder" } else { "files" });
    let browse = move |_| node.get().into_iter().for_each(|input| input.click());
    view! { {input}<button class:primary=is_primary on:click=browse>{title}</button> }
}

/// Those of a file input that has changed.
pub fn take_files(event: &Event) -> Vec<File> {
    let input: HtmlInputElement = event_target(event);
    let list = input
        .files()
        .into_iter()
        .flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)));
    let files = list.map(with_path).collect();
    // Otherwise choosing the same file again, after a rebuild, would fire no event.
    input.set_value("");
    files
}

fn with_path(file: web_sys::File) -> File {
    // web-sys has no stable binding for this property.
    let relative = Reflect::get(&file, &"webkitRelativePath".into())
        .ok()
        .and_then(|path| path.as_string());
    let path = relative
        .filter(|path| !path.is_empty())
        .unwrap_or_else(|| file.name());
    chosen_file(path, file)
}
