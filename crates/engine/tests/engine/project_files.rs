//! A project as one file, and what its next build inherits.

use std::collections::BTreeSet;

use jarlab_engine::keeping::{
    CHANGES, CHOICES, Changes, Choices, Documents, KeptError, Likeness, Mark, ProjectFile,
    Succession, VERDICTS, Verdicts, carry_roles, open_with_rules_that_hold, pack, roots_of,
};
use jarlab_engine::mutating::{Family, MutantSettings, Operator, open_catalogue};
use jarlab_engine::{InputFile, Project, Role, Settings};
use jarlab_fixtures::Files;
use serde_json::Value;

use crate::kept_results::{FIRST, first};
use crate::{RING, file, graph_file, never_stub};

fn refusal(archive: Vec<u8>) -> String {
    let error = ProjectFile::read(&file("tank.jarlab", archive)).err();
    error.expect("a refusal").to_string()
}

#[test]
fn a_packed_project_opens_as_it_was_under_any_name() {
    let mut documents = first().documents;
    documents.insert("later.json".to_owned(), b"{}".to_vec());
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
        Some(KeptError::NotAlone("a.jarlab".to_owned()))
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
        let changes = Changes::read(&documents[CHANGES]).unwrap();
        [
            Choices::read(&documents[CHOICES])
                .unwrap()
                .mutants
                .operators,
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
    assert_eq!(Choices::read(new.to_json().as_bytes()), Ok(new));
}

#[test]
fn missing_settings_have_their_defaults_and_wrong_ones_are_named() {
    let read =
        |text: &str| Choices::read(format!("\u{feff}{{\"jarlab_project\": {text}}}").as_bytes());
    let mut unstated = Choices::default();
    unstated.mutants.operators = first_operators();
    unstated.tests.follows_build = false;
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

#[test]
fn a_build_is_known_by_its_application_whatever_its_version() {
    let roots = |paths: &[&str]| roots_of(paths.iter().copied());
    let all = Vec::from_iter(roots(&["shop-1.0.jar", "shop-1.0-tests.jar", "lib/a.jar"]));
    let application = Vec::from_iter(roots(&["shop-1.0.jar!/BOOT-INF/classes"]));
    for (dropped, likeness) in [
        (&["shop-1.1-SNAPSHOT.jar"][..], Likeness::Part),
        (&["shop.jar", "other.jar"], Likeness::Whole),
        (&["lib/a.jar", "shop-1.0-tests.jar"], Likeness::Unlike),
        (&["shop-2.jar"], Likeness::Unlike),
        (&["shop-2.b.jar"], Likeness::Unlike),
    ] {
        assert_eq!(
            Likeness::of(&roots(dropped), &all, &application),
            likeness,
            "{dropped:?}"
        );
    }
    let roles = [("shop-1.0.jar!/lib/a.jar".to_owned(), Role::Ignored)].into();
    let carried = carry_roles(&roles, ["shop-1.1.jar"].into_iter());
    assert_eq!(
        carried,
        [("shop-1.1.jar!/lib/a.jar".to_owned(), Role::Ignored)].into()
    );
}

fn succession(earlier: &InputFile, choices: &Choices, later: InputFile) -> (Succession, Changes) {
    let documents = Documents::from([(CHOICES.to_owned(), choices.to_json().into_bytes())]);
    let project = Project::open(&[later], Settings::default()).unwrap();
    let succession = Succession::of(&project, std::slice::from_ref(earlier), &documents).unwrap();
    let changes = Changes::read(succession.changes.as_deref().unwrap_or("{}").as_bytes()).unwrap();
    (succession, changes)
}

#[test]
fn a_mark_holds_until_its_own_method_changes() {
    let build = |start: &str, [bound, word, step]: [&str; 3]| {
        let source = format!(
            "class Pair {{ private int a, b; {start}
                int moved() {{ Runnable r = () -> System.out.println(\"a\" + a); return new Object() {{}}.hashCode(); }}
                Object renumbered() {{ return new Object() {{ private int c, d; int inner() {{ return c; }} }}; }}
                boolean bounded() {{ return a > {bound}; }}
                String worded() {{ return \"{word}\" + a; }}
                Runnable deferred() {{ return () -> a += {step}; }} }}"
        );
        file(
            "pair.jar",
            Files::new()
                .with("Pair.java", source)
                .compile(&["-g"])
                .zip(),
        )
    };
    let earlier = build("", ["100000", "one", "1"]);
    let later = build(
        "\nObject first() { Runnable r = () -> new Object() {}; return \"new\" + r; }\n",
        ["100001", "two", "2"],
    );
    let settings = MutantSettings {
        operators: vec![Operator::Attribute],
        ..MutantSettings::default()
    };
    let list = open_catalogue(
        std::slice::from_ref(&earlier),
        &Default::default(),
        &settings,
    )
    .unwrap()
    .list;
    let marks = list.ids().map(|id| {
        (
            list.mutant(id).id.clone(),
            Mark::of(&list, id, String::new()),
        )
    });
    let choices = Choices {
        marks: marks.collect(),
        ..Choices::default()
    };
    let (succession, changes) = succession(&earlier, &choices, later);
    let methods = |marks: jarlab_engine::keeping::Marks| {
        let methods: BTreeSet<_> = marks.into_values().map(|it| it.method).collect();
        Vec::from_iter(methods)
    };
    assert!(succession.is_related);
    assert_eq!(methods(succession.marks), ["inner", "moved"]);
    assert_eq!(
        methods(changes.lapsed_marks),
        ["bounded", "deferred", "worded"]
    );
}

#[test]
fn new_cycles_are_told_and_a_namesake_is_no_successor() {
    let (ring, choices) = (graph_file(RING), Choices::default());
    let (_, changes) = succession(
        &ring,
        &choices,
        graph_file(&[("A", "B", 1), ("B", "A", 1), ("C", "D", 1), ("D", "C", 1)]),
    );
    assert_eq!(
        (changes.new_cycles, changes.broken_cycles.len()),
        (vec![vec!["C".to_owned(), "D".to_owned()]], 1)
    );
    assert!(
        !succession(&ring, &choices, graph_file(&[("X", "Y", 1), ("Y", "A", 1)]))
            .0
            .is_related
    );
}

#[test]
fn only_the_rules_that_a_new_cycle_breaks_are_dropped() {
    let settings = Settings {
        rules: never_stub(&[("A", "B"), ("B", "C"), ("C", "A"), ("D", "A")]),
        ..Settings::default()
    };
    let (project, remark) = open_with_rules_that_hold(&[graph_file(RING)], settings).unwrap();
    assert_eq!(project.settings().rules, never_stub(&[("D", "A")]));
    assert!(remark.unwrap().contains("now form a cycle"));
}
