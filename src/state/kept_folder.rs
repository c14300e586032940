//! The folder on the user's disk that the open project was read from.

use jarlab_workflow::Project;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::watch_project;
use crate::driver::{Folder, keep_folder, kept_folder};

#[derive(Clone, Copy)]
pub struct KeptFolder {
    /// The folder whose files are being opened.
    arriving: StoredValue<Option<Folder>, LocalStorage>,
    /// The same for the open project. It outlasts added files, which give the project another id.
    pub current: RwSignal<Option<Folder>, LocalStorage>,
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
                if let Some(folder) = folder.filter(|_| !id.is_empty())
                    && let Ok(Some(handle)) = folder.handle().await
                {
                    keep_folder(&id, &handle);
                }
            });
        });
        kept
    }

    pub fn expect(self, folder: Option<Folder>) {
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

    /// That of this visit, or else the stored one.
    pub async fn get(self) -> Option<Folder> {
        match self.current.get_untracked() {
            Some(folder) => Some(folder),
            None => Some(kept_folder(&self.project.get_untracked()).await?.into()),
        }
    }
}
