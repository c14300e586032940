//! Edits to tests, compiled on the virtual machine, and campaigns that go on after them.

use std::sync::LazyLock;

use jarlab_engine::InputFile;
use jarlab_engine::editing::{
    Applied, Choice, Compiler, CompilerEvent, Draft, Edits, Original, Rejection, Stamps, TestFile,
    download,
};
use jarlab_engine::keeping::{Marks, Verdicts};
use jarlab_engine::mutating::{
    Campaign, Excerpts, Family, Judge, MutantSettings, MutationExport, Report, RunSettings, Task,
    Verdict, open_judge,
};
use jarlab_engine::testing::{Packs, TestSettings, open_suite};
use jarlab_fixtures::{Files, bundled_jars, runtime_pack};

use crate::file;
use crate::judging::judge_all;
use crate::kept_results::{table, written};

static SOURCES: LazyLock<Files> = LazyLock::new(|| Files::fixture("editing"));

/// As Maven leaves it.
fn built(sources: &Files) -> Vec<InputFile> {
    let jars = bundled_jars(&["junit4", "runner"]);
    let classes = sources.clone().with_tree("", &jars).compile(&["-g"]);
    let is_application = |path: &str| path.ends_with("/Meter.class");
    let tree = Files::new()
        .with_tree("meter/", sources)
        .with_tree("meter/target/classes/", &classes.only(is_application))
        .with_tree(
            "meter/target/test-classes/",
            &classes.only(|it| !is_application(it)),
        );
    Vec::from_iter(tree.0.into_iter().map(|(path, bytes)| file(&path, bytes)))
}

static FILES: LazyLock<Vec<InputFile>> = LazyLock::new(|| built(&SOURCES));

fn judge(files: &[InputFile]) -> Judge {
    let mutants = MutantSettings {
        operators: Family::ALL.iter().flat_map(|it| it.operators()).collect(),
        ..MutantSettings::default()
    };
    let tests = TestSettings::default();
    open_judge(
        files,
        &Default::default(),
        &mutants,
        tests,
        Packs::default(),
    )
    .unwrap()
}

fn judged(judge: &mut Judge, matrix: bool) -> Campaign {
    let settings = RunSettings {
        matrix,
        ..RunSettings::default()
    };
    let mut campaign = Campaign::new(judge.plan(), settings);
    judge_all(&mut campaign, judge, |_| {});
    campaign
}

struct Desk {
    compiler: Compiler,
    edits: Edits,
}

impl Desk {
    fn new() -> Desk {
        Desk {
            compiler: Compiler::open(FILES.clone(), Default::default(), Packs::default()).unwrap(),
            edits: Edits::default(),
        }
    }

    fn open(&self, choice: Choice) -> Original {
        let inventory = &self.compiler.inventory;
        inventory.choose(choice, &self.edits.files()).unwrap()
    }

    fn file(&self, name: &str) -> TestFile {
        let mut files = (self.compiler.inventory.files().into_iter()).chain(self.edits.files());
        files.find(|it| it.name() == name).unwrap()
    }

    fn replace(&mut self, name: &str, old: &str, new: &str) {
        let Original { file, text, .. } = self.open(Choice::File(self.file(name)));
        let text = self.edits.draft(&file).unwrap_or(&text);
        assert!(text.contains(old), "{text}");
        self.edits.set_draft(&file, Some(text.replace(old, new)));
    }

    fn revert(&mut self, name: &str) {
        self.edits.set_draft(&self.file(name), None);
    }

    fn compile(&mut self) -> Result<(), Rejection> {
        let Edits {
            drafts, applied, ..
        } = self.edits.clone();
        self.compiler.start(drafts, applied);
        loop {
            match self.compiler.advance().unwrap() {
                CompilerEvent::Working => {}
                CompilerEvent::NeedsPacks(names) => (names.iter())
                    .for_each(|name| self.compiler.supply(file(name, runtime_pack(name)))),
                CompilerEvent::Done(outcome) => return outcome.map(|it| self.edits.applied = it),
            }
        }
    }

    fn stamps(&self) -> Stamps {
        self.edits.applied.stamps(&Default::default())
    }

    /// What the user would have after copying the edits into the project.
    fn sources(&self) -> Files {
        let path = |draft: &Draft| draft.file.place.strip_prefix("meter/").unwrap().to_owned();
        let drafts = self.edits.drafts.iter();
        let others = SOURCES.only(|it| drafts.clone().all(|draft| path(draft) != it));
        drafts.fold(others, |files, draft| files.with(&path(draft), &draft.text))
    }
}

fn exports(campaign: &Campaign, excerpts: &Excerpts) -> [String; 3] {
    let export = |format: MutationExport| format.write(campaign, excerpts);
    MutationExport::ALL.map(|it| String::from_utf8(export(it)).unwrap())
}

fn killed(campaign: &Campaign) -> usize {
    campaign.tally(campaign.plan.list.ids()).killed()
}

/// Gives the test classes that it surveyed before the survivors had their verdicts.
fn run_vanguard(campaign: &mut Campaign, judge: &mut Judge) -> Vec<String> {
    let mut surveyed = Vec::new();
    loop {
        campaign.take_up_recollection();
        if !campaign.awaits_edited_tests() {
            return surveyed;
        }
        let task = campaign.next_task(0).unwrap();
        if let Task::Survey(class) = task {
            surveyed.push(campaign.plan.classes[class].name.replace("gauge.", ""));
        }
        judge.start(task);
        while let Some(report) = judge.advance() {
            match report {
                Report::NeedsPacks(names) => {
                    (names.iter()).for_each(|name| judge.supply(name, runtime_pack(name).into()))
                }
                report => campaign.add(0, report),
            }
        }
    }
}

type Step = (
    &'static str,
    fn(&mut Desk),
    &'static [&'static str],
    std::cmp::Ordering,
);

/// Each with the classes that it affects, and what it does to the number of kills.
const STEPS: [Step; 7] = {
    use std::cmp::Ordering::{Equal, Greater, Less};
    [
        (
            "a test that kills, and one that fails",
            |desk| {
                desk.replace("MeterTest.java", "// More", "@Test public void resets() { meter.add(3); meter.reset(); assertEquals(0, meter.total()); assertEquals(3, meter.peak()); } @Test public void fails() { assertEquals(-1, meter.peak()); }")
            },
            &["MeterTest"],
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
            &["MeterTest"],
            Less,
        ),
        (
            "a constant that another class has a copy of",
            |desk| desk.replace("Amounts.java", "LARGE = 11", "LARGE = 4"),
            &["LimitTest"],
            Less,
        ),
        (
            "a superclass",
            |desk| {
                desk.replace("MeterCase.java", "// More", "@org.junit.Test public void isEmpty() { org.junit.Assert.assertEquals(10, meter.room()); }")
            },
            &["LimitTest", "MeterTest"],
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
            &["MeterMoreTest"],
            Greater,
        ),
        (
            "a comment",
            |desk| desk.replace("MeterMoreTest.java", "gives.", "gives!"),
            &[],
            Equal,
        ),
        (
            "reverting a class and a constant",
            |desk| {
                ["MeterMoreTest.java", "MeterTest.java", "Amounts.java"]
                    .into_iter()
                    .for_each(|it| desk.revert(it))
            },
            &["LimitTest", "MeterTest"],
            Greater,
        ),
    ]
};

#[test]
fn after_each_edit_the_results_are_those_of_a_whole_run_on_the_rebuilt_project() {
    let (mut desk, mut warm) = (Desk::new(), judge(&FILES));
    let excerpts = Excerpts::of(&warm.catalogue);
    let mut campaigns = [false, true].map(|matrix| judged(&mut warm, matrix));
    for (index, (title, edit, classes, trend)) in STEPS.into_iter().enumerate() {
        let before = desk.stamps();
        edit(&mut desk);
        desk.compile().unwrap();
        desk.edits = Edits::read(desk.edits.to_json().as_bytes()).unwrap();
        let files = desk.edits.applied.over(FILES.clone());
        warm.renew(open_suite(&files, &Default::default(), TestSettings::default()).unwrap());
        let mut fresh = judge(&built(&desk.sources()));
        for campaign in &mut campaigns {
            let (matrix, kills) = (campaign.settings.matrix, killed(campaign));
            let survivors = Vec::from_iter(
                campaign
                    .plan
                    .list
                    .ids()
                    .filter(|&id| campaign.survival(id).is_some()),
            );
            let whole = judged(&mut fresh, matrix);
            // Every other time, as after a reload.
            if index % 2 == usize::from(matrix) {
                let kept = Verdicts::read(written(campaign).as_bytes()).unwrap();
                *campaign = kept.review(warm.plan().list, &Marks::new());
            }
            campaign.forget(
                &desk
                    .edits
                    .applied
                    .affected_since(&before, &Default::default()),
            );
            campaign.go_on(warm.plan());
            assert_eq!(run_vanguard(campaign, &mut warm), classes, "{title}");
            let is_alive = |it: Verdict| matches!(it, Verdict::Survived | Verdict::NotCovered);
            for id in whole.plan.list.ids() {
                let [early, last] = [&*campaign, &whole].map(|it| it.verdict(id).map(is_alive));
                let is_due = survivors.contains(&id) && last == Some(false);
                assert!(early == last || early.is_none() && !is_due, "{title}");
            }
            let kept = Verdicts::read(written(campaign).as_bytes()).unwrap();
            let mut resumed = kept.campaign(warm.plan(), &Marks::new());
            for it in [&mut *campaign, &mut resumed] {
                judge_all(it, &mut warm, |_| {});
                assert!(it.has_judged_all());
                assert_eq!(table(it), table(&whole), "{title}");
                assert_eq!(
                    exports(it, &excerpts),
                    exports(&whole, &excerpts),
                    "{title}"
                );
            }
            assert_eq!(killed(campaign).cmp(&kills), trend, "{title}");
        }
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

    let mut moved = desk.edits.clone().for_files("another build");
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
