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
fn no_guest_can_tell_that_it_was_checked() {
    assert_eq!(
        runs("ending", MUTANTS),
        runs("ending", Allowance::of_steps(BUDGET))
    );
}

#[test]
fn overtime_ends_whether_the_guest_computes_or_sleeps() {
    let allowance = Allowance {
        steps: 10,
        overtime_nanos: 100_000,
        unchecked_steps: u64::MAX,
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
            steps: 2_000_000,
            overtime_nanos: u64::MAX,
            unchecked_steps: u64::MAX,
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
