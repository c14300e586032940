//! A guided tour of a sample, which explains each method in the view that shows it.

use jarlab_workflow::ProjectCommand;
use leptos::html::Button;
use leptos::prelude::*;

use super::start::TOUR_SAMPLE;
use super::tour_exercise::Exercise;
use crate::state::{Arrival, Lab, Route, Tab, TestPane};

struct Stop {
    title: &'static str,
    text: &'static str,
    tab: Tab,
    class: Option<&'static str>,
}

const STOPS: [Stop; 8] = [
    Stop {
        title: "The dependency graph",
        text: "Each box is a class, and each line points to a class that it needs. Classes that need each other form a cycle, so one of them has to be tested against a stand-in for the other: a stub. Stubs are the thick lines that point down.",
        tab: Tab::Graph,
        class: None,
    },
    Stop {
        title: "The integration test order",
        text: "A stub costs more the more fields and methods it has to fake. This order has the cheapest stubs of all, which is proved, and takes important classes early. Give a step another number to see what your own order would cost.",
        tab: Tab::Order,
        class: None,
    },
    Stop {
        title: "Tests and coverage",
        text: "The sample’s JUnit tests now run in this browser. Coverage marks the lines that they run. It cannot tell whether they would notice a fault in those lines.",
        tab: Tab::Tests,
        class: Some("library.lending.Loan"),
    },
    Stop {
        title: "Mutation testing",
        text: "A mutant is the program with one small slip in it. If a test fails on it, it is killed; if it survives, a real fault there would go unnoticed too. The share that is killed is the tests’ adequacy. Choose a survivor to see which test is missing.",
        tab: Tab::Mutants,
        class: None,
    },
    Stop {
        title: "Test selection",
        text: "Tests that run the same code in the same way tend to find the same faults. K-means puts them into clusters, and one test stands for each. Move the slider to trade time against coverage.",
        tab: Tab::Selection,
        class: None,
    },
    Stop {
        title: "One class",
        text: "A class’s page brings the methods together: its place in the order, the stubs that it needs, the tests that reach it and its mutants.",
        tab: Tab::Class,
        class: Some("library.lending.Loan"),
    },
    Stop {
        title: "What to do next",
        text: "The graph now shows each class’s adequacy, and beside it stand the important classes with the weakest tests. All this stays in your browser, and Run everything does the same for a project of your own.",
        tab: Tab::Overview,
        class: None,
    },
    Stop {
        title: "Kill a survivor",
        text: "No test notices when a waiver is mixed up with a payment. Add one that pays a part of a fine, waives the rest, and checks what is paid and owed. Then click Run, and watch the mutant die and the score rise.",
        tab: Tab::Mutants,
        class: None,
    },
];

pub fn start_tour(lab: Lab) {
    TOUR_SAMPLE.open_as(Arrival::Tour, lab);
    lab.tour.set(Some(0));
}

#[component]
pub fn Tour() -> impl IntoView {
    let lab = Lab::get();
    let place = Memo::new(move |_| lab.tour.get().filter(|_| !lab.opening.is_under_way.get()));
    Effect::new(move |_: Option<Option<()>>| {
        let stop = &STOPS[place.get()?];
        let (tab, class) = (stop.tab, stop.class.map(str::to_owned));
        let test_pane = if tab == Tab::Tests {
            TestPane::Coverage
        } else {
            TestPane::Results
        };
        lab.navigate(|route| {
            *route = Route {
                tab,
                class,
                test_pane,
                ..Route::default()
            }
        });
        (tab.section() != Tab::Order).then(|| lab.tell(ProjectCommand::RunEverything))
    });
    let bar = move || {
        let (index, next) = (move || place.get().unwrap_or(0), NodeRef::<Button>::new());
        next.on_load(|button| request_animation_frame(move || _ = button.focus()));
        let is_last = move || index() + 1 == STOPS.len();
        view! {
            <section class="tour" aria-label="Tour">
                <p aria-live="polite">
                    <strong>{move || format!("{} of {}. {}. ", index() + 1, STOPS.len(), STOPS[index()].title)}</strong>
                    {move || STOPS[index()].text}
                </p>
                <Show when=is_last><Exercise/></Show>
                <button disabled=move || index() == 0 on:click=move |_| lab.tour.set(untrack(index).checked_sub(1))>"Back"</button>
                <button node_ref=next class="primary" on:click=move |_| lab.tour.set(untrack(|| (!is_last()).then(|| index() + 1)))>
                    {move || if is_last() { "Finish" } else { "Go on" }}
                </button>
                <button aria-label="End the tour" on:click=move |_| lab.tour.set(None)>"×"</button>
            </section>
        }
    };
    view! { <Show when=move || place.read().is_some()>{bar}</Show> }
}
