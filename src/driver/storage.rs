//! The workflow's store as IndexedDB and Web Locks. `site/browser/storage.ts` is the other side.

use jarlab_store::{CACHE, CHOICES, Entry};
use jarlab_web::blobs::{from_js, to_js};
use jarlab_web::handles::Handle;
use jarlab_web::thrown_message;
use jarlab_worker::File;
use jarlab_workflow::{StoreAnswer, StoreFailure, StoreRequest, Visit};
use js_sys::{Promise, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = storage)]
extern "C" {
    fn entries() -> Promise;
    fn read(id: &str) -> Promise;
    #[wasm_bindgen(js_name = copyFiles)]
    fn copy_files(files: JsValue) -> Promise;
    fn create(entry: JsValue, files: JsValue, documents: JsValue) -> Promise;
    fn write(entry: JsValue, name: &str, contents: Option<Blob>) -> Promise;
    fn remove(id: &str, revision: Option<u32>) -> Promise;
    #[wasm_bindgen(js_name = removeFromOthers)]
    fn remove_from_others(id: &str, name: &str) -> Promise;
    #[wasm_bindgen(js_name = askToPersist)]
    fn ask_to_persist();
    fn lock(id: &str) -> Promise;
    pub fn unlock(id: &str);
    #[wasm_bindgen(js_name = listLibraries)]
    fn list_libraries() -> Promise;
    #[wasm_bindgen(js_name = addLibraries)]
    fn add_libraries(files: JsValue) -> Promise;
    #[wasm_bindgen(js_name = removeLibraries)]
    fn remove_libraries(paths: Vec<String>) -> Promise;
    #[wasm_bindgen(js_name = keepFolder)]
    pub fn keep_folder(id: &str, folder: &Handle);
    #[wasm_bindgen(js_name = keptFolder)]
    fn kept_folder_value(id: &str) -> Promise;
    #[wasm_bindgen(js_name = newTabId)]
    pub fn new_tab_id() -> String;
    #[wasm_bindgen(js_name = lastVisit)]
    fn last_visit_value() -> JsValue;
    #[wasm_bindgen(js_name = remember)]
    fn remember_value(visit: JsValue);
}

#[derive(Serialize, Deserialize)]
struct Named {
    path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    contents: Blob,
    #[serde(default)]
    modified: Option<f64>,
}

#[derive(Default, Deserialize)]
struct Loaded {
    entry: Entry,
    files: Vec<Named>,
    documents: Vec<Named>,
}

pub async fn carry_out(request: StoreRequest) -> Result<StoreAnswer, StoreFailure> {
    let (promise, answer): (_, fn(JsValue) -> StoreAnswer) = match request {
        StoreRequest::List => (entries(), |it| StoreAnswer::Entries(parsed(it))),
        StoreRequest::Load(id) => (read(&id), |it| {
            let it: Loaded = parsed(it);
            StoreAnswer::Project(it.entry.into(), files_of(it.files), files_of(it.documents))
        }),
        StoreRequest::Read(blob) => (to_js(&blob).array_buffer(), |it| {
            StoreAnswer::Bytes(Uint8Array::new(&it).to_vec().into())
        }),
        StoreRequest::Copy(files) => (copy_files(named(&files)), listed),
        StoreRequest::Create(entry, files, documents) => (
            create(value_of(&entry), named(&files), named(&documents)),
            done,
        ),
        StoreRequest::Write(entry, name, contents) => {
            if name != CHOICES {
                ask_to_persist();
            }
            let contents = contents.as_ref().map(to_js);
            settled(write(value_of(&entry), &name, contents.clone())).await?;
            let document = contents.map(|it| File::new(name, from_js(it)));
            return Ok(StoreAnswer::Files(Vec::from_iter(document)));
        }
        StoreRequest::Remove(id, revision) => (remove(&id, revision), done),
        StoreRequest::RemoveOtherCaches(id) => (remove_from_others(&id, CACHE), done),
        StoreRequest::Lock(id) => (lock(&id), done),
        StoreRequest::ListLibraries => (list_libraries(), listed),
        StoreRequest::AddLibraries(files) => (add_libraries(named(&files)), done),
        StoreRequest::RemoveLibraries(paths) => (remove_libraries(paths), done),
    };
    settled(promise).await.map(answer)
}

/// The folder on the user's disk that the project with this id was read from.
pub async fn kept_folder(id: &str) -> Option<Handle> {
    let folder = JsFuture::from(kept_folder_value(id)).await.ok()?;
    folder.is_object().then(|| folder.unchecked_into())
}

pub fn last_visit() -> Visit {
    parsed(last_visit_value())
}

pub fn remember(visit: &Visit) {
    remember_value(value_of(visit));
}

async fn settled(promise: Promise) -> Result<JsValue, StoreFailure> {
    JsFuture::from(promise).await.map_err(|thrown| {
        let name = thrown.dyn_ref::<js_sys::Error>().map(js_sys::Error::name);
        match name.map(String::from).as_deref() {
            Some("Conflict") => StoreFailure::Conflict,
            Some("QuotaExceededError") => StoreFailure::Full(thrown_message(&thrown)),
            _ => StoreFailure::Cause(thrown_message(&thrown)),
        }
    })
}

fn done(_: JsValue) -> StoreAnswer {
    StoreAnswer::Done
}

fn listed(files: JsValue) -> StoreAnswer {
    StoreAnswer::Files(files_of(parsed(files)))
}

fn parsed<T: DeserializeOwned + Default>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_or_default()
}

fn value_of(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

fn named(files: &[File]) -> JsValue {
    value_of(&Vec::from_iter(files.iter().map(|file| Named {
        path: file.path.clone(),
        contents: to_js(&file.contents),
        modified: file.modified.map(|it| it as f64),
    })))
}

fn files_of(named: Vec<Named>) -> Vec<File> {
    Vec::from_iter(named.into_iter().map(|it| File {
        modified: it.modified.map(|it| it as i64),
        ..File::new(it.path, from_js(it.contents))
    }))
}
