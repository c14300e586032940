//! The two reports: as the first release wrote them, and as this one does.

use std::sync::{Arc, LazyLock};

use jarlab_engine::InputFile;
use jarlab_engine::choices::Marks;
use jarlab_engine::mutating::{
    MutantList, MutantSettings, MutationResults, Verdict, open_catalogue,
};
use jarlab_engine::selecting::{Budget, profiles_of};
use jarlab_engine::testing::{TestReport, describe_coverage};
use jarlab_engine::wording::{change, place};
use jarlab_fixtures::{Files, kept_project};
use jarlab_store::{
    CHANGES, FORMAT, ProjectFile, StoreError, TESTS, TestRun, VERDICTS, Verdicts, read_changes,
};

use crate::file;

pub static FIRST: LazyLock<Files> = LazyLock::new(|| kept_project(1));

pub fn first() -> ProjectFile {
    ProjectFile::read(&file("tank.jarlab", FIRST.zip())).unwrap()
}

pub fn list(files: &[InputFile], settings: &MutantSettings) -> Arc<MutantList> {
    open_catalogue(files, &Default::default(), settings)
        .unwrap()
        .list
        .into()
}

pub fn table(results: &MutationResults) -> Vec<String> {
    let list = &results.list;
    let row = |id| {
        let verdict = results.verdict(id).map_or("not judged", Verdict::name);
        let killer = results
            .kills(id)
            .first()
            .map(|it| results.test(it.test).id.to_string());
        let survival = results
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
    let results = verdicts.results(list(&project.inputs(), &choices.mutants), &choices.marks);
    assert_eq!(table(&results), VERDICTS_OF_FIRST);
    assert!(results.has_judged_all());

    let changes = read_changes(document(CHANGES)).unwrap();
    assert_eq!(
        changes.describe(&results, &choices.mutants),
        [
            "The adequacy went from 66.6% to 50%.",
            "No longer one cycle: Pump, Tank.",
            "1 changed class: Tank.",
            "1 removed class: Pump.",
            "Kept, in unchanged methods: 1 mark."
        ]
    );
    assert_eq!(changes.new_survivors(&results, &choices.mutants).len(), 1);
}

#[test]
fn a_run_that_format_1_left_unfinished_shows_the_verdicts_that_it_had() {
    let (project, fixtures) = (first(), Files::fixture("projects"));
    let verdicts = Verdicts::read(fixtures.get("format-1-unfinished-verdicts.json")).unwrap();
    let list = list(&project.inputs(), &project.choices.mutants);
    let results = verdicts.results(list, &project.choices.marks);
    let mut judged = table(&results);
    judged.retain(|row| !row.ends_with("not judged. "));
    assert_eq!(judged, [1, 2, 4, 5, 8].map(|it| VERDICTS_OF_FIRST[it]));
    assert!(!results.has_judged_all());
}

#[test]
fn verdicts_find_their_own_mutants_in_another_list_and_no_others() {
    let project = first();
    let verdicts = Verdicts::read(&project.documents[VERDICTS]).unwrap();
    let original = list(&project.inputs(), &project.choices.mutants);
    let expected = table(&verdicts.results(original.clone(), &Marks::new()));

    let mut other = MutantList::clone(&original);
    other.mutants.reverse();
    other.mutants[0].id = "anewcomer0000".to_owned();
    other.locations[other.mutants[1].location as usize].offset += 1;
    assert_eq!(verdicts.unlisted(&other), 2);
    let results = verdicts.results(other.into(), &Marks::new());
    let found = table(&results);
    assert!(
        found[..2].iter().all(|row| row.ends_with("not judged. ")),
        "{found:#?}"
    );
    assert!(
        found[2..].iter().eq(expected.iter().rev().skip(2)),
        "{found:#?}"
    );
    assert!(!results.has_judged_all());
}

#[test]
fn a_test_run_is_written_as_it_is_read() {
    let run = TestRun::read(&first().documents[TESTS]).unwrap();
    let text: String = run.clone().into_pieces().collect();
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
        Verdicts::read(&spoilt(VERDICTS, "\"test\":2", "\"test\":3")).err(),
        TestRun::read(&spoilt(TESTS, "\"profile\":[", "\"profile\":[[900,1],")).err(),
        TestRun::read(&spoilt(TESTS, "\"calls\":0", "\"calls\":4000000000")).err(),
    ];
    assert!(
        errors
            .iter()
            .all(|it| matches!(it, Some(StoreError::Damaged(..)))),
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
