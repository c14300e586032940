//! What becomes of each kind of test, in JUnit 3, 4, 5 and 6.

use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars};
use jarlab_runner::TestSettings;

use crate::{JUPITER, SuiteRun, assert_mentions, project, run, texts};

static VINTAGE: LazyLock<SuiteRun> =
    LazyLock::new(|| run(&project("vintage/"), Default::default()));

#[test]
fn jupiter_tests_pass_fail_and_are_skipped() {
    assert_eq!(
        JUPITER.outcomes("jupiter.OutcomesTest#"),
        [
            "assumesWrongly: skipped",
            "fails: failed",
            "failsAnAssertStatement: failed",
            "isDisabled: skipped",
            "isForAnotherSystem: skipped",
            "passes: passed",
            "sleepsPastItsTimeout: failed",
            "sleepsWithinItsTimeout: passed",
            "throwsFromTheApplication: failed",
            "usesATemporaryFolder(java.nio.file.Path): passed",
        ]
    );
    assert_eq!(
        JUPITER.outcomes("jupiter.DisabledTest"),
        ["#outer: skipped", "$Inner#inner: skipped"]
    );
}

#[test]
fn a_result_has_its_title_reason_trace_and_output() {
    let test = |method| JUPITER.test(&format!("jupiter.OutcomesTest#{method}"));
    let (passes, fails) = (test("passes"), test("fails"));
    assert_eq!(
        [
            &passes.title,
            &passes.output,
            &passes.message,
            &passes.trace
        ],
        ["Adds a fifth", "from passes\n", "", ""]
    );
    assert_eq!(fails.output, "from fails\n");
    assert_mentions(&fails.message, "price ==> expected: <1> but was: <120>");
    let thrown = test("throwsFromTheApplication");
    assert_mentions(&thrown.trace, "at app.Prices.withTax(Prices.java:8)");
    assert_eq!(test("isDisabled").message, "not yet");
    assert_mentions(&test("assumesWrongly").message, "no printer");
}

#[test]
fn each_invocation_overload_and_nested_method_is_a_test() {
    assert_eq!(
        JUPITER.outcomes("jupiter.ShapesTest"),
        [
            "#makes[1]: passed",
            "#makes[2][1]: failed",
            "#overloaded(long): passed",
            "#overloaded: passed",
            "#repeats[1]: passed",
            "#repeats[2]: passed",
            "#rows(int, int)[1]: passed",
            "#rows(int, int)[2]: passed",
            "#rows(int, int)[3]: failed",
            "#rows(int, int)[4]: passed",
            "#rows(int, int)[5]: passed",
            "$First#same: passed",
            "$Second#same: failed",
        ]
    );
    let third = JUPITER.test("jupiter.ShapesTest#rows(int, int)[3]");
    assert_eq!(
        [&third.class, &third.method],
        ["jupiter.ShapesTest", "rows"]
    );
}

#[test]
fn a_failed_set_up_fails_the_tests_that_it_keeps_from_running() {
    assert_eq!(
        JUPITER.outcomes("jupiter.BeforeAllTest#"),
        ["first: failed", "second(int): failed"]
    );
    let trace = &JUPITER.test("jupiter.BeforeAllTest#first").trace;
    assert_mentions(trace, "BeforeAllTest.check");
    assert_eq!(
        VINTAGE.outcomes("vintage.BeforeClassTest#"),
        ["first: failed", "second: failed"]
    );
}

#[test]
fn a_failed_tear_down_or_factory_is_named() {
    assert_eq!(
        JUPITER.outcomes("jupiter.AfterAllTest#"),
        [
            "check: failed",
            "factory: failed",
            "passes: passed",
            "withoutRows(int): failed"
        ]
    );
    assert_eq!(
        VINTAGE.outcomes("vintage.AfterClassTest#"),
        ["check: failed", "passes: passed"]
    );
}

#[test]
fn junit_4_has_rules_timeouts_assumptions_and_rows() {
    assert_eq!(
        VINTAGE.outcomes("vintage.FourTest#"),
        [
            "assumesWrongly: skipped",
            "expects: passed",
            "failsTwice: failed",
            "isIgnored: skipped",
            "timesOut: failed",
            "usesARuleAndHamcrest: passed",
        ]
    );
    assert_eq!(
        VINTAGE.outcomes("vintage.RowsTest#"),
        ["isCheap[zone 2]: passed", "isCheap[zone 3]: failed"]
    );
}

#[test]
fn an_ignored_class_skips_each_of_its_tests() {
    assert_eq!(VINTAGE.outcomes("vintage.IgnoredTest#"), ["first: skipped"]);
}

#[test]
fn a_member_of_suites_runs_once() {
    assert_eq!(
        VINTAGE.outcomes("vintage.ThreeTest#"),
        ["testFails: failed", "testPasses: passed"]
    );
    assert_eq!(
        VINTAGE.outcomes("vintage.Member#"),
        ["runsThroughItsSuite: passed"]
    );
}

#[test]
fn two_tests_of_one_name_get_two_ids() {
    assert_eq!(
        VINTAGE.outcomes("vintage.TestAll"),
        [
            "$OnlyHere#testTwice (2): passed",
            "$OnlyHere#testTwice: passed"
        ]
    );
}

#[test]
fn the_projects_own_junit_6_gives_the_same_outcomes() {
    let files = project("jupiter/").with_tree("shop/lib/", &bundled_jars(&["junit6"]));
    let six = run(&files, TestSettings::default());
    assert_eq!(six.outcomes(""), JUPITER.outcomes(""));
    assert_eq!(six.notes, [""; 0]);
    // Only JUnit 6 puts a row's texts in quotes.
    let row = "jupiter.ShapesTest#rows(int, int)[1]";
    assert_eq!(six.test(row).title, "[1] \"1\", \"100\"");
    assert_eq!(JUPITER.test(row).title, "[1] 1, 100");
}

#[test]
fn a_junit_without_its_engine_is_completed_in_its_own_major_version() {
    let api = bundled_jars(&["junit6"]).only(|jar| jar.contains("jupiter-api"));
    let settings = TestSettings {
        includes: texts(&["ShapesTest"]),
        ..TestSettings::default()
    };
    let six = run(&project("jupiter/").with_tree("shop/lib/", &api), settings);
    let row = six.test("jupiter.ShapesTest#rows(int, int)[1]");
    assert_eq!(row.title, "[1] \"1\", \"100\"");
    assert_eq!(six.notes, [""; 0]);
}

#[test]
fn another_engine_runs_without_jupiter_and_its_nested_tests_count_once() {
    let jars = bundled_jars(&["junit5"])
        .only(|it| it.contains("platform-commons") || it.contains("platform-engine"));
    let classes = Files::fixture("engine")
        .with_tree("", &jars)
        .with_tree("", &bundled_jars(&["runner"]))
        .compile(&[]);
    let files = project("none/")
        .with_tree("shop/target/test-classes/", &classes)
        .with(
            "shop/target/test-classes/META-INF/services/org.junit.platform.engine.TestEngine",
            "specs.Engine",
        )
        .with_tree("shop/lib/", &jars);
    assert_eq!(
        run(&files, Default::default()).outcomes("specs.ShopTest#"),
        [
            "a cart -- is empty: passed",
            "adds up[1]: passed",
            "adds up[2]: failed"
        ]
    );
}
