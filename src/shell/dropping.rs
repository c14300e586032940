//! Files and folders dropped anywhere on the page.

use jarlab_web::blobs::chosen_file;
use jarlab_web::thrown_message;
use jarlab_worker::File;
use jarlab_workflow::Source;
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, DragEvent, Element};

use crate::driver::{Folder, driver};
use crate::state::{Arrival, Lab, Tab};

#[component]
pub fn DropZones() -> impl IntoView {
    let lab = Lab::get();
    let hovering = RwSignal::new(None::<Arrival>);
    let addition = Memo::new(move |_| match lab.opening.refusal.read().is_some() {
        true => Some(Arrival::Completion),
        false if lab.opened.read().is_some() && lab.route.read().tab == Tab::Grades => {
            Some(Arrival::HandIns)
        }
        false => lab.opened.read().is_some().then_some(Arrival::Addition),
    });
    let arrival_at = move |event: &DragEvent| {
        let addition = addition.get_untracked().filter(|_| is_over_addition(event));
        addition.unwrap_or(Arrival::NewProject)
    };
    window_event_listener(ev::dragover, move |event| {
        if carried_files(&event).is_some() {
            event.prevent_default();
            hovering.set(Some(arrival_at(&event)));
        }
    });
    window_event_listener(ev::drop, move |event| {
        if let Some(transfer) = carried_files(&event) {
            event.prevent_default();
            open(lab, arrival_at(&event), &transfer);
            hovering.set(None);
        }
    });
    let left = move |event: DragEvent| {
        if event.related_target().is_none() {
            hovering.set(None);
        }
    };
    let is_over = move |arrival| move || hovering.get() == Some(arrival);
    let addition_zone = move |arrival| {
        let text = match arrival {
            Arrival::Completion => "Drop here to add to the sources that do not compile",
            Arrival::HandIns => "Drop here to grade against the open project",
            _ => "Drop here to add to the open project",
        };
        view! { <div class="addition" class:over=is_over(arrival)>{text}</div> }
    };
    view! {
        <Show when=move || hovering.read().is_some()>
            <div class="drop-zones" on:dragleave=left on:pointermove=move |_| hovering.set(None)>
                <div class:over=is_over(Arrival::NewProject)>"Drop to open as a new project"</div>
                {move || addition.get().map(addition_zone)}
            </div>
        </Show>
    }
}

fn carried_files(event: &DragEvent) -> Option<DataTransfer> {
    event
        .data_transfer()
        .filter(|transfer| transfer.types().includes(&"Files".into(), 0))
}

fn is_over_addition(event: &DragEvent) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|element| element.class_list().contains("addition"))
}

enum Item {
    File(File),
    Folder(Folder),
}

/// A drop's items can be taken only while its event is being handled, so that happens before any future.
fn open(lab: Lab, arrival: Arrival, transfer: &DataTransfer) {
    let list = transfer.items();
    let is_repository =
        |name: &str| list.length() == 1 && driver().workflow().takes_for_repository(name);
    let mut items: Vec<Item> = (0..list.length())
        .filter_map(|index| {
            let item = list.get(index)?;
            Folder::of(&item, is_repository)
                .map(Item::Folder)
                .or_else(|| {
                    let file = item.get_as_file().ok().flatten()?;
                    Some(Item::File(chosen_file(file.name(), file)))
                })
        })
        .collect();
    let unread = move |folder: &Folder, thrown: JsValue| {
        lab.unread_folder.set(Some(arrival));
        format!(
            "The browser could not read the dropped folder {}. Choose it with this button instead.\nThe browser’s reason: {}",
            folder.name(),
            thrown_message(&thrown)
        )
    };
    let repository = items.pop_if(|it| matches!(it, Item::Folder(it) if is_repository(&it.name())));
    if let Some(Item::Folder(folder)) = repository {
        return lab.open_later(async move {
            let repository = folder
                .repository()
                .await
                .map_err(|it| unread(&folder, it))?;
            Ok(Source::Repository(folder.name(), repository))
        });
    }
    let project_folder = match &items[..] {
        [Item::Folder(only)] if arrival == Arrival::NewProject => Some(only.clone()),
        _ => None,
    };
    lab.open_files(arrival, async move {
        let mut files = Vec::new();
        for item in items {
            match item {
                Item::File(file) => files.push(file),
                Item::Folder(folder) => {
                    files.extend(folder.files().await.map_err(|it| unread(&folder, it))?)
                }
            }
        }
        Ok(files)
    });
    lab.folder.expect(project_folder);
}
