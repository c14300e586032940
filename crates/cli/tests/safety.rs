//! No gate passes by accident, and no command harms a file.

mod support;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use jarlab_fixtures::{Files, bundled_jars};
use serde_json::Value;
use tempfile::TempDir;

const POM: &str = "<project><modelVersion>4.0.0</modelVersion></project>";
const TILL: &str =
    "package shop; public class Till { public static int add(int a, int b) { return a + b; } }";

/// Each test's name, and its body.
const TESTS: [(&str, &str); 6] = [
    (
        "Passing",
        "org.junit.Assert.assertEquals(5, Till.add(2, 3));",
    ),
    ("Failing", "org.junit.Assert.fail();"),
    (
        "Waiting",
        "new java.util.concurrent.CountDownLatch(1).await();",
    ),
    ("Skipped", "org.junit.Assume.assumeTrue(false);"),
    ("Lacking", "new Gone();"),
    ("Borrowing", "new net.rare.Tool();"),
];

static PROJECT: LazyLock<Files> = LazyLock::new(|| {
    let mut sources = Files::new()
        .with("Till.java", TILL)
        .with("Gone.java", "package shop; class Gone {}")
        .with("Tool.java", "package net.rare; public class Tool {}");
    for (name, body) in TESTS {
        let text = format!(
            "package shop; public class {name}Test {{ @org.junit.Test public void it() throws Exception {{ {body} }} }}"
        );
        sources = sources.with(&format!("{name}Test.java"), text);
    }
    let classes = sources
        .with_tree("", &bundled_jars(&["junit4"]))
        .compile(&["-g"]);
    Files::new()
        .with("pom.xml", POM)
        .with("README.md", "Mine")
        .with("src/test/resources/prices.csv", "tea,2")
        .with_tree("target/classes/", &classes.only(|it| it.contains("Till")))
        .with_tree(
            "target/test-classes/",
            &classes.only(|it| it.contains("Test")),
        )
});

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = support::command();
    command
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command
}

fn jarlab(folder: &TempDir, arguments: &str) -> Output {
    command(folder.path(), arguments).output().unwrap()
}

#[track_caller]
fn assert_ends(run: &Output, status: i32, message: &str) {
    assert_eq!(run.status.code(), Some(status), "{run:?}");
    assert!(
        String::from_utf8_lossy(&run.stderr).contains(message),
        "{run:?}"
    );
}

#[test]
fn a_gate_counts_what_the_code_is_to_blame_for_and_needs_a_test_that_passes() {
    let folder = PROJECT.write();
    for (arguments, status, reason) in [
        (
            "test --max-failures 1 --include Passing*,Waiting*,Lacking*",
            1,
            "2 tests failed or did not end",
        ),
        (
            "test --max-failures 0 --include Passing*,Skipped*,Borrowing*",
            0,
            "",
        ),
        (
            "test --max-failures 0 --include Skipped*",
            1,
            "No test passed",
        ),
        (
            "mutate --threshold 0 --include Passing*,Failing*",
            1,
            "on the original code, such as shop.FailingTest#it",
        ),
    ] {
        assert_ends(&jarlab(&folder, &format!("{arguments} .")), status, reason);
    }
}

#[test]
fn no_gate_passes_while_a_source_does_not_compile() {
    let folder = PROJECT
        .only(|it| it != "pom.xml")
        .with(
            "src/test/java/shop/NewTest.java",
            "package shop; class NewTest {",
        )
        .write();
    for gate in ["test --max-failures 0", "mutate --threshold 0"] {
        let run = jarlab(&folder, &format!("{gate} . --include Passing*"));
        assert_ends(
            &run,
            1,
            "is not met: Some of the tests’ sources do not compile",
        );
    }
}

#[test]
fn a_source_that_was_edited_after_the_build_is_what_is_tested() {
    let source = "src/main/java/shop/Till.java";
    let folder = PROJECT.clone().with(source, TILL.replace('+', "-")).write();
    let file = File::options()
        .write(true)
        .open(folder.path().join(source))
        .unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    assert_ends(
        &jarlab(&folder, "test . --include Passing* --max-failures 0"),
        1,
        "1 test failed",
    );
}

#[test]
fn a_source_that_was_moved_over_another_is_what_is_tested_whatever_its_time() {
    let (folder, spare) = (
        PROJECT.write(),
        Files::new()
            .with("Till.java", TILL.replace('+', "-"))
            .write(),
    );
    let moved = spare.path().join("Till.java");
    let file = File::options().write(true).open(&moved).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600))
        .unwrap();
    std::thread::sleep(Duration::from_millis(2200));
    fs::create_dir_all(folder.path().join("src/main/java/shop")).unwrap();
    fs::rename(moved, folder.path().join("src/main/java/shop/Till.java")).unwrap();
    assert_ends(
        &jarlab(&folder, "test . --include Passing* --max-failures 0"),
        1,
        "1 test failed",
    );
}

#[test]
fn no_gate_passes_on_classes_that_may_be_outdated() {
    let source = TILL.replace("public class", "import org.absent.Tool; public class");
    let files = PROJECT.clone().with("src/main/java/shop/Till.java", source);
    let (folder, now) = (files.write(), SystemTime::now());
    for (path, _) in &files.0 {
        let file = File::options().write(true).open(folder.path().join(path));
        file.unwrap().set_modified(now).unwrap();
    }
    assert_ends(
        &jarlab(&folder, "test . --include Passing* --max-failures 0"),
        1,
        "may be older than their sources",
    );
}

#[test]
fn a_damaged_build_file_is_named_beside_built_classes() {
    let folder = PROJECT
        .only(|it| it != "pom.xml")
        .with("pom.xml", &POM[..20])
        .write();
    for arguments in ["order .", "test . --include Passing*"] {
        assert_ends(
            &jarlab(&folder, arguments),
            0,
            "pom.xml, line 1: This file cannot be read as XML",
        );
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_a_file_of_the_project() {
    let (folder, elsewhere) = (PROJECT.write(), Files::new().write());
    let link = elsewhere.path().join("link.csv");
    std::os::unix::fs::symlink(folder.path().join("README.md"), &link).unwrap();
    let before = Files::read(folder.path()).0;
    for arguments in [
        "mutate . --pit-xml pom.xml",
        "mutate . --csv target/../README.md",
        &format!("mutate . --csv {}", link.display()),
        "mutate target --pit-xml pom.xml",
        "mutate target --csv src/test/resources/prices.csv",
        "mutate target --csv README.md",
        "order . --export README.md",
        "select . --export-profiles src/test/resources/prices.csv",
    ] {
        let run = jarlab(&folder, arguments);
        assert_ends(&run, 2, "is a file of the project");
        assert!(
            run.stdout.is_empty() && Files::read(folder.path()).0 == before,
            "{arguments}"
        );
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let folder = PROJECT.write();
    for option in [
        "--csv target",
        "--csv README.md/a.csv",
        "--export-jars README.md",
    ] {
        let run = jarlab(&folder, &format!("mutate . {option}"));
        assert_ends(&run, 2, "cannot write");
        assert!(run.stdout.is_empty(), "{option}");
    }
}

#[test]
fn every_export_can_be_written_into_the_project_again_and_changes_no_later_run() {
    let folder = PROJECT.write();
    let list = || {
        serde_json::from_slice::<Value>(&jarlab(&folder, "mutate . --list --json").stdout).unwrap()
    };
    let before = list();
    for arguments in [
        "order . --export a.csv --export a.xlsx --export a.md --export a.svg --export a.dot --export a.json",
        "mutate . --include Passing* --csv b.csv --pit-xml b.xml --report-json b.json --export-jars jars --export-classes mutants",
        "select . --include Passing* --export-maven c1 --export-gradle c2 --export-junit c3 --export-csv c.csv --export-profiles d.csv",
    ] {
        let (first, second) = (jarlab(&folder, arguments), jarlab(&folder, arguments));
        assert_ends(&second, 0, "");
        assert_eq!(first, second);
    }
    assert_eq!(list(), before);
    assert!(fs::read_dir(folder.path().join("mutants")).unwrap().count() > 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_closed_stream_is_an_error() {
    let folder = PROJECT.write();
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let run = |arguments| command(folder.path(), arguments);
    assert_ends(
        &run("order .").stdout(full()).output().unwrap(),
        2,
        "cannot write to standard output",
    );
    let (_, unread) = std::io::pipe().unwrap();
    assert_ends(
        &run("order .").stdout(unread).output().unwrap(),
        2,
        "cannot write to standard output",
    );
    assert_ends(
        &run("mutate . --list --sample 1")
            .stderr(full())
            .output()
            .unwrap(),
        2,
        "",
    );
    assert_ends(
        &run("mutate . --list --csv /dev/full").output().unwrap(),
        2,
        "cannot write /dev/full",
    );
    let mut shell = Command::new("sh");
    shell.current_dir(&folder).args([
        "-c",
        "\"$0\" order . --no-repository >&-",
        env!("CARGO_BIN_EXE_jarlab"),
    ]);
    assert_ends(&shell.output().unwrap(), 2, "standard output is closed");
}

#[test]
fn an_oversized_file_is_refused_with_its_limit() {
    let folder = PROJECT.write();
    File::create(folder.path().join("huge.csv"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    for (arguments, limit) in [
        ("order --project huge.csv", "limit of 2048 MB for a project"),
        (
            "select target --kills huge.csv",
            "limit of 512 MB for a file of kills",
        ),
        ("select huge.csv", "limit of 128 MB for one data file"),
    ] {
        assert_ends(&jarlab(&folder, arguments), 2, limit);
    }
}
