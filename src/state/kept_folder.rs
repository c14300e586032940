//! The folder on the user's disk that the open project was read from, where the browser lets a page keep one.

use jarlab_web::handles::Handle;
use jarlab_workflow::Project;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use super::watch_project;
use crate::driver::{keep_folder, kept_folder};

#[derive(Clone, Copy)]
pub struct KeptFolder {
    /// Gives the handle of the folder whose files are being opened.
    arriving: StoredValue<Option<Promise>, LocalStorage>,
    /// The same for the open project. It outlasts added files, which give the project another id.
    current: RwSignal<Option<Promise>, LocalStorage>,
    project: Memo<String>,
    /// Whether everything is to run once the arriving files are open.
    pub runs_next: StoredValue<bool>,
}

impl KeptFolder {
    pub(super) fn new() -> KeptFolder {
        let kept = KeptFolder {
            arriving: StoredValue::new_local(None),
            current: RwSignal::new_local(None),
            project: watch_project(Project::id),
            runs_next: StoredValue::new(false),
        };
        Effect::new(move || {
            let (id, folder) = (kept.project.get(), kept.current.get());
            spawn_local(async move {
                if let Some(folder) = handle_from(folder.filter(|_| !id.is_empty())).await {
                    keep_folder(&id, &folder);
                }
            });
        });
        kept
    }

    pub fn expect(self, folder: Option<Promise>) {
        self.arriving.set_value(folder);
        self.runs_next.set_value(false);
    }

    /// The user's files have become the open project. Says whether everything is to run.
    pub(super) fn arrive(self) -> bool {
        let runs = self.runs_next.get_value();
        self.current.set(self.arriving.get_value());
        self.expect(None);
        runs
    }

    pub async fn handle(self) -> Option<Handle> {
        match handle_from(self.current.get_untracked()).await {
            Some(handle) => Some(handle),
            None => kept_folder(&self.project.get_untracked()).await,
        }
    }
}

async fn handle_from(promise: Option<Promise>) -> Option<Handle> {
    let handle = JsFuture::from(promise?).await.ok()?;
    handle.is_object().then(|| handle.unchecked_into())
}
