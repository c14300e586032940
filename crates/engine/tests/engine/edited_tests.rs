//! Edits to tests, compiled on the virtual machine, and campaigns that go on after them.

use jarlab_engine::editing::{Applied, Choice, Edits, Original, TestFile, download};
use jarlab_engine::mutating::Excerpts;
use jarlab_engine::testing::{TestSettings, open_suite};
use jarlab_fixtures::Files;

use crate::desk::{Desk, FILES, SOURCES, built, exports, judge, judged, killed};
use crate::file;
use crate::kept_results::table;

type Step = (&'static str, fn(&mut Desk), std::cmp::Ordering);

/// Each with what it does to the number of kills.
const STEPS: [Step; 7] = {
    use std::cmp::Ordering::{Equal, Greater, Less};
    [
        (
            "a test that kills, and one that fails",
            |desk| {
                desk.replace("MeterTest.java", "// More", "@Test public void resets() { meter.add(3); meter.reset(); assertEquals(0, meter.total()); assertEquals(3, meter.peak()); } @Test public void fails() { assertEquals(-1, meter.peak()); }")
            },
            Greater,
        ),
        (
            "a weaker test, whose kills another class partly takes over",
            |desk| {
                desk.revert("MeterTest.java");
                desk.replace(
                    "MeterTest.java",
                    "assertEquals(",
                    "java.util.Objects.equals(",
                )
            },
            Less,
        ),
        (
            "a constant that another class has a copy of",
            |desk| desk.replace("Amounts.java", "LARGE = 11", "LARGE = 4"),
            Less,
        ),
        (
            "a superclass",
            |desk| {
                desk.replace("MeterCase.java", "// More", "@org.junit.Test public void isEmpty() { org.junit.Assert.assertEquals(10, meter.room()); }")
            },
            Greater,
        ),
        (
            "a new class",
            |desk| {
                let Original { file, text, .. } = desk.open(Choice::New("gauge.Meter".to_owned()));
                desk.edits.set_draft(&file, Some(text));
                desk.replace(
                    "MeterMoreTest.java",
                    "// Run",
                    "assertEquals(\"0 of 7\", new Meter(7) {}.toString()); //",
                )
            },
            Greater,
        ),
        (
            "a comment",
            |desk| desk.replace("MeterMoreTest.java", "gives.", "gives!"),
            Equal,
        ),
        (
            "reverting a class and a constant",
            |desk| {
                ["MeterMoreTest.java", "MeterTest.java", "Amounts.java"]
                    .into_iter()
                    .for_each(|it| desk.revert(it))
            },
            Greater,
        ),
    ]
};

#[test]
fn after_each_edit_the_results_are_those_of_a_whole_run_on_the_rebuilt_project() {
    let (mut desk, mut warm) = (Desk::new(), judge(&FILES));
    let excerpts = Excerpts::of(&warm.catalogue);
    let mut kills = killed(&judged(&mut warm, true));
    for (title, edit, trend) in STEPS {
        edit(&mut desk);
        desk.compile().unwrap();
        desk.edits = Edits::read(desk.edits.to_json().as_bytes()).unwrap();
        let files = desk.edits.applied.over(FILES.clone());
        warm.renew(open_suite(&files, &Default::default(), TestSettings::default()).unwrap());
        let edited = judged(&mut warm, true);
        let rebuilt = judged(&mut judge(&built(&desk.sources())), true);
        assert_eq!(table(&edited), table(&rebuilt), "{title}");
        assert_eq!(
            exports(&edited, &excerpts),
            exports(&rebuilt, &excerpts),
            "{title}"
        );
        assert_eq!(killed(&edited).cmp(&kills), trend, "{title}");
        kills = killed(&edited);
    }
}

#[test]
fn an_edit_that_cannot_count_is_rejected_with_its_cause() {
    let mut desk = Desk::new();
    for (name, old, new, place, cause) in [
        (
            "MeterTest.java",
            "// More",
            "int a = b;",
            "MeterTest.java:17",
            "cannot find symbol",
        ),
        (
            "Amounts.java",
            "LARGE",
            "HUGE",
            "LimitTest.java:10",
            "cannot find symbol",
        ),
        (
            "Amounts.java",
            "package gauge;",
            "package other;",
            "Amounts.java:0",
            "declare the class gauge.Amounts",
        ),
        (
            "Amounts.java",
            "package gauge;",
            "package gauge; class Meter {}",
            "Amounts.java:0",
            "has a class gauge.Meter already",
        ),
    ] {
        desk.replace(name, old, new);
        let error = desk.compile().unwrap_err().0.remove(0);
        let found = format!("{}:{}", error.place, error.line);
        assert!(
            found.ends_with(place) && error.message.contains(cause),
            "{error:?}"
        );
        desk.revert(name);
    }
    desk.compile().unwrap();
    assert!(desk.edits.is_empty());

    for name in ["Amounts.java", "MeterCase.java"] {
        desk.replace(name, "\n}", "\n} class Stub {}");
        assert_eq!(desk.compile().is_ok(), name == "Amounts.java");
    }
}

#[test]
fn a_constant_reaches_a_user_whose_class_file_does_not_name_its_class() {
    let mut desk = Desk::new();
    desk.replace("IdleTest.java", "@Test", "@Test(timeout = Amounts.LARGE)");
    desk.compile().unwrap();
    let before = desk.stamps();
    desk.replace("Amounts.java", "LARGE = 11", "LARGE = 12");
    desk.compile().unwrap();
    assert!(
        before
            .differences(&desk.stamps())
            .classes
            .contains("gauge.IdleTest")
    );
}

#[test]
fn a_constant_cannot_change_under_a_user_that_has_no_source() {
    let mut files = FILES.clone();
    files.retain(|it| !it.path.ends_with("LimitTest.java"));
    let mut desk = Desk::on(files);
    desk.replace("Amounts.java", "LARGE = 11", "LARGE = 11, SMALL = 1");
    desk.compile().unwrap();
    desk.replace("Amounts.java", "LARGE = 11", "LARGE = 12");
    let message = desk.compile().unwrap_err().0.remove(0).message;
    assert!(
        message.starts_with("gauge.LimitTest may hold a copy of the constant LARGE"),
        "{message}"
    );
}

#[test]
fn an_edit_affects_the_tests_that_may_find_its_class_by_a_computed_name() {
    let finder = "package gauge; public class FinderTest { @org.junit.Test public void finds() throws Exception { Class.forName(\"gauge.\".concat(\"Amounts\")); } }";
    let sources = (SOURCES.clone())
        .with("src/test/java/gauge/FinderTest.java", finder)
        .with(
            "src/test/java/gauge/Plugin.java",
            "package gauge; class Plugin { int size = 1; }",
        );
    let mut desk = Desk::on(built(&sources));
    desk.replace("Amounts.java", "11", "12");
    desk.compile().unwrap();
    let affected = desk.stamps().differences(&Default::default());
    assert!(affected.contains("gauge.FinderTest") && !affected.contains("gauge.IdleTest"));

    desk.replace("Plugin.java", "1", "2");
    desk.compile().unwrap();
    assert!(desk.stamps().differences(&Default::default()).is_everything);
}

#[test]
fn a_draft_follows_its_own_module_and_knows_when_its_file_has_changed() {
    let mut desk = Desk::new();
    let original = desk.open(Choice::File(desk.file("Amounts.java")));
    desk.edits.set_origin(&original);
    desk.replace("Amounts.java", "11", "12");
    assert_eq!(desk.edits.outdated(&desk.compiler.inventory.digests()), []);

    let modules = ["next/meter", "next/other"].map(|module| TestFile {
        place: format!("{module}/src/test/java/gauge/Amounts.java"),
        ..original.file.clone()
    });
    desk.edits.relocate(&modules);
    let digests = [(modules[0].place.clone(), "another text's".to_owned())].into();
    assert_eq!(desk.edits.outdated(&digests), modules[..1]);
}

#[test]
fn a_mutant_opens_the_class_that_reaches_it_or_else_a_new_one() {
    let desk = Desk::new();
    let open = |class: &str, reaching: &[&str]| {
        let reaching = reaching.iter().map(|it| format!("gauge.{it}")).collect();
        let class = class.to_owned();
        desk.open(Choice::ForMutant { class, reaching })
    };
    for (reaching, name) in [
        (
            &["LimitTest", "LimitTest", "MeterTest$Inner"][..],
            "MeterTest.java",
        ),
        (
            &["LimitTest", "NoSourceTest", "NoSourceTest"],
            "LimitTest.java",
        ),
        (&[], "MeterTest.java"),
    ] {
        assert_eq!(open("gauge.Meter$Part", reaching).file.name(), name);
    }
    let new = open("dial.Needle", &["NoSourceTest"]);
    assert_eq!(new.file.place, "meter/src/test/java/dial/NeedleTest.java");
    for part in [
        "package dial;",
        "import org.junit.Test;",
        "public class NeedleTest {",
    ] {
        assert!(new.is_new && new.text.contains(part), "{}", new.text);
    }
}

#[test]
fn edits_come_along_to_other_files_as_text_and_download_at_their_paths() {
    let mut desk = Desk::new();
    desk.replace("Amounts.java", "11", "12");
    let one = download(&desk.edits.drafts, &desk.compiler.inventory).unwrap();
    assert_eq!(
        (one.name.as_str(), &one.bytes[..]),
        ("Amounts.java", desk.edits.drafts[0].text.as_bytes())
    );

    let mut moved = desk
        .edits
        .clone()
        .for_files("another build", &Default::default());
    let file = TestFile {
        place: "meter-2.zip!/src/test/java/gauge/Amounts.java".to_owned(),
        ..desk.file("Amounts.java")
    };
    moved.relocate(std::slice::from_ref(&file));
    assert_eq!((moved.files(), moved.is_applied()), (vec![file], false));
    assert_eq!(moved.applied, Applied::default());

    desk.replace("MeterTest.java", "// More", "");
    let both = [moved.drafts[0].clone(), desk.edits.drafts[1].clone()];
    let zip = download(&both, &desk.compiler.inventory).unwrap().bytes;
    let zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
    let names = Vec::from_iter(zip.file_names().map(|it| it.unwrap().to_string()));
    assert_eq!(
        names,
        [
            "src/test/java/gauge/Amounts.java",
            "meter/src/test/java/gauge/MeterTest.java"
        ]
    );
}

#[test]
fn an_edited_test_gets_the_bundled_libraries_and_the_projects_processors() {
    let tool = Files::fixture("processor");
    let tool = (tool.compile(&[])).with_tree("", &tool.within("src/main/resources/"));
    let mut desk = Desk::on([&FILES[..], &[file("meter/lib/tool.jar", tool.zip())]].concat());
    let members = "@lombok.Getter int size = 1; Object matcher = org.mockito.Mockito.eq(MeterTestFields.names() + getSize());";
    desk.replace(
        "MeterTest.java",
        "public class MeterTest extends MeterCase {",
        &format!("@tool.Described public class MeterTest extends MeterCase {{ {members}"),
    );
    desk.compile().unwrap();
    let applied = desk.edits.applied.to_json();
    assert!(applied.contains("gauge/MeterTestFields.class"));
}
