//! The kill matrix: a row for each test, a column for each mutant, and a mark where one kills the other.

mod grid;
mod painting;

use jarlab_engine::mutating::MutantId;
use jarlab_workflow::ProjectCommand;
use leptos::html::Canvas;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::board::{Board, test_name};
use crate::widgets::{Camera, Fitting, Viewport, theme_changes};
use grid::{Axis, Band, Rows, column_bands};
use painting::Scene;

/// Scales are in pixels for the longer side of a cell.
const FITTING: Fitting = Fitting {
    gutter: 0.0,
    natural_scale: 26.0,
    least_scale: 0.0,
};
/// The room that a name needs, in pixels.
const LINE_HEIGHT: f64 = 13.0;
const NARROWEST_NAME: f64 = 30.0;

#[component]
pub fn MatrixPane(board: Board) -> impl IntoView {
    let is_full = Memo::new(move |_| board.results(|results| results.matrix));
    let compute = move || {
        let has_none = board.list().mutants.is_empty();
        view! { <button disabled=has_none on:click=move |_| board.lab.tell(ProjectCommand::NeedKillMatrix)>"Compute the full matrix"</button> }
    };
    view! {
        <Show when=move || is_full.get() == Some(false)>
            <p class="summary muted">"This run stops at the first kill, so a mutant has one mark at most."{compute}</p>
        </Show>
        <Show
            when=move || board.has_results.get()
            fallback=move || view! { <div class="empty"><p>"The kill matrix shows which tests kill which mutants."</p>{compute}</div> }
        >
            <Matrix board/>
        </Show>
    }
}

#[component]
fn Matrix(board: Board) -> impl IntoView {
    let rows = Memo::new(move |_| board.results(Rows::of).unwrap_or_default());
    let columns = StoredValue::new(column_bands(&board.list()));
    let mutants = board.list().mutants.len() as u32;
    let tests = Memo::new(move |_| rows.read().tests.len() as u32);
    // Cells take the shape with which the whole matrix fills its frame.
    let cell = RwSignal::new((1.0, 1.0));
    let content = move || {
        (
            f64::from(mutants) * cell.get().0,
            f64::from(tests.get()) * cell.get().1,
        )
    };
    let camera = Camera::new(Signal::derive(content), FITTING);
    Effect::new(move || {
        let side = |length: f64, count: u32| {
            (length / f64::from(count.max(1))).clamp(1e-6, FITTING.natural_scale)
        };
        let size = camera.size.get();
        let (width, height) = (side(size.0, mutants), side(size.1, tests.get()));
        cell.set((width / width.max(height), height / width.max(height)));
    });
    let axes = move || {
        let (lens, size, cell) = (camera.lens.get(), camera.size.get(), cell.get());
        let axis = |origin, share: f64, length, count| Axis {
            origin,
            cell: lens.scale * share,
            length,
            count,
        };
        (
            axis(lens.origin.0, cell.0, size.0, mutants),
            axis(lens.origin.1, cell.1, size.1, tests.get()),
        )
    };
    let (canvas, theme) = (NodeRef::<Canvas>::new(), theme_changes());
    Effect::new(move |_| {
        theme.track();
        let (canvas, (across, down), rows) = (canvas.get()?, axes(), rows.read());
        board.results(|results| {
            Scene {
                results,
                rows: &rows,
                columns: &columns.read_value(),
                across,
                down,
            }
            .paint(&canvas)
        })
    });

    let cell_at = move |event: &MouseEvent| {
        let ((x, y), (across, down)) = (camera.locate(event), untrack(axes));
        Some((MutantId(across.place_at(x)?), down.place_at(y)?))
    };
    let pointed = RwSignal::new(None);
    let caption = move || {
        let (mutant, row): (MutantId, u32) = pointed.get()?;
        let key = *rows.read().tests.get(row as usize)?;
        board.results(|results| {
            let kill = results.kills(mutant).iter().find(|it| it.test == key);
            let verb = match kill {
                Some(kill) if kill.timed_out => "times out on",
                Some(_) => "kills",
                None if results.matrix && results.has_judged_all() => "does not kill",
                None => "and",
            };
            let test = test_name(results.test(key));
            format!(
                "{test} {verb} {}, {}",
                board.place(mutant),
                board.change(mutant)
            )
        })
    };
    let column_names = move || {
        let across = axes().0;
        let bands = match across.cell >= 2.0 * NARROWEST_NAME {
            true => singly(across, |column| board.change(MutantId(column))),
            false => columns.get_value(),
        };
        names(&bands, across, NARROWEST_NAME, ["left", "width"])
    };
    let row_names = move || {
        let (down, rows) = (axes().1, rows.read());
        let name = |row: u32| {
            board.results(|results| {
                let id = &results.test(rows.tests[row as usize]).id.0;
                id.split_once('#')
                    .map_or(id.as_str(), |(_, test)| test)
                    .to_owned()
            })
        };
        let bands = match down.cell >= LINE_HEIGHT {
            true => singly(down, |row| name(row).unwrap_or_default()),
            false => rows.bands.clone(),
        };
        names(&bands, down, LINE_HEIGHT, ["top", "height"])
    };
    view! {
        <div class="picture kill-matrix">
            <small class="corner">"Tests ↓ Mutants →"</small>
            <div class="names across">{column_names}</div>
            <div class="names down">{row_names}</div>
            <Viewport camera label="Kill matrix. Arrow keys pan; plus and minus zoom.">
                <canvas
                    node_ref=canvas class="matrix"
                    on:click=move |event| _ = cell_at(&event).map(|cell| board.select(cell.0))
                    on:pointermove=move |event| pointed.set(cell_at(&event))
                ></canvas>
            </Viewport>
            <ul class="legend">
                <li><span class="swatch killed"></span>"the test fails"</li>
                <li><span class="swatch timeout"></span>"it times out"</li>
                <li><span class="swatch survived"></span>"a survivor"</li>
                <li><span class="swatch not-covered"></span>"not covered"</li>
                <li class="caption">{move || caption().unwrap_or("Point at a cell to name it, and click to open its mutant.".to_owned())}</li>
            </ul>
        </div>
    }
}

/// A band for each place that shows.
fn singly(axis: Axis, title: impl Fn(u32) -> String) -> Vec<Band> {
    let band = |place| Band {
        title: title(place),
        places: place..place + 1,
    };
    axis.visible().map(band).collect()
}

/// Of the bands that have `room` for theirs.
fn names(bands: &[Band], axis: Axis, room: f64, [edge, side]: [&str; 2]) -> impl IntoView + use<> {
    let name = |band: &Band| {
        let (start, size) = axis.extent(&band.places);
        let style = format!("{edge}: {start:.1}px; {side}: {size:.1}px");
        (size >= room).then(|| view! { <div style=style title=band.title.clone()><span>{band.title.clone()}</span></div> })
    };
    bands.iter().filter_map(name).collect_view()
}
