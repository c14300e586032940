//! Finds the survivors that an edit kills, which is the answer that the user waits for.
//!
//! It surveys only the affected test classes. The survivors then meet only the tests that have changed, each from the
//! original's state. That proves nothing, since a mutant may leave something behind in an earlier test. So those that
//! fail there meet the whole classes, and only those findings are kept.

use jarlab_runner::Affected;

use super::{Campaign, Findings};
use crate::MutantId;
use crate::judge::{MutationPlan, Phase, RunSettings, Survey};

/// For the mutants that cannot be switched in, each of which runs the classes from their start. A fraction of a second.
const MOST_RERUN_STEPS: u64 = 20_000_000;

#[derive(Debug)]
enum Stage {
    /// With the survivors.
    Surveying(Vec<MutantId>),
    /// With the whole surveys, and the mutants that go straight to the last stage.
    Scouting(Vec<Option<Survey>>, Vec<MutantId>),
    Confirming,
}

#[derive(Debug)]
pub(super) struct Vanguard {
    /// That of the stage. To it, the other test classes are empty.
    pub campaign: Campaign,
    stage: Stage,
    /// It meets the whole classes, whatever that costs.
    favourite: Option<MutantId>,
}

impl Vanguard {
    pub fn new(
        plan: MutationPlan,
        settings: RunSettings,
        affected: &Affected,
        survivors: Vec<MutantId>,
        favourite: Option<MutantId>,
    ) -> Vanguard {
        let mut findings = Findings::blank(&plan);
        for (survey, class) in findings.surveys.iter_mut().zip(&plan.classes) {
            *survey = (!affected.contains(&class.name)).then(Survey::default);
        }
        Vanguard {
            campaign: Campaign::start(plan, settings, findings, Some(Vec::new())),
            stage: Stage::Surveying(survivors),
            favourite,
        }
    }

    /// Goes on to the next stage that has work. True if there is none.
    pub fn move_on(&mut self, affected: &Affected) -> bool {
        while self.campaign.is_finished() {
            let (surveys, chosen) = match std::mem::replace(&mut self.stage, Stage::Confirming) {
                Stage::Surveying(survivors) => {
                    let whole = self.campaign.findings.surveys.clone();
                    let narrow = narrowed(&whole, affected);
                    let (direct, scouts) = self.divide(survivors, &whole, &narrow);
                    self.stage = Stage::Scouting(whole, direct);
                    (narrow, scouts)
                }
                Stage::Scouting(whole, mut chosen) => {
                    let scouts = self.campaign.mutants().into_iter();
                    chosen.extend(scouts.filter(|&it| !self.campaign.kills(it).is_empty()));
                    chosen.sort_unstable();
                    (whole, chosen)
                }
                Stage::Confirming => return true,
            };
            let Campaign { plan, settings, .. } = std::mem::take(&mut self.campaign);
            let findings = Findings {
                surveys,
                ..Findings::blank(&plan)
            };
            self.campaign = Campaign::start(plan, settings, findings, Some(chosen));
        }
        false
    }

    /// The survivors that scouting would save nothing on, and the others. Those that would hold the answer up wait.
    fn divide(
        &self,
        survivors: Vec<MutantId>,
        whole: &[Option<Survey>],
        narrow: &[Option<Survey>],
    ) -> (Vec<MutantId>, Vec<MutantId>) {
        let steps: u64 = whole
            .iter()
            .flatten()
            .map(|it| it.course.total_steps())
            .sum();
        let mut whole_runs = MOST_RERUN_STEPS / steps.max(1);
        let (mut direct, mut scouts) = (Vec::new(), Vec::new());
        for mutant in survivors {
            let operator = self.campaign.plan.list.mutant(mutant).operator;
            match phases(narrow, mutant) {
                _ if self.favourite == Some(mutant) => direct.push(mutant),
                0 => {}
                _ if operator.needs_class_files() => {
                    direct.extend((whole_runs > 0).then_some(mutant));
                    whole_runs = whole_runs.saturating_sub(1);
                }
                count if count == phases(whole, mutant) => direct.push(mutant),
                _ => scouts.push(mutant),
            }
        }
        (direct, scouts)
    }
}

/// In how many it strays.
fn phases(surveys: &[Option<Survey>], mutant: MutantId) -> usize {
    let in_class = |survey: &Survey| {
        let found = survey
            .strays
            .binary_search_by_key(&mutant, |it| it.0)
            .ok()?;
        Some(survey.sets[survey.strays[found].1 as usize].len())
    };
    surveys.iter().flatten().filter_map(in_class).sum()
}

/// As if mutants strayed only in the tests whose methods have changed. In a class without any, each may be the one.
fn narrowed(surveys: &[Option<Survey>], affected: &Affected) -> Vec<Option<Survey>> {
    let mut surveys = surveys.to_vec();
    for Survey {
        tests,
        sets,
        strays,
        ..
    } in surveys.iter_mut().flatten()
    {
        if !tests.iter().any(|it| affected.methods.contains(&it.method)) {
            continue;
        }
        let has_changed = |phase: &Phase| {
            let test = tests.get(phase.test()).filter(|_| phase.is_in_test());
            test.is_some_and(|it| affected.methods.contains(&it.method))
        };
        sets.iter_mut().for_each(|set| set.retain(has_changed));
        strays.retain(|it| !sets[it.1 as usize].is_empty());
    }
    surveys
}
