//! What the management beans report of threads and collections. It is all counted on the guest's clock, and so is deterministic.

use super::Wait;
use crate::Vm;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub count: u64,
    pub nanos: u64,
}

/// What one thread has consumed, or all together.
#[derive(Clone, Copy, Default)]
pub(crate) struct Consumption {
    pub busy_nanos: u64,
    pub allocated_bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct ThreadStatistics {
    /// Up to the start of its current turn.
    consumption: Consumption,
    /// The waits for a monitor.
    pub blocked: Tally,
    /// The waits in `wait`, `park` or `sleep`.
    pub waited: Tally,
}

impl ThreadStatistics {
    pub fn tally_of(&mut self, wait: Wait) -> Option<&mut Tally> {
        match wait {
            Wait::Monitor(_) => Some(&mut self.blocked),
            Wait::Notification(_) | Wait::Permit | Wait::Sleep => Some(&mut self.waited),
            _ => None,
        }
    }
}

/// The clock and the bytes in use.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeapReading {
    pub nanos: u64,
    pub used_bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Statistics {
    /// When the running thread's turn started.
    consumed_before: Consumption,
    /// The main thread is not counted.
    pub started_platform_threads: u64,
    pub peak_platform_threads: usize,
    pub collections: Tally,
    /// The heap before and after the last collection.
    pub last_collection: [HeapReading; 2],
    /// The most heap that was in use before a collection.
    pub peak_heap_bytes: u64,
    freed_bytes: u64,
    /// Switches that the guest can set through its beans.
    pub shows_time_waited: bool,
    pub is_gc_verbose: bool,
    pub is_loading_verbose: bool,
}

impl Vm {
    pub(crate) fn total_consumption(&self) -> Consumption {
        let state = &self.state;
        Consumption {
            busy_nanos: state.clock.nanos().saturating_sub(state.clock.slept_nanos),
            allocated_bytes: state.statistics.freed_bytes + self.read_heap().used_bytes,
        }
    }

    pub(crate) fn consumption_of(&self, thread: &super::Thread) -> Consumption {
        let mut own = thread.statistics.consumption;
        if thread.id == self.state.threads.running.id {
            let (now, before) = (
                self.total_consumption(),
                self.state.statistics.consumed_before,
            );
            own.busy_nanos += now.busy_nanos.saturating_sub(before.busy_nanos);
            own.allocated_bytes += now.allocated_bytes.saturating_sub(before.allocated_bytes);
        }
        own
    }

    pub(super) fn count_turn(&mut self) {
        let consumption = self.consumption_of(&self.state.threads.running);
        self.state.threads.running.statistics.consumption = consumption;
        self.state.statistics.consumed_before = self.total_consumption();
    }

    pub(super) fn count_wait(&mut self, wait: Wait) {
        if let Some(tally) = self.state.threads.running.statistics.tally_of(wait) {
            tally.count += 1;
        }
    }

    /// Counts a thread's wait, just before it wakes.
    pub(super) fn count_time_waited(&mut self, id: u32) {
        let now = self.state.clock.nanos();
        if let Some(thread) = self.state.threads.get_mut(id)
            && let Some(tally) = thread.wait.and_then(|it| thread.statistics.tally_of(it))
        {
            tally.nanos += now.saturating_sub(thread.waiting_since);
        }
    }

    pub(crate) fn platform_thread_count(&self) -> usize {
        self.state.threads.count() - self.state.threads.virtual_count
    }

    pub(crate) fn daemon_count(&self) -> usize {
        self.platform_thread_count()
            .saturating_sub(self.state.threads.non_daemons.len())
    }

    pub(super) fn count_platform_thread(&mut self) {
        let alive = self.platform_thread_count();
        let statistics = &mut self.state.statistics;
        statistics.started_platform_threads += 1;
        statistics.peak_platform_threads = statistics.peak_platform_threads.max(alive);
    }

    pub(crate) fn read_heap(&self) -> HeapReading {
        HeapReading {
            nanos: self.state.clock.nanos(),
            used_bytes: self.state.heap.used_bytes().into(),
        }
    }

    pub(crate) fn count_collection(&mut self, before: HeapReading) {
        let after = self.read_heap();
        let statistics = &mut self.state.statistics;
        statistics.collections.count += 1;
        statistics.collections.nanos += after.nanos.saturating_sub(before.nanos);
        statistics.last_collection = [before, after];
        statistics.peak_heap_bytes = statistics.peak_heap_bytes.max(before.used_bytes);
        statistics.freed_bytes += before.used_bytes.saturating_sub(after.used_bytes);
        self.wake_all(Wait::Collection);
    }
}
