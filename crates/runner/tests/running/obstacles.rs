//! A test that runs away, or needs what is not here, ends itself and no other.

use std::sync::LazyLock;

use jarlab_runner::TestSettings;

use crate::{SuiteRun, assert_mentions, project, run};

static RUNAWAY: LazyLock<SuiteRun> = LazyLock::new(|| {
    let settings = TestSettings {
        step_budget: 20_000_000,
        ..TestSettings::default()
    };
    run(&project("runaway/"), settings)
});

static LACKING: LazyLock<SuiteRun> =
    LazyLock::new(|| run(&project("lacking/"), Default::default()));

#[test]
fn each_runaway_ends_one_jupiter_test() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.JupiterTest#"),
        [
            "a_loops: over budget",
            "b_recurses: failed",
            "c_fillsALocal: over budget",
            "d_deadlocks: over budget",
            "e_exits: failed",
            "f_passes: passed",
            "g_fillsAStatic: over budget",
            "h_passes: passed",
            "i_insistsOnLooping: over budget",
            "j_insistsOnExiting: failed",
            "k_insistsOnRecursing: over budget",
            "l_expectsAnyError: over budget",
            "m_loopsInAnInitializer: over budget",
            "n_exitsInAnotherThread: failed",
            "o_loopsInFinally: over budget",
            "p_passes: passed",
        ]
    );
}

#[test]
fn each_runaway_ends_one_junit_4_test() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.VintageTest#"),
        [
            "a_loops: over budget",
            "b_loopsPastItsTimeout: failed",
            "c_sleeps: passed",
            "d_loopsWithinItsTimeout: over budget",
            "e_exitsWithinItsTimeout: failed",
            "f_expectsAnyError: over budget",
            "g_fillsAStatic: over budget",
            "h_passes: passed",
        ]
    );
}

#[test]
fn a_runaway_ends_one_row() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.RowsTest#rows(java.lang.String)"),
        [
            "[1]: passed",
            "[2]: over budget",
            "[3]: passed",
            "[4]: over budget",
            "[5]: passed"
        ]
    );
}

#[test]
fn a_class_that_starts_again_goes_on_with_the_next_row() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.RowsTest#makes"),
        [
            "[1][1]: passed",
            "[1][2]: over budget",
            "[1][3]: passed",
            "[2]: passed"
        ]
    );
    assert_eq!(
        RUNAWAY.outcomes("runaway.VintageRowsTest#"),
        ["row[0]: passed", "row[1]: over budget", "row[2]: passed"]
    );
    let repeats = RUNAWAY.outcomes("runaway.RowsTest#repeats");
    let passes = repeats.iter().filter(|it| it.ends_with("]: passed"));
    assert_eq!((repeats.len(), passes.count()), (120, 119));
}

#[test]
fn a_thread_or_a_full_heap_that_is_left_behind_ends_no_other_test() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.LeftoversTest#"),
        [
            "a_loopsPastAPreemptiveTimeout: failed",
            "b_sleeps: passed",
            "c_insistsOnFillingAStatic: over budget",
            "d_passes: passed",
            "e_leavesAThreadSpinning: passed",
            "f_sleeps: passed",
        ]
    );
}

#[test]
fn a_runaway_outside_the_tests_is_reported() {
    assert_eq!(
        RUNAWAY.outcomes("runaway.SetUpTest#"),
        ["first: over budget", "second: over budget"]
    );
    assert_eq!(
        RUNAWAY.outcomes("runaway.ConstructorTest#"),
        ["first: over budget"]
    );
    assert_eq!(
        RUNAWAY.outcomes("runaway.TearDownTest#"),
        ["exit: failed", "passes: passed"]
    );
}

#[test]
fn a_runaway_says_why_it_ended_and_where_it_was() {
    let test = |method| RUNAWAY.test(&format!("runaway.JupiterTest#{method}"));
    for (method, reason) in [
        ("a_loops", "20000000 steps"),
        ("b_recurses", "StackOverflowError"),
        ("c_fillsALocal", "memory"),
        ("d_deadlocks", "waiting"),
        ("e_exits", "System.exit(0)"),
    ] {
        assert_mentions(&test(method).message, reason);
    }
    assert_mentions(&test("a_loops").trace, "runaway.Trouble.loop(Trouble.java:");
}

#[test]
fn what_is_not_here_is_unsupported_and_named() {
    assert_eq!(
        LACKING.outcomes("lacking."),
        [
            "HeirTest#initializationError: unsupported",
            "NeedsTest#aClass: unsupported",
            "NeedsTest#aClassAmongOtherChecks: unsupported",
            "NeedsTest#aDisplay: unsupported",
            "NeedsTest#aLargeBuffer: unsupported",
            "NeedsTest#aLibrary: unsupported",
            "NeedsTest#aModule: unsupported",
            "NeedsTest#aProcess: unsupported",
            "NeedsTest#aSocket: unsupported",
            "NeedsTest#anotherRelease: unsupported",
            "NeedsTest#nothing: passed",
            "NeedsTest#theCompiler: passed",
            "NextGenerationTest#*: unsupported",
            "SignatureTest#initializationError: unsupported",
        ]
    );
    for (id, reason) in [
        ("HeirTest#initializationError", "org.absent.Helper"),
        ("NeedsTest#aClass", "org.absent.Helper"),
        ("NeedsTest#aClass", "Add the library that has it"),
        ("NeedsTest#aModule", "module java.smartcardio"),
        ("NeedsTest#anotherRelease", "--release"),
        ("NeedsTest#aProcess", "processes"),
        ("NeedsTest#aLargeBuffer", "28 MB of direct buffers"),
        ("NeedsTest#aSocket", "a Unix domain socket"),
        ("NextGenerationTest#*", "TestNG"),
    ] {
        assert_mentions(&LACKING.test(&format!("lacking.{id}")).message, reason);
    }
}
