//! Monitors. An object's mark word says whether it is locked, and each thread lists what it holds.

use super::threads::{Resumption, Wait};
use crate::Vm;
use crate::flow::{Flow, Trap, null_pointer, raise};
use crate::memory::{Arena, CONTENDED, LOCKED, MARK, Ref};

#[derive(Clone, Copy)]
struct Hold {
    object: Ref,
    /// Whether the thread already held the object.
    again: bool,
}

/// One entry for each `monitorenter`, oldest first.
#[derive(Clone, Default)]
pub(crate) struct Held(Vec<Hold>);

impl Held {
    pub fn contains(&self, object: Ref) -> bool {
        self.0.iter().rev().any(|hold| hold.object == object)
    }

    /// Returns false if another thread holds the monitor.
    #[inline]
    pub fn try_enter(&mut self, arena: &mut Arena, object: Ref) -> bool {
        let mark: u32 = arena.read(object.at(MARK));
        let again = mark & LOCKED != 0;
        if again && !self.contains(object) {
            return false;
        }
        arena.write(object.at(MARK), mark | LOCKED);
        self.0.push(Hold { object, again });
        true
    }

    /// Returns false unless this is the latest monitor, and nobody has to be woken.
    #[inline]
    pub fn try_exit(&mut self, arena: &mut Arena, object: Ref) -> bool {
        let mark: u32 = arena.read(object.at(MARK));
        let hold = self
            .0
            .pop_if(|it| it.object == object && (it.again || mark & CONTENDED == 0));
        if hold.is_some_and(|it| !it.again) {
            arena.write(object.at(MARK), mark & !LOCKED);
        }
        hold.is_some()
    }

    /// Each once, the oldest first.
    pub fn objects(&self) -> impl DoubleEndedIterator<Item = Ref> {
        self.0.iter().filter(|it| !it.again).map(|it| it.object)
    }

    pub fn forget(&mut self, object: Ref) {
        self.0.retain(|hold| hold.object != object);
    }

    pub fn visit_roots(&mut self, visit: &mut dyn FnMut(Ref) -> Ref) {
        self.0
            .iter_mut()
            .for_each(|hold| hold.object = visit(hold.object));
    }
}

fn not_owner() -> Trap {
    raise(
        "java/lang/IllegalMonitorStateException",
        "current thread is not owner",
    )
}

impl Vm {
    pub(super) fn enter_monitor(&mut self, object: Ref) -> Flow<()> {
        if object.is_null() {
            return Err(null_pointer());
        }
        match self
            .state
            .threads
            .running
            .held
            .try_enter(&mut self.arena, object)
        {
            true => Ok(()),
            false => Err(self.contend(object)),
        }
    }

    fn contend(&mut self, object: Ref) -> Trap {
        let mark: u32 = self.arena.read(object.at(MARK));
        self.arena.write(object.at(MARK), mark | CONTENDED);
        self.block(Wait::Monitor(object), None)
    }

    pub(super) fn exit_monitor(&mut self, object: Ref) -> Flow<()> {
        let thread = &mut self.state.threads.running;
        match thread.held.0.iter().rposition(|hold| hold.object == object) {
            Some(index) if thread.held.0.remove(index).again => {}
            Some(_) => self.release(object),
            None if thread.was_aborted => {}
            None if object.is_null() => return Err(null_pointer()),
            None => return Err(not_owner()),
        }
        Ok(())
    }

    /// Wakes one thread, which wakes the next in its turn. Waking all would take quadratic time.
    fn release(&mut self, object: Ref) {
        let mut mark: u32 = self.arena.read(object.at(MARK));
        if mark & CONTENDED != 0 {
            let wait = Wait::Monitor(object);
            if let Some(first) = self.state.threads.first_waiter(wait) {
                self.wake(first);
            }
            if self.state.threads.first_waiter(wait).is_none() {
                mark &= !CONTENDED;
            }
        }
        self.arena.write(object.at(MARK), mark & !LOCKED);
    }

    pub(super) fn release_all_monitors(&mut self) {
        for hold in std::mem::take(&mut self.state.threads.running.held.0) {
            self.release(hold.object);
        }
    }

    /// `Object.wait`. The thread's list keeps the monitor throughout, and so remembers how often it was entered.
    pub(crate) fn wait_for_notification(&mut self, object: Ref, nanos: Option<u64>) -> Flow<()> {
        let resumption = self.state.threads.running.resumption;
        if resumption == Resumption::Fresh {
            self.check_owner(object)?;
            self.check_interrupt(None)?;
            self.release(object);
            self.state.threads.running.resumption = Resumption::Released(object);
            return Err(self.block(Wait::Notification(object), nanos));
        }
        let mark: u32 = self.arena.read(object.at(MARK));
        if mark & LOCKED != 0 {
            return Err(self.contend(object));
        }
        self.arena.write(object.at(MARK), mark | LOCKED);
        self.state.threads.running.resumption = Resumption::Fresh;
        match resumption {
            Resumption::Notified(_) => Ok(()),
            _ => self.check_interrupt(None),
        }
    }

    pub(crate) fn check_owner(&self, object: Ref) -> Flow<()> {
        self.state
            .threads
            .running
            .held
            .contains(object)
            .then_some(())
            .ok_or_else(not_owner)
    }

    /// The threads that have waited longest come first.
    pub(crate) fn notify_waiters(&mut self, object: Ref, count: usize) {
        for _ in 0..count {
            let threads = &mut self.state.threads;
            let first = threads.first_waiter(Wait::Notification(object));
            let Some(thread) = first.and_then(|id| threads.get_mut(id)) else {
                break;
            };
            thread.resumption = Resumption::Notified(object);
            let id = thread.id;
            self.wake(id);
        }
    }
}
