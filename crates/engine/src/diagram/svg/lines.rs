//! Lines and their heads, as UML draws them.

use jarlab_order::graph::Kind;

use super::element::Element;
use super::{LINE, PAPER, STUB};
use crate::diagram::Link;
use crate::diagram::cards::Card;
use crate::diagram::layout::Point;
use crate::wording::count;

pub fn markers() -> impl Iterator<Item = Element> {
    let shapes = [
        ("arrow", "M4 2L13 6L4 10", 13, "none"),
        ("triangle", "M2 0.5L13 6L2 11.5Z", 13, PAPER),
        ("diamond", "M1 6L7 2L13 6L7 10Z", 1, PAPER),
    ];
    [("plain", LINE), ("stub", STUB)]
        .into_iter()
        .flat_map(move |(tone, colour)| {
            shapes.map(|(shape, outline, tip, fill)| {
                let path = Element::new("path")
                    .set("d", outline)
                    .set("fill", fill)
                    .set("stroke", colour)
                    .set("stroke-width", 1.4);
                Element::new("marker")
                    .set("id", format!("{shape}-{tone}"))
                    .set("class", format!("{shape} {tone}"))
                    .set("markerWidth", 14)
                    .set("markerHeight", 12)
                    .set("markerUnits", "userSpaceOnUse")
                    .set("refX", tip)
                    .set("refY", 6)
                    .set("orient", "auto")
                    .with([path])
            })
        })
}

pub fn draw(index: usize, link: &Link, cards: &[Card], route: &[Point]) -> Element {
    let (tone, colour, weight) = match link.stubs {
        0 => ("plain", LINE, 1.1),
        _ => ("stub", STUB, 2.2),
    };
    let marker = |shape| format!("url(#{shape}-{tone})");
    let path = |class| {
        Element::new("path")
            .set("class", class)
            .set("d", curve(route))
    };
    let line = path("line").set("stroke", colour).measure(
        "stroke-width",
        weight + f64::from(link.edges.len().ilog2()) * 0.15,
    );
    let line = match link.kind {
        Kind::Inheritance => line.set("marker-end", marker("triangle")),
        Kind::Aggregation => line
            .set("marker-end", marker("arrow"))
            .set("marker-start", marker("diamond")),
        Kind::Association => line.set("marker-end", marker("arrow")),
        Kind::Dynamic => line
            .set("marker-end", marker("arrow"))
            .set("stroke-dasharray", "6 3"),
    };
    let group = Element::new("g")
        .set("data-link", index)
        .set("fill", "none");
    let group = match link.minor {
        true => group
            .set("class", format!("link {tone} minor"))
            .set("display", "none"),
        false => group.set("class", format!("link {tone}")),
    };
    group.with([
        Element::new("title").saying(&tooltip(link, cards)),
        path("reach"),
        line,
    ])
}

fn tooltip(link: &Link, cards: &[Card]) -> String {
    let (from, to) = (&cards[link.from], &cards[link.to]);
    let contents = match (from.is_package, link.stubs) {
        (true, stubs) => format!(
            "{}, {}",
            count(link.edges.len(), "dependency"),
            count(stubs as usize, "stub")
        ),
        (false, 0) => link.kind.name().to_owned(),
        (false, _) => format!("{}, stubbed", link.kind.name()),
    };
    format!("{} → {}: {contents}", from.label, to.label)
}

/// Straight within each row that it passes, and curved between rows.
fn curve(route: &[Point]) -> String {
    let spelt = |point: Point| format!("{:.1} {:.1}", point.x, point.y);
    if let [start, turn, end] = *route {
        return format!("M{}Q{} {}", spelt(start), spelt(turn), spelt(end));
    }
    let slope = |a: Point, b: Point| (b.x - a.x) / (b.y - a.y);
    let mut outline = String::new();
    for index in (0..route.len()).step_by(2) {
        let (from, to) = (route[index], route[index + 1]);
        // The ends lean along the line, so that an arrowhead points the way it came.
        let lean = (slope(from, to) / 2.0).clamp(-2.5, 2.5);
        let leaving = index
            .checked_sub(1)
            .map_or(lean, |before| slope(route[before], from));
        let arriving = route.get(index + 2).map_or(lean, |&after| slope(to, after));
        let along = |point: Point, slope: f64, down: f64| {
            spelt(Point {
                x: point.x + slope * down,
                y: point.y + down,
            })
        };
        let half = (to.y - from.y) / 2.0;
        let command = if index == 0 { 'M' } else { 'L' };
        outline += &format!(
            "{command}{}C{} {} {}",
            spelt(from),
            along(from, leaving, half),
            along(to, arriving, -half),
            spelt(to)
        );
    }
    outline
}
