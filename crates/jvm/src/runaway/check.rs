//! Looks at the loop that the guest is in, and stops it or moves it on.

use std::ops::Range;

use super::LEAST_STEPS_BETWEEN_CHECKS;
use super::horizon::{self, Horizon};
use super::recorder::Recorder;
use super::trace::{Cost, Word};
use crate::Vm;
use crate::flow::Stop;
use crate::run::{HURRIED_NANOS_PER_STEP, PICOS_PER_NANO};

/// A trace grows with the steps taken, so that checks stay a small part of the time and still find long loops.
const STEPS_PER_TRACED_VALUE: u64 = 20;
const TRACED_VALUES: (u64, u64) = (10_000, 1_000_000);
/// Fewer are run sooner than they are checked. More could overflow the count.
const SKIPPED_STEPS: Range<u64> = 2_000_000..1 << 44;
/// A guest without overtime may meet timer after timer, and has this share of its steps between two checks.
const STEPS_PER_UNCHECKED_STEP: u64 = 16;

enum Intervention {
    Stop,
    /// The loop only counts, as one does whose index has to wrap around. It goes to its last sure round.
    Skip(Cost, Vec<(Word, u32)>),
    /// The loop lasts until another thread wakes, such as that of a test's own time limit. The clock goes there, as it
    /// would on a busy processor.
    Wait(u64),
}

impl Vm {
    /// Runs ahead to trace the loop. Unless it can skip it then rolls back, so that neither guest nor host can tell.
    pub(super) fn check_loop(&mut self) -> Result<(), Stop> {
        if !self.can_run_ahead() {
            return Ok(());
        }
        let values =
            (self.spent_steps() / STEPS_PER_TRACED_VALUE).clamp(TRACED_VALUES.0, TRACED_VALUES.1);
        let explore = |vm: &mut Vm| {
            let trace = Recorder::record(vm, values as usize)?;
            vm.remedy(horizon::of(&trace)?)
        };
        let remedy = self.run_ahead(explore, |it| matches!(it, Some(Intervention::Skip(..))));
        match remedy {
            None => return Ok(()),
            Some(Intervention::Stop) => return Err(Stop::Endless),
            Some(Intervention::Skip(cost, outcome)) => self.skip(cost, outcome),
            Some(Intervention::Wait(until)) => {
                let clock = &mut self.state.clock;
                clock.sleep(until.saturating_sub(clock.nanos()));
            }
        }
        let (spent, budget) = (self.spent_steps(), &mut self.state.budget);
        let share = u64::from(!budget.has_overtime()) * spent / STEPS_PER_UNCHECKED_STEP;
        budget.next_check = spent + share.max(LEAST_STEPS_BETWEEN_CHECKS);
        Ok(())
    }

    fn remedy(&self, Horizon { cost, outcome }: Horizon) -> Option<Intervention> {
        let (budget, waking) = (&self.state.budget, self.next_waking()?);
        let steps_left = budget.allowance.steps.saturating_sub(self.spent_steps());
        let (nanos, nanos_left) = (cost.picos / PICOS_PER_NANO, self.overtime_left());
        let nanos_alone = waking.saturating_sub(self.state.clock.nanos());
        if cost.steps >= steps_left
            && nanos >= nanos_left
            && nanos_alone >= nanos_left.max(steps_left.saturating_mul(HURRIED_NANOS_PER_STEP))
        {
            return Some(Intervention::Stop);
        }
        if nanos >= nanos_alone {
            return (waking < u64::MAX).then_some(Intervention::Wait(waking));
        }
        // Without overtime no time is left, so no probe misses a round.
        let is_worth_it = SKIPPED_STEPS.contains(&cost.steps) && nanos < nanos_left;
        Some(Intervention::Skip(cost, outcome.filter(|_| is_worth_it)?))
    }

    /// The rounds use up overtime, but none of the allowed steps.
    fn skip(&mut self, cost: Cost, outcome: Vec<(Word, u32)>) {
        for (word, value) in outcome {
            match word {
                Word::Register(index) => {
                    self.state.threads.running.registers[index as usize] = value
                }
                Word::Memory(index) => self.arena.write(4 * index, value),
            }
        }
        self.state
            .clock
            .skip_steps(cost.steps, cost.picos / PICOS_PER_NANO);
        self.state.budget.first_step += cost.steps;
        self.state.budget.overtime.add(cost.picos);
    }

    /// When another thread will run next, which could end the running one's loop. `None` if one can run now.
    fn next_waking(&self) -> Option<u64> {
        let is_alone = self.state.threads.ready_count() == 0;
        is_alone.then(|| self.next_timer().unwrap_or(u64::MAX))
    }
}
