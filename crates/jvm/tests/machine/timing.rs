//! Work meets its time limits, and waiting for the clock takes few steps.

use jarlab_jvm::Allowance;

use crate::{BUDGET, Prepared, host_call};

/// As a test of the original has it.
const ALLOWANCE: Allowance = Allowance {
    steps: 100 * BUDGET,
    overtime_nanos: 0,
    unchecked_steps: 30_000_000,
};

fn assert_end(methods: &[&str], verdict: &str, most_steps: u64) {
    let mut program = Prepared::new("machine.Timing");
    for method in methods {
        let run = program.answer_within(&[method], ALLOWANCE);
        assert_eq!(run.stop, host_call(verdict), "{method}: {}", run.output);
        assert!(run.steps < most_steps, "{method}: {}", run.steps);
    }
}

#[test]
fn work_meets_a_limit_that_hotspot_just_meets() {
    let methods = [
        "computesUnderALimit",
        "readsTheClockUnderALimit",
        "checksItsOwnDeadline",
        "computesDuringASleep",
        "pollsAWorker",
    ];
    assert_end(&methods, "passed", BUDGET);
}

#[test]
fn a_test_that_waits_for_the_clock_takes_few_steps() {
    let methods = [
        "spins",
        "worksForAWhile",
        "stressesDuringASleep",
        "spinsForATimer",
        "expectsTimeouts",
    ];
    assert_end(&methods, "passed", 16_000_000);
}

#[test]
fn so_does_one_that_fails() {
    assert_end(&["hangsUnderALimit"], "failed", 32_000_000);
}

#[test]
fn so_does_a_mutant_that_spins_and_then_fails() {
    let past_the_original = Allowance {
        steps: 1_000_000,
        overtime_nanos: 10_000_000_000,
        unchecked_steps: 1_000_000,
    };
    let run = Prepared::new("machine.Timing").answer_within(&["spinsAndFails"], past_the_original);
    assert_eq!(run.stop, host_call("failed"));
    assert!(run.steps < 32_000_000, "{}", run.steps);
}
