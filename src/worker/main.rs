//! The worker: holds one project, and does all the analysis for it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use jarlab_engine::protocol::Reply;
use jarlab_engine::{InputFile, Session, Settings, check_total_size};
use jarlab_web::{Dropped, Message, encode_reply};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, FileReaderSync, MessageChannel, MessageEvent};

struct Server {
    session: Option<Session>,
    /// A message to ourselves queues the next slice behind the page's requests. A timer would be throttled.
    turns: MessageChannel,
    turn_is_queued: bool,
}

fn main() {
    console_error_panic_hook::set_once();
    let turns = MessageChannel::new().unwrap_throw();
    let turn_port = turns.port1();
    let server = Rc::new(RefCell::new(Server {
        session: None,
        turns,
        turn_is_queued: false,
    }));
    let worker = server.clone();
    EventListener::new(&turn_port, "message", move |_| {
        worker.borrow_mut().take_turn()
    })
    .forget();
    turn_port.start();
    EventListener::new(&scope(), "message", move |event| {
        let message = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data())
            .unwrap_throw();
        server.borrow_mut().receive(message);
    })
    .forget();
}

impl Server {
    fn receive(&mut self, message: Message) {
        let reply = match message {
            Message::Open(files, settings) => {
                Some(self.open(files, settings).unwrap_or_else(Reply::Refused))
            }
            Message::Request(request) => self
                .session
                .as_mut()
                .and_then(|session| session.handle(request)),
        };
        self.finish(reply);
    }

    fn open(&mut self, files: Vec<Dropped>, settings: Settings) -> Result<Reply, String> {
        check_total_size(files.iter().map(|file| file.contents.size() as u64).sum())
            .map_err(|refusal| refusal.to_string())?;
        let files = files.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let (session, reply) =
            Session::open(&files, settings, seconds).map_err(|refusal| refusal.to_string())?;
        self.session = Some(session);
        Ok(reply)
    }

    fn take_turn(&mut self) {
        self.turn_is_queued = false;
        let reply = self.session.as_mut().and_then(Session::work);
        self.finish(reply);
    }

    fn finish(&mut self, reply: Option<Reply>) {
        if let Some(bytes) = reply.as_ref().map(encode_reply) {
            scope()
                .post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()))
                .unwrap_throw();
        }
        if !self.turn_is_queued && self.session.as_ref().is_some_and(Session::has_work) {
            self.turn_is_queued = true;
            self.turns
                .port2()
                .post_message(&JsValue::NULL)
                .unwrap_throw();
        }
    }
}

fn read(file: Dropped) -> Result<InputFile, String> {
    match FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&file.contents)) {
        Ok(buffer) => Ok(InputFile {
            path: file.path,
            bytes: Uint8Array::new(&buffer).to_vec().into(),
            role: None,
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

fn seconds() -> f64 {
    scope()
        .performance()
        .map_or(0.0, |performance| performance.now() / 1000.0)
}
