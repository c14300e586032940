//! Which mutants are proved equivalent or set aside, and which near misses are not.

use std::collections::BTreeSet;

use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, Exemption, MutantList, MutantSettings};

use crate::open;

fn exempt(list: &MutantList) -> BTreeSet<(u16, String)> {
    let found = list.ids().filter_map(|id| {
        let reason = match list.mutant(id).exemption? {
            Exemption::Equivalent(it) => format!("{it:?}"),
            Exemption::Noise(it) => format!("{it:?}"),
        };
        Some((
            list.location(id).line?,
            format!("{} {reason}", list.mutant(id).operator.name()),
        ))
    });
    found.collect()
}

#[test]
fn exactly_the_listed_mutants_are_exempt_whichever_compiler_made_the_class() {
    let sources = Files::fixture("equivalence");
    let lines = (1..).zip(str::from_utf8(sources.get("Cases.java")).unwrap().lines());
    let listed = lines.filter_map(|(number, line)| Some((number, line.split_once("} //: ")?.1)));
    let expected = BTreeSet::from_iter(
        listed.flat_map(|(number, all)| all.split(", ").map(move |it| (number, it.to_owned()))),
    );
    for classes in [
        sources.compile(&[]),
        sources.compile(&["--release", "8"]),
        sources.compile_with_ecj(&["-17", "-preserveAllLocals"]),
    ] {
        let found = exempt(
            &Catalogue::new(&open(&classes), &MutantSettings::default())
                .unwrap()
                .list,
        );
        assert_eq!((&found - &expected, &expected - &found), Default::default());
    }
}

#[test]
fn noise_can_be_counted_and_proofs_then_stay() {
    let settings = MutantSettings {
        ignores_noise: false,
        ..MutantSettings::default()
    };
    let list = Catalogue::new(
        &open(&Files::fixture("equivalence").compile(&[])),
        &settings,
    )
    .unwrap()
    .list;
    let exemptions = Vec::from_iter(list.mutants.iter().filter_map(|it| it.exemption));
    assert!(
        !exemptions.is_empty()
            && exemptions
                .iter()
                .all(|it| matches!(it, Exemption::Equivalent(_)))
    );
}

#[test]
fn a_generated_parser_is_minor_and_its_own_base_class_is_not() {
    let class = |head: &str| {
        format!(
            "{head} extends org.antlr.v4.runtime.Parser {{ int next(int n) {{ return n + 1; }} }}"
        )
    };
    let classes = Files::new()
        .with(
            "org/antlr/v4/runtime/Parser.java",
            "package org.antlr.v4.runtime; public class Parser {}",
        )
        .with("SumParser.java", class("class SumParser"))
        .with("Base.java", class("abstract class Base"))
        .compile(&[]);
    let list = Catalogue::new(&open(&classes), &MutantSettings::default())
        .unwrap()
        .list;
    let minor = list
        .ids()
        .map(|it| (list.class(it).name.as_str(), list.location(it).is_minor));
    assert_eq!(
        BTreeSet::from_iter(minor),
        [("Base", false), ("SumParser", true)].into()
    );
}
