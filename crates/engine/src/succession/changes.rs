//! How a build differs from the one before it, in its classes, cycles, marks and verdicts.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::choices::Marks;
use crate::editing::Edits;
use crate::impact::ChangeSet;
use crate::mutating::{
    Location, MutantId, MutantSettings, MutationResults, Verdict, describe_tally,
};
use crate::selecting::AffectedTests;
use crate::wording::{count, percent, some_classes};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub changed_classes: Vec<String>,
    pub new_classes: Vec<String>,
    pub removed_classes: Vec<String>,
    /// Groups of classes that all reach each other, and did not before.
    pub new_cycles: Vec<Vec<String>>,
    pub broken_cycles: Vec<Vec<String>>,
    pub kept_marks: usize,
    /// The marks whose methods have changed.
    pub lapsed_marks: Marks,
    /// The verdicts of the latest build whose mutants were all judged.
    pub verdicts: Option<EarlierVerdicts>,
    /// What differs, as far as a test can tell.
    pub change_set: Option<ChangeSet>,
    /// Set once the tests have run on this build.
    pub affected_tests: Option<AffectedTests>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierVerdicts {
    pub settings: MutantSettings,
    pub killed: usize,
    /// The ids of the mutants that survived or were not covered.
    pub alive: BTreeSet<String>,
}

impl Changes {
    /// Leaves the earlier verdicts out while edited tests wait to be compiled, since what those killed would pass for new survivors.
    pub fn fair_to(&self, edits: &Edits) -> Changes {
        Changes {
            verdicts: self.verdicts.clone().filter(|_| !edits.has_waiting()),
            ..self.clone()
        }
    }

    /// `None` unless both builds were judged whole, on mutants of the same kinds.
    fn comparable(
        &self,
        results: &MutationResults,
        settings: &MutantSettings,
    ) -> Option<&EarlierVerdicts> {
        let earlier = self.verdicts.as_ref();
        earlier.filter(|it| it.settings == *settings && results.has_judged_all())
    }

    /// The mutants that are alive, and were killed, marked or not there before.
    pub fn new_survivors(
        &self,
        results: &MutationResults,
        settings: &MutantSettings,
    ) -> Vec<MutantId> {
        let Some(earlier) = self.comparable(results, settings) else {
            return Vec::new();
        };
        let list = &results.list;
        let is_alive = |id| {
            matches!(
                results.verdict(id),
                Some(Verdict::Survived | Verdict::NotCovered)
            )
        };
        let is_new = |id| !earlier.alive.contains(&list.mutant(id).id);
        list.ids()
            .filter(|&id| is_alive(id) && is_new(id))
            .collect()
    }

    /// The mutants in the methods whose code is new or has changed.
    pub fn changed_mutants(&self, results: &MutationResults) -> Vec<MutantId> {
        let methods = self.change_set.iter().flat_map(|it| &it.methods);
        let (list, mut mutants) = (&results.list, Vec::new());
        for [class, name, descriptor] in methods {
            let class = class.replace('/', ".");
            let Ok(class) = list.classes.binary_search_by(|it| it.name.cmp(&class)) else {
                continue;
            };
            let is_there = |&id: &MutantId| match list.location(id) {
                Location {
                    lambda: Some(lambda),
                    ..
                } => lambda == name,
                location => location.method == *name && location.descriptor == *descriptor,
            };
            mutants.extend(
                list.classes[class]
                    .mutants
                    .clone()
                    .map(MutantId)
                    .filter(is_there),
            );
        }
        mutants.sort_unstable();
        mutants.dedup();
        mutants
    }

    /// A sentence for each kind of change.
    pub fn describe(&self, results: &MutationResults, settings: &MutantSettings) -> Vec<String> {
        let mut lines = Vec::from_iter(self.describe_score(results, settings));
        if let mutants @ [_, ..] = &self.changed_mutants(results)[..] {
            let tally = describe_tally(results.tally(mutants.iter().copied()));
            lines.push(format!("The new and changed methods have {tally}."));
        }
        lines.extend(self.affected_tests.as_ref().map(|tests| match tests.len() {
            0 => "The change can affect no test.".to_owned(),
            tests => format!("The change can affect {}.", count(tests, "test")),
        }));
        for (title, cycles) in [
            ("A new cycle", &self.new_cycles),
            ("No longer one cycle", &self.broken_cycles),
        ] {
            lines.extend(
                cycles
                    .iter()
                    .map(|it| format!("{title}: {}.", some_classes(it.iter()))),
            );
        }
        let classes = [
            ("changed class", &self.changed_classes),
            ("new class", &self.new_classes),
            ("removed class", &self.removed_classes),
        ];
        if classes.iter().all(|it| it.1.is_empty()) {
            lines.push("No class of the application has changed.".to_owned());
        }
        for (noun, names) in classes.into_iter().filter(|it| !it.1.is_empty()) {
            lines.push(format!(
                "{}: {}.",
                count(names.len(), noun),
                some_classes(names.iter())
            ));
        }
        if self.kept_marks > 0 {
            lines.push(format!(
                "Kept, in unchanged methods: {}.",
                count(self.kept_marks, "mark")
            ));
        }
        lines
    }

    fn describe_score(
        &self,
        results: &MutationResults,
        settings: &MutantSettings,
    ) -> Option<String> {
        let earlier = self.verdicts.as_ref()?;
        let counted =
            Some(earlier.killed.saturating_add(earlier.alive.len())).filter(|&it| it > 0)?;
        let before = percent(earlier.killed as f64 / counted as f64);
        let now = results.tally(results.list.ids()).score();
        Some(
            match self.comparable(results, settings).and(now).map(percent) {
                Some(now) if now == before => format!("The adequacy is still {now}."),
                Some(now) => format!("The adequacy went from {before} to {now}."),
                None if earlier.settings == *settings => {
                    format!(
                        "The adequacy was {before}. Judge the mutants to see what has become of it."
                    )
                }
                None => format!("The adequacy was {before}, on another choice of mutants."),
            },
        )
    }
}
