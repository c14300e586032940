use jarlab_mutation::{Campaign, Example, Survival, Verdict};

use crate::{FIRST_KILL, PLAIN, WILD, killers, mutant, run, verdict};

fn message<'a>(campaign: &'a Campaign, swap: &str) -> &'a str {
    &campaign
        .results()
        .failure(mutant(campaign, swap))
        .unwrap()
        .message
}

fn covering(campaign: &Campaign, swap: &str) -> Vec<String> {
    let tests = campaign.results().covering_tests(mutant(campaign, swap));
    tests
        .iter()
        .map(|&it| campaign.results().test(it).id.0.clone())
        .collect()
}

#[track_caller]
fn example(swap: &str) -> Example {
    match PLAIN.results().survival(mutant(&PLAIN, swap)) {
        Some(Survival::Unnoticed { test, example }) => {
            assert_eq!(PLAIN.results().test(test).method, "boxes");
            example.unwrap()
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_mutant_that_a_static_initialiser_calls_is_judged_like_any_other() {
    assert_eq!(killers(&PLAIN, "Initialised"), ["PlainTest#limit"]);
    assert!(message(&PLAIN, "Initialised").ends_with("expected: <9> but was: <1>"));
    let trace = &PLAIN
        .results()
        .failure(mutant(&PLAIN, "Initialised"))
        .unwrap()
        .trace;
    assert!(
        trace.starts_with("\tat checks.PlainTest.limit(PlainTest.java:"),
        "{trace}"
    );
}

#[test]
fn a_mutant_that_no_passing_test_reaches_is_not_covered() {
    for swap in ["Unreached", "OnlyInFailingTest"] {
        assert_eq!(verdict(&PLAIN, swap), Verdict::NotCovered);
        assert_eq!(
            PLAIN.results().survival(mutant(&PLAIN, swap)),
            Some(Survival::NeverReached)
        );
    }
}

#[test]
fn tests_that_do_not_pass_on_the_original_are_listed_and_never_kill() {
    let left_out = |campaign: &Campaign| -> Vec<_> {
        let tests = campaign.results().left_out();
        tests
            .map(|it| format!("{} {}", it.method, it.outcome.name()))
            .collect()
    };
    assert_eq!(left_out(&PLAIN), ["alreadyFails failed"]);
    assert_eq!(
        left_out(&WILD),
        ["a_neverEnds over budget", "b_needsProcess unsupported"]
    );
    assert!(
        WILD.results()
            .left_out()
            .all(|test| !test.message.is_empty())
    );
    assert!(
        WILD.results()
            .left_out()
            .next()
            .unwrap()
            .message
            .contains("20000000 steps")
    );
    assert_eq!(
        killers(&WILD, "Slow.get right endless"),
        ["WildTest#c_slow timeout"]
    );
}

#[test]
fn a_check_outside_every_test_kills_under_its_own_name() {
    assert_eq!(killers(&PLAIN, "InSetUp")[0], "PlainTest#open");
    assert_eq!(killers(&PLAIN, "InTearDown"), ["PlainTest#close"]);
    assert_eq!(killers(&PLAIN, "InFactory"), ["PlainTest#made"]);
    assert_eq!(killers(&PLAIN, "InEmptyFactory"), ["EmptyFactoryTest#none"]);
    assert!(
        PLAIN
            .results()
            .tests()
            .all(|(_, test)| test.method != "open")
    );
}

#[test]
fn the_tests_that_needed_a_failed_set_up_fail_with_it() {
    assert!(killers(&PLAIN, "InSetUp").contains(&"PlainTest#limit".to_owned()));
}

#[test]
fn of_five_rows_the_one_that_kills_is_named() {
    assert_eq!(covering(&PLAIN, "Rows").len(), 5);
    assert_eq!(killers(&PLAIN, "Rows"), ["PlainTest#rows(int)[3]"]);
}

#[test]
fn methods_of_one_name_in_two_nested_classes_are_two_tests() {
    assert_eq!(covering(&PLAIN, "InNested").len(), 2);
    assert_eq!(killers(&PLAIN, "InNested"), ["PlainTest$Strict#gets"]);
}

#[test]
fn a_member_of_a_suite_counts_once() {
    assert_eq!(covering(&PLAIN, "InSuite"), ["checks.MemberTest#gets"]);
    assert_eq!(killers(&PLAIN, "InSuite"), ["MemberTest#gets"]);
}

#[test]
fn a_test_program_kills_by_its_output_however_late_that_differs() {
    assert_eq!(killers(&PLAIN, "Printed.get"), ["Demo#main"]);
    assert_eq!(
        message(&PLAIN, "Printed.get"),
        "Its output differs in line 2: the original prints <9>, and the mutant <1>."
    );
    assert_eq!(killers(&PLAIN, "PrintedLate"), ["Demo#main"]);
}

#[test]
fn a_test_program_is_judged_by_its_very_bytes_up_to_its_last_thread() {
    assert_eq!(killers(&PLAIN, "AsByte"), ["Relay#main"]);
    assert_eq!(killers(&PLAIN, "InLateThread"), ["Relay#main"]);
}

#[test]
fn a_set_up_that_hangs_kills_even_if_junit_never_hears_of_it() {
    assert_eq!(killers(&WILD, "Unseen"), ["WildTest#* timeout"]);
}

#[test]
fn no_mutant_sees_what_another_did_to_a_static() {
    assert_eq!(verdict(&PLAIN, "Counter.tick one two"), Verdict::Survived);
    assert_eq!(verdict(&PLAIN, "Counter.tick one three"), Verdict::Killed);
}

#[test]
fn a_mutant_takes_effect_in_calls_that_were_under_way() {
    assert!(message(&PLAIN, "Recursive").ends_with("expected: <3> but was: <5>"));
}

#[test]
fn what_a_mutant_throws_is_caught_where_the_original_would_be() {
    assert_eq!(verdict(&PLAIN, "Guarded"), Verdict::Survived);
}

#[test]
fn each_mutant_of_a_method_reference_has_its_own_target() {
    assert_eq!(
        verdict(&PLAIN, "Referred.get right same"),
        Verdict::Survived
    );
    assert_eq!(verdict(&PLAIN, "Referred.get right wrong"), Verdict::Killed);
}

#[test]
fn updates_through_accessors_are_mutated() {
    let list = &PLAIN.plan.list;
    let in_tap = list.ids().filter(|&it| list.location(it).method == "fill");
    let verdicts: Vec<_> = in_tap.map(|it| PLAIN.results().verdict(it)).collect();
    assert_eq!(verdicts, [Some(Verdict::Killed); 2]);
}

#[test]
fn a_survivor_whose_members_always_agreed_says_so() {
    let same = mutant(&PLAIN, "Box.width width height");
    assert_eq!(PLAIN.results().verdict(same), Some(Verdict::Survived));
    assert_eq!(PLAIN.results().survival(same), Some(Survival::SameValues));
}

#[test]
fn a_survivor_that_differed_has_an_example() {
    let read = |original: &str, replacement: &str| Example::Read {
        original: original.into(),
        replacement: replacement.into(),
    };
    assert_eq!(example("Box.owner owner label"), read("\"Ann\"", "\"Tea\""));
    // Its class is initialised only by that very call.
    assert_eq!(example("Ledger.credit credit debit"), read("1.5", "0.5"));
    let write = Example::Write {
        value: "\"Tea\"".into(),
        original: "null".into(),
        replacement: "\"Ann\"".into(),
    };
    assert_eq!(example("Box.label label owner"), write);
}

#[test]
fn an_endless_mutant_times_out_and_a_slow_one_does_not() {
    assert_eq!(verdict(&WILD, "Slow.get right endless"), Verdict::Timeout);
    assert_eq!(verdict(&WILD, "Slow.get right finite"), Verdict::Survived);
}

#[test]
fn the_matrix_has_a_cell_for_each_test_after_one_that_hangs() {
    assert_eq!(covering(&WILD, "Three").len(), 3);
    for swap in ["Three", "Stubborn"] {
        assert_eq!(
            killers(&WILD, swap),
            ["WildTest#first timeout", "WildTest#second"]
        );
    }
}

#[test]
fn an_exit_or_an_overflow_in_a_mutant_ends_only_that_test() {
    assert_eq!(killers(&WILD, "Exits"), ["WildTest#d_exits"]);
    assert_eq!(message(&WILD, "Exits"), "It called System.exit(0).");
    assert_eq!(message(&WILD, "Overflows"), "java.lang.StackOverflowError");
}

#[test]
fn without_the_matrix_the_first_kill_ends_a_mutant() {
    let first = run("trouble/", FIRST_KILL);
    for id in first.plan.list.ids() {
        assert_eq!(
            first.results().kills(id),
            &WILD.results().kills(id)[..WILD.results().kills(id).len().min(1)]
        );
    }
}

#[test]
fn a_mark_takes_a_survivor_out_of_the_score_but_not_a_kill() {
    let mut results = PLAIN.results().clone();
    let pair = ["Counter.tick one two", "Counter.tick one three"].map(|it| mutant(&PLAIN, it));
    assert_eq!(results.tally(pair.into_iter()).score(), Some(0.5));
    for id in pair {
        results.mark(id, Some("No difference".to_owned()));
    }
    assert_eq!(
        pair.map(|it| results.verdict(it).unwrap()),
        [Verdict::Equivalent, Verdict::Killed]
    );
    assert_eq!(results.tally(pair.into_iter()).score(), Some(1.0));
    assert_eq!(results.tally(pair[..1].iter().copied()).score(), None);
}
