//! How a call of a redefined method gets to its new code.
//!
//! The routine's first op, which only counts calls, becomes a jump to the routine of the version in force. That costs no
//! step, leaves the calls that are under way alone, and is taken back like a link. So every call has to arrive at that op:
//! once a routine has been redefined, no link skips it, takes its fast path or inlines it, for the rest of the machine's life.

use rustc_hash::FxHashMap;

use super::{Code, Op};
use crate::Vm;
use crate::classes::MethodId;
use crate::flow::Flow;

/// The start of a method's own routine, and the entry of the one that replaces it.
pub(crate) struct Succession {
    start: u32,
    entry: u32,
}

impl Code {
    /// Where a call of an entry goes on.
    pub fn in_force(&self, entry: u32) -> u32 {
        match self.ops[entry as usize] {
            Op::Goto { by } if self.routine(entry).is_some_and(|it| it.start == entry) => {
                entry.wrapping_add_signed(by)
            }
            _ => entry,
        }
    }

    fn make_redefinable(&mut self, starts: &[u32]) {
        // A call enters at the op after the first if nothing counts, and two further on past a fast path.
        let mut moved = FxHashMap::default();
        for &start in starts {
            let routine = &mut self.routines[self.owners[start as usize] as usize];
            moved.insert(start + 1, start);
            moved.extend(routine.fast_path().map(|(_, body)| (body, start)));
            routine.is_redefinable = true;
        }
        self.redefinable.extend(starts);
        let redirect = |entry: &mut u32| *entry = *moved.get(entry).unwrap_or(entry);
        let patches = self.patches.iter_mut().map(|it| &mut it.1);
        for op in (self.ops.iter_mut().chain(patches)).chain(self.premises.linked_ops_mut()) {
            match op {
                Op::CallFast {
                    has_receiver,
                    base,
                    entry,
                    ..
                } => {
                    if let (Some(&entry), base) = (moved.get(entry), *base) {
                        *op = match has_receiver {
                            true => Op::CallDirect { base, entry },
                            false => Op::CallStatic { base, entry },
                        };
                    }
                }
                Op::CallStatic { entry, .. }
                | Op::CallDirect { entry, .. }
                | Op::CallVirtual { entry, .. }
                | Op::CallWithAppendix { entry, .. } => redirect(entry),
                _ => {}
            }
        }
        let cached = self.dispatch.0.iter_mut().map(|it| &mut it.entry);
        let entries = self.entries.iter_mut().chain(self.selected.values_mut());
        entries.chain(cached).for_each(redirect);
    }
}

impl Vm {
    /// `None` for a method whose bytecode is not what runs.
    pub(crate) fn succession(&mut self, own: MethodId, new: MethodId) -> Flow<Option<Succession>> {
        if self.replacement_of(&self.classes.method(own)).is_some() {
            return Ok(None);
        }
        let (own, entry) = (self.entry(own)?, self.entry(new)?);
        let start = self.code.routine(own).map(|it| it.start);
        Ok(start.map(|start| Succession { start, entry }))
    }

    pub(crate) fn hand_over(&mut self, successions: &[Succession]) {
        let mut first_timers: Vec<u32> = successions.iter().map(|it| it.start).collect();
        first_timers.retain(|&it| self.code.routine(it).is_some_and(|it| !it.is_redefinable));
        if !first_timers.is_empty() {
            self.code.make_redefinable(&first_timers);
            if let Some(compiler) = &mut self.compiler {
                compiler.drop_inliners_of(&first_timers);
            }
        }
        for &Succession { start, entry } in successions {
            let by = entry.wrapping_sub(start) as i32;
            self.code.patch(start, Op::Goto { by });
        }
        if let Some(compiler) = &mut self.compiler {
            compiler.follow_handovers(&self.code);
        }
    }
}
