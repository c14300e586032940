//! Counters that the host places in chosen classes.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Vm;

/// Counter numbers, by the index of the instruction that they belong to.
#[derive(Clone, Debug, Default)]
pub struct MethodProbes {
    /// Counts calls.
    pub entry: Option<u32>,
    /// Counts arrivals at the instruction.
    pub blocks: FxHashMap<u32, u32>,
    /// Counts the ways out of an `if` or a switch, by their target. That of an `if` that does not jump is `None`.
    pub branches: FxHashMap<(u32, Option<u32>), u32>,
    /// The numbers of [hooks](crate::Hooks), which are no counters.
    pub hooks: FxHashMap<u32, u32>,
}

/// Given a class's name and bytes, the probes of each of its methods, in their order in the file.
pub type ProbeSource = Box<dyn Fn(&str, &[u8]) -> Option<Rc<[Option<MethodProbes>]>>>;

const GROUP: usize = 32;

/// Reading the counters costs little for the groups that no guest has touched.
struct Group {
    counts: [Cell<u64>; GROUP],
    is_touched: Cell<bool>,
}

/// Each stays at its address, for compiled code to count there.
#[derive(Default)]
pub(crate) struct Counters(Vec<Option<Box<Group>>>);

impl Counters {
    #[inline]
    pub fn count(&mut self, probe: u32) {
        let (count, is_touched) = self.cells(probe);
        count.set(count.get() + 1);
        is_touched.set(true);
    }

    /// The count, and the flag to set with it.
    #[inline]
    pub fn cells(&mut self, probe: u32) -> (&Cell<u64>, &Cell<bool>) {
        let index = probe as usize / GROUP;
        if index >= self.0.len() {
            std::hint::cold_path();
            self.0.resize_with(index + 1, || None);
        }
        let group = self.0[index].get_or_insert_with(new_group);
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

    /// Reports the counters that are not zero, in ascending order, and clears them.
    pub fn drain(&mut self, mut report: impl FnMut(u32, u64)) {
        for (group, first) in self.0.iter().zip((0..).step_by(GROUP)) {
            let touched = group.iter().filter(|it| it.is_touched.take());
            for (count, probe) in touched.flat_map(|it| &it.counts).zip(first..) {
                if let count @ 1.. = count.take() {
                    report(probe, count);
                }
            }
        }
    }
}

#[cold]
fn new_group() -> Box<Group> {
    Box::new(Group {
        counts: Default::default(),
        is_touched: Cell::new(false),
    })
}

impl Vm {
    /// The counters that moved since the last call, in ascending order, with their counts.
    pub fn take_counts(&mut self) -> Vec<(u32, u64)> {
        let mut counts = Vec::new();
        self.counters
            .drain(|probe, count| counts.push((probe, count)));
        counts
    }
}
