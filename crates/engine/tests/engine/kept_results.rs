//! Results as a project keeps them: the fixture of each format, and what this release writes.

use std::sync::LazyLock;

use jarlab_engine::InputFile;
use jarlab_engine::keeping::{
    CHANGES, Changes, Conditions, FORMAT, KeptError, Mark, Marks, ProjectFile, TESTS, TestRun,
    TestRunWriter, VERDICTS, Verdicts, VerdictsWriter,
};
use jarlab_engine::mutating::{
    Excerpts, Judge, MutantList, MutantSettings, MutationExport, MutationResults, RunSettings,
    Verdict, open_catalogue, open_judge,
};
use jarlab_engine::selecting::{Budget, profiles_of};
use jarlab_engine::testing::{Packs, TestReport, describe_coverage};
use jarlab_engine::wording::{change, place};
use jarlab_fixtures::{Files, kept_project};

use crate::file;
use crate::judging::judge_all;

pub static FIRST: LazyLock<Files> = LazyLock::new(|| kept_project(1));

pub fn first() -> ProjectFile {
    ProjectFile::read(&file("tank.jarlab", FIRST.zip())).unwrap()
}

fn list(files: &[InputFile], settings: &MutantSettings) -> MutantList {
    open_catalogue(files, &Default::default(), settings)
        .unwrap()
        .list
}

pub fn table(campaign: &MutationResults) -> Vec<String> {
    let list = &campaign.list;
    let row = |id| {
        let verdict = campaign.verdict(id).map_or("not judged", Verdict::name);
        let killer = campaign
            .kills(id)
            .first()
            .map(|it| campaign.test(it.test).id.to_string());
        let survival = campaign
            .survival(id)
            .map(|it| serde_json::to_string(&it).unwrap());
        let why = killer.or(survival).unwrap_or_default();
        format!("{} {}: {verdict}. {why}", place(list, id), change(list, id))
    };
    list.ids().map(row).collect()
}

const VERDICTS_OF_FIRST: [&str; 9] = [
    "Tank.<init>:9 limit → level: killed. depot.RoomTest#hasRoomUntilFilled",
    "Tank.fill:13 level → limit: killed. depot.FillTest#fillsUp",
    "Tank.fill:13 limit → level: killed. depot.FillTest#fillsUp",
    "Tank.fill:14 level → limit: timeout. depot.FillTest#fillsUp",
    r#"Tank.isFull:19 level → limit: equivalent. "SameValues""#,
    r#"Tank.isFull:19 limit → level: survived. "SameValues""#,
    r#"Tank.room:23 limit → level: survived. {"Unnoticed":{"test":2,"example":{"Read":{"original":"5","replacement":"0"}}}}"#,
    r#"Tank.room:23 level → limit: survived. {"Unnoticed":{"test":2,"example":{"Read":{"original":"0","replacement":"5"}}}}"#,
    r#"Tank.drain:27 level → limit: not covered. "NeverReached""#,
];

/// Those of a new run. The mutant that was kept as a timeout ends when its counter wraps around, as it does on HotSpot.
#[test]
fn there_is_a_fixture_of_every_format() {
    assert_eq!(
        FORMAT, 1,
        "keep a project of the new format, and test it as the first is"
    );
}

#[test]
fn format_1_opens_whole() {
    let project = first();
    let (choices, document) = (&project.choices, |name: &str| &project.documents[name]);
    assert_eq!(
        (&*choices.tests.locale, &*choices.tests.properties["size"]),
        ("de-DE", "large")
    );
    assert_eq!(choices.selection.budget, Budget::Count(1));
    assert!(choices.order.keep_nested && choices.order.rules.tested.contains("depot.Tank"));

    let results = TestRun::read(document(TESTS)).unwrap().results;
    assert_eq!(results.summary(), "3 tests: 1 failed, 2 passed");
    assert_eq!(
        describe_coverage(results.coverage()),
        "66.6% of methods, 88.8% of lines, 75% of branches"
    );
    assert_eq!(profiles_of(&results).tests.len(), 3);

    let verdicts = Verdicts::read(document(VERDICTS)).unwrap();
    let campaign = verdicts.review(list(&project.inputs(), &choices.mutants), &choices.marks);
    assert_eq!(table(&campaign), VERDICTS_OF_FIRST);
    assert!(campaign.has_judged_all());

    let changes = Changes::read(document(CHANGES)).unwrap();
    assert_eq!(
        changes.describe(&campaign, &choices.mutants),
        [
            "The adequacy went from 66.6% to 50%.",
            "No longer one cycle: Pump, Tank.",
            "1 changed class: Tank.",
            "1 removed class: Pump.",
            "Kept, in unchanged methods: 1 mark."
        ]
    );
    assert_eq!(changes.new_survivors(&campaign, &choices.mutants).len(), 1);
}

#[test]
fn verdicts_find_their_own_mutants_in_another_list_and_no_others() {
    let project = first();
    let verdicts = Verdicts::read(&project.documents[VERDICTS]).unwrap();
    let original = list(&project.inputs(), &project.choices.mutants);
    let expected = table(&verdicts.review(original.clone(), &Marks::new()));

    let mut other = original.clone();
    other.mutants.reverse();
    other.mutants[0].id = "anewcomer0000".to_owned();
    other.locations[other.mutants[1].location as usize].offset += 1;
    assert_eq!(verdicts.unlisted(&other), 2);
    let campaign = verdicts.review(other, &Marks::new());
    let found = table(&campaign);
    assert!(
        found[..2].iter().all(|row| row.ends_with("not judged. ")),
        "{found:#?}"
    );
    assert!(
        found[2..].iter().eq(expected.iter().rev().skip(2)),
        "{found:#?}"
    );
    assert!(!campaign.has_judged_all());
}

#[test]
fn a_test_run_is_written_as_it_is_read() {
    let run = TestRun::read(&first().documents[TESTS]).unwrap();
    let mut writer = TestRunWriter::new(run.roles, run.edits, run.seconds);
    let text: String = std::iter::from_fn(|| writer.next_piece(&run.results)).collect();
    let again = TestRun::read(text.as_bytes()).unwrap().results;
    let report = |results| {
        TestReport {
            results,
            with_profiles: true,
        }
        .to_json()
    };
    assert_eq!(report(&again), report(&run.results));
}

#[test]
fn results_that_point_at_nothing_are_refused() {
    let documents = first().documents;
    let spoilt = |name: &str, old: &str, new: &str| {
        let text = String::from_utf8(documents[name].clone()).unwrap();
        assert!(text.contains(old));
        text.replacen(old, new, 1).into_bytes()
    };
    let errors = [
        Verdicts::read(&spoilt(VERDICTS, "\"killed_by\":[", "\"killed_by\":[9,")).err(),
        Verdicts::read(&spoilt(
            VERDICTS,
            "\"covered_by\":\"",
            "\"covered_by\":\"0-4000000000,",
        ))
        .err(),
        Verdicts::read(&spoilt(VERDICTS, "\"met\":\"", "\"met\":\"7,")).err(),
        TestRun::read(&spoilt(TESTS, "\"profile\":[", "\"profile\":[[900,1],")).err(),
        TestRun::read(&spoilt(TESTS, "\"calls\":0", "\"calls\":4000000000")).err(),
    ];
    assert!(
        errors
            .iter()
            .all(|it| matches!(it, Some(KeptError::Damaged(..)))),
        "{errors:?}"
    );
}

#[test]
fn a_small_document_that_names_tests_without_end_is_refused() {
    let mut document: serde_json::Value =
        serde_json::from_slice(&first().documents[VERDICTS]).unwrap();
    let test = document["run"]["tests"][0].clone();
    document["run"]["tests"] = vec![test; 15_000].into();
    let place = |first| {
        let mut place = document["places"][0].clone();
        (place["covered_by"], place["mutants"]) =
            (format!("{first}-14999").into(), serde_json::json!([]));
        place
    };
    document["places"] = (0..15_000).map(place).collect();
    let error = Verdicts::read(document.to_string().as_bytes())
        .err()
        .unwrap();
    assert!(
        error.to_string().contains("more tests than a run can hold"),
        "{error}"
    );
}
