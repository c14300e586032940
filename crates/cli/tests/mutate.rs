//! `jarlab mutate` as a script sees it: fields, files and exit status.

mod support;

use std::process::{Command, Output};
use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars, jdk_tool};
use serde_json::{Value, json};
use tempfile::TempDir;

static FILES: LazyLock<Files> = LazyLock::new(|| {
    let wanted = [
        "app/Plain.java",
        "checks/MemberTest.java",
        "checks/Demo.java",
    ];
    let sources = Files::fixture("judging").only(|path| wanted.contains(&path));
    let classes = sources
        .with_tree("", &bundled_jars(&["junit4"]))
        .compile(&["-g"]);
    let jar = |folder| classes.only(|path| path.starts_with(folder)).zip();
    Files::new()
        .with("app.jar", jar("app/"))
        .with("tests.jar", jar("checks/"))
});

const TWO: &str = "--app app.jar --tests tests.jar --targets *$InSuite,*$Unreached";
const SWAPS: &str = "--operators members";

fn mutate_in(folder: &TempDir, arguments: &str) -> Output {
    support::command()
        .current_dir(folder)
        .arg("mutate")
        .args(arguments.split_whitespace())
        .output()
        .unwrap()
}

fn mutate(arguments: &str) -> Output {
    mutate_in(&FILES.write(), arguments)
}

fn report(run: &Output) -> Value {
    serde_json::from_slice(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"))
}

#[test]
fn the_json_has_each_mutant_and_the_score_and_a_threshold_that_is_met_exits_with_0() {
    let run = mutate(&format!("{TWO} {SWAPS} --json --jobs 2 --threshold 50%"));
    assert_eq!(run.status.code(), Some(0), "{run:?}");
    let report = report(&run);
    let fields = [
        "operator",
        "class",
        "method",
        "original",
        "replacement",
        "verdict",
        "killed_by",
    ];
    let row =
        |index: usize| Value::from_iter(fields.map(|it| report["mutants"][index][it].clone()));
    assert_eq!(
        [row(0), row(1)],
        [
            json!([
                "method",
                "app.Plain$InSuite",
                "get",
                "right",
                "wrong",
                "killed",
                ["checks.MemberTest#gets"]
            ]),
            json!([
                "method",
                "app.Plain$Unreached",
                "get",
                "right",
                "wrong",
                "not_covered",
                []
            ]),
        ]
    );
    assert!(report["mutants"][0]["line"].is_u64());
    assert_eq!(report["score"], 0.5);
}

#[test]
fn a_threshold_that_is_missed_exits_with_1() {
    let run = mutate(&format!("{TWO} {SWAPS} --threshold 0.51"));
    assert_eq!(run.status.code(), Some(1), "{run:?}");
    let text = String::from_utf8_lossy(&run.stdout);
    assert!(text.contains("Adequacy: 1 / (2 − 0) = 50%."), "{text}");
    assert!(
        text.contains("\nAdequacy of attribute and method mutants: 50% of 2 mutants."),
        "{text}"
    );
    assert!(String::from_utf8_lossy(&run.stderr).contains("50% is below the threshold of 51%"));
}

#[test]
fn no_mutants_give_no_score_and_miss_any_threshold() {
    let run = mutate(&format!("{TWO} --operators attribute --json --threshold 0"));
    assert_eq!(run.status.code(), Some(1), "{run:?}");
    assert_eq!(report(&run)["score"], Value::Null);
    assert!(String::from_utf8_lossy(&run.stderr).contains("no score"));
}

#[test]
fn unusable_options_exit_with_2_and_name_the_cause() {
    for (arguments, cause) in [
        ("app.jar", "no tests"),
        ("app.jar --list --operators colour", "colour"),
        ("app.jar --list --targets shop", "shop"),
        ("app.jar --list --only nobody", "no mutant nobody"),
        ("app.jar --threshold 101%", "percentage"),
    ] {
        let run = mutate(arguments);
        assert_eq!(run.status.code(), Some(2), "{arguments}");
        let text = String::from_utf8_lossy(&run.stderr);
        assert!(text.contains(cause), "{arguments}: {text}");
    }
}

#[test]
fn a_sample_says_that_it_is_one_and_follows_the_seed() {
    let sample = |seed| mutate(&format!("app.jar --list --json --sample 3 --seed {seed}"));
    let first = sample(1);
    assert!(String::from_utf8_lossy(&first.stderr).contains("3 of"));
    assert_eq!(report(&first)["mutants"].as_array().unwrap().len(), 3);
    assert_eq!(first.stdout, sample(1).stdout);
    assert_ne!(first.stdout, sample(2).stdout);
}

#[test]
fn an_exported_jar_runs_the_mutant_on_a_real_jvm() {
    let folder = FILES.write();
    let run = mutate_in(
        &folder,
        "app.jar --list --json --operators members --targets *$Printed --export-jars out",
    );
    let jar = format!(
        "out/{}.jar",
        report(&run)["mutants"][0]["id"].as_str().unwrap()
    );
    let java = Command::new(jdk_tool("java"))
        .current_dir(&folder)
        .args(["-cp", &format!("{jar}:tests.jar"), "checks.Demo"])
        .output()
        .unwrap();
    assert!(java.stdout.starts_with(b"start\n1\n"));
}

#[test]
fn the_verdicts_are_written_in_three_formats_but_never_over_an_input() {
    let folder = FILES.write();
    let files = "--csv a.csv --pit-xml pit/b.xml --report-json c.json";
    assert!(
        mutate_in(&folder, &format!("{TWO} {SWAPS} {files}"))
            .status
            .success()
    );
    let written = Files::read(folder.path());
    for (path, verdict) in [
        ("a.csv", ",killed,"),
        ("pit/b.xml", "\"KILLED\""),
        ("c.json", "\"Killed\""),
    ] {
        let text = String::from_utf8_lossy(written.get(path));
        assert_eq!(text.matches(verdict).count(), 1, "{text}");
    }

    let run = mutate_in(&folder, "app.jar --list --csv app.jar");
    assert_eq!(run.status.code(), Some(2));
    assert_eq!(
        Files::read(folder.path()).get("app.jar"),
        FILES.get("app.jar")
    );
}

#[test]
fn a_project_gives_its_files_settings_and_marks_to_every_command_and_options_go_first() {
    let project = jarlab_fixtures::kept_project(1);
    let tank = "files/tank/target/classes/depot/Tank.class";
    let source = Files::fixture("projects/format-1").only(|path| path.ends_with("Tank.java"));
    let source = String::from_utf8_lossy(&source.0[0].1).replace(">= limit", "== limit");
    let rebuilt = Files::new().with("Tank.java", source).compile(&[]);
    let folder = (Files::new().with("tank.jarlab", project.zip()))
        .with("same/depot/Tank.class", project.get(tank))
        .with_tree("rebuilt/", &rebuilt)
        .write();
    let run = |arguments: &str| {
        let mut command = support::command();
        command
            .current_dir(&folder)
            .args(arguments.split(' '))
            .arg("--json")
            .output()
            .unwrap()
    };
    let equivalent = |run: &Output| report(run)["counts"]["equivalent"].clone();
    assert_eq!(equivalent(&run("mutate --list tank.jarlab")), 1);
    assert_eq!(
        equivalent(&run("mutate --list same --project tank.jarlab")),
        1
    );
    let beside = run("mutate --list . tank.jarlab");
    assert!(String::from_utf8_lossy(&beside.stderr).contains("write --project tank.jarlab"));
    let changed = run("mutate --list rebuilt --project tank.jarlab");
    assert!(
        String::from_utf8_lossy(&changed.stderr).contains("test-classes as tests, and no input")
    );
    assert_eq!(equivalent(&changed), 0);
    assert!(String::from_utf8_lossy(&changed.stderr).contains("1 mark. depot.Tank.isFull"));

    assert_eq!(
        report(&run("order --project tank.jarlab"))["weights"]["attributes"],
        0.25
    );
    assert_eq!(report(&run("select --project tank.jarlab"))["budget"], "1");
    let conditions =
        &report(&run("test --project tank.jarlab --time-zone Europe/Paris"))["conditions"];
    assert_eq!(
        [&conditions["locale"], &conditions["time_zone"]],
        ["de-DE", "Europe/Paris"]
    );
    assert_eq!(
        run("mutate --list --project tank.jarlab --csv tank.jarlab")
            .status
            .code(),
        Some(2)
    );
}
