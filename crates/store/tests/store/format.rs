//! What this release writes. The documents in `format-1-written` use every field and every variant, so a change to the
//! format fails here. If that change is meant, keep these documents for reading, and add new ones.

use jarlab_engine::choices::Marks;
use jarlab_engine::mutating::Operator;
use jarlab_fixtures::Files;
use jarlab_store::{
    CHANGES, CHOICES, EDITS, TESTS, TestRun, VERDICTS, Verdicts, read_changes, read_choices,
    read_edits, write_changes, write_choices, write_edits,
};
use serde_json::{Value, json};

use crate::reports::{first, list, table};

fn written(name: &str) -> Vec<u8> {
    Files::fixture("projects/format-1-written")
        .get(name)
        .to_vec()
}

fn assert_same(name: &str, bytes: impl AsRef<[u8]>) {
    let parse = |bytes: &[u8]| serde_json::from_slice::<Value>(bytes).unwrap();
    assert_eq!(parse(bytes.as_ref()), parse(&written(name)), "{name}");
}

#[test]
fn the_users_own_work_is_written_as_it_is_read() {
    let choices = read_choices(&written(CHOICES)).unwrap();
    assert_same(CHOICES, write_choices(&choices));
    assert_eq!(choices.mutants.operators, Operator::ALL);
    assert_same(EDITS, write_edits(&read_edits(&written(EDITS)).unwrap()));
    assert_same(
        CHANGES,
        write_changes(&read_changes(&written(CHANGES)).unwrap()),
    );

    for (pointer, variant) in [
        ("/order/weighting", json!("Equal")),
        ("/order/weighting", json!("Entropy")),
        ("/selection/method", json!("profile")),
        ("/selection/method", json!("greedy")),
        ("/selection/method", json!("random")),
        ("/selection/budget", json!("Coverage")),
        ("/selection/budget", json!({"Count": 3})),
        ("/selection/budget", json!({"Tests": 12.5})),
    ] {
        let mut document: Value = serde_json::from_slice(&written(CHOICES)).unwrap();
        *document.pointer_mut(pointer).unwrap() = variant;
        let again = write_choices(&read_choices(document.to_string().as_bytes()).unwrap());
        assert_eq!(serde_json::from_slice::<Value>(&again).unwrap(), document);
    }
}

#[test]
fn the_reports_are_written_as_they_are_read() {
    let run = TestRun::read(&written(TESTS)).unwrap();
    assert_same(TESTS, String::from_iter(run.into_pieces()));

    let verdicts = Verdicts::read(&written(VERDICTS)).unwrap();
    let (conditions, seconds) = (verdicts.conditions().clone(), verdicts.seconds());
    let list = list(&first().inputs(), &conditions.mutants);
    let results = verdicts.results(list.clone(), &Marks::new());
    let unwritten = Verdicts::of(&results, conditions.clone(), seconds);
    assert_eq!(
        table(&unwritten.results(list, &Marks::new())),
        table(&results)
    );
    assert_same(
        VERDICTS,
        String::from_iter(Verdicts::pieces(results, conditions, seconds)),
    );
}

#[test]
fn one_large_test_class_is_written_in_small_pieces() {
    let mut document: Value = serde_json::from_slice(&written(TESTS)).unwrap();
    let tests = &mut document["classes"][0]["tests"];
    *tests = vec![tests[0].clone(); 2000].into();
    let run = TestRun::read(document.to_string().as_bytes()).unwrap();
    let pieces = Vec::from_iter(run.into_pieces());
    assert!(pieces.len() > 10 && pieces.iter().all(|it| it.len() < 40_000));
    assert_eq!(
        serde_json::from_str::<Value>(&pieces.concat()).unwrap(),
        document
    );
}
