//! The cluster view, as SVG in the pixels of its frame. The page's style sheet colours it.
//!
//! All marks of one kind are one path, and those on one pixel are drawn once, so a large suite costs few elements.

mod axis;
mod stages;

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::session::Latest;
use super::{Status, TestIndex};
use crate::diagram::svg::Element;
use axis::Axis;
use stages::SelectionStage;

/// The clusters take so many colours in turn, the largest first.
pub const HUES: u32 = 8;
/// With more tests in view, the lines to their centres would hide them.
const MOST_SPOKES: usize = 2500;
/// With more selected tests in view, all marks shrink.
const MOST_LARGE_MARKS: usize = 600;
/// The room for the axes' labels.
const LEFT: f64 = 74.0;
const BOTTOM: f64 = 42.0;
const TITLES: [&str; 3] = [
    "Function frequency (calls, logarithmic)",
    "Branches taken",
    "Block percentage",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axes {
    #[default]
    Projection,
    /// Two of the three features, by index.
    Features(u8, u8),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    pub axes: Axes,
    /// The width and the height of the frame.
    pub size: (f64, f64),
    /// Where the whole picture lies in the frame: its corner, and its size as a multiple of the frame's.
    pub origin: (f64, f64),
    pub zoom: f64,
    /// The step of K-means to show. `None` shows the selection.
    pub step: Option<u32>,
    /// The cluster to highlight.
    pub cluster: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlotPoint {
    pub test: TestIndex,
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub svg: String,
    /// The tests in view.
    pub spots: Vec<PlotPoint>,
    /// What happens in the step of K-means that is shown.
    pub narration: String,
}

/// The kinds of symbol, in the order of painting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Glyph {
    Spoke,
    Dropped,
    Selected,
    Outlier,
    Centre,
    Failing,
}

/// Whether a layer is highlighted, its kind of symbol, and its hue.
type Layer = (bool, Glyph, Option<u32>);

#[derive(Default)]
struct Layers {
    paths: BTreeMap<Layer, String>,
    drawn: FxHashSet<(Layer, i32, i32)>,
}

impl Layers {
    fn add(&mut self, layer: Layer, [x, y]: [f64; 2], end: [f64; 2]) {
        if self.drawn.insert((layer, x as i32, y as i32)) {
            let path = self.paths.entry(layer).or_default();
            _ = write!(path, "M{x:.1} {y:.1}");
            match layer.1 {
                Glyph::Spoke => _ = write!(path, "L{:.1} {:.1}", end[0], end[1]),
                Glyph::Dropped | Glyph::Selected => path.push_str("h0"),
                Glyph::Outlier => path.push_str("m0-9l9 9-9 9-9-9z"),
                Glyph::Centre => path.push_str("m-5 0h10m-5-5v10"),
                Glyph::Failing => path.push_str("m-6-6l12 12m0-12l-12 12"),
            }
        }
    }

    fn elements(self) -> impl Iterator<Item = Element> {
        self.paths
            .into_iter()
            .flat_map(|((is_near, mark, hue), path)| {
                let name = [
                    "spoke", "dropped", "selected", "outlier", "centre", "failing",
                ][mark as usize];
                let (hue, far) = (
                    hue.map(|hue| format!(" hue-{hue}")).unwrap_or_default(),
                    if is_near { "" } else { " far" },
                );
                let element = |name| {
                    Element::new("path")
                        .set("class", format!("{name}{hue}{far}"))
                        .set("d", &path)
                };
                (mark == Glyph::Selected)
                    .then(|| element("rim"))
                    .into_iter()
                    .chain([element(name)])
            })
    }
}

fn places(latest: &Latest, axes: Axes) -> Vec<[f64; 2]> {
    let selector = &latest.selector;
    match axes {
        Axes::Projection => latest
            .projection
            .get_or_init(|| selector.projection())
            .iter()
            .map(|it| it.map(f64::from))
            .collect(),
        Axes::Features(x, y) => {
            let summaries = selector
                .candidates()
                .iter()
                .map(|&test| selector.profiles().test(test).summary);
            summaries
                .map(|summary| [x, y].map(|feature| summary[usize::from(feature) % 3]))
                .collect()
        }
    }
}

pub(super) fn draw(latest: &Latest, framing: &Framing) -> Picture {
    let Latest {
        selector,
        selection,
        choice,
        ..
    } = latest;
    let (places, (width, height)) = (places(latest, framing.axes), framing.size);
    let features = match framing.axes {
        Axes::Projection => None,
        Axes::Features(x, y) => Some([x, y].map(|feature| usize::from(feature) % 3)),
    };
    let (left, bottom) = if features.is_some() {
        (LEFT, height - BOTTOM)
    } else {
        (0.0, height)
    };
    let axis = |index: usize, origin: f64, from: f64, to: f64| {
        let is_calls = features.is_some_and(|it| it[index] == 0);
        Axis::new(
            places.iter().map(|place| place[index]),
            is_calls,
            origin + framing.zoom * from,
            origin + framing.zoom * to,
        )
    };
    let axes = [
        axis(0, framing.origin.0, left, width),
        axis(1, framing.origin.1, bottom, 0.0),
    ];
    let pixel = |[x, y]: [f64; 2]| [axes[0].pixel(x), axes[1].pixel(y)];
    let is_in_view = |[x, y]: [f64; 2]| (left..=width).contains(&x) && (0.0..=bottom).contains(&y);

    let step = framing.step.filter(|_| selection.trace().is_some());
    let stage = match selection.trace() {
        Some(trace) => stages::at_step(
            trace,
            selector.points(selection.method),
            &places,
            step.map_or(usize::MAX, |it| it as usize),
        ),
        None => around_picks(latest, &places),
    };
    let in_view = (0..places.len()).filter(|&candidate| is_in_view(pixel(places[candidate])));
    let in_view: Vec<usize> = in_view.collect();
    let is_near = |cluster: Option<u32>| {
        framing.cluster.is_none() || step.is_some() || framing.cluster == cluster
    };
    let (mut layers, mut spots, mut selected) = (Layers::default(), Vec::new(), 0);
    let mut hues = vec![0; stage.centres.len()];
    for (cluster, hue) in choice.by_size().into_iter().zip((0..HUES).cycle()) {
        hues[cluster as usize] = hue;
    }
    for &candidate in &in_view {
        let (test, at) = (selector.candidates()[candidate], pixel(places[candidate]));
        let cluster = stage.clusters.as_ref().map(|clusters| clusters[candidate]);
        let (is_near, hue) = (
            is_near(cluster),
            cluster.map(|cluster| hues[cluster as usize]),
        );
        if let Some(cluster) =
            cluster.filter(|_| in_view.len() <= MOST_SPOKES || cluster == framing.cluster)
        {
            layers.add(
                (is_near, Glyph::Spoke, hue),
                at,
                pixel(stage.centres[cluster as usize]),
            );
        }
        let is_selected = step.is_none() && selection.is_selected[test.index()];
        selected += usize::from(is_selected);
        layers.add(
            (
                is_near,
                if is_selected {
                    Glyph::Selected
                } else {
                    Glyph::Dropped
                },
                hue,
            ),
            at,
            at,
        );
        let is_outlier = choice.place(test).is_some_and(|place| place.is_outlier);
        let is_failing = selector.profiles().test(test).status == Status::Failed;
        for (mark, _) in [(Glyph::Outlier, is_outlier), (Glyph::Failing, is_failing)]
            .into_iter()
            .filter(|it| it.1 && step.is_none())
        {
            layers.add((is_near, mark, None), at, at);
        }
        spots.push(PlotPoint {
            test,
            x: at[0] as f32,
            y: at[1] as f32,
        });
    }
    for ((&centre, cluster), index) in stage
        .centres
        .iter()
        .zip(&choice.explanation.clusters)
        .zip(0..)
    {
        // A lone test is its own centre.
        if selection.trace().is_some()
            && (step.is_some() || cluster.members.len() > 1)
            && is_in_view(pixel(centre))
        {
            layers.add(
                (is_near(Some(index)), Glyph::Centre, None),
                pixel(centre),
                centre,
            );
        }
    }
    let svg = Element::new("svg")
        .set(
            "class",
            if selected > MOST_LARGE_MARKS {
                "scatter crowded"
            } else {
                "scatter"
            },
        )
        .measure("width", width)
        .measure("height", height)
        .with(
            features
                .into_iter()
                .flat_map(|features| grid(&axes, features, width, height)),
        )
        .with(layers.elements());
    Picture {
        svg: svg.to_xml(),
        spots,
        narration: step.map(|_| stage.narration).unwrap_or_default(),
    }
}

/// A method that does not cluster has its selected tests for centres.
fn around_picks(latest: &Latest, places: &[[f64; 2]]) -> SelectionStage {
    let candidates = latest.selector.candidates();
    let place = |test| {
        candidates
            .binary_search(test)
            .map_or([0.0; 2], |candidate| places[candidate])
    };
    SelectionStage {
        clusters: candidates
            .iter()
            .map(|&test| Some(latest.choice.place(test)?.cluster))
            .collect(),
        centres: latest
            .choice
            .picks
            .iter()
            .map(|pick| place(&pick.test))
            .collect(),
        narration: String::new(),
    }
}

fn grid(axes: &[Axis; 2], features: [usize; 2], width: f64, height: f64) -> Vec<Element> {
    let bottom = height - BOTTOM;
    let label = |x: f64, y: f64, anchor, text: &str| {
        Element::new("text")
            .measure("x", x)
            .measure("y", y)
            .set("text-anchor", anchor)
            .saying(text)
    };
    let (mut lines, mut labels) = (format!("M{LEFT} 0V{bottom:.1}H{width:.1}"), Vec::new());
    for (x, text) in axes[0].ticks(LEFT, width) {
        lines += &format!("M{x:.1} 0V{bottom:.1}");
        labels.push(label(x, bottom + 16.0, "middle", &text));
    }
    for (y, text) in axes[1].ticks(bottom, 0.0) {
        lines += &format!("M{LEFT} {y:.1}H{width:.1}");
        labels.push(label(LEFT - 6.0, y + 4.0, "end", &text));
    }
    labels.push(label(
        (LEFT + width) / 2.0,
        height - 7.0,
        "middle",
        TITLES[features[0]],
    ));
    labels.push(
        label(-bottom / 2.0, 16.0, "middle", TITLES[features[1]]).set("transform", "rotate(-90)"),
    );
    labels.push(Element::new("path").set("class", "grid").set("d", lines));
    labels
}
