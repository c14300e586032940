//! Makes selections from one set of profiles, and keeps what they share.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::constraints::Resolved;
use crate::kills::Matrix;
use crate::methods::{Chooser, Clusters};
use crate::minimum::Minimiser;
use crate::picking::PickLimit;
use crate::requirements::{RequirementOptions, Requirements, namesakes};
use crate::set_ups::SetUps;
use crate::space::Space;
use crate::{
    Budget, FunctionId, KillNeeds, Kills, Method, Pick, Profiles, Proof, Reach, Reason,
    SelectionConstraints, SelectionSettings, Sparse, Status, TestIndex, Trace, projection,
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SelectionError {
    #[error("There is no test to select from: none ran to its end, or all are excluded.")]
    NoCandidates,
    #[error("The change can affect no test.")]
    NothingAffected,
    #[error("The method {} needs to know which branches and blocks each test covers, and these profiles do not say. Choose three-features or random.", .0.name())]
    NeedsDetail(Method),
    #[error(
        "These profiles do not say which branches and blocks each test covers, so coverage cannot be kept. Choose a budget, such as 30%."
    )]
    NoCoverage,
    #[error(
        "To keep every kill, Jarlab needs the project’s code or its kill matrix, and a table of profiles has neither."
    )]
    NoKills,
}

pub struct Selection {
    pub method: Method,
    /// Most valuable first.
    pub picks: Vec<Pick>,
    /// Whether each test is selected.
    pub is_selected: Vec<bool>,
    /// For a budget that asks for the least.
    pub proof: Option<Proof>,
    /// The candidates' indexes, in the order of `picks`.
    pub(crate) taken: Vec<u32>,
    pub(crate) clusters: Option<Clusters>,
}

impl Selection {
    /// Returns `None` for a method that does not cluster.
    pub fn trace(&self) -> Option<&Trace> {
        self.clusters.as_ref().map(|it| &it.clustering.trace)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub kept: f64,
    pub of: f64,
}

impl Share {
    fn new(kept: usize, of: usize) -> Share {
        Share {
            kept: kept as f64,
            of: of as f64,
        }
    }

    /// Returns `None` if there is nothing to keep.
    pub fn ratio(self) -> Option<f64> {
        (self.of > 0.0).then(|| self.kept / self.of)
    }
}

/// Tests and cost are out of the candidates'. Coverage and kills are out of the whole suite's, with excluded tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    pub tests: Share,
    pub cost: Share,
    pub coverage: Share,
    pub mutants: Option<Share>,
}

pub struct Selector {
    profiles: Rc<Profiles>,
    constraints: SelectionConstraints,
    candidates: Vec<TestIndex>,
    pub(crate) resolved: Resolved,
    /// Whether each test is taken whatever the budget.
    pub(crate) is_required: Vec<bool>,
    pub(crate) set_ups: SetUps,
    pub(crate) matrix: Option<Matrix>,
    suite_coverage: usize,
    spaces: [OnceCell<Space>; 2],
    coverage: OnceCell<Requirements>,
    with_kills: OnceCell<Requirements>,
    by_function: OnceCell<Requirements>,
    namesakes: OnceCell<Sparse<FunctionId>>,
}

impl Selector {
    pub fn new(
        profiles: Rc<Profiles>,
        constraints: SelectionConstraints,
        kills: Option<&Kills>,
    ) -> Result<Selector, SelectionError> {
        let resolved = Resolved::new(&profiles, &constraints);
        let set_ups = SetUps::new(&profiles);
        let profiled = profiles
            .indexed()
            .filter(|(_, test)| matches!(test.status, Status::Passed | Status::Failed));
        let mut is_candidate = resolved.pinned.clone();
        let mut is_covered = vec![false; profiles.features.len()];
        for (test, _) in profiled {
            is_candidate[test.index()] |= !resolved.excluded[test.index()];
            set_ups
                .covered(&profiles, test)
                .for_each(|feature| is_covered[feature as usize] = true);
        }
        if resolved.follows_change
            && !resolved.pinned.contains(&true)
            && !resolved.excluded.contains(&false)
        {
            return Err(SelectionError::NothingAffected);
        }
        let is_required = profiles.indexed().map(|(index, test)| {
            // It may be the change that has the test skipped.
            let is_unknown = (test.status == Status::Unprofiled
                || test.status == Status::Skipped && resolved.follows_change)
                && !resolved.excluded[index.index()];
            resolved.pinned[index.index()] || is_unknown && constraints.takes_unprofiled
        });
        let is_required: Vec<bool> = is_required.collect();
        let has_only_unknown = resolved.follows_change && is_required.contains(&true);
        if !is_candidate.contains(&true) && !has_only_unknown {
            return Err(SelectionError::NoCandidates);
        }
        let candidates: Vec<_> = profiles
            .indexed()
            .map(|(test, _)| test)
            .filter(|test| is_candidate[test.index()] || is_required[test.index()])
            .collect();
        Ok(Selector {
            matrix: kills.map(|kills| Matrix::new(&profiles, kills, constraints.use_kills)),
            suite_coverage: is_covered.iter().filter(|&&it| it).count(),
            profiles,
            constraints,
            candidates,
            resolved,
            is_required,
            set_ups,
            spaces: Default::default(),
            coverage: OnceCell::new(),
            with_kills: OnceCell::new(),
            by_function: OnceCell::new(),
            namesakes: OnceCell::new(),
        })
    }

    pub fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    pub fn constraints(&self) -> &SelectionConstraints {
        &self.constraints
    }

    /// The tests that have a profile and are not excluded, and those that are taken whatever the budget.
    pub fn candidates(&self) -> &[TestIndex] {
        &self.candidates
    }

    /// The names of pinned, excluded or marked tests that match none.
    pub fn unknown_tests(&self) -> &[String] {
        &self.resolved.unknown_tests
    }

    /// The names of changed classes that no test reaches.
    pub fn unreached_changes(&self) -> &[String] {
        &self.resolved.impact.unreached
    }

    /// Whether the candidates are only the tests that a change can affect.
    pub fn follows_change(&self) -> bool {
        self.resolved.follows_change
    }

    /// Whether the test is left out because the change cannot affect it.
    pub fn is_unaffected(&self, test: TestIndex) -> bool {
        self.follows_change() && self.resolved.impact.reach[test.index()] == Reach::None
    }

    pub fn tests_reaching_changes(&self) -> usize {
        self.candidates
            .iter()
            .filter(|test| self.resolved.impact.reach[test.index()] != Reach::None)
            .count()
    }

    /// Follows the selector's constraints, and not those in `settings`.
    pub fn select(&self, settings: &SelectionSettings) -> Result<Selection, SelectionError> {
        self.select_keeping(settings, None)
    }

    /// With `needs`, a budget that keeps every kill goes by those, and not by the selector's kill matrix.
    pub fn select_keeping(
        &self,
        settings: &SelectionSettings,
        needs: Option<&KillNeeds>,
    ) -> Result<Selection, SelectionError> {
        let chooser = Chooser::new(self, self.room(settings.budget), settings.seed);
        let Some(measure) = settings.budget.minimises() else {
            return self.select_by_method(&chooser, settings);
        };
        if !self.profiles.is_detailed() {
            return Err(SelectionError::NoCoverage);
        }
        let needs = needs.filter(|_| settings.budget.keeps_kills());
        let needed = needs.map(|it| Matrix::new(&self.profiles, &it.kills, false));
        let kills = (settings.budget.keeps_kills())
            .then(|| (needed.as_ref().or(self.matrix.as_ref())).ok_or(SelectionError::NoKills))
            .transpose()?;
        let companions = needs.map(|it| it.companions.clone()).unwrap_or_default();
        let (taken, proof) = Minimiser::new(self, measure, kills).choose(&companions);
        let taken = chooser.by_value(taken, Method::Greedy);
        Ok(Selection {
            proof: Some(proof),
            ..self.selection(Method::Greedy, false, taken)
        })
    }

    fn select_by_method(
        &self,
        chooser: &Chooser,
        settings: &SelectionSettings,
    ) -> Result<Selection, SelectionError> {
        let method = settings.method;
        if method.needs_detail() && !self.profiles.is_detailed() {
            return Err(SelectionError::NeedsDetail(method));
        }
        let has_budget = settings.budget != Budget::Coverage;
        if !has_budget && !method.clusters() && !self.profiles.is_detailed() {
            return Err(SelectionError::NoCoverage);
        }
        let (mut taken, clusters) = chooser.choose(method, settings.clusters);
        // There is nothing to cover, and an empty filter would make a build tool run everything.
        if taken.is_empty() {
            taken.push((0, Reason::Representative));
        }
        Ok(Selection {
            clusters,
            ..self.selection(method, has_budget, taken)
        })
    }

    fn selection(&self, method: Method, has_budget: bool, taken: Vec<(u32, Reason)>) -> Selection {
        let mut is_selected = vec![false; self.profiles.tests.len()];
        let mut is_covered = vec![false; self.profiles.features.len()];
        let mut is_named = vec![false; self.profiles.functions.len()];
        let pick = |&(candidate, reason): &(u32, Reason)| {
            let test = self.candidates[candidate as usize];
            is_selected[test.index()] = true;
            let is_new =
                |feature: &u32| !std::mem::replace(&mut is_covered[*feature as usize], true);
            let adds = self
                .set_ups
                .covered(&self.profiles, test)
                .filter(is_new)
                .count() as u32;
            let reach = self.resolved.impact.reach[test.index()];
            let names = if method == Method::Profile {
                self.namesakes().row(candidate as usize)
            } else {
                &[]
            };
            let is_first = |function: &&FunctionId| {
                !std::mem::replace(&mut is_named[function.0 as usize], true)
            };
            let named_after = names
                .iter()
                .filter(is_first)
                .copied()
                .max_by_key(|it| self.profiles.functions[it.0 as usize].signature.find('('));
            let reason = match reason {
                Reason::Pinned if !self.resolved.pinned[test.index()] => Reason::Unprofiled,
                Reason::MeetsRequirements if named_after.is_some() => reason,
                Reason::MeetsRequirements if adds == 0 && reach != Reach::None => {
                    Reason::ReachesChange
                }
                Reason::MeetsRequirements if adds == 0 && has_budget => Reason::Room,
                reason => reason,
            };
            Pick {
                test,
                reason,
                adds,
                named_after,
                reach,
            }
        };
        let picks = taken.iter().map(pick).collect();
        let taken = taken.into_iter().map(|(candidate, _)| candidate).collect();
        Selection {
            method,
            picks,
            is_selected,
            proof: None,
            taken,
            clusters: None,
        }
    }

    /// A share is rounded down, but always has room for one test.
    fn room(&self, budget: Budget) -> PickLimit {
        let costs = || {
            self.candidates
                .iter()
                .map(|&test| self.profiles.test(test).cost)
        };
        let tests = |count: usize| PickLimit::Tests(count.clamp(1, self.candidates.len()));
        match budget {
            Budget::Count(count) => tests(count as usize),
            Budget::Tests(percentage) => {
                tests((self.candidates.len() as f64 * percentage / 100.0 + 1e-9) as usize)
            }
            Budget::Cost(percentage) => {
                let share = costs().sum::<f64>() * percentage / 100.0 * (1.0 + 1e-9);
                PickLimit::Cost(share.max(costs().fold(f64::INFINITY, f64::min)))
            }
            _ => PickLimit::Unlimited,
        }
    }

    pub fn worth(&self, selection: &Selection) -> Retention {
        let cost = |test: TestIndex| self.profiles.test(test).cost;
        let picks = &selection.picks;
        let killed = |matrix: &Matrix| {
            Share::new(
                matrix.scoring.len() - matrix.missed(&selection.is_selected).count(),
                matrix.scoring.len(),
            )
        };
        Retention {
            tests: Share::new(picks.len(), self.candidates.len()),
            cost: Share {
                kept: picks.iter().map(|pick| cost(pick.test)).sum(),
                of: self.candidates.iter().copied().map(cost).sum(),
            },
            coverage: Share::new(
                picks.iter().map(|pick| pick.adds as usize).sum(),
                self.suite_coverage,
            ),
            mutants: self.matrix.as_ref().map(killed),
        }
    }

    /// How many mutants of the kill matrix have no killer among the passing tests.
    pub fn mutants_without_killers(&self) -> usize {
        let killers = self.matrix.iter().flat_map(|it| it.killers.rows());
        killers.filter(|it| it.is_empty()).count()
    }

    /// The scoring mutants that only dropped tests kill, as indexes of [`Kills::mutants`], with those tests.
    pub fn missed_mutants(&self, selection: &Selection) -> Vec<(usize, &[TestIndex])> {
        let missed = self.matrix.iter().flat_map(|matrix| {
            let mutants = matrix.missed(&selection.is_selected);
            mutants.map(|mutant| (mutant as usize, matrix.killers.row(mutant as usize)))
        });
        missed.collect()
    }

    /// Each candidate's point, in the terms of a method's [`Trace`].
    pub fn points(&self, method: Method) -> &[u32] {
        &self.space(method).point_of
    }

    /// Each candidate on the first two principal components of the fullest profiles that there are.
    pub fn projection(&self) -> Vec<[f32; 2]> {
        let space = self.space(Method::Profile);
        let places = projection::plane(space);
        space
            .point_of
            .iter()
            .map(|&point| places[point as usize])
            .collect()
    }

    pub(crate) fn space(&self, method: Method) -> &Space {
        match method != Method::ThreeFeatures && self.profiles.is_detailed() {
            true => {
                self.spaces[0].get_or_init(|| Space::of_profiles(&self.profiles, &self.candidates))
            }
            false => {
                self.spaces[1].get_or_init(|| Space::of_summaries(&self.profiles, &self.candidates))
            }
        }
    }

    fn requirements(
        &self,
        kills: Option<&Matrix>,
        namesakes: Option<&Sparse<FunctionId>>,
    ) -> Requirements {
        let demands = RequirementOptions {
            is_changed: &self.resolved.impact.is_changed,
            set_ups: &self.set_ups,
            kills,
            namesakes,
        };
        Requirements::new(&self.profiles, &self.candidates, demands)
    }

    fn visible_kills(&self) -> Option<&Matrix> {
        self.matrix.as_ref().filter(|_| self.constraints.use_kills)
    }

    fn namesakes(&self) -> &Sparse<FunctionId> {
        self.namesakes
            .get_or_init(|| namesakes(&self.profiles, &self.candidates))
    }

    /// Branches and blocks alone.
    pub(crate) fn coverage(&self) -> &Requirements {
        self.coverage.get_or_init(|| self.requirements(None, None))
    }

    /// What a clustering method picks representatives by, and has to keep where there is no budget.
    pub(crate) fn essentials(&self) -> &Requirements {
        match self.visible_kills() {
            Some(kills) => self
                .with_kills
                .get_or_init(|| self.requirements(Some(kills), None)),
            None => self.coverage(),
        }
    }

    /// What a clustering method values further tests by.
    pub(crate) fn guide(&self, method: Method) -> &Requirements {
        match method {
            Method::Profile => self
                .by_function
                .get_or_init(|| self.requirements(self.visible_kills(), Some(self.namesakes()))),
            _ => self.essentials(),
        }
    }
}
