use std::time::Duration;

use gloo::file::{Blob, ObjectUrl};
use jarlab_engine::Download;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlAnchorElement;

pub fn save_file(download: &Download) {
    let url = ObjectUrl::from(Blob::new_with_options(
        download.bytes.as_slice(),
        Some("application/octet-stream"),
    ));
    let link: HtmlAnchorElement = document()
        .create_element("a")
        .unwrap_throw()
        .unchecked_into();
    link.set_href(&url);
    link.set_download(&download.name);
    link.click();
    // Some browsers read the address only after they have asked where to save.
    set_timeout(move || drop(url), Duration::from_secs(300));
}
