//! The JARs and POMs that this browser remembers. `site/browser/library-store.ts` is the other side.

use jarlab_web::Dropped;
use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::shelf::{read, settled, written};

#[wasm_bindgen(js_namespace = libraryStore)]
extern "C" {
    #[wasm_bindgen(js_name = list)]
    async fn list_value() -> JsValue;

    #[wasm_bindgen(js_name = add)]
    fn start_adding(files: JsValue) -> Promise;

    #[wasm_bindgen(js_name = remove)]
    fn start_removing(paths: JsValue) -> Promise;
}

/// By their paths in a Maven repository, in order.
pub async fn list() -> Vec<Dropped> {
    read(list_value().await)
}

/// An error is the end of a sentence.
pub async fn add(files: &[Dropped]) -> Result<(), String> {
    settled(start_adding(written(files))).await.map(drop)
}

pub async fn remove(paths: &[String]) -> Result<(), String> {
    settled(start_removing(written(paths))).await.map(drop)
}
