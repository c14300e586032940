//! The natives behind the platform's management beans. Every figure comes from guest state, never from the host or a cache.

mod locks;
mod memory;
mod process;
mod threads;

use super::Registry;
use crate::Vm;
use crate::flow::Flow;

const NANOS_PER_MILLISECOND: u64 = 1_000_000;

pub(super) fn register(natives: &mut Registry) {
    memory::register(natives);
    process::register(natives);
    threads::register(natives);
}

/// Hands a native's work to a static method of a class that may not be initialised yet.
fn forward(vm: &mut Vm, class: &str, method: &str, arguments: &[u32]) -> Flow<()> {
    vm.initialized_library_class(class)?;
    vm.tail_call(class, method, arguments)
}

/// The values as arguments of the type `long`.
fn slots_of(values: &[u64]) -> Vec<u32> {
    let halves = values.iter().map(|&it| [it as u32, (it >> 32) as u32]);
    halves.flatten().collect()
}
