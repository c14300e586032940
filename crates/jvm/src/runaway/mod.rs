//! Tells a guest that is slow from one that will never end.
//!
//! Steps alone cannot: a real JVM takes between a few million and several thousand million of them in a second.
//! So a guest that has used up its steps can get [overtime](pace), and a loop that [cannot end](horizon) within
//! all of that is stopped at once.

mod builtins;
mod growth;
mod horizon;
mod pace;
mod recorder;
mod trace;

use crate::Vm;
use crate::flow::Stop;
use crate::memory::Ref;
use crate::run::{NANOS_PER_STEP, Thread, Wait};
use pace::{Overtime, PICOS_PER_NANO};
use recorder::Recorder;

/// Each check for an endless loop comes after this many times the steps of the one before.
const CHECK_FACTOR: u64 = 3;
const LEAST_STEPS_BETWEEN_CHECKS: u64 = 100_000;
/// A trace grows with the steps taken, so that checks stay a small part of the time and still find long loops.
const STEPS_PER_TRACED_VALUE: u64 = 20;
const TRACED_VALUES: (u64, u64) = (10_000, 1_000_000);
/// A check copies the heap, and WebAssembly never gives that memory back.
const MOST_COPIED_BYTES: u32 = 96 << 20;
/// The class of the library's own threads, which wake now and then to find that nothing is to do.
const HOUSEKEEPER: &str = "jdk/internal/misc/InnocuousThread";

/// What a guest may spend. It is stopped once it is past both its steps and its overtime, or is sure to get there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub steps: u64,
    /// How long HotSpot would at least take over the further steps, together with all the time spent asleep.
    pub overtime_nanos: u64,
    /// The steps before the first check for an endless loop.
    pub unchecked_steps: u64,
}

impl Allowance {
    /// With no overtime and no check.
    pub const fn of_steps(steps: u64) -> Allowance {
        Allowance {
            steps,
            overtime_nanos: 0,
            unchecked_steps: u64::MAX,
        }
    }

    pub fn less(self, spent_steps: u64) -> Allowance {
        Allowance {
            steps: self.steps.saturating_sub(spent_steps),
            unchecked_steps: self.unchecked_steps.saturating_sub(spent_steps),
            ..self
        }
    }
}

/// How much of an allowance is spent.
#[derive(Clone)]
pub(crate) struct Budget {
    allowance: Allowance,
    first_step: u64,
    slept_before: u64,
    overtime: Overtime,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            allowance: Allowance::of_steps(u64::MAX),
            first_step: 0,
            slept_before: 0,
            overtime: Overtime::default(),
        }
    }
}

impl Vm {
    /// From now, the guest may take this many steps before a [`Stop::OverBudget`].
    pub fn set_budget(&mut self, steps: u64) {
        self.allow(Allowance::of_steps(steps));
    }

    /// From now, in place of any budget.
    pub fn allow(&mut self, allowance: Allowance) {
        self.state.budget = Budget {
            allowance,
            first_step: self.steps(),
            slept_before: self.slept_nanos(),
            overtime: Overtime::default(),
        };
    }

    /// The time in which all threads waited.
    pub fn slept_nanos(&self) -> u64 {
        self.state.clock.skipped_nanos
    }

    /// Between two turns. A second call at the same step changes nothing.
    pub(crate) fn check_budget(&mut self) -> Result<(), Stop> {
        let spent = self.steps() - self.state.budget.first_step;
        let budget = &mut self.state.budget;
        if let Some(further) = spent.checked_sub(budget.allowance.steps) {
            budget.overtime.advance(further);
            if self.overtime_left() == 0 {
                return Err(Stop::OverBudget);
            }
        }
        let allowance = &mut self.state.budget.allowance;
        if spent >= allowance.unchecked_steps {
            allowance.unchecked_steps = (spent * CHECK_FACTOR).max(LEAST_STEPS_BETWEEN_CHECKS);
            if self.is_endless(spent) {
                return Err(Stop::Endless);
            }
        }
        Ok(())
    }

    /// How much of its overtime the guest has spent.
    pub fn overtime_nanos(&self) -> u64 {
        let slept = self.slept_nanos() - self.state.budget.slept_before;
        slept.saturating_add(self.state.budget.overtime.nanos())
    }

    fn overtime_left(&self) -> u64 {
        let allowed = self.state.budget.allowance.overtime_nanos;
        allowed.saturating_sub(self.overtime_nanos())
    }

    /// Runs ahead to trace the loop and then rolls back, so neither the guest nor the host can tell.
    fn is_endless(&mut self, spent: u64) -> bool {
        if self.heap_bytes() > MOST_COPIED_BYTES {
            return false;
        }
        let steps = self.state.budget.allowance.steps.saturating_sub(spent);
        let nanos = self.overtime_left();
        let values = (spent / STEPS_PER_TRACED_VALUE).clamp(TRACED_VALUES.0, TRACED_VALUES.1);

        let (checkpoint, reply) = (self.checkpoint(), self.host_reply.clone());
        let counters = std::mem::take(&mut self.counters);
        self.hooks.ignores_watches = true;
        let trace = Recorder::record(self, values as usize);
        let is_alone = self.is_alone_for(nanos.max(steps.saturating_mul(NANOS_PER_STEP)));
        self.roll_back(&checkpoint);
        self.hooks.ignores_watches = false;
        (self.counters, self.host_reply) = (counters, reply);

        let ahead = trace.filter(|_| is_alone).and_then(|it| horizon::of(&it));
        ahead.is_some_and(|it| it.steps >= steps && it.picos / PICOS_PER_NANO >= nanos)
    }

    /// Whether no other thread will run for so long, which could end the running one's loop.
    fn is_alone_for(&self, nanos: u64) -> bool {
        let until = self.state.clock.nanos().saturating_add(nanos);
        let is_housekeeper = |it: Ref| &*self.classes.of(&self.arena, it).name == HOUSEKEEPER;
        let stays_asleep = |it: &Thread| {
            it.wait.is_some_and(|wait| wait != Wait::Turn)
                && (it.wake_at.is_none_or(|time| time >= until) || is_housekeeper(it.object))
        };
        self.state.threads.others.iter().all(stays_asleep)
    }
}
