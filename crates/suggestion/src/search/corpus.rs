//! The scenarios that are worth varying: each went another way near the mutant, or came nearer to it.

use std::hash::BuildHasher;

use jarlab_runner::TestId;
use rand::RngExt;
use rand_pcg::Pcg32;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::trial::{Nearness, Run};
use crate::outcome::Outcome;
use crate::scenario::Scenario;

/// So many scenarios are kept of those that went the same way.
const MOST_ALIKE: usize = 3;

/// What the project's tests lack.
#[derive(Clone, Debug, PartialEq)]
pub enum Lack {
    /// This test makes the calls already.
    Assertion(TestId),
    /// This test makes the calls with other arguments.
    Input(TestId),
    Call,
}

impl Lack {
    /// Lower is a smaller addition.
    pub fn rank(&self) -> usize {
        match self {
            Lack::Assertion(_) => 0,
            Lack::Input(_) => 1,
            Lack::Call => 2,
        }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub scenario: Scenario,
    pub lack: Lack,
    /// What the mutated comparison lacked of being between equal values.
    pub gap: Option<i64>,
}

#[derive(Default)]
pub struct Corpus {
    /// By nearness.
    kept: [Vec<Candidate>; 3],
    alike: FxHashMap<u64, usize>,
}

impl Corpus {
    pub fn offer(&mut self, run: &Run, lack: &Lack) {
        let own = &run.script.0[..run.own_calls];
        let (Some(last), Some(outcome)) = (own.last(), run.outcomes.get(own.len().wrapping_sub(1)))
        else {
            return;
        };
        let closeness = run.gap.map(|it| it.unsigned_abs().checked_ilog2());
        let kind = FxBuildHasher.hash_one((
            &run.way,
            run.nearness,
            closeness,
            &last.member,
            outcome.has_returned(),
        ));
        let alike = self.alike.entry(kind).or_default();
        if *alike < MOST_ALIKE && *outcome != Outcome::Unfit {
            *alike += 1;
            self.kept[run.nearness as usize].push(Candidate {
                scenario: Scenario(own.to_vec()),
                lack: lack.clone(),
                gap: run.gap,
            });
        }
    }

    pub fn has(&self, nearness: Nearness) -> bool {
        !self.kept[nearness as usize].is_empty()
    }

    /// Mostly one of the nearest, and of two the one with the smaller gap or the fewer calls.
    pub fn draw(&self, random: &mut Pcg32) -> Option<&Candidate> {
        let mut levels = self
            .kept
            .iter()
            .rev()
            .filter(|it| !it.is_empty())
            .peekable();
        let level = loop {
            let level = levels.next()?;
            if levels.peek().is_none() || random.random_ratio(3, 4) {
                break level;
            }
        };
        let two = [(); 2].map(|()| &level[random.random_range(0..level.len())]);
        two.into_iter()
            .min_by_key(|it| (it.gap.map(i64::unsigned_abs), it.scenario.0.len()))
    }
}
