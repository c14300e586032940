//! The tests that reach a class, and its mutants. Classes that are folded into it count as its own.

use std::cmp::Reverse;
use std::collections::HashSet;

use jarlab_engine::assessment::Owners;
use jarlab_engine::graph::ClassId;
use jarlab_engine::mutating::{MutantId, Verdict};
use jarlab_engine::testing::Outcome;
use jarlab_engine::wording::{change, count, place};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use crate::state::{ListState, Phase, Study};
use crate::views::labels::{mutant_address, short_test_name};
use crate::views::mutants::verdict_badge;
use crate::views::tests::outcome_badge;
use crate::widgets::growing_list;

#[component]
pub fn ItsTests(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let lab = study.lab;
    // Problems first, and then those that run most of it.
    let tests = Memo::new(move |_| {
        let has_run = matches!(*lab.testing.phase.read(), Phase::Finished(_));
        let (results, analysis) = (
            has_run.then(|| lab.testing.results.read_untracked())?,
            study.analysis(),
        );
        let owners = Owners::of(&analysis.problem.graph);
        let own = results
            .plan
            .probes
            .classes
            .iter()
            .filter(|it| owners.find(&it.name) == Some(class));
        let blocks: HashSet<_> = own
            .flat_map(|it| &it.methods)
            .flat_map(|it| &it.blocks)
            .map(|it| it.probe)
            .collect();
        let tests = results.tests().filter_map(|test| {
            let reached = test
                .profile
                .0
                .iter()
                .filter(|it| blocks.contains(&it.0))
                .count();
            (reached > 0).then(|| (test.outcome, Reverse(reached), short_test_name(&test.id.0)))
        });
        let mut tests: Vec<_> = tests.collect();
        tests.sort();
        Some(tests)
    });
    let item = |(outcome, Reverse(blocks), name): &(Outcome, Reverse<usize>, String)| {
        let problem = (*outcome != Outcome::Passed)
            .then(|| outcome_badge(*outcome, outcome.name().to_owned()));
        view! { <li>{problem}<span class="name">{name.clone()}</span><small>{count(*blocks, "block")}</small></li> }
    };
    let content = move || {
        match tests.get() {
        Some(tests) if tests.is_empty() => view! { <h2>"No test reaches it"</h2> }.into_any(),
        Some(tests) => view! { <h2>{format!("Reached by {}", count(tests.len(), "test"))}</h2>{growing_list("edges reaching", tests, item)} }.into_any(),
        None => view! { <h2>"Its tests"</h2><NotYet/> }.into_any(),
    }
    };
    view! { <section class="card" aria-label="Its tests">{content}</section> }
}

#[component]
fn NotYet() -> impl IntoView {
    let lab = Study::get().lab;
    move || {
        match lab.pipeline_step.read().is_some() || lab.testing.phase.read().is_busy() {
        true => view! { <p class="muted">"The tests are running."</p> }.into_any(),
        false if lab.has_tests.get() => view! { <p><button class="primary" on:click=move |_| lab.tell(ProjectCommand::RunEverything)>"Run everything"</button></p> }.into_any(),
        false => view! { <p class="muted">"There are no tests among the files. Add them under Inputs."</p> }.into_any(),
    }
    }
}

#[component]
pub fn ItsMutants(class: ClassId) -> impl IntoView {
    let study = Study::get();
    let (lab, browsing) = (study.lab, study.lab.mutants);
    let has_code =
        !study.analysis().inputs.parts.is_empty() && study.analysis().inputs.graph_file.is_none();
    Effect::new(move || {
        browsing.state.track();
        has_code.then(|| lab.tell(ProjectCommand::ListMutants));
    });
    let own = Memo::new(move |_| {
        let (list, analysis) = (browsing.list.get()?, study.analysis());
        let owners = Owners::of(&analysis.problem.graph);
        let own = list
            .classes
            .iter()
            .filter(|it| owners.find(&it.name) == Some(class));
        Some(
            own.flat_map(|it| it.mutants.clone())
                .map(MutantId)
                .collect::<Vec<_>>(),
        )
    });
    let sorted = Memo::new(move |_| {
        let verdicts = lab.verdicts(&*browsing.list.get()?);
        let own = own.get()?.into_iter();
        let mut mutants: Vec<_> = own
            .filter_map(|id| Some((*verdicts.get(id.0 as usize)?, id)))
            .collect();
        mutants.sort_by_key(|&(verdict, _)| (verdict.is_none(), verdict));
        Some(mutants)
    });
    let content = move || match sorted.get().zip(browsing.list.get()) {
        Some((mutants, _)) if mutants.is_empty() => {
            view! { <h2>"It has no mutants"</h2> }.into_any()
        }
        Some((mutants, list)) => {
            let item = move |&(verdict, id): &(Option<Verdict>, MutantId)| {
                view! {
                    <li>
                        {verdict.map(|it| verdict_badge(it, it.name().to_owned()))}
                        <span class="name"><a href=mutant_address(lab, &list.mutant(id).id)>{place(&list, id)}</a>" "<code>{change(&list, id)}</code></span>
                    </li>
                }
            };
            view! { <h2>{count(mutants.len(), "mutant")}</h2>{growing_list("edges", mutants, item)} }.into_any()
        }
        None => {
            let text = match browsing.state.get() {
                ListState::Refused(reason) => reason,
                _ if has_code => "Making the mutants…".to_owned(),
                _ => "A graph file has no code to mutate.".to_owned(),
            };
            view! { <h2>"Its mutants"</h2><p class="muted">{text}</p> }.into_any()
        }
    };
    view! { <section class="card" aria-label="Its mutants">{content}</section> }
}
