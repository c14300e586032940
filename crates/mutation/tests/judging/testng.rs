//! Mutants under TestNG, on the classes in `tests/fixtures/testng`.

use jarlab_fixtures::fetched_jar;

use crate::*;

fn judge() -> Judge {
    let jars = ["org.testng:testng:6.9.10", "com.beust:jcommander:1.48"]
        .into_iter()
        .enumerate();
    let jars = Files(Vec::from_iter(jars.map(|(nth, it)| {
        (
            format!("library-{nth}.jar"),
            std::fs::read(fetched_jar(it)).unwrap(),
        )
    })));
    let sources = Files::fixture("testng").only(|it| it.starts_with("judged/"));
    let classes = sources.with_tree("", &jars).compile(&["-g"]);
    let input = |path: &str, bytes: Vec<u8>, role| InputFile {
        role: Some(role),
        ..InputFile::new(path, bytes)
    };
    let mut files = vec![
        input(
            "app.jar",
            classes.only(|it| !it.contains("Test")).zip(),
            Role::Application,
        ),
        input(
            "tests.jar",
            classes.only(|it| it.contains("Test")).zip(),
            Role::Tests,
        ),
    ];
    files.extend(
        jars.0
            .into_iter()
            .map(|(path, bytes)| input(&path, bytes, Role::Library)),
    );
    let program = Program::open(&files).unwrap();
    judge_for(
        &program,
        Family::Members.operators(),
        TestSettings::default(),
    )
}

#[test]
fn rows_set_ups_and_dependent_tests_kill_with_and_without_shortcuts() {
    let mut judges = [judge()];
    let [quick, plain] = [true, false].map(|shortcuts| {
        let mut campaign = Campaign::new(
            judges[0].plan(),
            RunSettings {
                shortcuts,
                ..MATRIX
            },
        );
        finish(&mut campaign, &mut judges);
        campaign
    });
    // The test that depends on this row is skipped, and so is no killer.
    assert_eq!(
        killers(&quick, "Till.count items"),
        ["TillTest#counts(int)[2]"]
    );
    assert_eq!(killers(&quick, "Till.total cents"), ["TillTest#totals"]);
    // It passes the test that reaches it.
    assert_eq!(killers(&quick, "Till.pay cents"), ["TillTest#totals"]);
    assert_eq!(killers(&quick, "Till.isEmpty items"), ["CheckedTest#runs"]);
    assert_eq!(table(&quick), table(&plain));
}
