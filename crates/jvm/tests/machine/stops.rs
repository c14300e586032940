//! How the machine hands control back, and what the guest cannot reach.

use std::fs;

use jarlab_fixtures::Files;
use jarlab_jvm::{Options, Stop, Vm};

use crate::{BUDGET, CORE, Prepared, run, start};

const SMALL_BUDGET: u64 = 1_000_000;

fn stops() -> Prepared {
    Prepared::new("machine.Stops")
}

#[test]
fn every_kind_of_endless_loop_meets_the_budget() {
    let mut program = stops();
    for method in [
        "loops",
        "loopsByThrowing",
        "loopsByOverflowing",
        "loopsByAllocating",
        "loopsInAnotherThread",
    ] {
        let run = program.answer(&[method], SMALL_BUDGET);
        assert_eq!(run.stop, Stop::OverBudget, "{method}: {}", run.output);
        let allowed = SMALL_BUDGET..SMALL_BUDGET + SMALL_BUDGET / 10;
        assert!(allowed.contains(&run.steps), "{method}: {}", run.steps);
    }
}

#[test]
fn a_larger_budget_lets_the_guest_go_on() {
    let mut vm = start("machine.Chance", 0);
    vm.set_budget(SMALL_BUDGET);
    let first = run(&mut vm);
    assert_eq!(first.stop, Stop::OverBudget);
    vm.set_budget(BUDGET);
    let whole = run(&mut start("machine.Chance", 0));
    assert_eq!(first.output + &run(&mut vm).output, whole.output);
}

#[test]
fn waiting_for_nothing_is_a_deadlock() {
    let mut program = stops();
    for method in ["waitsForEver", "locksCrosswise"] {
        assert_eq!(program.answer(&[method], BUDGET).stop, Stop::Deadlock);
        let trace = program.vm.stack_trace();
        let frame = format!("at machine.Stops.{method}(Stops.java:");
        assert!(trace.contains(&frame), "{trace}");
    }
}

#[test]
fn a_hundred_thousand_virtual_threads_sleep_park_lock_and_end() {
    let run = run(&mut start("machine.Crowds", 0));
    assert_eq!(
        (run.stop, &*run.output),
        (Stop::Finished, "false\n100000\n")
    );
}

#[test]
fn an_exit_has_its_status() {
    let mut program = stops();
    assert_eq!(program.answer(&["exits"], BUDGET).stop, Stop::Exit(3));
    assert_eq!(program.answer(&["halts"], BUDGET).stop, Stop::Exit(4));
}

#[test]
fn an_abort_runs_finally_blocks_and_no_catch_clause() {
    let mut program = stops();
    let mark = program.vm.thread_mark();
    for (method, output) in [
        ("resistsAnAbort", "finally\n"),
        ("loopsInAnotherThread", ""),
        ("locksCrosswise", ""),
    ] {
        assert_ne!(program.answer(&[method], SMALL_BUDGET).stop, Stop::Finished);
        program.vm.abort(mark);
        program.vm.set_budget(SMALL_BUDGET);
        let aborted = run(&mut program.vm);
        let printed = aborted.output.split("Exception in thread \"main\"").next();
        assert_eq!((aborted.stop, printed), (Stop::Finished, Some(output)));
    }
}

#[test]
fn sleeping_moves_the_clock_and_not_the_steps() {
    let run = stops().answer(&["sleeps"], BUDGET);
    assert_eq!(run.output, "300 minutes\n");
    assert!(run.steps < SMALL_BUDGET / 10, "{}", run.steps);
}

#[test]
fn the_guest_has_files_and_an_environment_of_its_own() {
    let folder = Files::new().with("note", "the host's").write();
    let file = folder.path().join("note");
    let run = stops().answer(&["looksForAFile", file.to_str().unwrap()], BUDGET);
    assert_eq!(run.output, "false false {}\n");
    assert_eq!(fs::read_to_string(file).unwrap(), "the host's");
}

#[test]
fn processes_native_code_and_later_javas_are_unsupported() {
    let mut program = stops();
    for (method, facility) in [
        ("startsAProcess", "other processes"),
        ("loadsALibrary", "JNI"),
        ("definesAClassOfALaterJava", "Java 50"),
    ] {
        let run = program.answer(&[method], BUDGET);
        let is_named = matches!(&run.stop, Stop::Unsupported(what) if what.contains(facility));
        assert!(is_named, "{method}: {run:?}");
    }
}

#[test]
fn a_damaged_library_is_refused() {
    let without_classes = Files::new().with("readme", "").zip();
    for pack in [CORE.slice(..1000), without_classes.into()] {
        assert!(Vm::new(&pack, Options::default()).is_err());
    }
    // A block that is missing, too short or not LZMA, and sizes that are none.
    for (block, size) in [
        ("1", "2"),
        ("0", "900"),
        ("0.lzma", "2"),
        ("0", "two"),
        ("0", "18446744073709551615"),
    ] {
        let listing = format!("{block}\n1 a\n{size} modules/java.base/java/lang/Object.class");
        let files = Files::new().with("0", "abc").with("0.lzma", "abc");
        let pack = files.with("blocks.txt", listing).zip();
        assert!(Vm::new(&pack.into(), Options::default()).is_err());
    }
}
