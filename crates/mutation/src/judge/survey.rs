//! The clean run of a test class. It notes the phases in which each location is reached, and those in which each mutant
//! would infect the state.

use std::collections::BTreeMap;
use std::ops::Range;

use jarlab_runner::{Event, Outcome, Runner, TestKind, TestResult};
use rustc_hash::FxHashMap;

use super::baseline::{self, BaselineTest, Phase};
use super::harness::Harness;
use super::{JudgingTest, Report, Survey, Work};
use crate::{Catalogue, MutantId, MutantList};

/// Marks the key of a location's watch. Any other key is a mutant.
const LOCATION: u32 = 1 << 31;
/// More than this, and copying it at every fork costs more than collecting it.
const MOST_GARBAGE_BYTES: u32 = 2 << 20;
/// After so many checks in one phase, a mutant is taken to infect it. Most are dead before they get to so heavy
/// a test, and the others are watched again then.
const MOST_CHECKS: u64 = 5_000;

#[derive(Default)]
pub(super) struct Surveying {
    class: usize,
    /// By index, the tests that were over budget in an earlier try.
    curbed: FxHashMap<usize, JudgingTest>,
    survey: Survey,
    phase: Phase,
    /// The machine's steps at the start of the phase, and its heap after the last collection.
    steps: u64,
    live_bytes: u32,
    collects: bool,
    /// By key.
    tripped: BTreeMap<u32, Vec<Phase>>,
    reached_in_phase: Vec<u32>,
    has_new_runaway: bool,
}

impl Surveying {
    pub fn start(class: usize, harness: &mut Harness, list: &MutantList) -> Surveying {
        harness.waypoints.forget_class(class);
        harness.start(class);
        harness.runner.hooks.patience = Some(MOST_CHECKS);
        for location in 0..list.locations.len() as u32 {
            harness.watch_location(location, LOCATION | location);
        }
        let mut surveying = Surveying {
            class,
            ..Surveying::default()
        };
        surveying.survey.baseline.clock.push(0);
        surveying
    }

    /// A location's mutants are watched only once it has been reached.
    fn note_trips(&mut self, harness: &mut Harness, catalogue: &Catalogue) {
        for trip in harness.runner.hooks.take_trips() {
            let phases = self.tripped.entry(trip.key).or_default();
            if phases.last() == Some(&self.phase) {
                continue;
            }
            phases.push(self.phase);
            if trip.key & LOCATION != 0 {
                let location = trip.key & !LOCATION;
                self.reached_in_phase.push(location);
                for mutant in mutants_at(&catalogue.list, location) {
                    if !harness.watch_values(catalogue, MutantId(mutant), mutant)
                        && !harness.watch_effect(catalogue, MutantId(mutant), mutant)
                    {
                        self.tripped.entry(mutant).or_default().push(self.phase);
                    }
                }
            }
        }
    }

    fn move_to(&mut self, phase: Phase, harness: &mut Harness, list: &MutantList) {
        let (baseline, now) = (&mut self.survey.baseline, harness.runner.steps());
        let total = baseline.total_steps() + now.saturating_sub(self.steps);
        baseline.clock.resize(phase.0 as usize + 1, total);
        (self.phase, self.steps) = (phase, now);
        for location in self.reached_in_phase.drain(..) {
            let key = LOCATION | location;
            harness.unwatch(location, mutants_at(list, location));
            harness.unwatch(location, key..key + 1);
            harness.watch_location(location, key);
        }
    }

    fn start_test(&mut self, harness: &mut Harness) {
        let runner = &mut harness.runner;
        self.collects =
            runner.heap_bytes() > self.live_bytes + MOST_GARBAGE_BYTES.max(self.live_bytes / 2);
        let is_curbed = self.curbed.contains_key(&self.phase.test());
        baseline::prepare(runner, self.collects, is_curbed);
        if self.collects {
            self.live_bytes = runner.heap_bytes();
        }
        let (place, steps) = ((self.class, self.phase), self.survey.baseline.total_steps());
        // The baseline will be that of another run, which cuts the runaway short.
        if !self.has_new_runaway {
            (harness.waypoints).offer(place, steps, runner, Runner::footprint);
        }
    }

    fn end_test(&mut self, test: TestResult, harness: &mut Harness) {
        let index = self.survey.tests.len();
        let is_curbed = self.curbed.contains_key(&index);
        let judging = self.curbed.get(&index).cloned();
        let judging = judging.unwrap_or_else(|| JudgingTest::from(&test));
        if test.outcome == Outcome::OverBudget && !is_curbed {
            self.curbed.insert(index, judging.clone());
            self.has_new_runaway = true;
        }
        let is_program = harness.runner.suite.classes[self.class].kind == TestKind::Program;
        self.survey.baseline.tests.push(BaselineTest {
            id: test.id,
            passes: judging.outcome == Outcome::Passed,
            is_curbed,
            collects: std::mem::take(&mut self.collects),
            output: is_program.then_some(test.output),
        });
        self.survey.tests.push(judging);
        baseline::prepare(&mut harness.runner, false, false);
    }

    /// Reflection can tell a mutant that changes a declaration, though it is never reached. So can the initialisation
    /// of its class. Such a mutant infects no one phase.
    fn note_inspections(&mut self, harness: &Harness, catalogue: &Catalogue) {
        let list = &catalogue.list;
        for (name, is_inspected) in harness.runner.loaded_classes() {
            let name = name.replace('/', ".");
            let Ok(class) = list.classes.binary_search_by(|it| it.name.cmp(&name)) else {
                continue;
            };
            for mutant in list.classes[class].mutants.clone().map(MutantId) {
                if list.mutant(mutant).operator.changes_declarations()
                    && (is_inspected || catalogue.shows_once_loaded(mutant))
                {
                    self.tripped.entry(mutant.0).or_default();
                }
            }
        }
    }

    /// A hook in a rewritten method may have been lost, so it cannot tell that a mutant never infects the state.
    fn note_rewritings(&mut self, harness: &Harness, list: &MutantList) {
        self.survey.baseline.rewritten = harness.rewritten_locations();
        for &location in &self.survey.baseline.rewritten {
            for mutant in mutants_at(list, location) {
                self.tripped.entry(mutant).or_default();
            }
        }
    }

    fn finish(&mut self) -> Survey {
        let mut survey = std::mem::take(&mut self.survey);
        let mut sets = FxHashMap::default();
        for (key, phases) in std::mem::take(&mut self.tripped) {
            let set = *sets.entry(phases).or_insert_with_key(|phases| {
                survey.sets.push(phases.clone());
                survey.sets.len() as u32 - 1
            });
            match key & LOCATION {
                0 => survey.infections.push((MutantId(key), set)),
                _ => survey.reached.push((key & !LOCATION, set)),
            }
        }
        survey
    }
}

impl Work for Surveying {
    fn advance(&mut self, harness: &mut Harness, catalogue: &Catalogue) -> Option<Report> {
        let (event, list) = (harness.runner.advance()?, &catalogue.list);
        self.note_trips(harness, catalogue);
        if let Some(phase) = self.phase.after(&event) {
            self.move_to(phase, harness, list);
        }
        match event {
            Event::Started(test) => {
                self.start_test(harness);
                return Some(Report::Started(test));
            }
            Event::Ended(test) => self.end_test(*test, harness),
            // Cutting a test short can change what follows it, so the baseline is that of another run.
            Event::ClassEnded(_) if self.has_new_runaway && self.survey.baseline.can_kill() => {
                self.survey.footprint.add(&harness.runner.footprint());
                let earlier = std::mem::replace(self, Surveying::start(self.class, harness, list));
                self.curbed = earlier.curbed;
                self.survey.footprint = earlier.survey.footprint;
            }
            Event::ClassEnded(_) => {
                self.move_to(Phase(self.phase.0 + 1), harness, list);
                self.survey.baseline.slept_nanos = harness.runner.slept_nanos();
                self.survey.footprint.add(&harness.runner.footprint());
                self.note_inspections(harness, catalogue);
                self.note_rewritings(harness, list);
                return Some(Report::Surveyed(self.finish().into()));
            }
            event => return Some(Report::passing_on(event)),
        }
        Some(Report::Working)
    }
}

fn mutants_at(list: &MutantList, location: u32) -> Range<u32> {
    let first_of = |location| list.mutants.partition_point(|it| it.location < location) as u32;
    first_of(location)..first_of(location + 1)
}
