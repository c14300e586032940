//! The heap grows when it has to, and only then.

use jarlab_jvm::{Allowance, MAX_HEAP_BYTES};

use crate::{BUDGET, Prepared, host_call, run};

#[test]
fn a_heap_grows_for_what_lives_and_a_checkpoint_restores_either_size() {
    let mut program = Prepared::new("machine.Heaps");
    let small = program.answer(&["makesGarbage"], BUDGET);
    assert_eq!(small.output, "208 of 976\n");
    let stop = program.answer(&["keepsALargeArray"], BUDGET).stop;
    assert_eq!(stop, host_call("large"));
    let large = program.vm.checkpoint();
    for _ in 0..2 {
        program.vm.roll_back(&large);
        program.vm.reply(Vec::new());
        assert_eq!(run(&mut program.vm).output, "7\n976 of 976\n");
    }
    // Enough for the large heap's pages to be given back.
    for _ in 0..100 {
        program.vm.roll_back(&program.checkpoint);
    }
    assert_eq!(program.answer(&["makesGarbage"], BUDGET), small);
}

#[test]
fn a_heap_holds_what_it_claims_but_does_not_grow_in_overtime() {
    let mut program = Prepared::new("machine.Heaps");
    let mut megabytes = |allowance| -> u32 {
        let run = program.answer_within(&["fillsTheHeap"], allowance);
        run.output.trim().parse().unwrap()
    };
    let most = MAX_HEAP_BYTES >> 20;
    assert!((most - 10..most).contains(&megabytes(Allowance::of_steps(BUDGET))));
    let in_overtime = Allowance {
        overtime_nanos: u64::MAX,
        ..Allowance::of_steps(0)
    };
    assert!((198..208).contains(&megabytes(in_overtime)));
}
