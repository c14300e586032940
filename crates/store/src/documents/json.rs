//! Reads JSON, and writes a large document in pieces, between which the page can draw.

use std::iter::{from_fn, once};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::StoreError;

/// So many bytes take about a millisecond to write.
const PIECE_BYTES: usize = 1 << 15;

pub(super) type Pieces = Box<dyn Iterator<Item = String> + Send>;

/// An editor on Windows may have added a byte order mark.
pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(crate) fn parse<T: DeserializeOwned>(document: &str, bytes: &[u8]) -> Result<T, StoreError> {
    serde_json::from_slice(without_bom(bytes)).map_err(|error| StoreError::damaged(document, error))
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a document is plain data")
}

pub(super) fn whole(value: &impl Serialize) -> Pieces {
    Box::new(once(to_json(value)))
}

/// The JSON of `outline` with `count` items in its last empty list, one to a line. No text may follow that list.
/// An item is made only when its turn comes.
pub(super) fn with_list(
    outline: String,
    count: usize,
    item: Box<dyn Fn(usize) -> Pieces + Send>,
) -> Pieces {
    let (before, after) = outline.rsplit_once("[]").expect("the outline has a list");
    let items = (0..count).flat_map(move |index| {
        let separator = if index == 0 { "\n" } else { ",\n" };
        once(separator.to_owned()).chain(item(index))
    });
    Box::new((once(format!("{before}[")).chain(items)).chain(once(format!("]{after}"))))
}

/// `{"name": items, "run": run}`, the shape of both reports, in pieces of an even size.
pub(super) fn report(
    name: &str,
    count: usize,
    item: Box<dyn Fn(usize) -> Pieces + Send>,
    run: Pieces,
) -> impl Iterator<Item = String> + Send + use<> {
    let list = with_list(format!("{{\"{name}\":[],\n\"run\":"), count, item);
    let mut parts = list.chain(run).chain(once("}\n".to_owned()));
    from_fn(move || {
        let mut piece = parts.next()?;
        while piece.len() < PIECE_BYTES
            && let Some(part) = parts.next()
        {
            piece += &part;
        }
        Some(piece)
    })
}
