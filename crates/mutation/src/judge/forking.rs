//! Judges a batch of mutants in one clean run of a test class.
//!
//! Where a mutant first infects the state, the machine forks: the mutant runs on from there, and the machine returns. A mutant
//! that passes its test goes on through the class, since it may have left a fault behind. If it will not infect the state
//! again for long, it offers a fingerprint of its state instead. Should the clean run arrive with the same one,
//! nothing that the mutant did has outlived the test, and it rides along again. Otherwise it reruns in another round.

use std::collections::BTreeMap;

use jarlab_runner::{Event, Fingerprint, Footprint, Fork, Runner, Trip};

use super::baseline::Phase;
use super::harness::Harness;
use super::trial::KillRules;
use super::{Batch, Finding, Report, Work};
use crate::{Catalogue, Example, Operator};

/// About what a fingerprint and another fork cost.
const LEAST_STEPS_SAVED: u64 = 300_000;
/// How many mutants are taken to wait for the same fingerprint.
const SHARERS: u64 = 2;
/// A state that differs this often is taken to stay different.
const MOST_MISMATCHES: usize = 2;
/// A speculative trial gets this many steps, beyond twice those of its whole class.
const SPECULATIVE_STEPS: u64 = 30_000_000;

struct Candidate {
    is_speculative: bool,
    finding: Finding,
    infections: Vec<Phase>,
    /// Up to this phase the mutant is known to be in the clean run's state.
    from: Phase,
    /// The phases since then at whose start its state was not the clean run's.
    mismatches: Vec<Phase>,
    /// What its trials have read, also those that came to nothing.
    footprint: Footprint,
}

impl Candidate {
    fn next_infection(&self, from: Phase) -> Option<Phase> {
        let index = self.infections.partition_point(|&phase| phase < from);
        self.infections.get(index).copied()
    }
}

/// A candidate's run from a fork.
struct Trial {
    candidate: usize,
    phase: Phase,
    /// Holds only if the trial ends in a verdict, or in the clean run's state.
    finding: Finding,
}

/// One clean run.
#[derive(Default)]
struct Round {
    phase: Phase,
    /// The machine's steps at the start of the phase.
    steps: u64,
    /// The candidates, by the phase that they infect next.
    due: BTreeMap<Phase, Vec<usize>>,
    watched: Vec<usize>,
    /// Trials that wait for the clean run's fingerprint, by phase.
    offers: BTreeMap<Phase, Vec<(Trial, Fingerprint)>>,
    fork: Option<Fork>,
    /// The candidates that infect the state at the fork.
    tripped: Vec<Trip>,
    trial: Option<Trial>,
}

pub(super) struct Forking {
    class: usize,
    rules: KillRules,
    /// `None` once judged.
    candidates: Vec<Option<Candidate>>,
    round: Round,
    /// What the clean runs of this batch have read.
    clean_footprint: Footprint,
    reports: Vec<Report>,
}

impl Forking {
    pub fn new(batch: Batch) -> Forking {
        let candidates = batch
            .mutants
            .into_iter()
            .map(|(mutant, infections)| Candidate {
                is_speculative: batch.speculative.contains(&mutant),
                finding: Finding::new(mutant),
                infections,
                from: Phase::default(),
                mismatches: Vec::new(),
                footprint: Footprint::default(),
            });
        Forking {
            class: batch.class,
            rules: KillRules::new(batch.baseline, !batch.settings.matrix),
            candidates: candidates.map(Some).collect(),
            round: Round::default(),
            clean_footprint: Footprint::default(),
            reports: Vec::new(),
        }
    }

    fn candidate(&mut self, index: usize) -> &mut Candidate {
        self.candidates[index]
            .as_mut()
            .expect("it is not judged yet")
    }

    fn conclude(&mut self, index: usize) {
        if let Some(mut candidate) = self.candidates[index].take() {
            candidate.footprint.add(&self.clean_footprint);
            candidate.finding.footprint = candidate.footprint;
            self.reports.push(Report::Judged(candidate.finding.into()));
        }
    }

    /// False if all have been judged.
    fn start_round(&mut self, harness: &mut Harness, catalogue: &Catalogue) -> bool {
        self.round = Round::default();
        for index in 0..self.candidates.len() {
            if self.candidates[index].is_some() {
                self.ride_along(index);
            }
        }
        harness.start(self.class);
        self.watch_due(harness, catalogue);
        self.skip_ahead(harness, catalogue);
        !self.round.is_over()
    }

    fn ride_along(&mut self, index: usize) {
        let candidate = self.candidate(index);
        match candidate.next_infection(candidate.from) {
            Some(phase) => self.round.due.entry(phase).or_default().push(index),
            None => self.conclude(index),
        }
    }

    fn watch_due(&mut self, harness: &mut Harness, catalogue: &Catalogue) {
        let later = self.round.due.split_off(&Phase(self.round.phase.0 + 1));
        let due = std::mem::replace(&mut self.round.due, later);
        for index in due.into_values().flatten() {
            harness.watch_mutant(
                catalogue,
                self.candidate(index).finding.mutant,
                index as u32,
            );
            self.round.watched.push(index);
        }
    }

    fn advance_clean_run(&mut self, harness: &mut Harness, catalogue: &Catalogue) -> Option<Event> {
        let event = harness.runner.advance()?;
        self.clean_footprint.add(&harness.runner.take_reads());
        self.round.tripped = harness.runner.hooks.take_trips();
        if !self.round.tripped.is_empty() {
            self.round.fork = harness.runner.fork();
        }
        if let Some(phase) = self.round.phase.after(&event) {
            self.rules.baseline.enter(phase, &mut harness.runner);
            if phase.is_in_test() {
                let (place, steps) = ((self.class, phase), self.rules.baseline.steps_before(phase));
                let read = |_: &Runner| self.clean_footprint.clone();
                (harness.waypoints).offer(place, steps, &mut harness.runner, read);
            }
            self.arrive_at(phase, harness, catalogue);
            self.skip_ahead(harness, catalogue);
        }
        if let Event::ClassEnded(_) = event {
            self.end_round();
        }
        Some(event)
    }

    /// The clean run stands at the start of the phase.
    fn arrive_at(&mut self, phase: Phase, harness: &mut Harness, catalogue: &Catalogue) {
        (self.round.phase, self.round.steps) = (phase, harness.runner.steps());
        for (trial, offered) in self.round.offers.remove(&phase).unwrap_or_default() {
            let clean =
                (harness.waypoints).take_fingerprint((self.class, phase), &mut harness.runner);
            let matches = clean == Some(offered);
            // A trial that does not match waits for the next round.
            self.settle(trial, matches);
        }
        self.watch_due(harness, catalogue);
    }

    /// Leaves out the tests that no candidate needs, as far as there are waypoints.
    fn skip_ahead(&mut self, harness: &mut Harness, catalogue: &Catalogue) {
        while self.round.watched.is_empty()
            && self.round.tripped.is_empty()
            && let needed = [
                self.round.due.keys().next(),
                self.round.offers.keys().next(),
            ]
            && let Some(&wanted) = needed.into_iter().flatten().min()
            && let phases = (self.round.phase, wanted)
            && let Some((phase, read)) =
                (harness.waypoints).skip(self.class, phases, &mut harness.runner)
        {
            self.clean_footprint.add(&read);
            self.rules.baseline.allow(phase, &mut harness.runner);
            self.arrive_at(phase, harness, catalogue);
        }
    }

    /// Whoever is still riding along never infected the state again. A mutant can offer at a test that the original lacks.
    fn end_round(&mut self) {
        let round = std::mem::take(&mut self.round);
        let riders = round
            .watched
            .into_iter()
            .chain(round.due.into_values().flatten());
        riders.for_each(|index| self.conclude(index));
        for (trial, _) in round.offers.into_values().flatten() {
            self.settle(trial, false);
        }
    }

    fn settle(&mut self, trial: Trial, is_in_clean_state: bool) {
        let candidate = self.candidate(trial.candidate);
        if is_in_clean_state {
            (candidate.finding, candidate.from) = (trial.finding, trial.phase);
            candidate.mismatches.clear();
            self.ride_along(trial.candidate);
        } else {
            candidate.mismatches.push(trial.phase);
        }
    }

    fn start_trial(&mut self, trip: Trip, harness: &mut Harness, catalogue: &Catalogue) {
        let (index, phase) = (trip.key as usize, self.round.phase);
        self.round.watched.retain(|&it| it != index);
        let mut finding = self.candidate(index).finding.clone();
        let location = catalogue.list.mutant(finding.mutant).location;
        harness.unwatch(location, trip.key..trip.key + 1);
        let later = self.candidate(index).infections.clone();
        let phases = [phase]
            .into_iter()
            .chain(later.into_iter().filter(|&it| it > phase));
        finding.infected_in =
            (finding.infected_in).or_else(|| self.rules.baseline.first_test(phases));
        if finding.example.is_none() && self.rules.baseline.test_for(phase).is_some() {
            let operator = catalogue.list.mutant(finding.mutant).operator;
            finding.example = example_of(trip, operator, &mut harness.runner);
        }
        harness.switch_on(catalogue, finding.mutant);
        let spent = harness.runner.steps().saturating_sub(self.round.steps);
        harness
            .runner
            .set_budget(self.rules.limit(phase, &finding), spent);
        self.round.trial = Some(Trial {
            candidate: index,
            phase,
            finding,
        });
    }

    fn advance_trial(&mut self, mut trial: Trial, harness: &mut Harness) -> Option<Event> {
        let runner = &mut harness.runner;
        let event = runner.advance()?;
        (self.candidate(trial.candidate).footprint).add(&runner.take_reads());
        if !self
            .rules
            .hear(&event, &mut trial.phase, &mut trial.finding, runner)
        {
            self.candidate(trial.candidate).finding = trial.finding;
            self.conclude(trial.candidate);
            return Some(event);
        }
        let most_steps = 2 * self.rules.baseline.total_steps() + SPECULATIVE_STEPS;
        if self.candidate(trial.candidate).is_speculative && runner.steps() > most_steps {
            self.candidates[trial.candidate] = None;
            self.reports.push(Report::Postponed(trial.finding.mutant));
            return Some(event);
        }
        let is_offering =
            matches!(event, Event::Started(_)) && self.is_worth_offering(&trial, runner);
        let offered = is_offering.then(|| runner.fingerprint()).flatten();
        match (
            offered,
            (harness.waypoints).fingerprint((self.class, trial.phase), runner),
        ) {
            (Some(offered), None) => {
                let offers = self.round.offers.entry(trial.phase).or_default();
                offers.push((trial, offered));
            }
            (Some(offered), Some(clean)) if offered == clean => self.settle(trial, true),
            (offered, _) => {
                let mismatch = offered.map(|_| trial.phase);
                self.candidate(trial.candidate).mismatches.extend(mismatch);
                self.round.trial = Some(trial);
            }
        }
        Some(event)
    }

    /// The answer depends on the mutant alone, so that a verdict cannot depend on the rest of its batch.
    fn is_worth_offering(&self, trial: &Trial, runner: &Runner) -> bool {
        let (baseline, Some(candidate)) = (&self.rules.baseline, &self.candidates[trial.candidate])
        else {
            return false;
        };
        let next = candidate.next_infection(trial.phase);
        let until = next.map_or(baseline.total_steps(), |it| baseline.steps_before(it));
        let [forked, now] = [self.round.phase, trial.phase].map(|it| baseline.steps_before(it));
        // The clean run has to get here too, perhaps for this mutant alone.
        let catching_up = now.saturating_sub(forked);
        until.saturating_sub(now) >= LEAST_STEPS_SAVED.max(catching_up / SHARERS)
            && trial.phase > self.round.phase
            && candidate.mismatches.len() < MOST_MISMATCHES
            && candidate
                .mismatches
                .last()
                .is_none_or(|&last| last < trial.phase)
            && (self.round.fork.as_ref()).is_some_and(|fork| runner.can_return_to(fork))
    }

    /// After a trial.
    fn return_to_fork(&mut self, runner: &mut Runner) {
        runner.hooks.undivert();
        let fork = self.round.fork.as_ref();
        if !fork.is_some_and(|fork| runner.return_to(fork)) {
            self.round = Round::default();
        } else if self.round.tripped.is_empty() {
            self.round.fork = None;
        }
    }
}

impl Round {
    fn is_over(&self) -> bool {
        self.due.is_empty() && self.watched.is_empty() && self.offers.is_empty()
    }
}

impl Work for Forking {
    fn advance(&mut self, harness: &mut Harness, catalogue: &Catalogue) -> Option<Report> {
        if let Some(report) = self.reports.pop() {
            return Some(report);
        }
        let event = if let Some(trial) = self.round.trial.take() {
            let event = self.advance_trial(trial, harness);
            if self.round.trial.is_none() {
                self.return_to_fork(&mut harness.runner);
            }
            event
        } else if let Some(trip) = self.round.tripped.pop() {
            self.start_trial(trip, harness, catalogue);
            None
        } else if !self.round.is_over() {
            self.advance_clean_run(harness, catalogue)
        } else if self.start_round(harness, catalogue) || !self.reports.is_empty() {
            None
        } else {
            return None;
        };
        Some(event.map_or(Report::Working, Report::passing_on))
    }
}

fn example_of(trip: Trip, operator: Operator, runner: &mut Runner) -> Option<Example> {
    let held = trip.held?;
    let [original, mut replacement] = held.map(|value| runner.describe(value));
    match operator {
        Operator::Attribute => {}
        Operator::Math => return Some(Example::Operands([original, replacement])),
        // A comparison may have been reduced to its sign.
        Operator::Boundary => return None,
        _ => return Some(Example::Value(replacement)),
    }
    if original == replacement && held[0] != held[1] {
        replacement.push_str(" (another object)");
    }
    Some(match trip.written {
        None => Example::Read {
            original,
            replacement,
        },
        Some(value) => Example::Write {
            value: runner.describe(value),
            original,
            replacement,
        },
    })
}
