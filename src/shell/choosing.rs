//! Files and folders chosen with a button.

use std::future::ready;

use jarlab_engine::is_skipped_folder;
use jarlab_web::Dropped;
use js_sys::Reflect;
use leptos::html::Input;
use leptos::prelude::*;
use web_sys::{Event, File, HtmlInputElement};

use crate::state::{Arrival, Lab};

#[component]
pub fn FileButtons(arrival: Arrival) -> impl IntoView {
    let lab = Lab::get();
    let (files, folder) = (NodeRef::<Input>::new(), NodeRef::<Input>::new());
    folder.on_load(|input| input.set_webkitdirectory(true));
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let list = input
            .files()
            .into_iter()
            .flat_map(|list| (0..list.length()).filter_map(move |index| list.get(index)));
        let mut files: Vec<Dropped> = list.filter_map(with_path).collect();
        if input.webkitdirectory() {
            files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        // Otherwise choosing the same file again, after a rebuild, would fire no event.
        input.set_value("");
        lab.open(arrival, ready(Ok(files)));
    };
    let browse =
        |input: NodeRef<Input>| move |_| input.get().into_iter().for_each(|input| input.click());
    let verb = if arrival == Arrival::Addition {
        "Add"
    } else {
        "Open"
    };
    view! {
        <span class="file-buttons">
            <input node_ref=files type="file" multiple hidden on:change=chosen/>
            <input node_ref=folder type="file" hidden on:change=chosen/>
            <button class="primary" on:click=browse(files)>{format!("{verb} files")}</button>
            <button on:click=browse(folder)>{format!("{verb} folder")}</button>
        </span>
    }
}

fn with_path(file: File) -> Option<Dropped> {
    // web-sys has no stable binding for this property.
    let relative = Reflect::get(&file, &"webkitRelativePath".into())
        .ok()
        .and_then(|path| path.as_string());
    let path = relative
        .filter(|path| !path.is_empty())
        .unwrap_or_else(|| file.name());
    (!path.split('/').skip(1).any(is_skipped_folder)).then(|| Dropped {
        path,
        contents: file.into(),
    })
}
