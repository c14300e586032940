//! The dependency graph. The worker draws it; the page moves it and marks it.

mod marks;
mod player;
mod toolbar;

use std::sync::Arc;

use jarlab_engine::diagram::{Diagram, Focus};
use jarlab_engine::protocol::Question;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};

use crate::state::{Place, Selection, Study};
use crate::widgets::{Camera, Viewport};
use player::{Moment, Player};
use toolbar::Toolbar;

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
    let camera = Camera::new(extent, 0.0, 1.4);
    let drawn_framing = Memo::new(move |_| {
        diagram
            .read()
            .as_ref()
            .map(|diagram| diagram.framing.clone())
    });
    Effect::watch(
        move || drawn_framing.track(),
        move |_, _, _| camera.fit(),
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

    let activate = move |event: &Event| {
        if let Some(diagram) = drawn.get_untracked() {
            open_target(study, &diagram, event);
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
        <div class="picture">
            <Toolbar shows_all/>
            <Viewport camera page_scrolls label="Dependency graph. Arrow keys pan; plus and minus zoom.">
                <div
                    node_ref=stage class="stage" class:all-links=shows_all style:transform=transform
                    on:click=move |event| activate(&event) on:keydown=press
                    on:pointerover=move |event| hovered.set(index_under(&event, "data-node"))
                    on:pointerleave=move |_| hovered.set(None)
                ></div>
                <Show when=move || drawn.read().is_none()><p class="empty">"Laying out the graph…"</p></Show>
            </Viewport>
            <Legend/>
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
        let class = node.classes[0];
        let is_again = study.selection.get_untracked() == Some(Selection::Class(class))
            && diagram.framing.focus != Focus::Neighbours(class);
        match &node.package {
            Some(scope) => study
                .lab
                .navigate(|route| route.place = Place::Package(scope.clone())),
            None if is_again => study
                .lab
                .navigate(|route| route.place = Place::Around(study.name(class))),
            None => study.select(Some(Selection::Class(class))),
        }
    } else if let Some(link) =
        index_under(event, "data-link").and_then(|index| diagram.links.get(index))
    {
        match link.edges[..] {
            [edge] => study.select(Some(Selection::Edge(edge))),
            _ => study.bundle.set(Some(link.edges.clone())),
        }
    } else {
        study.select(None);
    }
}

#[component]
fn Legend() -> impl IntoView {
    let study = Study::get();
    let key = |title: &'static str, class: &'static str, head: &'static str| {
        view! {
            <li><svg class=class width="34" height="12" aria-hidden="true"><path class="line" d="M1 6H32"/><path class="head" d=head/></svg>{title}</li>
        }
    };
    const ARROW: &str = "M25 2L33 6L25 10";
    let shows_packages = move || {
        study
            .diagram
            .read()
            .as_ref()
            .is_some_and(|diagram| diagram.nodes.iter().any(|node| node.package.is_some()))
    };
    let packages = move || {
        (
            key("depends on", "key dashed", ARROW),
            key("includes stubs", "key dashed stub", ARROW),
            view! { <li>"Click a package to open it."</li> },
        )
    };
    view! {
        <ul class="legend">
            <Show when=move || !shows_packages() fallback=packages>
                {key("association", "key", ARROW)}
                {key("aggregation", "key hollow", "M1 6L7 2L13 6L7 10ZM25 2L33 6L25 10L33 6")}
                {key("inheritance", "key hollow", "M23 1L33 6L23 11Z")}
                {key("dynamic", "key dashed", ARROW)}
                {key("stub, points down", "key stub", ARROW)}
                <li>"Numbers are test steps."</li>
            </Show>
            <li><span class="bar"></span>"importance"</li>
        </ul>
    }
}
