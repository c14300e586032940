//! A guest can ruin its own state. It cannot make the host panic, and a rollback repairs it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{BUDGET, Prepared, host_call};

const ROUND_BUDGET: u64 = 1_000_000;

fn withstands(damage: &str, rounds: u32) {
    let mut program = Prepared::new("machine.Damage");
    let sound = program.answer(&["none", "0"], BUDGET);
    assert_eq!(sound.stop, host_call("survived"));
    let (mut panics, mut survivals) = (Vec::new(), 0);
    for seed in 0..rounds {
        let round = || program.answer(&[damage, &seed.to_string()], ROUND_BUDGET);
        match catch_unwind(AssertUnwindSafe(round)) {
            Ok(run) => survivals += u32::from(run.stop == sound.stop),
            Err(_) => panics.push(seed),
        }
    }
    assert!(panics.is_empty(), "the host panics at the seeds {panics:?}");
    assert!(
        (1..rounds).contains(&survivals),
        "the damage is too light or too heavy: {survivals} survive"
    );
    assert_eq!(program.answer(&["none", "0"], BUDGET), sound);
}

#[test]
fn corrupt_class_files_harm_only_the_guest() {
    withstands("class", 400);
}

#[test]
fn wild_writes_harm_only_the_guest() {
    withstands("memory", 150);
}
