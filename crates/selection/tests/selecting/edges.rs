use super::*;

const BUDGETS: [Budget; 4] = [
    Budget::Coverage,
    Budget::Count(5),
    Budget::Tests(1.0),
    Budget::Cost(1.0),
];

#[test]
fn a_single_test_is_taken_even_if_it_covers_nothing() {
    for profiles in [suite(&[[0]]), suite(&[[]])] {
        for settings in Method::ALL
            .into_iter()
            .flat_map(|method| BUDGETS.map(|budget| with(method, budget)))
        {
            assert_eq!(picked(&profiles, &settings), [0]);
            assert_eq!(clusters(&profiles, &settings), [[0]]);
        }
        assert_eq!(
            select(&profiles, &SelectionSettings::default())
                .0
                .projection(),
            [[0.0, 0.0]]
        );
    }
}

#[test]
fn identical_profiles_are_one_cluster_and_one_of_them_keeps_the_coverage() {
    let profiles = suite(&[[0, 1]; 6]);
    for method in Method::ALL {
        let (selector, selection) = select(&profiles, &with(method, Budget::Coverage));
        assert_eq!(selection.picks.len(), 1);
        assert!(
            selector
                .explain(&selection)
                .places
                .iter()
                .flatten()
                .all(|it| it.is_twin && !it.is_outlier)
        );
    }
    let settings = with(Method::Profile, Budget::Count(3));
    assert_eq!(clusters(&profiles, &settings), [[0, 1, 2, 3, 4, 5]]);
    let reasons: Vec<_> = select(&profiles, &settings)
        .1
        .picks
        .iter()
        .map(|pick| pick.reason)
        .collect();
    assert_eq!(
        reasons,
        [Reason::Representative, Reason::Room, Reason::Room]
    );
}

#[test]
fn a_test_that_covers_nothing_comes_last() {
    let profiles = suite(&[&[][..], &[0], &[1, 2]]);
    for method in [Method::Profile, Method::ThreeFeatures, Method::Greedy] {
        assert_eq!(
            picked(&profiles, &with(method, Budget::Count(3))),
            [2, 1, 0]
        );
    }
    assert_eq!(
        picked(&profiles, &with(Method::Greedy, Budget::Coverage)),
        [2, 1]
    );
}

#[test]
fn more_clusters_than_tests_give_each_its_own_within_the_budget() {
    let profiles = suite(&[&[0][..], &[1, 2], &[3, 4, 5]]);
    for method in [Method::Profile, Method::ThreeFeatures] {
        let settings = SelectionSettings {
            clusters: Some(u32::MAX),
            ..with(method, Budget::Count(2))
        };
        assert_eq!(clusters(&profiles, &settings), [[0], [1], [2]]);
        assert_eq!(picked(&profiles, &settings), [2, 1]);
    }
}

#[test]
fn a_share_of_the_tests_is_rounded_down() {
    let profiles = suite(&[[0]; 19]);
    assert_eq!(
        picked(&profiles, &with(Method::Profile, Budget::Tests(30.0))).len(),
        5
    );
}

#[test]
fn summaries_alone_can_be_clustered_but_not_covered() {
    let mut profiles = suite(&[[0; 0]; 4]);
    profiles.features.clear();
    for (test, calls) in profiles.tests.iter_mut().zip([1.0, 2.0, 900.0, 901.0]) {
        test.summary = [calls, 7.0, 0.1];
    }
    let settings = with(Method::ThreeFeatures, Budget::Count(2));
    assert_eq!(clusters(&profiles, &settings), [[0, 1], [2, 3]]);
    let (selector, _) = select(&profiles, &settings);
    let refusal = |method, budget| selector.select(&with(method, budget)).err();
    assert_eq!(
        refusal(Method::Greedy, Budget::Count(2)),
        Some(SelectionError::NeedsDetail(Method::Greedy))
    );
    assert_eq!(
        refusal(Method::Random, Budget::Coverage),
        Some(SelectionError::NoCoverage)
    );
}

#[test]
fn budgets_are_read_as_they_are_written() {
    for budget in BUDGETS {
        assert_eq!(budget.to_string().parse(), Ok(budget));
    }
    for text in ["", "0", "-3", "0%", "101%", "NaN%", "0.3", "30%time"] {
        assert!(text.parse::<Budget>().is_err(), "{text}");
    }
}
