//! The memory in which probes count.

use std::cell::Cell;

use crate::classes::MethodId;
use crate::memory::{AddressSpace, Pinned};

const GROUP: usize = 32;
/// Marks the number of a counter that stands for a method.
const ENTRY: u32 = 1 << 31;

pub(crate) fn entry_counter(method: MethodId) -> u32 {
    ENTRY | method.0
}

pub(crate) fn is_entry_counter(counter: u32) -> bool {
    counter & ENTRY != 0
}

type Bank = Vec<Option<Pinned<Group>>>;

/// Reading the counters costs little for the groups that no guest has touched.
struct Group {
    counts: [Cell<u64>; GROUP],
    is_touched: Cell<bool>,
}

/// The probes' counters. Each group stays at its address, for compiled code to count there.
pub(crate) struct Counters {
    space: AddressSpace,
    /// Those of the host's probes, and those that only tell whether a method was entered.
    banks: [Bank; 2],
}

impl Counters {
    pub fn new(space: &AddressSpace) -> Counters {
        Counters {
            space: space.clone(),
            banks: Default::default(),
        }
    }

    #[inline]
    pub fn count(&mut self, probe: u32) {
        let (count, is_touched) = self.cells(probe);
        count.set(count.get() + 1);
        is_touched.set(true);
    }

    /// The count, and the flag to set with it.
    #[inline]
    pub fn cells(&mut self, probe: u32) -> (&Cell<u64>, &Cell<bool>) {
        let groups = &mut self.banks[usize::from(is_entry_counter(probe))];
        let index = (probe & !ENTRY) as usize / GROUP;
        if index >= groups.len() {
            std::hint::cold_path();
            groups.resize_with(index + 1, || None);
        }
        let group = groups[index].get_or_insert_with(|| new_group(&self.space));
        (&group.counts[probe as usize % GROUP], &group.is_touched)
    }

    /// Drops what has been counted since these counts were taken.
    pub fn restore(&mut self, counts: Vec<(u32, u64)>) {
        self.drain(|_, _| {});
        for (probe, taken) in counts {
            let (count, is_touched) = self.cells(probe);
            count.set(taken);
            is_touched.set(true);
        }
    }

    /// Reports the probes' counters that are not zero, in ascending order, and clears them.
    pub fn drain(&mut self, report: impl FnMut(u32, u64)) {
        drain(&self.banks[0], report);
    }

    /// Reports the ids of the own methods that were entered since the last call. No rollback forgets those.
    pub fn drain_entries(&mut self, mut report: impl FnMut(u32)) {
        drain(&self.banks[1], |method, _| report(method));
    }
}

fn drain(bank: &Bank, mut report: impl FnMut(u32, u64)) {
    for (group, first) in bank.iter().zip((0..).step_by(GROUP)) {
        let touched = group.iter().filter(|it| it.is_touched.take());
        for (count, probe) in touched.flat_map(|it| &it.counts).zip(first..) {
            if let count @ 1.. = count.take() {
                report(probe, count);
            }
        }
    }
}

#[cold]
fn new_group(space: &AddressSpace) -> Pinned<Group> {
    space.pin(Group {
        counts: Default::default(),
        is_touched: Cell::new(false),
    })
}
