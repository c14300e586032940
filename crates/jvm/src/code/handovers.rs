//! How a call of a redefined method gets to its new code.
//!
//! The op before the routine's body, which only counts calls, becomes a jump to the routine of the version in force. That costs
//! no step, leaves the calls that are under way alone, and is taken back like a link. So every call has to arrive at that op:
//! once a routine has been redefined, no link skips it and nothing inlines it, for the rest of the machine's life.
//!
//! A fast path comes before that op, and stays in force as HotSpot's intrinsics do.

use rustc_hash::FxHashMap;

use super::{Code, Op, Routine};
use crate::Vm;
use crate::classes::MethodId;
use crate::flow::Flow;

/// The counter of a method's own routine, and the entry of the one that replaces it.
pub(crate) struct Redirection {
    counter: u32,
    entry: u32,
}

impl Routine {
    /// The op that a call passes last before the body.
    pub fn counter(&self) -> u32 {
        self.fast_path().map_or(self.start, |(_, body)| body)
    }
}

fn entry_of(op: &mut Op) -> Option<&mut u32> {
    match op {
        Op::CallStatic { entry, .. }
        | Op::CallDirect { entry, .. }
        | Op::CallVirtual { entry, .. }
        | Op::CallWithAppendix { entry, .. } => Some(entry),
        _ => None,
    }
}

impl Code {
    /// Brings an op up to date that was kept outside the code while its callee became redefinable.
    pub(super) fn calling_counter(&self, mut op: Op) -> Op {
        if let Some(entry) = entry_of(&mut op)
            && let Some(routine) = self.routine(*entry)
            && routine.is_redefinable
            && *entry == routine.counter() + 1
        {
            *entry = routine.counter();
        }
        op
    }

    /// Where a call of an entry goes on.
    pub fn in_force(&self, entry: u32) -> u32 {
        match self.ops[entry as usize] {
            Op::Goto { by } if self.routine(entry).is_some_and(|it| it.counter() == entry) => {
                entry.wrapping_add_signed(by)
            }
            _ => entry,
        }
    }

    fn make_redefinable(&mut self, counters: &[u32]) {
        for &counter in counters {
            self.routines[self.owners[counter as usize] as usize].is_redefinable = true;
        }
        self.redefinable.extend(counters);
        // Without a compiler, a call enters at the op after the first.
        let moved = FxHashMap::from_iter(counters.iter().map(|&it| (it + 1, it)));
        let redirect = |entry: &mut u32| *entry = *moved.get(entry).unwrap_or(entry);
        let patches = self.patches.iter_mut().map(|it| &mut it.1);
        for op in (self.ops.iter_mut().chain(patches)).chain(self.assumptions.linked_ops_mut()) {
            entry_of(op).into_iter().for_each(redirect);
        }
        let cached = self.dispatch.0.iter_mut().map(|it| &mut it.entry);
        let entries = self.entries.iter_mut().chain(self.selected.values_mut());
        entries.chain(cached).for_each(redirect);
    }
}

impl Vm {
    /// Returns `None` for a method whose bytecode is not what runs.
    pub(crate) fn succession(&mut self, own: MethodId, new: MethodId) -> Flow<Option<Redirection>> {
        if self.replacement_of(&self.classes.method(own)).is_some() {
            return Ok(None);
        }
        let (own, entry) = (self.entry(own)?, self.entry(new)?);
        let counter = self.code.routine(own).map(Routine::counter);
        Ok(counter.map(|counter| Redirection { counter, entry }))
    }

    pub(crate) fn hand_over(&mut self, successions: &[Redirection]) {
        let mut first_timers: Vec<u32> = successions.iter().map(|it| it.counter).collect();
        first_timers.retain(|&it| self.code.routine(it).is_some_and(|it| !it.is_redefinable));
        if !first_timers.is_empty() {
            self.code.make_redefinable(&first_timers);
            if let Some(compiler) = &mut self.compiler {
                compiler.drop_inliners_of(&first_timers);
            }
        }
        for &Redirection { counter, entry } in successions {
            let by = entry.wrapping_sub(counter) as i32;
            self.code.patch(counter, Op::Goto { by });
        }
        if let Some(compiler) = &mut self.compiler {
            compiler.follow_handovers(&self.code);
        }
    }
}
