//! Failures that follow from an earlier obstacle, or from a change in Java, on the suites in `tests/fixtures/causes`.

use crate::*;

fn run_for(release: &str) -> SuiteRun {
    run(&project_for(release), Default::default())
}

fn project_for(release: &str) -> Files {
    let sources = Files::fixture("causes").with_tree("", &bundled_jars(&["junit4"]));
    let classes = sources.compile(&["-g", "--release", release, "-Xlint:-options"]);
    Files::new()
        .with_tree(
            "shop/target/classes/",
            &classes.only(|it| it.starts_with("app/")),
        )
        .with_tree(
            "shop/target/test-classes/",
            &classes.only(|it| it.starts_with("aged/")),
        )
}

static OLD: LazyLock<SuiteRun> = LazyLock::new(|| run_for("8"));

#[test]
fn what_an_unsupported_test_has_broken_fails_no_other() {
    assert_eq!(
        OLD.outcomes("aged.AftermathTest#"),
        [
            "a_loads: unsupported",
            "b_loadsAgain: unsupported",
            "c_initializes: unsupported",
            "d_initializesAgain: unsupported",
            "e_failsOnItsOwn: failed",
            "f_throwsOnItsOwn: failed",
            "f_throwsOnItsOwnElsewhere: failed",
            "f_wantsTooMany: unsupported",
            "g_probes: unsupported",
            "h_reliesOnTheProbe: unsupported",
            "i_passes: passed",
        ]
    );
    let message = &OLD.test("aged.AftermathTest#b_loadsAgain").message;
    assert_mentions(message, "other processes");
    assert_mentions(message, "It has failed before.");
}

#[test]
fn a_change_in_java_is_named_only_if_the_project_is_older() {
    let new = run_for("25");
    for (method, outcome, cause) in [
        ("guards", "unsupported", "needs a security manager"),
        ("casts", "failed", "is no URLClassLoader"),
        ("stops", "failed", "has been removed"),
        ("formats", "failed", "narrow no-break space"),
    ] {
        let [old, new] = [&*OLD, &new].map(|it| it.test(&format!("aged.ChangesTest#{method}")));
        assert_eq!([old, new].map(|it| it.outcome.name()), [outcome, "failed"]);
        assert_mentions(&old.message, cause);
        assert_mentions(&old.message, "is for Java 8");
        assert!(!new.message.contains(cause), "{}", new.message);
    }
}

#[test]
fn a_failure_of_tests_that_are_a_module_names_the_class_path() {
    let project = project_for("25").with("shop/src/test/java/module-info.java", "module aged {}");
    let id = "aged.AftermathTest#e_failsOnItsOwn";
    let message = run(&project, Default::default()).test(id).message.clone();
    assert_mentions(&message, "run here on the class path");
    assert!(!OLD.test(id).message.contains("class path"));
}
