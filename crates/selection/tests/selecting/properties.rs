use rand::SeedableRng;

use super::*;

fn covered(profiles: &Profiles, tests: impl IntoIterator<Item = u32>) -> BTreeSet<u32> {
    let features = tests
        .into_iter()
        .flat_map(|test| profiles.counts.row(test as usize))
        .map(|it| it.0);
    features
        .filter(|&feature| profiles.features[feature as usize].kind != FeatureKind::Calls)
        .collect()
}

fn for_many_suites(check: impl Fn(&Profiles, SelectionSettings, &mut Pcg32)) {
    for seed in 0..150 {
        let mut random = Pcg32::seed_from_u64(seed);
        let tests = random.random_range(1..60);
        let profiles = random_suite(&mut random, tests);
        for method in Method::ALL {
            let clusters = random.random_bool(0.3).then(|| random.random_range(1..80));
            check(
                &profiles,
                SelectionSettings {
                    method,
                    clusters,
                    seed,
                    ..SelectionSettings::default()
                },
                &mut random,
            );
        }
    }
}

#[test]
fn keeping_all_coverage_loses_no_branch_or_block() {
    for_many_suites(|profiles, mut settings, random| {
        if random.random_bool(0.4) {
            settings.constraints.pinned = names(&["t.SuiteTest#t0"]);
            settings.constraints.changed = names(&["app.C1"]);
        }
        let (selector, selection) = select(profiles, &settings);
        let all = covered(profiles, 0..profiles.tests.len() as u32);
        assert_eq!(covered(profiles, taken(&selection)), all, "{settings:?}");
        let coverage = selector.worth(&selection).coverage;
        assert_eq!([coverage.kept, coverage.of], [all.len() as f64; 2]);
    });
}

#[test]
fn a_count_is_met_exactly_and_no_test_is_taken_twice() {
    for_many_suites(|profiles, settings, random| {
        let count = random.random_range(1..70);
        let tests = picked(
            profiles,
            &SelectionSettings {
                budget: Budget::Count(count),
                ..settings
            },
        );
        assert_eq!(tests.len(), profiles.tests.len().min(count as usize));
        assert_eq!(tests.iter().collect::<BTreeSet<_>>().len(), tests.len());
    });
}

#[test]
fn a_share_of_the_cost_is_kept_to_and_used_up() {
    for_many_suites(|profiles, settings, random| {
        let percentage = random.random_range(1.0..100.0);
        let tests = picked(
            profiles,
            &SelectionSettings {
                budget: Budget::Cost(percentage),
                ..settings
            },
        );
        let cost = |test: u32| profiles.tests[test as usize].cost;
        let all = 0..profiles.tests.len() as u32;
        let left = all.clone().map(cost).sum::<f64>() * percentage / 100.0
            - tests.iter().copied().map(cost).sum::<f64>();
        assert!(left >= -1e-3 || tests.len() == 1);
        assert!(
            all.filter(|test| !tests.contains(test))
                .all(|test| cost(test) > left)
        );
    });
}

#[test]
fn every_test_has_one_cluster_and_a_selected_stand_in() {
    for_many_suites(|profiles, settings, random| {
        let settings = SelectionSettings {
            budget: Budget::Tests(random.random_range(1.0..100.0)),
            ..settings
        };
        let (selector, selection) = select(profiles, &settings);
        let Explanation { places, clusters } = selector.explain(&selection);
        assert_eq!(
            clusters.iter().map(|it| it.members.len()).sum::<usize>(),
            profiles.tests.len()
        );
        let kept = covered(profiles, taken(&selection));
        for (cluster, number) in clusters.iter().zip(0..) {
            assert!(!cluster.members.is_empty());
            let is_served = cluster
                .members
                .iter()
                .any(|test| selection.is_selected[test.index()]);
            assert!(is_served || settings.clusters.is_some(), "{settings:?}");
            for test in &cluster.members {
                let place = places[test.index()].unwrap();
                assert_eq!(place.cluster, number);
                assert!(selection.is_selected[place.stand_in.index()]);
                assert_eq!(cluster.members.contains(&place.stand_in), is_served);
                assert_eq!(
                    place.lost as usize,
                    covered(profiles, [test.0]).difference(&kept).count()
                );
            }
        }
    });
}

#[test]
fn greedy_always_takes_a_test_that_adds_the_most() {
    for seed in 0..40 {
        let profiles = random_suite(&mut Pcg32::seed_from_u64(seed), 30);
        let (_, selection) = select(&profiles, &with(Method::Greedy, Budget::Coverage));
        let tests = taken(&selection);
        for (index, pick) in selection.picks.iter().enumerate() {
            let before = covered(&profiles, tests[..index].iter().copied());
            let most = (0..30)
                .map(|test| covered(&profiles, [test]).difference(&before).count())
                .max();
            assert_eq!(Some(pick.adds as usize), most);
        }
    }
}

#[test]
fn the_seed_alone_decides() {
    let profiles = random_suite(&mut Pcg32::seed_from_u64(3), 200);
    for method in [Method::Profile, Method::ThreeFeatures, Method::Random] {
        let seeded = |seed| {
            picked(
                &profiles,
                &SelectionSettings {
                    seed,
                    ..with(method, Budget::Tests(20.0))
                },
            )
        };
        assert_eq!(seeded(1), seeded(1));
        assert_ne!(seeded(1), seeded(2));
    }
}
