//! Why a mutant lives or which test killed it, and the tests that reach it.

use jarlab_engine::mutating::{
    Example, MutantId, MutationResults, Operator, Survival, Verdict, advice_for,
    describe_difference, describe_exemption, describe_sameness, has_surely_differed,
};
use jarlab_engine::wording::count;
use leptos::prelude::*;

use super::board::{Board, test_name};
use crate::widgets::{breakable, growing_list};

/// Compared at each refresh, so that the text stays as it is while other verdicts stream in.
#[derive(Clone, PartialEq)]
enum Fate {
    /// With a heading and the reason.
    Exempt(&'static str, &'static str),
    /// With the test in which it first strayed.
    Lives(Survival, Option<String>),
    Killed {
        test: String,
        timed_out: bool,
        message: String,
        trace: String,
    },
}

fn fate_of(results: &MutationResults, mutant: MutantId) -> Option<Fate> {
    let name = |key| test_name(results.test(key));
    if let Some((title, reason)) = describe_exemption(results, mutant) {
        return Some(Fate::Exempt(title, reason));
    }
    if let Some(kill) = results.kills(mutant).first() {
        let failure = results.failure(mutant);
        return Some(Fate::Killed {
            test: name(kill.test),
            timed_out: kill.timed_out,
            message: failure.map(|it| it.message.clone()).unwrap_or_default(),
            trace: failure.map(|it| it.trace.clone()).unwrap_or_default(),
        });
    }
    let survival = results.survival(mutant)?;
    let test = match &survival {
        Survival::Unnoticed { test, .. } => Some(name(*test)),
        _ => None,
    };
    Some(Fate::Lives(survival, test))
}

#[component]
pub fn FateCard(board: Board, mutant: MutantId) -> impl IntoView {
    // While it is judged again after an edit, the earlier one stands.
    let fate = Memo::new(move |before: Option<&Option<Fate>>| {
        let fate = board.results(|results| fate_of(results, mutant))?;
        fate.or_else(|| before?.clone().filter(|_| board.verdict(mutant).is_some()))
    });
    move || {
        Some(match fate.get()? {
            Fate::Exempt(title, reason) => view! { <div class="fate-card marked"><h3>{title}</h3><p>{reason}</p></div> }.into_any(),
            Fate::Lives(survival, test) => why_it_lives(board, mutant, survival, test).into_any(),
            Fate::Killed { test, timed_out, message, trace } => view! {
                <div class="fate-card killed">
                    <h3 class="name">{if timed_out { "It timed out in " } else { "Killed by " }}{breakable(&test)}</h3>
                    <p class="message">{message}</p>
                    {(!trace.is_empty()).then(|| view! { <details><summary>"Trace"</summary><pre>{trace}</pre></details> })}
                </div>
            }
            .into_any(),
        })
    }
}

fn code(text: &str) -> impl IntoView + use<> {
    view! { <code>{breakable(text)}</code> }
}

fn why_it_lives(
    board: Board,
    mutant: MutantId,
    survival: Survival,
    test: Option<String>,
) -> impl IntoView {
    let list = board.list();
    let location = list.location(mutant);
    let operator = list.mutant(mutant).operator;
    let original = || code(&location.original);
    let replacement = || code(&list.mutant(mutant).replacement);
    let (reason, evidence, advice) = match survival {
        Survival::NeverReached => (
            "No test reaches it",
            ().into_any(),
            view! { "Write a test that runs this part of "{code(&location.method)}"." }.into_any(),
        ),
        Survival::SameValues => {
            let (fact, advice) = describe_sameness(&list, mutant);
            let reason = match operator {
                Operator::Attribute => "Both members always held the same value",
                _ => "It always did the same as the original",
            };
            (reason, fact.into_any(), advice.into_any())
        }
        Survival::Unnoticed { example, .. } => {
            let reason = match has_surely_differed(operator, example.as_ref()) {
                true => "It behaved differently, and no test noticed",
                false => "It ran, and no test noticed",
            };
            let opening = test.map_or("Here, ".to_owned(), |test| format!("In {test}, "));
            let opening = breakable(&opening);
            let what = match example {
                Some(Example::Read { original: right, replacement: wrong }) => {
                    view! { {original()}" was "{code(&right)}" and "{replacement()}" was "{code(&wrong)}"." }.into_any()
                }
                Some(Example::Write { value, original: kept, replacement: lost }) => {
                    view! { {code(&value)}" was written to "{replacement()}", which held "{code(&lost)}", so "{original()}" stayed "{code(&kept)}"." }.into_any()
                }
                other => format!("it {}.", describe_difference(&list, mutant, other.as_ref())).into_any(),
            };
            let advice = match advice_for(operator) {
                Some(advice) => advice.into_any(),
                None => view! { "Add an assertion on what "{code(&location.method)}" returns or changes." }.into_any(),
            };
            (
                reason,
                view! { {opening}{what} }.into_any(),
                advice,
            )
        }
        Survival::NotJudged => (
            "It was not judged",
            "It needs something that cannot be had here, such as another process, an outside host or more memory.".into_any(),
            "Download it, and run your tests on it with a real JVM.".into_any(),
        ),
    };
    let is_marked = move || board.verdict(mutant) == Some(Verdict::Equivalent);
    view! {
        <div class="fate-card" class:marked=is_marked>
            <h3>{reason}</h3>
            <p class="name">{evidence}</p>
            <p class="advice" hidden=is_marked>{advice}</p>
        </div>
    }
}

#[component]
pub fn CoveringTests(board: Board, mutant: MutantId) -> impl IntoView {
    let tests = Memo::new(move |_| {
        let tests = board.results(|results| {
            let kills = results.kills(mutant);
            // A test can also kill through what an earlier one left behind, without reaching the mutant.
            let killers = kills.iter().map(|kill| {
                let how = if kill.timed_out {
                    "timeout"
                } else {
                    "kills it"
                };
                (kill.test, how)
            });
            let covering = results.covering_tests(mutant);
            let others = (covering.iter())
                .filter(|&&key| kills.iter().all(|kill| kill.test != key))
                .map(|&key| (key, ""));
            let all = killers.chain(others);
            let named = all.map(|(key, how)| (test_name(results.test(key)), how));
            (covering.len(), named.collect::<Vec<_>>())
        });
        tests.unwrap_or_default()
    });
    let item = |(name, how): &(String, &'static str)| view! { <li><span class="name">{breakable(name)}</span><small>{*how}</small></li> };
    move || {
        let (covering, tests) = Some(tests.get()).filter(|it| !it.1.is_empty())?;
        Some(
            view! { <h3>{format!("Reached by {}", count(covering, "test"))}</h3>{growing_list("edges covering", tests, item)} },
        )
    }
}
