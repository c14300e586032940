//! Handles of files and folders, for which web-sys has no stable binding. Only Chromium gives a page those of the user's disk.

use js_sys::{AsyncIterator, IteratorNext, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Handle;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &Handle) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Handle) -> String;

    #[wasm_bindgen(method, catch)]
    fn values(this: &Handle) -> Result<AsyncIterator, JsValue>;

    #[wasm_bindgen(method, js_name = getFile)]
    pub fn contents(this: &Handle) -> Promise;

    #[wasm_bindgen(method, js_name = getFileHandle)]
    fn file_handle(this: &Handle, name: &str) -> Promise;

    #[wasm_bindgen(method, js_name = getDirectoryHandle)]
    fn folder_handle(this: &Handle, name: &str) -> Promise;
}

impl Handle {
    pub fn is_file(&self) -> bool {
        self.kind() == "file"
    }

    pub async fn children(&self) -> Result<Vec<Handle>, JsValue> {
        let (values, mut children) = (self.values()?, Vec::new());
        loop {
            let next: IteratorNext = JsFuture::from(values.next()?).await?.unchecked_into();
            if next.done() {
                return Ok(children);
            }
            children.push(next.value().unchecked_into());
        }
    }

    pub async fn folder(&self, name: &str) -> Result<Handle, JsValue> {
        Ok(JsFuture::from(self.folder_handle(name))
            .await?
            .unchecked_into())
    }

    pub async fn file(&self, name: &str) -> Result<File, JsValue> {
        let handle: Handle = JsFuture::from(self.file_handle(name))
            .await?
            .unchecked_into();
        Ok(JsFuture::from(handle.contents()).await?.unchecked_into())
    }
}
