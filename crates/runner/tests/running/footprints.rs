//! What a run has read, and what follows from that for another suite.

use jarlab_runner::{Footprint, Packs, Runner, Suite, TestSettings};

use crate::{open, project, run_class};

fn suite_with(service: &str) -> Suite {
    let path = format!("shop/target/test-classes/META-INF/services/{service}");
    open(
        &project("jupiter/").with(&path, ""),
        TestSettings::default(),
    )
    .unwrap()
}

#[test]
fn what_the_warm_up_looked_for_counts_for_every_class_and_decides_whether_the_machine_stays() {
    let service = "org.junit.platform.engine.TestEngine";
    let mut runner = Runner::new(suite_with("unread.txt"), Packs::default());
    run_class(&mut runner, 0);
    run_class(&mut runner, 0);
    let (whole, own) = (runner.footprint(), runner.take_reads());
    let digest =
        |suite: &Suite, footprint: &Footprint| suite.digests().of_run(0, footprint).unwrap();
    let holds =
        |suite: &Suite, footprint| digest(suite, footprint) == digest(&runner.suite, footprint);
    let [unrelated, configured] = ["other.txt", service].map(suite_with);
    assert!(holds(&unrelated, &whole));
    assert!(!holds(&configured, &whole));
    assert_ne!(whole.without(&own), Footprint::default());

    runner.renew(unrelated);
    assert!(!runner.loaded_classes().is_empty());
    runner.renew(configured);
    assert!(runner.loaded_classes().is_empty());
}
