//! A worker's message loop. Long work goes on in turns, between the page's messages.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use jarlab_engine::keeping::Documents;
use jarlab_engine::{Download, InputFile, check_total_size};
use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageChannel, MessageEvent};

use crate::{Dropped, encode_reply, thrown_message};

pub trait Service: 'static {
    type Message: DeserializeOwned;
    type Reply: Serialize;

    fn receive(&mut self, message: Self::Message) -> Option<Self::Reply>;
    fn has_work(&self) -> bool;
    fn take_turn(&mut self) -> Option<Self::Reply>;
}

struct Server<S> {
    service: S,
    /// A message to ourselves queues the next turn behind the page's requests. A timer would be throttled.
    turns: MessageChannel,
    turn_is_queued: bool,
}

pub fn serve(service: impl Service) {
    console_error_panic_hook::set_once();
    let turns = MessageChannel::new().unwrap_throw();
    let turn_port = turns.port1();
    let server = Rc::new(RefCell::new(Server {
        service,
        turns,
        turn_is_queued: false,
    }));
    let worker = server.clone();
    EventListener::new(&turn_port, "message", move |_| {
        let mut server = worker.borrow_mut();
        server.turn_is_queued = false;
        let reply = server.service.take_turn();
        server.finish(reply);
    })
    .forget();
    turn_port.start();
    EventListener::new(&scope(), "message", move |event| {
        let message = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data())
            .unwrap_throw();
        let mut server = server.borrow_mut();
        let reply = server.service.receive(message);
        server.finish(reply);
    })
    .forget();
}

impl<S: Service> Server<S> {
    fn finish(&mut self, reply: Option<S::Reply>) {
        if let Some(bytes) = reply.as_ref().map(encode_reply) {
            scope()
                .post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()))
                .unwrap_throw();
        }
        if !self.turn_is_queued && self.service.has_work() {
            self.turn_is_queued = true;
            self.turns
                .port2()
                .post_message(&JsValue::NULL)
                .unwrap_throw();
        }
    }
}

pub fn read_all(files: Vec<Dropped>) -> Result<Vec<InputFile>, String> {
    check_total_size(files.iter().map(|file| file.contents.size() as u64).sum())
        .map_err(|refusal| refusal.to_string())?;
    files.into_iter().map(read).collect()
}

pub fn read_documents(documents: Vec<Dropped>) -> Result<Documents, String> {
    let read = documents.into_iter().map(read);
    read.map(|it| it.map(|it| (it.path, it.bytes.into())))
        .collect()
}

/// Has the page save a file, which never enters the page's own memory.
pub fn offer(download: Download) -> Result<(), String> {
    let parts = Array::of1(&Uint8Array::from(&download.bytes[..]));
    let file = File::new_with_u8_array_sequence(&parts, &download.name);
    let sent = file.and_then(|file| scope().post_message(&file));
    sent.map_err(|thrown| thrown_message(&thrown))
}

/// A reply that holds blobs, and so cannot be bytes.
pub fn reply_with_files(reply: &impl Serialize) {
    let value = serde_wasm_bindgen::to_value(reply).unwrap_throw();
    scope().post_message(&value).unwrap_throw();
}

fn read(file: Dropped) -> Result<InputFile, String> {
    match FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&file.contents)) {
        Ok(buffer) => Ok(InputFile {
            path: file.path,
            bytes: Uint8Array::new(&buffer).to_vec().into(),
            role: None,
            modified: file.modified.map(|it| it as i64),
        }),
        Err(_) => Err(format!(
            "{} could not be read. If it has changed or moved since you chose it, choose it again.",
            file.path
        )),
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn seconds() -> f64 {
    scope()
        .performance()
        .map_or(0.0, |performance| performance.now() / 1000.0)
}
