//! The source of a class, with its coverage and its mutants.

use std::sync::Arc;

use jarlab_engine::graph::ClassId;
use jarlab_engine::mutating::MutantList;
use jarlab_engine::testing::outermost;
use leptos::prelude::*;

use crate::state::Study;
use crate::views::mutants::{Board, MutatedSource, first_to_read};

/// Nothing for a class without mutants.
#[component]
pub fn ItsSource(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let one_list = move |list: Arc<MutantList>| {
        let (board, name) = (Board::new(study.lab, list.clone()), study.name(class));
        let shown = Memo::new(move |_| {
            first_to_read(board, |it| {
                outermost(&list.class(it).name) == outermost(&name)
            })
        });
        let file = Memo::new(move |_| board.file_of(shown.get()?));
        view! { <Show when=move || file.read().is_some()><MutatedSource board file shown/></Show> }
    };
    move || study.lab.mutants.list.get().map(one_list)
}
