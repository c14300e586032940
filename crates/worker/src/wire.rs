//! A message as it crosses to or from a Web Worker: one buffer, with its blobs and folders beside it.
//!
//! A large graph crosses faster as a buffer than as a tree of objects, and a browser passes a blob on without copying it.

use std::cell::RefCell;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Blob, Folder};

#[derive(Clone)]
pub enum Attachment {
    Blob(Blob),
    Folder(Folder),
}

thread_local! {
    /// The attachments of the message that is being encoded or decoded. Serde has no other place for such a context.
    static ATTACHMENTS: RefCell<Vec<Attachment>> = RefCell::default();
}

pub fn encode(message: &impl Serialize) -> (Vec<u8>, Vec<Attachment>) {
    let bytes = postcard::to_stdvec(message).expect("a message is plain data");
    (bytes, ATTACHMENTS.take())
}

pub fn decode<M: DeserializeOwned>(bytes: &[u8], attachments: Vec<Attachment>) -> Option<M> {
    ATTACHMENTS.set(attachments);
    let message = postcard::from_bytes(bytes).ok();
    ATTACHMENTS.take();
    message
}

fn attach<S: Serializer>(attachment: Attachment, serializer: S) -> Result<S::Ok, S::Error> {
    let index = ATTACHMENTS.with_borrow_mut(|all| {
        all.push(attachment);
        all.len() - 1
    });
    index.serialize(serializer)
}

fn attached<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Attachment>, D::Error> {
    let index = usize::deserialize(source)?;
    Ok(ATTACHMENTS.with_borrow(|all| all.get(index).cloned()))
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        attach(Attachment::Blob(self.clone()), serializer)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Blob, D::Error> {
        match attached(source)? {
            Some(Attachment::Blob(blob)) => Ok(blob),
            _ => Err(D::Error::custom("no blob is attached")),
        }
    }
}

impl Serialize for Folder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        attach(Attachment::Folder(self.clone()), serializer)
    }
}

impl<'de> Deserialize<'de> for Folder {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Folder, D::Error> {
        match attached(source)? {
            Some(Attachment::Folder(folder)) => Ok(folder),
            _ => Err(D::Error::custom("no folder is attached")),
        }
    }
}
