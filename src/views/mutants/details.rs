//! One mutant: its change, its fate, and what the user can do with it.

use jarlab_engine::choices::Mark;
use jarlab_engine::mutating::{Diff, MutantId, Verdict};
use jarlab_workflow::ProjectCommand;
use leptos::prelude::*;

use super::board::{Board, verdict_badge};
use super::editor::WriteButton;
use super::fate::{CoveringTests, FateCard};
use super::ignoring::{IgnoreForm, ignored_card, ignored_with};
use super::operators::explanation;
use super::related::RelatedMutants;
use super::suggestion::Suggestion;
use crate::state::watch_shared;
use crate::widgets::breakable;

#[component]
pub fn Details(board: Board, shown: Memo<Option<MutantId>>) -> impl IntoView {
    let content = move || {
        match shown.get() {
        Some(mutant) => view! { <OneMutant board mutant/> }.into_any(),
        None => view! { <p class="muted">"Choose a mutant to see its change, and why it lives or which test killed it."</p> }.into_any(),
    }
    };
    view! { <div class="pane details" role="region" aria-label="Details of the mutant" tabindex="0">{content}</div> }
}

#[component]
fn OneMutant(board: Board, mutant: MutantId) -> impl IntoView {
    let list = board.list();
    let (class, operator) = (list.location(mutant).class, list.mutant(mutant).operator);
    let verdict = Memo::new(move |_| board.verdict(mutant));
    let diff = watch_shared(move |it| it.mutants.diffs.get(&mutant).cloned());
    Effect::new(move || {
        if board.is_current() {
            board.lab.tell(ProjectCommand::AskForDiff(mutant));
        }
    });
    let ignored = Memo::new(move |_| ignored_with(board, mutant));
    let is_marked = Mark::equivalence(
        &board.lab.mutants.marks.read_untracked(),
        &list.mutant(mutant).id,
    )
    .is_some();
    let can_mark = is_marked || list.mutant(mutant).exemption.is_none();
    let save_jar = move |_| board.lab.tell(ProjectCommand::ExportMutant(mutant));
    view! {
        <div class="summary">
            <h2 class="name" title=list.class(mutant).name.clone()>{breakable(&board.place(mutant))}</h2>
            {move || verdict.get().map(|it| verdict_badge(it, it.name().to_owned()))}
        </div>
        <div class="diff">{move || diff.get().map(|diff| diff_lines(&diff))}</div>
        <p class="operator"><strong>{operator.title()}</strong>" "{explanation(operator)}</p>
        {move || ignored.get().map(|it| ignored_card(board.lab, it))}
        <Show when=move || ignored.read().is_none()><FateCard board mutant/></Show>
        <Show when=move || matches!(verdict.get(), Some(Verdict::Survived | Verdict::NotCovered))>
            <div class="remedies"><Suggestion board mutant/><WriteButton board mutant/></div>
        </Show>
        <Show when=move || can_mark && ignored.read().is_none() && !matches!(verdict.get(), Some(Verdict::Killed | Verdict::Timeout))>
            <Marking board mutant/>
        </Show>
        <Show when=move || !matches!(verdict.get(), Some(Verdict::Equivalent | Verdict::Ignored))>
            <IgnoreForm board mutant/>
        </Show>
        <p class="links">
            <button class="link" on:click=move |_| board.select_class(class)>"Show its class’s partitions"</button>
            <button class="link" disabled=move || !board.is_current() on:click=save_jar>"Save it as a JAR"</button>
        </p>
        <RelatedMutants board mutant/>
        <CoveringTests board mutant/>
    }
}

fn diff_lines(diff: &Diff) -> impl IntoView + use<> {
    let (start, end) = (
        diff.before[..diff.span.start].trim_start(),
        &diff.before[diff.span.end..],
    );
    let line = |class: &'static str, sign: &'static str, changed: &str| {
        view! { <p class=class><span class="sign">{sign}</span><code>{start.to_owned()}<mark hidden=changed.is_empty()>{changed.to_owned()}</mark>{end.to_owned()}</code></p> }
    };
    view! {
        {line("before", "−", &diff.before[diff.span.clone()])}
        {line("after", "+", &diff.replacement)}
        {diff.source.is_none().then(|| view! { <small>"Disassembly, as its source line was not found. Sources can be added under Inputs."</small> })}
    }
}

#[component]
fn Marking(board: Board, mutant: MutantId) -> impl IntoView {
    let id = StoredValue::new(board.list().mutant(mutant).id.clone());
    let saved = Memo::new(move |_| {
        Mark::equivalence(&board.lab.mutants.marks.read(), &id.read_value()).cloned()
    });
    let note = RwSignal::new(saved.get_untracked().unwrap_or_default());
    let mark = move |note: Option<String>| {
        // It is about to move in the table, and should stay in view here.
        board.select(mutant);
        let note = note.map(|note| note.trim().to_owned());
        board.lab.tell(ProjectCommand::Mark(mutant, note));
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        mark(Some(note.get_untracked()));
    };
    let reword = move |event| {
        if saved.read_untracked().is_some() {
            let note = event_target_value(&event).trim().to_owned();
            board.lab.tell(ProjectCommand::Mark(mutant, Some(note)));
        }
    };
    view! {
        <form class="marking" on:submit=submit>
            <input type="text" aria-label="Why it is equivalent" placeholder="Why no test could ever tell it apart" autocomplete="off" bind:value=note on:input=reword/>
            <Show when=move || saved.read().is_some() fallback=|| view! { <button title="It then leaves the denominator">"Mark as equivalent"</button> }>
                <button type="button" on:click=move |_| mark(None)>"Remove the mark"</button>
            </Show>
        </form>
    }
}
