//! Tries batch after batch of scenarios on one mutant, until one of them is a witness.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::Witness;
use super::corpus::{Candidate, Corpus, Lack};
use super::isolation::is_isolated;
use super::shrinking::{shrink, size_of};
use super::trial::{Difference, Nearness, Trial};
use crate::outcome::Outcome;
use crate::scenario::Scenario;
use crate::variation::{Change, Variator};

const BATCH: usize = 150;
const MOST_ROUNDS: usize = 24;
/// The first rounds change only inputs, which is the smaller addition to a test.
const ROUNDS_OF_INPUTS: usize = 2;
/// A witness with a weak assertion waits this many rounds for a better one.
const ROUNDS_OF_PATIENCE: usize = 4;
/// One round in so many starts with no class loaded.
const COLD_ROUND: usize = 6;
/// A literal that no test has makes a scenario count as this much longer.
const MADE_UP_LETTERS: usize = 12;
const MOST_STEPS: u64 = 400_000_000;
/// A made-up scenario gets this many steps, beyond those of a whole batch of the tests' own.
const LEAST_SCENARIO_STEPS: u64 = 2_000_000;
const LONGEST_SCENARIO: usize = 45;
/// So many differences of a batch are tried, and a search ends when this many have come to nothing.
const TRIES_OF_A_BATCH: usize = 3;
const MOST_FAILED_TRIES: usize = 12;

pub struct Rounds<'a> {
    trial: Trial<'a>,
    variator: Variator<'a>,
    corpus: Corpus,
    first_step: u64,
    tried: FxHashSet<Scenario>,
    /// The differences that did not hold alone, or not everywhere.
    failed: FxHashSet<Scenario>,
    best: Option<Witness>,
}

impl<'a> Rounds<'a> {
    pub fn new(trial: Trial<'a>, variator: Variator<'a>) -> Rounds<'a> {
        Rounds {
            first_step: trial.stage.steps,
            trial,
            variator,
            corpus: Corpus::default(),
            tried: FxHashSet::default(),
            failed: FxHashSet::default(),
            best: None,
        }
    }

    /// `carved` are the tests' own scenarios, and `known` the witnesses of other mutants.
    pub async fn run(mut self, carved: &[Candidate], known: &[Witness]) -> Option<Witness> {
        let (asserting, others) = known
            .iter()
            .partition(|it| matches!(it.lack, Lack::Assertion(_)));
        self.reuse(asserting).await;
        self.tried
            .extend(carved.iter().map(|it| it.scenario.clone()));
        let mut heaviest = None;
        for batch in carved.chunks(BATCH) {
            if self.is_over() {
                break;
            }
            let before = self.trial.stage.steps;
            self.try_batch(batch, heaviest.is_some()).await;
            heaviest = heaviest.max(Some(self.trial.stage.steps - before));
        }
        if let Some(heaviest) = heaviest {
            self.trial.steps = self.trial.steps.min(LEAST_SCENARIO_STEPS + heaviest);
        }
        self.reuse(others).await;
        let mut patience = ROUNDS_OF_PATIENCE;
        for round in 0..MOST_ROUNDS {
            if self.is_over() || patience == 0 {
                break;
            }
            patience -= usize::from(self.best.is_some());
            let is_near = self.corpus.has(Nearness::Reached) || self.corpus.has(Nearness::Infected);
            let only_inputs = is_near && round < ROUNDS_OF_INPUTS;
            let mut batch = Vec::from_iter((0..BATCH).filter_map(|_| self.vary(only_inputs)));
            batch.sort_by_key(|it| it.scenario.0.len());
            self.try_batch(&batch, round % COLD_ROUND != COLD_ROUND - 1)
                .await;
        }
        self.best
    }

    fn is_over(&self) -> bool {
        self.best_rank() == 0
            || self.trial.stage.steps - self.first_step > MOST_STEPS
            || self.failed.len() >= MOST_FAILED_TRIES
    }

    fn best_rank(&self) -> usize {
        self.best
            .as_ref()
            .map_or(usize::MAX, |it| it.difference.assertion.rank())
    }

    async fn reuse(&mut self, mut known: Vec<&Witness>) {
        known.retain(|it| it.difference.assertion.rank() < self.best_rank());
        let scenarios = Vec::from_iter(known.iter().map(|it| &it.difference.scenario));
        self.trial.start_warm(false);
        let found = self.trial.check(&scenarios).await;
        let mut holding = known.into_iter().zip(found).filter(|(witness, found)| {
            found.as_ref().map(|it| &it.assertion) == Some(&witness.difference.assertion)
        });
        if let Some((witness, _)) = holding.next()
            && let Some(Some(difference)) = self
                .trial
                .check(&[&witness.difference.scenario])
                .await
                .pop()
        {
            self.best = Some(Witness {
                difference,
                lack: witness.lack.clone(),
            });
        }
    }

    fn vary(&mut self, only_inputs: bool) -> Option<Candidate> {
        let random = &mut self.variator.literals.random;
        let is_fresh = !only_inputs && random.random_ratio(1, 8);
        let parent = self.corpus.draw(random).filter(|_| !is_fresh).cloned();
        let mut child = parent.unwrap_or(Candidate {
            scenario: Scenario::default(),
            lack: Lack::Call,
            gap: None,
        });
        loop {
            let change = self
                .variator
                .vary(&mut child.scenario, child.gap, only_inputs)?;
            child.lack = match (change, child.lack) {
                (Change::Input, Lack::Assertion(test) | Lack::Input(test)) => Lack::Input(test),
                _ => Lack::Call,
            };
            if self.variator.literals.random.random_ratio(2, 3) {
                break;
            }
        }
        (child.scenario.0.len() <= LONGEST_SCENARIO && self.tried.insert(child.scenario.clone()))
            .then_some(child)
    }

    async fn try_batch(&mut self, batch: &[Candidate], starts_warm: bool) {
        self.trial.start_warm(starts_warm);
        let runs = self
            .trial
            .run_on_original(&Vec::from_iter(batch.iter().map(|it| &it.scenario)))
            .await;
        if !starts_warm {
            self.trial.stage.keep_warm_player();
        }
        let runs = Vec::from_iter(
            runs.iter()
                .zip(batch)
                .filter_map(|(run, it)| Some((run.as_ref()?, &it.lack))),
        );
        runs.iter()
            .for_each(|(run, lack)| self.corpus.offer(run, lack));
        let (infected, lacks): (Vec<_>, Vec<_>) = runs
            .into_iter()
            .filter(|it| it.0.nearness == Nearness::Infected)
            .unzip();
        let differences = self.trial.compare(&infected).await.into_iter().zip(lacks);
        let mut found = Vec::from_iter(
            differences.flat_map(|(all, lack)| all.into_iter().map(move |it| (it, lack))),
        );
        found.sort_by_cached_key(|(it, lack)| {
            (
                it.assertion.rank(),
                lack.rank(),
                size_of(&it.scenario)
                    + it.assertion.vagueness()
                    + MADE_UP_LETTERS
                        * it.scenario
                            .literals()
                            .filter(|it| self.variator.literals.is_made_up(it))
                            .count(),
            )
        });
        found.retain(|(it, _)| {
            it.assertion.rank() < self.best_rank() && !self.failed.contains(&it.scenario)
        });
        for (difference, lack) in found.into_iter().take(TRIES_OF_A_BATCH) {
            let scenario = difference.scenario.clone();
            if let Some(difference) = self.confirm_with_any_details(difference).await {
                self.best = Some(Witness {
                    difference,
                    lack: lack.clone(),
                });
                return;
            }
            self.failed.insert(scenario);
        }
    }

    /// If a difference in what is thrown does not hold, the search goes on without the exceptions' getters.
    async fn confirm_with_any_details(&mut self, difference: Difference) -> Option<Difference> {
        let confirmed = self.confirm(difference.clone()).await;
        let has_own_getters =
            matches!(&difference.outcomes[0], Outcome::Threw(it) if it.details.len() > 1);
        if confirmed.is_some() || !has_own_getters {
            return confirmed;
        }
        self.trial.stage.looks_into_exceptions = false;
        let plain = self.trial.check(&[&difference.scenario]).await.pop()??;
        let is_better = plain.assertion.rank() < self.best_rank();
        self.confirm(is_better.then_some(plain)?).await
    }

    /// In a batch, a scenario may have owed its difference to an earlier one.
    async fn confirm(&mut self, difference: Difference) -> Option<Difference> {
        self.trial.start_warm(true);
        // A difference that needs a cold start can only be shrunk with one.
        if self
            .trial
            .check(&[&difference.scenario])
            .await
            .pop()?
            .is_none()
        {
            self.trial.start_warm(false);
        }
        let small = shrink(&mut self.trial, difference).await;
        self.trial.start_warm(false);
        let alone = self.trial.check(&[&small.scenario]).await.pop()??;
        let api = &self.trial.permission.api;
        is_isolated(self.trial.stage, api, &alone)
            .await?
            .then_some(alone)
    }
}
