//! A campaign, finished or not. Each verdict stands under its mutant's id and place, and names its tests from the
//! document's own list. A release that makes other mutants takes the verdicts of those that it still makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::choices::lenient;
use super::{
    CHOICES, Choices, Documents, EarlierVerdicts, KeptError, Mark, Marks, VERDICTS, damaged, parse,
    ranges, to_json,
};
use crate::editing::Stamps;
use crate::mutating::{
    Campaign, Catalogue, Example, Excerpts, Failure, JudgingTest, Kill, MutantId, MutantList,
    MutantSettings, MutationExport, MutationPlan, Recollected, Recollection, RunSettings, Straying,
    Survival, TestKey,
};
use crate::testing::TestSettings;
use crate::{Download, Role};

/// A piece of this many takes the page a few milliseconds.
const MUTANTS_PER_PIECE: usize = 200;

/// A short range can stand for millions of tests, and so many take hundreds of megabytes.
const MOST_REFERENCES: u64 = 100_000_000;

/// What the verdicts depend on, apart from the files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conditions {
    pub roles: BTreeMap<String, Role>,
    #[serde(deserialize_with = "lenient")]
    pub tests: TestSettings,
    #[serde(deserialize_with = "lenient")]
    pub mutants: MutantSettings,
    #[serde(default, skip_serializing_if = "Stamps::is_empty")]
    pub edits: Stamps,
}

#[derive(Deserialize)]
pub struct Verdicts {
    places: Vec<Place>,
    run: Run,
}

#[derive(Serialize, Deserialize)]
struct Run {
    conditions: Conditions,
    full_matrix: bool,
    is_finished: bool,
    seconds: f64,
    notes: Vec<String>,
    test_classes: Vec<String>,
    tests: Vec<JudgingTest>,
}

#[derive(Serialize, Deserialize)]
struct Place {
    class: String,
    method: String,
    line: Option<u16>,
    offset: u16,
    original: String,
    /// Ranges of the tests.
    covered_by: String,
    mutants: Vec<Fate>,
}

#[derive(Serialize, Deserialize)]
struct Fate {
    id: String,
    operator: String,
    replacement: String,
    /// The first is its killer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<TestKey>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timed_out_in: Vec<TestKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Failure>,
    /// Only once it has met all its tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    survival: Option<Survival>,
    /// These two stand in for it until then.
    #[serde(skip_serializing_if = "Option::is_none")]
    strayed_in: Option<TestKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<Example>,
    /// Ranges of the test classes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    met: String,
}

impl Verdicts {
    pub fn read(bytes: &[u8]) -> Result<Verdicts, KeptError> {
        let verdicts: Verdicts = parse(VERDICTS, bytes)?;
        let (tests, classes) = (verdicts.run.tests.len(), verdicts.run.test_classes.len());
        let is_sound = |fate: &Fate| {
            let strays_in = match fate.survival {
                Some(Survival::Unnoticed { test, .. }) => Some(test),
                _ => fate.strayed_in,
            };
            let mut keys = fate.killed_by.iter().chain(&strays_in);
            keys.all(|key| (key.0 as usize) < tests) && ranges::read(&fate.met, classes).is_some()
        };
        let unsound = verdicts.places.iter().find(|place| {
            ranges::read(&place.covered_by, tests).is_none() || !place.mutants.iter().all(is_sound)
        });
        match unsound {
            Some(Place { class, method, .. }) => Err(damaged(
                VERDICTS,
                format!("a mutant of {class}.{method} names a test that is not listed"),
            )),
            None if verdicts.references_to_tests() > MOST_REFERENCES => Err(damaged(
                VERDICTS,
                "its mutants name more tests than a run can hold",
            )),
            None => Ok(verdicts),
        }
    }

    /// As many as [`Verdicts::recollection`] spells out.
    fn references_to_tests(&self) -> u64 {
        let coverings: FxHashSet<_> = self.places.iter().map(|it| &it.covered_by).collect();
        let texts = coverings
            .into_iter()
            .chain(self.fates().map(|it| &it.1.met));
        let ranges = texts
            .filter_map(|it| ranges::read(it, usize::MAX))
            .flatten();
        ranges.map(|it| u64::from(it.end() - it.start()) + 1).sum()
    }

    pub fn conditions(&self) -> &Conditions {
        &self.run.conditions
    }

    pub fn seconds(&self) -> f64 {
        self.run.seconds
    }

    fn fates(&self) -> impl Iterator<Item = (&Place, &Fate)> {
        let places = self.places.iter();
        places.flat_map(|place| place.mutants.iter().map(move |fate| (place, fate)))
    }

    /// For each mutant of the list. The id alone would do, unless a release came to count a method's places otherwise.
    fn matching(&self, list: &MutantList) -> Vec<Option<(&Place, &Fate)>> {
        let by_id: FxHashMap<_, _> = self.fates().map(|it| (&it.1.id, it)).collect();
        let find = |id| {
            let (location, class) = (list.location(id), &list.class(id).name);
            let found = by_id.get(&list.mutant(id).id).copied();
            found.filter(|(place, _)| {
                (&place.class, &place.method, place.offset)
                    == (class, &location.method, location.offset)
            })
        };
        list.ids().map(find).collect()
    }

    /// How many verdicts are of mutants that the list lacks.
    pub fn unlisted(&self, list: &MutantList) -> usize {
        let is_judged =
            |it: &(&Place, &Fate)| it.1.survival.is_some() || !it.1.killed_by.is_empty();
        let listed = self.matching(list).into_iter().flatten().filter(is_judged);
        self.fates()
            .filter(is_judged)
            .count()
            .saturating_sub(listed.count())
    }

    /// To be read. It has no tests to run.
    pub fn review(&self, list: MutantList, marks: &Marks) -> Campaign {
        let plan = MutationPlan {
            notes: self.run.notes.clone(),
            ..MutationPlan::without_tests(list)
        };
        self.campaign(plan, marks)
    }

    /// One that runs the tests unmutated, and then judges what is left.
    pub fn campaign(&self, plan: MutationPlan, marks: &Marks) -> Campaign {
        let recollection = self.recollection(&plan.list);
        let settings = RunSettings {
            matrix: self.run.full_matrix,
            ..RunSettings::default()
        };
        let mut campaign = Campaign::new(plan, settings);
        campaign.recollect(recollection);
        Mark::apply_all(marks, &mut campaign);
        campaign
    }

    fn recollection(&self, list: &MutantList) -> Recollection {
        let indexes = |text: &str| {
            ranges::read(text, usize::MAX)
                .into_iter()
                .flatten()
                .flatten()
        };
        let matching = self.matching(list);
        let is_whole = self.run.is_finished && matching.iter().all(Option::is_some);
        let mut coverings = FxHashMap::<&str, Arc<[TestKey]>>::default();
        let mut mutants = vec![Recollected::default(); matching.len()];
        for (mutant, found) in mutants.iter_mut().zip(matching) {
            let Some((place, fate)) = found else { continue };
            let kill = |&test| Kill {
                test,
                timed_out: fate.timed_out_in.contains(&test),
            };
            let covering = coverings.entry(&place.covered_by);
            *mutant = Recollected {
                kills: fate.killed_by.iter().map(kill).collect(),
                failure: fate.failure.clone(),
                example: match &fate.survival {
                    Some(Survival::Unnoticed { example, .. }) => example.clone(),
                    _ => fate.example.clone(),
                },
                straying: Straying::of(fate.survival.as_ref(), fate.strayed_in),
                survival: fate.survival.clone(),
                covering: (covering.or_insert_with_key(|it| indexes(it).map(TestKey).collect()))
                    .clone(),
                met: indexes(&fate.met).collect(),
            };
        }
        Recollection {
            test_classes: self.run.test_classes.clone(),
            tests: self.run.tests.clone(),
            mutants,
            is_whole,
        }
    }

    /// What a later build is compared with. `None` unless the run was finished.
    pub(super) fn as_earlier(&self, marks: &Marks) -> Option<EarlierVerdicts> {
        let (killed, unkilled): (Vec<_>, Vec<_>) =
            (self.fates().map(|it| it.1)).partition(|fate| !fate.killed_by.is_empty());
        let alive = unkilled.into_iter().map(|fate| fate.id.clone());
        self.run.is_finished.then(|| EarlierVerdicts {
            settings: self.run.conditions.mutants.clone(),
            killed: killed.len(),
            alive: alive.filter(|id| !marks.contains_key(id)).collect(),
        })
    }
}

/// The verdicts among a project's documents, with its marks, for another tool.
pub fn export_verdicts(
    format: MutationExport,
    catalogue: &Catalogue,
    documents: &Documents,
) -> Result<Download, KeptError> {
    let document = |name| documents.get(name).map_or(&[][..], Vec::as_slice);
    let marks = Choices::read(document(CHOICES))?.marks;
    let campaign = Verdicts::read(document(VERDICTS))?.review(catalogue.list.clone(), &marks);
    let excerpts = format.quotes_sources().then(|| Excerpts::of(catalogue));
    Ok(Download {
        name: format.file_name().to_owned(),
        bytes: format.write(&campaign, &excerpts.unwrap_or_default()),
    })
}

/// Writes the document in pieces, so that the page and the campaign can go on between them.
/// Each mutant's entry stands on its own, and the tests, which only grow, come last.
pub struct VerdictsWriter {
    /// Gone once the last piece is written.
    conditions: Option<Conditions>,
    is_finished: bool,
    seconds: f64,
    next: u32,
}

impl VerdictsWriter {
    /// It is of no use after the campaign has [taken up](Campaign::take_up_recollection) or forgotten anything.
    pub fn new(campaign: &Campaign, conditions: Conditions, seconds: f64) -> VerdictsWriter {
        VerdictsWriter {
            conditions: Some(conditions),
            is_finished: campaign.has_judged_all(),
            seconds,
            next: 0,
        }
    }

    /// `None` after the last.
    pub fn next_piece(&mut self, campaign: &Campaign) -> Option<String> {
        self.conditions.as_ref()?;
        let (mutants, first) = (&campaign.plan.list.mutants, self.next as usize);
        let mut piece = String::from(if first == 0 { "{\"places\":[" } else { "" });
        for group in mutants[first..].chunk_by(|a, b| a.location == b.location) {
            if self.next as usize - first >= MUTANTS_PER_PIECE {
                return Some(piece);
            }
            let ids = self.next..self.next + group.len() as u32;
            piece += if self.next == 0 { "\n" } else { ",\n" };
            self.next = ids.end;
            piece += &to_json(&place(campaign, ids));
        }
        let run = to_json(&Run {
            conditions: self.conditions.take()?,
            full_matrix: campaign.settings.matrix,
            is_finished: self.is_finished,
            seconds: self.seconds,
            notes: campaign.plan.notes.clone(),
            test_classes: campaign.test_classes(),
            tests: campaign.all_tests().to_vec(),
        });
        Some(format!("{piece}\n],\"run\":{run}}}\n"))
    }
}

fn place(campaign: &Campaign, mutants: std::ops::Range<u32>) -> Place {
    let (list, first) = (&campaign.plan.list, MutantId(mutants.start));
    let fate = |id| {
        let (mutant, kills, survival) =
            (list.mutant(id), campaign.kills(id), campaign.survival(id));
        Fate {
            id: mutant.id.clone(),
            operator: mutant.operator.name().to_owned(),
            replacement: mutant.replacement.clone(),
            killed_by: kills.iter().map(|it| it.test).collect(),
            timed_out_in: kills
                .iter()
                .filter(|it| it.timed_out)
                .map(|it| it.test)
                .collect(),
            failure: campaign.failure(id).cloned(),
            strayed_in: campaign.strayed_in(id).filter(|_| survival.is_none()),
            example: campaign.example(id).filter(|_| survival.is_none()).cloned(),
            survival,
            met: ranges::write(campaign.classes_met(id)),
        }
    };
    let location = list.location(first);
    Place {
        class: list.class(first).name.clone(),
        method: location.method.clone(),
        line: location.line,
        offset: location.offset,
        original: location.original.clone(),
        covered_by: ranges::write(campaign.covering_tests(first).into_iter().map(|it| it.0)),
        mutants: mutants.map(MutantId).map(fate).collect(),
    }
}
