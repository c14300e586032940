//! What each box says, and the room that takes.

use jarlab_order::planning::{Plan, Problem};
use rustc_hash::FxHashMap;

use super::Node;
use super::layout::Size;
use crate::assessment::Shading;
use crate::wording::{count, percent};

/// Labels are set in a monospaced font, whose advance is known without measuring it.
const ADVANCE: f64 = 0.61;
const LONGEST_LABEL: usize = 28;
pub const LABEL_SIZE: f64 = 14.0;
pub const NOTE_SIZE: f64 = 11.5;
pub const PADDING: f64 = 8.0;
/// The room for `100%`.
pub const SHARE_WIDTH: f64 = 36.0;

pub struct Card {
    pub label: String,
    /// The test step of a class, or the contents of a package.
    pub note: String,
    pub tooltip: String,
    /// The greatest of its classes', from 0 to 1.
    pub importance: f64,
    pub is_package: bool,
    /// The share that a shaded picture shows. The inner option is `None` where there is nothing to measure.
    pub share: Option<Option<f64>>,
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
        let share = self.share.map_or(0.0, |_| SHARE_WIDTH);
        match self.is_package {
            true => Size {
                width: (label + share).max(note) + 2.0 * PADDING,
                height: 37.0,
            },
            false => Size {
                width: (note + label + 2.6 * PADDING).max(56.0) + share,
                height: 26.0,
            },
        }
    }
}

pub fn fill_in(
    problem: &Problem,
    plan: &Plan,
    nodes: &[Node],
    steps: &[usize],
    shading: Option<&Shading>,
) -> Vec<Card> {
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
        let (note, mut tooltip) = match &node.package {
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
        let share = shading.map(|shading| {
            let share = shading.share_of(&node.classes);
            let figure = share.map_or("not measured".to_owned(), percent);
            tooltip += &format!(", {} {figure}", shading.measure.name());
            share
        });
        Card {
            share,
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
