//! Which tests kill which mutants.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::columns::mix;
use crate::{Profiles, Sparse, Status, Test, TestIndex};

/// A full kill matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kills {
    /// The tests' ids.
    pub tests: Vec<String>,
    /// The indexes of the entries that are no tests of the suite, but its set-ups and the like. Sorted.
    pub fixtures: Vec<u32>,
    pub mutants: Vec<KilledMutant>,
    /// Whether only some of the project's mutants were judged.
    pub is_partial: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KilledMutant {
    /// What the user sees of the mutant.
    pub title: String,
    /// Shared by the mutants of one line, which tend to die together. So they are seen or held back together.
    pub site: u32,
    /// Indexes of [`Kills::tests`].
    pub killers: Vec<u32>,
}

/// The kills, in terms of some profiles. A mutant is an index of [`Kills::mutants`].
pub struct Matrix {
    /// The tests that kill each mutant.
    pub killers: Sparse<TestIndex>,
    /// The mutants that judge a selection.
    pub scoring: Vec<u32>,
    /// For each test, the other mutants that it kills, which a selection may know.
    pub seen: Sparse<u32>,
}

impl Matrix {
    pub fn new(profiles: &Profiles, kills: &Kills, shows_half: bool) -> Matrix {
        let meanings = meanings(profiles, kills);
        let (mut killers, mut scoring, mut seen) = (Sparse::default(), Vec::new(), Vec::new());
        for (mutant, index) in kills.mutants.iter().zip(0u32..) {
            let tests = mutant
                .killers
                .iter()
                .filter_map(|&killer| meanings.get(killer as usize));
            let mut tests: Vec<_> = tests.flatten().copied().collect();
            tests.sort_unstable();
            tests.dedup();
            match (
                tests.is_empty(),
                shows_half && mix(u64::from(mutant.site) + 1) & 1 == 0,
            ) {
                (true, _) => {}
                (false, true) => seen.push(index),
                (false, false) => scoring.push(index),
            }
            killers.push(tests);
        }
        let cells = seen.iter().flat_map(|&mutant| {
            killers
                .row(mutant as usize)
                .iter()
                .map(move |test| (test.0, mutant))
        });
        Matrix {
            seen: Sparse::grouped(profiles.tests.len(), cells),
            killers,
            scoring,
        }
    }

    /// The scoring mutants that no selected test kills.
    pub fn missed(&self, is_selected: &[bool]) -> impl Iterator<Item = u32> {
        let is_missed = move |mutant: &u32| {
            !self
                .killers
                .row(*mutant as usize)
                .iter()
                .any(|test| is_selected[test.index()])
        };
        self.scoring.iter().copied().filter(is_missed)
    }
}

/// A mutant can also die where rows are made, or in a class's set-up. Any test of that method or class then kills it,
/// and so does one of a class within that. A test that the profiles lack stands for no other.
fn meanings(profiles: &Profiles, kills: &Kills) -> Vec<Vec<TestIndex>> {
    let by_id = index(profiles, |test| [test.id.as_str()]);
    let by_method = index(profiles, |test| {
        [(test.class.as_str(), test.method.as_str())]
    });
    let by_class = index(profiles, |test| enclosing_classes(&test.class));
    let meaning = |(id, index): (&String, u32)| {
        let (class, rest) = id.split_once('#').unwrap_or((id, ""));
        let method = rest.split(['(', '[']).next().unwrap_or(rest);
        let group = || match by_method.get(&(class, method)) {
            _ if kills.fixtures.binary_search(&index).is_err() => None,
            Some(rows) => Some(rows).filter(|_| !rest.contains(']') || rest.ends_with(')')),
            None => by_class.get(class),
        };
        by_id
            .get(id.as_str())
            .or_else(group)
            .cloned()
            .unwrap_or_default()
    };
    kills.tests.iter().zip(0..).map(meaning).collect()
}

/// The class itself, and those that it is nested in. Their set-ups run for its tests.
pub fn enclosing_classes(class: &str) -> impl Iterator<Item = &str> {
    let outer = class.match_indices('$').map(|(end, _)| &class[..end]);
    outer.chain([class])
}

fn index<'a, Key: Hash + Eq, Keys: IntoIterator<Item = Key>>(
    profiles: &'a Profiles,
    keys: impl Fn(&'a Test) -> Keys,
) -> FxHashMap<Key, Vec<TestIndex>> {
    let mut tests: FxHashMap<Key, Vec<TestIndex>> = FxHashMap::default();
    for (index, test) in profiles
        .indexed()
        .filter(|(_, test)| test.status == Status::Passed)
    {
        for key in keys(test) {
            tests.entry(key).or_default().push(index);
        }
    }
    tests
}
