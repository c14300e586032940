//! `sun.nio.ch.Net`: a socket's life from opening to closing.

use std::net::SocketAddr;

use super::addresses::slots_of;
use super::{DESCRIPTOR_NUMBER, SUPPORT, UNAVAILABLE, io_exception, socket_exception};
use crate::Vm;
use crate::flow::{Flow, Trap};
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::network::SocketError;
use crate::network::events::{HANG_UP, READABLE, WRITABLE};
use crate::network::option_names::REUSE_ADDRESS;

/// The constants come from `Net`.
const SHUT_INPUT: i32 = 0;
const SHUT_OUTPUT: i32 = 1;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/Net");
    natives.constant("isExclusiveBindAvailable", -1);
    for name in [
        "isReusePortAvailable0",
        "shouldSetBothIPv4AndIPv6Options0",
        "canIPv6SocketJoinIPv4Group0",
        "canUseIPv6OptionsWithIPv4LocalAddress0",
    ] {
        natives.constant(name, true);
    }
    natives.ignore(&[
        "shouldShutdownWriteBeforeClose0",
        "canJoin6WithIPv4Group0",
        "discardOOB",
    ]);

    natives.add("socket0", open);
    natives.add(
        "bind0",
        |vm, (socket, _, _, ip, port): (Ref, Unused, Unused, Ref, i32)| {
            let (socket, address) = (vm.descriptor(socket), vm.socket_address(ip, port)?);
            vm.on_network(|network| network.bind(socket, address))
                .map_err(socket_exception)
        },
    );
    natives.add("listen", |vm, (socket, backlog): (Ref, u32)| {
        let socket = vm.descriptor(socket);
        vm.on_network(|network| network.listen(socket, backlog as usize))
            .map_err(socket_exception)
    });
    natives.add("connect0", connect);
    natives.add("pollConnect", is_connected);
    natives.add("accept", accept);
    natives.add("shutdown", |vm, (socket, how): (Ref, i32)| {
        let socket = vm.descriptor(socket);
        vm.on_network(|network| network.shut_down(socket, how != SHUT_OUTPUT, how != SHUT_INPUT));
        Ok(())
    });
    natives.add("localPort", |vm, socket: Ref| {
        Ok(u32::from(local(vm, socket)?.port()))
    });
    natives.add("localInetAddress", |vm, socket: Ref| {
        vm.call_network_support::<()>("address", &slots_of(local(vm, socket)?.ip()))
    });
    natives.add("remotePort", |vm, socket: Ref| {
        Ok(u32::from(remote(vm, socket)?.port()))
    });
    natives.add("remoteInetAddress", |vm, socket: Ref| {
        vm.call_network_support::<()>("address", &slots_of(remote(vm, socket)?.ip()))
    });

    natives.class("sun/nio/ch/UnixAsynchronousSocketChannelImpl");
    natives.add("checkConnect", |vm, socket: i32| {
        let outcome = vm.state.network.take_error(socket);
        outcome.map_err(socket_exception)
    });
    natives.class("sun/nio/ch/DatagramChannelImpl");
    natives.add("disconnect0", |vm, socket: Ref| {
        let socket = vm.descriptor(socket);
        let outcome = vm.state.network.disconnect(socket);
        outcome.map_err(socket_exception)
    });
    natives.class("sun/nio/ch/UnixDomainSockets");
    natives.constant("init()Z", true);

    natives.class("sun/nio/ch/UnixDispatcher");
    natives.add("preClose0", |vm, socket: Ref| {
        let socket = vm.descriptor(socket);
        vm.on_network(|network| network.begin_closing(socket));
        Ok(())
    });
    natives.add("close0", |vm, socket: Ref| {
        let socket = vm.descriptor(socket);
        vm.on_network(|network| network.close(socket));
        Ok(())
    });
}

fn open(vm: &mut Vm, (is_ipv6, is_stream, reuses): (bool, bool, i32)) -> Flow<i32> {
    vm.on_network(|network| {
        let socket = network.open_socket(is_stream, is_ipv6)?;
        network.set_option(socket, REUSE_ADDRESS, reuses)?;
        Ok(socket)
    })
    .map_err(socket_exception)
}

/// The library does the waiting, also for a socket that blocks.
fn connect(vm: &mut Vm, (_, socket, ip, port): (Unused, Ref, Ref, i32)) -> Flow<i32> {
    let (socket, target) = (vm.descriptor(socket), vm.socket_address(ip, port)?);
    match vm.on_network(|network| network.connect(socket, target)) {
        Ok(()) => Ok(1),
        Err(SocketError::WouldBlock | SocketError::Interrupted) => Ok(UNAVAILABLE),
        Err(error) => Err(socket_exception(error)),
    }
}

/// The library never gives this one time to wait.
fn is_connected(vm: &mut Vm, socket: Ref) -> Flow<bool> {
    let socket = vm.descriptor(socket);
    let events = vm.state.network.ready(socket, WRITABLE);
    match vm.state.network.take_error(socket) {
        Err(SocketError::Interrupted) => Ok(false),
        Err(error) => Err(socket_exception(error)),
        Ok(()) if events & HANG_UP != 0 => Err(socket_exception(SocketError::NotConnected)),
        Ok(()) => Ok(events != 0),
    }
}

fn accept(vm: &mut Vm, (listener, accepted, peer): (Ref, Ref, Ref)) -> Flow<i32> {
    // Nothing may make this run again once a connection has left the queue.
    vm.initialized_library_class(SUPPORT)?;
    let finish = vm.library_method(SUPPORT, "accepted")?;
    vm.entry(finish)?;
    let listener = vm.descriptor(listener);
    let outcome = vm.when_ready(listener, READABLE, io_exception, |vm, _| {
        vm.state.network.accept(listener)
    })?;
    let (socket, address) = match outcome {
        Ok(connection) => connection,
        Err(status) => return Ok(status),
    };
    vm.set(accepted, DESCRIPTOR_NUMBER, socket);
    let arguments = [
        &[peer.0][..],
        &slots_of(address.ip()),
        &[address.port().into()],
    ];
    Err(Trap::TailCall(finish, arguments.concat()))
}

fn local(vm: &Vm, socket: Ref) -> Flow<SocketAddr> {
    let address = vm.state.network.local_address(vm.descriptor(socket));
    address.map_err(socket_exception)
}

fn remote(vm: &Vm, socket: Ref) -> Flow<SocketAddr> {
    let address = vm.state.network.remote_address(vm.descriptor(socket));
    address.map_err(socket_exception)
}
