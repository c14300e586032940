//! Runs the guest ahead and rolls it back, so that neither it nor the host can tell.

use crate::Vm;

/// Running ahead copies the heap, and WebAssembly never gives that memory back.
const MOST_COPIED_BYTES: u32 = 96 << 20;

impl Vm {
    pub(super) fn can_run_ahead(&self) -> bool {
        self.heap_bytes() <= MOST_COPIED_BYTES
    }

    /// The guest stays where `explore` leaves it if the outcome `is_kept`. No probe or watch sees the way there.
    pub(super) fn run_ahead<T>(
        &mut self,
        explore: impl FnOnce(&mut Vm) -> T,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> T {
        let (checkpoint, reply) = (self.checkpoint(), self.host_reply.clone());
        let counts = self.take_counts();
        self.hooks.ignore_watches(true);
        let outcome = explore(self);
        if !is_kept(&outcome) {
            self.roll_back(&checkpoint);
            self.host_reply = reply;
        }
        self.hooks.ignore_watches(false);
        self.counters.restore(counts);
        outcome
    }
}
