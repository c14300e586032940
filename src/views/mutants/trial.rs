//! What came of running an edit: the compiler's errors, or the tests' outcomes and the verdicts that changed.

use jarlab_engine::compiling::Diagnostic;
use jarlab_engine::editing::{Choice, TestFile};
use jarlab_engine::mutating::{MutantId, Verdict};
use jarlab_engine::testing::{Affected, Outcome};
use jarlab_engine::wording::{count, number};
use leptos::prelude::*;

use super::board::{Board, test_name};
use crate::state::{Lab, Phase, Trial};
use crate::views::tests::outcome_badge;
use crate::widgets::{Problem, growing_list};

const NONE_RAN: &str =
    "No test of this file ran: see its annotations, and the patterns under Tests, Settings.";

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Nothing has been tried, or the run was broken off.
    Idle,
    Compiling,
    Rejected,
    Running,
    /// The survivors that the changed tests kill are known, and the other mutants are being judged again.
    Checking,
    Judged,
}

impl Stage {
    fn name(self) -> &'static str {
        [
            "idle",
            "compiling",
            "rejected",
            "running",
            "checking",
            "judged",
        ][self as usize]
    }
}

pub(super) fn problem(error: Diagnostic) -> Problem {
    Problem {
        line: error.line,
        column: error.column,
        message: error.message,
    }
}

fn is_dead(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Killed | Verdict::Timeout)
}

/// How the verdicts differ from those before the edit.
fn describe_changes(board: Board, shown: Option<MutantId>) -> String {
    let (earlier, now) = (
        board.mutating.rejudging.earlier.read(),
        board.verdicts.read(),
    );
    let pairs = (0..).map(MutantId).zip(earlier.iter().zip(now.iter()));
    let pairs =
        pairs.filter_map(|(id, (earlier, now))| Some((id, is_dead((*earlier)?), is_dead((*now)?))));
    let (died, revived): (Vec<_>, Vec<_>) = pairs.filter(|it| it.1 != it.2).partition(|it| it.2);
    let has_shown = died.iter().any(|it| Some(it.0) == shown);
    let mut text = match (died.len(), has_shown) {
        (0, _) if board.mutating.phase.read().is_busy() => "No new kill so far.".to_owned(),
        (0, _) => "No more mutants are killed.".to_owned(),
        (1, true) => "This mutant is killed now.".to_owned(),
        (all, true) => format!("This mutant and {} more are killed now.", number(all - 1)),
        (all, false) => format!("Killed now: {}.", count(all, "other mutant")),
    };
    if !revived.is_empty() {
        text += &format!(" Alive again: {}.", count(revived.len(), "mutant"));
    }
    text
}

#[component]
pub fn TrialReport(
    board: Board,
    file: Memo<Option<TestFile>>,
    shown: Memo<Option<MutantId>>,
    visited: RwSignal<Option<Problem>>,
) -> impl IntoView {
    let (editing, mutating) = (board.lab.editing, board.mutating);
    let stage = Memo::new(
        move |_| match (&*editing.trial.read(), &*mutating.phase.read()) {
            (Trial::Compiling, _) => Stage::Compiling,
            (Trial::Rejected(_), _) => Stage::Rejected,
            (Trial::Applied(_), Phase::Finished(_)) => Stage::Judged,
            (Trial::Applied(_), phase) if phase.is_busy() => {
                let campaign = mutating.campaign.read();
                match campaign.awaits_edited_tests() || campaign.all_tests().is_empty() {
                    true => Stage::Running,
                    false => Stage::Checking,
                }
            }
            _ => Stage::Idle,
        },
    );
    let affected = Memo::new(move |_| match editing.trial.get() {
        Trial::Applied(affected) => affected,
        _ => Affected::default(),
    });
    // How many pass, and the others.
    let tests = Memo::new(move |_| {
        let mut classes = affected.get();
        classes.classes.extend(file.get().map(|it| it.class()));
        let found = board.campaign(|campaign| {
            let tests = campaign.tests().filter(|it| classes.contains(&it.1.class));
            let (passed, others): (Vec<_>, Vec<_>) =
                tests.partition(|it| it.1.outcome == Outcome::Passed);
            let others = others
                .into_iter()
                .map(|(_, it)| (it.outcome, test_name(it), it.message.clone()));
            let mut others = Vec::from_iter(others);
            others.sort_by_key(|it| it.0);
            (passed.len(), others)
        });
        found.unwrap_or_default()
    });
    let is_applied = Memo::new(move |_| editing.edits.read().is_applied());
    let is_edited = move || {
        file.get()
            .is_some_and(|it| editing.edits.read().files().contains(&it))
    };
    let outcomes = move || match tests.with(|it| (it.0, it.1.len())) {
        (0, 0) if is_edited() => format!("{NONE_RAN} "),
        (0, 0) => String::new(),
        (passed, 0) => format!("Passed on the original: {}. ", count(passed, "test")),
        (passed, others) => format!(
            "Passed on the original: {} of {}. The others kill nothing. ",
            number(passed),
            count(passed + others, "test")
        ),
    };
    let changes = move || match affected.read().is_empty() {
        true => "Nothing has changed since it last ran.".to_owned(),
        false => describe_changes(board, shown.get()),
    };
    let status = move || match stage.get() {
        Stage::Compiling => "Compiling…".to_owned(),
        Stage::Rejected => "It was not run, and the verdicts are as they were.".to_owned(),
        Stage::Running => "Running it on the original, and on the survivors…".to_owned(),
        _ if !is_applied.get() => "Your changes are kept, and count once you run them.".to_owned(),
        Stage::Checking => format!("{}{} Checking the rest…", outcomes(), changes()),
        Stage::Judged => outcomes() + &changes(),
        Stage::Idle if file.read().is_none() => String::new(),
        Stage::Idle => {
            "A test kills the mutant if it passes on the original, and fails on the mutant."
                .to_owned()
        }
    };
    let test = |(outcome, name, message): &(Outcome, String, String)| {
        view! { <li>{outcome_badge(*outcome, outcome.name().to_owned())}" "<span class="name">{name.clone()}</span><pre>{message.clone()}</pre></li> }
    };
    let errors = Memo::new(move |_| match editing.trial.get() {
        Trial::Rejected(rejection) => rejection.0,
        _ => Vec::new(),
    });
    let others = Memo::new(move |_| match stage.get() {
        Stage::Checking | Stage::Judged => tests.get().1,
        _ => Vec::new(),
    });
    let error = move |error: &Diagnostic| error_item(board.lab, error.clone(), file, visited);
    view! {
        <div class="trial" role="region" aria-label="Result of the edit" tabindex="0" data-stage=move || stage.get().name()>
            <p role="status">{status}</p>
            {move || growing_list("problems", errors.get(), error)}
            {move || growing_list("problems", others.get(), test)}
        </div>
    }
}

fn error_item(
    lab: Lab,
    error: Diagnostic,
    open: Memo<Option<TestFile>>,
    visited: RwSignal<Option<Problem>>,
) -> impl IntoView {
    let name = error.place.rsplit('/').next().unwrap_or_default();
    let place = match error.line {
        0 => name.to_owned(),
        line => format!("{name}:{line}"),
    };
    let message = error.message.clone();
    let visit = move |_| {
        if open
            .get_untracked()
            .is_some_and(|it| it.place == error.place)
        {
            return visited.set(Some(problem(error.clone())));
        }
        let files = [
            lab.editing.files.get_untracked(),
            lab.editing.edits.read_untracked().files(),
        ];
        if let Some(file) = files
            .concat()
            .into_iter()
            .find(|it| it.place == error.place)
        {
            lab.open_test(Choice::File(file));
        }
    };
    view! { <li class="error">{(!place.is_empty()).then(|| view! { <button class="link" on:click=visit>{place}</button> })}<pre>{message}</pre></li> }
}
