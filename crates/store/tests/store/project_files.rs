//! A project as one file, and its settings.

use jarlab_engine::InputFile;
use jarlab_engine::choices::Choices;
use jarlab_engine::mutating::{Family, Operator};
use jarlab_fixtures::Files;
use jarlab_store::{
    CACHE, CHANGES, CHOICES, Documents, ProjectFile, StoreError, VERDICTS, Verdicts, pack,
    read_changes, read_choices, relation, write_choices,
};
use serde_json::Value;

use crate::file;
use crate::reports::{FIRST, first};

fn refusal(archive: Vec<u8>) -> String {
    let error = ProjectFile::read(&file("tank.jarlab", archive)).err();
    error.expect("a refusal").to_string()
}

#[test]
fn a_packed_project_opens_as_it_was_under_any_name() {
    let mut documents = first().documents;
    documents.insert("later.json".to_owned(), b"{}".to_vec());
    documents.insert(CACHE.to_owned(), vec![0xff, 0]);
    let files = [
        file("a.jar", "one"),
        file("a.jar", "two"),
        file("../b", ""),
        InputFile {
            modified: Some(1_700_000_000_000),
            ..file("c/ü.class", "three")
        },
    ];
    let packed = pack("a.jar and 3 more", &files, &documents).unwrap();
    assert_eq!(packed.name, "a.jarlab");
    let project = ProjectFile::among(&[file("renamed.zip", packed.bytes.clone())])
        .unwrap()
        .unwrap();
    assert_eq!(
        (project.inputs(), &project.documents),
        (files.to_vec(), &documents)
    );
    let range = project.files[1].range.clone().unwrap();
    assert_eq!(
        &packed.bytes[range.start as usize..range.end as usize],
        b"two"
    );

    let beside = [file("a.jarlab", packed.bytes), files[0].clone()];
    assert_eq!(
        ProjectFile::among(&beside).err(),
        Some(StoreError::NotAlone("a.jarlab".to_owned()))
    );
    assert_eq!(
        relation(&files, None, &beside[..1]),
        Err(StoreError::NotAlone("a.jarlab".to_owned()))
    );
}

#[test]
fn a_project_that_was_zipped_again_with_its_folder_opens() {
    let zipped = Files::new().with_tree("tank/", &FIRST).zip();
    assert_eq!(
        ProjectFile::read(&file("tank.JARLAB", zipped))
            .unwrap()
            .documents,
        first().documents
    );
}

#[test]
fn a_damaged_project_is_refused_with_the_cause() {
    let packed = pack("tank", &first().inputs(), &first().documents)
        .unwrap()
        .bytes;
    assert!(
        refusal(packed[..packed.len() / 2].to_vec())
            .contains("tank.jarlab is damaged or incomplete")
    );
    assert!(refusal(jarlab_fixtures::patched(&packed, b"isFull", b"isFool")).contains("checksum"));
    assert!(refusal(FIRST.only(|path| !path.ends_with("Tank.class")).zip()).contains("Tank.class"));
    assert!(refusal(FIRST.only(|path| path != CHOICES).zip()).contains(CHOICES));

    let index = String::from_utf8_lossy(FIRST.get("jarlab-files.json")).replacen(
        '{',
        r#"{"fingerprint":"0","#,
        1,
    );
    let swapped = FIRST
        .only(|path| path != "jarlab-files.json")
        .with("jarlab-files.json", index);
    assert!(
        refusal(swapped.zip()).contains("no longer those that the results and marks are about")
    );
}

/// Those that a project of format 1 has unless it lists its own.
fn first_operators() -> Vec<Operator> {
    let families = [Family::Members, Family::Object];
    families.into_iter().flat_map(Family::operators).collect()
}

#[test]
fn a_kept_project_keeps_its_operators_whether_or_not_it_lists_them() {
    let operators = |documents: &Documents| {
        let verdicts = Verdicts::read(&documents[VERDICTS]).unwrap();
        let changes = read_changes(&documents[CHANGES]).unwrap();
        [
            read_choices(&documents[CHOICES]).unwrap().mutants.operators,
            verdicts.conditions().mutants.operators.clone(),
            changes.verdicts.unwrap().settings.operators,
        ]
    };
    let mut documents = first().documents;
    for listed in operators(&documents) {
        assert_eq!(listed, [Operator::Attribute, Operator::Method]);
    }
    for (name, settings) in [
        (CHOICES, "/mutants"),
        (VERDICTS, "/run/conditions/mutants"),
        (CHANGES, "/verdicts/settings"),
    ] {
        let mut document: Value = serde_json::from_slice(&documents[name]).unwrap();
        let settings = document
            .pointer_mut(settings)
            .and_then(Value::as_object_mut);
        settings.unwrap().remove("operators").unwrap();
        documents.insert(name.to_owned(), document.to_string().into_bytes());
    }
    for unlisted in operators(&documents) {
        assert_eq!(unlisted, first_operators());
    }
    let new = Choices::default();
    assert_eq!(read_choices(&write_choices(&new)), Ok(new));
}

#[test]
fn missing_settings_have_their_defaults_and_wrong_ones_are_named() {
    let read =
        |text: &str| read_choices(format!("\u{feff}{{\"jarlab_project\": {text}}}").as_bytes());
    let mut unstated = Choices::default();
    unstated.mutants.operators = first_operators();
    (unstated.tests.follows_build, unstated.mutants.ignores_noise) = (false, false);
    assert_eq!(read("1"), Ok(unstated));
    assert_eq!(
        read(r#"1, "tests": {"seed": 7}"#).unwrap().tests.locale,
        "en-US"
    );
    for (text, cause) in [
        (
            r#"2, "anything": []"#,
            "a newer version of Jarlab, in format 2",
        ),
        (r#""one""#, "\"jarlab_project\" has to be"),
        (r#"1, "tests": {"Locale": "fr"}"#, "\"tests.Locale\""),
        (r#"1, "tests": {"seed": "7"}"#, "tests.seed"),
        (
            r#"1, "tests": {"seed": 18446744073709551615}"#,
            "tests.seed is too large",
        ),
        (r#"1, "tests": {"start_millis": -1}"#, "1970"),
        (
            r#"1, "selection": {"budget": {"Tests": -5}}"#,
            "selection.budget",
        ),
        (r#"1, "mutants": {"operators": ["colour"]}"#, "colour"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
