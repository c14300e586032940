//! The dependency graph. The worker draws it; the page moves it and marks it.

mod legend;
mod marks;
mod player;
mod toolbar;

use std::sync::Arc;

use jarlab_engine::diagram::Diagram;
use jarlab_engine::protocol::Question;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, MouseEvent};

use crate::state::{GraphScope, Selection, Study};
use crate::widgets::{Camera, Fitting, Viewport};
use legend::Legend;
use player::{Moment, Player};
pub(super) use toolbar::ClassFinder;
use toolbar::Toolbar;

const FITTING: Fitting = Fitting {
    gutter: 0.0,
    natural_scale: 1.4,
    least_scale: 0.62,
};
/// On a page that scrolls, the frame grows to show the picture at this scale.
const COMFORTABLE_SCALE: f64 = 0.8;

#[component]
pub fn GraphView() -> impl IntoView {
    let moment = RwSignal::new(None);
    view! {
        <section class="view">
            <Picture moment/>
            <Player moment/>
        </section>
    }
}

#[component]
pub fn Picture(
    #[prop(optional)] page_scrolls: bool,
    #[prop(optional)] moment: RwSignal<Option<Moment>>,
) -> impl IntoView {
    let study = Study::get();
    Effect::new(move || {
        study.ask(Question::Draw {
            order: study.shown.read().plan.order.clone(),
            framing: study.framing.get(),
        })
    });
    let diagram = Memo::new(move |_| study.diagram.get());
    let extent = Signal::derive(move || {
        diagram
            .read()
            .as_ref()
            .map_or((1.0, 1.0), |diagram| (diagram.width, diagram.height))
    });
    let camera = Camera::new(extent, FITTING);
    let drawn_framing = Memo::new(move |_| {
        diagram
            .read()
            .as_ref()
            .map(|diagram| (diagram.framing.focus.clone(), diagram.framing.boxes))
    });
    Effect::watch(
        move || drawn_framing.track(),
        move |_, _, _| camera.reset(),
        false,
    );

    let stage = NodeRef::<Div>::new();
    let hovered = RwSignal::new(None);
    let drawn = RwSignal::new(None::<Arc<Diagram>>);
    Effect::new(move || {
        if let Some((stage, diagram)) = stage.get().zip(diagram.get()) {
            // The engine's XML writer has escaped every name in this.
            stage.set_inner_html(&diagram.svg);
            hovered.set(None);
            drawn.set(Some(diagram));
        }
    });
    Effect::new(move || {
        if let Some((stage, diagram)) = stage.get().zip(drawn.get()) {
            marks::mark_attention(&stage, &diagram, study.selection.get(), hovered.get());
        }
    });
    Effect::new(move || {
        if let Some((stage, diagram)) = stage.get().zip(drawn.get()) {
            marks::mark_moment(&stage, &diagram, study, moment.read().as_ref());
        }
    });

    let completed = StoredValue::new(Vec::new());
    Effect::new(move || {
        let Some(diagram) = drawn.get() else { return };
        moment.track();
        let selected = match study.selection.get() {
            Some(Selection::Class(class)) => vec![class],
            Some(Selection::Edge(edge)) => vec![study.edge(edge).from, study.edge(edge).to],
            None => Vec::new(),
        };
        let nodes: Vec<_> = selected
            .iter()
            .filter_map(|&class| diagram.node_of(class))
            .collect();
        // Once for each selection, so that the user can still move on to another part of the graph.
        let is_new = completed.get_value() != selected;
        completed.set_value(selected.clone());
        if is_new && selected.len() == 2 && nodes.len() < 2 {
            return study.extra_classes.set(selected);
        }
        let stage = stage.get();
        // By then the marks are set, and the inspector has taken its room.
        request_animation_frame(move || {
            let find = |mark: &str| {
                stage
                    .as_ref()?
                    .query_selector(&format!(".node[{mark}]"))
                    .ok()?
            };
            let boxes = match find("data-state=current") {
                Some(current) => vec![current],
                None => nodes
                    .iter()
                    .filter_map(|index| find(&format!("data-node='{index}'")))
                    .collect(),
            };
            camera.reveal(&boxes);
        });
    });

    let activate = move |event: &Event| {
        if let Some(diagram) = drawn.get_untracked() {
            open_target(study, &diagram, event);
        }
    };
    // The first click of two opens the inspector, which moves the picture from under the second.
    let clicked_class = StoredValue::new(None);
    let click = move |event: MouseEvent| {
        if event.detail() < 2 {
            let diagram = drawn.get_untracked();
            let node = diagram
                .as_ref()
                .zip(index_under(&event, "data-node"))
                .map(|(diagram, index)| &diagram.nodes[index]);
            clicked_class.set_value(
                node.filter(|node| node.package.is_none())
                    .map(|node| node.classes[0]),
            );
            activate(&event);
        } else if let Some(class) = clicked_class.get_value() {
            study.go(GraphScope::Around(study.name(class)));
        }
    };
    let tabbed = move |event: KeyboardEvent| {
        if event.key() == "Tab" {
            camera.reveal(&[event_target(&event)]);
        }
    };
    let press = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            activate(&event);
        }
    };
    let transform = move || {
        let lens = camera.lens.get();
        format!(
            "translate({:.1}px, {:.1}px) scale({})",
            lens.origin.0, lens.origin.1, lens.scale
        )
    };
    let shows_all = RwSignal::new(false);
    view! {
        <div class="picture" style=("--comfortable-height", move || format!("{:.0}px", extent.get().1 * COMFORTABLE_SCALE))>
            <Toolbar shows_all/>
            <Viewport camera page_scrolls label="Dependency graph. Arrow keys pan; plus and minus zoom.">
                <div class="ground" on:click=click>
                    <div
                        node_ref=stage class="stage" class:all-links=shows_all style:transform=transform
                        on:keydown=press on:keyup=tabbed
                        on:pointerover=move |event| hovered.set(index_under(&event, "data-node"))
                        on:pointerleave=move |_| hovered.set(None)
                    ></div>
                </div>
                <Show when=move || drawn.read().is_none()><p class="empty">"Laying out the graph…"</p></Show>
            </Viewport>
            <Legend moment/>
        </div>
    }
}

fn index_under(event: &Event, attribute: &str) -> Option<usize> {
    let target = event.target()?.dyn_into::<Element>().ok()?;
    target
        .closest(&format!("[{attribute}]"))
        .ok()??
        .get_attribute(attribute)?
        .parse()
        .ok()
}

fn open_target(study: Study, diagram: &Diagram, event: &Event) {
    if let Some(node) = index_under(event, "data-node").and_then(|index| diagram.nodes.get(index)) {
        match &node.package {
            Some(scope) => study.go(GraphScope::Package(scope.clone())),
            None => study.select(Some(Selection::Class(node.classes[0]))),
        }
    } else if let Some(link) =
        index_under(event, "data-link").and_then(|index| diagram.links.get(index))
    {
        match link.edges[..] {
            [edge] => study.select(Some(Selection::Edge(edge))),
            _ => study
                .bundle
                .set(Some((diagram.link_title(link), link.edges.clone()))),
        }
    } else {
        study.select(None);
    }
}
