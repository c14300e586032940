//! Setting mutants aside for a reason, and counting them again.

use jarlab_engine::ignoring::{IgnoredGroup, Ignorer, Scope};
use jarlab_engine::mutating::MutantId;
use jarlab_engine::wording::{count, simple_name};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use super::board::Board;
use crate::state::Lab;
use crate::widgets::growing_list;

/// The group of the mark with which the user ignores this mutant.
pub fn ignored_with(board: Board, mutant: MutantId) -> Option<IgnoredGroup> {
    let marks = board.lab.mutants.marks.read();
    let (key, _) = Ignorer::new(&marks).of(&board.list(), mutant)?;
    IgnoredGroup::all(&marks)
        .into_iter()
        .find(|it| it.keys.contains(key))
}

fn count_again(lab: Lab, group: &IgnoredGroup) -> impl IntoView + use<> {
    let keys = Vec::from_iter(group.keys.iter().cloned());
    view! { <button on:click=move |_| lab.tell(ProjectCommand::StopIgnoring(keys.clone()))>"Stop ignoring"</button> }
}

pub fn ignored_card(lab: Lab, group: IgnoredGroup) -> impl IntoView {
    let button = count_again(lab, &group);
    view! {
        <div class="fate-card marked">
            <h3 class="name">"Ignored by you: "{group.title}</h3>
            <p class="message">{group.reason}</p>
            <p>{button}</p>
        </div>
    }
}

/// `children` say what is ignored, and `ignore` gets the reason.
#[component]
fn ReasonForm(ignore: impl Fn(String) + 'static, children: Children) -> impl IntoView {
    let reason = RwSignal::new(String::new());
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        ignore(reason.get_untracked().trim().to_owned());
    };
    view! {
        <form class="marking" on:submit=submit>
            {children()}
            <input type="text" required pattern=r".*\S.*" aria-label="Why it is not worth a test" placeholder="Why it is not worth a test" autocomplete="off" bind:value=reason/>
            <button title="It then leaves the score, killed or not">"Ignore"</button>
        </form>
    }
}

#[component]
pub fn IgnoreForm(board: Board, mutant: MutantId) -> impl IntoView {
    let choices = Memo::new(move |_| {
        let list = board.list();
        let (class, place) = (simple_name(&list.class(mutant).name), list.location(mutant));
        let gap = board
            .gap_of(mutant)
            .map(|it| it.mutants)
            .filter(|it| it.len() > 1);
        let around = |title: String, scope| Some((title, scope, vec![mutant]));
        let choices = [
            around("This mutant".to_owned(), Scope::Mutant),
            gap.map(|it| {
                (
                    format!("This gap’s {}", count(it.len(), "mutant")),
                    Scope::Mutant,
                    it,
                )
            }),
            place
                .line
                .and_then(|line| around(format!("Line {line}"), Scope::Line)),
            around(format!("Method {}", place.method), Scope::Method),
            around(format!("Class {class}"), Scope::Class),
        ];
        Vec::from_iter(choices.into_iter().flatten())
    });
    let chosen = RwSignal::new(String::new());
    let ignore = move |reason| {
        let (choices, chosen) = (choices.get_untracked(), chosen.get_untracked());
        let (_, scope, mutants) = choices
            .iter()
            .find(|it| it.0 == chosen)
            .unwrap_or(&choices[0])
            .clone();
        // Its gap is about to close, and it should stay in view.
        board.select(mutant);
        board
            .lab
            .tell(ProjectCommand::Ignore(mutants, scope, reason));
    };
    let option = move |title: String| {
        let is_chosen = *chosen.read_untracked() == title;
        view! { <option value=title.clone() prop:selected=is_chosen>{title.clone()}</option> }
    };
    view! {
        <ReasonForm ignore>
            <select aria-label="What to ignore" on:change=move |event| chosen.set(event_target_value(&event))>
                {move || choices.get().into_iter().map(|it| option(it.0)).collect_view()}
            </select>
        </ReasonForm>
    }
}

/// Nothing, unless some gaps are ticked.
#[component]
pub fn IgnoreTicked(board: Board) -> impl IntoView {
    let ignore = move |reason| {
        let mutants = std::mem::take(&mut *board.ticked.write());
        board
            .lab
            .tell(ProjectCommand::Ignore(mutants, Scope::Mutant, reason));
    };
    view! {
        <Show when=move || !board.ticked.read().is_empty()>
            <div role="group" aria-label="The ticked gaps">
                <ReasonForm ignore>
                    <button type="button" class="chip" title="Untick them" on:click=move |_| board.ticked.set(Vec::new())>
                        {move || format!("{} ticked ×", count(board.ticked.read().len(), "mutant"))}
                    </button>
                </ReasonForm>
            </div>
        </Show>
    }
}

/// Beside the score, which leaves them out.
#[component]
pub fn IgnoredBadge() -> impl IntoView {
    let lab = Lab::get();
    let groups = Memo::new(move |_| IgnoredGroup::all(&lab.mutants.marks.read()));
    let entry = move |group: &IgnoredGroup| {
        view! { <li><span class="name">{group.title.clone()}<small>{group.reason.clone()}</small></span>{count_again(lab, group)}</li> }
    };
    view! {
        <Show when=move || !groups.read().is_empty()>
            <button class="badge" popovertarget="ignored">{move || format!("{} ignored by you", count(groups.read().len(), "place"))}</button>
            <div id="ignored" class="menu caveat" popover="auto">
                <p>"These mutants count in no score, whether or not a test kills them."</p>
                {move || growing_list("ignored-groups", groups.get(), entry)}
            </div>
        </Show>
    }
}
