//! What a compiler wrote is neither a line to cover nor a branch.

use std::collections::BTreeMap;

use jarlab_fixtures::Files;
use jarlab_runner::{Outcome, TestSettings, Totals};

use crate::run;

/// Runs a program of `tests/fixtures/authorship`, as each compiler makes it.
fn assert_fully_covered(program: &str, builds: fn(&Files) -> Vec<Files>) {
    let sources = Files::fixture("authorship").only(|path| path.starts_with(program));
    let lines = (1..).zip(str::from_utf8(&sources.0[0].1).unwrap().lines());
    let annotated = lines.filter_map(|(number, line)| {
        let count = line.split_once(" //: ")?.1.split(' ').next()?;
        Some((number, count.parse().ok()?))
    });
    let annotated: BTreeMap<u16, usize> = annotated.collect();
    for (build, classes) in builds(&sources).into_iter().enumerate() {
        let settings = TestSettings {
            programs: vec![program.to_owned()],
            ..TestSettings::default()
        };
        let run = run(&Files::new().with("app.jar", classes.zip()), settings);
        let test = run.test(&format!("{program}#main"));
        assert_eq!(test.outcome, Outcome::Passed, "{}", test.message);
        let mut totals = Totals::default();
        totals.add(&test.profile);
        totals.add(&run.classes[0].shared);

        let class = run
            .probes
            .classes
            .iter()
            .find(|it| it.name == program)
            .unwrap();
        let mut branches = BTreeMap::new();
        for branch in class.methods.iter().flat_map(|it| &it.branches) {
            assert!(totals.count(branch.probe) > 0, "build {build}: {branch:?}");
            *branches.entry(branch.line).or_default() += 1;
        }
        assert_eq!(branches, annotated, "build {build}");
        let mut missed = totals.lines(class);
        missed.retain(|_, is_covered| !*is_covered);
        assert_eq!(missed, BTreeMap::new(), "build {build}");
    }
}

#[test]
fn finally_assert_resources_and_string_switches_have_only_their_authors_branches() {
    assert_fully_covered("Classic", |sources| {
        vec![
            sources.compile(&["-g"]),
            sources.compile_with_ecj(&["-g", "-8"]),
        ]
    });
}

#[test]
fn so_have_exhaustive_switches_and_patterns() {
    assert_fully_covered("Modern", |sources| vec![sources.compile(&["-g"])]);
}
