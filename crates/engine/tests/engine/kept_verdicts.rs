//! Verdicts outlast a change of operators or targets, and the step to the full kill matrix.

use std::sync::Arc;

use jarlab_engine::keeping::{Conditions, Marks, Verdicts, VerdictsWriter};
use jarlab_engine::mutating::{
    Campaign, Excerpts, Judge, MutantSettings, Operator, Verdict, describe_kills,
};

use crate::desk::{FILES, exports, judge, judge_of, judged};
use crate::judging::judge_all;
use crate::kept_results::{table, written};

fn judge_with(operators: &str) -> Judge {
    let settings = MutantSettings {
        operators: Operator::parse_list(operators).unwrap(),
        ..MutantSettings::default()
    };
    judge_of(&FILES, &settings)
}

fn verdicts(campaign: &Campaign) -> Vec<Option<Verdict>> {
    Vec::from_iter(campaign.plan.list.ids().map(|id| campaign.verdict(id)))
}

fn saved(campaign: &Campaign, conditions: Conditions, earlier: &Arc<Verdicts>) -> Verdicts {
    let mut writer = VerdictsWriter::new(campaign, conditions, 1.0).after(Some(earlier.clone()));
    let text: String = std::iter::from_fn(|| writer.next_piece(campaign)).collect();
    Verdicts::read(text.as_bytes()).unwrap()
}

#[test]
fn another_family_leaves_the_verdicts_and_so_does_a_run_without_theirs() {
    let (mut all, marks) = (judge(&FILES), Marks::new());
    let whole = judged(&mut all, false);
    let members = judged(&mut judge_with("members"), false);
    let first = Arc::new(Verdicts::of(&members, Conditions::default(), 1.0, None));

    let wider = first.review(all.plan().list, &marks);
    let tally = wider.tally(wider.plan.list.ids());
    assert_eq!(tally.judged(), members.plan.list.mutants.len());
    assert!(tally.pending > 0 && !wider.has_judged_all());

    let mut rest = judge_with("object,classic");
    let mut others = first.campaign(rest.plan(), &marks);
    judge_all(&mut others, &mut rest, |_| {});
    let second = saved(&others, Conditions::default(), &first);
    assert_eq!(second.unlisted(&others.plan.list), 0);
    let both = second.review(all.plan().list, &marks);
    assert_eq!(table(&both), table(&whole));
    assert!(both.has_judged_all());

    let mut other_tests = Conditions::default();
    other_tests.tests.locale = "de-DE".to_owned();
    let lapsed = saved(&others, other_tests, &first).review(members.plan.list.clone(), &marks);
    assert!(verdicts(&lapsed).iter().all(Option::is_none));

    let after_edit_of = |class: &str| {
        let conditions = Conditions {
            edits: serde_json::from_value(serde_json::json!({ class: "1" })).unwrap(),
            ..Conditions::default()
        };
        verdicts(&saved(&others, conditions, &first).review(members.plan.list.clone(), &marks))
    };
    let kills = verdicts(&members)
        .into_iter()
        .map(|it| it.filter(|it| *it == Verdict::Killed));
    let kills = Vec::from_iter(kills);
    assert_eq!(after_edit_of("gauge.NewTest"), kills);
    assert!(
        after_edit_of("gauge.MeterTest").iter().flatten().count() < kills.iter().flatten().count()
    );

    others.go_on_to_matrix();
    judge_all(&mut others, &mut rest, |_| {});
    let mut mixed = saved(&others, Conditions::default(), &first).campaign(all.plan(), &marks);
    assert!(!mixed.has_judged_all());
    judge_all(&mut mixed, &mut all, |_| {});
    let excerpts = Excerpts::of(&all.catalogue);
    assert_eq!(
        exports(&mixed, &excerpts),
        exports(&judged(&mut all, true), &excerpts)
    );
}

#[test]
fn the_kill_matrix_keeps_every_verdict_on_its_way_and_ends_as_a_new_run_would() {
    let mut judge = judge(&FILES);
    let excerpts = Excerpts::of(&judge.catalogue);
    let expected = exports(&judged(&mut judge, true), &excerpts);
    let live = judged(&mut judge, false);
    let before = verdicts(&live);
    let kept = Verdicts::read(written(&live).as_bytes()).unwrap();
    for mut campaign in [kept.campaign(judge.plan(), &Marks::new()), live] {
        campaign.go_on_to_matrix();
        assert!(!campaign.has_judged_all());
        let mut moments = Vec::new();
        judge_all(&mut campaign, &mut judge, |it| {
            assert_eq!(verdicts(it), before);
            moments.push(written(it));
        });
        assert_eq!(exports(&campaign, &excerpts), expected);

        let broken_off = Verdicts::read(moments[moments.len() * 2 / 3].as_bytes()).unwrap();
        let mut resumed = broken_off.campaign(judge.plan(), &Marks::new());
        assert_eq!(verdicts(&resumed), before);
        judge_all(&mut resumed, &mut judge, |_| {});
        assert_eq!(exports(&resumed, &excerpts), expected);
    }
}

#[test]
fn an_equivalent_mutant_leaves_the_denominator_of_the_sentence_too() {
    let verdicts = [Verdict::Killed, Verdict::Timeout, Verdict::Equivalent];
    let tally = verdicts.into_iter().map(Some).collect();
    assert_eq!(describe_kills(tally), "2 of 2 mutants killed");
}
