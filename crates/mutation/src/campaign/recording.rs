//! Moves each mutant along its route, and turns its findings into its result.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::meter::STEPS_PER_VISIT;
use super::reuse::add_known;
use super::routes::Visit;
use super::{Campaign, KnownFinding};
use crate::judge::{Finding, Killer};
use crate::{Example, Kill, MutantId, MutantResult, Survival, TestKey};

/// How far a mutant has come on its route, and what would explain its survival so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Position {
    pub visited: u32,
    /// The visits before this one have been queued, or need no worker.
    pub queued: u32,
    /// Whether one of the classes that it has visited killed it.
    pub is_killed: bool,
    /// One of those classes could not judge it: it needed something unsupported, or workers broke down on it.
    has_gap: bool,
    infected_in: Option<TestKey>,
    example: Option<Box<Example>>,
    /// The estimated cost of the rest of its route.
    steps_ahead: u64,
}

impl Campaign {
    pub(super) fn position(&self, mutant: MutantId) -> &Position {
        &self.positions[mutant.0 as usize]
    }

    /// The visits that the mutant has yet to make, unless one of them kills it.
    pub(super) fn visits_ahead(&self, mutant: MutantId) -> &[Visit] {
        let position = self.position(mutant);
        match self.settings.matrix || !position.is_killed {
            true => &self.routes.of(mutant)[position.visited as usize..],
            false => &[],
        }
    }

    pub(super) fn next_visit(&self, mutant: MutantId) -> Option<Visit> {
        self.visits_ahead(mutant).first().copied()
    }

    fn cost_of(&self, visit: Visit) -> u64 {
        STEPS_PER_VISIT + self.routes.steps(visit)
    }

    /// Puts a mutant at the start of its route.
    pub(super) fn set_out(&mut self, mutant: MutantId) {
        let route = self.routes.of(mutant).iter();
        let steps = route.map(|&visit| self.cost_of(visit)).sum();
        self.positions[mutant.0 as usize].steps_ahead = steps;
        self.meter.add_route(steps);
        self.move_on(mutant);
    }

    /// A finding from ahead on the route waits until the mutant gets there.
    pub(super) fn add_finding(&mut self, class: usize, finding: Finding) {
        let mutant = finding.mutant;
        self.put_aside(class, &finding);
        match self.next_visit(mutant) {
            Some(visit) if visit.class as usize == class => {
                self.end_visit(class, finding);
                self.move_on(mutant);
            }
            Some(_) => {
                let known = self.as_known(class, finding);
                add_known(&mut self.known, class, known);
                self.show_known_kill(mutant);
            }
            None => {}
        }
    }

    pub(super) fn as_known(&self, class: usize, finding: Finding) -> KnownFinding {
        KnownFinding {
            premise: self.premise(class, finding.mutant),
            matrix: self.settings.matrix,
            finding,
        }
    }

    /// Takes the mutant past the visits whose findings are known. Then queues it for the next, or gives it its verdict.
    fn move_on(&mut self, mutant: MutantId) {
        while let Some((class, finding)) = self.take_known_finding(mutant) {
            self.end_visit(class, finding);
        }
        if self.next_visit(mutant).is_some() {
            self.show_known_kill(mutant);
            return self.enqueue(mutant);
        }
        if self.head_start.is_some() {
            return self.show_known_kill(mutant);
        }
        self.unfinished -= 1;
        self.results.has_judged_all = self.unfinished == 0;
        let position = &mut self.positions[mutant.0 as usize];
        let example = position.example.take().map(|it| *it);
        if position.is_killed {
            return;
        }
        let survival = match position.infected_in {
            _ if position.has_gap => Survival::NotJudged,
            Some(test) => Survival::Unnoticed { test, example },
            None if self.results.is_covered(mutant) => Survival::SameValues,
            None => Survival::NeverReached,
        };
        *self.results.state_mut(mutant) = MutantResult {
            survival: Some(survival),
            ..MutantResult::default()
        };
    }

    pub(super) fn kill_of(&mut self, class: usize, (killer, timed_out): &(Killer, bool)) -> Kill {
        let test = match killer {
            Killer::Test(index) => self.tests.by_class[class][*index as usize],
            Killer::Fixture(fixture) => self.tests.key(&fixture.id).unwrap_or_else(|| {
                let tests = Arc::make_mut(&mut self.results.tests);
                self.tests.add(fixture, tests)
            }),
        };
        let timed_out = *timed_out;
        Kill { test, timed_out }
    }

    /// `finding` is that of the mutant's next visit.
    fn end_visit(&mut self, class: usize, finding: Finding) {
        let mutant = finding.mutant;
        let steps = self.next_visit(mutant).map_or(0, |it| self.cost_of(it));
        let wanted = if self.settings.matrix { usize::MAX } else { 1 };
        let kills = finding.kills.iter().take(wanted);
        let mut kills = Vec::from_iter(kills.map(|it| self.kill_of(class, it)));
        let position = &mut self.positions[mutant.0 as usize];
        if !kills.is_empty() {
            let result = self.results.state_mut(mutant);
            if !std::mem::replace(&mut position.is_killed, true) {
                (result.kills, result.failure) = (Vec::new(), finding.failure);
            }
            // A member of two suites counts once.
            let earlier: FxHashSet<_> = result.kills.iter().map(|kill| kill.test).collect();
            kills.retain(|kill| !earlier.contains(&kill.test));
            result.kills.extend(kills);
        }
        let tests = &self.tests.by_class[class];
        let infected_in = finding.infected_in.map(|it| tests[it as usize]);
        position.infected_in = position.infected_in.or(infected_in);
        position.example = position.example.take().or(finding.example.map(Box::new));
        position.has_gap |= finding.has_gap;

        let is_fatal = position.is_killed && !self.settings.matrix;
        position.steps_ahead -= steps;
        (self.meter).end_visit(position.visited == 0, steps, position.steps_ahead, is_fatal);
        position.visited += 1;
    }
}
