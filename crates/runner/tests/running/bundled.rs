//! Mockito and AssertJ, bundled or the project's own.

use jarlab_fixtures::fetched_jar;

use crate::*;

const PACKS: [&str; 4] = ["junit4", "runner", "mockito-core", "assertj-core"];

/// Of a test with this body, built against the project's JARs or else the bundled ones.
fn run_of(body: &str, own: &[&str]) -> SuiteRun {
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
            "public class Till { public int total() { return 0; } public final void ring() {} public static int count() { return 1; } }",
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
    run(&project, Default::default())
}

fn outcomes(body: &str, own: &[&str]) -> Vec<String> {
    Vec::from_iter(run_of(body, own).tests().map(|it| {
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
fn final_and_static_methods_and_constructors_are_mocked_and_only_real_calls_count() {
    let body = "assertThrows(AssertionError.class, () -> verify(till).ring());
        try (var tills = mockStatic(Till.class)) { tills.when(Till::count).thenReturn(7); assertEquals(7, Till.count()); }
        try (var made = mockConstruction(Till.class, (it, context) -> when(it.total()).thenReturn(9))) { assertEquals(9, new Till().total()); }
        Runtime runtime = mock(Runtime.class); runtime.exit(3); verify(runtime).exit(3);
        assertEquals(1, Till.count()); spy(new Till()).ring();";
    let run = run_of(body, &[]);
    let test = run.tests().next().unwrap();
    assert_eq!((test.outcome.name(), &*test.message), ("passed", ""));
    let mut totals = jarlab_runner::Totals::default();
    totals.add(&test.profile);
    let methods = run.probes.classes[0].methods.iter();
    let calls = Vec::from_iter(methods.map(|it| (&*it.name, totals.count(it.calls))));
    assert_eq!(
        calls,
        [("<init>", 1), ("total", 0), ("ring", 1), ("count", 1)]
    );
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
