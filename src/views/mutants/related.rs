//! The other mutants of a mutant's gap, and those that give the same code.

use jarlab_engine::mutating::MutantId;
use leptos::prelude::*;

use super::board::Board;
use crate::widgets::growing_list;

#[component]
pub fn RelatedMutants(board: Board, mutant: MutantId) -> impl IntoView {
    let link = move |&other: &MutantId| {
        let line = board
            .list()
            .location(other)
            .line
            .map(|it| format!("line {it}"));
        view! { <li><button class="link" on:click=move |_| board.select(other)><code>{board.change(other)}</code></button><small>{line}</small></li> }
    };
    let section = move |title: &'static str, remark: Option<String>, mutants: Vec<MutantId>| {
        (!mutants.is_empty()).then(|| view! { <h3>{title}</h3>{remark.map(|it| view! { <small>{it}</small> })}{growing_list("edges", mutants, link)} })
    };
    let duplicates = Vec::from_iter(board.list().duplicates(mutant));
    let gap = Memo::new(move |_| board.gap_of(mutant));
    let same_code = section("Gives the same code as", None, duplicates.clone());
    let same_gap = move || {
        let mut gap = gap.get()?;
        let summary = gap.summary(&board.list());
        gap.mutants
            .retain(|it| *it != mutant && !duplicates.contains(it));
        section("In the same gap", summary, gap.mutants)
    };
    view! { {same_code}{same_gap} }
}
