use rand::SeedableRng;

use super::*;

/// Each family has 20 functions of its own, and each test in it lacks one of them.
fn families(sizes: &[u32]) -> Profiles {
    let test = |family: u32, lacking: u32| {
        (0..20)
            .filter(|&it| it != lacking)
            .map(|it| 20 * family + it)
            .collect::<Vec<_>>()
    };
    let tests = (0..)
        .zip(sizes)
        .flat_map(|(family, &size)| (0..size).map(move |lacking| test(family, lacking)));
    suite(&tests.collect::<Vec<_>>())
}

#[test]
fn without_a_budget_the_data_tells_k() {
    let profiles = families(&[5, 5, 5]);
    assert_eq!(
        clusters(&profiles, &SelectionSettings::default()),
        [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9], [10, 11, 12, 13, 14]]
    );
}

#[test]
fn with_a_budget_k_is_half_of_it() {
    let profiles = random_suite(&mut Pcg32::seed_from_u64(3), 100);
    let count = |method| clusters(&profiles, &with(method, Budget::Count(10))).len();
    assert_eq!(
        [count(Method::Profile), count(Method::ThreeFeatures)],
        [5, 5]
    );
}

#[test]
fn a_cluster_is_typified_by_its_own_functions() {
    let (selector, selection) = select(&families(&[5, 5, 5]), &SelectionSettings::default());
    for cluster in selector.explain(&selection).clusters {
        let family = cluster.members[0].0 / 5;
        assert_eq!(
            cluster.typical,
            [5, 6, 7].map(|it| FunctionId(20 * family + it))
        );
    }
}

#[test]
fn calling_once_and_a_thousand_times_are_different_profiles() {
    let profiles = from_rows(
        [1, 2, 1000, 1100]
            .map(|calls| vec![(0, calls), (1, calls)])
            .into(),
    );
    assert_eq!(
        clusters(&profiles, &with(Method::Profile, Budget::Count(3))),
        [[0, 1], [2, 3]]
    );
}

#[test]
fn k_means_ends_with_each_test_nearest_to_its_own_mean() {
    for seed in 0..20 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut profiles = suite(&[[0]; 80]);
        for test in &mut profiles.tests {
            test.summary = [1e6, 50.0, 1.0].map(|scale| scale * random.random::<f64>());
        }
        let mean = |tests: &[u32], term: &dyn Fn([f64; 3]) -> f64| {
            tests
                .iter()
                .map(|&test| term(profiles.tests[test as usize].summary))
                .sum::<f64>()
                / tests.len() as f64
        };
        let all: Vec<u32> = (0..80).collect();
        let variance =
            |axis: usize| mean(&all, &|it| it[axis].powi(2)) - mean(&all, &|it| it[axis]).powi(2);
        let distance = |test: u32, cluster: &[u32]| {
            (0..3)
                .map(|axis| {
                    (mean(&[test], &|it| it[axis]) - mean(cluster, &|it| it[axis])).powi(2)
                        / variance(axis)
                })
                .sum::<f64>()
        };
        let clusters = clusters(
            &profiles,
            &SelectionSettings {
                seed,
                ..with(Method::ThreeFeatures, Budget::Count(14))
            },
        );
        for (own, other) in clusters
            .iter()
            .flat_map(|own| clusters.iter().map(move |other| (own, other)))
        {
            assert!(
                own.iter()
                    .all(|&test| distance(test, own) <= distance(test, other) + 1e-5)
            );
        }
    }
}

#[test]
fn a_partitioned_suite_still_gets_a_test_from_each_of_k_clusters() {
    let profiles = families(&[12; 150]);
    let (selector, selection) = select(&profiles, &with(Method::Profile, Budget::Count(800)));
    let Explanation { clusters, .. } = selector.explain(&selection);
    assert_eq!(clusters.len(), 400);
    assert!(clusters.iter().all(|it| {
        it.members
            .iter()
            .any(|test| selection.is_selected[test.index()])
    }));
    assert!(
        taken(&selection)
            .iter()
            .map(|test| test / 12)
            .collect::<BTreeSet<_>>()
            .len()
            >= 148
    );
}

/// The family that gets one test more than the others.
fn favoured(method: Method, count: u32, sizes: &[u32], marked: &[&str]) -> Option<usize> {
    let mut settings = SelectionSettings {
        clusters: Some(3),
        ..with(method, Budget::Count(count))
    };
    settings.constraints.marked = names(marked);
    let mut profiles = families(sizes);
    for (test, row) in profiles.tests.iter_mut().zip(profiles.counts.rows()) {
        test.summary[0] = f64::from(row[0].0 / 60);
    }
    let tests = picked(&profiles, &settings);
    let taken = |family: &Vec<u32>| family.iter().filter(|it| tests.contains(it)).count() as u32;
    (clusters(&profiles, &settings).iter()).position(|it| taken(it) > count / 3)
}

#[test]
fn further_tests_come_first_from_clusters_that_reveal_faults_or_have_an_unusual_size() {
    // Two tests cover a family, so the seventh is the first that coverage leaves to `profile`.
    for (method, count) in [(Method::ThreeFeatures, 4), (Method::Profile, 7)] {
        for family in 0..3 {
            let marked = format!("t.SuiteTest#t{}", 4 * family);
            assert_eq!(
                favoured(method, count, &[4, 4, 4], &[&marked]),
                Some(family)
            );
        }
    }
    assert_eq!(favoured(Method::ThreeFeatures, 4, &[5, 5, 2], &[]), Some(2));
    assert_eq!(favoured(Method::ThreeFeatures, 4, &[3, 3, 7], &[]), Some(2));
}

#[test]
fn profile_prefers_methods_without_branches_and_puts_constructors_last() {
    let blocks = |functions: &[u32]| Vec::from_iter(functions.iter().map(|it| (3 * it + 1, 1)));
    let branching = |function: u32| vec![(3 * function + 1, 1), (3 * function + 2, 1)];
    let mut profiles = from_rows(vec![
        [branching(0), branching(1), branching(2)].concat(),
        [branching(3), branching(4)].concat(),
        blocks(&[5, 6, 7]),
    ]);
    (profiles.functions[..3].iter_mut()).for_each(|it| it.signature = "<init>()".to_owned());
    let order = |method| picked(&profiles, &with(method, Budget::Count(3)));
    assert_eq!(order(Method::Greedy), [0, 1, 2]);
    assert_eq!(order(Method::Profile), [2, 1, 0]);
    assert_eq!(
        picked(&profiles, &with(Method::Profile, Budget::Count(1))),
        [2]
    );
}

#[test]
fn a_test_unlike_all_others_is_an_outlier() {
    let mut tests: Vec<Vec<u32>> = (0..12).map(|own| vec![own]).collect();
    tests.push((20..60).collect());
    let (selector, selection) = select(&suite(&tests), &SelectionSettings::default());
    let outliers: Vec<_> = selector
        .explain(&selection)
        .places
        .iter()
        .flatten()
        .map(|it| it.is_outlier)
        .collect();
    assert_eq!(outliers, [&[false; 12][..], &[true]].concat());
}

#[test]
fn once_all_is_covered_profile_takes_a_test_that_is_named_after_a_function() {
    let mut profiles = suite(&[&[0, 1, 2, 3, 4, 5][..], &[0, 1, 2], &[3, 4], &[5], &[5]]);
    profiles.functions[5].signature = "parse(String)".to_owned();
    profiles.tests[4].method = "testParseEmpty".to_owned();
    let settings = |method| with(method, Budget::Count(2));
    assert_eq!(picked(&profiles, &settings(Method::Greedy)), [0, 1]);
    let (_, selection) = select(&profiles, &settings(Method::Profile));
    assert_eq!(
        (taken(&selection), selection.picks[1].named_after),
        (vec![0, 4], Some(FunctionId(5)))
    );
}
