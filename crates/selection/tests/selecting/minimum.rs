use rand::SeedableRng;

use super::*;

fn kills_of(profiles: &Profiles, killers: Vec<Vec<u32>>) -> Kills {
    let mutant = |killers| KilledMutant {
        killers,
        ..KilledMutant::default()
    };
    Kills {
        is_partial: false,
        tests: profiles.tests.iter().map(|it| it.id.clone()).collect(),
        fixtures: Vec::new(),
        mutants: killers.into_iter().map(mutant).collect(),
    }
}

/// For each branch and block that the suite covers, its tests as bits.
fn coverers(profiles: &Profiles) -> Vec<u32> {
    let mut coverers = vec![0; profiles.features.len()];
    for (test, row) in profiles.counts.rows().enumerate() {
        let covered = row.iter().filter(|(feature, _)| feature % 3 != 0);
        covered.for_each(|&(feature, _)| coverers[feature as usize] |= 1 << test);
    }
    coverers.retain(|&tests| tests != 0);
    coverers
}

fn bits(tests: &[u32]) -> u32 {
    tests.iter().fold(0, |bits, test| bits | 1 << test)
}

#[test]
fn the_proved_minimum_equals_brute_force() {
    for seed in 0..400 {
        let random = &mut Pcg32::seed_from_u64(seed);
        let size = random.random_range(1..=11);
        let mut profiles = random_suite(random, size as usize);
        (profiles.tests.iter_mut()).for_each(|it| it.status = Status::Passed);
        let killers = |_| Vec::from_iter((0..3).map(|_| random.random_range(0..size)));
        let kills = kills_of(&profiles, (0..8).map(killers).collect());
        let pinned = (seed % 3 == 0).then(|| random.random_range(0..size));
        let constraints = SelectionConstraints {
            pinned: pinned.iter().map(|test| format!("t{test}")).collect(),
            ..SelectionConstraints::default()
        };
        let selector = Selector::new(Rc::new(profiles.clone()), constraints, Some(&kills)).unwrap();
        for budget in Budget::KEEPING {
            let Some(measure) = budget.minimises() else {
                continue;
            };
            let mut needs = coverers(&profiles);
            needs.extend(pinned.map(|test| 1 << test));
            let killers = kills.mutants.iter().map(|it| bits(&it.killers));
            needs.extend(killers.filter(|_| budget.keeps_kills()));
            let meets_all = |tests: &u32| needs.iter().all(|need| need & tests != 0);
            let weigh = |tests: u32| match measure {
                Measure::Tests => f64::from(tests.count_ones()),
                Measure::Cost => (profiles.indexed())
                    .filter(|(test, _)| tests >> test.0 & 1 == 1)
                    .map(|(_, test)| test.cost)
                    .sum(),
            };
            let suites = (1..1 << size).filter(meets_all);
            let least = suites.map(weigh).fold(f64::INFINITY, f64::min);

            let selection = selector.select(&with(Method::Profile, budget)).unwrap();
            let (tests, proof) = (bits(&taken(&selection)), selection.proof.unwrap());
            assert!(meets_all(&tests), "seed {seed}, {budget}");
            let found = [weigh(tests), proof.value, proof.lower_bound];
            assert_eq!(found, [least; 3], "seed {seed}, {budget}");
        }
    }
}

#[test]
fn the_smallest_suite_does_without_the_test_that_greedy_takes_first() {
    let profiles = suite(&[&[0, 1, 3, 4][..], &[0, 1, 2], &[3, 4, 5]]);
    let picked = |budget| picked(&profiles, &with(Method::Greedy, budget));
    assert_eq!(picked(Budget::Coverage).len(), 3);
    assert_eq!(BTreeSet::from_iter(picked(Budget::Smallest)), [1, 2].into());
}

#[test]
fn each_test_has_its_reason_and_companions_leave_a_gap() {
    let profiles = suite(&[&[0, 1][..], &[0], &[1], &[1]]);
    let needs = KillNeeds {
        kills: kills_of(&profiles, vec![vec![1]]),
        ..KillNeeds::default()
    };
    let selector = Selector::new(Rc::new(profiles), Default::default(), None).unwrap();
    let settings = with(Method::Profile, Budget::SmallestWithKills);
    let reasons = |companions: &[&str]| {
        let companions = names(companions);
        let needs = KillNeeds {
            companions,
            ..needs.clone()
        };
        let selection = selector.select_keeping(&settings, Some(&needs)).unwrap();
        let proof = selection.proof.unwrap();
        let mut picks = selection.picks;
        picks.sort_by_key(|it| it.test);
        let reasons = Vec::from_iter(picks.iter().map(|it| (it.test.0, it.reason)));
        (reasons, proof.value - proof.lower_bound)
    };
    use Reason::*;
    assert_eq!(
        reasons(&[]),
        (vec![(0, KeepsCoverage), (1, KeepsKill)], 0.0)
    );
    assert_eq!(
        reasons(&["t.SuiteTest#t2", "t.SuiteTest#t3"]),
        (
            vec![(1, KeepsCoverage), (2, Companion), (3, Companion)],
            1.0
        )
    );
    assert_eq!(
        selector.select(&settings).err(),
        Some(SelectionError::NoKills)
    );
}
