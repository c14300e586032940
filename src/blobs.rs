//! The browser's blobs as the workflow's.

use std::ops::Range;

use bytes::Bytes;
use jarlab_worker::{Blob, File, HostBlob};
use js_sys::Uint8Array;
use web_sys::FileReaderSync;

struct BrowserBlob(web_sys::Blob);

impl HostBlob for BrowserBlob {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read(&self) -> Option<Bytes> {
        let buffer = FileReaderSync::new().and_then(|it| it.read_as_array_buffer(&self.0));
        Some(Uint8Array::new(&buffer.ok()?.into()).to_vec().into())
    }

    fn slice(&self, range: Range<u64>) -> Option<Blob> {
        let slice = (self.0).slice_with_f64_and_f64(range.start as f64, range.end as f64);
        slice.ok().map(from_js)
    }
}

pub fn from_js(blob: web_sys::Blob) -> Blob {
    Blob::hosted(BrowserBlob(blob))
}

pub fn to_js(blob: &Blob) -> web_sys::Blob {
    match blob.host::<BrowserBlob>() {
        Some(own) => own.0.clone(),
        None => gloo::file::Blob::new(blob.bytes().map_or(&[][..], |it| it)).into(),
    }
}

/// A file from the user's disk.
pub fn chosen_file(path: String, file: web_sys::File) -> File {
    File {
        modified: Some(file.last_modified() as i64),
        ..File::new(path, from_js(file.into()))
    }
}

pub fn empty_folder(path: &str) -> File {
    File::new(format!("{path}/"), Blob::of(Bytes::new()))
}
