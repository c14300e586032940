//! `jarlab test` as a script sees it: fields, exit status and the two streams.

mod support;

use std::process::Output;
use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars};
use serde_json::{Value, json};

static FILES: LazyLock<Files> = LazyLock::new(|| {
    let jars = bundled_jars(&["junit4", "junit5", "runner"]);
    let classes = Files::fixture("junit").with_tree("", &jars).compile(&[]);
    let jar = |folder| classes.only(|path| path.starts_with(folder)).zip();
    Files::new()
        .with("app.jar", jar("app/"))
        .with("vintage.jar", jar("vintage/"))
        .with("lacking.jar", jar("lacking/"))
        .with("programs.jar", jar("programs/"))
        .with("libraries/helper.jar", jar("org/absent/"))
});

fn test(arguments: &str) -> Output {
    let folder = FILES.write();
    support::command()
        .current_dir(&folder)
        .arg("test")
        .args(arguments.split_whitespace())
        .output()
        .unwrap()
}

fn report(arguments: &str) -> Value {
    let run = test(&format!("--json {arguments}"));
    assert_eq!(run.status.code(), Some(0), "{run:?}");
    serde_json::from_slice(&run.stdout).unwrap()
}

/// `class method outcome` for each test, sorted.
fn outcomes(report: &Value) -> Vec<String> {
    let spell = |test: &Value| {
        let fields = ["class", "method", "outcome"].map(|field| test[field].as_str().unwrap());
        fields.join(" ")
    };
    let mut lines: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(spell)
        .collect();
    lines.sort();
    lines
}

#[test]
fn there_is_one_entry_for_each_invocation_with_a_bare_method_name() {
    let report = report("app.jar vintage.jar --include RowsTest,Ignored*");
    assert_eq!(
        outcomes(&report),
        [
            "vintage.IgnoredTest first skipped",
            "vintage.RowsTest isCheap failed",
            "vintage.RowsTest isCheap passed"
        ]
    );
    assert_eq!(report["tests"][2]["id"], "vintage.RowsTest#isCheap[zone 3]");
}

#[test]
fn the_report_is_the_same_on_1_worker_or_4() {
    let [one, four] = [1, 4].map(|jobs| {
        report(&format!(
            "--app app.jar --tests vintage.jar --profiles --seed 7 --jobs {jobs}"
        ))
    });
    assert_eq!(one, four);
    assert_eq!(outcomes(&one).len(), 18);
    assert_eq!(one["conditions"]["seed"], 7);
    assert_eq!(
        one["coverage"]["methods"],
        json!({ "covered": 2, "total": 5 })
    );
}

#[test]
fn a_folder_of_libraries_supplies_what_is_missing() {
    let inputs = "--app app.jar --tests lacking.jar --include HeirTest";
    assert_eq!(
        outcomes(&report(inputs)),
        ["lacking.HeirTest initializationError unsupported"]
    );
    assert_eq!(
        outcomes(&report(&format!("{inputs} --lib libraries"))),
        ["lacking.HeirTest inherits passed"]
    );
}

#[test]
fn options_reach_the_tests() {
    let report = report(
        "app.jar programs.jar --program programs.Loops --program programs.Surroundings --step-budget 5000000 \
         -D colour=red --env SHOP=a=b --locale fr-FR --time-zone GMT+02:00 --start 2030-06-01",
    );
    assert_eq!(
        outcomes(&report),
        [
            "programs.Loops main over_budget",
            "programs.Surroundings main passed"
        ]
    );
    assert_eq!(
        report["tests"][1]["output"],
        "red a=b fr_FR 0,5\n2030-06-01T02:00+02:00[GMT+02:00]\n"
    );
}

#[test]
fn the_status_is_1_only_past_the_users_threshold() {
    let run = |most| {
        test(&format!(
            "app.jar vintage.jar --include Three* --max-failures {most}"
        ))
    };
    let (within, past) = (run(1), run(0));
    assert_eq!(
        (within.status.code(), past.status.code()),
        (Some(0), Some(1))
    );
    let text = String::from_utf8(past.stdout).unwrap();
    assert!(
        text.starts_with("failed: vintage.ThreeTest#testFails\n"),
        "{text}"
    );
    assert!(text.contains("2 tests: 1 failed, 1 passed."), "{text}");
}

#[test]
fn unusable_input_has_the_status_2_and_a_reason() {
    for (arguments, reason) in [
        ("app.jar", "no tests"),
        ("absent.jar", "absent.jar"),
        ("app.jar vintage.jar --include Nothing", "include patterns"),
        ("app.jar vintage.jar --include [", "pattern"),
        ("app.jar --program no.Such", "no.Such"),
        ("app.jar vintage.jar --start tomorrow", "is no date"),
    ] {
        let run = test(&format!("--json {arguments}"));
        assert_eq!(
            (run.status.code(), run.stdout.len()),
            (Some(2), 0),
            "{run:?}"
        );
        assert!(
            String::from_utf8_lossy(&run.stderr).contains(reason),
            "{run:?}"
        );
    }
}

#[test]
fn sources_are_compiled_and_tests_that_do_not_compile_end_with_their_errors() {
    let run = |command: &str, body: &str| {
        let test = format!(
            "class TillTest {{\n  @org.junit.jupiter.api.Test void adds() {{ {body} }}\n}}"
        );
        let project = Files::new()
            .with("shop/src/main/java/Till.java", "class Till { int total; }")
            .with("shop/src/test/java/TillTest.java", test);
        let folder = Files::new().with("shop.zip", project.zip()).write();
        let mut jarlab = support::command();
        jarlab
            .current_dir(&folder)
            .args([command, "--json", "shop.zip"])
            .output()
            .unwrap()
    };
    let passing = run("test", "assert new Till().total == 0;");
    assert_eq!(
        outcomes(&serde_json::from_slice(&passing.stdout).unwrap()),
        ["TillTest adds passed"]
    );

    let broken = run("test", "new Till().gone();");
    let errors = String::from_utf8_lossy(&broken.stderr);
    assert_eq!(broken.status.code(), Some(2));
    assert!(
        errors.starts_with("shop.zip!/shop/src/test/java/TillTest.java:2: cannot find symbol"),
        "{errors}"
    );
    assert!(
        errors.contains("error: The tests’ sources do not compile"),
        "{errors}"
    );
    assert_eq!(run("order", "new Till().gone();").status.code(), Some(0));
}
