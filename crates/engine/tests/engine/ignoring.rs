//! What the user ignores, and its way through `jarlab.toml`.

use std::collections::BTreeSet;

use jarlab_engine::choices::{Choices, Mark, Marks};
use jarlab_engine::ignoring::{IgnoredGroup, Ignorer, Scope, ignore};
use jarlab_engine::mutating::{MutantSettings, Verdict, describe_verdict, open_catalogue};
use jarlab_engine::settings_file::SettingsFile;
use jarlab_engine::{Session, Settings};
use jarlab_fixtures::Files;

use crate::file;
use crate::gaps::{FILES, FIRST_KILL, on_line};

fn ignoring(choices: &[(u16, Scope)]) -> Marks {
    let (results, mut marks) = (&FIRST_KILL.0, Marks::new());
    for &(line, scope) in choices {
        ignore(
            &mut marks,
            &results.list,
            &[on_line(results, line)],
            scope,
            "Generated.",
        );
    }
    marks
}

/// The marks and the warning, or the refusal.
fn read(text: &str) -> Result<(Marks, Option<String>), String> {
    let files = [&FILES[..], &[file("jarlab.toml", text)]].concat();
    let settings = SettingsFile::among(&files)
        .unwrap()
        .unwrap()
        .read(&files, &Default::default());
    let (settings, mut choices) = (settings.map_err(|it| it.to_string())?, Choices::default());
    settings.apply_to(&mut choices);
    Ok((choices.marks, settings.warning))
}

#[test]
fn each_scope_takes_its_mutants_out_of_the_score_whether_killed_or_not() {
    let all = FIRST_KILL.0.list.mutants.len();
    for (scope, total) in [
        (Scope::Mutant, 1),
        (Scope::Line, 2),
        (Scope::Method, 8),
        (Scope::Class, all),
    ] {
        let mut results = FIRST_KILL.0.clone();
        Mark::apply_all(&ignoring(&[(18, scope)]), &mut results);
        let tally = results.tally(results.list.ids());
        assert_eq!(
            (tally.count(Verdict::Ignored), tally.counted()),
            (total, all - total)
        );
        let why = describe_verdict(&results, on_line(&results, 18));
        assert_eq!(why.unwrap(), "Ignored by you. Generated.");
    }
}

#[test]
fn a_class_takes_its_nested_ones_and_an_overload_or_an_anonymous_class_only_itself() {
    let source = "class A { int f() { return 1; } int f(int i) { return i; } class In { int g() { return 2; } }
        Object h() { return new Object() { int k() { return 3; } }; } } class AB { int f() { return 4; } }";
    let files = [file(
        "a.jar",
        Files::new().with("A.java", source).compile(&[]).zip(),
    )];
    let list = open_catalogue(&files, &Default::default(), &MutantSettings::default())
        .unwrap()
        .list;
    let name = |id| jarlab_engine::wording::method_name(&list, id);
    for (chosen, scope, by_name, expected) in [
        (
            "A.f()",
            Scope::Class,
            true,
            "A$1.k() A$In.g() A.f() A.f(int) A.h()",
        ),
        ("A.f()", Scope::Method, false, "A.f()"),
        ("A.h()", Scope::Method, true, "A.h()"),
        ("A$1.k()", Scope::Class, false, "A$1.k()"),
    ] {
        let (mut marks, mutant) = (
            Marks::new(),
            list.ids().find(|&it| name(it) == chosen).unwrap(),
        );
        ignore(&mut marks, &list, &[mutant], scope, "");
        let ignored =
            BTreeSet::from_iter(Ignorer::new(&marks).among(&list).keys().map(|&it| name(it)));
        assert_eq!(Vec::from_iter(ignored).join(" "), expected);
        assert!(
            marks.values().all(|it| it.goes_by_name() == by_name),
            "{marks:?}"
        );
    }
}

#[test]
fn the_settings_file_gives_back_what_was_exported() {
    let mut marks = ignoring(&[(27, Scope::Line), (18, Scope::Method), (9, Scope::Class)]);
    let (list, equivalent) = (&FIRST_KILL.0.list, on_line(&FIRST_KILL.0, 14));
    marks.insert(
        list.mutant(equivalent).id.clone(),
        Mark::of(list, equivalent, "Same.".to_owned()),
    );
    let titles = Vec::from_iter(IgnoredGroup::all(&marks).into_iter().map(|it| it.title));
    assert_eq!(
        titles,
        [
            "The class Parcel",
            "The method Parcel.fee",
            "2 mutants in Parcel.volume"
        ]
    );

    let (session, _) = Session::open(&*FILES, Settings::default(), || 0.0).unwrap();
    let choices = Choices {
        marks,
        ..Choices::default()
    };
    let text = String::from_utf8(session.export_settings(&choices).bytes).unwrap();
    assert_eq!(read(&text), Ok((choices.marks, None)), "{text}");
}

#[test]
fn an_entry_that_names_nothing_is_refused_or_warned_of() {
    let entry = |keys: &str| read(&format!("[[ignored]]\nreason = \"Old.\"\n{keys}"));
    assert!(
        entry("method = \"fee\"")
            .unwrap_err()
            .contains("needs an `id` or a `class`")
    );
    let (_, warning) = entry("class = \"post.Parcel\"\nmethod = \"fees\"").unwrap();
    assert!(
        warning
            .unwrap()
            .contains("the method post.Parcel.fees, which the application lacks")
    );
    assert!(read("[[equivalent]]\nreason = \"\"\nclass = \"post.Parcel\"").is_err());
}
