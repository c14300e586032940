//! Endless loops are stopped early, and slow ones are not.

use std::process::Command;

use jarlab_jvm::{Allowance, Stop};

use crate::{BUDGET, CLASSES, Prepared, Run, run, start_with};

const MUTANTS: Allowance = Allowance {
    steps: 1_000_000,
    overtime_nanos: 1_000_000_000,
    unchecked_steps: 100_000,
};

/// Each method of one kind, with its run.
fn runs(kind: &str, allowance: Allowance) -> Vec<(String, Run)> {
    let mut program = Prepared::new("machine.Loops");
    let methods = program.answer(&[kind], BUDGET).output;
    let run_of = |method: &str| {
        (
            method.to_owned(),
            program.answer_within(&[kind, method], allowance),
        )
    };
    let runs: Vec<_> = methods.lines().map(run_of).collect();
    assert!(runs.len() > 10, "{methods}");
    runs
}

#[test]
fn a_loop_whose_exit_cannot_come_is_stopped_long_before_its_allowance_ends() {
    let allowance = Allowance {
        steps: 3_000_000,
        overtime_nanos: 0,
        ..MUTANTS
    };
    let mut runs = runs("endless", allowance);
    runs.retain(|(_, run)| run.stop != Stop::Endless);
    assert_eq!(runs, []);
}

#[test]
fn a_loop_that_ends_within_its_overtime_runs_to_its_end() {
    let mut runs = runs("ending", MUTANTS);
    runs.retain(|(_, run)| run.stop != Stop::Finished || !run.output.is_empty());
    assert_eq!(runs, []);
}

#[test]
fn a_check_changes_no_step_of_a_guest_without_overtime_unless_it_spins_for_a_timer() {
    let unchecked = Allowance::of_steps(BUDGET);
    let checked = Allowance {
        unchecked_steps: 100_000,
        ..unchecked
    };
    let mut pairs = Vec::from_iter(std::iter::zip(
        runs("ending", checked),
        runs("ending", unchecked),
    ));
    pairs.retain(|(checked, unchecked)| checked != unchecked);
    let changed = Vec::from_iter(pairs.iter().map(|it| &*it.0.0));
    assert_eq!(changed, ["byAnotherThread"]);
}

#[test]
fn a_trace_that_ends_at_the_exit_of_an_inner_loop_proves_nothing() {
    let mut program = Prepared::new("machine.Loops");
    // Each has the trace start, and so end, at another op of the outer loop.
    for shift in 0..60 {
        let run = program.answer_within(&["other", "sumsDigits", &shift.to_string()], MUTANTS);
        assert_eq!(run.stop, Stop::Finished, "{shift}");
    }
}

#[test]
fn an_index_that_has_to_wrap_around_skips_to_its_end() {
    let mut program = Prepared::new("machine.Loops");
    program
        .vm
        .reply(vec!["other".into(), "wrapsAllTheWay".into()]);
    program.vm.allow(MUTANTS);
    // Each slice runs a million steps at most, and the loop has more than two thousand million.
    let stop = (0..5)
        .map(|_| program.vm.run(1_000_000))
        .find(|it| *it != Stop::Paused);
    assert_eq!(
        (stop, &*program.vm.take_output()),
        (Some(Stop::Finished), "-2147483648\n")
    );
}

#[test]
fn overtime_ends_whether_the_guest_computes_or_sleeps() {
    let allowance = Allowance {
        steps: 10,
        overtime_nanos: 100_000,
        unchecked_steps: 10,
    };
    for (class, reply) in [
        ("Loops", &["ending", "withoutAMemo"][..]),
        ("Stops", &["sleeps"]),
    ] {
        let run = Prepared::new(&format!("machine.{class}")).answer_within(reply, allowance);
        assert_eq!(run.stop, Stop::OverBudget, "{class}");
    }
}

/// Each workload gets as much overtime as warm HotSpot takes over it at best.
#[test]
#[ignore = "times HotSpot"]
fn no_workload_is_priced_above_its_time_on_hotspot() {
    let folder = CLASSES.write();
    let mut java = Command::new("java");
    let timed = java.arg("-cp").arg(folder.path()).arg("machine.Workloads");
    let times = String::from_utf8(timed.output().unwrap().stdout).unwrap();
    let mut overpriced = Vec::new();
    for (name, nanos) in times.lines().map(|it| it.split_once(' ').unwrap()) {
        let nanos: u64 = nanos.parse().unwrap();
        let mut vm = start_with("machine.Workloads", &[name], 0);
        vm.allow(Allowance {
            steps: u64::MAX,
            overtime_nanos: u64::MAX,
            unchecked_steps: 2_000_000,
        });
        let run = run(&mut vm);
        assert_eq!(run.stop, Stop::Finished, "{}", run.output);
        let share = vm.overtime_nanos() as f64 / nanos as f64;
        let (steps, millis) = (run.steps / 1_000_000, nanos / 1_000_000);
        println!(
            "{name}: {steps} million steps, {millis} ms on HotSpot, priced at {share:.2} of that"
        );
        overpriced.extend((share > 1.0).then_some(name));
    }
    assert!(!times.is_empty() && overpriced.is_empty(), "{overpriced:?}");
}
