//! The score of each class, package, family or operator, beside the partitions of the selected class.

use std::collections::BTreeMap;

use jarlab_engine::mutating::{Family, MutantList, Operator, Tally, Verdict};
use jarlab_engine::wording::{count, package_of, percent};
use leptos::prelude::*;

use super::board::{Board, Group};
use super::operators::explanation;
use super::partitions::ClassPartitions;
use super::score::{formula, verdict_bar};
use crate::state::MutantPane;
use crate::widgets::{Column, SearchBox, Table, matches_query};

#[derive(Clone, Copy, PartialEq)]
enum Grouping {
    Class,
    Package,
    Family,
    Operator,
}

impl Grouping {
    fn title(self) -> &'static str {
        ["Class", "Package", "Family", "Operator"][self as usize]
    }

    /// Each with its mutants.
    fn groups(self, list: &MutantList) -> Vec<(Group, Vec<u32>)> {
        let with_members = |group: Group| {
            let members = group.members(list);
            (group, members)
        };
        let inhabited = |groups: &[Group]| {
            let groups = groups.iter().cloned().map(with_members);
            groups.filter(|it| !it.1.is_empty()).collect()
        };
        match self {
            Grouping::Class => (0..list.classes.len() as u32)
                .map(|class| with_members(Group::Class(class)))
                .collect(),
            Grouping::Family => inhabited(&Family::ALL.map(Group::Family)),
            Grouping::Operator => inhabited(&Operator::ALL.map(Group::Operator)),
            Grouping::Package => {
                let mut packages = BTreeMap::<&str, Vec<u32>>::new();
                for class in &list.classes {
                    let members = packages.entry(package_of(&class.name)).or_default();
                    members.extend(class.mutants.clone());
                }
                let packages = packages.into_iter();
                packages
                    .map(|(name, members)| (Group::Package(name.to_owned()), members))
                    .collect()
            }
        }
    }
}

#[component]
pub fn ClassesPane(board: Board) -> impl IntoView {
    let (grouping, query) = (RwSignal::new(Grouping::Class), RwSignal::default());
    let button = move |shown: Grouping| {
        view! { <button aria-pressed=move || (grouping.get() == shown).to_string() on:click=move |_| grouping.set(shown)>{shown.title()}</button> }
    };
    view! {
        <div class="panes groups">
            <div class="toolbar">
                <div class="segments" role="group" aria-label="Score by">{[Grouping::Class, Grouping::Package, Grouping::Family, Grouping::Operator].map(button)}</div>
                <SearchBox label="Filter by name" query/>
            </div>
            {move || view! { <Groups board grouping=grouping.get() query/> }}
        </div>
    }
}

fn alive(tally: Tally) -> usize {
    tally.count(Verdict::Survived) + tally.count(Verdict::NotCovered)
}

#[component]
fn Groups(board: Board, grouping: Grouping, query: RwSignal<String>) -> impl IntoView {
    let groups = StoredValue::new(grouping.groups(&board.list()));
    let group = move |row: u32| groups.read_value()[row as usize].0.clone();
    let size = move |row: u32| groups.read_value()[row as usize].1.len();
    let title = move |row| group(row).title(&board.list());
    let full_name = move |row| match group(row) {
        Group::Class(class) => board.list().classes[class as usize].name.clone(),
        _ => title(row),
    };
    let tallies = Memo::new(move |_| {
        let (verdicts, groups) = (board.verdicts.read(), groups.read_value());
        let tally = |members: &[u32]| members.iter().map(|&it| verdicts[it as usize]).collect();
        groups.iter().map(|it| tally(&it.1)).collect::<Vec<Tally>>()
    });
    let tally = move |row: u32| tallies.read()[row as usize];
    // Largest first, which decides among those with as many mutants alive.
    let rows = Memo::new(move |_| {
        let matches = matches_query(&query.read());
        let all = 0..groups.read_value().len() as u32;
        let mut rows: Vec<_> = all.filter(|&row| matches(&full_name(row))).collect();
        rows.sort_by_key(|&row| std::cmp::Reverse(size(row)));
        rows
    });
    let clicked = RwSignal::new(None);
    let selected = Memo::new(move |_| {
        let chosen = match (grouping, &board.lab.route.read().class) {
            (Grouping::Class, Some(name)) => {
                let list = board.list();
                let class = list.classes.iter().position(|it| it.name == *name);
                class.map(|class| class as u32)
            }
            _ => clicked.get(),
        };
        let most_alive = |rows: &[u32]| {
            let rows = rows.iter().rev().copied();
            rows.max_by_key(|&row| alive(tally(row)))
        };
        chosen.or_else(|| untrack(|| most_alive(&rows.read())))
    });
    let select = move |row| match group(row) {
        Group::Class(class) => board.select_class(class),
        _ => clicked.set(Some(row)),
    };
    let score = move |row| tally(row).score();
    let score_cell = move |row| {
        move || {
            let score = score(row).map(percent);
            (size(row) > 0).then(|| view! { <span class="share">{verdict_bar(tally(row))}<span class="number">{score}</span></span> })
        }
    };
    let columns = vec![
        Column::new(grouping.title(), move |row| view! { <span title=full_name(row) class:muted=size(row) == 0>{title(row)}</span> })
            .sorted_by(move |a, b| title(a).cmp(&title(b))),
        Column::number("Mutants", 0, move |row| size(row) as f64),
        Column::number("Alive", 0, move |row| alive(tally(row)) as f64).hint("Survived or not covered"),
        Column::new("Score", score_cell)
            .width(26)
            .sorted_by(move |a, b| score(a).unwrap_or(2.0).total_cmp(&score(b).unwrap_or(2.0))),
    ];
    let details = move || {
        let row = selected.get()?;
        let show = move |_| {
            board.only_group.set(Some(group(row)));
            board.only_verdict.set(None);
            board.query.set(String::new());
            (board.lab).navigate(|route| (route.pane, route.mutant) = (MutantPane::List, None));
        };
        let origin = match group(row) {
            Group::Class(class) => view! { <ClassPartitions board class/> }.into_any(),
            Group::Operator(operator) => explanation(operator).into_any(),
            Group::Package(_) | Group::Family(_) => ().into_any(),
        };
        let tally = Memo::new(move |_| tally(row));
        let list_title = format!("List its {}", count(size(row), "mutant"));
        Some(view! {
            <div class="summary">
                <h2 class="name" title=full_name(row)>{title(row)}</h2>
                {(size(row) > 0).then(|| view! { <button class="link" on:click=show>{list_title}</button> })}
            </div>
            {move || tally.get().score().map(|_| formula(tally.get()))}
            {origin}
        })
    };
    view! {
        <div class="pane"><Table label="Scores" columns rows sorted_by=2 selected=selected.into() select keeps_place=true/></div>
        <div class="pane details" role="region" aria-label="Details of the score" tabindex="0">{details}</div>
    }
}
