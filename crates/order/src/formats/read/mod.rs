//! Finds the one graph among some files, by their content.

mod classes;
mod counts;
mod csv_export;
mod delimited;
mod error;
mod found;
mod json;
mod limits;
mod pair;
mod sheet;
mod table;
mod text;
mod workbook;
mod xml;

use jarlab_program::Warning;
use rustc_hash::FxHashSet;

pub use self::error::{FormatError, quoted};
use self::found::Found;
pub use self::sheet::Sheet;
use self::table::Layout;
pub use self::table::Row;
pub use self::text::keyword;
use crate::graph::Graph;
use crate::planning::Weighting;

#[derive(Clone, Debug)]
pub struct DataFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct GraphFile {
    pub graph: Graph,
    /// Stated by Jarlab's own export.
    pub weighting: Option<Weighting>,
    /// The paths of the files that were used.
    pub files: Vec<String>,
    /// The format's name, for the user.
    pub format: &'static str,
    pub warnings: Vec<Warning>,
}

/// A cheap look at a file's first 4,096 bytes. `read` ignores any file that this turns down.
pub fn may_be_graph_file(path: &str, head: &[u8]) -> bool {
    sniff(path, head).is_some()
}

/// `Ok(None)` when none of the files is a graph file. Unrelated files may be among them.
pub fn read(files: &[DataFile]) -> Result<Option<GraphFile>, FormatError> {
    let mut found = Found::default();
    let mut seen = FxHashSet::default();
    for file in files {
        if let Some(syntax) = sniff(&file.path, &file.bytes)
            && seen.insert(&file.bytes)
        {
            found.add(file, syntax)?;
        }
    }
    found.finish()
}

enum Syntax {
    Json,
    Xml,
    Workbook,
    Delimited(u8, Layout),
}

fn sniff(path: &str, bytes: &[u8]) -> Option<Syntax> {
    if path.split(['/', '\\']).any(|part| part == "__MACOSX") {
        return None;
    }
    let head = &bytes[..bytes.len().min(limits::HEAD_BYTES)];
    if head.starts_with(b"PK\x03\x04") {
        return workbook::sniff(head).then_some(Syntax::Workbook);
    }
    let (head, _) = text::decode(head);
    if json::sniff(&head) {
        Some(Syntax::Json)
    } else if xml::sniff(&head) {
        Some(Syntax::Xml)
    } else {
        delimited::sniff(&head).map(|(separator, layout)| Syntax::Delimited(separator, layout))
    }
}
