//! `verdicts.json`: the report of a mutation run, finished or not. Each verdict stands under its mutant's id and
//! location, and names its tests from the document's own list. A release that makes other mutants shows the verdicts of
//! those that it still makes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use jarlab_engine::Role;
use jarlab_engine::choices::{Mark, Marks};
use jarlab_engine::ignoring::Ignorer;
use jarlab_engine::mutating::{
    self, Kill, MutantId, MutantList, MutantResult, MutationResults, ResultParts, TestKey,
};
use jarlab_engine::succession::EarlierVerdicts;
use jarlab_engine::testing;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::conversion::Stored;
use super::edits::EditsVersion;
use super::json::{parse, report, to_json, whole, with_list};
use super::ranges;
use super::settings::{MutantSettings, Roles, TestSettings};
use super::test_run::Outcome;
use crate::{StoreError, VERDICTS};

/// A short range can stand for millions of tests, and so many take hundreds of megabytes.
const MOST_REFERENCES: u64 = 100_000_000;

/// What the verdicts depend on, apart from the files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    pub roles: BTreeMap<String, Role>,
    pub tests: testing::TestSettings,
    pub mutants: mutating::MutantSettings,
    /// The version of the edits that the tests ran with.
    pub edits: String,
}

pub struct Verdicts {
    conditions: Conditions,
    locations: Vec<Location>,
    run: Summary,
}

#[derive(Deserialize)]
struct Document {
    places: Vec<Location>,
    run: Summary,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    conditions: StoredConditions,
    full_matrix: bool,
    is_finished: bool,
    seconds: f64,
    notes: Vec<String>,
    tests: Vec<JudgingTest>,
}

stored_struct! {
    #[derive(Clone)]
    struct StoredConditions for Conditions {
        roles: Roles,
        tests: TestSettings,
        mutants: MutantSettings,
        #[serde(default, skip_serializing_if = "EditsVersion::is_empty")]
        edits: EditsVersion,
    }
}

stored_struct! {
    #[derive(Clone)]
    struct JudgingTest for mutating::JudgingTest {
        id: String,
        class: String,
        method: String,
        outcome: Outcome,
        message: String,
        #[serde(default)]
        trace: String,
        steps: u64,
        is_fixture: bool,
    }
}

#[derive(Serialize, Deserialize)]
struct Location {
    class: String,
    method: String,
    line: Option<u16>,
    offset: u16,
    original: String,
    /// Ranges of indexes of the tests.
    covered_by: String,
    mutants: Vec<Mutant>,
}

/// With neither a killer nor a survival, the mutant has no verdict yet.
#[derive(Serialize, Deserialize)]
struct Mutant {
    id: String,
    operator: String,
    replacement: String,
    /// Indexes of the tests. The first is the killer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    killed_by: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timed_out_in: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    survival: Option<Survival>,
    /// A later build's score is compared with one that leaves these two kinds out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_proved_equivalent: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_ignored: bool,
}

stored_struct! {
    #[derive(Clone)]
    struct Failure for mutating::Failure {
        message: String,
        trace: String,
    }
}

stored_enum! {
    #[derive(Clone)]
    enum Survival for mutating::Survival {
        NeverReached = "NeverReached",
        SameValues = "SameValues",
        Unnoticed { test: u32, example: Option<Example> } = "Unnoticed",
        NotJudged = "NotJudged",
    }
}

stored_enum! {
    #[derive(Clone)]
    enum Example for mutating::Example {
        Read { original: String, replacement: String } = "Read",
        Write { value: String, original: String, replacement: String } = "Write",
        Operands(operands: [String; 2]) = "Operands",
        Value(value: String) = "Value",
    }
}

stored_unwrapped!(TestKey as u32);

impl Verdicts {
    pub fn read(bytes: &[u8]) -> Result<Verdicts, StoreError> {
        let Document { places, run } = parse(VERDICTS, bytes)?;
        let (mut coverings, mut references) = (FxHashSet::default(), 0);
        for location in &places {
            let mut keys = location.mutants.iter().flat_map(Mutant::tests);
            let covering = ranges::read(&location.covered_by, run.tests.len())
                .filter(|_| keys.all(|key| (key as usize) < run.tests.len()));
            let Some(covering) = covering else {
                let Location { class, method, .. } = location;
                let cause = format!("a mutant of {class}.{method} names a test that is not listed");
                return Err(StoreError::damaged(VERDICTS, cause));
            };
            if coverings.insert(&location.covered_by) {
                let lengths = covering
                    .iter()
                    .map(|it| u64::from(it.end() - it.start()) + 1);
                references += lengths.sum::<u64>();
            }
        }
        if references > MOST_REFERENCES {
            let cause = "its mutants name more tests than a run can hold";
            return Err(StoreError::damaged(VERDICTS, cause));
        }
        Ok(Verdicts {
            conditions: run.conditions.clone().into_live(),
            locations: places,
            run,
        })
    }

    /// The document's text. Each piece takes a few milliseconds at most.
    pub fn pieces(
        results: MutationResults,
        conditions: Conditions,
        seconds: f64,
    ) -> impl Iterator<Item = String> + Send {
        let (groups, judged) = (by_location(&results.list), results.clone());
        let outline = to_json(&Summary::without_tests(&results, &conditions, seconds));
        let count = results.all_tests().len();
        let test = move |key| whole(&JudgingTest::from_live(&results.all_tests()[key]));
        let run = with_list(outline, count, Box::new(test));
        let count = groups.len();
        let location = move |group: usize| whole(&Location::of(&judged, groups[group].clone()));
        report("places", count, Box::new(location), run)
    }

    /// What reading the [pieces](Verdicts::pieces) would give.
    pub fn of(results: &MutationResults, conditions: Conditions, seconds: f64) -> Verdicts {
        let groups = by_location(&results.list).into_iter();
        Verdicts {
            locations: groups.map(|it| Location::of(results, it)).collect(),
            run: Summary {
                tests: (results.all_tests().iter().map(JudgingTest::from_live)).collect(),
                ..Summary::without_tests(results, &conditions, seconds)
            },
            conditions,
        }
    }

    pub fn conditions(&self) -> &Conditions {
        &self.conditions
    }

    pub fn seconds(&self) -> f64 {
        self.run.seconds
    }

    /// The verdicts of the mutants in `list`. A mutant that the document lacks has none.
    pub fn results(&self, list: Arc<MutantList>, marks: &Marks) -> MutationResults {
        let matching = self.matching(&list);
        let mut shared = FxHashMap::<&str, Arc<[TestKey]>>::default();
        let mut covering = vec![Arc::default(); list.locations.len()];
        for (mutant, found) in list.mutants.iter().zip(&matching) {
            let Some((location, _)) = found else { continue };
            let tests = shared.entry(&location.covered_by).or_insert_with(|| {
                let ranges = ranges::read(&location.covered_by, usize::MAX);
                (ranges.into_iter().flatten().flatten().map(TestKey)).collect()
            });
            covering[mutant.location as usize] = tests.clone();
        }
        let has_verdicts = (matching.iter()).all(|it| it.is_some_and(|it| it.1.has_verdict()));
        let result =
            |found: Option<(_, &Mutant)>| found.map(|it| it.1.result()).unwrap_or_default();
        let mut results = MutationResults::new(ResultParts {
            list,
            notes: self.run.notes.clone(),
            matrix: self.run.full_matrix,
            tests: self.run.tests.clone().into_live(),
            covering,
            mutants: matching.into_iter().map(result).collect(),
            has_judged_all: self.run.is_finished && has_verdicts,
        });
        Mark::apply_all(marks, &mut results);
        results
    }

    /// How many verdicts are of mutants that the list lacks.
    pub fn unlisted(&self, list: &MutantList) -> usize {
        let is_judged = |it: &(&Location, &Mutant)| it.1.has_verdict();
        let listed = self.matching(list).into_iter().flatten().filter(is_judged);
        (self.mutants().filter(is_judged).count()).saturating_sub(listed.count())
    }

    /// What a later build is compared with. `None` unless every mutant was judged.
    pub(crate) fn as_earlier(&self, marks: &Marks) -> Option<EarlierVerdicts> {
        let is_whole = self.run.is_finished && self.mutants().all(|it| it.1.has_verdict());
        let ignorer = Ignorer::new(marks);
        let heeded = (self.mutants())
            .filter(|(at, it)| ignorer.find(&at.class, &at.method, &it.id).is_none());
        let (killed, unkilled): (Vec<_>, Vec<_>) = heeded
            .map(|it| it.1)
            .partition(|it| !it.killed_by.is_empty());
        let counted = unkilled
            .into_iter()
            .filter(|it| !it.is_ignored && !it.is_proved_equivalent);
        let alive = counted.map(|it| it.id.clone());
        is_whole.then(|| EarlierVerdicts {
            settings: self.conditions.mutants.clone(),
            killed: killed.iter().filter(|it| !it.is_ignored).count(),
            alive: alive.filter(|id| !marks.contains_key(id)).collect(),
        })
    }

    fn mutants(&self) -> impl Iterator<Item = (&Location, &Mutant)> {
        let locations = self.locations.iter();
        locations.flat_map(|location| location.mutants.iter().map(move |it| (location, it)))
    }

    /// Finds each mutant of the list. The id alone would do, unless a release came to count a method's locations otherwise.
    fn matching(&self, list: &MutantList) -> Vec<Option<(&Location, &Mutant)>> {
        let by_id: FxHashMap<_, _> = self.mutants().map(|it| (&it.1.id, it)).collect();
        let find = |id| {
            let (listed, class) = (list.location(id), &list.class(id).name);
            let found = by_id.get(&list.mutant(id).id).copied();
            found.filter(|(it, _)| {
                (&it.class, &it.method, it.offset) == (class, &listed.method, listed.offset)
            })
        };
        list.ids().map(find).collect()
    }
}

/// The runs of neighbouring mutants that share a location.
fn by_location(list: &MutantList) -> Vec<Range<u32>> {
    let mut end = 0;
    let groups = list.mutants.chunk_by(|a, b| a.location == b.location);
    let range = |group: &[_]| {
        let start = end;
        end += group.len() as u32;
        start..end
    };
    groups.map(range).collect()
}

impl Summary {
    fn without_tests(results: &MutationResults, conditions: &Conditions, seconds: f64) -> Summary {
        Summary {
            conditions: Stored::from_live(conditions),
            full_matrix: results.matrix,
            is_finished: results.has_judged_all(),
            seconds,
            notes: results.notes.clone(),
            tests: Vec::new(),
        }
    }
}

impl Location {
    fn of(results: &MutationResults, mutants: Range<u32>) -> Location {
        let first = MutantId(mutants.start);
        let location = results.list.location(first);
        Location {
            class: results.list.class(first).name.clone(),
            method: location.method.clone(),
            line: location.line,
            offset: location.offset,
            original: location.original.clone(),
            covered_by: ranges::write(results.covering_tests(first).into_iter().map(|it| it.0)),
            mutants: (mutants.map(|id| Mutant::of(results, MutantId(id)))).collect(),
        }
    }
}

impl Mutant {
    fn of(results: &MutationResults, id: MutantId) -> Mutant {
        let (mutant, kills) = (results.list.mutant(id), results.kills(id).iter());
        Mutant {
            id: mutant.id.clone(),
            operator: mutant.operator.name().to_owned(),
            replacement: mutant.replacement.clone(),
            killed_by: kills.clone().map(|it| it.test.0).collect(),
            timed_out_in: (kills.filter(|it| it.timed_out).map(|it| it.test.0)).collect(),
            failure: results.failure(id).map(Failure::from_live),
            survival: Stored::from_live(&results.survival(id)),
            is_proved_equivalent: matches!(
                mutant.exemption,
                Some(mutating::Exemption::Equivalent(_))
            ),
            is_ignored: results.verdict_unless_ignored(id) == Some(mutating::Verdict::Ignored),
        }
    }

    fn result(&self) -> MutantResult {
        let timed_out = FxHashSet::from_iter(&self.timed_out_in);
        let kill = |test: &u32| Kill {
            test: TestKey(*test),
            timed_out: timed_out.contains(test),
        };
        MutantResult {
            kills: self.killed_by.iter().map(kill).collect(),
            failure: self.failure.clone().into_live(),
            survival: self.survival.clone().into_live(),
        }
    }

    fn has_verdict(&self) -> bool {
        self.survival.is_some() || !self.killed_by.is_empty()
    }

    /// The indexes of the tests that the verdict names.
    fn tests(&self) -> impl Iterator<Item = u32> {
        let infected_in = match self.survival {
            Some(Survival::Unnoticed { test, .. }) => Some(test),
            _ => None,
        };
        self.killed_by.iter().copied().chain(infected_in)
    }
}
