//! Time, as a count of steps. A step is a call, a turn of a loop, a throw, or 256 bytes allocated or copied.

/// More than HotSpot takes, so that a test that meets its time limit there meets it here.
pub const STEPS_PER_MILLISECOND: u64 = 10_000_000;

pub(crate) const PICOS_PER_NANO: u64 = 1_000;
const PICOS_PER_STEP: u64 = 1_000_000 * PICOS_PER_NANO / STEPS_PER_MILLISECOND;
const NANOS_PER_READING: u64 = 15;

/// The clock's pace for a guest that only waits for the clock.
pub(crate) const HURRIED_NANOS_PER_STEP: u64 = 10;
pub(crate) const HURRIED_NANOS_PER_READING: u64 = 1_000;

/// How long a thread runs at most before the next has its turn.
pub(super) const QUANTUM: i32 = 20_000;

pub(crate) const BYTES_PER_STEP: u64 = 256;

#[inline(always)]
pub(crate) fn steps_for_bytes(bytes: u64) -> i32 {
    (bytes / BYTES_PER_STEP) as i32
}

#[derive(Clone, Default)]
pub(crate) struct Clock {
    /// Steps left of this quantum. It can fall below zero.
    pub fuel: i32,
    /// Set only where the guest itself takes a step. Where the machine stops to link or to allocate depends on
    /// its caches, so a thread must not lose its turn there.
    pub turn_is_over: bool,
    /// The step at which the fuel is used up.
    quantum_end: u64,
    /// Time that passed without steps.
    pub skipped_nanos: u64,
    /// The part of that in which all threads waited.
    pub slept_nanos: u64,
    /// What a step takes, if not the usual time.
    picos_per_step: Option<u64>,
    /// 0 unless the clock hurries.
    hurry_end: u64,
    /// The step at which the pace was set, and the time that the steps before it took.
    paced_since: (u64, u64),
}

impl Clock {
    pub fn steps(&self) -> u64 {
        self.quantum_end.wrapping_add_signed(-i64::from(self.fuel))
    }

    pub fn nanos(&self) -> u64 {
        self.nanos_in_steps().saturating_add(self.skipped_nanos)
    }

    fn nanos_in_steps(&self) -> u64 {
        let (step, nanos) = self.paced_since;
        let pace = match self.hurry_end {
            0 => self.picos_per_step.unwrap_or(PICOS_PER_STEP),
            _ => HURRIED_NANOS_PER_STEP * PICOS_PER_NANO,
        };
        nanos + (self.steps() - step).saturating_mul(pace) / PICOS_PER_NANO
    }

    pub fn set_pace(&mut self, picos_per_step: Option<u64>) {
        if picos_per_step != self.picos_per_step {
            self.paced_since = (self.steps(), self.nanos_in_steps());
            self.picos_per_step = picos_per_step;
        }
    }

    /// Up to the first turn that starts after that time.
    pub fn hurry_until(&mut self, time: u64) {
        if time != self.hurry_end {
            self.paced_since = (self.steps(), self.nanos_in_steps());
            self.hurry_end = time;
        }
    }

    pub fn nanos_per_reading(&self) -> u64 {
        match self.hurry_end {
            0 => NANOS_PER_READING,
            _ => HURRIED_NANOS_PER_READING,
        }
    }

    pub fn sleep(&mut self, nanos: u64) {
        self.skip(nanos);
        self.slept_nanos = self.slept_nanos.saturating_add(nanos);
    }

    pub fn start_quantum(&mut self, steps: i32) {
        if self.nanos() >= self.hurry_end {
            self.hurry_until(0);
        }
        self.quantum_end = self.steps() + steps as u64;
        self.fuel = steps;
        self.turn_is_over = false;
    }

    pub fn end_turn_if_spent(&mut self) -> bool {
        self.turn_is_over = self.fuel <= 0;
        self.turn_is_over
    }

    pub fn skip(&mut self, nanos: u64) {
        self.skipped_nanos = self.skipped_nanos.saturating_add(nanos);
    }

    pub fn skip_to(&mut self, time: u64) {
        self.skip(time.saturating_sub(self.nanos()));
    }

    /// Counts steps that are not run, and the time that they take. This ends the turn.
    pub fn skip_steps(&mut self, steps: u64, nanos: u64) {
        self.quantum_end += steps;
        self.paced_since = (self.paced_since.0 + steps, self.paced_since.1 + nanos);
        self.turn_is_over = true;
    }

    pub fn charge(&mut self, steps: u32) {
        self.fuel = self.fuel.saturating_sub_unsigned(steps).max(i32::MIN / 2);
    }

    pub fn charge_bytes(&mut self, bytes: u64) {
        self.charge(steps_for_bytes(bytes) as u32);
    }
}
