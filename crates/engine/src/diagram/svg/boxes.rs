//! A class's or a package's box. Importance shows twice: as a tint, and as the length of a bar.

use super::element::Element;
use super::{ACCENT, INK, LINE, PAPER, QUIET_INK};
use crate::diagram::cards::{Card, LABEL_SIZE, NOTE_SIZE, PADDING};
use crate::diagram::layout::{Point, Size};

const BAR_HEIGHT: f64 = 3.0;

pub fn draw(index: usize, card: &Card, centre: Point) -> Element {
    let Size { width, height } = card.size();
    let whole = || {
        Element::new("rect")
            .measure("width", width)
            .measure("height", height)
            .set("rx", 3)
    };
    let frame = |shape: Element| {
        shape
            .set("class", "frame")
            .set("fill", PAPER)
            .set("stroke", LINE)
    };

    let tint = whole().set("class", "tint").set("fill", ACCENT).set(
        "fill-opacity",
        format!("{:.2}", 0.04 + card.importance * 0.3),
    );
    let bar = Element::new("rect")
        .set("class", "importance")
        .set("fill", ACCENT)
        .measure("y", height - BAR_HEIGHT)
        .measure("width", width * card.importance)
        .set("height", BAR_HEIGHT);
    let text = |class, size: f64, colour, words| {
        Element::new("text")
            .set("class", class)
            .set("font-size", size)
            .set("fill", colour)
            .saying(words)
    };
    let (label, note) = (
        text("label", LABEL_SIZE, INK, &card.label),
        text("note", NOTE_SIZE, QUIET_INK, &card.note),
    );
    let at = |text: Element, x, y| text.measure("x", x).measure("y", y);
    let words = match card.is_package {
        true => [at(label, PADDING, 15.0), at(note, PADDING, 29.0)],
        false => [
            at(label, width - PADDING, 16.5).set("text-anchor", "end"),
            at(note, 6.0, 16.0),
        ],
    };
    let corner = format!(
        "translate({:.1} {:.1})",
        centre.x - width / 2.0,
        centre.y - height / 2.0
    );
    Element::new("g")
        .set(
            "class",
            if card.is_package {
                "node package"
            } else {
                "node"
            },
        )
        .set("data-node", index)
        .set("transform", corner)
        .set("tabindex", 0)
        .set("role", "button")
        .with([Element::new("title").saying(&card.tooltip)])
        .with(
            card.is_package
                .then(|| frame(Element::new("path").set("d", "M0 3V-5H24V3Z"))),
        )
        .with([frame(whole()), tint, bar])
        .with(words)
}
