use std::time::Duration;

use gloo::file::{Blob, ObjectUrl};
use jarlab_engine::Download;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlAnchorElement;

pub fn save_file(download: &Download) {
    save_blob(
        &download.name,
        Blob::new(download.bytes.as_slice()).as_ref(),
    );
}

pub fn save_blob(name: &str, contents: &web_sys::Blob) {
    // Without a type, a browser may add an extension of its own.
    let typed = contents.slice_with_f64_and_f64_and_content_type(
        0.0,
        contents.size(),
        "application/octet-stream",
    );
    let url = ObjectUrl::from(typed.unwrap_throw());
    let link: HtmlAnchorElement = document()
        .create_element("a")
        .unwrap_throw()
        .unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // Some browsers read the address only after they have asked where to save.
    set_timeout(move || drop(url), Duration::from_secs(300));
}
