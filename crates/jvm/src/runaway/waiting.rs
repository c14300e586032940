//! Tells a guest that waits for the clock from one that works against it.
//!
//! The clock is slow enough for any time limit, which makes a second of spinning cost thousands of millions of steps.
//! Neither a reading of the clock nor a timer shows which of the two a guest does, so the machine tries it out: it runs
//! ahead with a racing clock, and rolls back. If the test passed that way, the clock hurries.

use crate::Vm;
use crate::flow::Stop;
use crate::run::{HURRIED_NANOS_PER_READING, Wait};

/// A reading of the clock takes the host as long as many steps.
const STEPS_PER_READING: u64 = 100;
const STEPS_BEFORE_FIRST_RACE: u64 = 4_000_000;
/// Each race comes after this many times the steps of the one before, and takes that share of them.
const RACE_FACTOR: u64 = 4;
const RACE_STEPS: (u64, u64) = (1_000_000, 16_000_000);
/// Past the most of those, races still grow, so that one outlasts whatever a test does after its wait.
const STEPS_PER_STEP_OF_A_LONG_RACE: u64 = 16;
const TIMERS_PER_RACE: u64 = 8;
/// A heap that is too large for other checks is still copied for a race, once that costs little beside the steps.
const MOST_COPIED_BYTES: u64 = 512 << 20;
/// A test framework takes fewer.
const LEAST_READINGS: u64 = 16;
/// In the first half of a race, a reading comes to take a minute.
const DOUBLINGS: u64 = 26;
/// Work that the clock ends in a failure may have met its own deadline, or may fail whenever it ends.
/// It is taken for the second after so many races.
const FAILURES_BEFORE_HURRY: u32 = 4;
/// And only after so many real steps, since readings alone add up fast. A mutant need only have outrun the original.
const STEPS_BEFORE_HURRY_TO_FAILURE: u64 = 256_000_000;

/// What the guest has had to do with the clock since its last call to the host.
#[derive(Clone, Default)]
pub(crate) struct ClockUse {
    first_step: u64,
    readings: u64,
    /// The steps and the readings at the last race.
    last_race: (u64, u64),
    failures: u32,
    /// While a race is on.
    racing_nanos_per_reading: Option<u64>,
}

/// How a race moves the clock on, beside its readings.
#[derive(Clone, Copy, PartialEq)]
enum Race {
    /// Every sleep ends at once.
    Sleeps,
    /// The next timer fires now and then, with room between two for the test to end before its own time limit.
    Timers,
}

enum Ending {
    /// The test passed at this time.
    Passed(u64),
    /// The test failed at this time, and with all its work over.
    Failed(u64),
    Open,
}

impl Vm {
    /// Lets the time pass that a look at the clock takes.
    pub(crate) fn charge_reading(&mut self) {
        let (clock, usage) = (&mut self.state.clock, &mut self.state.clock_use);
        usage.readings += 1;
        let racing = usage.racing_nanos_per_reading;
        clock.skip(racing.unwrap_or(clock.nanos_per_reading()));
    }

    pub(crate) fn forget_clock_use(&mut self) {
        self.state.clock.hurry_until(0);
        self.state.clock_use = ClockUse {
            first_step: self.steps(),
            ..ClockUse::default()
        };
    }

    /// Between two turns. A second call at the same step changes nothing.
    pub(super) fn check_waiting(&mut self) -> Result<(), Stop> {
        let usage = &self.state.clock_use;
        let steps = self.steps() - usage.first_step;
        let effort = steps + usage.readings * STEPS_PER_READING;
        if effort < STEPS_BEFORE_FIRST_RACE.max(usage.last_race.0 * RACE_FACTOR)
            || usage.racing_nanos_per_reading.is_some()
            || self.options.passing_calls.is_empty()
            || !self.can_run_ahead() && u64::from(self.heap_bytes()) > effort.min(MOST_COPIED_BYTES)
        {
            return Ok(());
        }
        let polls = usage.readings - usage.last_race.1 >= LEAST_READINGS;
        let race = match polls || self.state.threads.first_waiter(Wait::Sleep).is_some() {
            true => Some(Race::Sleeps),
            false => self.next_timer().map(|_| Race::Timers),
        };
        let Some(race) = race else {
            return Ok(());
        };
        let length = (steps / RACE_FACTOR).clamp(RACE_STEPS.0, RACE_STEPS.1);
        let length = length.max(steps / STEPS_PER_STEP_OF_A_LONG_RACE);
        let ending = self.run_ahead(|vm| vm.race(race, length), |_| false)?;
        let is_overdue = steps >= STEPS_BEFORE_HURRY_TO_FAILURE || self.is_past_its_steps();
        let usage = &mut self.state.clock_use;
        usage.last_race = (effort, usage.readings);
        usage.failures = match ending {
            Ending::Failed(_) if race == Race::Sleeps => usage.failures + 1,
            _ => 0,
        };
        self.state.clock.hurry_until(match ending {
            Ending::Passed(time) => time,
            Ending::Failed(time) if is_overdue && usage.failures >= FAILURES_BEFORE_HURRY => time,
            _ => 0,
        });
        Ok(())
    }

    /// Fails if the race needs a pack. Which of those the host has supplied must not change the ending.
    fn race(&mut self, race: Race, length: u64) -> Result<Ending, Stop> {
        self.set_budget(u64::MAX);
        self.state.clock.hurry_until(u64::MAX);
        let (start, mut next_jump) = (self.steps(), self.steps());
        while self.steps() - start < length {
            let doublings = (2 * DOUBLINGS * (self.steps() - start) / length).min(DOUBLINGS);
            self.state.clock_use.racing_nanos_per_reading =
                Some(HURRIED_NANOS_PER_READING << doublings);
            let threads = &self.state.threads;
            let sleeper = threads.first_waiter(Wait::Sleep);
            if let Some(time) = sleeper.and_then(|id| threads.get(id)?.wake_at) {
                self.state.clock.skip_to(time);
            }
            if race == Race::Timers && self.steps() >= next_jump {
                next_jump = self.steps() + length / TIMERS_PER_RACE;
                let time = self.next_timer().unwrap_or(0);
                self.state.clock.skip_to(time);
            }
            let stop = self.run(1);
            let now = self.state.clock.nanos();
            let is_passing = |word: &String| self.options.passing_calls.contains(word);
            return match stop {
                Stop::Paused => continue,
                Stop::NeedsPack(_) => Err(stop),
                Stop::HostCall(call) if call.first().is_some_and(is_passing) => {
                    Ok(Ending::Passed(now))
                }
                _ if self.state.threads.ready_count() == 0 => Ok(Ending::Failed(now)),
                _ => Ok(Ending::Open),
            };
        }
        Ok(Ending::Open)
    }
}
