//! The site's own files, whether they come from a server, the offline copy or the one-file edition.
//! `site/browser/edition.ts` is the other side.

use jarlab_web::thrown_message;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = edition)]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn file(path: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch)]
    async fn address(path: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = keepOffline)]
    fn keep_offline(report: JsValue);

    #[wasm_bindgen(js_name = oneFileAddress)]
    pub fn one_file_address() -> Option<String>;
}

/// The bytes stay outside the page's own memory, which could never give the room back.
pub(super) async fn site_file(path: &str) -> Result<Blob, String> {
    let blob = file(path).await.map_err(|thrown| thrown_message(&thrown))?;
    Ok(blob.unchecked_into())
}

#[derive(Clone, Copy)]
pub struct Edition {
    /// How far the page is from working without a network, in a sentence.
    pub offline_status: RwSignal<String>,
    pub is_ready_offline: RwSignal<bool>,
    pub licences_address: RwSignal<Option<String>>,
}

impl Edition {
    pub fn new() -> Edition {
        let edition = Edition {
            offline_status: RwSignal::default(),
            is_ready_offline: RwSignal::default(),
            licences_address: RwSignal::default(),
        };
        let report = move |status: String, is_ready: bool| {
            edition.offline_status.set(status);
            edition.is_ready_offline.set(is_ready);
        };
        keep_offline(Closure::<dyn Fn(String, bool)>::new(report).into_js_value());
        spawn_local(async move {
            let address = address("licences.txt").await.ok();
            edition
                .licences_address
                .set(address.and_then(|it| it.as_string()));
        });
        edition
    }
}
