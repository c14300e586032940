//! Follows a watched call op by op, to learn whether it does anything that its caller could notice.
//!
//! A check of an argument that passes is such a call: it reads, compares and returns.

use super::Trip;
use crate::Vm;
use crate::code::Op;
use crate::natives::FAST_PATHS;

/// A call that takes more steps is taken to have an effect.
const MOST_STEPS: u64 = 100;

/// No fast path of these classes writes anything but a string's cached hash.
const READING_CLASSES: [&str; 7] = [
    "java/lang/Class",
    "java/lang/Double",
    "java/lang/Math",
    "java/lang/Object",
    "java/lang/String",
    "java/util/Objects",
    "jdk/internal/util/Preconditions",
];

pub(super) struct FollowedCall {
    hook: u32,
    key: u32,
    thread: u32,
    /// The caller's, and where it makes the call. That place is `None` while it still moves the arguments.
    depth: usize,
    call: Option<u32>,
    first_step: u64,
    heap_top: u32,
}

impl Vm {
    /// The running thread stands at the call's hook.
    pub(super) fn follow_call(&mut self, hook: u32, key: u32) {
        let thread = &self.state.threads.running;
        self.hooks.followed.push(FollowedCall {
            hook,
            key,
            thread: thread.id,
            depth: thread.frames.len(),
            call: None,
            first_step: self.steps(),
            heap_top: self.state.heap.top,
        });
    }

    /// Before each op. Trips the watches of the calls that are about to have an effect, and forgets those that have
    /// returned. False if no call is left to follow.
    #[inline]
    pub(crate) fn is_following_calls(&mut self) -> bool {
        if self.hooks.followed.is_empty() || self.hooks.ignores_watches {
            return false;
        }
        let (thread, steps) = (&self.state.threads.running, self.steps());
        let op = self.code.ops[thread.pc as usize];
        self.hooks.followed.retain_mut(|call| {
            // Linking a constant allocates, and so does a class that is loaded. Among threads that race, even the call's
            // steps have an effect: they move the next switch.
            let is_quiet = thread.id == call.thread
                && self.state.threads.ready_count() == 0
                && self.state.heap.top == call.heap_top
                && steps - call.first_step <= MOST_STEPS;
            if is_quiet && thread.frames.len() == call.depth {
                if call.call.is_some_and(|it| it != thread.pc) {
                    return false;
                }
                call.call = is_call(op).then_some(thread.pc);
            }
            let goes_on = is_quiet && only_reads(op);
            if !goes_on {
                self.hooks.watches[call.hook as usize].retain(|it| it.key != call.key);
                self.hooks.trips.push(Trip::bare(call.key));
            }
            goes_on
        });
        !self.hooks.followed.is_empty()
    }
}

fn is_call(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        CallStatic { .. } | CallDirect { .. } | CallVirtual { .. } | CallFast { .. }
    )
}

/// An op that fails has the machine call Java code that makes the exception, which does more than read.
fn only_reads(op: Op) -> bool {
    use Op::*;
    match op {
        CallFast { path, .. } | TryFast { path } => {
            READING_CLASSES.contains(&FAST_PATHS[usize::from(path)].class)
        }
        PutByte(_) | PutShort(_) | Put(_) | PutWide(_) => false,
        PutStaticByte(_) | PutStaticShort(_) | PutStatic(_) | PutStaticWide(_) => false,
        StoreByte(_) | StoreShort(_) | Store(_) | StoreWide(_) | StoreReference(_) => false,
        New { .. } | NewArray { .. } | NewMultiArray { .. } => false,
        MonitorEnter { .. } | MonitorExit { .. } | Throw { .. } | Native { .. } => false,
        CallWithAppendix { .. } | CallHandle { .. } | CallMember { .. } => false,
        NoBody | Retry | EndThread => false,
        _ => true,
    }
}
