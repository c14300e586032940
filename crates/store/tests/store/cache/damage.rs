use jarlab_engine::mutating::Priority;
use jarlab_engine::testing::{TestPlan, digest};
use jarlab_store::ResultCache;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::builds::Build;
use super::running::{table, test_table};
use super::{FIRST, first_cache};

/// The bytes with one of them changed, and with a checksum that fits.
fn forged(at: usize, byte: u8) -> ResultCache {
    let mut bytes = FIRST.0[..FIRST.0.len() - 8].to_vec();
    bytes[at] = byte;
    bytes.extend(digest(&bytes[..]).to_le_bytes());
    ResultCache::read(&bytes)
}

#[test]
fn a_cache_that_is_damaged_or_of_another_revision_is_empty() {
    let bytes = &FIRST.0;
    assert_eq!(first_cache().to_bytes(), *bytes);
    assert!(!forged(0, bytes[0]).is_empty());
    assert!(forged(0, bytes[0] ^ 1).is_empty());
    for at in (0..bytes.len()).step_by(97) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 4;
        assert!(ResultCache::read(&damaged).is_empty());
        assert!(ResultCache::read(&bytes[..at]).is_empty());
    }
}

#[test]
fn a_forged_cache_can_be_used_without_a_panic() {
    let (judge, mut random) = (Build::default().judge(), Pcg32::seed_from_u64(1));
    let (plan, test_plan) = (judge.plan(), TestPlan::of(judge.suite()));
    let mut usable = 0;
    for _ in 0..3000 {
        let byte = random.random::<u8>() >> random.random_range(0..8);
        let cache = forged(random.random_range(0..FIRST.0.len() - 8), byte);
        usable += usize::from(!cache.is_empty());
        test_table(&cache.test_run(test_plan.clone()));
        let mut campaign = cache.campaign(plan.clone(), Default::default(), None);
        campaign.prioritise(Priority {
            survivors: plan.list.ids().collect(),
            ..Priority::default()
        });
        while campaign.next_task(0).is_some() {
            campaign.abandon(0);
        }
        assert!(campaign.is_finished());
        table(campaign.results());
    }
    assert!(usable > 1000);
}

#[test]
fn each_kind_of_run_can_be_forgotten() {
    let (mut cache, judge) = (first_cache(), Build::default().judge());
    cache.forget_test_runs();
    assert_eq!(
        cache.test_run(TestPlan::of(judge.suite())).ended_classes(),
        0
    );
    assert!(
        cache
            .campaign(judge.plan(), Default::default(), None)
            .is_finished()
    );
    cache.forget_findings();
    assert!(cache.is_empty() && cache.changes() == 2);
}
