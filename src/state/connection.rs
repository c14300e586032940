//! Starts workers and talks to them.

use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use gloo::net::http::Request;
use jarlab_engine::protocol::Reply;
use jarlab_web::{Dropped, Message, decode_reply, thrown_message};
use js_sys::{Uint8Array, WebAssembly};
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
    pub async fn load() -> Result<WorkerCode, String> {
        let (glue, binary) = futures::try_join!(fetch("worker.js"), fetch("worker_bg.wasm"))?;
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

pub async fn fetch_sample(name: &str) -> Result<Vec<Dropped>, String> {
    let bytes = fetch(&format!("samples/{name}")).await?;
    Ok(vec![Dropped {
        path: name.to_owned(),
        contents: Blob::new(bytes.as_slice()).into(),
    }])
}

/// Gets one of the site's own files. Their names carry no hash, so a cached copy is checked first.
async fn fetch(path: &str) -> Result<Vec<u8>, String> {
    let failed = |cause: String| {
        format!(
            "Jarlab could not load its file {path} ({cause}). Check the connection and try again."
        )
    };
    let response = Request::get(path)
        .cache(RequestCache::NoCache)
        .send()
        .await
        .map_err(|error| failed(error.to_string()))?;
    if !response.ok() {
        return Err(failed(format!("status {}", response.status())));
    }
    response
        .binary()
        .await
        .map_err(|error| failed(error.to_string()))
}

/// A running worker, which ends when this is dropped.
pub struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Connection {
    /// `receive` gets `None` if the worker has broken down.
    pub fn start(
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

    pub fn send(&self, message: &Message) {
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
