//! `jarlab select` as a script sees it.

mod support;

use std::fs;
use std::path::Path;
use std::process::Output;

use jarlab_fixtures::{Files, bundled_jars};
use serde_json::{Value, json};

fn jarlab(folder: &Path, arguments: &str) -> Output {
    let mut command = support::command();
    command
        .current_dir(folder)
        .args(arguments.split_whitespace())
        .output()
        .unwrap()
}

fn report(folder: &Path, arguments: &str) -> Value {
    let run = jarlab(folder, &format!("select --json {arguments}"));
    assert_eq!(run.status.code(), Some(0), "{run:?}");
    serde_json::from_slice(&run.stdout).unwrap()
}

fn sorted<'a>(ids: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    let mut ids: Vec<_> = ids.into_iter().map(|id| id.as_str().unwrap()).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn a_run_and_its_exported_profiles_give_the_same_selection() {
    let classes = Files::fixture("filters")
        .with_tree("", &bundled_jars(&["junit4", "junit5", "runner"]))
        .compile(&[]);
    let jar = |is_application| {
        classes
            .only(|path| (path == "shop/Prices.class") == is_application)
            .zip()
    };
    let folder = Files::new()
        .with("app.jar", jar(true))
        .with("tests.jar", jar(false))
        .write();
    let run = report(
        folder.path(),
        "--app app.jar --tests tests.jar --budget 30% --export-profiles p.csv",
    );
    assert_eq!(report(folder.path(), "p.csv --budget 30%"), run);

    let list = |value: &'_ Value| value.as_array().unwrap().clone();
    let clustered: Vec<_> = list(&run["clusters"]).iter().flat_map(list).collect();
    assert_eq!(sorted(&clustered), sorted(&list(&run["tests"])));
    assert_eq!((clustered.len(), list(&run["selected"]).len()), (22, 6));
    assert_eq!(run["left_out"], json!(["shop.PricesTest#disabled"]));
    assert_eq!(run["worth"]["mutants"], Value::Null);

    report(
        folder.path(),
        "p.csv --budget 1 --pin PricesTest#rows(int)[2] --export-junit j.txt",
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("j.txt")).unwrap(),
        "\"--select=uid:[engine:junit-jupiter]/[class:shop.PricesTest]/[test-template:rows(int)]/[test-template-invocation:#2]\"\n"
    );
}

fn table_and_kills() -> Files {
    let mutant = |line: u32, verdict, killers: &[&str]| json!({ "class": "A", "method": "f", "line": line, "original": "x", "replacement": "y", "verdict": verdict, "killed_by": killers });
    let mutants = [
        mutant(1, "killed", &["T#a", "T#b"]),
        mutant(2, "timeout", &["T#b"]),
        mutant(3, "survived", &[]),
        mutant(4, "killed", &["T#gone"]),
    ];
    let tests = ["T#a", "T#b", "T#gone"].map(|id| json!({ "id": id }));
    Files::new()
        .with(
            "p.csv",
            "Test,Calls,Branches,Blocks,Profile\nT#a,1,0,2,m0 b0 b1\nT#b,1,0,1,m0 b0\n,,,,m0",
        )
        .with("plain.csv", "Test,Calls,Branches,Blocks\nT#a,1,0,2")
        .with(
            "matrix.json",
            json!({ "matrix": true, "mutants": mutants, "tests": tests }).to_string(),
        )
        .with(
            "first.json",
            json!({ "matrix": false, "mutants": mutants, "tests": tests }).to_string(),
        )
}

#[test]
fn kills_score_a_selection_and_the_methods() {
    let folder = table_and_kills().write();
    let scored = report(folder.path(), "p.csv --budget 1 --kills matrix.json");
    assert_eq!(
        scored["worth"]["mutants"],
        json!({ "kept": 1.0, "of": 2.0 })
    );
    assert_eq!(scored["missed_mutants"], json!(["A.f:2: x → y"]));
    let compared = &report(
        folder.path(),
        "p.csv --compare 1,100% --seeds 3 --kills matrix.json",
    )["comparison"];
    assert_eq!(
        (
            &compared[5]["method"],
            &compared[5]["worth"]["mutants"]["kept"]
        ),
        (&json!("greedy"), &json!(2.0))
    );
}

#[test]
fn unusable_input_has_the_status_2_and_a_reason() {
    let folder = table_and_kills().write();
    for (arguments, reason) in [
        ("p.csv --budget 0.3", "such as 30%"),
        ("p.csv --method best", "three-features"),
        ("p.csv --pin T#c", "no test is named T#c"),
        ("p.csv --exclude-test T", "all are excluded"),
        ("plain.csv --method greedy", "which branches and blocks"),
        ("p.csv --kills first.json", "only the first test"),
        ("p.csv --export-csv p.csv", "is an input"),
        ("p.csv --export-maven x --export-junit ./x", "two exports"),
        (
            "p.csv --kills matrix.json --export-csv matrix.json",
            "is an input",
        ),
    ] {
        let run = jarlab(folder.path(), &format!("select --json {arguments}"));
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
fn a_change_counts_for_the_tests_that_use_its_static_results_or_its_constants() {
    let test = |name: &str, check: &str| {
        format!("@org.junit.Test public void {name}() {{ org.junit.Assert.assertTrue({check}); }}")
    };
    let rates = [
        test("cached", "Rates.first() == 7"),
        test("field", "Rates.ALL[0] == 7"),
        test("size", "Rates.size() == 1"),
    ];
    let classes = Files::new()
        .with("Tariff.java", "class Tariff { static int[] load() { return new int[] {7}; } }")
        .with("Rates.java", "class Rates { static final int[] ALL = Tariff.load(); static int first() { return ALL[0]; } static int size() { return ALL.length; } }")
        .with("Limits.java", "class Limits { static final int MOST = 3; }")
        .with("Cap.java", "class Cap { static int most() { return Limits.MOST; } }")
        .with("Sign.java", "class Sign { static int of(int n) { return n < 0 ? -1 : n > 0 ? 1 : 0; } }")
        .with("RatesTest.java", format!("public class RatesTest {{ {} }}", rates.concat()))
        .with("CapTest.java", format!("public class CapTest {{ {} }}", test("caps", "Cap.most() == 3")))
        .with("SignTest.java", format!("public class SignTest {{ {} }}", test("signs", "Sign.of(-2) + Sign.of(2) == Sign.of(0)")))
        .with_tree("", &bundled_jars(&["junit4", "runner"]))
        .compile(&[]);
    let jar = |is_test| classes.only(|path| path.contains("Test") == is_test).zip();
    let folder = Files::new()
        .with("app.jar", jar(false))
        .with("tests.jar", jar(true))
        .write();
    for (change, expected) in [
        (
            "Tariff --budget 3",
            &["RatesTest#cached", "RatesTest#field", "RatesTest#size"][..],
        ),
        ("Limits --budget 1", &["CapTest#caps"]),
    ] {
        let run = report(
            folder.path(),
            &format!("--app app.jar --tests tests.jar --changed {change}"),
        );
        assert_eq!(sorted(run["selected"].as_array().unwrap()), expected);
    }
}
