//! Writes a picture as SVG. Colours are attributes, so the file stands alone; the page restyles it by class.

mod boxes;
mod element;
mod lines;

use super::Link;
use super::cards::Card;
use super::layout::Layout;
pub use element::Element;

const INK: &str = "#1c2430";
const QUIET_INK: &str = "#465166";
const LINE: &str = "#66738a";
const STUB: &str = "#c2281d";
const ACCENT: &str = "#2456c9";
const FAIR: &str = "#c98400";
const STRONG: &str = "#12803f";
const PAPER: &str = "#ffffff";
const FONT: &str = "ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace";

pub fn write(cards: &[Card], links: &[Link], layout: &Layout) -> String {
    let (width, height) = (layout.width.ceil(), layout.height.ceil());
    let paper = Element::new("rect")
        .set("class", "paper")
        .set("width", "100%")
        .set("height", "100%")
        .set("fill", PAPER);
    // Minor lines pass behind the boxes. The others lie in front, to show their whole heads, with stubs on top.
    let (minor, mut major): (Vec<usize>, Vec<usize>) =
        (0..links.len()).partition(|&index| links[index].minor);
    major.sort_by_key(|&index| links[index].stubs > 0);
    let line = |index: usize| lines::draw(index, &links[index], cards, &layout.routes[index]);
    Element::new("svg")
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("class", "diagram")
        .set("width", width)
        .set("height", height)
        .set("viewBox", format!("0 0 {width} {height}"))
        .set("font-family", FONT)
        .with([Element::new("defs").with(lines::markers()), paper])
        .with(minor.into_iter().map(line))
        .with(
            (0..cards.len()).map(|index| boxes::draw(index, &cards[index], layout.centres[index])),
        )
        .with(major.into_iter().map(line))
        .to_xml()
}
