//! Paints the matrix on a canvas, since it can hold a million marks.

use std::ops::Range;

use jarlab_engine::graph::{ClassId, Graph};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d as Pen, HtmlCanvasElement};

use crate::state::{Selection, Shown};
use crate::widgets::{Easel, Lens};

/// Room for the names, at the top and the left.
pub const GUTTER: f64 = 130.0;
const SMALLEST_MARK: f64 = 2.0;
const LINE_HEIGHT: f64 = 12.0;

pub struct Scene<'a> {
    pub graph: &'a Graph,
    pub shown: &'a Shown,
    pub selection: Option<Selection>,
    pub lens: Lens,
    pub size: (f64, f64),
}

/// The row and column of a selection.
pub fn selected_cell(
    graph: &Graph,
    shown: &Shown,
    selection: Option<Selection>,
) -> Option<(f64, f64)> {
    let (row, column) = match selection? {
        Selection::Class(class) => (class, class),
        Selection::Edge(edge) => (graph.edge(edge).from, graph.edge(edge).to),
    };
    Some((place(shown, row), place(shown, column)))
}

fn place(shown: &Shown, class: ClassId) -> f64 {
    shown.step(class) as f64 - 1.0
}

impl Scene<'_> {
    pub fn paint(&self, canvas: &HtmlCanvasElement) -> Option<()> {
        let easel = Easel::new(canvas, self.size)?;
        let (pen, dip) = (&easel.pen, |colour: &str| easel.dip(colour));
        self.paint_ground(pen, &dip);
        for (colour, marks) in ["--line", "--accent", "--stub"]
            .into_iter()
            .zip(self.marks())
        {
            dip(colour);
            let side = (self.lens.scale * 0.8).max(if colour == "--stub" {
                1.5 * SMALLEST_MARK
            } else {
                SMALLEST_MARK
            });
            let inset = (self.lens.scale - side) / 2.0;
            marks
                .into_iter()
                .for_each(|(x, y)| pen.fill_rect(x + inset, y + inset, side, side));
        }
        pen.clear_rect(0.0, 0.0, self.size.0, GUTTER);
        pen.clear_rect(0.0, 0.0, GUTTER, self.size.1);
        dip("--ink");
        self.paint_names(pen).ok()
    }

    fn x(&self, column: f64) -> f64 {
        self.lens.origin.0 + column * self.lens.scale
    }

    fn y(&self, row: f64) -> f64 {
        self.lens.origin.1 + row * self.lens.scale
    }

    /// The places that show along one side.
    fn visible(&self, origin: f64, length: f64) -> Range<usize> {
        let at = |pixel: f64| {
            ((pixel - origin) / self.lens.scale).clamp(0.0, self.shown.plan.order.len() as f64)
        };
        at(GUTTER) as usize..at(length).ceil() as usize
    }

    fn paint_ground(&self, pen: &Pen, dip: &impl Fn(&str)) {
        let count = self.shown.plan.order.len() as f64;
        let (left, top, side) = (self.x(0.0), self.y(0.0), count * self.lens.scale);
        dip("--sunken");
        pen.fill_rect(left, top, side, side);
        dip("--stub-wash");
        pen.begin_path();
        [(left, top), (left + side, top), (left + side, top + side)]
            .into_iter()
            .for_each(|(x, y)| pen.line_to(x, y));
        pen.fill();
        if let Some((row, column)) = selected_cell(self.graph, self.shown, self.selection) {
            dip("--accent-wash");
            pen.fill_rect(left, self.y(row), side, self.lens.scale.max(SMALLEST_MARK));
            pen.fill_rect(
                self.x(column),
                top,
                self.lens.scale.max(SMALLEST_MARK),
                side,
            );
        }
        if self.lens.scale >= 6.0 {
            dip("--border");
            self.visible(top, self.size.1)
                .for_each(|row| pen.fill_rect(left, self.y(row as f64), side, 0.6));
            self.visible(left, self.size.0)
                .for_each(|column| pen.fill_rect(self.x(column as f64), top, 0.6, side));
        }
    }

    /// Corners of the plain, strong and stubbed marks. Of those that fall on one spot, one per tone is kept.
    fn marks(&self) -> [Vec<(f64, f64)>; 3] {
        let (across, down) = (
            (self.size.0 / SMALLEST_MARK) as usize + 1,
            (self.size.1 / SMALLEST_MARK) as usize + 1,
        );
        let mut taken = vec![[false; 3]; across * down];
        let mut marks = [const { Vec::new() }; 3];
        let (rows, columns) = (
            self.visible(self.y(0.0), self.size.1),
            self.visible(self.x(0.0), self.size.0),
        );
        for (id, edge) in self.graph.edge_ids().zip(self.graph.edges()) {
            let (row, column) = (self.shown.step(edge.from) - 1, self.shown.step(edge.to) - 1);
            if rows.contains(&row) && columns.contains(&column) {
                let (x, y) = (self.x(column as f64), self.y(row as f64));
                let tone = if column > row && self.shown.is_stub(id) {
                    2
                } else {
                    usize::from(edge.kind.is_strong())
                };
                let spot = taken
                    .get_mut((y / SMALLEST_MARK) as usize * across + (x / SMALLEST_MARK) as usize);
                if spot.is_some_and(|spot| !std::mem::replace(&mut spot[tone], true)) {
                    marks[tone].push((x, y));
                }
            }
        }
        marks
    }

    /// Names every class where there is room, and otherwise every so many.
    fn paint_names(&self, pen: &Pen) -> Result<(), JsValue> {
        pen.set_font("11px system-ui, sans-serif");
        pen.set_text_baseline("middle");
        let stride = if self.lens.scale >= LINE_HEIGHT * 0.85 {
            1
        } else {
            (2.0 * LINE_HEIGHT / self.lens.scale).ceil() as usize
        };
        let labels = |origin: f64, length| {
            let places = self
                .visible(origin, length)
                .filter(move |place| place % stride == 0);
            places
                .map(move |place| {
                    (
                        self.label(place),
                        origin + (place as f64 + 0.5) * self.lens.scale,
                    )
                })
                .filter(|label| label.1 >= GUTTER)
        };
        pen.set_text_align("right");
        for (text, y) in labels(self.y(0.0), self.size.1) {
            pen.fill_text_with_max_width(&text, self.x(0.0).max(GUTTER) - 5.0, y, GUTTER - 8.0)?;
        }
        pen.set_text_align("left");
        pen.rotate(-std::f64::consts::FRAC_PI_2)?;
        for (text, x) in labels(self.x(0.0), self.size.0) {
            pen.fill_text_with_max_width(&text, 5.0 - self.y(0.0).max(GUTTER), x, GUTTER - 8.0)?;
        }
        Ok(())
    }

    fn label(&self, place: usize) -> String {
        let name = self.graph.class(self.shown.plan.order[place]).simple_name();
        match name.char_indices().nth(19) {
            Some((end, _)) => format!("{} {}…", place + 1, &name[..end]),
            None => format!("{} {name}", place + 1),
        }
    }
}
