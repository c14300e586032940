//! A pull request's run as a script sees it: the cache, shards, diffs, `jarlab.toml` and the reports.

mod support;

use std::fs;
use std::io::Write;
use std::process::{Output, Stdio};
use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars};
use serde_json::{Value, json};
use tempfile::TempDir;

const ITEM: &str = "src/main/java/post/Item.java";
const DIFF: &str = "diff --git a/src/main/java/post/Item.java b/src/main/java/post/Item.java
--- a/src/main/java/post/Item.java
+++ b/src/main/java/post/Item.java
@@ -10,3 +10,3 @@
     public int price() {
-        return 4;
+        return grams > Limits.HEAVY ? 9 : 4;
     }
";
const README_DIFF: &str = "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-Post\n+The post\n";

static SOURCES: LazyLock<Files> = LazyLock::new(|| {
    let wanted = [
        "/Item.java",
        "/Limits.java",
        "/Express.java",
        "/Parcel.java",
        "ItemTest.java",
        "ParcelTest.java",
    ];
    Files::fixture("impact").only(|path| wanted.iter().any(|it| path.ends_with(it)))
});

static BUILT: LazyLock<Files> = LazyLock::new(|| {
    let classes = SOURCES
        .only(|_| true)
        .with_tree("", &bundled_jars(&["junit4"]))
        .compile(&["-g"]);
    (SOURCES.only(|_| true))
        .with_tree("target/classes/", &classes.only(|it| !it.contains("Test")))
        .with_tree(
            "target/test-classes/",
            &classes.only(|it| it.contains("Test")),
        )
});

fn run_with(folder: &TempDir, arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut command = support::command();
    command
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

fn run(folder: &TempDir, arguments: &str) -> Output {
    run_with(folder, arguments, "")
}

fn report(run: &Output) -> Value {
    serde_json::from_slice(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"))
}

fn read(folder: &TempDir, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

fn errors(run: &Output) -> String {
    String::from_utf8_lossy(&run.stderr).into_owned()
}

#[test]
fn a_second_run_reuses_everything_and_a_damaged_cache_only_costs_time() {
    let folder = SOURCES.write();
    let mutate = || report(&run(&folder, "mutate . --json --cache kept"));
    let cache_files = || Files::read(&folder.path().join("kept")).0;
    let (first, kept) = (mutate(), cache_files());
    let second = mutate();
    let mutants = first["mutants"].as_array().unwrap().len();
    assert_eq!([&first["reused"], &second["reused"]], [0, mutants]);
    assert_eq!(first["mutants"], second["mutants"]);
    // Compiling, or any other run of Java, would have been written down.
    assert!(kept.len() == 1 && kept == cache_files());

    fs::write(
        folder.path().join("kept").join(&kept[0].0),
        &kept[0].1[..999],
    )
    .unwrap();
    assert_eq!(mutate(), first);
}

#[test]
fn three_shards_merge_to_the_reports_of_a_single_run() {
    let (folder, names) = (
        Files::new().with_tree("post/", &BUILT).write(),
        ["csv", "pit-xml", "report-json", "markdown", "sarif", "html"],
    );
    let reports = |name: &str, options: &str| {
        let files = names.map(|it| format!("--{it} {name}/{it}")).join(" ");
        let report = report(&run(
            &folder,
            &format!("mutate post --json {files} {options}"),
        ));
        (report, Files::read(&folder.path().join(name)).0)
    };
    fs::create_dir(folder.path().join("all")).unwrap();
    let mut judged = 0;
    for shard in 1..=3 {
        let part = report(&run(
            &folder,
            &format!("mutate post --json --shard {shard}/3 --cache {shard}"),
        ));
        judged += part["mutants"].as_array().unwrap().len();
        for (name, bytes) in Files::read(&folder.path().join(shard.to_string())).0 {
            fs::write(folder.path().join("all").join(name), bytes).unwrap();
        }
    }
    let (single, mut merged) = (reports("single", ""), reports("merged", "--cache all"));
    assert_eq!(
        merged.0.as_object_mut().unwrap().remove("reused"),
        Some(json!(judged))
    );
    assert!(single.1.len() == names.len() && single == merged);
    assert!(errors(&run(&folder, "mutate post --shard 4/3")).contains("such as 2/3"));
}

#[test]
fn a_diff_has_the_mutants_of_its_lines_however_it_was_saved() {
    let folder = BUILT.write();
    fs::create_dir(folder.path().join(".git")).unwrap();
    let utf16 = [0xfeff]
        .into_iter()
        .chain(DIFF.encode_utf16())
        .flat_map(u16::to_le_bytes);
    let mailed = format!("From: a\nSubject: b\n\n---\n{DIFF}-- \n2.39\n");
    let plain = DIFF
        .split_once('\n')
        .unwrap()
        .1
        .replace(" a/", " ")
        .replace(" b/", " ");
    let saved = [
        DIFF.into(),
        DIFF.replace('\n', "\r\n").into(),
        Vec::from_iter(utf16),
        mailed.into(),
        plain.into(),
    ];
    let lists = saved.map(|it| report(&run_with(&folder, "mutate . --json --list --diff -", it)));
    assert!(lists.iter().all(|it| *it == lists[0]));
    let mutants = lists[0]["mutants"].as_array().unwrap();
    assert!(!mutants.is_empty() && mutants.iter().all(|it| it["line"] == 11));

    let gated = run_with(
        &folder,
        "mutate src target --diff - --threshold 100% --markdown out/a.md --sarif out/a.sarif",
        DIFF,
    );
    assert_eq!(gated.status.code(), Some(1), "{gated:?}");
    let markdown = read(&folder, "out/a.md");
    assert!(
        markdown.contains(&format!("### {ITEM}:11, in price")),
        "{markdown}"
    );
    assert!(
        markdown.contains("+         return grams >= Limits.HEAVY ? 9 : 4;"),
        "{markdown}"
    );
    let sarif: Value = serde_json::from_str(&read(&folder, "out/a.sarif")).unwrap();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        [
            &place["artifactLocation"]["uri"],
            &place["region"]["startLine"]
        ],
        [&json!(ITEM), &json!(11)]
    );
}

#[test]
fn a_diff_with_nothing_to_mutate_passes_and_one_that_does_not_fit_is_refused() {
    let folder = BUILT.write();
    for diff in ["", README_DIFF] {
        let run = run_with(&folder, "mutate . --diff - --threshold 100%", diff);
        assert!(
            run.status.success() && run.stdout == b"The diff has nothing to mutate.\n",
            "{run:?}"
        );
    }
    for (diff, cause) in [
        (DIFF.replace("9 : 4", "9 : 5"), "line 11 of"),
        ("no diff".to_owned(), "git diff"),
    ] {
        let run = run_with(&folder, "mutate . --diff - --threshold 100%", diff);
        assert!(
            run.status.code() == Some(2) && errors(&run).contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn a_diff_takes_the_later_lines_of_a_statement_and_a_source_whose_lines_it_does_not_show() {
    let source = "package a;\nclass A {\n  int sum(int a, int b, int c) {\n    return a\n      * b\n      - c;\n  }\n}\n";
    let sources = Files::new().with("src/main/java/a/A.java", source);
    let folder = (sources
        .only(|_| true)
        .with_tree("target/classes/", &sources.compile(&["-g"])))
    .write();
    let mutants = |diff: &str| {
        let run = run_with(
            &folder,
            "mutate . --json --list --operators math --diff -",
            diff,
        );
        report(&run)["mutants"].as_array().unwrap().len()
    };
    let path = "src/main/java/a/A.java";
    assert_eq!(
        mutants(&format!(
            "--- a/{path}\n+++ b/{path}\n@@ -6 +6 @@\n-      + c;\n+      - c;\n"
        )),
        1
    );
    assert_eq!(
        mutants(&format!(
            "diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\nBinary files a/{path} and b/{path} differ\n"
        )),
        2
    );
    assert_eq!(mutants("Only in new/src/main/java/a: A.java\n"), 2);
}

#[test]
fn a_diff_selects_the_tests_that_it_can_affect() {
    let folder = BUILT.write();
    let selected = |diff| {
        let run = run_with(
            &folder,
            "select src target --json --diff - --export-maven tests.txt",
            diff,
        );
        (report(&run)["selected"].take(), read(&folder, "tests.txt"))
    };
    let (tests, filter) = selected(DIFF);
    assert_eq!(tests, json!(["post.ItemTest#light"]));
    assert!(filter.contains("ItemTest#light"));
    assert_eq!(selected(README_DIFF), (json!([]), String::new()));
}

#[test]
fn the_settings_file_counts_and_options_go_before_it() {
    let folder = BUILT.write();
    let settings = "[mutants]\ntargets = [\"post.Parcel\"]\noperators = [\"boundary\"]\nthreshold = \"100%\"\n";
    let set = |text: &str| fs::write(folder.path().join("jarlab.toml"), text).unwrap();
    set(settings);
    let failing = run(&folder, "mutate . --json");
    let mutants = report(&failing)["mutants"].take();
    assert_eq!(
        (failing.status.code(), mutants.as_array().unwrap().len()),
        (Some(1), 1)
    );
    assert!(run(&folder, "mutate . --threshold 0").status.success());
    let far = Files::new()
        .with_tree("a/b/", &bundled_jars(&["junit4"]))
        .write();
    let nested = Files::new()
        .with_tree("c/", &BUILT)
        .with("c/jarlab.toml", settings)
        .write();
    let run_far = run(
        &nested,
        &format!("mutate c --lib {}", far.path().join("a/b").display()),
    );
    assert_eq!(run_far.status.code(), Some(1), "{run_far:?}");

    set(&format!(
        "\u{feff}{settings}\r\n[[equivalent]]\r\nid = {}\r\nreason = \"No such weight.\"\r\n",
        mutants[0]["id"]
    ));
    assert_eq!(
        report(&run(&folder, "mutate . --json --list"))["mutants"][0]["verdict"],
        "equivalent"
    );
    set("[mutants]\ntreshold = 0.8\n");
    let refused = run(&folder, "mutate .");
    assert!(
        refused.status.code() == Some(2) && errors(&refused).contains("treshold"),
        "{refused:?}"
    );
}

#[test]
fn a_test_run_is_written_as_junit_and_jacoco_xml() {
    let folder = BUILT.write();
    for _ in 0..2 {
        assert!(
            run(
                &folder,
                "test . --junit-xml out/tests.xml --jacoco-xml out/coverage.xml"
            )
            .status
            .success()
        );
    }
    assert_eq!(
        read(&folder, "out/tests.xml").matches("<testcase ").count(),
        5
    );
    assert!(read(&folder, "out/coverage.xml").contains("<sourcefile name=\"Item.java\">"));
}
