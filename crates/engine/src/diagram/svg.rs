//! Writes a picture as SVG. Colours are attributes, so the file stands alone; the page restyles it by class.

use std::io;

use jarlab_order::graph::Kind;
use jarlab_order::planning::{Plan, Problem};
use quick_xml::Writer;
use quick_xml::events::BytesText;
use rustc_hash::FxHashMap;

use super::layout::{Layout, Point, Size};
use super::{Link, Node};
use crate::wording::count;

const INK: &str = "#1c2430";
const LINE: &str = "#66738a";
const STUB: &str = "#c2281d";
const ACCENT: &str = "#2456c9";
const PAPER: &str = "#ffffff";
/// Labels are set in a monospaced font, whose advance is known without measuring it.
const FONT: &str = "ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace";
const ADVANCE: f64 = 0.61;
const LABEL_SIZE: f64 = 13.0;
const NOTE_SIZE: f64 = 10.5;
const LONGEST_LABEL: usize = 28;
const PADDING: f64 = 9.0;

type Xml = Writer<Vec<u8>>;

pub struct Card {
    label: String,
    /// The test step of a class, or the contents of a package.
    note: String,
    tooltip: String,
    /// The greatest of its classes', from 0 to 1.
    importance: f64,
    is_package: bool,
}

impl Card {
    pub fn size(&self) -> Size {
        let width = |text: &str, size: f64| {
            text.chars()
                .map(|letter| if letter < '\u{2e80}' { ADVANCE } else { 1.0 })
                .sum::<f64>()
                * size
        };
        let (label, note) = (width(&self.label, LABEL_SIZE), width(&self.note, NOTE_SIZE));
        match self.is_package {
            true => Size {
                width: label.max(note) + 2.0 * PADDING,
                height: 40.0,
            },
            false => Size {
                width: (note + label + 2.6 * PADDING).max(56.0),
                height: 28.0,
            },
        }
    }
}

pub fn cards(problem: &Problem, plan: &Plan, nodes: &[Node], steps: &[usize]) -> Vec<Card> {
    let mut stubs_of = FxHashMap::default();
    for &stub in &plan.stubs {
        *stubs_of.entry(problem.graph.edge(stub).from).or_insert(0) += 1;
    }
    let card = |node: &Node| {
        let importance = node
            .classes
            .iter()
            .map(|class| problem.importance[class.index()].value)
            .fold(0.0, f64::max);
        let stubs: usize = node
            .classes
            .iter()
            .filter_map(|class| stubs_of.get(class))
            .sum();
        let (note, tooltip) = match &node.package {
            Some(scope) => {
                let classes = count(node.classes.len(), "class");
                let note = if stubs == 0 {
                    classes
                } else {
                    format!("{classes}, {}", count(stubs, "stub"))
                };
                (note.clone(), format!("{}: {note}", scope.name))
            }
            None => {
                let (name, step) = (
                    &problem.graph.class(node.classes[0]).name,
                    steps[node.classes[0].index()] + 1,
                );
                (
                    step.to_string(),
                    format!(
                        "{name}: step {step}, importance {importance:.2}, {}",
                        count(stubs, "stub")
                    ),
                )
            }
        };
        Card {
            label: shorten(&node.label),
            note,
            tooltip,
            importance,
            is_package: node.package.is_some(),
        }
    };
    nodes.iter().map(card).collect()
}

/// Cuts the middle, since Java names that are alike differ at either end.
fn shorten(label: &str) -> String {
    let letters: Vec<char> = label.chars().collect();
    if letters.len() <= LONGEST_LABEL {
        return label.to_owned();
    }
    let half = LONGEST_LABEL / 2;
    letters[..half - 1]
        .iter()
        .chain(&['…'])
        .chain(&letters[letters.len() - half..])
        .collect()
}

pub fn write(cards: &[Card], links: &[Link], layout: &Layout) -> String {
    let mut xml = Writer::new(Vec::new());
    let (width, height) = (
        format!("{:.0}", layout.width),
        format!("{:.0}", layout.height),
    );
    let root = [
        ("xmlns", "http://www.w3.org/2000/svg"),
        ("class", "diagram"),
        ("width", &width),
        ("height", &height),
        ("viewBox", &format!("0 0 {width} {height}")),
        ("font-family", FONT),
    ];
    let written = parent(&mut xml, "svg", &root, |xml| {
        parent(xml, "defs", &[], write_markers)?;
        leaf(
            xml,
            "rect",
            &[
                ("class", "paper"),
                ("width", "100%"),
                ("height", "100%"),
                ("fill", PAPER),
            ],
        )?;
        // Stubs go last, so that nothing is drawn over them.
        for stubbed in [false, true] {
            for (index, link) in links
                .iter()
                .enumerate()
                .filter(|(_, link)| (link.stubs > 0) == stubbed)
            {
                write_link(xml, index, link, cards, &layout.routes[index])?;
            }
        }
        cards
            .iter()
            .enumerate()
            .try_for_each(|(index, card)| write_card(xml, index, card, layout.centres[index]))
    });
    written.expect("writing to memory cannot fail");
    String::from_utf8_lossy(&xml.into_inner()).into_owned()
}

fn write_markers(xml: &mut Xml) -> io::Result<()> {
    let shapes = [
        ("arrow", "M4 2L13 6L4 10", "13", "none"),
        ("triangle", "M2 0.5L13 6L2 11.5Z", "13", PAPER),
        ("diamond", "M1 6L7 2L13 6L7 10Z", "1", PAPER),
    ];
    for (tone, colour) in [("plain", LINE), ("stub", STUB)] {
        for (shape, outline, tip, fill) in shapes {
            let marker = [
                ("id", &*format!("{shape}-{tone}")),
                ("class", &format!("{shape} {tone}")),
                ("markerWidth", "14"),
                ("markerHeight", "12"),
                ("markerUnits", "userSpaceOnUse"),
                ("refX", tip),
                ("refY", "6"),
                ("orient", "auto"),
            ];
            parent(xml, "marker", &marker, |xml| {
                leaf(
                    xml,
                    "path",
                    &[
                        ("d", outline),
                        ("fill", fill),
                        ("stroke", colour),
                        ("stroke-width", "1.4"),
                    ],
                )
            })?;
        }
    }
    Ok(())
}

fn write_link(
    xml: &mut Xml,
    index: usize,
    link: &Link,
    cards: &[Card],
    route: &[Point],
) -> io::Result<()> {
    let (from, to) = (&cards[link.from], &cards[link.to]);
    let (tone, colour, weight) = if link.stubs > 0 {
        ("stub", STUB, 2.4)
    } else {
        ("plain", LINE, 1.1)
    };
    let contents = match from.is_package {
        true => format!(
            "{}, {}",
            count(link.edges.len(), "dependency"),
            count(link.stubs as usize, "stub")
        ),
        false => format!(
            "{}{}",
            link.kind.name(),
            if link.stubs > 0 { ", stubbed" } else { "" }
        ),
    };
    let head = if link.kind == Kind::Inheritance {
        "triangle"
    } else {
        "arrow"
    };
    let outline = curve(route);
    let line = [
        ("class", "line"),
        ("d", &outline),
        ("stroke", colour),
        (
            "stroke-width",
            &format!("{:.1}", weight + f64::from(link.edges.len().ilog2()) * 0.15),
        ),
        (
            "stroke-dasharray",
            if link.kind == Kind::Dynamic {
                "6 3"
            } else {
                "none"
            },
        ),
        ("marker-end", &format!("url(#{head}-{tone})")),
        (
            "marker-start",
            &if link.kind == Kind::Aggregation {
                format!("url(#diamond-{tone})")
            } else {
                "none".to_owned()
            },
        ),
    ];
    let group = [
        (
            "class",
            &*format!("link {tone}{}", if link.minor { " minor" } else { "" }),
        ),
        ("data-link", &index.to_string()),
        ("fill", "none"),
        ("display", if link.minor { "none" } else { "inline" }),
    ];
    parent(xml, "g", &group, |xml| {
        text(
            xml,
            "title",
            &[],
            &format!("{} → {}: {contents}", from.label, to.label),
        )?;
        leaf(xml, "path", &[("class", "reach"), ("d", &outline)])?;
        leaf(xml, "path", &line)
    })
}

/// A smooth line that runs vertically through each inner point.
fn curve(route: &[Point]) -> String {
    let mut outline = format!("M{:.1} {:.1}", route[0].x, route[0].y);
    for (index, pair) in route.windows(2).enumerate() {
        let (from, to) = (pair[0], pair[1]);
        let middle = (from.y + to.y) / 2.0;
        // The ends lean along the line, so that an arrowhead points the way it came.
        let lean = (to.x - from.x) * 0.25;
        let leaving = if index == 0 { from.x + lean } else { from.x };
        let arriving = if index + 2 == route.len() {
            to.x - lean
        } else {
            to.x
        };
        outline += &format!(
            "C{leaving:.1} {middle:.1} {arriving:.1} {middle:.1} {:.1} {:.1}",
            to.x, to.y
        );
    }
    outline
}

fn write_card(xml: &mut Xml, index: usize, card: &Card, centre: Point) -> io::Result<()> {
    let Size { width, height } = card.size();
    let number = |value: f64| format!("{value:.1}");
    let group = [
        (
            "class",
            if card.is_package {
                "node package"
            } else {
                "node"
            },
        ),
        ("data-node", &index.to_string()),
        (
            "transform",
            &format!(
                "translate({:.1} {:.1})",
                centre.x - width / 2.0,
                centre.y - height / 2.0
            ),
        ),
        ("tabindex", "0"),
        ("role", "button"),
    ];
    let (full_width, full_height) = (number(width), number(height));
    let shape = [
        ("width", &*full_width),
        ("height", &full_height),
        ("rx", "3"),
    ];
    let (left, right) = (number(PADDING), number(width - PADDING));
    let (label_at, note_at) = match card.is_package {
        true => (
            [("x", &*left), ("y", "16"), ("text-anchor", "start")],
            [("x", &*left), ("y", "30")],
        ),
        false => (
            [("x", &*right), ("y", "17.5"), ("text-anchor", "end")],
            [("x", "7"), ("y", "17")],
        ),
    };
    parent(xml, "g", &group, |xml| {
        text(xml, "title", &[], &card.tooltip)?;
        if card.is_package {
            leaf(
                xml,
                "path",
                &[
                    ("class", "frame"),
                    ("d", "M0 3V-5H24V3Z"),
                    ("fill", PAPER),
                    ("stroke", LINE),
                ],
            )?;
        }
        leaf(
            xml,
            "rect",
            &[
                &shape[..],
                &[("class", "frame"), ("fill", PAPER), ("stroke", LINE)],
            ]
            .concat(),
        )?;
        let tint = format!("{:.2}", 0.04 + card.importance * 0.3);
        leaf(
            xml,
            "rect",
            &[
                &shape[..],
                &[
                    ("class", "importance"),
                    ("fill", ACCENT),
                    ("fill-opacity", &tint),
                ],
            ]
            .concat(),
        )?;
        let bar = [
            ("y", &*number(height - 3.5)),
            ("width", &number(width * card.importance)),
            ("height", "3.5"),
        ];
        leaf(
            xml,
            "rect",
            &[&bar[..], &[("class", "importance"), ("fill", ACCENT)]].concat(),
        )?;
        text(
            xml,
            "text",
            &[
                &label_at[..],
                &[
                    ("class", "label"),
                    ("font-size", &number(LABEL_SIZE)),
                    ("fill", INK),
                ],
            ]
            .concat(),
            &card.label,
        )?;
        text(
            xml,
            "text",
            &[
                &note_at[..],
                &[
                    ("class", "note"),
                    ("font-size", &number(NOTE_SIZE)),
                    ("fill", "#465166"),
                ],
            ]
            .concat(),
            &card.note,
        )
    })
}

fn parent(
    xml: &mut Xml,
    name: &str,
    attributes: &[(&str, &str)],
    children: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    xml.create_element(name)
        .with_attributes(attributes.iter().copied())
        .write_inner_content(children)
        .map(drop)
}

fn leaf(xml: &mut Xml, name: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
    xml.create_element(name)
        .with_attributes(attributes.iter().copied())
        .write_empty()
        .map(drop)
}

/// The only way that a name reaches the document.
fn text(xml: &mut Xml, name: &str, attributes: &[(&str, &str)], content: &str) -> io::Result<()> {
    // XML has no way to write these, even escaped.
    let content = content.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    );
    xml.create_element(name)
        .with_attributes(attributes.iter().copied())
        .write_text_content(BytesText::new(&content))
        .map(drop)
}
