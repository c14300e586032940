//! A project that was built once, and then edited.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use jarlab_fixtures::bundled_jars;
use jarlab_javac::Failure;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::*;

const RATES: &str = "p/src/main/java/shop/Rates.java";
const TILL: &str = "p/src/main/java/shop/Till.java";
const SIGN: &str = "p/src/main/java/shop/Sign.java";
const TILL_TEST: &str = "p/src/test/java/shop/TillTest.java";
const SIGN_TEST: &str = "p/src/test/java/shop/SignTest.java";

/// In milliseconds.
pub const WRITTEN: i64 = 1_700_000_000_001;
pub const BUILT: i64 = WRITTEN + 60_000;
pub const EDITED: i64 = BUILT + 60_000;

static SOURCES: LazyLock<Files> = LazyLock::new(|| {
    files(&[
        (
            RATES,
            "package shop;\nclass Rates {\n  static final String COIN = \"guilder\";\n  static int tax() { return 1; }\n}",
        ),
        (
            TILL,
            "package shop;\nclass Till {\n  static final String LABEL = \"in \" + Rates.COIN;\n  int tax() { return Rates.tax(); }\n}",
        ),
        (
            SIGN,
            "package shop;\nclass Sign {\n  class Post {}\n  String text() { return \"open\"; }\n}",
        ),
        (
            TILL_TEST,
            "package shop;\nimport org.junit.Test;\nclass TillTest {\n  @Test void labels() { Till.LABEL.length(); }\n}",
        ),
        (
            SIGN_TEST,
            "package shop;\nimport org.junit.Test;\nclass SignTest {\n  @Test void reads() { new Sign().text(); }\n}",
        ),
    ])
});
static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    SOURCES
        .clone()
        .with_tree("", &bundled_jars(&["junit4"]))
        .compile(&[])
});

#[derive(Clone)]
pub struct Project(pub Vec<InputFile>);

impl Project {
    fn built() -> Project {
        let outputs = Files::new()
            .with_tree(
                "p/target/classes/",
                &CLASSES.only(|it| !it.contains("Test")),
            )
            .with_tree(
                "p/target/test-classes/",
                &CLASSES.only(|it| it.contains("Test")),
            );
        Project(Vec::new())
            .with_all(&SOURCES, WRITTEN)
            .with_all(&outputs, BUILT)
    }

    pub fn with_all(mut self, files: &Files, time: i64) -> Project {
        for file in inputs(files) {
            self = self.without(&file.path);
            self.0.push(InputFile {
                modified: Some(time),
                ..file
            });
        }
        self
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>, time: i64) -> Project {
        self.with_all(&Files::new().with(path, content), time)
    }

    pub fn without(mut self, path: &str) -> Project {
        self.0.retain(|it| it.path != path);
        self
    }

    fn edit(self, path: &str, old: &str, new: &str) -> Project {
        self.with(path, edited(path, old, new), EDITED)
    }

    /// As after `cp -r`.
    fn copied(mut self) -> Project {
        for (file, delay) in self.0.iter_mut().zip(0..) {
            file.modified = Some(EDITED + 100 * delay);
        }
        self
    }

    fn zipped(&self) -> Project {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.0 {
            let minute = (file.modified.unwrap() - WRITTEN) / 60_000;
            let time = DateTime::from_date_and_time(2025, 3, 1, 9, minute as u8, 0).unwrap();
            zip.start_file(
                &file.path,
                SimpleFileOptions::default().last_modified_time(time),
            )
            .unwrap();
            zip.write_all(&file.bytes).unwrap();
        }
        Project(Vec::new()).with("p.zip", zip.finish().unwrap().into_inner(), EDITED)
    }

    /// The names of the sources that are compiled at first. `None` if the files open as they are.
    pub fn plan(&self) -> Option<Vec<String>> {
        let plan = Plan::of(&Program::open(&self.0).unwrap())?;
        let mut names: Vec<_> = plan
            .sources()
            .map(|it| it.rsplit('/').next().unwrap().replace(".java", ""))
            .collect();
        names.sort();
        Some(names)
    }

    pub fn build(self) -> (Option<Program>, Report) {
        build_inputs(self.0)
    }
}

fn edited(path: &str, old: &str, new: &str) -> String {
    str::from_utf8(SOURCES.get(path)).unwrap().replace(old, new)
}

/// Whether the file that the tests find at the end of this path holds the text. `None` if they find none.
pub fn holds(program: &Program, path: &str, text: &str) -> Option<bool> {
    let (_, file) = program
        .deploy()
        .files
        .into_iter()
        .find(|it| it.0.ends_with(path))?;
    Some(String::from_utf8_lossy(&file.read().unwrap()).contains(text))
}

#[test]
fn times_choose_the_sources_in_a_folder_and_in_a_zip() {
    let edited = Project::built()
        .edit(SIGN, "open", "shut")
        .edit(TILL_TEST, "length", "trim");
    for pack in [Project::clone, Project::zipped] {
        assert_eq!(pack(&Project::built()).plan(), None);
        assert_eq!(pack(&edited).plan().unwrap(), ["Sign", "TillTest"]);
        assert_eq!(
            pack(&edited.clone().copied()).plan().unwrap(),
            ["Rates", "Sign", "SignTest", "Till", "TillTest"]
        );
    }
}

#[test]
fn lines_that_do_not_fit_give_an_old_source_away() {
    let restored = Project::built().with(
        SIGN,
        edited(SIGN, "  String", "  // As it was.\n  String"),
        WRITTEN,
    );
    assert_eq!(restored.plan().unwrap(), ["Sign"]);
}

#[test]
fn a_test_that_was_not_built_with_a_new_constant_is_compiled() {
    let till = "p/target/classes/shop/Till.class";
    let project = Project::built().edit(TILL, "in ", "of ").with(
        till,
        CLASSES.get("shop/Till.class"),
        EDITED + 5000,
    );
    assert_eq!(project.plan().unwrap(), ["TillTest"]);
}

#[test]
fn a_source_that_the_build_generated_is_as_current_as_its_class() {
    let generated = "p/target/generated-sources/annotations/shop/Sign.java";
    let project = Project::built()
        .without(SIGN)
        .with(generated, SOURCES.get(SIGN), BUILT);
    assert_eq!(project.plan(), None);
}

#[test]
fn a_jar_of_sources_never_outdates_its_classes() {
    let sources = Files::new().with(
        "shop/Sign.java",
        edited(SIGN, "class Sign", "\n\nclass Sign"),
    );
    let jars = Project(Vec::new()).with("shop.jar", CLASSES.zip(), BUILT);
    assert_eq!(
        jars.with("shop-sources.jar", sources.zip(), EDITED).plan(),
        None
    );
}

#[test]
fn a_nested_class_that_is_deleted_goes_and_a_packed_copy_stays_ignored() {
    let packed = CLASSES.only(|it| !it.contains("Test")).zip();
    let project = Project::built().edit(
        SIGN,
        "class Post {}\n  String text() { return \"open",
        "\n  String text() { return \"shut",
    );
    let (program, report) = project.with("shop-copy.jar", packed, BUILT).build();
    assert_eq!((report.compiled, report.caveats()), (2, vec![]));
    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Application),
        ["shop/Rates", "shop/Sign", "shop/Till"]
    );
    assert_eq!(
        holds(&program, "target/classes/shop/Sign.class", "shut"),
        Some(true)
    );
    assert_eq!(holds(&program, "shop/Sign$Post.class", ""), None);
}

#[test]
fn an_edited_constant_reaches_every_class_that_holds_a_copy() {
    let (program, report) = Project::built()
        .edit(RATES, "guilder", "ducat")
        .zipped()
        .build();
    assert_eq!((report.compiled, report.failure), (3, None));
    assert_eq!(
        holds(
            &program.unwrap(),
            "target/test-classes/shop/TillTest.class",
            "in ducat"
        ),
        Some(true)
    );
}

#[test]
fn an_edit_that_breaks_the_application_refuses_it_even_in_a_copy() {
    let project = Project::built().edit(RATES, "tax", "duty");
    for project in [project.clone(), project.copied()] {
        let (program, report) = project.build();
        assert!(program.is_none());
        assert_eq!(
            (report.errors[0].place.as_str(), report.errors[0].line),
            (TILL, 4)
        );
    }
}

#[test]
fn an_edit_that_breaks_a_test_leaves_no_old_test() {
    let (program, report) = Project::built().edit(SIGN, "text", "words").build();
    assert_eq!(
        (report.failure, report.errors[0].place.as_str()),
        (Some(Failure::Tests), SIGN_TEST)
    );
    let program = program.unwrap();
    assert_eq!(classes(&program, Role::Tests), [""; 0]);
    assert_eq!(
        holds(&program, "target/classes/shop/Sign.class", "words"),
        Some(true)
    );
}

#[test]
fn what_only_its_own_build_can_compile_opens_unless_it_has_changed() {
    let (path, text) = ("p/src/main/kotlin/shop/Sign.kt", "package shop\nclass Sign");
    let others = Project::built().without(SIGN);
    assert_eq!(others.clone().with(path, text, WRITTEN).plan(), None);
    let (program, report) = others.clone().with(path, text, EDITED).build();
    assert!(
        program.is_none() && report.errors[0].message.contains("only Java"),
        "{report}"
    );
    let (program, report) = others.with(path, text, BUILT).build();
    assert!(
        program.is_some() && report.failure.is_none() && report.notes[0].contains(path),
        "{report}"
    );
}

#[test]
fn a_copy_that_lacks_a_library_keeps_its_classes_and_says_so() {
    let source = edited(SIGN_TEST, "import org", "import rare.Tool; import org");
    let (program, report) = Project::built().with(SIGN_TEST, source, BUILT).build();
    assert_eq!(
        classes(&program.unwrap(), Role::Tests),
        ["shop/SignTest", "shop/TillTest"]
    );
    assert!(
        report.failure.is_none() && report.notes[0].contains(SIGN_TEST),
        "{report}"
    );
}

#[test]
fn the_class_of_a_deleted_source_goes_unless_it_may_be_generated_or_handed_out() {
    let (program, _) = Project::built().without(SIGN_TEST).without(SIGN).build();
    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Application),
        ["shop/Rates", "shop/Till"]
    );
    assert_eq!(classes(&program, Role::Tests), ["shop/TillTest"]);

    let still_used = Project::built().without(RATES);
    let with_pom = |text: &str| still_used.clone().with("p/pom.xml", text, WRITTEN);
    assert_eq!(still_used.plan(), None);
    assert_eq!(
        with_pom("<project><artifactId>antlr4-maven-plugin</artifactId></project>").plan(),
        None
    );
    let (program, report) = with_pom("<project/>").build();
    assert!(
        program.is_none() && report.errors[0].place == TILL,
        "{report}"
    );
}

#[test]
fn an_edited_or_new_resource_is_copied_again_and_a_filtered_copy_stays() {
    let resource = |project: Project, name: &str, text: &str, time, copy: &str| {
        let project = project.with(&format!("p/src/main/resources/{name}"), text, time);
        project.with(&format!("p/target/classes/{name}"), copy, BUILT)
    };
    let fresh = resource(
        Project::built(),
        "version.txt",
        "@project.version@",
        WRITTEN,
        "1.2",
    );
    assert_eq!(fresh.plan(), None);
    let edited = resource(fresh, "hours.txt", "late", EDITED, "early").with(
        "p/src/main/resources/new.txt",
        "new",
        EDITED,
    );
    let program = edited.build().0.unwrap();
    for (name, text) in [
        ("version.txt", "1.2"),
        ("hours.txt", "late"),
        ("new.txt", "new"),
    ] {
        assert_eq!(
            holds(&program, &format!("target/classes/{name}"), text),
            Some(true),
            "{name}"
        );
    }
}

#[test]
fn a_source_picked_by_itself_replaces_its_namesake_however_old_it_is() {
    let unbuilt = Project(Vec::new()).with_all(&SOURCES.only(|it| it == SIGN), WRITTEN);
    let sources = Files::new().with("shop/Sign.java", SOURCES.get(SIGN));
    let jars = Project(Vec::new())
        .with(
            "shop.jar",
            CLASSES.only(|it| !it.contains("Test")).zip(),
            BUILT,
        )
        .with("shop-sources.jar", sources.zip(), BUILT);
    for project in [Project::built(), unbuilt.zipped(), jars] {
        let (program, report) = project
            .with("Sign.java", edited(SIGN, "open", "shut"), WRITTEN - 60_000)
            .build();
        assert_eq!((report.compiled, report.caveats()), (1, vec![]));
        let program = program.unwrap();
        assert_eq!(holds(&program, "/shop/Sign.class", "shut"), Some(true));
        let signs: Vec<_> = program
            .sources()
            .filter(|it| it.path().ends_with("Sign.java"))
            .collect();
        assert!(
            matches!(&signs[..], [it] if it.path().contains("shop/") && it.read().unwrap() == edited(SIGN, "open", "shut"))
        );
    }
}

#[test]
fn a_source_with_two_namesakes_is_refused() {
    let main = "class Main {}";
    let (program, report) = build(&files(&[
        ("p/one/Main.java", main),
        ("p/two/Main.java", main),
        ("Main.java", main),
    ]));
    assert!(program.is_none());
    assert!(
        report.errors[0]
            .message
            .contains("p/one/Main.java or p/two/Main.java"),
        "{report}"
    );
}

#[test]
fn ignored_sources_are_neither_compiled_nor_listed() {
    let mut program = open(&files(&[
        ("shop/A.java", "class A {}"),
        ("drafts/B.java", "broken"),
    ]));
    let drafts = program
        .parts()
        .iter()
        .position(|it| it.name == "drafts")
        .unwrap();
    program.set_role(PartId(drafts as u32), Role::Ignored);
    assert_eq!(
        Vec::from_iter(Plan::of(&program).unwrap().sources()),
        ["shop/A.java"]
    );
    assert_eq!(program.sources().count(), 1);
}
