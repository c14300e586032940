//! Tests that run as the project's build runs them.

use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars};
use jarlab_runner::TestSettings;

use crate::{assert_mentions, open, run, texts};

static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    let jars = bundled_jars(&["junit4", "junit5", "runner"]);
    Files::fixture("builds").with_tree("", &jars).compile(&[])
});

fn built(folder: &str, package: &str) -> Files {
    let application = CLASSES.only(|it| it.starts_with("app/"));
    Files::new()
        .with_tree(&format!("{folder}target/classes/"), &application)
        .with_tree(
            &format!("{folder}target/test-classes/"),
            &CLASSES.only(|it| it.starts_with(package)),
        )
}

fn pom(content: &str, surefire: &str) -> String {
    format!(
        "<project>{content}<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>{surefire}</configuration></plugin></plugins></build></project>"
    )
}

/// The names of the classes, and the notes.
fn found(build: (&str, &str), settings: TestSettings) -> (String, String) {
    let project = built("p/", "kinds/")
        .with(build.0, build.1)
        .with("p/src/test/java/Note.java", "");
    let suite = open(&project, settings).unwrap();
    let names = Vec::from_iter(suite.classes.iter().map(|it| &it.name["kinds.".len()..]));
    (names.join(" "), suite.notes.concat())
}

fn under_surefire(configuration: &str, settings: TestSettings) -> (String, String) {
    found(("p/pom.xml", &pom("", configuration)), settings)
}

#[test]
fn gradle_takes_every_class_with_a_test_however_it_came_by_it() {
    let script = "dependencies { testRuntimeOnly 'org.junit.vintage:junit-vintage-engine:5.11.0' }\ntest { useJUnitPlatform() }";
    assert_eq!(
        found(("p/build.gradle", script), TestSettings::default()).0,
        "Everything Heir Marked OldTest Outer Outer$StaticTest Quick"
    );
}

#[test]
fn the_builds_patterns_choose_and_the_users_go_over_them() {
    let excluding = "<excludes><exclude>Old*</exclude></excludes>";
    let (names, notes) = under_surefire(excluding, TestSettings::default());
    assert_eq!(names, "Outer$InnerTest Outer$StaticTest");
    assert_mentions(&notes, "kinds.OldTest");
    let with = |includes, excludes, follows_build| {
        let settings = TestSettings {
            includes: texts(includes),
            excludes: texts(excludes),
            follows_build,
            ..TestSettings::default()
        };
        under_surefire(excluding, settings).0
    };
    assert_eq!(with(&["O*"], &[], true), "Outer");
    assert_eq!(with(&[], &["*Inner*"], true), "Outer$StaticTest");
    assert_eq!(with(&[], &[], false), "OldTest");
}

#[test]
fn the_members_of_an_included_suite_run_on_their_own() {
    let including = "<includes><include>Everything</include></includes>";
    assert_eq!(
        under_surefire(including, TestSettings::default()).0,
        "Everything OldTest"
    );
    let filtering = "<includes><include>Quick</include></includes>";
    assert_eq!(
        under_surefire(filtering, TestSettings::default()).0,
        "Quick"
    );
}

#[test]
fn junit_4_is_left_out_and_named_where_the_build_has_no_engine_for_it() {
    let jupiter = "<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId></dependency></dependencies>";
    let including = |names: &str| {
        pom(
            jupiter,
            &format!("<includes><include>{names}</include></includes>"),
        )
    };
    let (names, notes) = found(
        ("p/pom.xml", &including("OldTest, Heir")),
        TestSettings::default(),
    );
    assert_eq!(names, "Heir");
    assert_mentions(&notes, "tests for JUnit 4: kinds.OldTest");
    assert_eq!(
        found(
            ("p/pom.xml", &including("OldTest")),
            TestSettings::default()
        )
        .0,
        "OldTest"
    );
}

#[test]
fn each_module_has_its_own_surroundings_services_and_class_path() {
    let surefire = "<argLine>-Duser.language=de -Duser.timezone=Europe/Paris</argLine><excludedGroups>slow</excludedGroups>
        <workingDirectory>target/work</workingDirectory>";
    let needs =
        "<dependencies><dependency><artifactId>texts</artifactId></dependency></dependencies>";
    let modules = ["one", "texts", "skipped"]
        .map(|it| format!("<module>{it}</module>"))
        .concat();
    let project = built("p/one/", "sees/")
        .with_tree("", &built("p/skipped/", "kinds/"))
        .with(
            "p/pom.xml",
            format!("<project><modules>{modules}</modules></project>"),
        )
        .with("p/one/pom.xml", pom(needs, surefire))
        .with(
            "p/one/src/main/java/module-info.java",
            "module one { provides java.lang.Runnable with app.Chore; }",
        )
        .with("p/one/src/main/resources/aside.txt", "")
        .with("p/one/src/main/resources/copied.txt", "")
        .with("p/one/target/classes/copied.txt", "")
        .with(
            "p/texts/pom.xml",
            "<project><artifactId>texts</artifactId></project>",
        )
        .with("p/texts/src/main/resources/hello.txt", "hello")
        .with("p/skipped/pom.xml", pom("", "<skipTests>true</skipTests>"))
        .with("p/skipped/target/classes/aside.txt", "");
    let settings = TestSettings {
        time_zone: "Asia/Tokyo".to_owned(),
        ..TestSettings::default()
    };
    let run = run(&project, settings);
    assert_eq!(
        run.outcomes(""),
        ["classPath", "folder", "locale", "services"]
            .map(|it| format!("sees.SurroundingsTest#{it}: passed"))
    );
    assert_mentions(&run.notes.concat(), "skips the tests of skipped");
    assert_mentions(&run.notes.concat(), "tagged slow");
}

#[test]
fn a_test_that_its_runner_describes_by_a_title_belongs_to_its_class() {
    assert_eq!(
        run(&built("p/", "titled/"), TestSettings::default()).outcomes("titled."),
        ["StoryTest#Given a till in Scenario: a sale: passed"]
    );
}
