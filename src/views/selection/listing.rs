//! Every test, the selected ones first, each with its reason or its stand-in.

use jarlab_engine::selecting::{Status, TestIndex};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::Focus;
use crate::widgets::{Check, Column, SearchBox, Table, matches_query};

#[component]
pub(super) fn Listing(focus: Focus) -> impl IntoView {
    let (query, only_dropped) = (RwSignal::new(String::new()), RwSignal::new(false));
    let rank = move |row: u32| *focus.choice()?.ranks.get(row as usize)?;
    let rows = Memo::new(move |_| {
        let (roster, matches, choice) = (
            focus.roster.read_value(),
            matches_query(&query.read()),
            focus.choice(),
        );
        let picks = choice
            .iter()
            .flat_map(|choice| &choice.picks)
            .map(|pick| pick.test)
            .filter(|_| !only_dropped.get());
        let dropped = (0..roster.tests.len() as u32)
            .map(TestIndex)
            .filter(|&test| {
                choice
                    .as_ref()
                    .is_none_or(|choice| choice.pick(test).is_none())
            });
        let is_listed = |test: &TestIndex| {
            roster
                .tests
                .get(test.index())
                .is_some_and(|test| test.status != Status::SetUp && matches(&test.id))
        };
        picks
            .chain(dropped)
            .filter(is_listed)
            .map(|test| test.0)
            .collect::<Vec<_>>()
    });
    let reason = move |row: u32| {
        let (choice, test) = (focus.choice()?, TestIndex(row));
        Some(
            match choice.place(test).filter(|_| choice.pick(test).is_none()) {
                Some(place) => {
                    view! { <span class="muted">"Stand-in: "</span>{focus.name(place.stand_in)} }
                        .into_any()
                }
                None => {
                    view! { <span title=focus.why(&choice, test)>{focus.why(&choice, test)}</span> }
                        .into_any()
                }
            },
        )
    };
    let cluster = move |row: u32| Some(focus.choice()?.place(TestIndex(row))?.cluster + 1);
    let columns = vec![
        Column::new("Rank", move |row| {
            move || rank(row).map_or("–".to_owned(), |rank| (rank + 1).to_string())
        })
        .width(8),
        Column::new(
            "Test",
            move |row| view! { <span title=focus.id(TestIndex(row))>{focus.name(TestIndex(row))}</span> },
        ),
        Column::new("Cluster", move |row| move || cluster(row)).width(9),
        Column::new("Why", move |row| move || reason(row)),
    ];
    let selected = Signal::derive(move || focus.test.get().map(|test| test.0));
    view! {
        <div class="pane">
            <div class="toolbar">
                <SearchBox label="Filter tests" query/>
                <Check label="Only dropped tests" checked=only_dropped set=move |is_on| only_dropped.set(is_on)/>
                <span class="muted">{move || count(rows.read().len(), "test")}</span>
            </div>
            <Table label="Selected and dropped tests" columns rows sorted_by=0 selected select=move |row| focus.test.set(Some(TestIndex(row)))/>
        </div>
    }
}
