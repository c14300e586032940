//! The wire between the page and its worker.
//!
//! Messages to the worker are JavaScript values, because they carry file handles: a dropped file is
//! read there and never passes through the page. Replies are bytes, because a large graph crosses
//! as one buffer much faster than as a tree of objects.

use std::hint::black_box;

use jarlab_engine::Settings;
use jarlab_engine::protocol::{Reply, Request};
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::{Blob, DomException};

#[derive(Clone, Serialize, Deserialize)]
pub struct Dropped {
    /// From the chosen folder down, or just the name.
    pub path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub contents: Blob,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The first message to a worker, which then serves that one project.
    Open(Vec<Dropped>, Settings),
    Request(Request),
}

pub fn encode_reply(reply: &Reply) -> Uint8Array {
    postcard::to_stdvec(reply)
        .expect("a reply is plain data")
        .as_slice()
        .into()
}

pub fn decode_reply(data: &JsValue) -> postcard::Result<Reply> {
    let bytes = Uint8Array::new(data);
    make_room_for(bytes.length().into());
    postcard::from_bytes(&bytes.to_vec())
}

/// Grows the memory once for what so many packed bytes will become. The allocator would grow it by
/// 64 kB at a time, at a sixth of the time that a typical JAR takes. Room that is never used costs no RAM.
pub fn make_room_for(packed_bytes: u64) {
    let room = packed_bytes.saturating_mul(8).min(256 << 20);
    black_box(Vec::<u8>::with_capacity(room as usize));
}

/// The text of whatever JavaScript threw.
pub fn thrown_message(thrown: &JsValue) -> String {
    use wasm_bindgen::JsCast;
    let message = thrown.dyn_ref::<DomException>().map(DomException::message);
    message
        .or_else(|| {
            thrown
                .dyn_ref::<js_sys::Error>()
                .map(|error| error.message().into())
        })
        .unwrap_or_else(|| format!("{thrown:?}"))
}
