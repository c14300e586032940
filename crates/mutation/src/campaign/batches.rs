//! Queues each mutant for its visits, and chooses the next batch for a worker.

use super::Campaign;
use super::queue::{Queue, Turn};
use super::routes::Visit;
use super::tasks::{Assignment, Purpose};
use crate::MutantId;
use crate::judge::Phase;

/// A batch is worth about this many times the clean run that it needs, or this many steps if that is more.
const CLEAN_RUNS_PER_BATCH: u64 = 4;
const LEAST_BATCH_STEPS: u64 = 20_000_000;
/// About a second.
const HEAVY_STEPS: u64 = 100_000_000;
/// What a fork and a failure cost, whatever the test.
const STEPS_PER_TRIAL: u64 = 100_000;
/// Most fresh mutants die in one of their first tests, and one in this many runs through them all.
const FRESH_DIVISOR: u64 = 8;
/// A worker leaves a class that takes this long to get to its first test to those that have run it, while it has other work.
const SLOW_START_STEPS: u64 = 10_000_000;

impl Campaign {
    fn is_heavy(&self, class: u32) -> bool {
        self.surveys[class as usize].baseline.total_steps() > HEAVY_STEPS
    }

    /// Does nothing until there is a queue, which then takes in all the mutants that have visits left.
    ///
    /// A mutant that outlives its first visit mostly outlives them all. So it waits for all those at once, and each class
    /// gets its mutants together, on any worker. Only a visit that is long for this one mutant waits for those before it.
    pub(super) fn enqueue(&mut self, mutant: MutantId) {
        let (Some(next), Some(_)) = (self.next_visit(mutant), &self.queue) else {
            return;
        };
        let was_postponed = self.postponed.remove(&(mutant, next.class));
        let (position, ahead) = (self.position(mutant), self.visits_ahead(mutant));
        let is_short = |&&it: &&Visit| position.visited > 0 && self.routes.steps(it) <= HEAVY_STEPS;
        let count = 1 + ahead.iter().skip(1).take_while(is_short).count();
        let old = position.queued.saturating_sub(position.visited) as usize;
        let again = ahead.iter().take(usize::from(was_postponed && old > 0));
        let new = again.chain(ahead.iter().take(count).skip(old));
        let turns = new.map(|&Visit { class, .. }| Turn {
            is_later_visit: position.visited > 0 || self.is_heavy(class),
            rank: self.routes.ranks[class as usize],
            class,
        });
        let (turns, queued) = (Vec::from_iter(turns), position.visited + count as u32);
        self.positions[mutant.0 as usize].queued = queued;
        if let Some(queue) = &mut self.queue {
            for turn in turns {
                queue.waiting.entry(turn).or_default().push(mutant);
            }
        }
    }

    /// The mutant makes that visit again when it gets there, unless it has been killed by then.
    pub(super) fn postpone(&mut self, mutant: MutantId, class: u32) {
        self.postponed.insert((mutant, class));
        self.enqueue(mutant);
    }

    /// False once the finding of that visit is known or on its way, or that of an earlier one ends the route.
    fn needs_visit(&self, mutant: MutantId, class: u32) -> bool {
        for visit in self.visits_ahead(mutant) {
            let known = self.known_finding(mutant, visit.class);
            if visit.class == class {
                let mut tasks = self.seats.values().chain(&self.backlog);
                let has_it = |it: &Assignment| {
                    it.class == class as usize
                        && it.purpose == Purpose::Visit
                        && it.mutants.contains(&mutant)
                };
                return known.is_none() && !tasks.any(has_it);
            }
            if !self.settings.matrix && known.is_some_and(|it| !it.kills.is_empty()) {
                break;
            }
        }
        false
    }

    /// A heavy class waits for all the waves, so that its clean run is not repeated for each.
    fn next_wave(&mut self) -> Option<Vec<MutantId>> {
        let next = self.queue.as_ref()?.waiting.keys().next();
        let is_due = next.is_none_or(|turn| self.is_heavy(turn.class));
        let queue = self.queue.as_mut()?;
        (is_due && queue.has_outsiders()).then(|| queue.next_wave())
    }

    fn next_turn(&self, seat: usize) -> Option<Turn> {
        let mut turns = self.queue.as_ref()?.waiting.keys().copied().peekable();
        let first = *turns.peek()?;
        let starts_quickly = |&Turn { class, .. }: &Turn| {
            self.surveys[class as usize].baseline.steps_before(Phase(1)) < SLOW_START_STEPS
                || self.has_run.contains(&(seat, class as usize))
        };
        let mut alike = turns.take_while(|it| it.is_later_visit == first.is_later_visit);
        let has_waves_left = self.queue.as_ref()?.has_outsiders();
        let can_go_first =
            |it: &Turn| starts_quickly(it) && !(has_waves_left && self.is_heavy(it.class));
        Some(alike.find(can_go_first).unwrap_or(first))
    }

    pub(super) fn next_batch(&mut self, seat: usize) -> Option<Assignment> {
        let urgent = self.next_urgent_batch();
        if self.has_urgent_work() {
            return urgent;
        }
        self.take_head_start();
        if self.queue.is_none() && (self.is_surveyed() || self.head_start.is_some()) {
            let mut mutants = self.results.mutants();
            mutants.retain(|&mutant| self.next_visit(mutant).is_some());
            self.queue = Some(Queue::new(&self.plan.list, mutants));
        }
        let (turn, waiting) = loop {
            while let Some(wave) = self.next_wave() {
                wave.into_iter().for_each(|it| self.enqueue(it));
            }
            let turn = self.next_turn(seat)?;
            let mut waiting = self.queue.as_mut()?.waiting.remove(&turn)?;
            waiting.retain(|&it| self.needs_visit(it, turn.class));
            if !waiting.is_empty() {
                break (turn, waiting);
            }
        };
        let mut batch = Assignment::new(turn.class as usize, Purpose::Visit, waiting);
        let rest = self.cut_to_size(&mut batch, turn.is_later_visit);
        if !rest.is_empty() {
            self.queue.as_mut()?.waiting.insert(turn, rest);
        }
        Some(batch)
    }

    /// Gives the mutants that the batch has no room for.
    pub(super) fn cut_to_size(
        &self,
        batch: &mut Assignment,
        is_later_visit: bool,
    ) -> Vec<MutantId> {
        let (class, purpose) = (batch.class, batch.purpose);
        let phases_of = |mutant| self.phases_for(purpose, class, mutant);
        // Neighbours share forks, and the clean run ends with the last of them.
        (batch.mutants).sort_by_cached_key(|&it| (phases_of(it).first().copied(), it));

        let baseline = &self.surveys[class].baseline;
        let (mut filled, mut room) = (0, LEAST_BATCH_STEPS);
        let fits = |&&mutant: &&MutantId| {
            let (has_room, phases) = (filled < room, phases_of(mutant));
            // A framework's start takes most of the time before the first test, and few mutants come before its end.
            let own = phases.iter().filter(|&&it| it != Phase(0));
            let own_steps: u64 = own.map(|&it| baseline.steps_in(it)).sum();
            // The clean run does all that lies before the mutant's last infection, but for the infected phases.
            let end = phases.last().map(|it| Phase(it.0 + 1));
            let shared_steps = end.map_or(0, |end| baseline.steps_before(end) - own_steps);
            room = room.max(CLEAN_RUNS_PER_BATCH * shared_steps);
            let operator = self.plan.list.mutant(mutant).operator;
            filled += STEPS_PER_TRIAL
                + match own_steps {
                    _ if !self.settings.shortcuts => baseline.total_steps(),
                    _ if operator.needs_class_files() => baseline.total_steps(),
                    steps if is_later_visit || self.settings.matrix => steps,
                    steps => steps / FRESH_DIVISOR.min(phases.len() as u64).max(1),
                };
            has_room
        };
        let count = batch.mutants.iter().take_while(fits).count();
        batch.mutants.split_off(count)
    }
}
