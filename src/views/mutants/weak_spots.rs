//! The methods whose bodies could go unnoticed, and the tests that add no kill.

use jarlab_engine::mutating::{IdleTests, MutantId, PSEUDO_TESTED, pseudo_tested_methods};
use jarlab_engine::wording::{method_name, number};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use super::board::{Board, test_name};
use crate::widgets::{breakable, growing_list};

#[component]
pub fn WeakSpotsPane(board: Board) -> impl IntoView {
    let methods = Memo::new(move |_| Vec::from_iter(pseudo_tested_methods(&board.gaps.read())));
    let idle = Memo::new(move |_| board.results(IdleTests::of).flatten());
    let method = move |&mutant: &MutantId| {
        view! { <li><button class="link name" on:click=move |_| board.select(mutant)>{breakable(&method_name(&board.list(), mutant))}</button></li> }
    };
    let methods = move || {
        let methods = methods.get();
        card(
            "Pseudo-tested methods",
            PSEUDO_TESTED,
            methods.len(),
            growing_list("edges", methods, method).into_any(),
        )
    };
    let tests = move || {
        let Some(idle) = idle.get() else {
            return view! { <p class="empty">"Once all mutants are judged, the tests that add no kill appear here."</p> }.into_any();
        };
        let cards = idle.groups().map(|(title, meaning, tests)| {
            let names = untrack(|| {
                board.results(|results| {
                    Vec::from_iter(tests.iter().map(|&it| test_name(results.test(it))))
                })
            });
            let list = growing_list(
                "edges covering",
                names.unwrap_or_default(),
                |name| view! { <li><span class="name">{breakable(name)}</span></li> },
            );
            card(&title, meaning, tests.len(), list.into_any())
        });
        cards.into_any()
    };
    view! {
        <div class="weak-spots" role="region" aria-label="Weak spots" tabindex="0">
            <Show when=move || idle.read().as_ref().is_some_and(|it| !it.is_complete)>
                <p><button on:click=move |_| board.lab.tell(ProjectCommand::NeedKillMatrix)>"Compute the full matrix"</button>" "<small>"It shows every test that kills each mutant."</small></p>
            </Show>
            <div class="cards">{methods}{tests}</div>
        </div>
    }
}

fn card(title: &str, meaning: &'static str, total: usize, list: AnyView) -> impl IntoView + use<> {
    view! {
        <section class="card" aria-label=title.to_owned()>
            <h2>{format!("{title}: {}", number(total))}</h2>
            {(total > 0).then(|| view! { <small>{meaning}</small>{list} })}
        </section>
    }
}
