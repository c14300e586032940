use std::iter;

use jarlab_engine::Session;
use jarlab_engine::protocol::{Question, Reply, Request, Revision, SearchState};

use super::*;

fn session() -> (Session, Revision) {
    match Session::open(&[graph_file(RING)], Settings::default(), || 0.0).unwrap() {
        (session, Reply::Analysed(revision, ..)) => (session, revision),
        (_, reply) => panic!("{reply:?}"),
    }
}

fn state(reply: Option<Reply>) -> Option<SearchState> {
    match reply? {
        Reply::Progress(_, run) => Some(run.state),
        reply => panic!("{reply:?}"),
    }
}

#[test]
fn a_strategy_can_be_paused_and_then_runs_to_its_end() {
    let (mut session, revision) = session();
    let ask =
        |question: fn(Strategy) -> Question| Request::Ask(revision, question(Strategy::QLearning));
    assert_eq!(
        state(session.handle(ask(Question::Solve))),
        Some(SearchState::Working)
    );
    assert_eq!(
        state(session.handle(ask(Question::Pause))),
        Some(SearchState::Paused)
    );
    assert!(!session.has_work());
    session.handle(ask(Question::Solve));
    let states: Vec<_> = iter::from_fn(|| session.has_work().then(|| state(session.work())))
        .flatten()
        .collect();
    assert_eq!(states, [SearchState::Finished]);
}

#[test]
fn a_question_about_an_earlier_analysis_is_dropped() {
    let (mut session, revision) = session();
    let question = Request::Ask(revision, Question::Explain(Vec::new()));
    session.handle(Request::Constrain(never_stub(&[("C", "A")])));
    assert!(session.handle(question.clone()).is_some());
    session.handle(Request::Configure(Settings::default()));
    assert_eq!(session.handle(question), None);
}

#[test]
fn a_refusal_leaves_the_strategies_running() {
    let (mut session, revision) = session();
    session.handle(Request::Ask(revision, Question::Solve(Strategy::QLearning)));
    let reply = session.handle(Request::Constrain(never_stub(&[
        ("A", "B"),
        ("B", "C"),
        ("C", "A"),
    ])));
    assert!(matches!(reply, Some(Reply::Refused(message)) if message.contains("form a cycle")));
    assert!(session.has_work());
}

#[test]
fn another_seed_starts_the_searches_again_on_the_same_analysis() {
    let (mut session, revision) = session();
    let settings = Settings {
        seed: 7,
        ..Settings::default()
    };
    let reply = session.handle(Request::Configure(settings));
    assert!(matches!(reply, Some(Reply::Constrained(solving)) if solving.settings.seed == 7));
    let solve = Request::Ask(revision, Question::Solve(Strategy::QLearning));
    assert_eq!(state(session.handle(solve)), Some(SearchState::Working));
}
