//! Time, as a count of steps. A step is a call, a turn of a loop, a throw, or 256 bytes allocated or copied.

/// About HotSpot's pace on ordinary code, so that timeouts in tests mean what their authors meant.
pub const STEPS_PER_MILLISECOND: u64 = 100_000;

pub(crate) const NANOS_PER_STEP: u64 = 1_000_000 / STEPS_PER_MILLISECOND;

/// How long a thread runs before the next has its turn.
const QUANTUM: i32 = 20_000;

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
}

impl Clock {
    pub fn steps(&self) -> u64 {
        self.quantum_end.wrapping_add_signed(-i64::from(self.fuel))
    }

    pub fn nanos(&self) -> u64 {
        (self.steps() * NANOS_PER_STEP).saturating_add(self.skipped_nanos)
    }

    pub fn start_quantum(&mut self) {
        self.quantum_end = self.steps() + QUANTUM as u64;
        self.fuel = QUANTUM;
        self.turn_is_over = false;
    }

    pub fn end_turn_if_spent(&mut self) -> bool {
        self.turn_is_over = self.fuel <= 0;
        self.turn_is_over
    }

    pub fn skip(&mut self, nanos: u64) {
        self.skipped_nanos = self.skipped_nanos.saturating_add(nanos);
    }

    pub fn charge(&mut self, steps: u32) {
        self.fuel = self.fuel.saturating_sub_unsigned(steps).max(i32::MIN / 2);
    }

    pub fn charge_bytes(&mut self, bytes: u64) {
        self.charge(steps_for_bytes(bytes) as u32);
    }
}
