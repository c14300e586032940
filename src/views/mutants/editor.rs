//! Writing a test, beside the mutant that it is to kill.

use jarlab_engine::editing::{FileChoice, TestFile};
use jarlab_engine::mutating::{Gap, MutantId, line_of_test, nearest_test};
use jarlab_engine::wording::count;
use jarlab_workflow::EditCommand;
use leptos::ev;
use leptos::prelude::*;

use super::board::Board;
use super::details::Details;
use super::faults::Faults;
use super::source::MutatedSource;
use super::trial::TrialReport;
use crate::state::{Lab, MutantPane, Tab};
use crate::widgets::{CodeEditor, Cursor, Document, TwoStepButton};

fn open_nearest_test(board: Board, mutant: MutantId) {
    let nearest = board
        .results(|it| Some(it.test(nearest_test(it, mutant)?).clone()))
        .flatten();
    board.lab.edit(EditCommand::Open(FileChoice::ForMutant {
        class: board.list().class(mutant).name.clone(),
        reaching: Vec::from_iter(nearest.iter().map(|it| it.class.clone())),
    }));
    board.wanted_test.set(nearest);
}

/// Puts the cursor at the wanted test, if the file that has opened has it.
fn follow_wanted_test(board: Board) {
    let (lab, editing) = (board.lab, board.lab.editing);
    Effect::new(move |_: Option<Option<()>>| {
        let test = board
            .wanted_test
            .get()
            .filter(|_| !editing.is_opening.get())?;
        board.wanted_test.set(None);
        let (open, text) = (editing.open.get_untracked()?, editing.text.get_untracked()?);
        let line = line_of_test(&text, &test.class, &test.method)?;
        let key = open.file.place;
        lab.cursor.set(Some(Cursor {
            key,
            line,
            column: 0,
        }));
        Some(())
    });
}

fn write_test(board: Board, mutant: MutantId) {
    untrack(|| open_nearest_test(board, mutant));
    show_editor(board, mutant);
}

pub(super) fn show_editor(board: Board, mutant: MutantId) {
    let id = board.list().mutant(mutant).id.clone();
    (board.lab).navigate(|route| (route.pane, route.mutant) = (MutantPane::Editor, Some(id)));
}

#[component]
pub fn WriteButton(board: Board, mutant: MutantId) -> impl IntoView {
    let is_editing = move || board.lab.route.read().pane == MutantPane::Editor;
    view! { <p hidden=is_editing><button on:click=move |_| write_test(board, mutant)>"Write a test"</button></p> }
}

/// The mutant on the screen gets its verdict first.
fn run_edits(lab: Lab) {
    lab.edit(EditCommand::Run(lab.route.get_untracked().mutant));
}

/// The file that was edited last, or else the first that does not compile, at its error.
/// It leaves the address alone, since a link that the user has just clicked may not have reached the route yet.
fn open_latest(lab: Lab) {
    let is_unedited = lab.editing.edits.read_untracked().is_empty();
    let errors = lab.errors_of_tests.get_untracked();
    let error = errors.into_iter().find(|it| it.line > 0 && is_unedited);
    lab.cursor.set(error.map(|it| Cursor {
        key: it.place,
        line: it.line,
        column: it.column,
    }));
    lab.edit(EditCommand::Open(FileChoice::Latest));
}

/// Nothing, unless the tests' sources have errors that the editor can show.
#[component]
pub fn MendButton() -> impl IntoView {
    let lab = Lab::get();
    let is_hidden = move || {
        let is_editing =
            (lab.route).with(|it| (it.tab, it.pane) == (Tab::Mutants, MutantPane::Editor));
        is_editing || lab.errors_of_tests.get().iter().all(|it| it.line == 0)
    };
    let mend = move |_| {
        open_latest(lab);
        lab.go_to_editor();
    };
    view! { <Show when=move || !is_hidden()><button class="primary" on:click=mend>"Mend the tests"</button></Show> }
}

/// Beside the score, which is not that of the project's own files alone.
#[component]
pub fn EditsBadge() -> impl IntoView {
    let lab = Lab::get();
    let state = Memo::new(move |_| {
        lab.editing
            .edits
            .with(|it| (it.files().len(), it.is_applied()))
    });
    move || {
        let (files, is_applied) = Some(state.get()).filter(|it| it.0 > 0)?;
        let text = count(files, "edited file") + if is_applied { "" } else { ", not run yet" };
        let show = move |_| lab.navigate(|route| route.pane = MutantPane::Editor);
        Some(
            view! { <button class="badge" class:warning=!is_applied on:click=show>{text}</button> },
        )
    }
}

#[component]
pub fn EditorPane(board: Board) -> impl IntoView {
    let (lab, editing) = (board.lab, board.lab.editing);
    let is_ready = Memo::new(move |_| !lab.is_restoring.get());
    // It stays while its verdict changes.
    let shown = Memo::new(move |before: Option<&Option<MutantId>>| {
        board
            .selected
            .get()
            .or(before.copied().flatten())
            .or_else(|| board.gaps.read().first().map(Gap::lead))
    });
    let under_test = Memo::new(move |_| board.file_of(shown.get()?));
    follow_wanted_test(board);
    let is_blank = Memo::new(move |_| editing.open.read().is_none());
    Effect::new(move || {
        let (is_due, mutant) = (is_ready.get() && is_blank.get(), shown.get());
        untrack(|| match mutant {
            _ if !is_due || editing.is_opening.get() => {}
            _ if !editing.edits.read().is_empty() || !lab.errors_of_tests.get().is_empty() => {
                open_latest(lab)
            }
            Some(mutant) => open_nearest_test(board, mutant),
            None => open_latest(lab),
        });
    });
    let file = Memo::new(move |_| editing.open.with(|it| Some(it.as_ref()?.file.clone())));
    let document = Memo::new(move |_| {
        let (file, text) = (file.get()?, editing.text.get()?);
        let label = format!("Source of {}", file.name());
        let key = file.place;
        Some(Document { key, label, text })
    });
    let faults = Faults::new(lab, file);
    let problems = Memo::new(move |_| faults.problems());
    let listener = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            if !event.repeat() && is_ready.get_untracked() {
                run_edits(lab);
            }
        }
    });
    on_cleanup(move || listener.remove());
    // Whoever came by the pane's own button may want to go on to the next.
    let takes_focus = editing.is_opening.get_untracked() && lab.tour.get_untracked().is_none();
    let placeholder = move || match editing.is_opening.get() || !is_ready.get() {
        true => "Opening the test…",
        false => "No test is open. Choose a mutant that lives, and click Write a test.",
    };
    view! {
        <div class="panes editing" data-warm=move || editing.is_warm.get()>
            <div class="pane">
                <Show when=move || file.read().is_some() && is_ready.get() fallback=move || view! { <p class="empty">{placeholder}</p> }>
                    <FileBar board file shown/>
                    <CodeEditor document problems cursor=lab.cursor takes_focus on_change=move |text| lab.edit(EditCommand::Type(text))/>
                </Show>
                <TrialReport board file shown faults/>
            </div>
            <div class="pane">
                <Show when=move || under_test.read().is_some()><MutatedSource board file=under_test shown/></Show>
                <Details board shown/>
            </div>
        </div>
    }
}

#[component]
fn FileBar(
    board: Board,
    file: Memo<Option<TestFile>>,
    shown: Memo<Option<MutantId>>,
) -> impl IntoView {
    let (lab, editing) = (board.lab, board.lab.editing);
    let edited = Memo::new(move |_| editing.edits.read().files());
    let files = Memo::new(move |_| {
        let mut files = [
            editing.files.get(),
            edited.get(),
            Vec::from_iter(file.get()),
        ]
        .concat();
        files.sort_by(|a, b| (a.name(), &a.place).cmp(&(b.name(), &b.place)));
        files.dedup();
        files
    });
    let option = move |it: TestFile| {
        let has_namesake = files
            .read()
            .iter()
            .any(|other| other.name() == it.name() && *other != it);
        let name = if has_namesake { &it.place } else { it.name() };
        let mark = if edited.read().contains(&it) {
            " (edited)"
        } else {
            ""
        };
        let (text, is_open) = (format!("{name}{mark}"), file.read().as_ref() == Some(&it));
        view! { <option value=it.place prop:selected=is_open>{text}</option> }
    };
    let choose = move |event| {
        let place = event_target_value(&event);
        if let Some(file) = files
            .get_untracked()
            .into_iter()
            .find(|it| it.place == place)
        {
            lab.edit(EditCommand::Open(FileChoice::File(file)));
        }
    };
    // The class that a new test class is for.
    let subject = move || {
        let list = board.list();
        let class = shown
            .get()
            .map(|it| list.class(it))
            .or(list.classes.first());
        class.map(|it| it.name.clone())
    };
    let begin = move |_| {
        if let Some(class) = untrack(subject) {
            lab.edit(EditCommand::Open(FileChoice::New(class)));
        }
    };
    let is_unedited =
        Signal::derive(move || !file.get().is_some_and(|it| edited.read().contains(&it)));
    let revert = move || {
        file.get_untracked()
            .into_iter()
            .for_each(|it| lab.edit(EditCommand::Revert(it)))
    };
    let drafts = Memo::new(move |_| editing.edits.read().drafts.len());
    let run = move |event: ev::MouseEvent| {
        // The second click of a double one does not count.
        if event.detail() < 2 {
            run_edits(lab);
        }
    };
    let is_apple = window()
        .navigator()
        .user_agent()
        .is_ok_and(|it| it.contains("Mac"));
    view! {
        <div class="toolbar">
            <button class="primary" aria-keyshortcuts="Control+Enter Meta+Enter" on:click=run>
                "Run"<kbd aria-hidden="true">{if is_apple { "⌘ Enter" } else { "Ctrl+Enter" }}</kbd>
            </button>
            <select aria-label="Test file" on:change=choose>{move || files.get().into_iter().map(option).collect_view()}</select>
            <button disabled=move || subject().is_none() on:click=begin>"New class"</button>
            <TwoStepButton title="Revert" warning="Revert this file" disabled=is_unedited action=revert/>
            <button disabled=move || drafts.get() == 0 on:click=move |_| lab.edit(EditCommand::Download)>
                {move || match drafts.get() { 0 | 1 => "Download".to_owned(), files => format!("Download {files} files") }}
            </button>
        </div>
    }
}
