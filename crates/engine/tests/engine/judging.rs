//! Runs campaigns for the tests of exports and of edits.

use jarlab_engine::mutating::{Campaign, Judge, MutationResults, Report, Verdict};
use jarlab_engine::wording::{change, place};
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

/// A line for each mutant.
pub fn table(results: &MutationResults) -> Vec<String> {
    let list = &results.list;
    let row = |id| {
        let verdict = results.verdict(id).map_or("not judged", Verdict::name);
        let killer = results
            .kills(id)
            .first()
            .map(|it| results.test(it.test).id.to_string());
        let survival = results
            .survival(id)
            .map(|it| serde_json::to_string(&it).unwrap());
        let why = killer.or(survival).unwrap_or_default();
        format!("{} {}: {verdict}. {why}", place(list, id), change(list, id))
    };
    list.ids().map(row).collect()
}
