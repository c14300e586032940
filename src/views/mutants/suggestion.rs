//! The test that Jarlab suggests for a living mutant.

use std::sync::Arc;

use jarlab_engine::editing::FileChoice;
use jarlab_engine::mutating::MutantId;
use jarlab_engine::suggesting::SuggestedTest;
use jarlab_workflow::{EditCommand, ProjectCommand};
use leptos::prelude::*;

use super::board::Board;
use super::editor::show_editor;
use crate::state::watch_project;
use crate::widgets::breakable;

#[derive(Clone, Default, PartialEq)]
enum Search {
    #[default]
    Unasked,
    UnderWay,
    Ended(Option<Arc<SuggestedTest>>),
}

#[component]
pub fn Suggestion(board: Board, mutant: MutantId) -> impl IntoView {
    let search = watch_project(move |project| match project.suggesting.found.get(&mutant) {
        Some(found) => Search::Ended(found.clone()),
        None if project.suggesting.awaited().any(|it| it == mutant) => Search::UnderWay,
        None => Search::Unasked,
    });
    let ask = move |_| {
        // New verdicts must not take it out of view meanwhile.
        board.select(mutant);
        board.lab.tell(ProjectCommand::Suggest(vec![mutant]));
    };
    let content = move || {
        match search.get() {
        Search::Unasked => view! { <p><button class="primary" disabled=move || !board.is_current() on:click=ask>"Suggest a test"</button></p> }.into_any(),
        Search::UnderWay => view! { <p class="muted"><progress aria-hidden="true"></progress>" Searching for a test that kills it…"</p> }.into_any(),
        Search::Ended(None) => view! {
            <p class="muted">"Jarlab found no test that kills it. It may be equivalent, or need a mock, a file or an input that is hard to guess."</p>
        }.into_any(),
        Search::Ended(Some(test)) => found_test(board, mutant, test).into_any(),
    }
    };
    view! { <section class="suggestion" aria-label="Suggested test" aria-live="polite">{content}</section> }
}

fn found_test(board: Board, mutant: MutantId, test: Arc<SuggestedTest>) -> impl IntoView {
    let (explanation, body) = (breakable(&test.explanation), test.body.join("\n"));
    let adopt = move |_| {
        let choice = FileChoice::Suggested(Box::new((*test).clone()));
        board.lab.edit(EditCommand::Open(choice));
        show_editor(board, mutant);
    };
    view! {
        <h3>"This test kills it"</h3>
        <pre><code>{body}</code></pre>
        <p class="name">{explanation}</p>
        <p class="muted">"The test records what the code does today. Check that this is what it should do."</p>
        <p><button class="primary" on:click=adopt>"Add it in the editor"</button></p>
    }
}
