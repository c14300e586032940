//! Mockito and AssertJ, bundled or the project's own.

use jarlab_fixtures::fetched_jar;

use crate::*;

const PACKS: [&str; 4] = ["junit4", "runner", "mockito-core", "assertj-core"];

/// A test with this body, built against the project's JARs or else the bundled ones.
fn outcomes(body: &str, own: &[&str]) -> Vec<String> {
    let mut jars = Files::new();
    for path in own.iter().map(|it| fetched_jar(it)) {
        let name = path.file_name().unwrap().to_str().unwrap();
        jars = jars.with(name, std::fs::read(&path).unwrap());
    }
    let source = format!(
        "import static org.mockito.Mockito.*; import static org.junit.Assert.*;
        public class TillTest {{ @org.junit.Test public void mocks() {{ Till till = mock(Till.class); when(till.total()).thenReturn(3); {body} }} }}"
    );
    let classes = Files::new()
        .with(
            "Till.java",
            "public class Till { public int total() { return 0; } }",
        )
        .with("TillTest.java", source)
        .with_tree("", &jars)
        .with_tree("", &bundled_jars(&PACKS))
        .compile(&["-g"]);
    let project = Files::new()
        .with_tree(
            "shop/target/classes/",
            &classes.only(|it| !it.contains("Test")),
        )
        .with_tree(
            "shop/target/test-classes/",
            &classes.only(|it| it.contains("Test")),
        )
        .with_tree("shop/lib/", &jars);
    let run = run(&project, Default::default());
    Vec::from_iter(run.tests().map(|it| {
        format!("{} {}", it.outcome.name(), it.message)
            .trim()
            .to_owned()
    }))
}

#[test]
fn tests_without_any_jar_get_mockito_and_assertj() {
    let body = "org.assertj.core.api.Assertions.assertThat(till.total()).isEqualTo(3);";
    assert_eq!(outcomes(body, &[]), ["passed"]);
}

#[test]
fn an_earlier_mockito_of_the_projects_own_still_mocks() {
    // Version 4 removed this method.
    let body = "assertEquals(3, till.total()); verifyZeroInteractions(mock(Runnable.class));";
    let second = [
        "org.mockito:mockito-core:2.28.2",
        "net.bytebuddy:byte-buddy:1.9.10",
    ];
    assert_eq!(outcomes(body, &second), ["passed"]);
    assert_eq!(
        outcomes(body, &["org.mockito:mockito-all:1.10.19"]),
        ["passed"]
    );
}

#[test]
fn what_lombok_generates_has_no_coverage() {
    let source = "@lombok.Data @lombok.Builder @lombok.extern.java.Log class Till { int sum; int total() { return sum; } }";
    let sources = bundled_jars(&["lombok"]).with("Till.java", source);
    let project =
        Files::new().with_tree("target/classes/", &sources.compile(&["-g", "-proc:full"]));
    let probes = open(&project, Default::default()).unwrap().probes;
    let methods = probes.classes.iter().flat_map(|it| &it.methods);
    assert_eq!(Vec::from_iter(methods.map(|it| &*it.name)), ["total"]);
}

#[test]
fn tests_that_use_neither_wait_for_neither() {
    let mut runner = runner(&project("jupiter/"), Default::default());
    runner.start(0);
    let Some(Event::NeedsPacks(names)) = runner.advance() else {
        panic!("no packs");
    };
    assert_eq!(names, ["core", "junit5", "runner"]);
}
