//! Handles of files and folders, for which web-sys has no stable binding. Only Chromium gives a page those of the user's disk.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use futures::future::LocalBoxFuture;
use jarlab_worker::{Folder, HostFolder};
use js_sys::{AsyncIterator, IteratorNext, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::blobs::chosen_file;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Handle;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Handle) -> String;

    #[wasm_bindgen(method, catch)]
    fn values(this: &Handle) -> Result<AsyncIterator, JsValue>;

    #[wasm_bindgen(method, js_name = getFile)]
    pub fn contents(this: &Handle) -> Promise;

    #[wasm_bindgen(method, js_name = getFileHandle)]
    fn file_handle(this: &Handle, name: &str) -> Promise;

    #[wasm_bindgen(method, js_name = getDirectoryHandle)]
    fn folder_handle(this: &Handle, name: &str) -> Promise;

    /// Settles at once if the page may read it already.
    #[wasm_bindgen(method, js_name = requestPermission)]
    pub fn request_permission(this: &Handle) -> Promise;

    #[wasm_bindgen(catch, js_name = showDirectoryPicker)]
    fn show_folder_picker(options: &Object) -> Result<Promise, JsValue>;
}

pub fn has_folder_picker() -> bool {
    Reflect::has(&js_sys::global(), &"showDirectoryPicker".into()) == Ok(true)
}

/// The browser starts where the picker for this purpose was last. It throws in a browser that has none.
pub fn pick_folder(purpose: &str) -> Result<Promise, JsValue> {
    let options = Object::new();
    Reflect::set(&options, &"id".into(), &purpose.into())?;
    show_folder_picker(&options)
}

impl Handle {
    pub fn is_file(&self) -> bool {
        self.kind() == "file"
    }

    pub async fn children(&self) -> Result<Vec<Handle>, JsValue> {
        let (values, mut children) = (self.values()?, Vec::new());
        loop {
            let next: IteratorNext = JsFuture::from(values.next()?).await?.unchecked_into();
            if next.done() {
                return Ok(children);
            }
            children.push(next.value().unchecked_into());
        }
    }

    async fn folder(&self, name: &str) -> Result<Handle, JsValue> {
        Ok(JsFuture::from(self.folder_handle(name))
            .await?
            .unchecked_into())
    }

    async fn file(&self, name: &str) -> Result<File, JsValue> {
        let handle: Handle = JsFuture::from(self.file_handle(name))
            .await?
            .unchecked_into();
        Ok(JsFuture::from(handle.contents()).await?.unchecked_into())
    }
}

/// Keeps the handles of the folders that were asked for, by path, since each question is a message to the browser's own process.
struct HandleFolder(Mutex<BTreeMap<String, Option<Handle>>>);

pub fn folder_of(handle: JsValue) -> Folder {
    let root = (String::new(), Some(handle.unchecked_into()));
    Folder(Arc::new(HandleFolder(Mutex::new([root].into()))))
}

pub fn handle_of(folder: &Folder) -> JsValue {
    let own = (&*folder.0 as &dyn Any).downcast_ref::<HandleFolder>();
    own.and_then(|it| it.known("")?).into()
}

impl HandleFolder {
    fn known(&self, path: &str) -> Option<Option<Handle>> {
        self.0.lock().ok()?.get(path).cloned()
    }

    async fn folder_at(&self, path: &str) -> Option<Handle> {
        let (mut folder, mut end) = (self.known("")?, 0);
        for name in path.split_terminator('/') {
            end += name.len() + 1;
            folder = match self.known(&path[..end]) {
                Some(known) => known,
                None => folder?.folder(name).await.ok(),
            };
            (self.0.lock().ok()?).insert(path[..end].to_owned(), folder.clone());
        }
        folder
    }
}

impl HostFolder for HandleFolder {
    fn list<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Vec<String>> {
        Box::pin(async move {
            let Some(folder) = self.folder_at(path).await else {
                return Vec::new();
            };
            let children = folder.children().await.unwrap_or_default();
            children.iter().map(Handle::name).collect()
        })
    }

    fn file<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Option<jarlab_worker::File>> {
        Box::pin(async move {
            let (folder, name) = path.split_at(path.rfind('/')? + 1);
            let file = self.folder_at(folder).await?.file(name).await.ok()?;
            Some(chosen_file(path.to_owned(), file))
        })
    }
}
