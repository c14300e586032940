//! A Web Worker's message loop. Long work goes on in turns, between the page's messages.

use futures::StreamExt;
use futures::channel::mpsc;
use gloo::events::EventListener;
use jarlab_worker::Service;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use crate::{unwrap, wrap};

pub fn serve<S>(mut service: S)
where
    S: Service<Request: DeserializeOwned, Reply: Serialize> + 'static,
{
    console_error_panic_hook::set_once();
    // A message to ourselves queues the next turn behind the page's requests. A timer would be throttled.
    let turns = MessageChannel::new().unwrap_throw();
    let (requests, mut inbox) = mpsc::unbounded();
    let turn = requests.clone();
    EventListener::new(&turns.port1(), "message", move |_| {
        _ = turn.unbounded_send(None)
    })
    .forget();
    turns.port1().start();
    EventListener::new(&scope(), "message", move |event| {
        _ = requests.unbounded_send(Some(event.unchecked_ref::<MessageEvent>().data()));
    })
    .forget();
    // A crash in a future is a rejected promise, of which the page would otherwise never hear.
    EventListener::new(&scope(), "unhandledrejection", |_| {
        _ = scope().post_message(&JsValue::NULL);
    })
    .forget();

    spawn_local(async move {
        let mut is_turn_queued = false;
        while let Some(message) = inbox.next().await {
            is_turn_queued &= message.is_some();
            let replies = match message {
                Some(posted) => {
                    Vec::from_iter(service.receive(unwrap(posted).unwrap_throw()).await)
                }
                None if service.has_work() => service.take_turn(),
                None => Vec::new(),
            };
            for (reply, transfer) in replies.iter().map(wrap) {
                scope()
                    .post_message_with_transfer(&reply, &transfer)
                    .unwrap_throw();
            }
            if service.has_work() && !std::mem::replace(&mut is_turn_queued, true) {
                turns.port2().post_message(&JsValue::NULL).unwrap_throw();
            }
        }
    });
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn seconds() -> f64 {
    scope()
        .performance()
        .map_or(0.0, |performance| performance.now() / 1000.0)
}
