//! The table of classes, with importance and its ingredients.

use jarlab_engine::graph::ClassId;
use jarlab_engine::planning::Importance;
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::labels::class_name;
use crate::state::{Selection, Study};
use crate::widgets::{Column, SearchBox, Table, matches_query};

#[component]
pub fn ClassesView() -> impl IntoView {
    let study = Study::get();
    let query = RwSignal::default();
    let rows = Memo::new(move |_| {
        let (analysis, matches) = (
            study.analysis(),
            query.with(|query: &String| matches_query(query)),
        );
        (0..)
            .zip(analysis.problem.graph.classes())
            .filter(|(_, class)| matches(&class.name))
            .map(|(row, _)| row)
            .collect::<Vec<u32>>()
    });
    let ingredient = |title, decimals, value: fn(&Importance) -> f64| {
        let analysis = study.analysis();
        Column::number(title, decimals, move |row| {
            value(&analysis.problem.importance[row as usize])
        })
    };
    let columns = vec![
        Column::new("Class", move |row| class_name(study, ClassId(row)))
            .sorted_by(by_name(study, ClassId)),
        Column::number("Step", 0, move |row| {
            study.shown.read().step(ClassId(row)) as f64
        })
        .hint("Its place in the shown order"),
        ingredient("Importance", 3, |class| class.value)
            .hint("Half authority; a sixth each hub, core and brokerage; all scaled from 0 to 1"),
        ingredient("Authority", 4, |class| class.authority)
            .hint("High when important clients depend on it"),
        ingredient("Hub", 4, |class| class.hub).hint("High when it depends on important classes"),
        ingredient("Core", 0, |class| class.core.into())
            .hint("The largest k for which it lies in a group where each class has k neighbours"),
        ingredient("Brokerage", 3, |class| class.brokerage).hint(
            "One minus Burt's constraint: high when it links classes that are otherwise apart",
        ),
        ingredient("Prior", 4, |class| class.prior)
            .hint("Members and coupling, mixed by their entropy weights"),
        ingredient("Members", 0, |class| class.members.into()).hint("Fields plus methods"),
        ingredient("Coupling", 3, |class| class.coupling)
            .hint("The summed cost of its dependencies, in and out"),
    ];
    let selected = Signal::derive(move || match study.selection.get() {
        Some(Selection::Class(class)) => Some(class.0),
        _ => None,
    });
    view! {
        <section class="view">
            <div class="toolbar">
                <SearchBox label="Filter classes" query/>
                <span class="muted">{move || count(rows.read().len(), "class")}</span>
            </div>
            <Table label="Classes" columns rows sorted_by=2 selected select=move |row| study.select(Some(Selection::Class(ClassId(row))))/>
        </section>
    }
}

/// Compares rows by the simple name of a class of theirs.
pub fn by_name(
    study: Study,
    class_of: impl Fn(u32) -> ClassId + Send + Sync,
) -> impl Fn(u32, u32) -> std::cmp::Ordering + Send + Sync {
    let analysis = study.analysis();
    let ranks = std::sync::OnceLock::new();
    move |a, b| {
        let ranks: &Vec<usize> = ranks.get_or_init(|| {
            let graph = &analysis.problem.graph;
            let mut sorted: Vec<_> = graph.class_ids().collect();
            sorted.sort_by_cached_key(|&class| graph.class(class).simple_name().to_lowercase());
            let mut ranks = vec![0; sorted.len()];
            sorted
                .into_iter()
                .enumerate()
                .for_each(|(rank, class)| ranks[class.index()] = rank);
            ranks
        });
        ranks[class_of(a).index()].cmp(&ranks[class_of(b).index()])
    }
}
