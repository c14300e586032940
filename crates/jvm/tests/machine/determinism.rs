//! A run depends on its options and its files, and on nothing else.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jarlab_jvm::Stop;

use crate::{BUDGET, Prepared, run, run_in_slices, start};

#[test]
fn the_size_of_the_hosts_slices_changes_nothing() {
    let whole = run(&mut start("machine.Chance", 0));
    assert_eq!(whole.stop, Stop::Finished);
    assert!(whole.output.contains("ca"), "no race: {}", whole.output);
    for slice in [1, u64::MAX] {
        assert_eq!(run_in_slices(&mut start("machine.Chance", 0), slice), whole);
    }
}

#[test]
fn the_seed_changes_identity_hashes_and_random_devices() {
    let [first, second] = [1, 2].map(|seed| run(&mut start("machine.Chance", seed)).output);
    for word in [0, 2] {
        assert_ne!(first.split(' ').nth(word), second.split(' ').nth(word));
    }
}

#[test]
fn the_seed_decides_which_unguarded_updates_are_lost() {
    let [first, again, other] = [1, 1, 2].map(|seed| run(&mut start("machine.Races", seed)).output);
    let has_lost = Vec::from_iter(first.lines().map(|it| it != "0"));
    assert_eq!(has_lost, [true, true, true, false, false], "{first}");
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_rollback_undoes_every_change() {
    let mut program = Prepared::new("machine.Changes");
    let first = program.answer(&["change"], BUDGET);
    let expected = "\
        initialising early\n\
        initialising late\n\
        statics 0 0 0, heap [old, change]\n\
        files o old true true\n\
        interned true, property null, direct 0\n\
        ExceptionInInitializerError\n\
        defined machine.Chance\n\
        thread change\n";
    assert!(first.output.starts_with(expected), "{}", first.output);
    assert_eq!(first.stop, Stop::Finished);
    assert_eq!(program.answer(&["change"], BUDGET), first);
}

#[test]
fn what_ran_before_a_rollback_leaves_no_trace() {
    // That makes every change, and prints what the management beans report.
    let expected = Prepared::new("machine.Changes").answer(&["measure"], BUDGET);
    assert!(expected.output.starts_with("classes "), "{expected:?}");
    let mut program = Prepared::new("machine.Changes");
    let detour = program.answer(&["detour"], BUDGET);
    assert_eq!(detour.stop, Stop::Finished, "{}", detour.output);
    assert_eq!(program.answer(&["measure"], BUDGET), expected);
}

#[test]
fn a_run_can_be_abandoned_at_any_point() {
    let mut program = Prepared::new("machine.Changes");
    for budget in (1..12).map(|slices| slices * 20_000) {
        assert_eq!(program.answer(&["detour"], budget).stop, Stop::OverBudget);
    }
    let expected = Prepared::new("machine.Changes").answer(&["change"], BUDGET);
    assert_eq!(program.answer(&["change"], BUDGET), expected);
}

#[test]
fn a_snapshot_goes_on_as_it_would_have_whatever_ran_in_between() {
    let replies = [
        ("machine.Changes", &["change"][..], &["detour"][..]),
        ("machine.Redefinitions", &["tan", "sky"], &["sky"]),
        ("machine.Redefinitions", &[], &["tan"]),
    ];
    for (main_class, own, other) in replies {
        let whole = Prepared::new(main_class).answer(own, BUDGET);
        let mut program = Prepared::new(main_class);
        for budget in (1..5).map(|fifths| whole.steps * fifths / 5) {
            let first = program.answer(own, budget);
            let snapshot = program.vm.snapshot(&program.checkpoint).unwrap();
            program.answer(other, BUDGET);
            assert!(program.vm.restore(&program.checkpoint, &snapshot));
            program.vm.set_budget(BUDGET);
            let rest = run(&mut program.vm);
            assert_eq!(first.output + &rest.output, whole.output);
            assert_eq!(first.steps + rest.steps, whole.steps);

            let foreign = program.vm.checkpoint();
            assert!(!program.vm.restore(&foreign, &snapshot));
        }
    }
}

#[test]
fn a_machine_returns_only_to_its_own_past() {
    let mut program = Prepared::new("machine.Changes");
    let expected = program.answer(&["change"], BUDGET);
    let abandoned = program.vm.checkpoint();
    assert!(program.vm.can_roll_back_to(&abandoned));
    program.vm.roll_back(&program.checkpoint);

    let foreign = start("machine.Changes", 0).checkpoint();
    for checkpoint in [abandoned, foreign] {
        assert!(!program.vm.can_roll_back_to(&checkpoint));
        let attempt = AssertUnwindSafe(|| program.vm.roll_back(&checkpoint));
        assert!(catch_unwind(attempt).is_err());
    }
    assert_eq!(program.answer(&["change"], BUDGET), expected);
}

#[test]
fn a_rollback_takes_a_redefinition_back() {
    let mut program = Prepared::new("machine.Redefinitions");
    let untouched = program.answer(&[], BUDGET);
    let first = program.answer(&["tan", "sky"], BUDGET);
    assert_eq!([&*untouched.output, &*first.output], ["red", "redtansky"]);
    assert_eq!(program.answer(&[], BUDGET), untouched);
    assert_eq!(program.answer(&["sky"], BUDGET).output, "redsky");
    assert_eq!(program.answer(&["tan", "sky"], BUDGET), first);
}
