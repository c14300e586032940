//! Starts workers and talks to them.

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared, try_join_all};
use gloo::events::EventListener;
use gloo::file::ObjectUrl;
use jarlab_web::{Dropped, decode_reply, thrown_message};
use js_sys::{Array, WebAssembly};
use leptos::prelude::{Dispose, StoredValue, WriteValue};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, File, MessageEvent, Worker, WorkerOptions};

use super::edition::site_file;
use crate::widgets::save_blob;

/// Waits for the compiled module, then hands over to the worker's `main`.
const BOOTSTRAP: &str = "\nonmessage = (event) => { onmessage = null; wasm_bindgen.initSync({ module: event.data }); };";

/// The worker's code, fetched and compiled once. Starting a worker from it needs no network.
/// The script is a blob, since only such a worker inherits the page's content security policy.
#[derive(Clone)]
pub struct WorkerCode {
    script: ObjectUrl,
    module: JsValue,
}

impl WorkerCode {
    async fn load(name: &str) -> Result<WorkerCode, String> {
        let [glue, binary] = [format!("{name}.js"), format!("{name}_bg.wasm")];
        let (glue, binary) = futures::try_join!(site_file(&glue), site_file(&binary))?;
        WorkerCode::compile(&glue, &binary)
            .await
            .map_err(|thrown| thrown_message(&thrown))
    }

    async fn compile(glue: &Blob, binary: &Blob) -> Result<WorkerCode, JsValue> {
        let binary = JsFuture::from(binary.array_buffer()).await?;
        let module = JsFuture::from(WebAssembly::compile(&binary)).await?;
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let parts = Array::of2(glue, &BOOTSTRAP.into());
        Ok(WorkerCode {
            script: Blob::new_with_blob_sequence_and_options(&parts, &options)?.into(),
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

async fn fetch_as(file: String, path: String) -> Result<Dropped, String> {
    let contents = site_file(&file).await?;
    Ok(Dropped::made(path, contents))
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
        Connection::listen(code, move |data| {
            receive(data.and_then(|it| decode_reply(&it).ok()))
        })
    }

    fn listen(
        code: &WorkerCode,
        receive: impl Fn(Option<JsValue>) + Copy + 'static,
    ) -> Result<Connection, String> {
        // A worker that starts from a blob has no other way to see the page's query.
        let options = WorkerOptions::new();
        options.set_name(
            &gloo::utils::window()
                .location()
                .search()
                .unwrap_or_default(),
        );
        let worker = Worker::new_with_options(&code.script, &options)
            .map_err(|thrown| thrown_message(&thrown))?;
        worker
            .post_message(&code.module)
            .map_err(|thrown| thrown_message(&thrown))?;
        let replies = EventListener::new(&worker, "message", move |event| {
            match event
                .unchecked_ref::<MessageEvent>()
                .data()
                .dyn_into::<File>()
            {
                Ok(file) => save_blob(&file.name(), &file),
                Err(data) => receive(Some(data)),
            }
        });
        let errors = EventListener::new(&worker, "error", move |_| receive(None));
        Ok(Connection {
            worker,
            _listeners: [replies, errors],
        })
    }

    /// Has a worker of its own answer one message, and ends it, which gives its memory back. `None` if it broke down.
    pub async fn ask<Reply: DeserializeOwned>(
        code: &WorkerCode,
        message: &impl Serialize,
    ) -> Result<Option<Reply>, String> {
        let data = Connection::exchange(code, message).await?;
        Ok(data.and_then(|it| decode_reply(&it).ok()))
    }

    /// The same for a reply with blobs in it, whose bytes stay out of the page's own memory.
    pub async fn ask_for_files<Reply: DeserializeOwned>(
        code: &WorkerCode,
        message: &impl Serialize,
    ) -> Result<Option<Reply>, String> {
        let data = Connection::exchange(code, message).await?;
        Ok(data.and_then(|it| serde_wasm_bindgen::from_value(it).ok()))
    }

    async fn exchange(
        code: &WorkerCode,
        message: &impl Serialize,
    ) -> Result<Option<JsValue>, String> {
        let (sender, reply) = oneshot::channel();
        let sender = StoredValue::new_local(Some(sender));
        let connection = Connection::listen(code, move |reply| {
            if let Some(sender) = sender.try_write_value().and_then(|mut it| it.take()) {
                _ = sender.send(reply);
            }
        })?;
        connection.send(message);
        let reply = reply.await.ok().flatten();
        sender.dispose();
        Ok(reply)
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
