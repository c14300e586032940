//! Mutants whose effect the shortcuts could overlook, or the step limit mistake.

use jarlab_fixtures::{Files, bundled_jars};
use jarlab_mutation::{Campaign, Judge, Operator, RunSettings, Verdict};
use jarlab_program::{InputFile, Program};
use jarlab_runner::TestSettings;

use crate::{FIRST_KILL, finish, judge_for, mutant, verdict};

const PACKS: [&str; 3] = ["junit5", "runner", "mockito-core"];

fn judged(name: &str, operators: &str) -> Campaign {
    judged_with(&mut [judge_of(name, operators)], FIRST_KILL)
}

fn judged_with(judges: &mut [Judge], settings: RunSettings) -> Campaign {
    let mut campaign = Campaign::new(judges[0].plan(), settings);
    finish(&mut campaign, judges);
    assert_eq!(campaign.results().left_out().count(), 0);
    campaign
}

/// Of the Maven project in `tests/fixtures/unseen/<name>`.
fn judge_of(name: &str, operators: &str) -> Judge {
    let sources = Files::fixture(&format!("unseen/{name}"));
    let classes = sources
        .clone()
        .with_tree("", &bundled_jars(&PACKS))
        .compile(&["-g"]);
    let is_test = |path: &str| path.contains("Test");
    let files = Files::new()
        .with_tree("target/classes/", &classes.only(|it| !is_test(it)))
        .with_tree(
            "target/classes/",
            &sources.only(|it| it.starts_with("META-INF")),
        )
        .with_tree(
            "target/test-classes/",
            &classes.only(|it| !it.starts_with("META-INF") && is_test(it)),
        );
    let input = |(path, bytes): (String, Vec<u8>)| InputFile::new(path, bytes);
    let program = Program::open(&Vec::from_iter(files.0.into_iter().map(input))).unwrap();
    let operators = Operator::parse_list(operators).unwrap();
    judge_for(&program, operators, TestSettings::default())
}

#[test]
fn a_slow_mutant_survives_an_endless_one_is_named_and_one_that_cannot_run_is_not_judged() {
    let campaign = judged("effort", "method");
    assert_eq!(
        verdict(&campaign, "Paths.count byTable byRecursion"),
        Verdict::Survived
    );
    let endless = mutant(&campaign, "Paths.count byTable byWaiting");
    assert_eq!(campaign.results().verdict(endless), Some(Verdict::Timeout));
    let message = &campaign.results().failure(endless).unwrap().message;
    assert!(message.contains("endless loop"), "{message}");
    for swap in [
        "Paths.count byTable byAsking",
        "Paths.count byTable byHoarding",
    ] {
        assert_eq!(verdict(&campaign, swap), Verdict::NotJudged, "{swap}");
    }
    // The test's own time limit goes by HotSpot's pace.
    assert_eq!(
        verdict(&campaign, "Timed.count byHeart byRecursion"),
        Verdict::Survived
    );
    assert_eq!(
        verdict(&campaign, "Timed.count byHeart byWaiting"),
        Verdict::Killed
    );
}

#[test]
fn interning_a_handle_and_an_initialiser_show_where_no_test_reaches_the_mutant() {
    let campaign = judged("state", "method,jsi");
    for swap in [
        "Names.keep shared own",
        "Gauge.level level",
        "Ticket.<init> number",
    ] {
        assert_eq!(verdict(&campaign, swap), Verdict::Killed, "{swap}");
    }
}

#[test]
fn a_mutant_in_what_runs_as_junit_starts_is_judged() {
    let campaign = judged("listener", "method");
    assert_eq!(
        verdict(&campaign, "Greeter.<clinit> hello goodbye"),
        Verdict::Killed
    );
}

#[test]
fn a_null_pointers_message_names_what_the_mutant_uses() {
    let campaign = judged("messages", "members");
    for (swap, ending) in [
        ("Label.length text hint", r#""this.hint" is null"#),
        ("Label.width first second", r#""Label.second()" is null"#),
        ("Label.depth left right", r#"Cannot read field "right""#),
    ] {
        let message = &campaign
            .results()
            .failure(mutant(&campaign, swap))
            .expect(swap)
            .message;
        assert!(message.contains(ending), "{swap}: {message}");
    }
}

#[test]
fn mutants_take_effect_in_a_spy_and_in_what_a_loader_has_rewritten() {
    let mut judges = [judge_of("rewritten", "attribute,classic")];
    let quick = judged_with(&mut judges, FIRST_KILL);
    for (swap, expected) in [
        ("Account.balance balance limit", Verdict::Killed),
        ("Account.open opened closed", Verdict::Killed),
        ("Account.onlyEverMocked limit", Verdict::NotCovered),
        ("Tariff.applyAsInt rate base", Verdict::Killed),
        ("Fee.getAsInt low high", Verdict::Killed),
    ] {
        assert_eq!(verdict(&quick, swap), expected, "{swap}");
    }
    let settings = RunSettings {
        shortcuts: false,
        ..FIRST_KILL
    };
    let plain = judged_with(&mut judges, settings);
    let rows = |campaign: &Campaign| {
        let row = |id| {
            (
                campaign.results().verdict(id),
                campaign.results().failure(id).map(|it| it.message.clone()),
            )
        };
        Vec::from_iter(campaign.plan.list.ids().map(row))
    };
    assert_eq!(rows(&quick), rows(&plain));
}
