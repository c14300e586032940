//! What the user sees of a mutation run, as plain data. It is shown and stored, but no run goes on from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use jarlab_runner::Outcome;
use rustc_hash::FxHashSet;

use crate::{
    Exemption, Failure, Family, JudgingTest, Kill, MutantId, MutantList, MutatedClass, Noise,
    Survival, Tally, TestKey, Verdict,
};

/// What the tests made of one mutant. With neither kills nor a survival, it has no verdict yet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MutantResult {
    /// The first is the killer. The others are there only with the full matrix.
    pub kills: Vec<Kill>,
    /// The failure of the killer.
    pub failure: Option<Failure>,
    /// Set once the mutant has met all its tests, and none has killed it.
    pub survival: Option<Survival>,
}

/// What [`MutationResults::new`] takes. Every [`TestKey`] is an index of `tests`.
#[derive(Debug, Default)]
pub struct ResultParts {
    pub list: Arc<MutantList>,
    pub notes: Vec<String>,
    pub matrix: bool,
    pub tests: Vec<JudgingTest>,
    /// By location: the passing tests that reach it. Missing ones are empty.
    pub covering: Vec<Arc<[TestKey]>>,
    /// By mutant. Missing ones have no verdict.
    pub mutants: Vec<MutantResult>,
    pub has_judged_all: bool,
}

/// The mutants that the user ignores, each with the reason.
pub type IgnoredMutants = Arc<BTreeMap<MutantId, Arc<str>>>;

/// A clone shares nearly everything with its original, so it serves as a snapshot of a run that goes on.
#[derive(Clone, Debug, Default)]
pub struct MutationResults {
    pub list: Arc<MutantList>,
    /// What the user should know of the tests as a whole.
    pub notes: Vec<String>,
    /// Whether a killed mutant went on to meet all its tests.
    pub matrix: bool,
    /// The mutants to judge, if not all. Sorted.
    pub(crate) chosen: Option<Arc<[MutantId]>>,
    pub(crate) tests: Arc<Vec<JudgingTest>>,
    /// By location: the passing tests that reach it, in groups that are not empty. Many locations share a group.
    pub(crate) covering: Arc<Vec<Vec<Arc<[TestKey]>>>>,
    /// By mutant.
    pub(crate) states: Arc<Vec<Arc<MutantResult>>>,
    pub(crate) has_judged_all: bool,
    /// The notes on the mutants that the user calls equivalent.
    marks: Arc<BTreeMap<MutantId, String>>,
    /// They leave the score even if they are killed, or else ignoring a class would keep only its good news.
    pub ignored: IgnoredMutants,
}

impl MutationResults {
    pub fn new(parts: ResultParts) -> MutationResults {
        let mut states = Vec::from_iter(parts.mutants.into_iter().map(Arc::new));
        states.resize(parts.list.mutants.len(), Arc::default());
        let groups = |tests: Arc<[TestKey]>| Vec::from_iter((!tests.is_empty()).then_some(tests));
        let mut covering = Vec::from_iter(parts.covering.into_iter().map(groups));
        covering.resize(parts.list.locations.len(), Vec::new());
        MutationResults {
            list: parts.list,
            notes: parts.notes,
            matrix: parts.matrix,
            chosen: None,
            tests: parts.tests.into(),
            covering: covering.into(),
            states: states.into(),
            has_judged_all: parts.has_judged_all,
            marks: Arc::default(),
            ignored: Arc::default(),
        }
    }

    /// Lists the mutants, with no tests and no verdicts.
    pub fn unjudged(list: Arc<MutantList>) -> MutationResults {
        MutationResults::new(ResultParts {
            list,
            ..ResultParts::default()
        })
    }

    /// With `chosen`, the results are about those mutants only.
    pub fn restrict_to(&mut self, chosen: Option<Vec<MutantId>>) {
        self.chosen = chosen.map(|mut mutants| {
            mutants.sort_unstable();
            mutants.dedup();
            mutants.into()
        });
    }

    fn state(&self, mutant: MutantId) -> &MutantResult {
        &self.states[mutant.0 as usize]
    }

    pub(crate) fn state_mut(&mut self, mutant: MutantId) -> &mut MutantResult {
        Arc::make_mut(&mut Arc::make_mut(&mut self.states)[mutant.0 as usize])
    }

    fn covering_groups(&self, mutant: MutantId) -> &[Arc<[TestKey]>] {
        &self.covering[self.list.mutant(mutant).location as usize]
    }

    /// The mutants that the run judges, in order.
    pub fn mutants(&self) -> Vec<MutantId> {
        match &self.chosen {
            Some(chosen) => chosen.to_vec(),
            None => self.list.ids().collect(),
        }
    }

    /// Those of [the mutants](MutationResults::mutants) that are written in a class of the list.
    pub fn mutants_of(&self, class: &MutatedClass) -> Vec<MutantId> {
        let is_chosen =
            |id: &MutantId| (self.chosen.as_ref()).is_none_or(|it| it.binary_search(id).is_ok());
        Vec::from_iter(class.mutants.clone().map(MutantId).filter(is_chosen))
    }

    /// Whether every one of [the mutants](MutationResults::mutants) has met every test that it is to meet.
    pub fn has_judged_all(&self) -> bool {
        self.has_judged_all
    }

    /// `None` until the verdict is known.
    pub fn verdict(&self, mutant: MutantId) -> Option<Verdict> {
        match self.ignored.contains_key(&mutant) {
            true => Some(Verdict::Ignored),
            false => self.verdict_unless_ignored(mutant),
        }
    }

    /// The verdict that it has if the user does not ignore it.
    pub fn verdict_unless_ignored(&self, mutant: MutantId) -> Option<Verdict> {
        let (state, exemption) = (self.state(mutant), self.list.mutant(mutant).exemption);
        let is_noise = matches!(exemption, Some(Exemption::Noise(_)));
        Some(match state.kills.first() {
            // Other noise that a test notices has been more than noise.
            Some(_) if exemption == Some(Exemption::Noise(Noise::Annotated)) => Verdict::Ignored,
            Some(kill) if kill.timed_out => Verdict::Timeout,
            Some(_) => Verdict::Killed,
            None if is_noise && state.survival.is_some() => Verdict::Ignored,
            None if self.marks.contains_key(&mutant) => Verdict::Equivalent,
            None => match state.survival.as_ref()? {
                _ if exemption.is_some() => Verdict::Equivalent,
                Survival::NotJudged => Verdict::NotJudged,
                _ if self.is_covered(mutant) => Verdict::Survived,
                _ => Verdict::NotCovered,
            },
        })
    }

    pub fn tally(&self, mutants: impl Iterator<Item = MutantId>) -> Tally {
        mutants.map(|mutant| self.verdict(mutant)).collect()
    }

    /// One tally for each family that has some of [the mutants](MutationResults::mutants).
    pub fn family_tallies(&self) -> Vec<(Family, Tally)> {
        let mutants = self.mutants().into_iter();
        Tally::by_family(&self.list, mutants.map(|it| (it, self.verdict(it))))
    }

    /// The first is the killer. The others are there only with the full matrix.
    pub fn kills(&self, mutant: MutantId) -> &[Kill] {
        &self.state(mutant).kills
    }

    /// The failure of the mutant's killer.
    pub fn failure(&self, mutant: MutantId) -> Option<&Failure> {
        self.state(mutant).failure.as_ref()
    }

    /// `None` if the mutant was killed, or has tests left to meet.
    pub fn survival(&self, mutant: MutantId) -> Option<Survival> {
        self.state(mutant).survival.clone()
    }

    pub(crate) fn is_covered(&self, mutant: MutantId) -> bool {
        !self.covering_groups(mutant).is_empty()
    }

    /// The passing tests that reach the mutant's location, in the order of [`MutationResults::tests`].
    pub fn covering_tests(&self, mutant: MutantId) -> Vec<TestKey> {
        let mut tests = self.covering_groups(mutant).concat();
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    /// By test, whether it reaches any of these mutants.
    pub fn tests_reaching(&self, mutants: impl Iterator<Item = MutantId>) -> Vec<bool> {
        let (mut reaches, mut seen) = (vec![false; self.tests.len()], FxHashSet::default());
        let groups = mutants.flat_map(|it| self.covering_groups(it));
        for group in groups.filter(|it| seen.insert(it.as_ptr())) {
            group.iter().for_each(|it| reaches[it.0 as usize] = true);
        }
        reaches
    }

    /// The tests by their keys, fixtures included.
    pub fn all_tests(&self) -> &[JudgingTest] {
        &self.tests
    }

    pub fn test(&self, key: TestKey) -> &JudgingTest {
        &self.tests[key.0 as usize]
    }

    /// The tests in the order of the plan, without fixtures. Until every class has been surveyed, there are only
    /// those that the cache knew, and their keys can still change.
    pub fn tests(&self) -> impl Iterator<Item = (TestKey, &JudgingTest)> {
        let tests = (0..).map(TestKey).zip(self.all_tests());
        tests.filter(|(_, test)| !test.is_fixture)
    }

    /// The tests that never kill, since they did not pass on the original.
    pub fn left_out(&self) -> impl Iterator<Item = &JudgingTest> {
        let tests = self.tests.iter();
        tests.filter(|test| test.outcome != Outcome::Passed)
    }

    /// A mutant with a note is equivalent, unless a test kills it.
    pub fn mark(&mut self, mutant: MutantId, note: Option<String>) {
        let marks = Arc::make_mut(&mut self.marks);
        match note {
            Some(note) => marks.insert(mutant, note),
            None => marks.remove(&mutant),
        };
    }

    pub fn note(&self, mutant: MutantId) -> Option<&str> {
        self.marks.get(&mutant).map(String::as_str)
    }
}
