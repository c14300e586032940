//! `ThreadMXBean`. As on HotSpot, it knows only platform threads.

use jarlab_program::bytecode::Type;
use rustc_hash::FxHashMap;

use super::locks::{Locks, monitors_of, synchronizers};
use super::{NANOS_PER_MILLISECOND, forward, slots_of};
use crate::Vm;
use crate::flow::Flow;
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::lang::trace_of;
use crate::run::{Consumption, Thread, Wait, status};

const SUPPORT: &str = "com/sun/management/internal/JarlabThreads";
const THREAD: &str = "java/lang/Thread";
const OBJECT: &str = "java/lang/Object";
const ID: Field<i64> = Field::new(THREAD, "tid");
const CURRENT_THREAD: i64 = 0;
const UNKNOWN: u64 = u64::MAX;
/// The constants come from `ManagementFactoryHelper`.
const IN_NATIVE_CODE: u64 = 0x40_0000;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/management/VMManagementImpl");
    natives.constant("isThreadCpuTimeEnabled", true);
    natives.constant("isThreadAllocatedMemoryEnabled", true);
    natives.add("getLiveThreadCount", |vm, ()| {
        Ok(vm.platform_thread_count() as u32)
    });
    natives.add(
        "getDaemonThreadCount",
        |vm, ()| Ok(vm.daemon_count() as u32),
    );
    natives.add("getPeakThreadCount", |vm, ()| {
        Ok(vm.state.statistics.peak_platform_threads as u32)
    });
    natives.add("getTotalThreadCount", |vm, ()| {
        Ok(vm.state.statistics.started_platform_threads + 1)
    });

    natives.class("sun/management/ThreadImpl");
    natives.add("getThreads", |vm, ()| {
        let threads = Vec::from_iter(platform_threads(vm).iter().map(|it| it.object));
        vm.new_references(THREAD, &threads)
    });
    natives.add("resetPeakThreadCount0", |vm, ()| {
        vm.state.statistics.peak_platform_threads = vm.platform_thread_count();
        Ok(())
    });
    // The library keeps these switches itself, and the machine always counts.
    natives.ignore(&[
        "setThreadCpuTimeEnabled0",
        "setThreadAllocatedMemoryEnabled0",
    ]);
    natives.add(
        "setThreadContentionMonitoringEnabled0",
        |vm, value: bool| {
            vm.state.statistics.shows_time_waited = value;
            Ok(())
        },
    );
    natives.add("resetContentionTimes0", |vm, ()| {
        for it in vm.state.threads.all_mut().map(|it| &mut it.statistics) {
            (it.blocked.nanos, it.waited.nanos) = (0, 0);
        }
        Ok(())
    });
    for (one, many) in [
        ("getThreadTotalCpuTime0", "getThreadTotalCpuTime1"),
        ("getThreadUserCpuTime0", "getThreadUserCpuTime1"),
    ] {
        natives.add(one, |vm, id: i64| {
            Ok(measure(vm, &[id], |it| it.busy_nanos)[0])
        });
        natives.add(many, |vm, arrays| {
            measure_into(vm, arrays, |it| it.busy_nanos)
        });
    }
    natives.add("getThreadAllocatedMemory0", |vm, id: i64| {
        Ok(measure(vm, &[id], |it| it.allocated_bytes)[0])
    });
    natives.add("getThreadAllocatedMemory1", |vm, arrays| {
        measure_into(vm, arrays, |it| it.allocated_bytes)
    });
    natives.add("getTotalThreadAllocatedMemory", |vm, ()| {
        Ok(vm.total_consumption().allocated_bytes)
    });
    natives.add("findMonitorDeadlockedThreads0", |vm, ()| {
        deadlocked(vm, false)
    });
    natives.add("findDeadlockedThreads0", |vm, ()| deadlocked(vm, true));
    natives.add("getThreadInfo1", |vm, slots: (u32, u32, u32)| {
        forward(vm, SUPPORT, "describe", &<[u32; 3]>::from(slots))
    });
    natives.add("dumpThreads0", |vm, slots: (u32, u32, u32, u32)| {
        forward(vm, SUPPORT, "dump", &<[u32; 4]>::from(slots))
    });

    natives.class(SUPPORT);
    natives.add_with_frames("snapshots", snapshots);
    natives.add("construct", construct);
}

/// The oldest first.
fn platform_threads(vm: &Vm) -> Vec<&Thread> {
    let mut threads = Vec::from_iter(vm.state.threads.all().filter(|it| !it.is_virtual));
    threads.sort_unstable_by_key(|it| it.id);
    threads
}

fn with_ids<'a>(vm: &'a Vm, ids: &[i64]) -> Vec<Option<&'a Thread>> {
    if ids == [CURRENT_THREAD] {
        return vec![Some(&vm.state.threads.running)];
    }
    let threads = platform_threads(vm).into_iter();
    let by_id: FxHashMap<_, _> = threads.map(|it| (vm.get(it.object, ID), it)).collect();
    ids.iter().map(|id| by_id.get(id).copied()).collect()
}

fn measure(vm: &mut Vm, ids: &[i64], figure: fn(Consumption) -> u64) -> Vec<u64> {
    vm.charge_reading();
    let threads = with_ids(vm, ids).into_iter();
    threads
        .map(|it| it.map_or(UNKNOWN, |thread| figure(vm.consumption_of(thread))))
        .collect()
}

fn measure_into(vm: &mut Vm, (ids, into): (Ref, Ref), figure: fn(Consumption) -> u64) -> Flow<()> {
    let ids = vm.elements(ids);
    for (index, value) in (0..vm.length(into)).zip(measure(vm, &ids, figure)) {
        vm.set_element(into, index, value);
    }
    Ok(())
}

fn deadlocked(vm: &mut Vm, with_synchronizers: bool) -> Flow<Ref> {
    let threads = Locks::of(vm).deadlocked(vm, &platform_threads(vm), with_synchronizers);
    vm.new_references(THREAD, &threads)
}

struct Snapshot {
    thread: Ref,
    /// The lock, and its owner.
    awaited: (Ref, Ref),
    numbers: [u64; 5],
    monitors: Vec<Ref>,
}

/// The thread's status, and then how often and for how many milliseconds it was blocked, and has waited.
fn numbers_of(vm: &Vm, thread: &Thread) -> [u64; 5] {
    let mut statistics = thread.statistics.clone();
    if let Some(tally) = thread.wait.and_then(|it| statistics.tally_of(it)) {
        tally.nanos += vm.state.clock.nanos().saturating_sub(thread.waiting_since);
    }
    let millis = |nanos| match vm.state.statistics.shows_time_waited {
        true => nanos / NANOS_PER_MILLISECOND,
        false => UNKNOWN,
    };
    let place = match thread.wait {
        Some(Wait::Readable(_) | Wait::Writable(_)) => IN_NATIVE_CODE,
        _ => 0,
    };
    let (blocked, waited) = (statistics.blocked, statistics.waited);
    [
        status(thread) as u64 | place,
        blocked.count,
        millis(blocked.nanos),
        waited.count,
        millis(waited.nanos),
    ]
}

fn snapshots(
    vm: &mut Vm,
    (ids, with_monitors, with_synchronizers, with_traces): (Ref, bool, bool, bool),
) -> Flow<Ref> {
    let threads = match ids {
        Ref::NULL => platform_threads(vm).into_iter().map(Some).collect(),
        _ => with_ids(vm, &vm.elements(ids)),
    };
    let locks = Locks::of(vm);
    let snapshot = |thread: &Thread| Snapshot {
        thread: thread.object,
        awaited: locks.awaited_by(vm, thread),
        numbers: numbers_of(vm, thread),
        monitors: monitors_of(thread).filter(|_| with_monitors).collect(),
    };
    let snapshots = Vec::from_iter(threads.into_iter().map(|it| it.map(snapshot)));
    let mut owned = FxHashMap::default();
    if with_synchronizers {
        owned = synchronizers(vm);
        vm.state.clock.charge_bytes(vm.read_heap().used_bytes);
    }
    let mut rows = vec![Ref::NULL; snapshots.len()];
    for (row, it) in rows.iter_mut().zip(snapshots) {
        let Some(it) = it else { continue };
        let parts = [
            it.thread,
            it.awaited.0,
            it.awaited.1,
            vm.new_primitives(Type::Long, &it.numbers)?,
            match with_traces {
                true => trace_of(vm, it.thread)?,
                false => Ref::NULL,
            },
            vm.new_references(OBJECT, &it.monitors)?,
            vm.new_references(OBJECT, owned.get(&it.thread).map_or(&[], Vec::as_slice))?,
        ];
        *row = vm.new_references(OBJECT, &parts)?;
    }
    vm.new_references("[Ljava/lang/Object;", &rows)
}

/// The constructor takes the thread, its status, the lock and its owner, the other numbers, and the other references.
fn construct(vm: &mut Vm, (info, references, numbers): (u32, Ref, Ref)) -> Flow<()> {
    let [thread, lock, owner, rest @ ..]: [u32; 7] =
        std::array::from_fn(|index| vm.element(references, index as u32));
    let [status, tallies @ ..]: [u64; 5] =
        std::array::from_fn(|index| vm.element(numbers, index as u32));
    let first = [info, thread, status as u32, lock, owner];
    vm.tail_call(
        "java/lang/management/ThreadInfo",
        "<init>(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[",
        &[&first[..], &slots_of(&tallies), &rest].concat(),
    )
}
