//! A campaign, finished or not. Each verdict stands under its mutant's id and place, and names its tests from the
//! document's own list. A release that makes other mutants takes the verdicts of those that it still makes.

mod deselected;
mod writer;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use writer::VerdictsWriter;

use super::choices::lenient;
use super::{
    CHOICES, Choices, Documents, EarlierVerdicts, KeptError, Mark, Marks, VERDICTS, damaged, parse,
    ranges,
};
use crate::editing::Stamps;
use crate::mutating::{
    Catalogue, Example, Excerpts, Failure, JudgingTest, Kill, MutantList, MutantResult,
    MutantSettings, MutationExport, MutationResults, ResultParts, Survival, TestKey,
};
use crate::testing::TestSettings;
use crate::{Download, Role};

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

impl Conditions {
    /// Whether a mutant that both choose meets the same tests under both, edits apart.
    fn has_settings_of(&self, other: &Conditions) -> bool {
        (&self.roles, &self.tests) == (&other.roles, &other.tests)
    }
}

#[derive(Deserialize)]
pub struct Verdicts {
    places: Vec<Place>,
    #[serde(default)]
    deselected: Vec<Place>,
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

#[derive(Clone, Serialize, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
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

impl Fate {
    fn has_verdict(&self) -> bool {
        self.survival.is_some() || !self.killed_by.is_empty()
    }
}

fn fates_of<'a>(
    places: impl Iterator<Item = &'a Place>,
) -> impl Iterator<Item = (&'a Place, &'a Fate)> {
    places.flat_map(|place| place.mutants.iter().map(move |fate| (place, fate)))
}

fn indexes(text: &str) -> impl Iterator<Item = u32> + use<> {
    let ranges = ranges::read(text, usize::MAX);
    ranges.into_iter().flatten().flatten()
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
        let unsound = verdicts.all_places().find(|place| {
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
        let coverings: FxHashSet<_> = self.all_places().map(|it| &it.covered_by).collect();
        let texts = coverings
            .into_iter()
            .chain(fates_of(self.all_places()).map(|it| &it.1.met));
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

    fn all_places(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().chain(&self.deselected)
    }

    /// Of the mutants that the run's own settings choose.
    fn fates(&self) -> impl Iterator<Item = (&Place, &Fate)> {
        fates_of(self.places.iter())
    }

    /// For each mutant of the list. The id alone would do, unless a release came to count a method's places otherwise.
    fn matching(&self, list: &MutantList) -> Vec<Option<(&Place, &Fate)>> {
        let fates = fates_of(self.all_places());
        let by_id: FxHashMap<_, _> = fates.map(|it| (&it.1.id, it)).collect();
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
        let is_judged = |it: &(&Place, &Fate)| it.1.has_verdict();
        let listed = self.matching(list).into_iter().flatten().filter(is_judged);
        self.fates()
            .filter(is_judged)
            .count()
            .saturating_sub(listed.count())
    }

    /// The stored verdicts of the mutants of `list`.
    pub fn review(&self, list: MutantList, marks: &Marks) -> MutationResults {
        let matching = self.matching(&list);
        let is_complete = |it: &Option<(&Place, &Fate)>| it.is_some_and(|it| it.1.has_verdict());
        let has_judged_all = self.run.is_finished && matching.iter().all(is_complete);
        let mut shared = FxHashMap::<&str, Arc<[TestKey]>>::default();
        let mut covering = vec![Arc::default(); list.locations.len()];
        let mut mutants = vec![MutantResult::default(); matching.len()];
        for (id, found) in list.ids().zip(matching) {
            let Some((place, fate)) = found else { continue };
            let kill = |&test| Kill {
                test,
                timed_out: fate.timed_out_in.contains(&test),
            };
            let tests = shared.entry(&place.covered_by);
            covering[list.mutant(id).location as usize] =
                (tests.or_insert_with_key(|it| indexes(it).map(TestKey).collect())).clone();
            mutants[id.0 as usize] = MutantResult {
                kills: fate.killed_by.iter().map(kill).collect(),
                failure: fate.failure.clone(),
                survival: fate.survival.clone(),
            };
        }
        let mut results = MutationResults::new(ResultParts {
            list: list.into(),
            notes: self.run.notes.clone(),
            matrix: self.run.full_matrix,
            tests: self.run.tests.clone(),
            covering,
            mutants,
            has_judged_all,
        });
        Mark::apply_all(marks, &mut results);
        results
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
