//! The beans of memory, its pools and the collector. The pool outside the heap is that of interned strings and linked constants.

use std::rc::Rc;

use jarlab_program::bytecode::Type;

use super::{NANOS_PER_MILLISECOND, forward, slots_of};
use crate::Vm;
use crate::flow::Flow;
use crate::memory::{Field, MAX_HEAP_BYTES, ROOTS, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::run::Wait;

const SUPPORT: &str = "com/sun/management/internal/JarlabMemory";
const FACTORY: &str = "sun/management/ManagementFactoryHelper";
const IS_HEAP: Field<bool> = Field::new("sun/management/MemoryPoolImpl", "isHeap");
/// The arguments of the constructor, with the object itself.
const GC_INFO_SLOTS: usize = 11;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/management/MemoryImpl");
    natives.add("getMemoryPools0", |vm, ()| {
        forward(vm, SUPPORT, "pools", &[])
    });
    natives.add("getMemoryManagers0", |vm, ()| {
        forward(vm, SUPPORT, "managers", &[])
    });
    natives.add("getMemoryUsage0", |vm, (_, is_heap): (Unused, bool)| {
        usage(vm, is_heap, vm.read_heap().used_bytes)
    });

    natives.class("sun/management/MemoryManagerImpl");
    natives.add("getMemoryPools0", |vm, this: Ref| {
        forward(vm, SUPPORT, "poolsOf", &[this.0])
    });
    natives.class("sun/management/MemoryPoolImpl");
    natives.add("getMemoryManagers0", |vm, this: Ref| {
        forward(vm, SUPPORT, "managersOf", &[this.0])
    });
    natives.add("getUsage0", |vm, this: Ref| {
        usage(vm, vm.get(this, IS_HEAP), vm.read_heap().used_bytes)
    });
    natives.add("getPeakUsage0", |vm, this: Ref| {
        let peak = vm.state.statistics.peak_heap_bytes;
        usage(
            vm,
            vm.get(this, IS_HEAP),
            peak.max(vm.read_heap().used_bytes),
        )
    });
    natives.add("resetPeakUsage0", |vm, this: Ref| {
        if vm.get(this, IS_HEAP) {
            vm.state.statistics.peak_heap_bytes = 0;
        }
        Ok(())
    });
    natives.add("getCollectionUsage0", |vm, this: Ref| {
        let [_, after] = vm.state.statistics.last_collection;
        match vm.get(this, IS_HEAP) {
            true => usage(vm, true, after.used_bytes),
            false => Ok(Ref::NULL),
        }
    });

    natives.class("sun/management/GarbageCollectorImpl");
    natives.add("getCollectionCount", |vm, ()| {
        Ok(vm.state.statistics.collections.count)
    });
    natives.add("getCollectionTime", |vm, ()| {
        Ok(vm.state.statistics.collections.nanos / NANOS_PER_MILLISECOND)
    });
    natives.class("com/sun/management/internal/GarbageCollectorExtImpl");
    natives.add("setNotificationEnabled", |vm, ()| {
        forward(vm, SUPPORT, "startNotifying", &[])
    });
    natives.class("com/sun/management/internal/GcInfoBuilder");
    natives.ignore(&["getNumGcExtAttributes", "fillGcAttributeInfo"]);
    natives.add("getLastGcInfo0", |vm, this: Ref| {
        forward(vm, SUPPORT, "lastCollection", &[this.0])
    });

    natives.class("sun/rmi/transport/GC");
    natives.add("maxObjectInspectionAge", |vm, ()| {
        let [_, after] = vm.state.statistics.last_collection;
        Ok(vm.state.clock.nanos().saturating_sub(after.nanos) / NANOS_PER_MILLISECOND)
    });

    natives.class("com/sun/management/internal/Flag");
    natives.ignore(&["initialize"]);
    natives.add("getFlag", |vm, name: Ref| {
        forward(vm, SUPPORT, "option", &[name.0])
    });
    natives.add("getAllFlags", |vm, ()| {
        forward(vm, SUPPORT, "allOptions", &[])
    });

    register_support(natives);
}

fn register_support(natives: &mut Registry) {
    natives.class(SUPPORT);
    natives.add("describeLastCollection", |vm, ()| {
        let [before, after] = vm.state.statistics.last_collection;
        let numbers = [
            vm.state.statistics.collections.count,
            before.nanos / NANOS_PER_MILLISECOND,
            after.nanos / NANOS_PER_MILLISECOND,
            before.used_bytes,
            after.used_bytes,
        ];
        vm.new_primitives(Type::Long, &numbers)
    });
    natives.add("awaitCollectionAfter", |vm, collection: u64| {
        match vm.state.statistics.collections.count > collection {
            true => Ok(()),
            false => Err(vm.block(Wait::Collection, None)),
        }
    });
    natives.add(
        "newPool",
        |vm, (name, is_heap, threshold, other): (u32, u32, u64, u64)| {
            let arguments = [vec![name, is_heap], slots_of(&[threshold, other])];
            forward(vm, FACTORY, "createMemoryPool", &arguments.concat())
        },
    );
    natives.add("newManager", |vm, name: Ref| {
        forward(vm, FACTORY, "createMemoryManager", &[name.0])
    });
    natives.add("allocate", |vm, class: Ref| {
        let class = vm.mirrored(class)?.id;
        vm.initialize(class)?;
        vm.new_object(class)
    });
    natives.add_boxed(
        "construct",
        Rc::new(|vm, slots| {
            let constructor = "<init>(Lcom/sun/management/internal/GcInfoBuilder;";
            vm.tail_call(
                "com/sun/management/GcInfo",
                constructor,
                &slots[..GC_INFO_SLOTS],
            )
        }),
    );
}

/// A `MemoryUsage`. Outside the heap, nothing is ever freed, so there is only one figure.
fn usage(vm: &mut Vm, is_heap: bool, heap_bytes: u64) -> Flow<Ref> {
    let [roots, _] = vm.state.heap.used();
    let figures = match is_heap {
        true => [heap_bytes, vm.heap_capacity().into(), MAX_HEAP_BYTES.into()],
        false => [roots.len(), ROOTS.len(), ROOTS.len()].map(|it| it as u64),
    };
    forward(vm, SUPPORT, "usage", &slots_of(&figures)).map(|()| Ref::NULL)
}
