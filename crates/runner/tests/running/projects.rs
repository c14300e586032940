//! Tests find their files wherever a build would have put them.

use jarlab_fixtures::{Files, patched};
use jarlab_runner::{Outcome, TestSettings};

use crate::{classes, open, run};

const DATA: &str = "resources/data file.txt";

/// What `ReadsTest` read: by relative path, as a file on the class path, and from the application.
fn read(files: &Files) -> Vec<String> {
    let run = run(files, TestSettings::default());
    let outputs = run.tests().map(|test| {
        assert_eq!(test.outcome, Outcome::Passed, "{}", test.trace);
        test.output.clone()
    });
    outputs.collect()
}

fn application(word: &str) -> Files {
    classes("app/").with("rates.txt", format!("{word} rates"))
}

fn tests(word: &str) -> Files {
    classes("resources/").with(DATA, format!("{word} copy"))
}

fn maven(word: &str) -> Files {
    Files::new()
        .with("pom.xml", "<project/>")
        .with(&format!("src/test/resources/{DATA}"), word)
        .with_tree("target/classes/", &application(word))
        .with_tree("target/test-classes/", &tests(word))
}

#[test]
fn a_project_folder() {
    let folder = Files::new().with_tree("my shop/", &maven("a"));
    assert_eq!(read(&folder), ["a, a copy, a rates"]);
}

#[test]
fn a_zipped_project() {
    let archive = Files::new().with_tree("shop/", &maven("a")).zip();
    let files = Files::new().with("shop.zip", archive);
    assert_eq!(read(&files), ["a, a copy, a rates"]);
}

#[test]
fn a_gradle_project_whose_resources_are_not_copied_yet() {
    let files = Files::new()
        .with(&format!("shop/src/test/resources/{DATA}"), "a")
        .with("shop/src/main/resources/rates.txt", "a rates")
        .with_tree("shop/build/classes/java/main/", &classes("app/"))
        .with_tree("shop/build/classes/java/test/", &classes("resources/"));
    assert_eq!(read(&files), ["a, a, a rates"]);
}

#[test]
fn two_jars() {
    let files = Files::new()
        .with("shop-1.0.jar", application("a").zip())
        .with("shop-1.0-tests.jar", tests("a").zip());
    assert_eq!(read(&files), ["a copy, a copy, a rates"]);
}

#[test]
fn a_jar_of_resources_alone() {
    let files = Files::new()
        .with("shop-1.0.jar", classes("app/").zip())
        .with(
            "rates-1.0.jar",
            Files::new().with("rates.txt", "a rates").zip(),
        )
        .with("shop-1.0-tests.jar", tests("a").zip());
    assert_eq!(read(&files), ["a copy, a copy, a rates"]);
}

#[test]
fn tests_among_the_application_that_only_inherit_their_methods() {
    let files = Files::new()
        .with_tree("all/", &classes("app/"))
        .with_tree("all/", &classes("jupiter/"));
    let suite = open(&files, TestSettings::default()).unwrap();
    assert!(
        suite
            .classes
            .iter()
            .any(|class| class.name == "jupiter.FirstHeirTest")
    );
}

#[test]
fn each_module_has_its_own_class_path_working_directory_and_ids() {
    let in_another_package = |(path, bytes): (String, Vec<u8>)| match path.ends_with(".class") {
        true => (
            path.replace("app/", "web/"),
            patched(&bytes, b"app/", b"web/"),
        ),
        false => (path, bytes),
    };
    let web = Files(maven("web").0.into_iter().map(in_another_package).collect());
    let files = Files::new()
        .with_tree("shop/core/", &maven("core"))
        .with_tree("shop/web/", &web);
    let run = run(&files, TestSettings::default());
    for module in ["core", "web"] {
        let test = run.test(&format!("resources.ReadsTest#reads in shop/{module}"));
        assert_eq!(
            test.output,
            format!("{module}, {module} copy, {module} rates")
        );
    }
}
