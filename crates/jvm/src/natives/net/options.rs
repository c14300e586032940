//! Socket options, with those of `jdk.net`.

use super::socket_exception;
use crate::Vm;
use crate::flow::Flow;
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::values::{Argument, Unused};
use crate::network::option_names::{
    DONT_FRAGMENT, KEEP_ALIVE_IDLE, KEEP_ALIVE_INTERVAL, KEEP_ALIVE_PROBES, QUICK_ACK,
};
use crate::network::{Descriptor, SocketOption};

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/Net");
    natives.add(
        "getIntOption0",
        |vm, (socket, _, option): (Ref, Unused, SocketOption)| {
            get(vm, vm.descriptor(socket), option)
        },
    );
    natives.add(
        "setIntOption0",
        |vm, (socket, _, option, value): (Ref, Unused, SocketOption, i32)| {
            set(vm, vm.descriptor(socket), option, value)
        },
    );

    natives.class("jdk/net/LinuxSocketOptions");
    natives.constant("keepAliveOptionsSupported0", true);
    natives.constant("quickAckSupported0", true);
    natives.constant("incomingNapiIdSupported0", true);
    // The loopback has no queue of a network card.
    natives.ignore(&["getIncomingNapiId0"]);
    for (getter, setter, option) in [
        (
            "getTcpKeepAliveTime0",
            "setTcpKeepAliveTime0",
            KEEP_ALIVE_IDLE,
        ),
        (
            "getTcpKeepAliveIntvl0",
            "setTcpKeepAliveIntvl0",
            KEEP_ALIVE_INTERVAL,
        ),
        (
            "getTcpKeepAliveProbes0",
            "setTcpKeepAliveProbes0",
            KEEP_ALIVE_PROBES,
        ),
        ("getQuickAck0", "setQuickAck0", QUICK_ACK),
        ("getIpDontFragment0", "setIpDontFragment0", DONT_FRAGMENT),
    ] {
        natives.add_boxed(
            getter,
            std::rc::Rc::new(move |vm, mut slots| {
                get(vm, Descriptor::take(&mut slots), option).map(|value| value as u64)
            }),
        );
        natives.add_boxed(
            setter,
            std::rc::Rc::new(move |vm, mut slots| {
                let (socket, value) = Argument::take(&mut slots);
                set(vm, socket, option, value).map(|()| 0)
            }),
        );
    }
}

fn get(vm: &Vm, socket: Descriptor, option: SocketOption) -> Flow<i32> {
    let value = vm.state.network.option(socket, option);
    value.map_err(socket_exception)
}

fn set(vm: &mut Vm, socket: Descriptor, option: SocketOption, value: i32) -> Flow<()> {
    vm.on_network(|network| network.set_option(socket, option, value))
        .map_err(socket_exception)
}
