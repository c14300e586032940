//! A layered picture of part of the graph. Dependencies point up, so stubs point down.

mod cards;
mod layout;
mod links;
mod subjects;
pub(crate) mod svg;

use jarlab_order::graph::{ClassId, EdgeId, Kind};
use jarlab_order::planning::{Plan, Problem};
use serde::{Deserialize, Serialize};

use crate::assessment::Shading;

/// More boxes than this make a hairball, so a picture starts with about this many at most.
pub const DEFAULT_BOXES: u32 = 30;
/// The most that a user can ask for. Past it, the matrix is the better picture.
pub const MOST_BOXES: u32 = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Focus {
    #[default]
    Whole,
    Package(PackageScope),
    /// An index into [`Problem::cyclic_components`].
    Cycle(u32),
    Neighbours(ClassId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackageScope {
    pub name: String,
    pub with_subpackages: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Framing {
    pub focus: Focus,
    pub boxes: u32,
    /// These classes are drawn even if the focus or the limit leaves them out.
    pub extra_classes: Vec<ClassId>,
    /// What the boxes show in place of importance.
    pub shading: Option<Shading>,
}

impl Default for Framing {
    fn default() -> Framing {
        Framing {
            focus: Focus::Whole,
            boxes: DEFAULT_BOXES,
            extra_classes: Vec::new(),
            shading: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagram {
    pub framing: Framing,
    /// A whole document. Its `data-node` and `data-link` attributes index `nodes` and `links`.
    pub svg: String,
    pub width: f64,
    pub height: f64,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    /// How many boxes the focus would take; more than there are `nodes` if some were left out.
    pub candidates: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// `None` for a single class.
    pub package: Option<PackageScope>,
    pub classes: Vec<ClassId>,
    pub label: String,
}

/// All the edges from one box to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    pub edges: Vec<EdgeId>,
    pub stubs: u32,
    /// Left out of the picture until asked for, to keep it readable.
    pub minor: bool,
}

impl Diagram {
    /// The index of the box that holds a class.
    pub fn node_of(&self, class: ClassId) -> Option<usize> {
        self.nodes
            .iter()
            .position(|node| node.classes.contains(&class))
    }

    /// `shop.cart → shop.pay.*`
    pub fn link_title(&self, link: &Link) -> String {
        let name = |node: &Node| {
            node.package
                .as_ref()
                .map_or(node.label.clone(), PackageScope::title)
        };
        format!(
            "{} → {}",
            name(&self.nodes[link.from]),
            name(&self.nodes[link.to])
        )
    }
}

pub fn draw(problem: &Problem, plan: &Plan, framing: &Framing) -> Diagram {
    let mut steps = vec![0; plan.order.len()];
    for (step, class) in plan.order.iter().enumerate() {
        steps[class.index()] = step;
    }
    let (mut nodes, candidates) = subjects::choose(
        problem,
        plan,
        &framing.focus,
        framing.boxes.clamp(2, MOST_BOXES) as usize,
    );
    subjects::add(&problem.graph, &mut nodes, &framing.extra_classes);
    let mut links = links::gather(problem, plan, &nodes);
    let ranks = links::rank(&nodes, &links, &steps);
    let centre = match framing.focus {
        Focus::Neighbours(class) => nodes.iter().position(|node| node.classes == [class]),
        _ => None,
    };
    links::mark_minor(problem, &mut links, &ranks, centre);
    let cards = cards::fill_in(problem, plan, &nodes, &steps, framing.shading.as_ref());
    let sizes: Vec<_> = cards.iter().map(cards::Card::size).collect();
    let layout = layout::arrange(&sizes, &links, &ranks);
    let svg = svg::write(&cards, &links, &layout);
    Diagram {
        framing: framing.clone(),
        svg,
        width: layout.width,
        height: layout.height,
        nodes,
        links,
        candidates: candidates as u32,
    }
}
