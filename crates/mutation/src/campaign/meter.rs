//! Estimates how much of the judging is done, in clean steps.

/// A mutant that dies in a class has run about this part of the tests that it infects there.
const KILL_DIVISOR: u64 = 2;
/// What a visit costs beside its tests. The light visits come first, and would otherwise seem to take their time for nothing.
pub(super) const STEPS_PER_VISIT: u64 = 30_000;

#[derive(Debug, Default)]
pub(super) struct Meter {
    spent: u64,
    /// The steps of the whole routes: of the mutants that have visited no class yet, and of those that have.
    fresh: u64,
    begun: u64,
    /// The steps that remain for the mutants that have begun and are alive.
    ahead: u64,
}

impl Meter {
    pub fn add_route(&mut self, steps: u64) {
        self.fresh += steps;
    }

    /// `steps` are the visit's own, and `rest` those after it.
    pub fn end_visit(&mut self, is_first: bool, steps: u64, rest: u64, ends_route: bool) {
        if is_first {
            self.fresh -= steps + rest;
            self.begun += steps + rest;
            self.ahead += steps + rest;
        }
        self.ahead -= steps + if ends_route { rest } else { 0 };
        let divisor = if ends_route { KILL_DIVISOR } else { 1 };
        self.spent += STEPS_PER_VISIT + (steps - STEPS_PER_VISIT) / divisor;
    }

    /// The fresh mutants are taken to fare as the others have.
    pub fn share(&self) -> f64 {
        let all = (self.spent + self.ahead) as f64 * (self.begun + self.fresh) as f64;
        match self.spent {
            0 => 0.0,
            spent => spent as f64 * self.begun as f64 / all,
        }
    }
}
