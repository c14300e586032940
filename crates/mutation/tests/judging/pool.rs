use jarlab_fixtures::{Files, bundled_jars};
use jarlab_mutation::{Campaign, MutantId, Operator, Report, Survival, Task, Verdict};
use jarlab_program::{InputFile, Program};

use crate::{FIRST_KILL, MATRIX, PLAIN, finish, judge, judge_for, mutant, step, table, verdict};

#[test]
fn four_workers_give_the_table_of_one() {
    let mut judges = [(); 4].map(|()| judge("checks/"));
    let mut campaign = Campaign::new(judges[0].plan(), MATRIX);
    finish(&mut campaign, &mut judges);
    assert_eq!(table(&campaign), table(&PLAIN));
    assert_eq!(campaign.progress().share, 1.0);
}

#[test]
fn mutants_are_judged_while_a_survey_lasts_and_end_as_they_would_have() {
    let mut judges = [(); 2].map(|()| judge("checks/"));
    for settings in [MATRIX, FIRST_KILL] {
        let mut alone = Campaign::new(judges[0].plan(), settings);
        finish(&mut alone, &mut judges[..1]);

        let mut campaign = Campaign::new(judges[0].plan(), settings);
        judges[1].start(campaign.next_task(1).unwrap());
        while step(&mut campaign, 0, &mut judges[0]) {}
        let verdicts = campaign
            .plan
            .list
            .ids()
            .map(|it| campaign.results().verdict(it));
        let early = Vec::from_iter(verdicts.flatten());
        assert!(early.contains(&Verdict::Killed), "{early:?}");
        assert!(!early.contains(&Verdict::Survived) && !early.contains(&Verdict::NotCovered));
        finish(&mut campaign, &mut judges);
        assert_eq!(table(&campaign), table(&alone));
    }
}

#[test]
fn a_long_visit_ahead_of_its_turn_is_given_up_and_made_again() {
    let sources = Files::fixture("slow").with_tree("", &bundled_jars(&["junit5", "runner"]));
    let files = [InputFile::new("slow.jar", sources.compile(&["-g"]).zip())];
    let program = Program::open(&files).unwrap();
    let mut judge = judge_for(&program, [Operator::Negation], Default::default());
    let mut campaign = Campaign::of_some(judge.plan(), FIRST_KILL, Some(vec![MutantId(0)]));
    let mut work_on = |campaign: &mut Campaign, seat, task| {
        judge.start(task);
        let mut reports = Vec::new();
        while let Some(report) = judge.advance() {
            if let Report::NeedsPacks(names) = &report {
                let pack = |name| jarlab_fixtures::runtime_pack(name).into();
                names.iter().for_each(|name| judge.supply(name, pack(name)));
            }
            reports.push(report.clone());
            campaign.add(seat, report);
        }
        reports.contains(&Report::Postponed(MutantId(0)))
    };
    // Three surveys, and the first visit.
    for _ in 0..4 {
        let task = campaign.next_task(0).unwrap();
        assert!(!work_on(&mut campaign, 0, task));
    }
    let [second, third] = [0, 1].map(|seat| campaign.next_task(seat).unwrap());
    assert!(work_on(&mut campaign, 1, third));
    assert_eq!(campaign.next_task(1), None);
    assert!(!work_on(&mut campaign, 0, second));
    let third = campaign.next_task(1).unwrap();
    assert!(!work_on(&mut campaign, 1, third));
    assert!(campaign.is_finished());
    let verdict = campaign.results().verdict(MutantId(0));
    assert_eq!(verdict, Some(Verdict::Survived));
}

#[test]
fn a_mutant_fares_alone_as_it_does_among_the_others() {
    let mut judges = [judge("checks/")];
    for swap in ["Counter.tick one three", "Counter.tick one two"] {
        let id = mutant(&PLAIN, swap);
        let mut campaign = Campaign::of_some(judges[0].plan(), MATRIX, Some(vec![id]));
        finish(&mut campaign, &mut judges);
        assert_eq!(
            table(&campaign)[id.0 as usize],
            table(&PLAIN)[id.0 as usize]
        );
    }
}

/// Runs a campaign on one mutant, with a worker that dies on each task that `dies_on` picks.
fn with_deaths(swap: &str, mut dies_on: impl FnMut(&Task) -> bool) -> Campaign {
    let mut judge = judge("checks/");
    let mut campaign = Campaign::of_some(judge.plan(), MATRIX, Some(vec![mutant(&PLAIN, swap)]));
    while let Some(task) = campaign.next_task(0) {
        if dies_on(&task) {
            campaign.abandon(0);
            continue;
        }
        judge.start(task);
        while let Some(report) = judge.advance() {
            if let Report::NeedsPacks(names) = &report {
                let pack = |name| jarlab_fixtures::runtime_pack(name).into();
                names.iter().for_each(|name| judge.supply(name, pack(name)));
            }
            campaign.add(0, report);
        }
    }
    assert!(campaign.is_finished());
    campaign
}

#[test]
fn the_task_of_a_worker_that_dies_is_handed_out_again() {
    let mut dies = false;
    let campaign = with_deaths("Rows", |_| {
        dies = !dies;
        dies
    });
    assert_eq!(verdict(&campaign, "Rows"), Verdict::Killed);
}

#[test]
fn a_mutant_on_which_workers_keep_dying_is_not_killed() {
    let campaign = with_deaths("Rows", |task| matches!(task, Task::Judge(_)));
    assert_eq!(verdict(&campaign, "Rows"), Verdict::NotJudged);
    assert_eq!(
        campaign.results().survival(mutant(&campaign, "Rows")),
        Some(Survival::NotJudged)
    );
}

#[test]
fn a_test_class_on_which_workers_keep_dying_is_left_out() {
    let class = PLAIN
        .plan
        .classes
        .iter()
        .position(|it| it.name == "checks.PlainTest");
    let campaign = with_deaths("Rows", |task| *task == Task::Survey(class.unwrap()));
    let left_out: Vec<_> = campaign.results().left_out().map(|it| &it.id.0).collect();
    assert_eq!(left_out, ["checks.PlainTest#*"]);
    assert_eq!(verdict(&campaign, "Rows"), Verdict::NotCovered);
}
