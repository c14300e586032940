//! What the page fetches from its own site as it is needed: the workers' code, the Java runtime and the samples.

use std::cell::RefCell;
use std::collections::BTreeMap;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, try_join_all};
use gloo::file::ObjectUrl;
use jarlab_web::blobs::from_js;
use jarlab_web::thrown_message;
use jarlab_worker::File;
use js_sys::{Array, WebAssembly};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag};

use super::edition::site_file;

/// Waits for the compiled module, then hands over to the worker's `main`.
const BOOTSTRAP: &str = "\nonmessage = (event) => { onmessage = null; wasm_bindgen.initSync({ module: event.data }); };";

/// A worker's code, fetched and compiled once. Starting a worker from it needs no network.
/// The script is a blob, since only such a worker inherits the page's content security policy.
#[derive(Clone)]
pub struct WorkerCode {
    pub script: ObjectUrl,
    pub module: JsValue,
}

impl WorkerCode {
    pub async fn load(name: String) -> Result<WorkerCode, String> {
        let [glue, binary] = [format!("{name}.js"), format!("{name}_bg.wasm")];
        let (glue, binary) = futures::try_join!(site_file(&glue), site_file(&binary))?;
        let code = WorkerCode::compile(&glue, &binary).await;
        code.map_err(|thrown| thrown_message(&thrown))
    }

    async fn compile(glue: &Blob, binary: &Blob) -> Result<WorkerCode, JsValue> {
        let binary = JsFuture::from(binary.array_buffer()).await?;
        let module = JsFuture::from(WebAssembly::compile(&binary)).await?;
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let parts = Array::of2(glue, &BOOTSTRAP.into());
        let script = Blob::new_with_blob_sequence_and_options(&parts, &options)?.into();
        Ok(WorkerCode { script, module })
    }
}

type Fetching<T> = Shared<LocalBoxFuture<'static, Result<T, String>>>;

/// Things that are fetched by name when they are first wanted, and again only after a failure.
pub struct Fetched<T>(RefCell<BTreeMap<String, Fetching<T>>>);

impl<T> Default for Fetched<T> {
    fn default() -> Fetched<T> {
        Fetched(RefCell::default())
    }
}

impl<T: Clone + 'static> Fetched<T> {
    pub fn get<F>(&self, name: &str, fetch: fn(String) -> F) -> Fetching<T>
    where
        F: Future<Output = Result<T, String>> + 'static,
    {
        let mut all = self.0.borrow_mut();
        all.retain(|_, it| !matches!(it.peek(), Some(Err(_))));
        let start = || fetch(name.to_owned()).boxed_local().shared();
        all.entry(name.to_owned()).or_insert_with(start).clone()
    }
}

/// A part of the Java runtime, under its name.
pub async fn fetch_pack(name: String) -> Result<File, String> {
    fetch_as(format!("runtime/{name}.zip"), &name).await
}

pub async fn fetch_sample(names: &[&str]) -> Result<Vec<File>, String> {
    try_join_all(
        names
            .iter()
            .map(|name| fetch_as(format!("samples/{name}"), name)),
    )
    .await
}

async fn fetch_as(file: String, path: &str) -> Result<File, String> {
    Ok(File::new(path, from_js(site_file(&file).await?)))
}
