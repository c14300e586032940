//! Waiting for descriptors: the natives behind selectors, asynchronous channels, time limits and virtual threads' sockets.

use super::{INTERRUPTED, io_exception};
use crate::Vm;
use crate::flow::Flow;
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::values::Address;
use crate::network::Descriptor;
use crate::network::events::{ERROR, HANG_UP, INVALID, READABLE, WRITABLE};

/// Linux's `epoll_event`: the events, and then 8 bytes for the descriptor.
const EVENT_BYTES: u32 = 12;
const DATA_OFFSET: u32 = 4;
/// The constants come from `EPoll`.
const DELETE: i32 = 2;
const EINVAL: i32 = 22;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/Net");
    for (name, event) in [
        ("pollinValue", READABLE),
        ("polloutValue", WRITABLE),
        ("pollconnValue", WRITABLE),
        ("pollerrValue", ERROR),
        ("pollhupValue", HANG_UP),
        ("pollnvalValue", INVALID),
    ] {
        natives.constant(name, event);
    }
    natives.add("poll", poll);

    natives.class("sun/nio/ch/EPoll");
    natives.constant("eventSize", EVENT_BYTES);
    natives.constant("eventsOffset", 0);
    natives.constant("dataOffset", DATA_OFFSET);
    natives.add("create", |vm, ()| {
        vm.state.network.open_poller().map_err(io_exception)
    });
    natives.add("ctl", control);
    natives.add("wait(I", wait);

    natives.class("sun/nio/ch/EventFD");
    natives.add("eventfd0", |vm, ()| {
        vm.state.network.open_event().map_err(io_exception)
    });
    natives.add("set0", |vm, event: Descriptor| {
        set_event(vm, event, true).map(|_| size_of::<u64>() as u32)
    });
    natives.class("sun/nio/ch/IOUtil");
    natives.add("drain", |vm, event: Descriptor| set_event(vm, event, false));
}

fn set_event(vm: &mut Vm, event: Descriptor, value: bool) -> Flow<bool> {
    vm.on_network(|network| network.set_event(event, value))
        .map_err(io_exception)
}

/// The library waits for one event at a time, and again if it has time left.
fn poll(vm: &mut Vm, (socket, event, millis): (Ref, u32, i64)) -> Flow<u32> {
    let (socket, has_waited) = (vm.descriptor(socket), vm.take_has_waited());
    match vm.state.network.ready(socket, event) {
        0 if millis != 0 && !has_waited => Err(vm.sleep_until(socket, event, millis)),
        events => Ok(events),
    }
}

fn control(
    vm: &mut Vm,
    (poller, operation, watched, events): (Descriptor, i32, Descriptor, u32),
) -> Flow<i32> {
    let outcome = vm.on_network(|network| match operation {
        DELETE => network.unwatch(poller, watched),
        _ => network.watch(poller, watched, events),
    });
    Ok(outcome.map_or(EINVAL, |()| 0))
}

fn wait(
    vm: &mut Vm,
    (poller, Address(first), most, millis): (Descriptor, Address, u32, i32),
) -> Flow<i32> {
    let has_waited = vm.take_has_waited();
    let ready = vm.state.network.take_ready(poller, most as usize);
    let ready = ready.map_err(io_exception)?;
    if ready.is_empty() && millis != 0 {
        return match has_waited {
            // The library works out whether time is left.
            true => Ok(INTERRUPTED),
            false => Err(vm.sleep_until(poller, READABLE, millis.into())),
        };
    }
    for (index, &(descriptor, events)) in ready.iter().enumerate() {
        let event = first.wrapping_add(index as u32 * EVENT_BYTES);
        vm.arena.write(event, events);
        vm.arena.write(event.wrapping_add(DATA_OFFSET), descriptor);
    }
    Ok(ready.len() as i32)
}
