//! `jarlab order` as a script sees it: fields, exit status and the two streams.

mod support;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use jarlab_fixtures::Files;
use serde_json::{Value, json};
use tempfile::TempDir;

static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/eight-classes");
    Files::read(&sources).compile(&[])
});

/// A working folder that holds the eight-class example as `app.jar`.
struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: Files) -> Folder {
        Folder(files.with("app.jar", CLASSES.zip()).write())
    }

    fn new() -> Folder {
        Folder::with(Files::new())
    }

    fn order(&self, arguments: &str) -> Run {
        let mut command = support::command();
        let output = command
            .current_dir(&self.0)
            .arg("order")
            .args(arguments.split_whitespace())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn report(&self, arguments: &str) -> Value {
        let run = self.order(&format!("--json {arguments}"));
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
        serde_json::from_str(&run.stdout).unwrap()
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }
}

/// The named fields of each row, run together: `AG` for `from` and `to`.
fn spelt(rows: &Value, fields: &[&str]) -> Vec<String> {
    let spell = |row: &Value| {
        fields
            .iter()
            .map(|&field| row[field].as_str().unwrap())
            .collect()
    };
    rows.as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn the_report_has_the_worked_example_s_answer() {
    let report = Folder::new().report("app.jar");
    assert_eq!(spelt(&report["classes"], &["name"]).concat(), "ABCDEFGH");
    assert!(report["classes"][0]["importance"].as_f64().unwrap() > 0.5);
    let aggregation = json!({"from": "D", "to": "A", "kind": "aggregation", "attributes": 2, "methods": 0, "cost": 0.5f64.sqrt()});
    assert_eq!(report["dependencies"][3], aggregation);
    assert_eq!(spelt(&report["stubs"], &["from", "to"]), ["AG"]);
    assert!((report["cost"].as_f64().unwrap() - 0.7906).abs() < 5e-5);
    assert_eq!(report["lower_bound"], report["cost"]);
    assert_eq!(report["proved"], true);
}

#[test]
fn every_strategy_stubs_exactly_its_backward_edges_and_repeats_itself() {
    let folder = Folder::new();
    for strategy in ["optimal", "importance", "QLearning"] {
        let arguments = format!("app.jar --strategy {strategy} --seed 7");
        let report = folder.report(&arguments);
        let order = report["order"].as_array().unwrap();
        let step = |name: &Value| order.iter().position(|other| other == name).unwrap();
        let dependencies = report["dependencies"].as_array().unwrap().iter();
        let mut backward: Vec<_> = dependencies
            .filter(|edge| step(&edge["from"]) < step(&edge["to"]))
            .collect();
        backward.sort_by_key(|edge| step(&edge["from"]));
        assert_eq!((order.len(), json!(backward)), (8, report["stubs"].clone()));
        assert_eq!(folder.report(&arguments), report);
    }
}

#[test]
fn without_json_it_prints_numbered_steps() {
    let text = Folder::new().order("app.jar").stdout;
    let start = "8 classes, 10 dependencies, 1 cycle\n1 stub, cost 0.7906: proved optimal\n\n1. A\n     stub G (association, 1 attribute, 2 methods)\n";
    assert!(text.starts_with(start), "{text}");
}

#[test]
fn folders_above_the_input_do_not_change_its_role() {
    let files = Files::new()
        .with_tree("lib/test-classes/node_modules/shop/", &CLASSES)
        .with("lib/other.jar", CLASSES.zip());
    let folder = Folder::with(files);
    for input in ["lib/test-classes/node_modules/shop", "lib/../lib/other.jar"] {
        assert_eq!(folder.report(input), folder.report("app.jar"));
    }
    folder.report("lib/other.jar --export plan.md");
    assert!(
        String::from_utf8(folder.read("plan.md"))
            .unwrap()
            .contains("other.jar")
    );
}

#[test]
fn stated_roles_decide_what_is_in_the_graph() {
    let part = |letters: &'static str| CLASSES.only(|path| letters.contains(&path[..1]));
    let files = Files::new()
        .with("lib/core.jar", part("ADG").zip())
        .with_tree("checks/", &part("BC"))
        .with("jars/rest.jar", part("EFH").zip());
    let report = Folder::with(files).report("--app lib/core.jar --tests checks --lib jars");
    assert_eq!(spelt(&report["classes"], &["name"]).concat(), "ADG");
}

#[test]
fn rules_and_weights_change_the_answer() {
    let folder = Folder::new();
    let stubs = |options| {
        spelt(
            &folder.report(&format!("app.jar {options}"))["stubs"],
            &["from", "to"],
        )
    };
    assert_eq!(stubs("--never-stub A G"), ["GA", "GD"]);
    assert_eq!(stubs("--tested G"), [""; 0]);
    assert_eq!(folder.report("app.jar --weights 1")["cost"], 0.5);
}

#[test]
fn a_warning_goes_to_standard_error_and_cannot_drive_the_terminal() {
    let damaged = CLASSES
        .clone()
        .with("Bad\u{1b}[2J.class", &CLASSES.get("A.class")[..40]);
    let run =
        Folder::with(Files::new().with("damaged.jar", damaged.zip())).order("damaged.jar --json");
    assert_eq!(run.status, Some(0));
    assert!(
        run.stderr
            .starts_with("warning: damaged.jar!/Bad\u{fffd}[2J.class: "),
        "{}",
        run.stderr
    );
    assert_eq!(
        serde_json::from_str::<Value>(&run.stdout).unwrap()["proved"],
        true
    );
}

#[test]
fn unusable_input_exits_with_2_and_names_the_cause() {
    let files = Files::new()
        .with("empty.jar", Files::new().zip())
        .with("A.java", "class A {")
        .with(
            "graph.json",
            r#"{"classes": ["A"], "edges": [{"from": 0, "to": 5, "kind": "association"}]}"#,
        );
    let folder = Folder::with(files);
    for (arguments, cause) in [
        ("", "required"),
        ("missing.jar", "cannot read missing.jar"),
        ("empty.jar", "empty.jar is empty"),
        ("A.java", "A.java:1: reached end of file"),
        ("graph.json", "graph.json"),
        ("app.jar --strategy best", "possible values"),
        ("app.jar --weights 2", "from 0 to 1"),
        ("app.jar --tested Z", "no class Z"),
        ("app.jar --exclude-package z", "no package z"),
        ("app.jar --never-stub A G --never-stub G A", "form a cycle"),
        ("app.jar --export plan.pdf", ".csv"),
        (
            "app.jar --export missing/plan.csv",
            "cannot write missing/plan.csv",
        ),
    ] {
        let run = folder.order(&format!("--json {arguments}"));
        assert_eq!(
            (run.status, run.stdout.as_str()),
            (Some(2), ""),
            "{arguments}"
        );
        assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn an_exported_graph_gives_the_same_report_and_is_not_overwritten_as_an_input() {
    let folder = Folder::new();
    let report = folder.report("app.jar --weights entropy --export graph.json --export plan.XLSX");
    assert_eq!(folder.report("graph.json"), report);
    assert!(folder.read("plan.XLSX").starts_with(b"PK"));
    let before = folder.read("graph.json");
    assert_eq!(
        folder
            .order("graph.json --weights 1 --export ./graph.json")
            .status,
        Some(2)
    );
    assert_eq!(folder.read("graph.json"), before);
}

#[test]
fn a_graph_file_in_an_input_folder_is_not_overwritten() {
    let graph = r#"{"classes": ["A"], "edges": []}"#;
    let folder = Folder::with(
        Files::new()
            .with("data/g.json", graph)
            .with("data/plan.md", "# Test plan for old"),
    );
    assert_eq!(folder.order("data --export data/g.json").status, Some(2));
    assert_eq!(folder.read("data/g.json"), graph.as_bytes());
    folder.report("data --export data/plan.md");
    assert_ne!(folder.read("data/plan.md"), b"# Test plan for old");
}
