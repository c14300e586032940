//! Sets attributes on the drawn graph, which the style sheet turns into emphasis.

use jarlab_engine::diagram::{Diagram, Link, Node};
use jarlab_engine::graph::{ClassId, EdgeId};
use leptos::prelude::*;
use std::collections::HashSet;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::player::Moment;
use crate::state::{Selection, Study};

/// Brings out the hovered or selected box or line, with what it touches.
pub fn mark_attention(
    stage: &Element,
    diagram: &Diagram,
    selection: Option<Selection>,
    hovered: Option<usize>,
) {
    let (selected_node, selected_link) = match selection {
        Some(Selection::Class(class)) => (diagram.node_of(class), None),
        Some(Selection::Edge(edge)) => (
            None,
            diagram
                .links
                .iter()
                .position(|link| link.edges.contains(&edge)),
        ),
        None => (None, None),
    };
    let centre = hovered.or(selected_node);
    let is_near = |index: usize| {
        Some(index) == selected_link
            || [diagram.links[index].from, diagram.links[index].to]
                .map(Some)
                .contains(&centre)
    };
    let near_nodes: HashSet<usize> = (0..diagram.links.len())
        .filter(|&index| is_near(index))
        .flat_map(|index| [diagram.links[index].from, diagram.links[index].to])
        .chain(centre)
        .collect();
    let level = |is_selected, is_near| match (is_selected, is_near) {
        (true, _) => "selected",
        (_, true) => "near",
        _ if near_nodes.is_empty() => "",
        _ => "far",
    };
    mark(stage, "data-node", "data-attention", |index| {
        level(Some(index) == selected_node, near_nodes.contains(&index))
    });
    mark(stage, "data-link", "data-attention", |index| {
        level(Some(index) == selected_link, is_near(index))
    });
}

/// Shows how things stand at one moment of a step-through.
pub fn mark_moment(stage: &Element, diagram: &Diagram, study: Study, moment: Option<&Moment>) {
    let node_mark = |state: &dyn Fn(&Node) -> &'static str| {
        mark(stage, "data-node", "data-state", |index| {
            state(&diagram.nodes[index])
        })
    };
    let link_mark = |state: &dyn Fn(&Link) -> &'static str| {
        mark(stage, "data-link", "data-state", |index| {
            state(&diagram.links[index])
        })
    };
    match moment {
        None => {
            node_mark(&|_| "");
            link_mark(&|_| "");
        }
        Some(&Moment::Integrated(step)) => {
            let shown = study.shown.read();
            let is_real = |class: ClassId| shown.step(class) <= step;
            let in_use = |edge: EdgeId| {
                shown.is_stub(edge)
                    && is_real(study.edge(edge).from)
                    && !is_real(study.edge(edge).to)
            };
            let faked: HashSet<ClassId> = shown
                .plan
                .stubs
                .iter()
                .filter(|&&stub| in_use(stub))
                .map(|&stub| study.edge(stub).to)
                .collect();
            node_mark(&|node| match &node.classes {
                classes if classes.iter().any(|&class| shown.step(class) == step) => "current",
                classes if classes.iter().all(|&class| is_real(class)) => "integrated",
                classes if classes.iter().any(|class| faked.contains(class)) => "faked",
                classes if classes.iter().any(|&class| is_real(class)) => "partly",
                _ => "waiting",
            });
            link_mark(&|link| match &link.edges {
                edges if edges.iter().any(|&edge| in_use(edge)) => "current",
                edges if edges.iter().any(|&edge| is_real(study.edge(edge).from)) => "integrated",
                _ => "waiting",
            });
        }
        Some(Moment::Removed(removed)) => {
            let latest = removed.last().map(|&edge| study.edge(edge));
            let gone: HashSet<&EdgeId> = removed.iter().collect();
            node_mark(&|node| {
                if latest.is_some_and(|edge| {
                    node.classes.contains(&edge.from) || node.classes.contains(&edge.to)
                }) {
                    "current"
                } else {
                    ""
                }
            });
            link_mark(&|link| match &link.edges {
                edges if removed.last().is_some_and(|latest| edges.contains(latest)) => "current",
                edges if edges.iter().all(|edge| gone.contains(edge)) => "removed",
                _ => "integrated",
            });
        }
    }
}

fn mark(
    stage: &Element,
    index_attribute: &str,
    attribute: &str,
    value: impl Fn(usize) -> &'static str,
) {
    let found = stage
        .query_selector_all(&format!("[{index_attribute}]"))
        .unwrap_throw();
    for element in (0..found.length())
        .filter_map(|place| found.get(place))
        .map(JsCast::unchecked_into::<Element>)
    {
        if let Some(index) = element
            .get_attribute(index_attribute)
            .and_then(|index| index.parse().ok())
        {
            element
                .set_attribute(attribute, value(index))
                .unwrap_throw();
        }
    }
}
