//! Addresses, as `InetAddress` and C's `sockaddr` hold them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use crate::Vm;
use crate::flow::{Flow, null_pointer};
use crate::memory::{Field, Ref};
use crate::natives::Registry;

const HOLDER: Field<Ref> = Field::new("java/net/InetAddress", "holder");
const FAMILY: Field<i32> = Field::new("java/net/InetAddress$InetAddressHolder", "family");
const IPV4_BITS: Field<u32> = Field::new("java/net/InetAddress$InetAddressHolder", "address");
const IPV6_HOLDER: Field<Ref> = Field::new("java/net/Inet6Address", "holder6");
const IPV6_BYTES: Field<Ref> = Field::new("java/net/Inet6Address$Inet6AddressHolder", "ipaddress");
/// The constants come from `InetAddress`.
const IPV4: i32 = 1;

/// Linux's `sockaddr_in` and `sockaddr_in6`, which both start with the family.
const AF_INET: u16 = 2;
const AF_INET6: u16 = 10;
const PORT_OFFSET: u32 = 2;
const IPV4_OFFSET: u32 = 4;
const IPV6_OFFSET: u32 = 8;
const IPV6_SIZE: u32 = 28;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/NativeSocketAddress");
    for (name, value) in [
        ("AFINET", AF_INET.into()),
        ("AFINET6", AF_INET6.into()),
        ("sizeofSockAddr4", 16),
        ("sizeofSockAddr6", IPV6_SIZE),
        ("sizeofFamily", 2),
        ("offsetFamily", 0),
        ("offsetSin4Port", PORT_OFFSET),
        ("offsetSin4Addr", IPV4_OFFSET),
        ("offsetSin6Port", PORT_OFFSET),
        ("offsetSin6FlowInfo", 4),
        ("offsetSin6Addr", IPV6_OFFSET),
        ("offsetSin6ScopeId", 24),
    ] {
        natives.constant(name, value);
    }
}

/// Reads an address from 4 or 16 bytes. An IPv4 address that is mapped to IPv6 is that IPv4 address.
pub(super) fn ip_of_bytes(bytes: &[u8]) -> IpAddr {
    match <[u8; 4]>::try_from(bytes) {
        Ok(bytes) => bytes.into(),
        Err(_) => Ipv6Addr::from(<[u8; 16]>::try_from(bytes).unwrap_or_default()).to_canonical(),
    }
}

fn as_ipv6(ip: IpAddr) -> Ipv6Addr {
    match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    }
}

/// The two `long` arguments from which the support class makes an `InetAddress`.
pub(super) fn slots_of(ip: IpAddr) -> [u32; 4] {
    [64, 96, 0, 32].map(|shift| (as_ipv6(ip).to_bits() >> shift) as u32)
}

impl Vm {
    /// Makes a socket address from an `InetAddress`.
    pub(super) fn socket_address(&self, address: Ref, port: i32) -> Flow<SocketAddr> {
        if address.is_null() {
            return Err(null_pointer());
        }
        let holder = self.get(address, HOLDER);
        let ip = match self.get(holder, FAMILY) {
            IPV4 => Ipv4Addr::from_bits(self.get(holder, IPV4_BITS)).into(),
            _ => ip_of_bytes(&self.elements(self.get(self.get(address, IPV6_HOLDER), IPV6_BYTES))),
        };
        Ok(SocketAddr::new(ip, port as u16))
    }

    pub(super) fn read_sockaddr(&self, start: u32) -> SocketAddr {
        let (offset, length) = match self.arena.read(start) {
            AF_INET => (IPV4_OFFSET, 4),
            _ => (IPV6_OFFSET, 16),
        };
        let ip = ip_of_bytes(self.arena.span(start.wrapping_add(offset), length));
        let port = self.arena.read(start.wrapping_add(PORT_OFFSET));
        SocketAddr::new(ip, u16::from_be(port))
    }

    /// Always writes the address as IPv6, from which the library takes a mapped IPv4 address out again.
    pub(super) fn write_sockaddr(&mut self, start: u32, address: SocketAddr) {
        self.arena.span_mut(start, IPV6_SIZE).fill(0);
        self.arena.write(start, AF_INET6);
        self.arena
            .write(start.wrapping_add(PORT_OFFSET), address.port().to_be());
        let ip = as_ipv6(address.ip()).octets();
        self.arena.write_bytes(start.wrapping_add(IPV6_OFFSET), &ip);
    }
}
