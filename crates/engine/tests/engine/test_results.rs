use jarlab_engine::testing::{Event, Outcome, Profile, Results, TestId, TestPlan, TestResult};
use serde_json::json;

fn two_suites() -> Results {
    let class = |name| json!({ "name": name, "kind": "JUnit", "module": 0 });
    let classes = serde_json::from_value(json!([class("OneTest"), class("TwoTest")])).unwrap();
    Results::new(TestPlan {
        classes,
        ..TestPlan::default()
    })
}

fn member(outcome: Outcome) -> Event {
    Event::Ended(Box::new(TestResult {
        id: TestId("Member#m".to_owned()),
        class: "Member".to_owned(),
        method: "m".to_owned(),
        unique_id: String::new(),
        depends_on: Vec::new(),
        title: "m".to_owned(),
        outcome,
        message: String::new(),
        trace: String::new(),
        output: String::new(),
        steps: 1,
        profile: Profile::default(),
    }))
}

#[test]
fn a_member_of_two_suites_counts_once_with_its_worse_outcome_in_either_order() {
    for arrivals in [[0, 1], [1, 0]] {
        let mut results = two_suites();
        for class in arrivals {
            results.add(class, member([Outcome::Passed, Outcome::Failed][class]));
        }
        assert_eq!(results.summary(), "1 test: 1 failed");
        assert_eq!(
            results.tests().map(|test| test.outcome).collect::<Vec<_>>(),
            [Outcome::Failed]
        );
    }
}

#[test]
fn a_worker_that_breaks_down_ends_its_test_as_over_budget() {
    let mut results = two_suites();
    results.abandon(1, Some(TestId("TwoTest#adds(int)[3]".to_owned())));
    let test = results.tests().next().unwrap();
    assert_eq!(
        (&*test.class, &*test.method, test.outcome),
        ("TwoTest", "adds", Outcome::OverBudget)
    );
    assert!(results.has_ended(1) && !results.has_ended(0));
}
