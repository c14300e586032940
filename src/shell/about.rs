use leptos::prelude::*;

use crate::driver::{Edition, one_file_address};

/// Whether the page works offline, with links to the one-file edition and the licences.
#[component]
pub fn About() -> impl IntoView {
    let edition: Edition = expect_context();
    let one_file = |address| view! { <a href=address download="" title="All of Jarlab in one file, which needs no server">"One-file edition"</a> };
    view! {
        <p class="about muted">
            <span class="offline-status" class:ready=edition.is_ready_offline>{edition.offline_status}</span>
            {one_file_address().map(one_file)}
            <a href=edition.licences_address target="_blank">"Third-party licences"</a>
        </p>
    }
}

#[component]
pub fn HelpLink() -> impl IntoView {
    let edition: Edition = expect_context();
    view! { <a class="help" href=edition.manual_address target="_blank">"Help"</a> }
}
