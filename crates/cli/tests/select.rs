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
fn a_comparison_has_a_row_for_each_seed() {
    let folder = table_and_kills().write();
    let options = "p.csv --compare 1 --seeds 8 --seed 5 --kills matrix.json";
    let compared = report(folder.path(), options);
    let runs = compared["runs"].as_array().unwrap().iter();
    let runs = Vec::from_iter(runs.filter(|it| it["method"] == "random"));
    let seeds = runs.iter().map(|it| it["seed"].as_u64().unwrap());
    assert!(seeds.eq(5..13));
    let kills = |row: &Value| row["worth"]["mutants"]["kept"].as_f64().unwrap();
    let mean = runs.iter().map(|it| kills(it)).sum::<f64>() / 8.0;
    assert!(1.0 < mean && mean < 2.0);
    assert_eq!(kills(&compared["comparison"][3]), mean);
    let text = jarlab(folder.path(), &format!("select {options}")).stdout;
    assert_eq!(String::from_utf8_lossy(&text).matches("random").count(), 9);
}

#[test]
fn a_given_matrix_is_enough_to_keep_every_kill() {
    let folder = table_and_kills().write();
    let selected = |options| report(folder.path(), options)["selected"].clone();
    assert_eq!(selected("p.csv --budget smallest"), json!(["T#a"]));
    assert_eq!(
        selected("p.csv --budget smallest+kills --kills matrix.json"),
        json!(["T#a", "T#b"])
    );
}

#[test]
fn unusable_input_has_the_status_2_and_a_reason() {
    let folder = table_and_kills().write();
    for (arguments, reason) in [
        ("p.csv --budget 0.3", "such as 30%"),
        ("p.csv --method best", "three-features"),
        ("p.csv --budget cheapest --method greedy", "solved exactly"),
        ("p.csv --budget smallest+kills", "its kill matrix"),
        ("plain.csv --budget smallest", "which branches and blocks"),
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

/// Only `exactly` kills the changed boundary, and a `count` that is made static shows only in the second test to use it.
fn counter_project() -> Files {
    let test = |(name, check): (&str, &str)| {
        format!("@org.junit.Test public void {name}() {{ org.junit.Assert.assertTrue({check}); }}")
    };
    let tests = [
        ("all", "Counter.isFull(30) && !Counter.isFull(3)"),
        ("earlier", "new Counter().next() == 1"),
        ("exactly", "Counter.isFull(10)"),
        ("many", "Counter.isFull(99)"),
        ("once", "new Counter().next() == 1"),
    ];
    let order = "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)";
    let classes = Files::new()
        .with("Counter.java", "class Counter { private int count; int next() { return ++count; } static boolean isFull(int n) { return n >= 10; } }")
        .with("CounterTest.java", format!("{order} public class CounterTest {{ {} }}", tests.map(test).concat()))
        .with_tree("", &bundled_jars(&["junit4", "runner"]))
        .compile(&[]);
    let jar = |is_test| classes.only(|path| path.contains("Test") == is_test).zip();
    Files::new()
        .with("app.jar", jar(false))
        .with("tests.jar", jar(true))
}

#[test]
fn the_suite_that_keeps_every_kill_has_the_tests_that_its_killers_need() {
    let folder = counter_project().write();
    let select = |options: &str| {
        report(
            folder.path(),
            &format!("--app app.jar --tests tests.jar --budget {options}"),
        )
    };
    let with_reason = |run: &Value, reason: &str| {
        let picks = run["reasons"].as_array().unwrap().iter();
        let tests = picks
            .filter(|it| it["reason"] == reason)
            .map(|it| &it["test"]);
        Vec::from_iter(sorted(tests).into_iter().map(str::to_owned))
    };
    let classic = select("smallest+kills --operators classic");
    assert_eq!(with_reason(&classic, "keeps_kill"), ["CounterTest#exactly"]);
    assert_eq!(
        classic["proof"],
        json!({ "measure": "tests", "value": 3.0, "lower_bound": 3.0, "proved": true })
    );

    // The matrix says that `once` kills the static field, but alone it does not.
    let leaking = select("cheapest+kills --operators jsi");
    assert_eq!(
        with_reason(&leaking, "companion"),
        ["CounterTest#earlier", "CounterTest#once"]
    );
    assert_eq!(leaking["proof"]["proved"], false);
    assert_eq!(
        leaking["worth"]["mutants"],
        json!({ "kept": 1.0, "of": 1.0 })
    );

    let lacking = select("smallest+kills --operators boundary --exclude-test exactly");
    assert_eq!(
        lacking["worth"]["mutants"],
        json!({ "kept": 0.0, "of": 1.0 })
    );
}

#[test]
fn the_suite_that_keeps_every_kill_holds_for_tests_that_share_state() {
    let test = |(name, members): (&str, &str)| {
        let imports =
            "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";
        let order = "@TestMethodOrder(MethodOrderer.MethodName.class)";
        (
            format!("{name}.java"),
            format!("{imports} {order} class {name} {{ {members} }}"),
        )
    };
    let tests = [
        ("SumTest", "static Sum sum = new Sum(); @Test void a() { sum.add(2); } @Test void b() { sum.add(3); assertEquals(5, sum.total()); }"),
        ("PreparedTest", "static String word; @Test void a() { word = \"x\"; } @Test void b() { Sum.rest(); assertNotNull(word); }"),
        ("OuterTest", "@Test void all() { Sum.twice(1); Sum.idle(); } @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class In {
            @BeforeAll void up() { assertEquals(6, Sum.twice(3)); } @Test void any() {} }"),
        ("TidyTest", "static int runs; @Test void a() { runs++; } @Test void b() { Sum.last(); } @AfterAll static void end() { assertEquals(1, runs); }"),
        ("RowsTest", "@RepeatedTest(2) void rows(RepetitionInfo row) { if (row.getCurrentRepetition() == 2) Sum.late(); }"),
    ];
    let sum = "class Sum { int total; void add(int n) { total = total + n; } int total() { return total; }
        static int twice(int n) { return 2 * n; } static void rest() {} static void idle() {} static void late() {} static void last() {} }";
    let sources = Files::new()
        .with("Sum.java", sum)
        .with_tree("", &bundled_jars(&["junit5", "runner"]));
    let sources = tests
        .map(test)
        .into_iter()
        .fold(sources, |all, it| all.with(&it.0, it.1));
    let classes = sources.compile(&[]);
    let jar = |is_test| classes.only(|path| path.contains("Test") == is_test).zip();
    let folder = Files::new()
        .with("app.jar", jar(false))
        .with("tests.jar", jar(true))
        .write();
    let run = report(
        folder.path(),
        "--app app.jar --tests tests.jar --operators classic --budget smallest+kills --export-junit junit.txt",
    );
    assert_eq!(run["worth"]["mutants"], json!({ "kept": 4.0, "of": 4.0 }));
    let selected = sorted(run["selected"].as_array().unwrap());
    assert_eq!(
        selected,
        [
            "OuterTest#all",
            "OuterTest$In#any",
            "PreparedTest#a",
            "PreparedTest#b",
            "RowsTest#rows(org.junit.jupiter.api.RepetitionInfo)[2]",
            "SumTest#a",
            "SumTest#b",
            "TidyTest#a",
            "TidyTest#b"
        ]
    );
    let lacking = "select --app app.jar --tests tests.jar --operators classic --budget smallest+kills --exclude-test PreparedTest#a";
    let warning = String::from_utf8(jarlab(folder.path(), lacking).stderr).unwrap();
    assert!(
        warning.contains("PreparedTest#b passes only together"),
        "{warning}"
    );
    let filter = fs::read_to_string(folder.path().join("junit.txt")).unwrap();
    assert!(
        filter.contains("--select-method=RowsTest#rows("),
        "{filter}"
    );
}

#[test]
fn every_json_and_report_says_what_made_it() {
    let folder = counter_project().write();
    let run = |command: &str| {
        let arguments = format!("{command} --json --seed 7 --app app.jar --tests tests.jar");
        let run = jarlab(folder.path(), &arguments);
        assert_eq!(run.status.code(), Some(0), "{run:?}");
        let made = serde_json::from_slice::<Value>(&run.stdout).unwrap()["jarlab"].take();
        assert_eq!(made["version"], env!("CARGO_PKG_VERSION"));
        made["settings"].clone()
    };
    assert_eq!(run("order")["order"]["seed"], 7);
    assert_eq!(run("test")["tests"]["seed"], 7);
    assert_eq!(
        run("select --method greedy")["selection"]["method"],
        "greedy"
    );
    let reports = "--markdown m.md --html m.html --sarif m.sarif --report-json m.json";
    let settings = run(&format!("mutate --sample 1 --env TOKEN=hidden {reports}"));
    assert_eq!(settings["sample"], 1);
    assert_eq!(settings["tests"]["environment"], json!({ "TOKEN": "…" }));
    for name in ["m.md", "m.html", "m.sarif", "m.json"] {
        let report = fs::read_to_string(folder.path().join(name)).unwrap();
        let has_seed = report.contains("seed = 7") || report.contains("\"seed\":7");
        assert!(has_seed && !report.contains("TOKEN\":\"hidden"), "{name}");
    }
}
