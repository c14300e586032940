//! After an edit, first finds the survivors that it kills, which is the answer that the user waits for.
//!
//! The survivors are screened: they meet only the tests that have changed, each from the original's state. That proves
//! nothing, since a mutant may leave something behind in an earlier test. So those that fail there then visit the whole
//! classes, ahead of their routes. All of this changes only the order of the work.

use std::collections::{BTreeMap, BTreeSet};

use super::Campaign;
use super::tasks::{Assignment, Purpose};
use crate::MutantId;
use crate::judge::{Finding, Phase};

/// For the mutants that cannot be switched in, each of which runs its classes from their start. A fraction of a second.
const MOST_RERUN_STEPS: u64 = 20_000_000;

/// What the user waits for after an edit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Priority {
    /// The mutants that were alive before the edit.
    pub survivors: Vec<MutantId>,
    /// A survivor that gets its verdict among the first, whatever that costs.
    pub favourite: Option<MutantId>,
    /// The names of the test methods that the edit has changed, as far as they are known.
    pub changed_methods: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum UrgentStage {
    Surveying,
    Screening,
    Confirming,
}

#[derive(Debug)]
pub(super) struct UrgentWork {
    priority: Priority,
    stage: UrgentStage,
    /// By test class: whether each of its tests has changed. Empty if none has, so that any may be affected.
    changed_tests: Vec<Vec<bool>>,
    /// The survivors that are to visit the whole classes.
    suspects: BTreeSet<MutantId>,
    /// What the stage has yet to hand out, by the rank and the index of a test class.
    waiting: BTreeMap<(u32, u32), Vec<MutantId>>,
}

impl Campaign {
    /// Has no effect once a mutant has been handed out, or without shortcuts.
    pub fn prioritise(&mut self, priority: Priority) {
        let has_begun = self.queue.is_some() || self.head_start.is_some() || self.urgent.is_some();
        if has_begun || !self.settings.shortcuts || self.plan.classes.is_empty() {
            return;
        }
        self.urgent = Some(UrgentWork {
            priority,
            stage: UrgentStage::Surveying,
            changed_tests: Vec::new(),
            suspects: BTreeSet::new(),
            waiting: BTreeMap::new(),
        });
        self.advance_urgent_work();
    }

    /// Whether the edited test classes have yet to run, or the survivors that they kill are yet to be found.
    /// No other work is handed out meanwhile.
    pub fn has_urgent_work(&self) -> bool {
        self.urgent.is_some()
    }

    /// Once a stage has ended, goes on to the next one that has work.
    pub(super) fn advance_urgent_work(&mut self) {
        let mut assignments = self.seats.values().chain(&self.backlog);
        let is_idle = self.is_surveyed() && assignments.all(|it| it.mutants.is_empty());
        while let Some(mut urgent) = self.urgent.take_if(|it| is_idle && it.waiting.is_empty()) {
            match urgent.stage {
                UrgentStage::Surveying => self.plan_screening(&mut urgent),
                UrgentStage::Screening => self.plan_confirming(&mut urgent),
                UrgentStage::Confirming => return,
            }
            self.urgent = Some(urgent);
        }
    }

    /// The classes on the mutant's route whose findings are not known. None, if it counts as killed.
    fn open_classes(&self, mutant: MutantId) -> Vec<u32> {
        let classes = self.visits_ahead(mutant).iter().map(|it| it.class);
        let is_alive = self.results.kills(mutant).is_empty();
        Vec::from_iter(classes.filter(|&it| is_alive && self.known_finding(mutant, it).is_none()))
    }

    fn plan_screening(&self, urgent: &mut UrgentWork) {
        urgent.stage = UrgentStage::Screening;
        for survey in &self.surveys {
            let methods = &urgent.priority.changed_methods;
            let changed = survey.tests.iter().map(|it| methods.contains(&it.method));
            let changed = Some(Vec::from_iter(changed)).filter(|it| it.contains(&true));
            urgent.changed_tests.push(changed.unwrap_or_default());
        }
        let survivors = BTreeSet::from_iter(urgent.priority.survivors.iter().copied());
        let chosen = self.results.mutants().into_iter();
        let mut spare_steps = MOST_RERUN_STEPS;
        for mutant in chosen.filter(|it| survivors.contains(it)) {
            let (mut screened, mut saves_work, mut steps) = (Vec::new(), false, 0);
            for class in self.open_classes(mutant) {
                let survey = &self.surveys[class as usize];
                let phases = survey.infections_of(mutant);
                let changed = urgent.in_changed_tests(class as usize, phases).count();
                screened.extend((changed > 0).then_some(class));
                saves_work |= changed < phases.len();
                steps += survey.baseline.total_steps();
            }
            let is_favourite = urgent.priority.favourite == Some(mutant);
            let needs_rerun = self.plan.list.mutant(mutant).operator.needs_class_files();
            let is_suspect = match spare_steps.checked_sub(steps) {
                _ if is_favourite || screened.is_empty() => is_favourite,
                Some(left) if needs_rerun => {
                    spare_steps = left;
                    true
                }
                None if needs_rerun => false,
                _ if !saves_work => true,
                _ => {
                    self.wait_for(urgent, mutant, screened);
                    false
                }
            };
            urgent.suspects.extend(is_suspect.then_some(mutant));
        }
    }

    fn plan_confirming(&self, urgent: &mut UrgentWork) {
        urgent.stage = UrgentStage::Confirming;
        for mutant in std::mem::take(&mut urgent.suspects) {
            self.wait_for(urgent, mutant, self.open_classes(mutant));
        }
    }

    fn wait_for(&self, urgent: &mut UrgentWork, mutant: MutantId, classes: Vec<u32>) {
        for class in classes {
            let key = (self.routes.ranks[class as usize], class);
            urgent.waiting.entry(key).or_default().push(mutant);
        }
    }

    pub(super) fn add_screening(&mut self, finding: &Finding) {
        if let Some(urgent) = self.urgent.as_mut().filter(|_| !finding.kills.is_empty()) {
            urgent.suspects.insert(finding.mutant);
        }
    }

    pub(super) fn next_urgent_batch(&mut self) -> Option<Assignment> {
        loop {
            self.advance_urgent_work();
            let urgent = self.urgent.as_mut()?;
            let (key, mut mutants) = urgent.waiting.pop_first()?;
            mutants
                .retain(|&it| self.results.kills(it).is_empty() && !urgent.suspects.contains(&it));
            let purpose = match urgent.stage {
                UrgentStage::Screening => Purpose::Screening,
                _ => Purpose::EarlyVisit,
            };
            let mut batch = Assignment::new(key.1 as usize, purpose, mutants);
            let rest = self.cut_to_size(&mut batch, false);
            if !rest.is_empty() {
                self.urgent.as_mut()?.waiting.insert(key, rest);
            }
            if !batch.mutants.is_empty() {
                return Some(batch);
            }
        }
    }
}

impl UrgentWork {
    pub fn in_changed_tests(&self, class: usize, phases: &[Phase]) -> impl Iterator<Item = Phase> {
        let changed = &self.changed_tests[class];
        let has_changed = |it: &Phase| it.is_in_test() && changed.get(it.test()) == Some(&true);
        (phases.iter().copied()).filter(move |it| changed.is_empty() || has_changed(it))
    }
}
