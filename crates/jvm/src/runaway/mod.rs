//! Tells a guest that is slow from one that will never end.
//!
//! Steps alone cannot: a real JVM takes between a few million and several thousand million of them in a second.
//! So a guest that has used up its steps can get [overtime](pace), and a loop that [cannot end](horizon) within
//! all of that is stopped at once. For one that only [waits for the clock](waiting), the clock hurries.

mod ahead;
mod builtins;
mod check;
mod growth;
mod horizon;
mod pace;
mod recorder;
mod trace;
mod waiting;

use crate::Vm;
use crate::flow::Stop;
use crate::natives::PROCESSORS;
use pace::Overtime;
pub(crate) use waiting::ClockUse;

/// Each check for an endless loop comes after this many times the steps of the one before.
const CHECK_FACTOR: u64 = 3;
const LEAST_STEPS_BETWEEN_CHECKS: u64 = 100_000;

/// What a guest may spend. It is stopped once it is past both its steps and its overtime, or is sure to get there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub steps: u64,
    /// How long HotSpot would at least take from the first check on, together with all the time spent asleep.
    /// A guest that has some is treated as HotSpot would treat it: it may
    /// skip turns of a loop, which no probe or watch sees.
    pub overtime_nanos: u64,
    /// The steps before the first check for an endless loop.
    pub unchecked_steps: u64,
}

impl Allowance {
    /// An allowance with no overtime, and no check unless a timer is pending.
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
    /// When the next check is due, in steps spent.
    next_check: u64,
    overtime: Overtime,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Allowance::of_steps(u64::MAX), 0, 0)
    }
}

impl Budget {
    fn new(allowance: Allowance, first_step: u64, slept_before: u64) -> Budget {
        Budget {
            allowance,
            first_step,
            slept_before,
            next_check: allowance.unchecked_steps,
            overtime: Overtime::default(),
        }
    }

    pub fn has_overtime(&self) -> bool {
        self.allowance.overtime_nanos > 0
    }
}

impl Vm {
    /// From now, the guest may take this many steps before a [`Stop::OverBudget`].
    pub fn set_budget(&mut self, steps: u64) {
        self.allow(Allowance::of_steps(steps));
    }

    /// Applies the allowance from now, in place of any budget.
    pub fn allow(&mut self, allowance: Allowance) {
        self.state.budget = Budget::new(allowance, self.steps(), self.slept_nanos());
        self.state.clock.set_pace(None);
    }

    /// The time in which all threads waited.
    pub fn slept_nanos(&self) -> u64 {
        self.state.clock.slept_nanos
    }

    /// Between two turns. A second call at the same step changes nothing.
    pub(crate) fn check_budget(&mut self) -> Result<(), Stop> {
        let spent = self.spent_steps();
        self.pace_by_prices(spent);
        if spent >= self.state.budget.allowance.steps && self.overtime_left() == 0 {
            return Err(Stop::OverBudget);
        }
        if spent >= self.state.budget.next_check || self.is_last_chance_for_timer(spent) {
            self.state.budget.next_check = (spent * CHECK_FACTOR).max(LEAST_STEPS_BETWEEN_CHECKS);
            self.check_loop()?;
        }
        self.check_waiting()
    }

    /// A budget that ends before its first check has one halfway, or a test's own time limit would never come first.
    fn is_last_chance_for_timer(&self, spent: u64) -> bool {
        let Budget {
            allowance,
            next_check,
            ..
        } = &self.state.budget;
        *next_check == allowance.unchecked_steps
            && (allowance.steps / 2..allowance.steps).contains(&spent)
            && *next_check >= allowance.steps
            && self.next_timer().is_some()
    }

    /// Samples cost time, so a guest without overtime has them only once a timer could end its work.
    fn pace_by_prices(&mut self, spent: u64) {
        let budget = &self.state.budget;
        let Some(checked) = spent.checked_sub(budget.allowance.unchecked_steps) else {
            return;
        };
        if budget.has_overtime() || budget.overtime.has_begun() || self.next_timer().is_some() {
            let overtime = &mut self.state.budget.overtime;
            overtime.advance(checked);
            let at_once = (self.state.threads.ready_count() as u64 + 1).min(PROCESSORS as u64);
            let pace = overtime.picos_per_step.map(|it| it.div_ceil(at_once));
            self.state.clock.set_pace(pace);
        }
    }

    /// Only overtime lets a guest go on from there.
    pub(crate) fn is_past_its_steps(&self) -> bool {
        self.state.budget.has_overtime() && self.spent_steps() >= self.state.budget.allowance.steps
    }

    fn spent_steps(&self) -> u64 {
        self.steps() - self.state.budget.first_step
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
}
