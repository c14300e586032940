//! Starts workers and talks to them.

use std::fmt::Display;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared, try_join_all};
use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use gloo::net::http::{Request, Response};
use jarlab_web::{Dropped, decode_reply, thrown_message};
use js_sys::{Uint8Array, WebAssembly};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageEvent, RequestCache, Worker};

/// Waits for the compiled module, then hands over to the worker's `main`.
const BOOTSTRAP: &str = "\nonmessage = (event) => { onmessage = null; wasm_bindgen.initSync({ module: event.data }); };";

/// The worker's code, fetched and compiled once. Starting a worker from it needs no network.
#[derive(Clone)]
pub struct WorkerCode {
    script: ObjectUrl,
    module: JsValue,
}

impl WorkerCode {
    async fn load(name: &str) -> Result<WorkerCode, String> {
        let [glue, binary] = [format!("{name}.js"), format!("{name}_bg.wasm")];
        let (glue, binary) = futures::try_join!(fetch(&glue), fetch(&binary))?;
        let compiling = WebAssembly::compile(&Uint8Array::from(binary.as_slice()));
        let module = JsFuture::from(compiling)
            .await
            .map_err(|thrown| thrown_message(&thrown))?;
        let script = [&glue, BOOTSTRAP.as_bytes()].concat();
        Ok(WorkerCode {
            script: Blob::new_with_options(script.as_slice(), Some("text/javascript")).into(),
            module,
        })
    }
}

/// Something of the site's that is fetched when it is first wanted, and again only after a failure.
pub struct Fetched<T>(Option<Fetching<T>>);

pub type Fetching<T> = Shared<LocalBoxFuture<'static, Result<T, String>>>;

impl<T> Default for Fetched<T> {
    fn default() -> Fetched<T> {
        Fetched(None)
    }
}

impl<T: Clone + 'static> Fetched<T> {
    fn get<F: Future<Output = Result<T, String>> + 'static>(
        &mut self,
        start: impl FnOnce() -> F,
    ) -> Fetching<T> {
        self.0.take_if(|it| matches!(it.peek(), Some(Err(_))));
        self.0
            .get_or_insert_with(|| start().boxed_local().shared())
            .clone()
    }
}

impl Fetched<WorkerCode> {
    pub fn code(&mut self, name: &'static str) -> Fetching<WorkerCode> {
        self.get(|| WorkerCode::load(name))
    }
}

impl Fetched<Dropped> {
    /// A part of the Java runtime, under its name.
    pub fn pack(&mut self, name: String) -> Fetching<Dropped> {
        self.get(|| fetch_as(format!("runtime/{name}.zip"), name))
    }
}

pub async fn fetch_sample(names: &[&str]) -> Result<Vec<Dropped>, String> {
    try_join_all(
        names
            .iter()
            .map(|&name| fetch_as(format!("samples/{name}"), name.to_owned())),
    )
    .await
}

/// The bytes stay outside the page's own memory, which could never give the room back.
async fn fetch_as(address: String, path: String) -> Result<Dropped, String> {
    let response: web_sys::Response = request(&address).await?.into();
    let blob = async { JsFuture::from(response.blob()?).await };
    let blob = blob
        .await
        .map_err(|thrown| failed(&address, thrown_message(&thrown)))?;
    Ok(Dropped {
        path,
        contents: blob.unchecked_into(),
    })
}

async fn fetch(path: &str) -> Result<Vec<u8>, String> {
    request(path)
        .await?
        .binary()
        .await
        .map_err(|error| failed(path, error))
}

/// Gets one of the site's own files. Their names carry no hash, so a cached copy is checked first.
async fn request(path: &str) -> Result<Response, String> {
    match Request::get(path).cache(RequestCache::NoCache).send().await {
        Ok(response) if response.ok() => Ok(response),
        Ok(response) => Err(failed(path, format!("status {}", response.status()))),
        Err(error) => Err(failed(path, error)),
    }
}

fn failed(path: &str, cause: impl Display) -> String {
    format!("Jarlab could not load its file {path} ({cause}). Check the connection and try again.")
}

/// A running worker, which ends when this is dropped.
pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    /// `receive` gets `None` if the worker has broken down.
    pub fn start<Reply: DeserializeOwned>(
        code: &WorkerCode,
        receive: impl Fn(Option<Reply>) + Copy + 'static,
    ) -> Result<Connection, String> {
        let worker = Worker::new(&code.script).map_err(|thrown| thrown_message(&thrown))?;
        worker
            .post_message(&code.module)
            .map_err(|thrown| thrown_message(&thrown))?;
        let replies = EventListener::new(&worker, "message", move |event| {
            receive(decode_reply(&event.unchecked_ref::<MessageEvent>().data()).ok());
        });
        let errors = EventListener::new(&worker, "error", move |_| receive(None));
        Ok(Connection {
            worker,
            _listeners: [replies, errors],
        })
    }

    pub fn send(&self, message: &impl Serialize) {
        self.worker
            .post_message(&serde_wasm_bindgen::to_value(message).unwrap_throw())
            .unwrap_throw();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
