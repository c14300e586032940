//! The 4 GB that a machine's compiled code can address. The arena lies there, and so does each table that such code reads.

#![allow(unsafe_code)]

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod host;

pub(crate) use host::{AddressSpace, OwnedArena, Pinned};
