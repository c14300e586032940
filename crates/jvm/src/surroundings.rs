//! Lets the host find out whether a piece of the guest depends on anything outside its own objects.

use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::{ThreadMark, Vm};

/// Differs between two moments if the guest has named a file, opened a socket, started a thread or slept meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contacts {
    path_steps: u64,
    sockets: i32,
    threads: ThreadMark,
    slept_nanos: u64,
}

impl Vm {
    pub fn contacts(&self) -> Contacts {
        Contacts {
            path_steps: self.path_steps.get(),
            sockets: self.state.network.opened,
            threads: self.thread_mark(),
            slept_nanos: self.slept_nanos(),
        }
    }

    /// Gives the guest a later date, and other identity hashes and random bytes, until the next rollback.
    pub fn vary_surroundings(&mut self, seed: u64, later_millis: i64) {
        self.state.random = Pcg32::seed_from_u64(seed);
        self.state.later_millis = later_millis;
    }
}
