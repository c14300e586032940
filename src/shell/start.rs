//! The first screen, and the samples.

use leptos::prelude::*;

use super::FileButtons;
use crate::state::{Arrival, Lab, fetch_sample};

pub struct Sample {
    pub title: &'static str,
    file: &'static str,
    about: &'static str,
}

pub static SAMPLES: [Sample; 3] = [
    Sample {
        title: "Eight classes",
        file: "eight-classes.jar",
        about: "A textbook example. One stub breaks every cycle.",
    },
    Sample {
        title: "Lending library",
        file: "lending-library.jar",
        about: "A small application with cycles and inheritance.",
    },
    Sample {
        title: "Apache Commons CLI",
        file: "commons-cli.jar",
        about: "A real library, as its makers released it.",
    },
];

impl Sample {
    pub fn open(&'static self, lab: Lab) {
        lab.open(Arrival::NewProject, fetch_sample(self.file));
    }
}

#[component]
pub fn Start() -> impl IntoView {
    let lab = Lab::get();
    let card = move |sample: &'static Sample| {
        view! {
            <button class="sample" on:click=move |_| sample.open(lab)>
                <strong>{sample.title}</strong>
                <span>{sample.about}</span>
            </button>
        }
    };
    view! {
        <main class="start">
            <h1><Logo/>"Jarlab"</h1>
            <p class="lead">
                "See how a Java project’s classes depend on each other, and get the integration test order that needs the cheapest stubs, with a proof."
            </p>
            <section class="target">
                <h2>"Drop a JAR, WAR, ZIP or folder anywhere on this page"</h2>
                <FileButtons arrival=Arrival::NewProject/>
                <p><strong>"Nothing is uploaded."</strong>" Your files are analysed in this browser."</p>
                <p class="muted">"Class graphs open too: JSON, an XML file with its workbook, or a CSV export."</p>
            </section>
            <h2>"Or try a sample"</h2>
            <div class="samples">{SAMPLES.iter().map(card).collect_view()}</div>
            <p class="muted">"Commons CLI is included under "<a href="samples/commons-cli-licence.txt">"the Apache License 2.0"</a>"."</p>
        </main>
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! { <span class="logo" aria-hidden="true" inner_html=include_str!("../../public/icon.svg")></span> }
}
