//! What a selection should cover, and what each part of it is worth.

use crate::columns::Merger;
use crate::kills::Matrix;
use crate::set_ups::SetUps;
use crate::{Function, FunctionId, Profiles, Sparse, Status, TestIndex};

/// Enough to put what a changed class requires before the rest.
const CHANGED_WEIGHT: f64 = 1000.0;
/// These stand beside the 1 of any other branch or block. In real projects, a method without branches holds over twice
/// as many killed mutants as another block, and a block of a constructor or a static initialiser half as many.
const UNBRANCHED_WEIGHT: f64 = 2.0;
const INITIALISER_WEIGHT: f64 = 0.5;
const NAMESAKE_WEIGHT: f64 = 0.5;
/// A shorter name is in too many others by chance.
const SHORTEST_NAME: usize = 4;

/// Requirements that the same tests meet are one, of their summed weight.
pub struct Requirements {
    /// The requirements that each candidate meets.
    pub met_by: Sparse<u32>,
    pub weights: Vec<f32>,
}

/// The covered branches and blocks are always required. The rest is for the asking.
pub struct RequirementOptions<'a> {
    /// Whether each function has changed.
    pub is_changed: &'a [bool],
    pub set_ups: &'a SetUps,
    /// Adds the mutants that may be seen.
    pub kills: Option<&'a Matrix>,
    /// Each candidate's functions, from [`namesakes`]. With them code weighs by the faults that it can hold, and each
    /// function also wants a test that is named after it: a call in passing covers a function, and often checks nothing.
    pub namesakes: Option<&'a Sparse<FunctionId>>,
}

impl Requirements {
    pub fn new(
        profiles: &Profiles,
        candidates: &[TestIndex],
        demands: RequirementOptions,
    ) -> Requirements {
        let RequirementOptions {
            is_changed,
            set_ups,
            kills,
            namesakes,
        } = demands;
        let first_name = profiles.features.len();
        let first_mutant = first_name + profiles.functions.len();
        let row = |(candidate, &test): (usize, &TestIndex)| {
            let names = namesakes
                .map_or(&[][..], |it| it.row(candidate))
                .iter()
                .map(move |function| first_name as u32 + function.0);
            let mutants = kills
                .map_or(&[][..], |it| it.seen.row(test.index()))
                .iter()
                .map(move |mutant| first_mutant as u32 + mutant);
            // A test that fails already can show no further fault, so its code still wants a test that passes.
            let counts = namesakes.is_none() || profiles.test(test).status != Status::Failed;
            let met = set_ups.covered(profiles, test).chain(names).chain(mutants);
            met.filter(move |_| counts)
        };
        let densities = namesakes.map(|_| fault_densities(profiles, set_ups, candidates));
        let urgency = |function: usize| {
            if is_changed[function] {
                CHANGED_WEIGHT
            } else {
                1.0
            }
        };
        let weight = |column: u32| match column as usize {
            feature if feature < first_name => {
                let function = profiles.features[feature].function.0 as usize;
                urgency(function) * densities.as_ref().map_or(1.0, |it| it[function])
            }
            name if name < first_mutant => urgency(name - first_name) * NAMESAKE_WEIGHT,
            _ => 1.0,
        };
        let (rows, columns) = (
            candidates.iter().enumerate().map(row),
            first_mutant + kills.map_or(0, |it| it.killers.rows().len()),
        );
        let merger = Merger::new(
            columns,
            rows.clone().map(|row| row.map(|column| (column, 1))),
            weight,
        );
        let mut met_by = Sparse::with_capacity(merger.cells);
        rows.for_each(|row| met_by.push(row.filter_map(|column| merger.heir(column))));
        Requirements {
            met_by,
            weights: merger.weights.iter().map(|&weight| weight as f32).collect(),
        }
    }
}

/// What a branch or block of each function weighs.
fn fault_densities(profiles: &Profiles, set_ups: &SetUps, candidates: &[TestIndex]) -> Vec<f64> {
    let mut is_covered = vec![false; profiles.features.len()];
    let covered = candidates
        .iter()
        .flat_map(|&test| set_ups.covered(profiles, test));
    covered.for_each(|feature| is_covered[feature as usize] = true);
    let mut sizes = vec![0; profiles.functions.len()];
    for (feature, is_covered) in profiles.features.iter().zip(is_covered) {
        sizes[feature.function.0 as usize] += u32::from(is_covered);
    }
    let density = |(function, size): (&Function, u32)| {
        let is_initialiser = function.signature.starts_with('<');
        (if size == 1 { UNBRANCHED_WEIGHT } else { 1.0 })
            * if is_initialiser {
                INITIALISER_WEIGHT
            } else {
                1.0
            }
    };
    profiles.functions.iter().zip(sizes).map(density).collect()
}

/// For each candidate, the functions that it calls and whose names are in its own, in any letter case.
pub fn namesakes(profiles: &Profiles, candidates: &[TestIndex]) -> Sparse<FunctionId> {
    let bare = |signature: &str| {
        signature
            .split('(')
            .next()
            .unwrap_or(signature)
            .to_lowercase()
    };
    let names: Vec<String> = profiles
        .functions
        .iter()
        .map(|it| bare(&it.signature))
        .collect();
    let mut namesakes = Sparse::default();
    for &test in candidates {
        let own = profiles.test(test).method.to_lowercase();
        let is_in_own = |name: &str| name.len() >= SHORTEST_NAME && own.contains(name);
        namesakes.push(
            profiles
                .called(test)
                .filter(|function| is_in_own(&names[function.0 as usize])),
        );
    }
    namesakes
}
