//! Paints the kill matrix on a canvas, since it can hold millions of marks.

use jarlab_engine::mutating::{MutantId, MutationResults, Verdict};
use web_sys::HtmlCanvasElement;

use super::grid::{Axis, Band, Rows};
use crate::widgets::Easel;

const SMALLEST_MARK: f64 = 2.0;
/// Bands that are narrower get no line between them.
const NARROWEST_BAND: f64 = 4.0;

pub struct Scene<'a> {
    pub results: &'a MutationResults,
    pub rows: &'a Rows,
    pub columns: &'a [Band],
    pub across: Axis,
    pub down: Axis,
}

impl Scene<'_> {
    pub fn paint(&self, canvas: &HtmlCanvasElement) -> Option<()> {
        let (across, down) = (self.across, self.down);
        let easel = Easel::new(canvas, (across.length, down.length))?;
        let (left, width) = across.extent(&(0..across.count));
        let (top, height) = down.extent(&(0..down.count));
        for (verdict, colour) in [
            (Verdict::NotCovered, "--uncovered-column"),
            (Verdict::Survived, "--survivor-column"),
        ] {
            easel.dip(colour);
            let mut painted = f64::NEG_INFINITY;
            for column in across.visible() {
                let x = across.at(column);
                if x - painted >= across.cell.min(1.0) / 2.0
                    && self.results.verdict(MutantId(column)) == Some(verdict)
                {
                    let width = across.cell.max(1.0);
                    easel.pen.fill_rect(x.floor(), top, width.ceil(), height);
                    painted = x;
                }
            }
        }
        easel.dip("--border");
        let edges = |axis: Axis, bands: &[Band]| -> Vec<f64> {
            let wide = bands.iter().map(|band| axis.extent(&band.places));
            wide.filter(|it| it.1 >= NARROWEST_BAND)
                .flat_map(|(start, size)| [start.round(), (start + size).round()])
                .collect()
        };
        for x in edges(across, self.columns) {
            easel.pen.fill_rect(x, top, 1.0, height);
        }
        for y in edges(down, &self.rows.bands) {
            easel.pen.fill_rect(left, y, width, 1.0);
        }
        let side = |axis: Axis| (axis.cell * 0.85).max(SMALLEST_MARK);
        let (wide, high) = (side(across), side(down));
        let inset = ((across.cell - wide) / 2.0, (down.cell - high) / 2.0);
        for (colour, marks) in ["--good", "--accent"].into_iter().zip(self.marks()) {
            easel.dip(colour);
            for (x, y) in marks {
                easel.pen.fill_rect(x + inset.0, y + inset.1, wide, high);
            }
        }
        Some(())
    }

    /// Corners of the failures and of the timeouts. Of those that fall on one spot, one of each is kept.
    fn marks(&self) -> [Vec<(f64, f64)>; 2] {
        let spot = |pixel: f64| (pixel / SMALLEST_MARK) as usize;
        let spots_across = spot(self.across.length) + 1;
        let mut taken = vec![[false; 2]; spots_across * (spot(self.down.length) + 1)];
        let (mut marks, rows) = ([const { Vec::new() }; 2], self.down.visible());
        for column in self.across.visible() {
            for kill in self.results.kills(MutantId(column)) {
                let row = self.rows.places.get(&kill.test);
                if let Some(&row) = row.filter(|row| rows.contains(row)) {
                    let (x, y) = (self.across.at(column), self.down.at(row));
                    let tone = usize::from(kill.timed_out);
                    let taken = taken.get_mut(spot(y) * spots_across + spot(x));
                    if taken.is_some_and(|it| !std::mem::replace(&mut it[tone], true)) {
                        marks[tone].push((x, y));
                    }
                }
            }
        }
        marks
    }
}
