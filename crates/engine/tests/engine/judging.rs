//! Runs campaigns for the tests of exports and of kept projects.

use jarlab_engine::mutating::{Campaign, Judge, Report};
use jarlab_fixtures::runtime_pack;

/// To the end. `watch` sees the campaign after each report.
pub fn judge_all(campaign: &mut Campaign, judge: &mut Judge, mut watch: impl FnMut(&Campaign)) {
    loop {
        let Some(task) = campaign.next_task(0) else {
            return;
        };
        judge.start(task);
        while let Some(report) = judge.advance() {
            match report {
                Report::NeedsPacks(names) => {
                    (names.iter()).for_each(|name| judge.supply(name, runtime_pack(name).into()))
                }
                Report::Working => {}
                report => {
                    campaign.add(0, report);
                    watch(campaign);
                }
            }
        }
    }
}
