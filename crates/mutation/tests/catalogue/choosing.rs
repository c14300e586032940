use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, CatalogueError, MutantSettings, Operator};

use crate::{FOR_25, Project, open};

fn classes(targets: &[&str], excluded: &[&str]) -> Result<String, CatalogueError> {
    let owned = |names: &[&str]| names.iter().map(|it| it.to_string()).collect();
    let settings = MutantSettings {
        targets: owned(targets),
        excluded_targets: owned(excluded),
        ..MutantSettings::default()
    };
    let list = Catalogue::new(&open(&FOR_25.classes), &settings)?.list;
    Ok(list
        .classes
        .into_iter()
        .map(|it| it.name)
        .collect::<Vec<_>>()
        .join(" "))
}

#[test]
fn a_class_is_taken_with_its_nested_classes_however_it_is_typed() {
    for target in [
        "classic.Finals",
        " Finals ",
        "classic/Finals",
        "classic\\Finals.java",
        "Finals.class",
        "*als",
        "**/Final?.java",
        "src/main/java/classic/Finals.java",
    ] {
        let found = classes(&[target], &["Finally"]).unwrap();
        assert_eq!(found, "classic.Finals classic.Finals$Statics", "{target}");
    }
    for target in ["Finals$Statics", "classic.Finals.Statics"] {
        assert_eq!(classes(&[target], &[]).unwrap(), "classic.Finals$Statics");
    }
}

#[test]
fn a_package_is_taken_less_what_is_excluded() {
    for target in ["modern", "modern.", "modern.*", "modern/**"] {
        assert_eq!(
            classes(&[target], &["Switches", "Prologue", "Folding"]).unwrap(),
            "modern.Range",
            "{target}"
        );
    }
}

#[test]
fn a_target_that_matches_nothing_is_an_error() {
    assert_eq!(
        classes(&["Finals", "Final"], &[]),
        Err(CatalogueError::NoMatch("Final".into()))
    );
    assert_eq!(
        classes(&[], &["class"]),
        Err(CatalogueError::NoMatch("class".into()))
    );
    assert!(matches!(
        classes(&["[a"], &[]),
        Err(CatalogueError::Pattern(..))
    ));
}

#[test]
fn operators_are_chosen_by_name_or_by_family() {
    for text in [
        "members",
        "method,attribute",
        "Attribute, METHOD,",
        "members method",
    ] {
        assert_eq!(
            Operator::parse_list(text).unwrap(),
            [Operator::Attribute, Operator::Method]
        );
    }
    assert!(
        Operator::parse_list("method,field")
            .unwrap_err()
            .to_string()
            .contains("\"field\"")
    );
    assert!(Operator::parse_list(" ").is_err());
    assert_eq!(
        Operator::parse_list("classic object members").unwrap(),
        Operator::ALL
    );
    assert_eq!(
        Operator::parse_list("IOD,void-call").unwrap(),
        [Operator::Iod, Operator::VoidCall]
    );
    assert_eq!(
        Operator::parse_list("members,object,classic").unwrap(),
        MutantSettings::default().operators
    );

    let settings = MutantSettings {
        operators: Operator::parse_list("method").unwrap(),
        ..MutantSettings::default()
    };
    let mut expected = FOR_25.catalogue(false).list.mutants;
    expected.retain(|it| it.operator == Operator::Method);
    let actual = Catalogue::new(&open(&FOR_25.classes), &settings)
        .unwrap()
        .list
        .mutants;
    assert!(
        actual
            .iter()
            .map(|it| &it.id)
            .eq(expected.iter().map(|it| &it.id))
            && !actual.is_empty()
    );
}

#[test]
fn too_many_mutants_are_refused() {
    let fields: String = (0..1500)
        .map(|it| format!("private static int f{it}; static int m{it}() {{ return f{it}; }}\n"))
        .collect();
    let project = Project::compile(
        Files::new().with("Huge.java", format!("class Huge {{ {fields} }}")),
        &[],
    );
    let refusal = Catalogue::new(&open(&project.classes), &MutantSettings::default()).err();
    assert_eq!(refusal, Some(CatalogueError::TooMany("Huge".into())));
}
