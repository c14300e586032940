//! Chooses what the graph shows.

use jarlab_engine::assessment::Measure;
use jarlab_engine::diagram::{DEFAULT_BOXES, Focus, MOST_BOXES};
use jarlab_engine::graph::ClassId;
use jarlab_engine::wording::{count, number};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::state::{Colouring, GraphScope, Study};
use crate::views::labels::class_name;
use crate::widgets::{Check, SearchBox, matches_query};

const LISTED_CYCLES: usize = 200;
const SUGGESTIONS: usize = 8;

#[component]
pub fn Toolbar(shows_all: RwSignal<bool>) -> impl IntoView {
    let study = Study::get();
    let focus = Memo::new(move |_| study.framing.read().focus.clone());
    let cycle_option = move |(index, component): (u32, &Vec<ClassId>)| {
        let text = format!("Cycle {}: {}", index + 1, count(component.len(), "class"));
        view! { <option value=index prop:selected=move || focus.get() == Focus::Cycle(index)>{text}</option> }
    };
    let other_option = move || {
        let text = match focus.get() {
            Focus::Package(scope) => scope.title(),
            Focus::Neighbours(class) => format!("Neighbours of {}", study.simple_name(class)),
            Focus::Cycle(index) if index as usize >= LISTED_CYCLES => {
                format!("Cycle {}", index + 1)
            }
            Focus::Whole | Focus::Cycle(_) => return None,
        };
        Some(view! { <option selected prop:selected=true disabled>{text}</option> })
    };
    let go = move |place| study.go(place);
    let left_out = Memo::new(move |_| {
        let diagram = study
            .diagram
            .get()
            .filter(|diagram| diagram.candidates as usize > diagram.nodes.len())?;
        let kind = if diagram.nodes[0].package.is_some() {
            "largest"
        } else {
            "most important"
        };
        Some(format!(
            "The {} {kind} of {}",
            diagram.nodes.len(),
            number(diagram.candidates as usize)
        ))
    });
    let minor_links = Memo::new(move |_| {
        study.diagram.read().as_ref().map_or(0, |diagram| {
            diagram.links.iter().filter(|link| link.minor).count()
        })
    });
    view! {
        <div class="toolbar">
            <select aria-label="Part of the graph" on:change=move |event| go(event_target_value(&event).parse().map_or(GraphScope::Whole, GraphScope::Cycle))>
                <option value="whole" prop:selected=move || focus.get() == Focus::Whole>"Whole application"</option>
                {(0..).zip(&study.analysis().problem.cyclic_components).take(LISTED_CYCLES).map(cycle_option).collect_view()}
                {other_option}
            </select>
            <Show when=move || focus.get() != Focus::Whole><button on:click=move |_| go(GraphScope::Whole)>"Show all"</button></Show>
            <ClassFinder/>
            <Show when=move || !study.assessment.read().measures.is_empty()><ColourChoice/></Show>
            <span class="muted">{left_out}</span>
            <Show when=move || left_out.read().is_some() && study.boxes.get() < MOST_BOXES>
                <button on:click=move |_| *study.boxes.write() *= 2>"More"</button>
            </Show>
            <Show when=move || study.boxes.get() != DEFAULT_BOXES><button on:click=move |_| *study.boxes.write() /= 2>"Fewer"</button></Show>
            {move || (minor_links.get() > 0).then(|| {
                let label = format!("Also draw {}", count(minor_links.get(), "hidden line"));
                view! { <Check label checked=shows_all set=move |on| shows_all.set(on)/> }
            })}
        </div>
    }
}

#[component]
fn ColourChoice() -> impl IntoView {
    let study = Study::get();
    let choices = [None, Some(Measure::Coverage), Some(Measure::Adequacy)];
    let name = |measure: Option<Measure>| measure.map_or("importance", Measure::name);
    let option = move |measure: Option<Measure>| {
        let lacks_results =
            move || measure.is_some_and(|it| !study.assessment.read().measures.contains(&it));
        view! { <option prop:selected=move || study.measure.get() == measure disabled=lacks_results>{name(measure)}</option> }
    };
    let choose = move |event| {
        let chosen = choices
            .into_iter()
            .find(|&it| name(it) == event_target_value(&event));
        study.lab.navigate(|route| {
            route.colouring = chosen
                .flatten()
                .map_or(Colouring::Importance, Colouring::By)
        });
    };
    view! { <label>"Colour by "<select on:change=choose>{choices.map(option)}</select></label> }
}

/// Selects a class, and moves to its neighbours unless it is in the picture already.
#[component]
pub fn ClassFinder() -> impl IntoView {
    let study = Study::get();
    let query = RwSignal::new(String::new());
    let is_searching = move || !query.read().trim().is_empty();
    let found = Memo::new(move |_| {
        let (analysis, query) = (study.analysis(), query.get());
        let (graph, matches) = (&analysis.problem.graph, matches_query(&query));
        let mut found: Vec<ClassId> = graph
            .class_ids()
            .filter(|&class| !query.trim().is_empty() && matches(&graph.class(class).name))
            .collect();
        found.sort_by_cached_key(|&class| {
            (
                !matches(graph.class(class).simple_name()),
                graph.class(class).simple_name().len(),
            )
        });
        found.truncate(SUGGESTIONS);
        found
    });
    let choose = move |class: ClassId| {
        let is_drawn = study
            .diagram
            .read_untracked()
            .iter()
            .flat_map(|diagram| &diagram.nodes)
            .any(|node| node.package.is_none() && node.classes == [class]);
        query.set(String::new());
        study.bundle.set(None);
        study.lab.navigate(|route| {
            (route.class, route.target) = (Some(study.name(class)), None);
            if !is_drawn {
                route.place = GraphScope::Around(study.name(class));
            }
        });
    };
    let press = move |event: KeyboardEvent| {
        if event.key() == "Enter" {
            found.get_untracked().first().copied().map(choose);
        }
    };
    view! {
        <div class="finder">
            <SearchBox label="Find a class" query on:keydown=press/>
            <Show when=is_searching>
                <div class="suggestions">
                    <For each=move || found.get() key=|class| *class let:class>
                        <button on:click=move |_| choose(class)>{class_name(study, class)}</button>
                    </For>
                    <Show when=move || found.read().is_empty()><p class="muted">"No class matches."</p></Show>
                </div>
            </Show>
        </div>
    }
}
