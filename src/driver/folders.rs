//! Lists the files of a dropped or picked folder.

use futures::future::try_join_all;
use jarlab_engine::is_skipped_folder;
use jarlab_web::blobs::{chosen_file, empty_folder};
use jarlab_web::handles::{Handle, folder_of};
use jarlab_worker::{File, Repository};
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransferItem, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

// web-sys has no stable binding for the handles of dropped items.
#[wasm_bindgen]
extern "C" {
    type Item;

    #[wasm_bindgen(method, catch, js_name = getAsFileSystemHandle)]
    fn handle(this: &Item) -> Result<Promise, JsValue>;
}

/// It can be read again for as long as the page lasts. Only a handle can be stored.
#[derive(Clone)]
pub enum Folder {
    Entry(FileSystemDirectoryEntry),
    /// With its name.
    Handle(String, Promise),
}

impl From<Handle> for Folder {
    fn from(handle: Handle) -> Folder {
        Folder::Handle(handle.name(), Promise::resolve(&JsValue::from(handle)))
    }
}

impl Folder {
    /// `None` for a file. It works only while the drop's event is being handled.
    pub fn of(item: &DataTransferItem, is_repository: impl Fn(&str) -> bool) -> Option<Folder> {
        let entry = item.webkit_get_as_entry().ok().flatten();
        let entry: FileSystemDirectoryEntry = entry
            .filter(FileSystemEntry::is_directory)?
            .unchecked_into();
        // Chromium lists no entries for a page from a disk, but gives it handles. Elsewhere entries are better: all
        // browsers have them, and asking for the handle of some folders brings up a dialog that denies it.
        let is_from_disk = gloo::utils::window().location().protocol().as_deref() == Ok("file:");
        // A repository is too large to list.
        let wants_handle = is_from_disk || is_repository(&entry.name());
        let handle = wants_handle.then(|| item.unchecked_ref::<Item>().handle().ok());
        Some(match handle.flatten() {
            Some(handle) => Folder::Handle(entry.name(), handle),
            None => Folder::Entry(entry),
        })
    }

    pub fn name(&self) -> String {
        match self {
            Folder::Entry(entry) => entry.name(),
            Folder::Handle(name, _) => name.clone(),
        }
    }

    pub async fn handle(&self) -> Result<Option<Handle>, JsValue> {
        Ok(match self {
            Folder::Entry(_) => None,
            Folder::Handle(_, handle) => {
                Some(JsFuture::from(handle.clone()).await?.unchecked_into())
            }
        })
    }

    pub async fn repository(&self) -> Result<Repository, JsValue> {
        Ok(match self.handle().await? {
            Some(handle) => Repository::Folder(folder_of(handle.into())),
            None => Repository::of_files(self.files().await?),
        })
    }

    pub async fn files(&self) -> Result<Vec<File>, JsValue> {
        let mut files = match self {
            Folder::Entry(entry) => walk_entries(entry.clone()).await?,
            Folder::Handle(name, handle) => {
                let handle = JsFuture::from(handle.clone()).await?;
                walk_handles(name.clone(), handle.unchecked_into()).await?
            }
        };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}

async fn walk_handles(name: String, root: Handle) -> Result<Vec<File>, JsValue> {
    let (mut files, mut folders) = (Vec::new(), vec![(name, root)]);
    while let Some((path, folder)) = folders.pop() {
        let (mut plain, waiting) = (Vec::new(), folders.len());
        for child in folder.children().await? {
            let path = format!("{path}/{}", child.name());
            if child.is_file() {
                plain.push(file_at(path, child.contents().into()));
            } else if !is_skipped_folder(&child.name()) {
                folders.push((path, child));
            }
        }
        if plain.is_empty() && folders.len() == waiting {
            files.push(empty_folder(&path));
        }
        files.extend(try_join_all(plain).await?);
    }
    Ok(files)
}

async fn walk_entries(root: FileSystemDirectoryEntry) -> Result<Vec<File>, JsValue> {
    let (mut files, mut folders) = (Vec::new(), vec![root]);
    while let Some(folder) = folders.pop() {
        let (reader, before) = (folder.create_reader(), (files.len(), folders.len()));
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
        if before == (files.len(), folders.len()) {
            files.push(empty_folder(folder.full_path().trim_start_matches('/')));
        }
    }
    Ok(files)
}

async fn file_at(path: String, file: JsFuture) -> Result<File, JsValue> {
    Ok(chosen_file(path, file.await?.unchecked_into()))
}

fn called_back(start: impl Fn(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| start(&done, &failed)).into()
}
