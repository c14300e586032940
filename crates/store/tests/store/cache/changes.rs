use std::collections::BTreeSet;

use jarlab_engine::mutating::{Family, MutantSettings, MutationResults, Operator, open_judge};
use jarlab_fixtures::{Files, bundled_jars};
use jarlab_store::ResultCache;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::builds::*;
use super::running::{Work, check, check_mutants, judge_all, judge_while, table};
use super::{FIRST, first_cache};

fn names(classes: &BTreeSet<String>) -> String {
    Vec::from_iter(classes.iter().cloned()).join(" ")
}

fn killed(results: &MutationResults) -> usize {
    results.tally(results.list.ids()).killed()
}

/// `classes` are those whose clean runs the change affects.
#[track_caller]
fn check_change(change: Change, classes: &str) -> (Work, MutationResults) {
    let (work, results) = check(&mut first_cache(), &Build::with(change));
    assert_eq!([&work.tested, &work.surveyed].map(names), [classes; 2]);
    (work, results)
}

#[test]
fn the_same_classes_under_another_file_name_need_no_run() {
    let build = Build {
        version: 3,
        ..Build::default()
    };
    let (mut cache, mut work) = (first_cache(), Work::default());
    let results = judge_all(&mut cache, &build, &mut build.judge(), &mut work);
    assert_eq!(table(&results), table(&FIRST.1));
    let tests = cache.test_run(jarlab_engine::testing::TestPlan::of(&build.suite()));
    assert_eq!((tests.ended_classes(), tests.total()), (7, 9));
    assert_eq!((work, cache.changes()), (Work::default(), 0));
}

#[test]
fn a_method_affects_the_tests_that_run_it() {
    let (work, _) = check(&mut first_cache(), &Build::with(METHOD));
    assert_eq!(names(&work.tested), "Cart Resource");
    assert!(!work.visited.contains("Gate"));
}

#[test]
fn a_static_initialiser_affects_the_tests_that_load_its_class() {
    let (_, results) = check_change(INITIALISER, "Reflection Tax");
    assert_eq!(results.left_out().count(), 1);
}

#[test]
fn a_test_affects_only_its_class() {
    let (work, results) = check_change(TEST, "Cart");
    assert_eq!(names(&work.visited), "Cart");
    assert!(killed(&results) > killed(&FIRST.1));
}

#[test]
fn a_helper_affects_the_test_that_finds_it_by_reflection() {
    let (_, results) = check_change(HELPER, "Reflection");
    assert_eq!(results.left_out().count(), 1);
}

#[test]
fn a_resource_affects_the_test_that_reads_it() {
    let (_, results) = check_change(RESOURCE, "Resource");
    assert_ne!(table(&results), table(&FIRST.1));
}

#[test]
fn a_new_class_affects_the_test_that_looked_for_it_in_vain() {
    let (_, results) = check_change(LOOKED_UP, "Lookup");
    assert_eq!(results.left_out().count(), 1);
}

#[test]
fn a_new_class_affects_the_test_that_listed_its_folder() {
    let (_, results) = check_change(LISTED, "Listing");
    assert_eq!(results.left_out().count(), 1);
}

#[test]
fn a_new_class_that_nothing_loads_affects_nothing() {
    let (work, results) = check_change(UNUSED, "");
    assert_eq!(work, Work::default());
    assert!(results.list.mutants.len() > FIRST.1.list.mutants.len());
}

#[test]
fn a_class_that_only_a_mutant_loads_affects_only_that_mutant() {
    let (work, results) = check_change(MUTANTS_ONLY, "");
    assert_eq!((&*names(&work.visited), work.findings), ("Gate", 1));
    assert_eq!(killed(&results), killed(&FIRST.1) + 1);
}

#[test]
fn a_setting_affects_every_class_until_it_is_taken_back() {
    let (mut cache, mut build) = (first_cache(), Build::default());
    build.tests.properties.insert("plugin".into(), "x".into());
    let (work, results) = check(&mut cache, &build);
    assert_eq!((work.tested.len(), work.surveyed.len()), (7, 7));
    assert_eq!(results.left_out().count(), 1);
    let plan = Build::default().judge().plan();
    assert!(cache.campaign(plan, build.run, None).is_finished());
}

#[test]
fn another_family_needs_only_its_own_findings_and_a_family_less_needs_nothing() {
    let of = |families: &[Family]| {
        let mut build = Build::default();
        (build.mutants.operators).retain(|it| families.contains(&it.family()));
        build
    };
    let mut cache = ResultCache::default();
    let (_, members) = check_mutants(&mut cache, &of(&[Family::Members]));
    let all = Build::default();
    let waiting = cache.campaign(all.judge().plan(), all.run, None);
    assert_eq!(waiting.unknown_classes().len(), 5);
    assert_eq!(killed(waiting.results()), killed(&members));

    check_mutants(&mut cache, &of(&[Family::Object, Family::Classic]));
    let (mut work, mut cached) = (Work::default(), first_cache());
    let results = judge_all(&mut cache, &all, &mut all.judge(), &mut work);
    assert_eq!(table(&results), table(&FIRST.1));
    let build = of(&[Family::Members]);
    let results = judge_all(&mut cached, &build, &mut build.judge(), &mut work);
    assert_eq!((table(&results), work), (table(&members), Work::default()));
}

#[test]
fn the_full_matrix_judges_only_the_killed_again_and_serves_a_first_kill_run() {
    let (mut build, mut cache) = (Build::default(), first_cache());
    build.run.matrix = true;
    let mut judge = build.judge();
    let mut campaign = cache.campaign(judge.plan(), build.run, None);
    let mut ids = FIRST.1.list.ids();
    assert!(ids.all(|id| campaign.results().verdict(id) == FIRST.1.verdict(id)));
    let (mut again, mut whole) = (Work::default(), Work::default());
    judge_while(&mut cache, &mut campaign, &mut judge, &mut again, |_| true);
    cache.forget_findings();
    let fresh = judge_all(&mut cache, &build, &mut judge, &mut whole);
    assert_eq!(table(campaign.results()), table(&fresh));
    assert!(again.surveyed.is_empty() && again.findings < whole.findings);

    let first_kill = cache.campaign(judge.plan(), Default::default(), None);
    assert_eq!(table(first_kill.results()), table(&FIRST.1));
    build.run.shortcuts = false;
    let slow = cache.campaign(judge.plan(), build.run, None);
    assert_eq!(killed(slow.results()), 0);
}

#[test]
fn any_sequence_of_changes_and_pauses_ends_as_a_fresh_run() {
    let mut random = Pcg32::seed_from_u64(19);
    let (mut cache, mut build) = (first_cache(), Build::default());
    for _ in 0..5 {
        let changes = CHANGES.into_iter().filter(|_| random.random_bool(0.4));
        build.changes = changes.collect();
        build.run.matrix = random.random();
        let left_out = Family::ALL.choose(&mut random).copied();
        build.mutants = Default::default();
        (build.mutants.operators).retain(|it| Some(it.family()) != left_out);

        let (mut judge, mut work) = (build.judge(), Work::default());
        let results = loop {
            let mut campaign = cache.campaign(judge.plan(), build.run, None);
            let goes_on = |_: &_| random.random_bool(0.8);
            judge_while(&mut cache, &mut campaign, &mut judge, &mut work, goes_on);
            cache = ResultCache::read(&cache.to_bytes());
            if campaign.is_finished() {
                break campaign.into_results();
            }
        };
        let (mut empty, mut whole) = Default::default();
        let fresh = judge_all(&mut empty, &build, &mut judge, &mut whole);
        assert_eq!(table(&results), table(&fresh), "{build:?}");
        assert!(work.findings <= whole.findings);
    }
}

/// How many findings a second operator's run reuses, where one mutant loops so many times.
fn findings_reused_beside_another_operator(turns: u32) -> usize {
    let sum = format!(
        "package sum; public class Sum {{ private long small = 10, big = {turns}; public long work() {{
        long n = small, sum = 0; for (long i = 0; i < n; i++) sum += i; return sum; }} }}"
    );
    let test = "package sum; public class SumTest { @org.junit.Test public void works() { new Sum().work(); } }";
    let sources = Files::new()
        .with("Sum.java", sum)
        .with("SumTest.java", test);
    let classes = sources
        .with_tree("", &bundled_jars(&["junit4", "runner"]))
        .compile(&[]);
    let files = [crate::file("sum.jar", classes.zip())];
    let judge_with = |cache: &mut ResultCache, operators: &[Operator]| {
        let mutants = MutantSettings {
            operators: operators.to_vec(),
            ..MutantSettings::default()
        };
        let mut judge = open_judge(
            &files,
            &Default::default(),
            &mutants,
            Default::default(),
            Default::default(),
        )
        .unwrap();
        let mut work = Work::default();
        let results = judge_all(cache, &Build::default(), &mut judge, &mut work);
        (table(&results), work.findings)
    };
    let (mut cache, both) = (
        ResultCache::default(),
        [Operator::Attribute, Operator::Math],
    );
    judge_with(&mut cache, &[Operator::Attribute]);
    let (fresh, all) = judge_with(&mut ResultCache::default(), &both);
    let (cached, run) = judge_with(&mut cache, &both);
    assert_eq!(cached, fresh);
    assert_eq!(judge_with(&mut cache, &both), (fresh, 0));
    all - run
}

/// The estimate of HotSpot's time over a loop depends on which of its instructions have hooks.
#[test]
fn a_finding_that_rests_on_the_time_of_a_loop_is_not_reused_beside_other_operators() {
    let [short, long] = [20, 30_000_000].map(findings_reused_beside_another_operator);
    assert!(long < short, "{long} and {short}");
}
