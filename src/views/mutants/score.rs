//! The answer: the adequacy with its formula filled in, and the verdicts as a bar.

use jarlab_engine::mutating::{Family, MEMBERS_TITLE, Tally, Verdict, describe_kills};
use jarlab_engine::testing::Outcome;
use jarlab_engine::wording::{count, number, percent};
use leptos::prelude::*;

use super::board::{Board, Group, test_name, verdict_badge, verdict_class};
use super::editor::EditsBadge;
use super::ignoring::IgnoredBadge;
use crate::state::Lab;
use crate::views::tests::outcome_badge;
use crate::widgets::{growing_list, with_code};

/// The bar fills from the left with what counts towards the score.
const BAR_ORDER: [Verdict; 7] = [
    Verdict::Killed,
    Verdict::Timeout,
    Verdict::Survived,
    Verdict::NotCovered,
    Verdict::NotJudged,
    Verdict::Equivalent,
    Verdict::Ignored,
];

#[component]
pub fn Score(board: Board) -> impl IntoView {
    let list = board.list();
    let (mutants, classes) = (list.mutants.len(), list.classes.len());
    let mutated = list.classes.iter().filter(|it| !it.mutants.is_empty());
    let mutated = mutated.count();
    let sentence = move || {
        let tally = board.tally.get();
        let counted = count(tally.counted(), "mutant");
        let killed = number(tally.killed());
        match tally.score() {
            _ if mutants == 0 => "There are no mutants, and so no score.".to_owned(),
            Some(_) if tally.pending > 0 => format!("So far the tests kill {killed} of {counted}."),
            Some(_) => format!("The tests kill {killed} of {counted}."),
            None if tally.pending == 0 => {
                "Every mutant is equivalent or ignored, so there is no score.".to_owned()
            }
            None => format!(
                "There {} {}, in {} of {}.",
                if mutants == 1 { "is" } else { "are" },
                count(mutants, "mutant"),
                number(mutated),
                count(classes, "class")
            ),
        }
    };
    let chip = move |verdict: Verdict| {
        let total = Memo::new(move |_| board.tally.read().count(verdict));
        let is_chosen = move || board.only_verdict.get() == Some(verdict);
        let toggle = move |_| {
            board.only_verdict.set((!is_chosen()).then_some(verdict));
            board.show_list();
        };
        view! {
            <button class="filter" hidden=move || total.get() == 0 && !is_chosen() aria-pressed=move || is_chosen().to_string() on:click=toggle>
                {move || verdict_badge(verdict, format!("{} {}", number(total.get()), verdict.name()))}
            </button>
        }
    };
    let tallies = Memo::new(move |_| {
        let (list, verdicts) = (board.list(), board.verdicts.read());
        Tally::by_family(&list, list.ids().zip(verdicts.iter().copied()))
    });
    let gates = Lab::get().judging.gates;
    let threshold = move || {
        let (least, tally) = (gates.get().threshold?, board.tally.get());
        let is_met = tally.score().filter(|_| tally.pending == 0)? >= least;
        let text = format!(
            "{} the threshold of {}",
            if is_met { "meets" } else { "below" },
            percent(least)
        );
        Some(view! { <span class="badge" class:warning=!is_met>{text}</span> })
    };
    let has_verdicts = move || board.tally.read().judged() > 0;
    view! {
        <div class="score" role="region" aria-label="Score">
            <div class="telling">
                <div class="summary"><h1>{sentence}</h1>{threshold}<Caveats board/><IgnoredBadge/><EditsBadge/></div>
                <Show when=has_verdicts fallback=|| view! { <p class="muted">"A mutant is the program with one small slip in it, such as the wrong member of the right type. A test kills it by failing."</p> }>
                    {move || verdict_bar(board.tally.get())}
                </Show>
            </div>
            {move || formula(board.tally.get())}
            {move || member_score(&tallies.read())}
            <Show when=has_verdicts>
                <div class="filters" role="group" aria-label="Show only">{BAR_ORDER.map(chip)}<FamilyScores board tallies/></div>
            </Show>
        </div>
    }
}

/// Nothing if it is the whole score anyway.
fn member_score(tallies: &[(Family, Tally)]) -> Option<impl IntoView + use<>> {
    let mut among_others = tallies.iter().filter(|_| tallies.len() > 1);
    let (_, tally) = *among_others.find(|it| it.0 == Family::Members)?;
    let score = percent(tally.score()?);
    Some(view! {
        <p class="member-score"><span>{MEMBERS_TITLE}</span><strong>{score}</strong><small>{describe_kills(tally)}</small></p>
    })
}

/// Nothing, unless there are several.
#[component]
fn FamilyScores(board: Board, tallies: Memo<Vec<(Family, Tally)>>) -> impl IntoView {
    let chip = move |family: Family| {
        let score = move || {
            let tallies = tallies.read();
            let own = tallies
                .iter()
                .find(|it| it.0 == family && tallies.len() > 1);
            own?.1.score().map(percent)
        };
        let is_chosen = move || *board.only_group.read() == Some(Group::Family(family));
        let toggle = move |_| {
            board
                .only_group
                .set((!is_chosen()).then_some(Group::Family(family)));
            board.show_list();
        };
        view! {
            <button class="filter" hidden=move || score().is_none() aria-pressed=move || is_chosen().to_string() on:click=toggle>
                <span class="badge">{family.title()}" "<strong>{score}</strong></span>
            </button>
        }
    };
    view! { <span class="families">{Family::ALL.map(chip)}</span> }
}

/// `S = killed / (mutants − equivalent)`, and then the same in numbers.
pub fn formula(tally: Tally) -> impl IntoView {
    let fraction = |above: String, below: String| {
        view! { <span class="fraction"><span>{above}</span><span class="unseen">" / ("</span><span>{below}</span><span class="unseen">")"</span></span> }
    };
    let filled = tally.score().map(|score| {
        let equivalent = number(tally.count(Verdict::Equivalent));
        let below = format!("{} − {equivalent}", number(tally.scored()));
        view! { " = "{fraction(number(tally.killed()), below)}" = "<strong>{percent(score)}</strong> }
    });
    let mutants = match tally.pending > 0 && filled.is_some() {
        true => "judged",
        false => "mutants",
    };
    view! {
        <p class="formula" title="The adequacy of the tests. A timeout counts as killed, and a mutant that no test covers as alive.">
            <i>"S"</i>" = "{fraction("killed".to_owned(), format!("{mutants} − equivalent"))}{filled}
        </p>
    }
}

pub fn verdict_bar(tally: Tally) -> impl IntoView {
    let part = |class: String, name: &str, total: usize| {
        let title = format!("{} {name}", number(total));
        (total > 0).then(
            || view! { <span class=class title=title style:flex-grow=total.to_string()></span> },
        )
    };
    view! {
        <span class="verdict-bar">
            {BAR_ORDER.map(|it| part(verdict_class(it), it.name(), tally.count(it)))}
            {part(String::new(), "not judged yet", tally.pending)}
        </span>
    }
}

/// What the score leaves out, each a click away from its reasons.
#[component]
fn Caveats(board: Board) -> impl IntoView {
    let left_out = Memo::new(move |_| {
        let tests = board.results(|results| {
            let tests = results.left_out();
            let mut tests: Vec<_> = tests
                .map(|test| (test.outcome, test_name(test), test.message.clone()))
                .collect();
            tests.sort_by_key(|test| test.0);
            tests
        });
        tests.unwrap_or_default()
    });
    let notes = Memo::new(move |_| {
        let mut notes = board.list().notes.clone();
        let of_tests = board.results(|results| results.notes.clone());
        let mut of_tests = of_tests.unwrap_or_default();
        of_tests.retain(|note| !notes.contains(note));
        notes.extend(of_tests);
        notes
    });
    let test = |(outcome, name, message): &(Outcome, String, String)| {
        // Our own messages mark their commands. The others are the user's, and stay as they are.
        let message = match outcome {
            Outcome::Failed | Outcome::Skipped => message.clone().into_any(),
            _ => with_code(message).into_any(),
        };
        view! { <li>{outcome_badge(*outcome, outcome.name().to_owned())}" "{name.clone()}<small>{message}</small></li> }
    };
    view! {
        <Show when=move || !left_out.read().is_empty()>
            <button class="badge warning" popovertarget="left-out">{move || format!("{} left out", count(left_out.read().len(), "test"))}</button>
            <div id="left-out" class="menu caveat" popover="auto">
                <p>"These did not pass on the unmutated program, so they kill nothing."</p>
                {move || growing_list("mentions", left_out.get(), test)}
            </div>
        </Show>
        <Show when=move || !notes.read().is_empty()>
            <button class="badge" popovertarget="mutant-notes">{move || count(notes.read().len(), "note")}</button>
            <div id="mutant-notes" class="menu caveat" popover="auto">
                {move || growing_list("mentions", notes.get(), |note| view! { <li>{note.clone()}</li> })}
            </div>
        </Show>
    }
}
