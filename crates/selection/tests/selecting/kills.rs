use super::*;

/// Mutant `i` is killed by test `i` alone, at a site of its own.
fn one_each(ids: impl Iterator<Item = String>) -> Kills {
    let tests: Vec<_> = ids.collect();
    let mutants = (0..tests.len() as u32).map(|site| KilledMutant {
        title: String::new(),
        site,
        killers: vec![site],
    });
    Kills {
        is_partial: false,
        mutants: mutants.collect(),
        fixtures: (0..)
            .zip(&tests)
            .filter(|(_, id)| id.ends_with("#setUpAll"))
            .map(|it| it.0)
            .collect(),
        tests,
    }
}

fn scored(
    profiles: &Profiles,
    kills: &Kills,
    settings: &SelectionSettings,
) -> (Vec<u32>, Share, Vec<usize>) {
    let selector = Selector::new(
        Rc::new(profiles.clone()),
        settings.constraints.clone(),
        Some(kills),
    )
    .unwrap();
    let selection = selector.select(settings).unwrap();
    let missed = selector
        .missed_mutants(&selection)
        .iter()
        .map(|it| it.0)
        .collect();
    (
        taken(&selection),
        selector.worth(&selection).mutants.unwrap(),
        missed,
    )
}

#[test]
fn kills_only_score_unless_they_are_asked_for() {
    let profiles = suite(&[&[0, 1][..], &[0], &[1]]);
    let (kills, settings) = (
        one_each(profiles.tests.iter().map(|it| it.id.clone())),
        with(Method::Profile, Budget::Count(1)),
    );
    assert_eq!(
        scored(&profiles, &kills, &settings),
        (
            picked(&profiles, &settings),
            Share { kept: 1.0, of: 3.0 },
            vec![1, 2]
        )
    );
}

#[test]
fn a_selection_that_saw_kills_is_scored_only_on_the_others() {
    let profiles = suite(&[[0]; 40]);
    let (kills, mut settings) = (
        one_each(profiles.tests.iter().map(|it| it.id.clone())),
        SelectionSettings::default(),
    );
    settings.constraints.use_kills = true;
    let (tests, share, missed) = scored(&profiles, &kills, &settings);
    assert!((10..30).contains(&tests.len()));
    assert_eq!(
        share,
        Share {
            kept: 0.0,
            of: (40 - tests.len()) as f64
        }
    );
    assert!(
        missed
            .iter()
            .all(|&mutant| !tests.contains(&(mutant as u32)))
    );
}

#[test]
fn a_kill_in_a_set_up_belongs_to_every_test_of_its_class() {
    let mut profiles = suite(&[&[0, 1][..], &[0]]);
    (profiles.tests[1].id, profiles.tests[1].class) =
        ("t.OtherTest#t1".to_owned(), "t.OtherTest".to_owned());
    let kills = one_each(
        [
            "t.SuiteTest#setUpAll",
            "t.OtherTest#setUpAll",
            "t.GoneTest#t1",
            "t.SuiteTest#gone",
        ]
        .map(str::to_owned)
        .into_iter(),
    );
    let (_, share, missed) = scored(&profiles, &kills, &with(Method::Greedy, Budget::Count(1)));
    assert_eq!((share, missed), (Share { kept: 1.0, of: 2.0 }, vec![1]));
}
