use jarlab_mutation::{Campaign, RunSettings, Verdict};

use crate::{FIRST_KILL, MATRIX, PLAIN, WILD, cells, finish, judge, killers, mutant, run};

#[test]
fn a_fault_that_outlives_its_test_is_found_by_one_that_never_reaches_it() {
    let campaign = run("carried/", FIRST_KILL);
    for carrier in [
        "Static",
        "Instance",
        "Property",
        "File",
        "Thread",
        "Clock",
        "ClassValue",
        "Identity",
    ] {
        assert_eq!(
            killers(&campaign, &format!("In{carrier}.")),
            ["LeakyTest#c_reads"],
            "{carrier}"
        );
    }
}

#[test]
fn a_mutant_that_leaves_nothing_behind_skips_the_tests_that_do_not_reach_it() {
    let mut judges = [judge("carried/")];
    let all = Campaign::new(judges[0].plan(), FIRST_KILL);
    let swaps = ["first", "second", "third", "late"].map(|it| format!("Nowhere.get right {it}"));
    let chosen = swaps.iter().map(|it| mutant(&all, it)).collect();
    let mut campaign = Campaign::of_some(all.plan, FIRST_KILL, Some(chosen));
    let slices = finish(&mut campaign, &mut judges);
    assert!(matches!(
        campaign.results().survival(mutant(&campaign, &swaps[0])),
        Some(jarlab_mutation::Survival::Unnoticed { .. })
    ));
    assert_eq!(
        killers(&campaign, &swaps[3]),
        ["NowhereTest#c_reachesAgain"]
    );
    // The long test takes 100 slices. It runs in the survey alone, which leaves a waypoint after it.
    assert!((100..200).contains(&slices), "{slices} slices");
}

#[test]
fn the_mutants_own_class_files_give_the_same_matrix() {
    let settings = RunSettings {
        shortcuts: false,
        ..MATRIX
    };
    for (tests, quick) in [("checks/", &*PLAIN), ("trouble/", &*WILD)] {
        let mut judges = [judge(tests)];
        let mut reached = quick.results().mutants();
        reached.retain(|&it| quick.results().verdict(it) != Some(Verdict::NotCovered));
        let mut plain = Campaign::of_some(judges[0].plan(), settings, Some(reached.clone()));
        finish(&mut plain, &mut judges);
        for id in reached {
            let name = &quick.plan.list.class(id).name;
            assert_eq!(cells(&plain, id), cells(quick, id), "{name}");
            assert_eq!(
                plain.results().verdict(id),
                quick.results().verdict(id),
                "{name}"
            );
        }
    }
}
