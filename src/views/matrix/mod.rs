//! The dependency matrix in test order: a row depends on a column, so stubs lie above the diagonal.

mod painting;

use jarlab_engine::graph::{ClassId, EdgeId};
use leptos::ev;
use leptos::html::Canvas;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::labels::edge_counts;
use super::verdict::OrderSummary;
use crate::state::{Selection, Study};
use crate::widgets::{Camera, Fitting, Viewport, theme_changes};
use painting::{GUTTER, Scene};

/// Scales are in pixels per cell.
const FITTING: Fitting = Fitting {
    gutter: GUTTER,
    natural_scale: 26.0,
    least_scale: 0.0,
};

#[component]
pub fn MatrixView() -> impl IntoView {
    let study = Study::get();
    let side = study.analysis().problem.graph.classes().len() as f64;
    let camera = Camera::new(Signal::stored((side, side)), FITTING);
    let canvas = NodeRef::<Canvas>::new();
    let theme = theme_changes();
    Effect::new(move || {
        theme.track();
        if let Some(canvas) = canvas.get() {
            let (analysis, shown) = (study.analysis(), study.shown.get());
            Scene {
                graph: &analysis.problem.graph,
                shown: &shown,
                selection: study.selection.get(),
                lens: camera.lens.get(),
                size: camera.size.get(),
            }
            .paint(&canvas);
        }
    });

    let target = move |event: &MouseEvent| -> Option<Selection> {
        let ((x, y), lens, shown) = (
            camera.locate(event),
            camera.lens.get_untracked(),
            study.shown.get_untracked(),
        );
        let class_at = |pixel: f64, origin: f64| -> Option<ClassId> {
            (pixel >= GUTTER.max(origin)).then(|| {
                shown
                    .plan
                    .order
                    .get(((pixel - origin) / lens.scale) as usize)
                    .copied()
            })?
        };
        let (row, column) = (class_at(y, lens.origin.1), class_at(x, lens.origin.0));
        let edge = row
            .zip(column)
            .and_then(|(from, to)| study.analysis().problem.graph.find_edge(from, to));
        edge.map(Selection::Edge)
            .or(row.or(column).map(Selection::Class))
    };
    let pointed = RwSignal::new(None);
    let describe_edge = move |id: EdgeId| {
        let edge = study.edge(id);
        format!(
            "{} → {}: {}, {}",
            study.name(edge.from),
            study.name(edge.to),
            edge.kind.name(),
            edge_counts(&edge)
        )
    };
    let caption = move || match pointed.get() {
        Some(Selection::Edge(edge)) => describe_edge(edge),
        Some(Selection::Class(class)) => format!(
            "Step {}: {}",
            study.shown.read().step(class),
            study.name(class)
        ),
        None => "A row depends on a column. Click a mark for its evidence.".to_owned(),
    };
    let zoom_to_selection = move |_: ev::MouseEvent| {
        if let Some((row, column)) = untrack(|| {
            painting::selected_cell(
                &study.analysis().problem.graph,
                &study.shown.read(),
                study.selection.get(),
            )
        }) {
            camera.centre_on((column, row), 16.0);
        }
    };
    view! {
        <section class="view">
            <div class="toolbar">
                <OrderSummary/>
                <Show when=move || study.selection.get().is_some()><button on:click=zoom_to_selection>"Zoom to selection"</button></Show>
            </div>
            <div class="picture">
                <Viewport camera label="Dependency matrix. Arrow keys pan; plus and minus zoom.">
                    <canvas node_ref=canvas class="matrix" on:click=move |event| study.select(target(&event)) on:pointermove=move |event| pointed.set(target(&event))></canvas>
                </Viewport>
                <ul class="legend">
                    <li><span class="swatch"></span>"dependency"</li>
                    <li><span class="swatch strong"></span>"inheritance or aggregation"</li>
                    <li><span class="swatch stub"></span>"stub, above the diagonal"</li>
                    <li class="caption">{caption}</li>
                </ul>
            </div>
        </section>
    }
}
