//! The runner, on the suites in `tests/fixtures/junit`.

mod authorship;
mod builds;
mod bundled;
mod causes;
mod frameworks;
mod internals;
mod obstacles;
mod profiles;
mod projects;
mod settings;
mod testng;

use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars, runtime_pack};
use jarlab_program::{InputFile, Program};
use jarlab_runner::{
    Event, Packs, ProbeMap, Profile, Runner, Suite, SuiteError, TestResult, TestSettings,
};

static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    let jars = bundled_jars(&["junit4", "junit5", "runner"]);
    Files::fixture("junit")
        .with_tree("", &jars)
        .compile(&["-g"])
});

/// Starting JUnit takes a second, so most tests read this one run.
static JUPITER: LazyLock<SuiteRun> =
    LazyLock::new(|| run(&project("jupiter/"), Default::default()));

fn classes(folder: &str) -> Files {
    CLASSES.only(|path| path.starts_with(folder))
}

/// A built Maven project, with the tests of one package.
fn project(tests: &str) -> Files {
    Files::new()
        .with_tree("shop/target/classes/", &classes("app/"))
        .with_tree("shop/target/test-classes/", &classes(tests))
}

fn open(files: &Files, settings: TestSettings) -> Result<Suite, SuiteError> {
    let input = |(path, bytes): &(String, Vec<u8>)| InputFile::new(path.clone(), bytes.clone());
    let inputs: Vec<_> = files.0.iter().map(input).collect();
    Suite::new(&Program::open(&inputs).unwrap(), settings)
}

fn runner(files: &Files, settings: TestSettings) -> Runner {
    Runner::new(open(files, settings).unwrap(), Packs::default())
}

#[derive(Debug, PartialEq)]
struct ClassRun {
    tests: Vec<TestResult>,
    shared: Profile,
}

fn run_class(runner: &mut Runner, class: usize) -> ClassRun {
    let (mut tests, mut shared) = (Vec::new(), None);
    runner.start(class);
    while let Some(event) = runner.advance() {
        match event {
            Event::NeedsPacks(names) => names
                .iter()
                .for_each(|name| runner.supply(name, runtime_pack(name).into())),
            Event::Ended(test) => tests.push(*test),
            Event::ClassEnded(profile) => shared = Some(profile),
            Event::Refused(reason) => panic!("{reason}"),
            Event::Working | Event::Started(_) => {}
        }
    }
    let shared = shared.expect("the end of the class");
    ClassRun { tests, shared }
}

struct SuiteRun {
    classes: Vec<ClassRun>,
    probes: ProbeMap,
    notes: Vec<String>,
}

fn run(files: &Files, settings: TestSettings) -> SuiteRun {
    let mut runner = runner(files, settings);
    let classes = 0..runner.suite.classes.len();
    SuiteRun {
        classes: classes.map(|it| run_class(&mut runner, it)).collect(),
        probes: (*runner.suite.probes).clone(),
        notes: runner.suite.notes,
    }
}

impl SuiteRun {
    fn tests(&self) -> impl Iterator<Item = &TestResult> {
        self.classes.iter().flat_map(|class| &class.tests)
    }

    #[track_caller]
    fn test(&self, id: &str) -> &TestResult {
        let found = self.tests().find(|test| test.id.0 == id);
        found.unwrap_or_else(|| panic!("no {id} among {:#?}", self.outcomes("")))
    }

    /// `rest of the id: outcome` for each test whose id has the prefix, sorted.
    fn outcomes(&self, prefix: &str) -> Vec<String> {
        let line = |test: &TestResult| {
            let rest = test.id.0.strip_prefix(prefix)?;
            Some(format!("{rest}: {}", test.outcome.name()))
        };
        let mut lines: Vec<_> = self.tests().filter_map(line).collect();
        lines.sort();
        lines
    }
}

#[track_caller]
fn assert_mentions(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

fn texts(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
