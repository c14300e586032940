//! What a graph file may hold. A program of 50,000 classes and 500,000 dependencies fits.

pub const FILE_BYTES: usize = 128 << 20;
/// A workbook once inflated, and also the text of its cells, which may share strings.
pub const WORKBOOK_BYTES: usize = 64 << 20;
pub const WORKBOOK_PARTS: usize = 10_000;
/// The sheets searched for a table.
pub const SHEETS: usize = 8;
/// The filled cells of a table, or the entries of a list of classes, dependencies or counts.
pub const ITEMS: usize = 4_000_000;
pub const XML_DEPTH: usize = 64;
/// The attributes and children of one class or relation.
pub const XML_FIELDS: usize = 1000;
/// A text file shows what it is within this many bytes.
pub const HEAD_BYTES: usize = 4096;

pub fn too_large(what: &str, bytes: usize) -> String {
    let megabytes = bytes >> 20;
    format!("{what} is over the limit of {megabytes} MB. Split the graph into subsystems.")
}

pub fn too_many(what: &str) -> String {
    format!("This is over the limit of {ITEMS} {what}. Split the graph into subsystems.")
}
