//! The beans of the runtime, of class loading and compilation, and of the operating system.

use super::NANOS_PER_MILLISECOND;
use crate::Vm;
use crate::flow::Flow;
use crate::memory::{MAX_HEAP_BYTES, Ref};
use crate::natives::Registry;
use crate::natives::platform::{PROCESS_ID, PROCESSORS, arguments};
use crate::natives::values::Unused;

const MANAGEMENT: &str = "sun/management/VMManagementImpl";

/// The supported optional features, which are all but HotSpot's diagnostic commands.
const SUPPORTED: [&str; 8] = [
    "compTimeMonitoringSupport",
    "threadContentionMonitoringSupport",
    "currentThreadCpuTimeSupport",
    "otherThreadCpuTimeSupport",
    "objectMonitorUsageSupport",
    "synchronizerUsageSupport",
    "threadAllocatedMemorySupport",
    "gcNotificationSupport",
];

/// HotSpot's default heap is a quarter of its computer's memory.
const PHYSICAL_BYTES: u64 = 4 * MAX_HEAP_BYTES as u64;
const MAX_DESCRIPTORS: u64 = 16_384;
const STANDARD_STREAMS: usize = 3;

pub(super) fn register(natives: &mut Registry) {
    natives.class(MANAGEMENT);
    natives.add("initOptionalSupportFields", declare_support);
    natives.add("getVersion0", |vm, ()| vm.new_string("4.0"));
    natives.add("getVmArguments0", arguments);
    natives.add("getStartupTime", |vm, ()| Ok(vm.options.start_millis));
    natives.add("getUptime0", |vm, ()| {
        vm.charge_reading();
        Ok(vm.state.clock.nanos() / NANOS_PER_MILLISECOND)
    });
    natives.constant("getProcessId", PROCESS_ID);
    natives.constant("getAvailableProcessors", PROCESSORS);
    natives.add("getTotalClassCount", |vm, ()| Ok(class_count(vm)));
    // Compiling takes none of the guest's time, and unloading is not counted.
    natives.ignore(&["getTotalCompileTime", "getUnloadedClassCount"]);
    natives.add("getCompilerName", |vm, ()| vm.new_string("Jarlab"));

    // There is no log that these would turn on.
    natives.add("getVerboseGC", |vm, ()| {
        Ok(vm.state.statistics.is_gc_verbose)
    });
    natives.add("getVerboseClass", |vm, ()| {
        Ok(vm.state.statistics.is_loading_verbose)
    });
    natives.class("sun/management/MemoryImpl");
    natives.add("setVerboseGC", |vm, (_, value): (Unused, bool)| {
        vm.state.statistics.is_gc_verbose = value;
        Ok(())
    });
    natives.class("sun/management/ClassLoadingImpl");
    natives.add("setVerboseClass", |vm, value: bool| {
        vm.state.statistics.is_loading_verbose = value;
        Ok(())
    });

    natives.class("jdk/internal/platform/CgroupMetrics");
    natives.ignore(&["isUseContainerSupport"]);
    natives.class("jdk/internal/misc/Unsafe");
    natives.add("getLoadAverage0", |vm, (_, loads): (Unused, Ref)| {
        vm.set_element(loads, 0, busy_share(vm));
        Ok(1)
    });
    natives.class("com/sun/management/internal/OperatingSystemImpl");
    natives.ignore(&[
        "initialize0",
        "getFreeSwapSpaceSize0",
        "getTotalSwapSpaceSize0",
    ]);
    natives.add("getCommittedVirtualMemorySize0", |vm, ()| {
        Ok(vm.heap_capacity())
    });
    natives.constant("getTotalMemorySize0", PHYSICAL_BYTES);
    natives.add("getFreeMemorySize0", |vm, ()| {
        Ok(PHYSICAL_BYTES - vm.read_heap().used_bytes)
    });
    natives.constant("getMaxFileDescriptorCount0", MAX_DESCRIPTORS);
    natives.add("getOpenFileDescriptorCount0", |vm, ()| {
        let (files, network) = (&vm.state.files, &vm.state.network);
        Ok((STANDARD_STREAMS + files.open_count() + network.open_count()) as u64)
    });
    natives.add("getProcessCpuTime0", |vm, ()| {
        vm.charge_reading();
        Ok(vm.total_consumption().busy_nanos)
    });
    for name in ["getProcessCpuLoad0", "getCpuLoad0"] {
        natives.add(name, |vm, ()| Ok(busy_share(vm) / f64::from(PROCESSORS)));
    }
}

fn declare_support(vm: &mut Vm, (): ()) -> Flow<()> {
    let class = vm.library_class(MANAGEMENT)?;
    for name in SUPPORTED {
        let address = vm.classes.resolve_field(class, name, "Z")?.place();
        vm.arena.write(address, true);
    }
    Ok(())
}

/// The library's classes stay loaded across rollbacks, so of those only the ones whose initialiser has run count.
fn class_count(vm: &Vm) -> u64 {
    let of_library = vm
        .classes
        .iter()
        .filter(|it| it.has_initializer && vm.serial(it) == 0 && vm.is_initialized(it));
    u64::from(vm.state.defined_classes) + of_library.count() as u64
}

/// The busy share of the time since the start, in which one thread ran at a time.
fn busy_share(vm: &Vm) -> f64 {
    vm.total_consumption().busy_nanos as f64 / vm.state.clock.nanos().max(1) as f64
}
