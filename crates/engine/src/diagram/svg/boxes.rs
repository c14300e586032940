//! A class's or a package's box. Importance or a share shows as a tint and as the length of a bar, and a share as a number too.

use super::element::Element;
use super::{ACCENT, FAIR, INK, LINE, PAPER, QUIET_INK, STRONG, STUB};
use crate::assessment::Grade;
use crate::diagram::cards::{Card, LABEL_SIZE, NOTE_SIZE, PADDING, SHARE_WIDTH};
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

    let (colour, opacity, length) = match card.share {
        None => (ACCENT, 0.04 + card.importance * 0.3, card.importance),
        Some(None) => (LINE, 0.0, 0.0),
        Some(Some(share)) => ([STUB, FAIR, STRONG][Grade::of(share) as usize], 0.22, share),
    };
    let tint = whole()
        .set("class", "tint")
        .set("fill", colour)
        .set("fill-opacity", format!("{opacity:.2}"));
    let bar = Element::new("rect")
        .set("class", "importance")
        .set("fill", colour)
        .measure("y", height - BAR_HEIGHT)
        .measure("width", width * length)
        .set("height", BAR_HEIGHT);
    let text = |class, size: f64, colour, words: &str| {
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
    let share = card.share.map(|share| {
        let figure = share.map_or("–".to_owned(), |it| {
            format!("{}%", (100.0 * it + 1e-9).floor())
        });
        let figure = text("measured", NOTE_SIZE, INK, &figure).set("text-anchor", "end");
        at(
            figure,
            width - 6.0,
            if card.is_package { 15.0 } else { 16.0 },
        )
    });
    let label_end = width - PADDING - card.share.map_or(0.0, |_| SHARE_WIDTH);
    let words = match card.is_package {
        true => [at(label, PADDING, 15.0), at(note, PADDING, 29.0)],
        false => [
            at(label, label_end, 16.5).set("text-anchor", "end"),
            at(note, 6.0, 16.0),
        ],
    };
    let corner = format!(
        "translate({:.1} {:.1})",
        centre.x - width / 2.0,
        centre.y - height / 2.0
    );
    let grade = card.share.flatten().map(|share| Grade::of(share).name());
    let classes = [Some("node"), card.is_package.then_some("package"), grade];
    Element::new("g")
        .set(
            "class",
            Vec::from_iter(classes.into_iter().flatten()).join(" "),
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
        .with(share)
}
