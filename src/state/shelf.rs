//! The projects that this browser keeps. `site/browser/shelf.ts` is the other side.

use jarlab_web::{Contents, Dropped, thrown_message};
use js_sys::{Promise, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

#[wasm_bindgen]
extern "C" {
    /// One project, whole in this tab whether or not the store has taken it.
    #[derive(Clone, PartialEq)]
    pub type KeptProject;

    #[wasm_bindgen(method, getter = entry)]
    fn entry_value(this: &KeptProject) -> JsValue;

    #[wasm_bindgen(method, getter = files)]
    fn files_value(this: &KeptProject) -> JsValue;

    #[wasm_bindgen(method, getter = documents)]
    fn documents_value(this: &KeptProject) -> JsValue;
}

#[wasm_bindgen(js_namespace = shelf)]
extern "C" {
    #[wasm_bindgen(js_name = watch)]
    fn watch_values(report: JsValue, remark: JsValue);

    #[wasm_bindgen(js_name = list)]
    async fn list_value() -> JsValue;

    #[wasm_bindgen(js_name = load)]
    fn start_loading(id: &str) -> Promise;

    #[wasm_bindgen(js_name = create)]
    fn create_from_values(
        description: JsValue,
        files: JsValue,
        documents: JsValue,
        earlier: Option<KeptProject>,
    ) -> KeptProject;

    #[wasm_bindgen(js_name = open)]
    fn start_opening(project: Option<KeptProject>) -> Promise;

    /// Without contents, the document is removed.
    pub fn change(project: &KeptProject, summary: &str, name: &str, contents: Option<Blob>);

    /// Brings the list up to date with a project that this tab has made or changed.
    pub fn summarise(project: &KeptProject, summary: &str);

    #[wasm_bindgen(js_name = rename)]
    fn start_renaming(id: &str, title: &str) -> Promise;

    #[wasm_bindgen(js_name = remove)]
    fn start_removing(id: &str) -> Promise;

    #[wasm_bindgen(js_name = lastVisit)]
    fn last_visit_value() -> JsValue;

    #[wasm_bindgen(js_name = noteActivity)]
    fn note_activity_value(activity: JsValue);
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub format: u32,
    pub title: String,
    /// Whether the title is its own, and not its application's. Its next build then keeps it.
    pub is_named: bool,
    /// What the user opened, in a few words.
    pub opened_from: String,
    /// The id of its earlier build.
    pub earlier: Option<String>,
    pub summary: String,
    pub fingerprint: String,
    pub roots: Vec<String>,
    /// The roots that hold the application.
    pub application: Vec<String>,
    /// Always true. A project that was stored without it reads its archives' names as they are written.
    pub has_unicode_names: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub format: u32,
    pub title: String,
    pub is_named: bool,
    pub opened_from: String,
    pub earlier: Option<String>,
    pub summary: String,
    pub fingerprint: String,
    pub roots: Vec<String>,
    pub application: Vec<String>,
    /// In milliseconds since 1970.
    pub changed: f64,
    pub bytes: f64,
    pub is_open: bool,
    pub is_saved: bool,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shelf {
    /// The latest first.
    pub projects: Vec<Listed>,
    pub is_saving: bool,
    /// Why something is not saved: the end of a sentence.
    pub problem: Option<String>,
}

/// Work that goes on after a reload.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    Pipeline,
    Mutants,
}

#[derive(Default, Deserialize)]
pub struct Visit {
    pub id: Option<String>,
    pub activity: Option<Activity>,
}

pub(super) fn read<T: DeserializeOwned + Default>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_or_default()
}

pub(super) fn written(value: &(impl Serialize + ?Sized)) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

pub(super) async fn settled(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise)
        .await
        .map_err(|thrown| thrown_message(&thrown))
}

pub fn watch(report: impl Fn(Shelf) + 'static, remark: impl Fn(String) + 'static) {
    let report = Closure::<dyn Fn(JsValue)>::new(move |state| report(read(state)));
    watch_values(
        report.into_js_value(),
        Closure::<dyn Fn(String)>::new(remark).into_js_value(),
    );
}

pub async fn list() -> Vec<Listed> {
    read(list_value().await)
}

pub async fn load(id: &str) -> Result<KeptProject, String> {
    Ok(settled(start_loading(id)).await?.unchecked_into())
}

/// `earlier` is removed once the new project is saved.
pub fn create(
    description: &Description,
    files: &[Dropped],
    documents: &[Dropped],
    earlier: Option<KeptProject>,
) -> KeptProject {
    create_from_values(
        written(description),
        written(files),
        written(documents),
        earlier,
    )
}

/// Makes it this tab's project at once, and then says whether another tab has it open too.
pub fn open(project: Option<KeptProject>) -> impl Future<Output = bool> {
    let opening = start_opening(project);
    async {
        settled(opening)
            .await
            .is_ok_and(|is_alone| is_alone.is_falsy())
    }
}

pub async fn rename(id: &str, title: &str) -> Result<(), String> {
    settled(start_renaming(id, title)).await.map(drop)
}

pub async fn remove(id: &str) -> Result<(), String> {
    settled(start_removing(id)).await.map(drop)
}

pub fn last_visit() -> Visit {
    read(last_visit_value())
}

pub fn note_activity(activity: Option<Activity>) {
    note_activity_value(written(&activity));
}

pub fn document(name: &str, bytes: &[u8]) -> Dropped {
    Dropped::made(name.to_owned(), gloo::file::Blob::new(bytes).into())
}

/// `None` if it is not among them.
pub async fn read_document(documents: &[Dropped], name: &str) -> Result<Option<Vec<u8>>, String> {
    let Some(document) = documents.iter().find(|it| it.path == name) else {
        return Ok(None);
    };
    let buffer = settled(document.contents.array_buffer()).await;
    let buffer = buffer.map_err(|cause| format!("The project's {name} cannot be read: {cause}"))?;
    Ok(Some(Uint8Array::new(&buffer).to_vec()))
}

impl KeptProject {
    pub fn entry(&self) -> Listed {
        read(self.entry_value())
    }

    pub fn files(&self) -> Vec<Dropped> {
        read(self.files_value())
    }

    pub fn documents(&self) -> Vec<Dropped> {
        read(self.documents_value())
    }

    pub fn contents(&self) -> Contents {
        let entry = self.entry();
        Contents {
            title: entry.title,
            fingerprint: entry.fingerprint,
            files: self.files(),
            documents: self.documents(),
        }
    }
}
