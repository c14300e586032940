//! The mutants, survivors first, beside the one that is selected.

use jarlab_engine::mutating::{MutantId, MutantList, Operator, Verdict};
use jarlab_engine::names::shared_start;
use jarlab_engine::wording::{count, number};
use leptos::prelude::*;

use super::board::{Board, Group, verdict_badge};
use super::details::Details;
use crate::widgets::{Column, SearchBox, Table, matches_query};

/// Keeps those in which each word of the query is part of the class, the method, a member or the id.
fn search(list: &MutantList, rows: &mut Vec<u32>, query: &str) {
    for word in query.split_whitespace().filter(|&word| word != "→") {
        let matches = matches_query(word);
        let places: Vec<_> = (list.locations.iter())
            .map(|place| {
                let class = &list.classes[place.class as usize].name;
                let line = place.line.unwrap_or_default();
                matches(&format!(
                    "{class}.{}:{line} {}",
                    place.method, place.original
                ))
            })
            .collect();
        rows.retain(|&row| {
            let mutant = list.mutant(MutantId(row));
            places[mutant.location as usize] || matches(&mutant.replacement) || mutant.id == word
        });
    }
}

/// In the order of the verdicts, and then those that have none. One pass, since it is redone as verdicts stream in.
fn by_verdict(rows: &[u32], verdicts: &[Option<Verdict>], only: Option<Verdict>) -> Vec<u32> {
    let mut piles = [const { Vec::new() }; Verdict::ALL.len() + 1];
    for &row in rows {
        let verdict = verdicts[row as usize];
        if only.is_none() || only == verdict {
            piles[verdict.map_or(Verdict::ALL.len(), |it| it as usize)].push(row);
        }
    }
    piles.concat()
}

#[component]
pub fn ListPane(board: Board) -> impl IntoView {
    if board.list().mutants.is_empty() {
        return view! { <NoMutants board/> }.into_any();
    }
    let only_operator = RwSignal::<Option<Operator>>::default();
    let found = Memo::new(move |_| {
        let list = board.list();
        let mut rows = match &*board.only_group.read() {
            Some(group) => group.members(&list),
            None => list.ids().map(|id| id.0).collect(),
        };
        if let Some(operator) = only_operator.get() {
            rows.retain(|&row| list.mutant(MutantId(row)).operator == operator);
        }
        rows.sort_by_key(|&row| list.location(MutantId(row)).is_minor);
        search(&list, &mut rows, &board.query.read());
        rows
    });
    let rows = Memo::new(move |_| {
        by_verdict(
            &found.read(),
            &board.verdicts.read(),
            board.only_verdict.get(),
        )
    });
    let shown = Memo::new(move |before: Option<&Option<MutantId>>| {
        board.selected.get().or_else(|| {
            let first = rows.read().first().copied().map(MutantId);
            if !board.lab.judging.phase.read().is_busy() {
                return first;
            }
            // While verdicts stream in, the first row changes too often to be read. A survivor stays.
            let mut candidates = before.copied().flatten().into_iter().chain(first);
            candidates.find(|&id| board.verdict(id) == Some(Verdict::Survived))
        })
    });
    // A new table starts at its top, as it should after a change of filter but not of verdicts.
    let table = move || {
        found.track();
        board.only_verdict.track();
        let selected = Signal::derive(move || shown.get().map(|id| id.0));
        let select = move |row| board.select(MutantId(row));
        view! { <Table label="Mutants" columns=columns(board) rows sorted_by=0 selected select keeps_place=true/> }
    };
    let operator_option = move |operator: Operator| {
        let total = Group::Operator(operator).members(&board.list()).len();
        let title = format!("{} ({})", operator.title(), number(total));
        (total > 0).then(|| view! { <option value=operator.name()>{title}</option> })
    };
    let choose_operator = move |event| {
        let name = event_target_value(&event);
        only_operator.set(Operator::ALL.into_iter().find(|it| it.name() == name));
    };
    let group_chip = move || {
        let title = board.only_group.read().as_ref()?.title(&board.list());
        Some(
            view! { <button class="chip" title="Show the others too" on:click=move |_| board.only_group.set(None)>{format!("Only {title} ×")}</button> },
        )
    };
    view! {
        <div class="panes">
            <div class="pane">
                <div class="toolbar">
                    <SearchBox label="Search the mutants" query=board.query/>
                    <select aria-label="Operator" on:change=choose_operator><option>"All operators"</option>{Operator::ALL.map(operator_option)}</select>
                    {group_chip}
                    <span class="muted shown">{move || count(rows.read().len(), "mutant")}</span>
                </div>
                {table}
            </div>
            <Details board shown/>
        </div>
    }
    .into_any()
}

fn columns(board: Board) -> Vec<Column> {
    let verdict = move |row| {
        move || match board.verdict(MutantId(row)) {
            Some(verdict) => verdict_badge(verdict, verdict.name().to_owned()).into_any(),
            None => view! { <small>"not judged yet"</small> }.into_any(),
        }
    };
    let place = move |row| {
        let place = board.place(MutantId(row));
        // A long name gives way, so that the line stays in view.
        let (name, line) = place.split_at(place.rfind([':', '+']).unwrap_or(place.len()));
        view! { <span class="parts" title=place.clone()><span>{name.to_owned()}</span>{line.to_owned()}</span> }
    };
    let change = move |row| {
        let (list, id) = (board.list(), MutantId(row));
        let (original, replacement) = (&list.location(id).original, &list.mutant(id).replacement);
        let side = |text: &str| {
            let (shared, own) = text.split_at(shared_start(original, replacement));
            let shared = (!shared.is_empty()).then(|| shared.to_owned());
            view! { {shared.map(|it| view! { <span class="shared">{it}</span> })}<span>{own.to_owned()}</span> }
        };
        view! { <code class="parts" title=board.change(id)>{side(original)}" → "{side(replacement)}</code> }
    };
    vec![
        Column::new("Verdict", verdict).width(14),
        Column::new("Where", place),
        Column::new("Change", change),
    ]
}

#[component]
pub fn NoMutants(board: Board) -> impl IntoView {
    let lab = board.lab;
    let widen = move |_| lab.choose(|it| it.mutants.all_members = true);
    let text = match board.list().classes.is_empty() {
        true => {
            "No class of the application is chosen. See Settings here, and the roles under Inputs."
        }
        false => {
            "The chosen operators find nothing to change. Settings has others, and Scores and partitions shows which members could stand for each other."
        }
    };
    view! {
        <div class="empty">
            <p>{text}</p>
            <Show when=move || !lab.mutants.settings.read().all_members>
                <button class="link" on:click=widen>"Swap all members, not only private ones"</button>
            </Show>
        </div>
    }
}
