//! Lets the host find out whether a piece of the guest depends on anything outside its own objects.

use jarlab_program::bytecode::Type;
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::{ThreadMark, Vm};

/// Differs between two moments if the guest has named a file, opened a socket, started a thread or slept meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contacts {
    path_steps: u64,
    file_changes: u64,
    sockets: i32,
    threads: ThreadMark,
    slept_nanos: u64,
}

impl Contacts {
    /// Whether the guest has tried to change a file or has opened a socket since then. Loading classes does neither.
    pub fn has_effects_since(self, earlier: Contacts) -> bool {
        (self.file_changes, self.sockets) != (earlier.file_changes, earlier.sockets)
    }
}

impl Vm {
    pub fn contacts(&self) -> Contacts {
        Contacts {
            path_steps: self.path_steps.get(),
            file_changes: self.file_changes,
            sockets: self.state.network.opened,
            threads: self.thread_mark(),
            slept_nanos: self.slept_nanos(),
        }
    }

    /// Gives the guest a later date, other identity hashes and random bytes, and the opposite order in `Set.of` and
    /// `Map.of`, until the next rollback.
    pub fn vary_surroundings(&mut self, seed: u64, later_millis: i64) {
        self.state.random = Pcg32::seed_from_u64(seed);
        self.state.later_millis = later_millis;
        let collections = self.library_class("java/util/ImmutableCollections");
        if let Ok(field) = collections.and_then(|it| self.classes.resolve_field(it, "REVERSE", "Z"))
        {
            let is_reversed = self.read_bits(field.place(), Type::Boolean);
            self.write_bits(field.place(), Type::Boolean, is_reversed ^ 1);
        }
    }
}
