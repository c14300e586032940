//! Where a turn ends while other threads are ready, which the seed decides.
//!
//! Both tiers end a turn only at a step, and `count++` has none between its read and its write. So a turn may get an
//! extension, which is interpreted op by op and ends before a write to something that it has read. Neither tier pays
//! for that at its reads and writes.

use rand::RngExt;

use super::clock::QUANTUM;
use crate::Vm;
use crate::code::Op;
use crate::memory::{ARRAY_DATA, Ref};

/// About what a thread does on HotSpot while another one starts.
const SHORTEST_TURN: i32 = 1_000;
const EXTENSION_STEPS: i32 = 32;

#[derive(Clone, Default)]
pub(crate) enum Extension {
    #[default]
    None,
    Planned,
    /// The extension runs, with the addresses that it has read.
    Running(Vec<u32>),
}

enum Access {
    Read(u32),
    Write(u32),
}

impl Vm {
    pub(super) fn start_turn(&mut self) {
        let state = &mut self.state;
        let is_contested = state.threads.ready_count() > 0;
        state.clock.start_quantum(match is_contested {
            true => state.random.random_range(SHORTEST_TURN..=QUANTUM),
            false => QUANTUM,
        });
        state.threads.extension = match is_contested && state.random.random() {
            true => Extension::Planned,
            false => Extension::None,
        };
    }

    /// Ends the turn at the next step, and with no extension.
    pub(crate) fn end_turn(&mut self) {
        self.state.clock.charge(self.state.clock.fuel.max(0) as u32);
        self.state.threads.extension = Extension::None;
    }

    /// Called at the end of a turn. Returns false if the turn has no extension, or has had it.
    pub(super) fn extend_turn(&mut self) -> bool {
        let threads = &mut self.state.threads;
        let extends =
            matches!(threads.extension, Extension::Planned) && threads.running.wait.is_none();
        if extends {
            threads.extension = Extension::Running(Vec::new());
            self.state.clock.start_quantum(EXTENSION_STEPS);
        }
        extends
    }

    pub(super) fn is_in_extension(&self) -> bool {
        matches!(self.state.threads.extension, Extension::Running(_))
    }

    /// Called before each op of an extension. Returns true if the turn ends there.
    pub(super) fn interrupts_update(&mut self) -> bool {
        let (access, state) = (self.next_access(), &mut self.state);
        match (access, &mut state.threads.extension) {
            (Some(Access::Read(address)), Extension::Running(read)) => read.push(address),
            // Not always at the first, so that a later update in the same loop can be lost too.
            (Some(Access::Write(address)), Extension::Running(read)) => {
                state.clock.turn_is_over = read.contains(&address) && state.random.random();
            }
            _ => {}
        }
        state.clock.turn_is_over
    }

    fn next_access(&self) -> Option<Access> {
        use Op::*;
        let thread = &self.state.threads.running;
        // A thread that has just started, or was trimmed, has yet to reserve its registers.
        let value = |register| {
            let place = thread.base as usize + usize::from(register);
            thread.registers.get(place).copied().unwrap_or(0)
        };
        let field = |it: crate::code::Access| Ref(value(it.object)).at(it.offset);
        let element = |it: crate::code::Element, bytes: u32| {
            let offset = value(it.index).wrapping_mul(bytes);
            Ref(value(it.array)).at(ARRAY_DATA).wrapping_add(offset)
        };
        Some(match self.code.ops[thread.pc as usize] {
            GetByte(it) | GetChar(it) | GetShort(it) | Get(it) | GetWide(it) => {
                Access::Read(field(it))
            }
            PutByte(it) | PutShort(it) | Put(it) | PutWide(it) => Access::Write(field(it)),
            GetStaticByte(it) | GetStaticChar(it) | GetStaticShort(it) | GetStatic(it)
            | GetStaticWide(it) => Access::Read(it.address),
            PutStaticByte(it) | PutStaticShort(it) | PutStatic(it) | PutStaticWide(it) => {
                Access::Write(it.address)
            }
            LoadByte(it) => Access::Read(element(it, 1)),
            LoadChar(it) | LoadShort(it) => Access::Read(element(it, 2)),
            Load(it) => Access::Read(element(it, 4)),
            LoadWide(it) => Access::Read(element(it, 8)),
            StoreByte(it) => Access::Write(element(it, 1)),
            StoreShort(it) => Access::Write(element(it, 2)),
            Store(it) | StoreReference(it) => Access::Write(element(it, 4)),
            StoreWide(it) => Access::Write(element(it, 8)),
            _ => return None,
        })
    }
}
