//! What a new build of a project has changed, and what it inherits.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::Program;
use serde::{Deserialize, Serialize};

use super::choices::lenient;
use super::methods::sort_between;
use super::{
    CHANGES, CHOICES, Choices, Documents, KeptError, Marks, VERDICTS, Verdicts, parse, to_json,
};
use crate::editing::Edits;
use crate::mutating::{MutantId, MutantSettings, MutationResults, Verdict};
use crate::wording::{count, percent, some_classes};
use crate::{InputFile, Project, Refusal, Settings};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub changed_classes: Vec<String>,
    pub new_classes: Vec<String>,
    pub removed_classes: Vec<String>,
    /// Groups of classes that all reach each other, and did not before.
    pub new_cycles: Vec<Vec<String>>,
    pub broken_cycles: Vec<Vec<String>>,
    pub kept_marks: usize,
    /// Their methods have changed.
    pub lapsed_marks: Marks,
    /// Of the latest build whose mutants were all judged.
    pub verdicts: Option<EarlierVerdicts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierVerdicts {
    #[serde(deserialize_with = "lenient")]
    pub settings: MutantSettings,
    pub killed: usize,
    /// The ids of those that survived or were not covered.
    pub alive: BTreeSet<String>,
}

/// What a project takes over from its earlier build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Succession {
    /// False if the two have little but their names in common.
    pub is_related: bool,
    pub marks: Marks,
    /// The document. `None` if there is nothing to tell.
    pub changes: Option<String>,
}

impl Succession {
    pub fn of(
        project: &Project,
        earlier_files: &[InputFile],
        documents: &Documents,
    ) -> Result<Succession, Refusal> {
        let document = |name| documents.get(name).map(Vec::as_slice);
        let choices = Choices::read(document(CHOICES).unwrap_or_default())?;
        let (earlier, _) = open_with_rules_that_hold(earlier_files, choices.order.clone())?;
        let told = document(CHANGES)
            .map(Changes::read)
            .transpose()?
            .unwrap_or_default();
        let verdicts = document(VERDICTS).map(Verdicts::read).transpose()?;
        let verdicts = verdicts.filter(|it| it.conditions().roles == choices.order.roles);
        let (marks, mut lapsed_marks) =
            sort_between(&choices.marks, earlier.program(), project.program());
        let unanswered = told.lapsed_marks.into_iter();
        lapsed_marks.extend(unanswered.filter(|(id, _)| !choices.marks.contains_key(id)));

        let [before, now] = [&earlier, project].map(class_files);
        let shared = || now.iter().filter(|(name, _)| before.contains_key(*name));
        let changed = shared().filter(|&(name, file)| before[name] != *file);
        let only_in = |one: &ClassFiles, other: &ClassFiles| {
            let names = one.keys().filter(|name| !other.contains_key(*name));
            names.cloned().collect()
        };
        let changes = Changes {
            changed_classes: changed.map(|it| it.0.clone()).collect(),
            new_classes: only_in(&now, &before),
            removed_classes: only_in(&before, &now),
            new_cycles: cycles_only_in(project, &earlier),
            broken_cycles: cycles_only_in(&earlier, project),
            kept_marks: marks.len(),
            lapsed_marks,
            verdicts: verdicts
                .and_then(|it| it.as_earlier(&choices.marks))
                .or(told.verdicts),
        };
        Ok(Succession {
            is_related: 2 * shared().count() >= before.len().min(now.len()),
            marks,
            changes: (changes != Changes::default()).then(|| to_json(&changes)),
        })
    }
}

/// By name. A graph file's classes have no bytes.
type ClassFiles = BTreeMap<String, Option<u64>>;

fn class_files(project: &Project) -> ClassFiles {
    let of_program = |program: &Program| {
        let classes = program.application_classes().map(|class| {
            let hash = class.read().map(|it| xxhash_rust::xxh64::xxh64(&it, 0));
            (class.name().replace('/', "."), hash.ok())
        });
        classes.collect()
    };
    project.program().map(of_program).unwrap_or_else(|| {
        let classes = project.problem().graph.classes().iter();
        classes.map(|class| (class.name.clone(), None)).collect()
    })
}

/// A cycle that has only lost classes in `one` is not among them.
fn cycles_only_in(one: &Project, other: &Project) -> Vec<Vec<String>> {
    let cycles = |project: &Project| -> Vec<Vec<String>> {
        let problem = project.problem();
        let name = |&class| problem.graph.class(class).name.clone();
        problem
            .tangles
            .iter()
            .map(|it| it.iter().map(name).collect())
            .collect()
    };
    let others = cycles(other).into_iter().enumerate();
    let homes: BTreeMap<String, usize> = others
        .flat_map(|(index, cycle)| cycle.into_iter().map(move |name| (name, index)))
        .collect();
    let mut cycles = cycles(one);
    cycles.retain(|cycle| {
        let home = homes.get(&cycle[0]);
        home.is_none() || cycle.iter().any(|name| homes.get(name) != home)
    });
    cycles
}

/// Rules of an earlier build may now form a cycle. Those are dropped, and a sentence says so.
pub fn open_with_rules_that_hold(
    files: &[InputFile],
    mut settings: Settings,
) -> Result<(Project, Option<String>), Refusal> {
    let mut remark = None;
    loop {
        let outcome = Project::open(files, settings.clone());
        let Err(Refusal::Cycle(cycle)) = &outcome else {
            return Ok((outcome?, remark));
        };
        let rules = &mut settings.rules.never_stub;
        let before = rules.len();
        rules.retain(|(from, to)| {
            !cycle
                .windows(2)
                .any(|pair| pair[0] == *from && pair[1] == *to)
        });
        if rules.len() == before {
            return Ok((outcome?, remark));
        }
        *remark.get_or_insert_default() += &format!(
            "Your rules against stubbing {} now form a cycle, and were dropped. ",
            cycle.join(" → ")
        );
    }
}

impl Changes {
    pub fn read(bytes: &[u8]) -> Result<Changes, KeptError> {
        parse(CHANGES, bytes)
    }

    /// Without the earlier verdicts while edited tests wait: what those killed would pass for new survivors.
    pub fn fair_to(&self, edits: &Edits) -> Changes {
        Changes {
            verdicts: self.verdicts.clone().filter(|_| !edits.has_waiting()),
            ..self.clone()
        }
    }

    /// `None` unless both builds were judged whole, on mutants of the same kinds.
    fn comparable(
        &self,
        campaign: &MutationResults,
        settings: &MutantSettings,
    ) -> Option<&EarlierVerdicts> {
        let earlier = self.verdicts.as_ref();
        earlier.filter(|it| it.settings == *settings && campaign.has_judged_all())
    }

    /// Those that are alive, and were killed, marked or not there before.
    pub fn new_survivors(
        &self,
        campaign: &MutationResults,
        settings: &MutantSettings,
    ) -> Vec<MutantId> {
        let Some(earlier) = self.comparable(campaign, settings) else {
            return Vec::new();
        };
        let list = &campaign.list;
        let is_alive = |id| {
            matches!(
                campaign.verdict(id),
                Some(Verdict::Survived | Verdict::NotCovered)
            )
        };
        let is_new = |id| !earlier.alive.contains(&list.mutant(id).id);
        list.ids()
            .filter(|&id| is_alive(id) && is_new(id))
            .collect()
    }

    /// A sentence for each kind of change.
    pub fn describe(&self, campaign: &MutationResults, settings: &MutantSettings) -> Vec<String> {
        let mut lines = Vec::from_iter(self.describe_score(campaign, settings));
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
        campaign: &MutationResults,
        settings: &MutantSettings,
    ) -> Option<String> {
        let earlier = self.verdicts.as_ref()?;
        let counted =
            Some(earlier.killed.saturating_add(earlier.alive.len())).filter(|&it| it > 0)?;
        let before = percent(earlier.killed as f64 / counted as f64);
        let now = campaign.tally(campaign.list.ids()).score();
        Some(
            match self.comparable(campaign, settings).and(now).map(percent) {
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
