//! Takes tests one at a time, each for what it adds: the lazy greedy algorithm for set cover, after Minoux.
//!
//! Once nothing more can be added it forgets what is covered and starts again, as "additional" prioritisation does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use crate::requirements::Requirements;
use crate::{FunctionId, Profiles, Reach, TestIndex};

/// Each fresh start costs a look at every test that is left, and a suite of near twins would need thousands.
const MOST_FRESH_STARTS: usize = 16;
/// For the same reason, a requirement that has faded to this share of its weight is worth nothing.
const LEAST_WORTH: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Pinned,
    /// What the test covers is unknown, so all coverage cannot be kept without it.
    Unprofiled,
    /// The test stands for its cluster because it fails, or the user marked it.
    RevealsFault,
    Representative,
    /// The test meets requirements that those before it do not.
    MeetsRequirements,
    /// The test meets no new requirement, and the budget has room for it.
    Room,
    /// The test meets no new requirement, but every test that reaches a changed class is taken.
    ReachesChange,
    Drawn,
    /// In a proved selection, no other test covers all that it covers.
    KeepsCoverage,
    /// In a proved selection, no other test kills all that it kills.
    KeepsKill,
    /// A kill, or the passing of a selected test, needs this test to run together with others of its class.
    Companion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    pub test: TestIndex,
    pub reason: Reason,
    /// The branches and blocks that it is the first of the selection to cover.
    pub adds: u32,
    /// For the method `profile`: a function that the test calls, and is the first of the selection to be named after.
    pub named_after: Option<FunctionId>,
    pub reach: Reach,
}

#[derive(Clone, Copy)]
pub enum PickLimit {
    Unlimited,
    Tests(usize),
    Cost(f64),
}

/// One phase of picking. Tests are indexes of the candidates.
pub struct Phase<'a> {
    pub requirements: &'a Requirements,
    /// The candidates to pick from. On a tie, the earlier one wins.
    pub pool: Vec<u32>,
    /// Each candidate's cluster, if a cluster that has a test gets no other.
    pub once_per: Option<&'a [u32]>,
    /// What each candidate's gain is multiplied by.
    pub favour: Option<&'a [f32]>,
    /// The share of its worth that a requirement keeps each time that a test meets it.
    pub fading: f32,
    pub takes_only_gains: bool,
}

impl<'a> Phase<'a> {
    pub fn new(requirements: &'a Requirements, pool: Vec<u32>) -> Phase<'a> {
        Phase {
            requirements,
            pool,
            once_per: None,
            favour: None,
            fading: 0.0,
            takes_only_gains: false,
        }
    }
}

pub struct Picker<'a> {
    profiles: &'a Profiles,
    candidates: &'a [TestIndex],
    room: PickLimit,
    pub taken: Vec<(u32, Reason)>,
    is_taken: Vec<bool>,
}

impl<'a> Picker<'a> {
    pub fn new(profiles: &'a Profiles, candidates: &'a [TestIndex], room: PickLimit) -> Picker<'a> {
        Picker {
            profiles,
            candidates,
            room,
            taken: Vec::new(),
            is_taken: vec![false; candidates.len()],
        }
    }

    fn cost(&self, test: u32) -> f64 {
        self.profiles.test(self.candidates[test as usize]).cost
    }

    pub fn can_take(&self, test: u32) -> bool {
        !self.is_taken[test as usize]
            && match self.room {
                PickLimit::Unlimited => true,
                PickLimit::Tests(left) => left > 0,
                PickLimit::Cost(left) => self.cost(test) <= left,
            }
    }

    /// Whether or not there is room.
    pub fn take(&mut self, test: u32, reason: Reason) {
        self.is_taken[test as usize] = true;
        self.taken.push((test, reason));
        self.room = match self.room {
            PickLimit::Unlimited => PickLimit::Unlimited,
            PickLimit::Tests(left) => PickLimit::Tests(left.saturating_sub(1)),
            PickLimit::Cost(left) => PickLimit::Cost(left - self.cost(test)),
        };
    }

    pub fn run(&mut self, phase: Phase, reason: Reason) {
        let Phase {
            requirements,
            mut pool,
            once_per,
            favour,
            fading,
            takes_only_gains,
        } = phase;
        let met_by = |test: u32| requirements.met_by.row(test as usize);
        // Without clusters, each test is its own.
        let cluster =
            |test: u32| once_per.map_or(test, |clusters| clusters[test as usize]) as usize;
        let (mut worth, mut is_served) = (
            requirements.weights.clone(),
            vec![false; self.candidates.len()],
        );
        let meet = |test: u32, worth: &mut [f32], is_served: &mut [bool]| {
            for met in met_by(test).iter().map(|&met| met as usize) {
                let faded = worth[met] * fading;
                let has_worth = faded > LEAST_WORTH * requirements.weights[met];
                worth[met] = if has_worth { faded } else { 0.0 };
            }
            is_served[cluster(test)] = true;
        };
        self.taken
            .iter()
            .for_each(|&(test, _)| meet(test, &mut worth, &mut is_served));
        let is_open = |picker: &Picker, test: u32, is_served: &[bool]| {
            picker.can_take(test) && !is_served[cluster(test)]
        };
        let gain = |picker: &Picker, test: u32, worth: &[f32]| {
            let sum: f32 = met_by(test).iter().map(|&met| worth[met as usize]).sum();
            let price = if matches!(picker.room, PickLimit::Cost(_)) {
                picker.cost(test).max(1e-9) as f32
            } else {
                1.0
            };
            // The bits of floats above 0 are in the order of their values.
            (sum > 0.0).then(|| {
                (sum * favour.map_or(1.0, |favour| favour[test as usize]) / price).to_bits()
            })
        };
        for _ in 0..=MOST_FRESH_STARTS {
            pool.retain(|&test| is_open(self, test, &is_served));
            let entry =
                |(rank, &test): (usize, &u32)| Some((gain(self, test, &worth)?, Reverse(rank)));
            let mut queue: BinaryHeap<_> = pool.iter().enumerate().filter_map(entry).collect();
            while let Some((bound, Reverse(rank))) = queue.pop() {
                let test = pool[rank];
                match is_open(self, test, &is_served)
                    .then(|| gain(self, test, &worth))
                    .flatten()
                {
                    Some(gain) if gain < bound => queue.push((gain, Reverse(rank))),
                    Some(_) => {
                        self.take(test, reason);
                        meet(test, &mut worth, &mut is_served);
                    }
                    None => {}
                }
            }
            if takes_only_gains {
                return;
            }
            worth.clone_from(&requirements.weights);
        }
        for test in pool {
            if is_open(self, test, &is_served) {
                self.take(test, reason);
                is_served[cluster(test)] = true;
            }
        }
    }
}
