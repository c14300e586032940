//! Goes on after test classes have been edited.
//!
//! All that those classes found is forgotten. A [`Vanguard`] then finds the survivors that they kill now, and the rest
//! is taken up like any recollection.

use std::sync::Arc;

use jarlab_runner::{Affected, TestClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::vanguard::Vanguard;
use super::{Campaign, Findings, Recollected, Recollection, Straying};
use crate::judge::{JudgingTest, MutationPlan, Survey};
use crate::{Kill, MutantId, TestKey};

#[derive(Debug, Default)]
pub(super) struct Revision {
    affected: Affected,
    favourite: Option<MutantId>,
    /// Those that still hold, until there is a plan to put them in.
    surveys: Vec<(TestClass, Survey)>,
    vanguard: Option<Box<Vanguard>>,
}

impl Revision {
    pub fn vanguard(&self) -> Option<&Campaign> {
        Some(&self.vanguard.as_ref()?.campaign)
    }
}

impl Campaign {
    /// Takes back all that these test classes have said. It has no tasks until it [goes on](Campaign::go_on).
    pub fn forget(&mut self, affected: &Affected) {
        let recollection = self.findings.recollection.take();
        let mut recollection = recollection.unwrap_or_else(|| self.recollection());
        let mut whole = std::mem::take(self);
        let mut revision = whole.revision.take().unwrap_or_default();
        revision.vanguard = None;
        revision.affected.add(affected);
        let has_survived = |mutant: &MutantId| {
            let it = &recollection.mutants[mutant.0 as usize];
            let had_survived = whole.findings.survivors.binary_search(mutant).is_ok();
            it.survival.is_some() || it.kills.is_empty() && had_survived
        };
        let survivors = whole.plan.list.ids().filter(has_survived).collect();
        let classes = std::mem::take(&mut whole.plan.classes).into_iter();
        let surveys = classes.zip(whole.findings.surveys);
        (revision.surveys).extend(surveys.filter_map(|(class, survey)| Some((class, survey?))));
        (revision.surveys).retain(|(class, _)| !affected.contains(&class.name));
        recollection.forget(affected);

        *self = Campaign::of_some(whole.plan, whole.settings, whole.chosen);
        self.findings.marks = whole.findings.marks;
        self.findings.survivors = survivors;
        self.recollect(recollection);
        self.revision = Some(revision);
    }

    /// After [`Campaign::forget`]: the survivor whose verdict is to be among the first.
    pub fn favour(&mut self, mutant: Option<MutantId>) {
        if let Some(revision) = &mut self.revision {
            revision.favourite = mutant;
        }
    }

    /// Gives test classes to a campaign that only recollects. The plan has the same mutants.
    pub fn go_on(&mut self, plan: MutationPlan) {
        let mut whole = std::mem::take(self);
        let mut findings = Findings::blank(&plan);
        findings.marks = whole.findings.marks;
        findings.recollection = whole.findings.recollection;
        findings.survivors = whole.findings.survivors;
        if let Some(revision) = &mut whole.revision {
            for (class, survey) in revision.surveys.drain(..) {
                if let Some(index) = plan.classes.iter().position(|it| *it == class) {
                    findings.surveys[index] = Some(survey);
                }
            }
            // Without shortcuts, a mutant would also meet the classes that are empty to the vanguard.
            revision.vanguard = whole.settings.shortcuts.then(|| {
                let survivors = findings.survivors.clone();
                Vanguard::new(
                    plan.clone(),
                    whole.settings,
                    &revision.affected,
                    survivors,
                    revision.favourite,
                )
                .into()
            });
        }
        *self = Campaign::start(plan, whole.settings, findings, whole.chosen);
        self.revision = whole.revision.filter(|it| it.vanguard.is_some());
    }

    /// Whether the edited test classes have yet to run, or the survivors that they kill are yet to be found.
    pub fn awaits_edited_tests(&self) -> bool {
        self.revision.is_some()
    }

    /// While there is one, it takes all the workers.
    pub(super) fn vanguard(&mut self) -> Option<&mut Campaign> {
        Some(&mut self.revision.as_mut()?.vanguard.as_mut()?.campaign)
    }

    /// True if it has just ended.
    pub(super) fn absorb_vanguard(&mut self) -> bool {
        let has_ended = |it: &mut Revision| {
            (it.vanguard.as_mut()).is_some_and(|vanguard| vanguard.move_on(&it.affected))
        };
        let Some(Revision {
            affected,
            vanguard: Some(vanguard),
            ..
        }) = self.revision.take_if(has_ended)
        else {
            return false;
        };
        let mut whole = std::mem::take(self);
        if let Some(recollection) = &mut whole.findings.recollection {
            recollection.absorb(&vanguard.campaign);
        }
        for (index, survey) in vanguard.campaign.findings.surveys.into_iter().enumerate() {
            if affected.contains(&whole.plan.classes[index].name) {
                whole.findings.surveys[index] = survey;
            }
        }
        *self = Campaign::start(whole.plan, whole.settings, whole.findings, whole.chosen);
        true
    }
}

impl Recollection {
    fn forget(&mut self, affected: &Affected) {
        let classes: FxHashSet<_> = self.test_classes.iter().collect();
        let runs_alone: Vec<_> = (self.tests.iter())
            .map(|test| classes.contains(&test.class))
            .collect();
        let mut keys = Vec::new();
        for test in std::mem::take(&mut self.tests) {
            let stays = !affected.contains(&test.class);
            keys.push(stays.then_some(TestKey(self.tests.len() as u32)));
            self.tests.extend(stays.then_some(test));
        }
        let rekey = |test: TestKey| keys[test.0 as usize];
        let mut coverings = FxHashMap::<Arc<[TestKey]>, Arc<[TestKey]>>::default();
        for it in &mut self.mutants {
            let covering = (coverings.entry(it.covering.clone()))
                .or_insert_with_key(|tests| tests.iter().copied().filter_map(rekey).collect());
            it.covering = covering.clone();
            let classes_met = it.met.len();
            (it.met).retain(|&class| !affected.contains(&self.test_classes[class as usize]));
            // A suite's member may have killed it in one of the affected classes.
            let is_in_doubt =
                |kill: &Kill| rekey(kill.test).is_some() && !runs_alone[kill.test.0 as usize];
            if it.met.len() < classes_met && it.kills.iter().any(is_in_doubt) {
                (it.kills, it.met) = Default::default();
            }
            it.forget_tests(rekey);
        }
        self.is_whole = false;
    }

    fn absorb(&mut self, vanguard: &Campaign) {
        let news = vanguard.recollection();
        let known: FxHashMap<_, _> = self.tests.iter().map(|it| it.id.clone()).zip(0..).collect();
        let enrol = |test: JudgingTest| {
            TestKey(known.get(&test.id).copied().unwrap_or_else(|| {
                self.tests.push(test);
                self.tests.len() as u32 - 1
            }))
        };
        let keys: Vec<_> = news.tests.into_iter().map(enrol).collect();
        let rekey = |test: TestKey| keys[test.0 as usize];
        let index_of = |name: String| {
            let known = self.test_classes.iter().position(|it| *it == name);
            known.unwrap_or_else(|| {
                self.test_classes.push(name);
                self.test_classes.len() - 1
            }) as u32
        };
        let classes: Vec<_> = news.test_classes.into_iter().map(index_of).collect();
        let (list, survivors) = (&vanguard.plan.list, vanguard.mutants());
        let mut coverings = FxHashMap::<u32, Arc<[TestKey]>>::default();
        for ((mutant, it), new) in list.ids().zip(&mut self.mutants).zip(news.mutants) {
            let covering = coverings.entry(list.mutant(mutant).location);
            let covering = covering.or_insert_with(|| {
                let mut tests = it.covering.to_vec();
                tests.extend(new.covering.iter().copied().map(rekey));
                tests.sort_unstable();
                tests.dedup();
                tests.into()
            });
            it.covering = covering.clone();
            if survivors.binary_search(&mutant).is_ok() {
                it.met
                    .extend(new.met.iter().map(|&it| classes[it as usize]));
                it.absorb(new, rekey);
            }
        }
    }
}

impl Recollected {
    /// Those to which `rekey` gives no key.
    fn forget_tests(&mut self, rekey: impl Fn(TestKey) -> Option<TestKey>) {
        let rekey_kill = |&kill: &Kill| rekey(kill.test).map(|test| Kill { test, ..kill });
        if self.kills.first().and_then(rekey_kill).is_none() {
            self.failure = None;
        }
        self.kills = self.kills.iter().filter_map(rekey_kill).collect();
        self.straying = match self.straying {
            _ if self.met.is_empty() => Straying::Never,
            Straying::In(test) => rekey(test).map_or(Straying::Unknown, Straying::In),
            other => other,
        };
        (self.example).take_if(|_| !matches!(self.straying, Straying::In(_)));
        self.survival = None;
    }

    /// It had no kills.
    fn absorb(&mut self, new: Recollected, rekey: impl Fn(TestKey) -> TestKey) {
        let rekey_kill = |kill: Kill| Kill {
            test: rekey(kill.test),
            ..kill
        };
        self.kills = new.kills.into_iter().map(rekey_kill).collect();
        self.failure = new.failure;
        match (self.straying, new.straying) {
            _ if !self.kills.is_empty() => (self.straying, self.example) = Default::default(),
            (Straying::Unknown | Straying::Never, Straying::In(test)) => {
                (self.straying, self.example) = (Straying::In(rekey(test)), new.example)
            }
            _ => {}
        }
    }
}
