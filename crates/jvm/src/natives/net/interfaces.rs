//! Host names and `NetworkInterface`. The machine is called `localhost`, and has only the loopback.

use super::addresses::ip_of_bytes;
use super::outside;
use crate::Vm;
use crate::flow::Flow;
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::network::is_local;

const LOOPBACK_MTU: i32 = 65_536;

pub(super) fn register(natives: &mut Registry) {
    for (class, name) in [
        ("java/net/InetAddress", "isIPv6Supported"),
        ("sun/nio/ch/Net", "isIPv6Available0"),
    ] {
        natives.class(class);
        natives.add(name, |vm, ()| vm.call_network_support::<()>("hasIPv6", &[]));
    }
    natives.class("java/net/InetAddress");
    natives.constant("isIPv4Available", true);
    for (class, look_up) in [
        (
            "java/net/Inet4AddressImpl",
            "lookupAllHostAddr(Ljava/lang/String;)",
        ),
        (
            "java/net/Inet6AddressImpl",
            "lookupAllHostAddr(Ljava/lang/String;I)",
        ),
    ] {
        natives.class(class);
        natives.add("getLocalHostName", |vm, ()| vm.new_string("localhost"));
        natives.add(look_up, |vm, (_, host): (Unused, Ref)| {
            vm.call_network_support::<()>("addressesOf", &[host.0])
        });
        natives.add("getHostByAddr", |vm, (_, bytes): (Unused, Ref)| {
            vm.call_network_support::<()>("nameOf", &[bytes.0])
        });
        natives.add("isReachable0", is_reachable);
    }

    natives.class("java/net/NetworkInterface");
    natives.add("getAll", |vm, ()| {
        vm.call_network_support::<()>("interfaces", &[])
    });
    natives.add("getByName0", |vm, name: Ref| {
        vm.call_network_support::<()>("interfaceNamed", &[name.0])
    });
    natives.add("getByIndex0", |vm, index: u32| {
        vm.call_network_support::<()>("interfaceAt", &[index])
    });
    natives.add("getByInetAddress0", |vm, address: Ref| {
        vm.call_network_support::<()>("interfaceWith", &[address.0])
    });
    natives.add("boundInetAddress0", |vm, address: Ref| {
        vm.call_network_support::<()>("isOwn", &[address.0])
    });
    natives.constant("isUp0", true);
    natives.constant("isLoopback0", true);
    natives.constant("getMTU0", LOOPBACK_MTU);
    natives.ignore(&["supportsMulticast0", "isP2P0", "getMacAddr0"]);

    // There are no system proxies, no search domain and no socket on the standard input, and ports have Linux's range.
    natives.class("sun/net/spi/DefaultProxySelector");
    natives.ignore(&["init()Z"]);
    natives.class("sun/net/dns/ResolverConfigurationImpl");
    natives.ignore(&["fallbackDomain0"]);
    natives.class("sun/nio/ch/InheritedChannel");
    natives.ignore(&["getChannel"]);
    natives.class("sun/net/PortConfig");
    natives.constant("getLower0", -1);
    natives.constant("getUpper0", -1);
}

fn is_reachable(vm: &mut Vm, (_, bytes): (Unused, Ref)) -> Flow<bool> {
    let ip = ip_of_bytes(&vm.elements(bytes));
    is_local(ip).then_some(true).ok_or_else(|| outside(ip))
}
