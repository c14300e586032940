//! Lists the files of a dropped folder.

use futures::future::try_join_all;
use jarlab_engine::is_skipped_folder;
use jarlab_web::Dropped;
use js_sys::{Array, AsyncIterator, Function, IteratorNext, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransferItem, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
};

// web-sys has no stable binding for the handles of dropped items.
#[wasm_bindgen]
extern "C" {
    type Item;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &Item) -> Result<Promise, JsValue>;

    type Handle;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;

    #[wasm_bindgen(method, getter)]
    fn name(this: &Handle) -> String;

    #[wasm_bindgen(method, catch)]
    fn values(this: &Handle) -> Result<AsyncIterator, JsValue>;

    #[wasm_bindgen(method, js_name = getFile)]
    fn file(this: &Handle) -> Promise;
}

pub struct Folder {
    entry: FileSystemDirectoryEntry,
    handle: Option<Promise>,
}

impl Folder {
    /// `None` for a file. It works only while the drop's event is being handled.
    pub fn of(item: &DataTransferItem) -> Option<Folder> {
        let entry = item.webkit_get_as_entry().ok().flatten();
        let entry = entry
            .filter(FileSystemEntry::is_directory)?
            .unchecked_into();
        // Chromium lists no entries for a page from a disk, but gives it handles. Elsewhere entries are better: all
        // browsers have them, and handles are denied for some folders.
        let is_from_disk = gloo::utils::window().location().protocol().as_deref() == Ok("file:");
        let handle = is_from_disk.then(|| item.unchecked_ref::<Item>().handle().ok());
        Some(Folder {
            entry,
            handle: handle.flatten(),
        })
    }

    pub fn name(&self) -> String {
        self.entry.name()
    }

    pub async fn files(&self) -> Result<Vec<Dropped>, JsValue> {
        let mut files = match &self.handle {
            Some(handle) => {
                let handle = JsFuture::from(handle.clone()).await?;
                walk_handles(self.name(), handle.unchecked_into()).await?
            }
            None => walk_entries(self.entry.clone()).await?,
        };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}

async fn walk_handles(name: String, root: Handle) -> Result<Vec<Dropped>, JsValue> {
    let (mut files, mut folders) = (Vec::new(), vec![(name, root)]);
    while let Some((path, folder)) = folders.pop() {
        let (children, mut plain) = (folder.values()?, Vec::new());
        loop {
            let next: IteratorNext = JsFuture::from(children.next()?).await?.unchecked_into();
            if next.done() {
                break;
            }
            let child: Handle = next.value().unchecked_into();
            let path = format!("{path}/{}", child.name());
            if child.kind() == "file" {
                plain.push(file_at(path, child.file().into()));
            } else if !is_skipped_folder(&child.name()) {
                folders.push((path, child));
            }
        }
        files.extend(try_join_all(plain).await?);
    }
    Ok(files)
}

async fn walk_entries(root: FileSystemDirectoryEntry) -> Result<Vec<Dropped>, JsValue> {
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
            let file_of = |entry: FileSystemEntry| {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file =
                    called_back(|done, failed| entry.file_with_callback_and_callback(done, failed));
                file_at(path, file)
            };
            files.extend(try_join_all(plain.into_iter().map(file_of)).await?);
        }
    }
    Ok(files)
}

async fn file_at(path: String, file: JsFuture) -> Result<Dropped, JsValue> {
    Ok(Dropped::chosen(path, file.await?.unchecked_into::<File>()))
}

fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
