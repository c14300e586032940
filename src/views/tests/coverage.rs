//! Coverage by class, of all the tests or of one.

use jarlab_engine::testing::{Coverage, Ratio, Totals, describe_coverage};
use jarlab_engine::wording::{number, percent};
use leptos::prelude::*;

use super::listing::ClassListing;
use super::{Focus, Pane, simple_name};
use crate::state::Lab;
use crate::widgets::{Column, SearchBox, Table, matches_query};

#[component]
pub(super) fn CoveragePane(focus: Focus) -> impl IntoView {
    let lab = Lab::get();
    let results = lab.testing.results;
    let query = RwSignal::<String>::default();
    let only = Memo::new(move |_| focus.test.get().filter(|_| focus.covers_one.get()));
    // While the pane is hidden, it does not follow the results.
    let totals = Memo::new(move |before: Option<&Totals>| match only.get() {
        _ if focus.pane.get() != Pane::Coverage => before.cloned().unwrap_or_default(),
        Some(test) => {
            let mut totals = Totals::default();
            results
                .read_untracked()
                .test(test)
                .inspect(|test| totals.add(&test.profile));
            totals
        }
        None => results.read().totals().clone(),
    });
    let by_class = Memo::new(move |_| {
        let (results, totals) = (results.read_untracked(), totals.read());
        results
            .plan
            .probes
            .classes
            .iter()
            .map(|class| totals.coverage(class))
            .collect::<Vec<_>>()
    });
    let name = move |row: u32| {
        results
            .read_untracked()
            .plan
            .probes
            .classes
            .get(row as usize)
            .map(|it| it.name.clone())
            .unwrap_or_default()
    };
    let rows = Memo::new(move |_| {
        let (matches, takes_all) = (matches_query(&query.read()), only.get().is_none());
        let rows = (0..)
            .zip(by_class.get())
            .filter(|(row, it)| (takes_all || it.blocks.covered > 0) && matches(&name(*row)));
        rows.map(|(row, _)| row).collect::<Vec<u32>>()
    });
    let selected = Memo::new(move |_| {
        let wanted = lab.route.read().class.clone()?;
        results
            .read_untracked()
            .plan
            .probes
            .classes
            .iter()
            .position(|it| it.name == wanted)
            .map(|it| it as u32)
    });
    let select =
        move |row| lab.navigate(|route| (route.class, route.target) = (Some(name(row)), None));

    let column = move |title, part: fn(&Coverage) -> Ratio| {
        let ratio = move |row: u32| {
            by_class
                .read()
                .get(row as usize)
                .map(part)
                .unwrap_or_default()
        };
        let missed = move |row| ratio(row).total - ratio(row).covered;
        Column::new(title, move |row| move || meter(ratio(row)))
            .width(15)
            .hint("Sorts by how many are missed")
            .sorted_by(move |a, b| missed(a).cmp(&missed(b)))
    };
    let columns = vec![
        Column::new("Class", move |row| view! { <span class="name" title=name(row)>{simple_name(&name(row))}</span> })
            .sorted_by(move |a, b| simple_name(&name(a)).cmp(&simple_name(&name(b)))),
        column("Lines", |it| it.lines),
        column("Branches", |it| it.branches),
    ];
    let overall = move || {
        let mut sum = Coverage::default();
        by_class.read().iter().for_each(|&class| sum += class);
        describe_coverage(sum)
    };
    let restriction = move || {
        let title = results.read_untracked().test(only.get()?)?.title.clone();
        Some(
            view! { <button class="chip" title="Show the coverage of all tests" on:click=move |_| focus.covers_one.set(false)>{format!("Only {title} ×")}</button> },
        )
    };
    view! {
        <div class="pane">
            <div class="toolbar"><SearchBox label="Filter classes" query/><span class="muted overall">{overall}</span>{restriction}</div>
            <Table label="Coverage by class" columns rows sorted_by=1 selected=selected.into() select keeps_place=true/>
        </div>
        <ClassListing class=selected totals/>
    }
}

fn meter(ratio: Ratio) -> impl IntoView {
    let title = format!(
        "{} of {}",
        number(ratio.covered as usize),
        number(ratio.total as usize)
    );
    ratio.share().map(|share| view! { <span class="share" title=title><span class="bar"><span style:width=percent(share)></span></span>{percent(share)}</span> })
}
