//! Stored projects, as a front end reads and writes them.

mod cache;
mod edits;
mod format;
mod html_report;
mod project_files;
mod reports;

use jarlab_engine::InputFile;

fn file(path: &str, bytes: impl Into<Vec<u8>>) -> InputFile {
    InputFile::new(path, bytes.into())
}
