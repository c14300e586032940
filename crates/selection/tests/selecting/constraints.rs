use super::*;

fn constrained(
    method: Method,
    budget: Budget,
    constraints: SelectionConstraints,
) -> SelectionSettings {
    SelectionSettings {
        constraints,
        ..with(method, budget)
    }
}

#[test]
fn pinned_tests_come_first_even_beyond_the_budget_and_even_if_excluded() {
    let profiles = suite(&[&[0, 1, 2][..], &[0], &[1]]);
    let constraints = SelectionConstraints {
        pinned: names(&["SuiteTest#t1", "t.SuiteTest#t2"]),
        excluded: names(&["t.SuiteTest#t2"]),
        ..SelectionConstraints::default()
    };
    for method in Method::ALL {
        assert_eq!(
            picked(
                &profiles,
                &constrained(method, Budget::Count(1), constraints.clone())
            ),
            [1, 2]
        );
        assert_eq!(
            picked(
                &profiles,
                &constrained(method, Budget::Coverage, constraints.clone())
            ),
            [1, 2, 0]
        );
    }
}

#[test]
fn what_only_an_excluded_test_covers_counts_as_lost() {
    let constraints = SelectionConstraints {
        excluded: names(&["t.SuiteTest#t0", "Nothing"]),
        ..SelectionConstraints::default()
    };
    let (selector, selection) = select(
        &suite(&[[0], [1]]),
        &constrained(Method::Profile, Budget::Coverage, constraints),
    );
    assert_eq!(taken(&selection), [1]);
    assert_eq!(selector.worth(&selection).coverage.ratio(), Some(0.5));
    assert_eq!(selector.unknown_tests(), ["Nothing"]);
}

#[test]
fn excluding_every_test_is_refused() {
    let constraints = SelectionConstraints {
        excluded: names(&["SuiteTest"]),
        ..SelectionConstraints::default()
    };
    assert_eq!(
        Selector::new(Rc::new(suite(&[[0]])), constraints, None).err(),
        Some(SelectionError::NoCandidates)
    );
}

#[test]
fn a_test_without_a_profile_is_taken_only_if_it_is_pinned() {
    let mut profiles = suite(&[&[0][..], &[]]);
    profiles.tests[1].status = Status::Unprofiled;
    let mut settings = with(Method::Profile, Budget::Tests(100.0));
    assert_eq!(picked(&profiles, &settings), [0]);
    settings.constraints.pinned = names(&["t.SuiteTest#t1"]);
    assert_eq!(picked(&profiles, &settings), [1, 0]);
}

#[test]
fn a_failing_test_stands_for_its_cluster() {
    let mut profiles = suite(&[[0]; 5]);
    profiles.tests[3].status = Status::Failed;
    let (_, selection) = select(&profiles, &SelectionSettings::default());
    assert_eq!(
        (taken(&selection), selection.picks[0].reason),
        (vec![3], Reason::RevealsFault)
    );
}

#[test]
fn the_code_of_a_failing_test_gets_a_passing_one_too() {
    let mut profiles = suite(&[&[0, 1, 2][..], &[0, 1], &[3]]);
    profiles.tests[0].status = Status::Failed;
    assert_eq!(
        picked(&profiles, &with(Method::Profile, Budget::Count(2))),
        [0, 1]
    );
}

#[test]
fn the_tests_that_reach_a_changed_class_come_first_however_it_is_named() {
    let profiles = suite(&[&[0, 2, 3, 4, 11][..], &[1], &[5, 6, 7], &[1]]);
    for name in [
        "app.C1",
        "C1",
        "core/src/main/java/app/C1.java",
        "app\\C1.java",
    ] {
        for method in Method::ALL {
            let constraints = SelectionConstraints {
                changed: names(&[name]),
                ..SelectionConstraints::default()
            };
            for budget in [Budget::Count(2), Budget::Coverage] {
                let first: BTreeSet<_> =
                    picked(&profiles, &constrained(method, budget, constraints.clone()))
                        .into_iter()
                        .take(2)
                        .collect();
                assert_eq!(first, [1, 3].into(), "{name} {method:?}");
            }
        }
    }
}

#[test]
fn a_changed_folder_stands_for_its_package() {
    let constraints = SelectionConstraints {
        changed: names(&["app", "src/main/java/app/", "src/main/java/shop/"]),
        ..SelectionConstraints::default()
    };
    let settings = constrained(Method::Greedy, Budget::Count(1), constraints);
    let (selector, _) = select(&suite(&[&[0]]), &settings);
    assert_eq!(selector.unreached_changes(), ["src/main/java/shop/"]);
}

#[test]
fn keeping_all_coverage_keeps_what_only_a_set_up_covers() {
    let mut profiles = suite(&[&[0, 2][..], &[0], &[0, 1]]);
    profiles.tests[1].class = "t.OtherTest$Nested".to_owned();
    (profiles.tests[2].class, profiles.tests[2].status) = ("t.OtherTest".to_owned(), Status::SetUp);
    for method in Method::ALL {
        let kept: BTreeSet<_> = picked(&profiles, &with(method, Budget::Coverage))
            .into_iter()
            .collect();
        assert_eq!(kept, [0, 1].into(), "{method:?}");
    }
    let (selector, one) = select(&profiles, &with(Method::Greedy, Budget::Count(1)));
    assert_eq!(selector.worth(&one).coverage, Share { kept: 4.0, of: 6.0 });
}

#[test]
fn a_test_reaches_what_the_set_up_of_its_class_reaches() {
    let mut profiles = suite(&[&[0, 2][..], &[3], &[1]]);
    profiles.tests[1].class = "t.OtherTest$Nested".to_owned();
    (profiles.tests[2].class, profiles.tests[2].status) = ("t.OtherTest".to_owned(), Status::SetUp);
    let constraints = SelectionConstraints {
        changed: names(&["app.C1", "app.Gone"]),
        ..SelectionConstraints::default()
    };
    let (selector, selection) = select(
        &profiles,
        &constrained(Method::Profile, Budget::Count(2), constraints),
    );
    assert_eq!(taken(&selection), [1, 0]);
    assert_eq!(selector.unreached_changes(), ["app.Gone"]);
}

#[test]
fn a_test_is_found_by_every_name_that_a_view_shows() {
    let mut profiles = suite(&[[0], [1]]);
    profiles.tests[1] = Test {
        id: "a.b.CartTest$Empty#adds(int)[2]".to_owned(),
        class: "a.b.CartTest$Empty".to_owned(),
        method: "adds".to_owned(),
        title: "[2] 1.5 kg".to_owned(),
        ..profiles.tests[1].clone()
    };
    let outcome = |name| {
        let constraints = SelectionConstraints {
            pinned: names(&[name]),
            ..SelectionConstraints::default()
        };
        let (selector, selection) = select(
            &profiles,
            &constrained(Method::Greedy, Budget::Count(1), constraints),
        );
        let first = selection.picks[0];
        (
            selector.unknown_tests().is_empty(),
            (first.test.0, first.reason) == (1, Reason::Pinned),
        )
    };
    for name in [
        "a.b.CartTest$Empty#adds(int)[2]",
        "CartTest$Empty#adds(int)[2]",
        "CartTest.Empty.adds(int)[2]",
        "CartTest.Empty.adds",
        "Empty › adds [2] 1.5 kg",
        "[2] 1.5 kg",
        "adds",
        "CartTest.Empty",
        "CartTest",
    ] {
        assert_eq!(outcome(name), (true, true), "{name}");
    }
    for name in ["5 kg", "CartTest.Empty.adds(int)[1]", "artTest", "a.b"] {
        assert_eq!(outcome(name), (false, false), "{name}");
    }
}

fn reaches(profiles: &Profiles, changed: &str) -> Vec<(u32, Reach)> {
    let constraints = SelectionConstraints {
        changed: names(&[changed]),
        ..SelectionConstraints::default()
    };
    let (selector, selection) = select(
        profiles,
        &constrained(Method::Profile, Budget::Coverage, constraints),
    );
    assert_eq!(selector.unreached_changes(), [""; 0]);
    selection
        .picks
        .iter()
        .map(|it| (it.test.0, it.reach))
        .collect()
}

#[test]
fn what_a_changed_class_computed_for_one_test_counts_for_the_rest_of_its_class() {
    // The first test makes C1 fill its table from C0. The second asks C1, and the third may read the table itself.
    let mut profiles = suite(&[&[0, 1][..], &[1], &[], &[1, 2, 3]]);
    profiles.tests[3].class = "t.OtherTest".to_owned();
    assert_eq!(
        reaches(&profiles, "app.C0"),
        [
            (0, Reach::Call),
            (1, Reach::SharedCode),
            (2, Reach::SharedTestClass),
            (3, Reach::None)
        ]
    );
}

#[test]
fn a_changed_constant_counts_for_the_tests_that_run_its_users() {
    let mut profiles = suite(&[&[0, 1][..], &[2]]);
    profiles.tests[1].class = "t.OtherTest".to_owned();
    let uses = [("app.Limits", "app.Derived"), ("app.Derived", "app.C2")];
    profiles.static_users = uses
        .map(|(used, user)| (used.to_owned(), vec![user.to_owned()]))
        .into();
    assert_eq!(
        reaches(&profiles, "Limits"),
        [(1, Reach::SharedCode), (0, Reach::None)]
    );
}

#[test]
fn a_typed_amount_keeps_its_unit_or_is_refused() {
    assert_eq!(
        Budget::Cost(5.0).with_amount("12.5"),
        Ok(Budget::Cost(12.5))
    );
    assert_eq!(Budget::Count(5).with_amount("150"), Ok(Budget::Count(150)));
    for (budget, amount) in [
        (Budget::Coverage, "150"),
        (Budget::Tests(5.0), "0"),
        (Budget::Count(5), "2.5"),
        (Budget::Cost(5.0), "NaN"),
    ] {
        assert!(budget.with_amount(amount).is_err(), "{amount}");
    }
}
