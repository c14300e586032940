//! How classes, dependencies, tests and mutants are written, wherever they appear.

use jarlab_engine::Evidence;
use jarlab_engine::graph::{ClassId, Edge, EdgeId};
use jarlab_engine::wording::count;
pub use jarlab_engine::wording::short_test_name;
use leptos::prelude::*;

use crate::state::{Lab, MutantPane, Route, Selection, Study, Tab};

/// The simple name, then the package in a quieter tone.
pub fn class_name(study: Study, class: ClassId) -> impl IntoView {
    let package = study
        .analysis()
        .problem
        .graph
        .class(class)
        .package()
        .to_owned();
    view! { <span class="name" title=study.name(class)>{study.simple_name(class)}" "<small>{package}</small></span> }
}

pub fn class_link(study: Study, class: ClassId) -> impl IntoView {
    let select = move |_| study.select(Some(Selection::Class(class)));
    view! { <button class="link name" title=study.name(class) on:click=select>{study.simple_name(class)}</button> }
}

pub fn mutant_address(lab: Lab, id: &str) -> String {
    let (tab, pane, mutant) = (Tab::Mutants, MutantPane::Source, Some(id.to_owned()));
    Route {
        tab,
        pane,
        mutant,
        ..lab.route.get_untracked()
    }
    .hash()
}

pub fn edge_link(study: Study, edge: EdgeId, text: String) -> impl IntoView {
    view! { <button class="link name" on:click=move |_| study.select(Some(Selection::Edge(edge)))>{text}</button> }
}

pub fn edge_title(study: Study, edge: EdgeId) -> String {
    let Edge { from, to, .. } = study.edge(edge);
    format!("{} → {}", study.simple_name(from), study.simple_name(to))
}

/// Marks a dependency that the shown order stubs.
pub fn stub_badge(study: Study, edge: EdgeId) -> impl IntoView {
    move || {
        study
            .shown
            .read()
            .is_stub(edge)
            .then(|| view! { <span class="badge stub">"stub"</span> })
    }
}

pub fn edge_counts(edge: &Edge) -> String {
    format!(
        "{}, {}",
        count(edge.attributes as usize, "attribute"),
        count(edge.methods as usize, "method")
    )
}

/// Exactly what a stub for this dependency has to provide.
#[component]
pub fn ToFake(edge: EdgeId) -> impl IntoView {
    let study = Study::get();
    let counts = study.edge(edge);
    let explanation = Memo::new(move |_| study.explanation(edge));
    let list = |title: &'static str, members: &[String]| {
        let items = members
            .iter()
            .map(|member| view! { <li><code>{member.clone()}</code></li> })
            .collect_view();
        (!members.is_empty()).then(|| view! { <dt>{title}</dt><dd><ul>{items}</ul></dd> })
    };
    let named = move |evidence: &Evidence| {
        // The attributes that are not fields of the target are declarations of its type.
        let uses = (counts.attributes as usize).saturating_sub(evidence.fields.len());
        let instances = (uses > 0).then(|| view! { <dt>"Instances"</dt><dd>{format!("held, taken or returned in {}", count(uses, "place"))}</dd> });
        view! { <dl class="to-fake">{list("Fields", &evidence.fields)}{list("Methods", &evidence.methods)}{instances}</dl> }.into_any()
    };
    let remark = |text: String| view! { <p class="muted">{text}</p> }.into_any();
    move || {
        match explanation
        .get()
        .as_ref()
        .map(|explanation| &explanation.evidence)
    {
        _ if (counts.attributes, counts.methods) == (0, 0) => remark(
            "No field or method has to be faked. The stub only declares the type, with its supertypes and constants."
                .to_owned(),
        ),
        None => remark("Reading the class…".to_owned()),
        Some(None) => remark(format!(
            "Fake {}. A graph file does not name them.",
            edge_counts(&counts)
        )),
        Some(Some(evidence)) => named(evidence),
    }
    }
}
