//! What became of a mutant, and the adequacy of the tests.

use serde::{Deserialize, Serialize};

use crate::{Family, MutantId, MutantList};

/// From the most in need of attention to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Survived,
    NotCovered,
    /// No test kills the mutant, but some could not run on it. It counts as alive.
    NotJudged,
    Timeout,
    Killed,
    /// It is proved, or the user says so.
    Equivalent,
    /// It is [noise](crate::Noise), or the user has set it aside.
    Ignored,
}

impl Verdict {
    pub const ALL: [Verdict; 7] = [
        Verdict::Survived,
        Verdict::NotCovered,
        Verdict::NotJudged,
        Verdict::Timeout,
        Verdict::Killed,
        Verdict::Equivalent,
        Verdict::Ignored,
    ];

    /// Whether it counts against the score.
    pub fn is_alive(self) -> bool {
        matches!(
            self,
            Verdict::Survived | Verdict::NotCovered | Verdict::NotJudged
        )
    }

    pub fn name(self) -> &'static str {
        [
            "survived",
            "not covered",
            "not judged",
            "timeout",
            "killed",
            "equivalent",
            "ignored",
        ][self as usize]
    }
}

/// An index of the tests of a campaign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestKey(pub u32);

/// A cell of the kill matrix in which the test did not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kill {
    pub test: TestKey,
    pub timed_out: bool,
}

/// Values, as Java would write them, at a moment when a mutant infected the state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Example {
    /// What the two attributes held when the original was read.
    Read {
        original: String,
        replacement: String,
    },
    /// The value that went to the wrong attribute, and what the two held before.
    Write {
        value: String,
        original: String,
        replacement: String,
    },
    /// The operands of a sign that was replaced.
    Operands([String; 2]),
    /// What the original returned, or negated.
    Value(String),
}

/// Why no test killed a mutant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Survival {
    NeverReached,
    /// Whenever the mutant was reached, it did the same as the original.
    SameValues,
    /// The mutant did something else than the original, first in this test, and no test noticed.
    Unnoticed {
        test: TestKey,
        example: Option<Example>,
    },
    /// The mutant needed something unsupported, or workers broke down on it, so some of the tests that reach it never judged it.
    NotJudged,
}

/// How many mutants have each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    counts: [usize; Verdict::ALL.len()],
    pub pending: usize,
}

impl Tally {
    /// Without the families that have none of these mutants.
    pub fn by_family(
        list: &MutantList,
        verdicts: impl Iterator<Item = (MutantId, Option<Verdict>)>,
    ) -> Vec<(Family, Tally)> {
        let mut tallies = Family::ALL.map(|it| (it, Tally::default()));
        for (mutant, verdict) in verdicts {
            tallies[list.family(mutant) as usize].1.extend([verdict]);
        }
        tallies
            .into_iter()
            .filter(|it| it.1 != Tally::default())
            .collect()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }

    /// Timeouts included.
    pub fn killed(&self) -> usize {
        self.count(Verdict::Killed) + self.count(Verdict::Timeout)
    }

    /// How many mutants have a verdict.
    pub fn judged(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The mutants of the score's formula: those with a verdict that are not ignored.
    pub fn scored(&self) -> usize {
        self.judged() - self.count(Verdict::Ignored)
    }

    /// The score's denominator.
    pub fn counted(&self) -> usize {
        self.scored() - self.count(Verdict::Equivalent)
    }

    /// `killed / (mutants - equivalent)`, over those that have a verdict. `None` if that leaves none.
    pub fn score(&self) -> Option<f64> {
        let counted = self.counted();
        (counted > 0).then(|| self.killed() as f64 / counted as f64)
    }
}

impl Extend<Option<Verdict>> for Tally {
    fn extend<I: IntoIterator<Item = Option<Verdict>>>(&mut self, verdicts: I) {
        for verdict in verdicts {
            match verdict {
                Some(verdict) => self.counts[verdict as usize] += 1,
                None => self.pending += 1,
            }
        }
    }
}

impl FromIterator<Option<Verdict>> for Tally {
    fn from_iter<I: IntoIterator<Item = Option<Verdict>>>(verdicts: I) -> Tally {
        let mut tally = Tally::default();
        tally.extend(verdicts);
        tally
    }
}
