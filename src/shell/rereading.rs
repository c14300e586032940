//! One click reads the project's folder again, as its next build.

use jarlab_engine::file_sets::root_of;
use jarlab_engine::is_added;
use jarlab_web::handles::{Handle, has_folder_picker, pick_folder};
use jarlab_web::thrown_message;
use jarlab_workflow::Command;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::DomException;

use crate::driver::{Folder, driver};
use crate::state::{Lab, Phase};

#[component]
pub fn RereadButton() -> impl IntoView {
    let lab = Lab::get();
    let has_folder = Memo::new(move |_| {
        lab.opened.track();
        let files = driver().workflow().project().map(|it| it.files());
        let mut paths = files.iter().flatten().map(|it| it.path.as_str());
        let is_readable = has_folder_picker() || lab.folder.current.read().is_some();
        is_readable && paths.any(|it| root_of(it) != it && !is_added(it))
    });
    let reread = move |_| {
        spawn_local(async move {
            match readable_folder(lab).await {
                Ok(folder) => open(lab, folder),
                Err(thrown)
                    if thrown.dyn_ref().map(DomException::name).as_deref()
                        == Some("AbortError") => {}
                Err(thrown) => lab.send(Command::Notify(Some(unread(&thrown)))),
            }
        });
    };
    view! {
        <Show when=move || has_folder.get()>
            <button class="reread" disabled=move || lab.opening.is_under_way.get() title="Opens its files as a new build. Only what the change can affect runs again." on:click=reread>"Read the folder again"</button>
        </Show>
    }
}

/// Asks for the folder if none is kept, or if the kept one is gone or forbidden.
async fn readable_folder(lab: Lab) -> Result<Folder, JsValue> {
    if let Some(folder) = lab.folder.get().await
        && check(&folder).await.is_ok()
    {
        return Ok(folder);
    }
    let handle: Handle = JsFuture::from(pick_folder("project")?)
        .await?
        .unchecked_into();
    Ok(handle.into())
}

async fn check(folder: &Folder) -> Result<(), JsValue> {
    if let Some(handle) = folder.handle().await? {
        JsFuture::from(handle.request_permission()).await?;
        handle.children().await?;
    }
    Ok(())
}

fn open(lab: Lab, folder: Folder) {
    let phases = [lab.testing.phase, lab.judging.phase];
    let has_run = phases.iter().any(|it| it.get_untracked() != Phase::NotRun);
    let kept = folder.clone();
    lab.open_next_build(async move { folder.files().await.map_err(|it| unread(&it)) });
    lab.folder.expect(Some(kept));
    lab.folder.runs_next.set_value(has_run);
}

fn unread(thrown: &JsValue) -> String {
    format!(
        "The browser could not read the folder. Drop it on the page instead.\nThe browser’s reason: {}",
        thrown_message(thrown)
    )
}
