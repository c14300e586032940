//! Files and folders dropped anywhere on the page.

use futures::future::try_join_all;
use jarlab_engine::compiling::Report;
use jarlab_engine::is_skipped_folder;
use jarlab_web::{Dropped, thrown_message};
use js_sys::{Array, Function, Promise};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, DragEvent, Element, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};

use crate::state::{Arrival, Lab};

#[component]
pub fn DropZones() -> impl IntoView {
    let lab = Lab::get();
    let hovering = RwSignal::new(None::<Arrival>);
    window_event_listener(ev::dragover, move |event| {
        if carried_files(&event).is_some() {
            event.prevent_default();
            hovering.set(Some(arrival_at(&event)));
        }
    });
    window_event_listener(ev::drop, move |event| {
        if let Some(transfer) = carried_files(&event) {
            event.prevent_default();
            lab.open(arrival_at(&event), gather(&transfer));
            hovering.set(None);
        }
    });
    let left = move |event: DragEvent| {
        if event.related_target().is_none() {
            hovering.set(None);
        }
    };
    let is_over = move |arrival| move || hovering.get() == Some(arrival);
    view! {
        <Show when=move || hovering.read().is_some()>
            <div class="drop-zones" on:dragleave=left on:pointermove=move |_| hovering.set(None)>
                <div class:over=is_over(Arrival::NewProject)>
                    "Drop to open as a new project"
                    {lab.compiling.refusal.read().as_ref().and_then(Report::advice).map(|_| ", or to add the missing libraries")}
                </div>
                <Show when=move || lab.opened.read().is_some()>
                    <div class="addition" class:over=is_over(Arrival::Addition)>"Drop here to add to the open project"</div>
                </Show>
            </div>
        </Show>
    }
}

fn carried_files(event: &DragEvent) -> Option<DataTransfer> {
    event
        .data_transfer()
        .filter(|transfer| transfer.types().includes(&"Files".into(), 0))
}

fn arrival_at(event: &DragEvent) -> Arrival {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    if target.is_some_and(|element| element.class_list().contains("addition")) {
        Arrival::Addition
    } else {
        Arrival::NewProject
    }
}

enum Item {
    File(Dropped),
    Folder(FileSystemDirectoryEntry),
}

/// A drop's items can be taken only while its event is being handled, so that happens before the future.
fn gather(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Dropped>, String>> + use<> {
    let list = transfer.items();
    let items: Vec<Item> = (0..list.length())
        .filter_map(|index| {
            let item = list.get(index)?;
            match item
                .webkit_get_as_entry()
                .ok()
                .flatten()
                .filter(FileSystemEntry::is_directory)
            {
                Some(folder) => Some(Item::Folder(folder.unchecked_into())),
                None => item.get_as_file().ok().flatten().map(|file| {
                    Item::File(Dropped {
                        path: file.name(),
                        contents: file.into(),
                    })
                }),
            }
        })
        .collect();
    async move {
        let mut files = Vec::new();
        for item in items {
            match item {
                Item::File(file) => files.push(file),
                Item::Folder(folder) => {
                    let unreadable = |thrown| {
                        format!(
                            "The folder {} could not be read: {}",
                            folder.name(),
                            thrown_message(&thrown)
                        )
                    };
                    files.extend(walk(folder.clone()).await.map_err(unreadable)?);
                }
            }
        }
        Ok(files)
    }
}

async fn walk(root: FileSystemDirectoryEntry) -> Result<Vec<Dropped>, JsValue> {
    let (mut files, mut folders) = (Vec::new(), vec![root]);
    while let Some(folder) = folders.pop() {
        let reader = folder.create_reader();
        // A reader gives its entries in batches, and then an empty one.
        loop {
            let batch = called_back(|done, failed| {
                reader
                    .read_entries_with_callback_and_callback(done, failed)
                    .unwrap_throw()
            })
            .await?;
            let entries = Array::from(&batch)
                .into_iter()
                .map(JsCast::unchecked_into::<FileSystemEntry>);
            let (subfolders, plain): (Vec<_>, Vec<_>) =
                entries.partition(FileSystemEntry::is_directory);
            if subfolders.is_empty() && plain.is_empty() {
                break;
            }
            folders.extend(
                subfolders
                    .into_iter()
                    .filter(|entry| !is_skipped_folder(&entry.name()))
                    .map(JsCast::unchecked_into),
            );
            files.extend(
                try_join_all(
                    plain
                        .into_iter()
                        .map(|entry| file_of(entry.unchecked_into())),
                )
                .await?,
            );
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

async fn file_of(entry: FileSystemFileEntry) -> Result<Dropped, JsValue> {
    let file =
        called_back(|done, failed| entry.file_with_callback_and_callback(done, failed)).await?;
    Ok(Dropped {
        path: entry.full_path().trim_start_matches('/').to_owned(),
        contents: file.unchecked_into(),
    })
}

fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
