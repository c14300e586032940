//! `Thread`, and parking.

use crate::Vm;
use crate::flow::{Detail, Flow, Trap, null_pointer, raise};
use crate::memory::{Field, NEXT_THREAD_ID, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::run::{Resumption, Wait};

const INTERRUPTED: Field<bool> = Field::new("java/lang/Thread", "interrupted");

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/Thread");
    for name in ["currentThread", "currentCarrierThread"] {
        natives.add(name, |vm, ()| Ok(vm.state.threads.running.object));
    }
    natives.add("start0", Vm::start_thread);
    natives.add("yield0", |vm, ()| {
        // A thread that spins for another costs as much as one that spins for the clock.
        vm.charge_reading();
        vm.wait_once(Wait::Turn, None)
    });
    natives.add("sleepNanos0", |vm, nanos: i64| {
        if vm.state.threads.running.resumption == Resumption::Fresh {
            vm.check_interrupt(Some("sleep interrupted"))?;
        }
        vm.wait_once(Wait::Sleep, Some(nanos.max(0) as u64))?;
        vm.check_interrupt(Some("sleep interrupted"))
    });
    natives.add("interrupt0", |vm, this: Ref| {
        let is_interruptible = |wait| {
            matches!(
                wait,
                Some(Wait::Sleep | Wait::Permit | Wait::Notification(_))
            )
        };
        if let Some(thread) = vm.thread_of(this).filter(|it| is_interruptible(it.wait)) {
            vm.wake(thread.id);
        }
        Ok(())
    });
    natives.add("holdsLock", |vm, object: Ref| match object {
        Ref::NULL => Err(null_pointer()),
        _ => Ok(vm.check_owner(object).is_ok()),
    });
    natives.add("getThreads", |vm, ()| {
        let mut threads: Vec<_> = vm
            .state
            .threads
            .all()
            .filter(|it| !it.is_virtual)
            .map(|it| (it.id, it.object))
            .collect();
        threads.sort_unstable_by_key(|(id, _)| *id);
        vm.new_references(
            "java/lang/Thread",
            &threads
                .into_iter()
                .map(|(_, object)| object)
                .collect::<Vec<_>>(),
        )
    });
    natives.add("scopedValueCache", |vm, ()| {
        Ok(vm.state.threads.running.scoped_value_cache)
    });
    natives.add("setScopedValueCache", |vm, cache: Ref| {
        vm.state.threads.running.scoped_value_cache = cache;
        Ok(())
    });
    natives.constant("getNextThreadIdOffset", NEXT_THREAD_ID);
    natives.ignore(&[
        "setPriority0",
        "setNativeName",
        "clearInterruptEvent",
        "ensureMaterializedForStackWalk",
        "findScopedValueBindings",
    ]);

    // The library then gives each virtual thread a platform thread.
    natives.class("jdk/internal/vm/ContinuationSupport");
    natives.constant("isSupported0", false);

    // A walk of such a thread's stack still initialises this class, which starts a thread that has nothing to do.
    natives.class("java/lang/VirtualThread");
    natives.add("takeVirtualThreadListToUnblock", |vm, ()| {
        Err::<Ref, _>(vm.block(Wait::Permit, None))
    });

    natives.class("jdk/internal/misc/Unsafe");
    natives.add("park", park);
    natives.add("unpark", |vm, (_, thread): (Unused, Ref)| {
        let id = vm.thread_of(thread).map(|it| it.id);
        if let Some(thread) = id.and_then(|id| vm.state.threads.get_mut(id)) {
            thread.permit = true;
            if let (id, Some(Wait::Permit)) = (thread.id, thread.wait) {
                vm.wake(id);
            }
        }
        Ok(())
    });
}

fn park(vm: &mut Vm, (_, is_deadline, time): (Unused, bool, i64)) -> Flow<()> {
    let nanos = match is_deadline {
        true => Some(
            time.saturating_mul(1_000_000)
                .saturating_sub(vm.epoch_nanos()),
        ),
        false => (time != 0).then_some(time),
    };
    let thread = &vm.state.threads.running;
    let need_not_wait =
        thread.permit || vm.get(thread.object, INTERRUPTED) || nanos.is_some_and(|it| it <= 0);
    if thread.resumption != Resumption::Fresh || !need_not_wait {
        vm.wait_once(Wait::Permit, nanos.map(|it| it as u64))?;
    }
    vm.state.threads.running.permit = false;
    Ok(())
}

impl Vm {
    /// Blocks the first time that a native gets here, and lets it pass when it runs again.
    pub(crate) fn wait_once(&mut self, wait: Wait, nanos: Option<u64>) -> Flow<()> {
        if std::mem::take(&mut self.state.threads.running.resumption) != Resumption::Fresh {
            return Ok(());
        }
        self.state.threads.running.resumption = Resumption::Waited;
        Err(self.block(wait, nanos))
    }

    pub(crate) fn check_interrupt(&mut self, message: Option<&str>) -> Flow<()> {
        const EXCEPTION: &str = "java/lang/InterruptedException";
        let thread = self.state.threads.running.object;
        if !self.get(thread, INTERRUPTED) {
            return Ok(());
        }
        self.set(thread, INTERRUPTED, false);
        Err(message.map_or(Trap::Raise(EXCEPTION, Detail::None), |it| {
            raise(EXCEPTION, it)
        }))
    }
}
