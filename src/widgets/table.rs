//! A sortable table that keeps only its visible rows in the document.

use std::cmp::Ordering;
use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;

use super::size_of;

/// Matches `.rows td` in the style sheet.
const ROW_HEIGHT: f64 = 30.0;
/// Browsers cap an element's height, so a longer table scrolls by more than a row per row.
const TALLEST: f64 = 8e6;
/// The characters kept for a column without a width. A narrower frame scrolls sideways.
const SHARED_WIDTH: u8 = 28;

type Compare = Arc<dyn Fn(u32, u32) -> Ordering + Send + Sync>;

/// Rows are known by number; what a number means is the caller's business.
pub struct Column {
    title: &'static str,
    hint: Option<&'static str>,
    /// Numeric columns have a width in characters; the others share the rest.
    width: Option<u8>,
    is_numeric: bool,
    cell: Box<dyn Fn(u32) -> AnyView + Send + Sync>,
    compare: Option<Compare>,
}

impl Column {
    pub fn new<V: IntoView + 'static>(
        title: &'static str,
        cell: impl Fn(u32) -> V + Send + Sync + 'static,
    ) -> Column {
        Column {
            title,
            hint: None,
            width: None,
            is_numeric: false,
            cell: Box::new(move |row| cell(row).into_any()),
            compare: None,
        }
    }

    pub fn number(
        title: &'static str,
        decimals: usize,
        value: impl Fn(u32) -> f64 + Send + Sync + 'static,
    ) -> Column {
        let value: Arc<dyn Fn(u32) -> f64 + Send + Sync> = Arc::new(value);
        let shown = value.clone();
        let column = Column::new(title, move |row| {
            let value = shown.clone();
            move || format!("{:.decimals$}", value(row))
        });
        Column {
            is_numeric: true,
            ..column
                .width(title.len().max(if decimals == 0 { 3 } else { 5 }) as u8 + 3)
                .sorted_by(move |a, b| value(a).total_cmp(&value(b)))
        }
    }

    pub fn sorted_by(
        self,
        compare: impl Fn(u32, u32) -> Ordering + Send + Sync + 'static,
    ) -> Column {
        Column {
            compare: Some(Arc::new(compare)),
            ..self
        }
    }

    pub fn hint(self, hint: &'static str) -> Column {
        Column {
            hint: Some(hint),
            ..self
        }
    }

    pub fn width(self, characters: u8) -> Column {
        Column {
            width: Some(characters),
            ..self
        }
    }
}

#[component]
pub fn Table(
    label: &'static str,
    columns: Vec<Column>,
    rows: Memo<Vec<u32>>,
    /// The column to sort by at first, largest on top.
    sorted_by: usize,
    selected: Signal<Option<u32>>,
    /// For rows that change while the user reads them.
    #[prop(optional)]
    keeps_place: bool,
    #[prop(into)] select: Callback<(u32,)>,
) -> impl IntoView {
    let column_count = columns.len();
    let least_width: u32 = columns
        .iter()
        .map(|column| u32::from(column.width.unwrap_or(SHARED_WIDTH)))
        .sum();
    let columns = StoredValue::new(columns);
    let sorting = RwSignal::new((sorted_by, true));
    let sorted = Memo::new(move |_| {
        let (mut rows, (column, descending)) = (rows.get(), sorting.get());
        if let Some(compare) = columns.read_value()[column].compare.clone() {
            rows.sort_by(|&a, &b| {
                if descending {
                    compare(b, a)
                } else {
                    compare(a, b)
                }
            });
        }
        rows
    });

    let frame = NodeRef::<Div>::new();
    let size = size_of(frame);
    let scrolled = RwSignal::new(0.0);
    let fitting = move || {
        ((size.get().1 / ROW_HEIGHT) as usize)
            .saturating_sub(1)
            .max(1)
    };
    let overflowing = move || sorted.read().len().saturating_sub(fitting()) as f64;
    let pitch = move || ROW_HEIGHT.min(TALLEST / overflowing().max(1.0));
    let first = Memo::new(move |_| (scrolled.get() / pitch()).round().min(overflowing()) as usize);
    let visible = move || {
        sorted
            .read()
            .iter()
            .copied()
            .skip(first.get())
            .take(fitting())
            .collect::<Vec<_>>()
    };
    let scroll_to = move |place: usize| {
        frame
            .get_untracked()
            .inspect(|frame| frame.set_scroll_top((place as f64 * untrack(pitch)) as i32))
    };
    Effect::watch(
        move || ((!keeps_place).then(|| rows.track()), sorting.track()),
        move |_, _, _| _ = scroll_to(0),
        false,
    );
    Effect::new(move || {
        let place = selected
            .get()
            .filter(|_| size.get().1 > 0.0)
            .and_then(|row| {
                sorted
                    .read_untracked()
                    .iter()
                    .position(|&other| other == row)
            });
        let (first, fitting) = untrack(|| (first.get(), fitting()));
        if let Some(place) = place.filter(|place| !(first..first + fitting).contains(place)) {
            scroll_to(place.saturating_sub(fitting / 2));
        }
    });

    let heading = move |index: usize| {
        let column = &columns.read_value()[index];
        let (title, is_numeric) = (column.title, column.is_numeric);
        let direction = move || {
            Some(sorting.get())
                .filter(|sorting| sorting.0 == index)
                .map(|sorting| if sorting.1 { "descending" } else { "ascending" })
        };
        let sort = move |_| {
            sorting.update(|sorting| {
                *sorting = (
                    index,
                    if sorting.0 == index {
                        !sorting.1
                    } else {
                        is_numeric
                    },
                )
            })
        };
        let content = if column.compare.is_some() {
            view! { <button on:click=sort>{title}</button> }.into_any()
        } else {
            title.into_any()
        };
        let width = column
            .width
            .map_or("auto".to_owned(), |characters| format!("{characters}ch"));
        view! { <th class:number=is_numeric style:width=width title=column.hint aria-sort=direction>{content}</th> }
    };
    let line = move |row: u32| {
        let cells = columns
            .read_value()
            .iter()
            .map(|column| view! { <td class:number=column.is_numeric>{(column.cell)(row)}</td> })
            .collect_view();
        let key = move |event: web_sys::KeyboardEvent| {
            if event.key() == "Enter" {
                select.run((row,));
            }
        };
        view! { <tr tabindex="0" class:selected=move || selected.get() == Some(row) on:click=move |_| select.run((row,)) on:keydown=key>{cells}</tr> }
    };
    let scroll =
        move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().into());
    view! {
        <div node_ref=frame class="rows" tabindex="0" role="region" aria-label=label on:scroll=scroll>
            <div style:height=move || format!("{}px", size.get().1 + overflowing() * pitch())>
                <table style:min-width=format!("{least_width}ch") aria-rowcount=move || sorted.read().len() + 1>
                    <thead><tr>{(0..column_count).map(heading).collect_view()}</tr></thead>
                    <tbody><For each=visible key=|row| *row children=line/></tbody>
                </table>
                <Show when=move || sorted.read().is_empty()><p class="empty">"Nothing matches."</p></Show>
            </div>
        </div>
    }
}
