//! Green threads: each is its registers, its frames, and what it waits for.

use super::monitors::Held;
use super::statistics::ThreadStatistics;
use crate::classes::{ClassId, Classes};
use crate::code::{BEFORE_END, BEFORE_RETRY, Code, FRAME_SLACK, Holding};
use crate::memory::Ref;

/// More than HotSpot's default stack holds of most methods.
pub(crate) const DEFAULT_DEPTH: usize = 20_000;
/// 32 MB of registers. Only frames of hundreds of variables get here before the limit on depth.
pub(crate) const MAX_REGISTERS: u32 = 8 << 20;
/// Frames beyond the limit, in which to construct the `StackOverflowError`.
const OVERFLOW_RESERVE: usize = 400;

/// A caller: its call op, and its first register.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub pc: u32,
    pub base: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wait {
    Monitor(Ref),
    Notification(Ref),
    Permit,
    Sleep,
    /// The thread has yielded, and only waits for its turn.
    Turn,
    Initialization(ClassId),
    /// The thread waits for the collector to clear references.
    References,
    /// The thread waits for the next collection.
    Collection,
    /// The thread waits for a descriptor of the network.
    Readable(i32),
    Writable(i32),
    Ended,
}

/// How far a native method that blocks had got. It runs again from its start when the thread wakes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Resumption {
    #[default]
    Fresh,
    Waited,
    /// `Object.wait` has given this monitor up.
    Released(Ref),
    /// The thread has been notified, and so does not throw even if it is interrupted too.
    Notified(Ref),
}

#[derive(Clone, Default)]
pub(crate) struct Thread {
    /// Counts from 1, which is the main thread.
    pub id: u32,
    pub object: Ref,
    pub is_virtual: bool,
    /// The op that runs next.
    pub pc: u32,
    pub base: u32,
    pub registers: Vec<u32>,
    pub frames: Vec<Frame>,
    pub max_depth: usize,
    pub overflowing: bool,
    pub held: Held,
    pub wait: Option<Wait>,
    /// When the thread wakes, in the clock's nanoseconds.
    pub wake_at: Option<u64>,
    pub waiting_since: u64,
    pub resumption: Resumption,
    pub permit: bool,
    pub scoped_value_cache: Ref,
    pub abort_pending: bool,
    /// An abort may have left it without a monitor that its code goes on to exit.
    pub was_aborted: bool,
    pub statistics: ThreadStatistics,
}

impl Thread {
    pub fn new(id: u32, object: Ref, max_depth: usize) -> Thread {
        Thread {
            id,
            object,
            max_depth,
            frames: vec![Frame {
                pc: BEFORE_END,
                base: 0,
            }],
            ..Thread::default()
        }
    }

    pub fn depth_limit(&self) -> usize {
        self.max_depth
            + if self.overflowing {
                OVERFLOW_RESERVE
            } else {
                0
            }
    }

    pub fn reserve(&mut self, registers: usize) {
        if self.registers.len() < registers {
            self.registers.resize(registers + registers / 2, 0);
        }
    }

    /// Gives up the registers above the current frame. The interpreter reserves them again.
    pub fn trim(&mut self, code: &Code) {
        if let Some(routine) = code.routine(self.pc) {
            let end = self.base as usize + usize::from(routine.shape.frame_size) + FRAME_SLACK;
            // Shrinking in place would leave gaps that are just too small for the next thread.
            self.registers = self.registers[..end.min(self.registers.len())].to_vec();
        }
    }

    pub fn register(&self, register: u16) -> u32 {
        self.registers[self.base as usize + register as usize]
    }

    pub fn set_register(&mut self, register: u16, value: u32) {
        self.registers[self.base as usize + register as usize] = value;
    }

    /// Starts a routine in the current frame.
    pub fn enter(&mut self, entry: u32, arguments: &[u32]) {
        let base = self.base as usize;
        self.reserve(base + arguments.len());
        self.registers[base..][..arguments.len()].copy_from_slice(arguments);
        self.pc = entry;
    }

    pub fn push(&mut self, offset: u32) {
        self.frames.push(Frame {
            pc: self.pc,
            base: self.base,
        });
        self.base += offset;
    }

    /// Opens a frame above the current one, whose return leads back to the current op.
    pub fn push_for_retry(&mut self, frame_size: u32) {
        self.push(frame_size);
        self.pc = BEFORE_RETRY;
        self.push(0);
    }

    /// Back to the caller's call op. False at the bottom.
    pub fn pop(&mut self) -> bool {
        let caller = self.frames.pop();
        caller
            .inspect(|it| (self.pc, self.base) = (it.pc, it.base))
            .is_some()
    }

    /// The current frame, and then its callers.
    pub fn stack(&self) -> impl Iterator<Item = Frame> {
        [Frame {
            pc: self.pc,
            base: self.base,
        }]
        .into_iter()
        .chain(self.frames.iter().rev().copied())
    }

    /// The indexes of the registers, in all frames, that may still be read.
    pub fn live_registers(&self, code: &Code, classes: &Classes, holding: Holding) -> Vec<usize> {
        // A call's arguments belong to the callee, which may have overwritten them.
        let (mut live, mut callee_base) = (Vec::new(), self.registers.len());
        for frame in self.stack() {
            let places = code
                .live_at(frame.pc, classes, holding)
                .iter()
                .map(|&it| frame.base as usize + it as usize);
            live.extend(places.filter(|&place| place < callee_base));
            callee_base = callee_base.min(frame.base as usize);
        }
        live
    }

    pub fn visit_roots(
        &mut self,
        code: &Code,
        classes: &Classes,
        visit: &mut dyn FnMut(Ref) -> Ref,
    ) {
        for place in self.live_registers(code, classes, Holding::References) {
            self.registers[place] = visit(Ref(self.registers[place])).0;
        }
        self.held.visit_roots(visit);
        self.object = visit(self.object);
        self.scoped_value_cache = visit(self.scoped_value_cache);
        if let Some(Wait::Monitor(object) | Wait::Notification(object)) = &mut self.wait {
            *object = visit(*object);
        }
        if let Resumption::Released(object) | Resumption::Notified(object) = &mut self.resumption {
            *object = visit(*object);
        }
    }
}
