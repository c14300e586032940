use jarlab_engine::mutating::{Priority, Task, Verdict};
use jarlab_engine::testing::{Packs, Runner};
use jarlab_store::ResultCache;

use super::builds::{Build, HELPER, LISTED, RESOURCE, TEST};
use super::running::{Work, judge_all, judge_while, run_tests, table, test_table};
use super::{FIRST, first_cache};

#[test]
fn after_an_edit_the_survivors_that_it_kills_come_first() {
    let (build, mut cache, before) = (Build::with(TEST), first_cache(), &FIRST.1);
    let mut judge = Build::default().judge();
    judge.renew(build.suite());
    let mut campaign = cache.campaign(judge.plan(), build.run, None);
    assert_eq!(campaign.unknown_classes(), ["checks.CartTest"]);
    for id in before.list.ids() {
        let killer = before.kills(id).first().map(|it| before.test(it.test));
        let stands = killer.is_some_and(|it| it.class != "checks.CartTest");
        assert_eq!(campaign.results().verdict(id).is_some(), stands);
    }
    let survivors = Vec::from_iter(before.list.ids().filter(|&it| before.kills(it).is_empty()));
    campaign.prioritise(Priority {
        survivors: survivors.clone(),
        favourite: None,
        changed_methods: ["counts".to_owned()].into(),
    });
    let mut work = Work::default();
    judge_while(&mut cache, &mut campaign, &mut judge, &mut work, |it| {
        it.has_urgent_work()
    });
    let early = campaign.results().clone();
    assert!(!early.has_judged_all());
    judge_while(&mut cache, &mut campaign, &mut judge, &mut work, |_| true);

    let fresh = judge_all(&mut ResultCache::default(), &build, &mut judge, &mut work);
    assert_eq!(table(campaign.results()), table(&fresh));
    let new_kills = |results: &jarlab_engine::mutating::MutationResults| {
        Vec::from_iter(
            survivors
                .iter()
                .filter(|&&it| results.verdict(it) == Some(Verdict::Killed)),
        )
    };
    assert!(!new_kills(&early).is_empty());
    assert_eq!(new_kills(&early), new_kills(&fresh));
    // A screening leaves tests out, so what it finds must not have been kept.
    let again = cache.campaign(judge.plan(), build.run, None);
    assert_eq!(table(again.results()), table(&fresh));
}

#[test]
fn what_dead_workers_caused_is_not_kept() {
    let (build, mut cache) = (Build::with(TEST), first_cache());
    let mut judge = build.judge();
    for dies_in_survey in [true, false] {
        let mut campaign = cache.campaign(judge.plan(), build.run, None);
        if !dies_in_survey {
            judge_while(
                &mut cache,
                &mut campaign,
                &mut judge,
                &mut Work::default(),
                |_| false,
            );
        }
        while let Some(task) = campaign.next_task(0) {
            assert!(dies_in_survey || matches!(task, Task::Judge(_)));
            campaign.abandon(0);
        }
        assert!(campaign.is_finished());
        assert!(!cache.campaign(judge.plan(), build.run, None).is_finished());
    }
    let mut work = Work::default();
    let results = judge_all(&mut cache, &build, &mut judge, &mut work);
    assert_eq!(
        results.tally(results.list.ids()).count(Verdict::NotJudged),
        0
    );
}

#[test]
fn a_warm_machine_sees_changed_added_and_removed_files_as_a_new_one_does() {
    let changed = Build {
        changes: vec![TEST, HELPER, RESOURCE, LISTED],
        ..Build::default()
    };
    let run = |runner: &mut Runner| {
        test_table(&run_tests(
            &mut ResultCache::default(),
            runner,
            &mut Work::default(),
        ))
    };
    let mut runner = Runner::new(changed.suite(), Packs::default());
    let expected = run(&mut runner);
    runner.renew(Build::default().suite());
    let first = run_tests(&mut first_cache(), &mut runner, &mut Work::default());
    assert_eq!(run(&mut runner), test_table(&first));
    runner.renew(changed.suite());
    assert_eq!(run(&mut runner), expected);
}
