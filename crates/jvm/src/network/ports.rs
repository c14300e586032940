//! Addresses and ports: who has which, and who gets what is sent there.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::RangeInclusive;

use super::option_names::{REUSE_ADDRESS, REUSE_PORT};
use super::{Descriptor, Endpoint, Kind, Network, SocketError, SocketResult};

/// Linux's default range. It has more ports than there can be sockets.
const EPHEMERAL: RangeInclusive<u16> = 32_768..=60_999;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    /// Any TCP socket.
    Stream,
    /// Listeners are entered twice, so that finding one does not pass all that it has accepted.
    Listener,
    Datagram,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Ports {
    holders: BTreeSet<(Role, u16, Descriptor)>,
    /// Ephemeral ports are dealt in turn, so one that was just closed stays free for long.
    dealt: usize,
}

impl Ports {
    pub fn hold(&mut self, role: Role, port: u16, descriptor: Descriptor) {
        self.holders.insert((role, port, descriptor));
    }

    pub fn release(&mut self, descriptor: Descriptor, endpoint: &Endpoint) {
        if let Some(local) = endpoint.local {
            for role in [Role::Stream, Role::Listener, Role::Datagram] {
                self.holders.remove(&(role, local.port(), descriptor));
            }
        }
    }

    fn holders(&self, role: Role, port: u16) -> impl Iterator<Item = Descriptor> {
        let range = (role, port, Descriptor::MIN)..=(role, port, Descriptor::MAX);
        self.holders.range(range).map(|holder| holder.2)
    }

    fn deal(&mut self, role: Role) -> u16 {
        loop {
            let port = EPHEMERAL.start() + self.dealt as u16;
            self.dealt = (self.dealt + 1) % EPHEMERAL.len();
            if self.holders(role, port).next().is_none() {
                return port;
            }
        }
    }
}

pub(crate) fn is_local(ip: IpAddr) -> bool {
    ip.is_loopback() || ip.is_unspecified()
}

/// Whether a socket that is bound to `bound` gets what is sent to `ip`.
fn covers(bound: IpAddr, ip: IpAddr) -> bool {
    bound == ip || bound.is_unspecified() && (bound.is_ipv6() || ip.is_ipv4())
}

fn loopback_like(ip: IpAddr) -> IpAddr {
    match ip {
        IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
    }
}

impl Endpoint {
    fn wildcard(&self) -> IpAddr {
        match self.is_ipv6 {
            true => Ipv6Addr::UNSPECIFIED.into(),
            false => Ipv4Addr::UNSPECIFIED.into(),
        }
    }

    /// The socket's address as `remote` sees it.
    pub(super) fn address_towards(&self, remote: Option<SocketAddr>) -> SocketAddr {
        match (self.local.unwrap_or((self.wildcard(), 0).into()), remote) {
            (local, Some(remote)) if local.ip().is_unspecified() => {
                (loopback_like(remote.ip()), local.port()).into()
            }
            (local, _) => local,
        }
    }
}

impl Network {
    pub fn local_address(&self, descriptor: Descriptor) -> SocketResult<SocketAddr> {
        self.endpoint(descriptor)
            .map(|it| it.address_towards(it.remote))
    }

    pub fn remote_address(&self, descriptor: Descriptor) -> SocketResult<SocketAddr> {
        let remote = self.endpoint(descriptor)?.remote;
        remote.ok_or(SocketError::NotConnected)
    }

    pub fn bind(&mut self, descriptor: Descriptor, mut address: SocketAddr) -> SocketResult<()> {
        let endpoint = self.endpoint(descriptor)?;
        let role = match (&endpoint.kind, endpoint.local) {
            (Kind::Unconnected, None) => Role::Stream,
            (Kind::Datagram(_), None) => Role::Datagram,
            _ => return Err(SocketError::Invalid),
        };
        if address.is_ipv6() && !endpoint.is_ipv6 {
            return Err(SocketError::FamilyUnavailable);
        } else if address.ip().is_unspecified() {
            address.set_ip(endpoint.wildcard());
        } else if address.ip().is_multicast() {
            return Err(SocketError::Outside(address));
        } else if !address.ip().is_loopback() {
            return Err(SocketError::AddressNotAvailable);
        }
        match address.port() {
            0 => address.set_port(self.ports.deal(role)),
            _ => self.check_free(endpoint, role, address)?,
        }
        self.ports.hold(role, address.port(), descriptor);
        self.endpoint_mut(descriptor)?.local = Some(address);
        Ok(())
    }

    pub(super) fn bind_if_unbound(&mut self, descriptor: Descriptor) -> SocketResult<SocketAddr> {
        if self.endpoint(descriptor)?.local.is_none() {
            self.bind(descriptor, (Ipv4Addr::UNSPECIFIED, 0).into())?;
        }
        self.local_address(descriptor)
    }

    pub(super) fn check_free(
        &self,
        endpoint: &Endpoint,
        role: Role,
        address: SocketAddr,
    ) -> SocketResult<()> {
        let is_in_the_way = |(_, other, ip): (_, &Endpoint, _)| {
            let both_have = |option| endpoint.has(option) && other.has(option);
            let may_share = both_have(REUSE_PORT)
                || both_have(REUSE_ADDRESS) && !matches!(other.kind, Kind::Listener(_));
            !may_share && (covers(ip, address.ip()) || covers(address.ip(), ip))
        };
        match self.bound_to(role, address.port()).any(is_in_the_way) {
            true => Err(SocketError::AddressInUse),
            false => Ok(()),
        }
    }

    fn bound_to(
        &self,
        role: Role,
        port: u16,
    ) -> impl Iterator<Item = (Descriptor, &Endpoint, IpAddr)> {
        self.ports.holders(role, port).filter_map(|descriptor| {
            let endpoint = self.endpoints.get(&descriptor)?;
            Some((descriptor, endpoint, endpoint.local?.ip()))
        })
    }

    /// Where a socket reaches when it names `target`. This is the only way to a remote address, and none leads outside.
    pub(super) fn route(
        &mut self,
        descriptor: Descriptor,
        mut target: SocketAddr,
    ) -> SocketResult<SocketAddr> {
        if !is_local(target.ip()) {
            return Err(SocketError::Outside(target));
        } else if target.is_ipv6() && !self.endpoint(descriptor)?.is_ipv6 {
            return Err(SocketError::FamilyUnavailable);
        }
        self.bind_if_unbound(descriptor)?;
        let own = self.endpoint(descriptor)?.address_towards(None).ip();
        let family = if own.is_unspecified() {
            target.ip()
        } else {
            own
        };
        if target.ip().is_unspecified() {
            target.set_ip(loopback_like(family));
        }
        match family.is_ipv4() == target.is_ipv4() {
            true => Ok(target),
            false => Err(SocketError::Unreachable),
        }
    }

    /// The socket that fits most closely, and the latest among equals.
    pub(super) fn receiver(
        &self,
        role: Role,
        source: SocketAddr,
        target: SocketAddr,
    ) -> Option<Descriptor> {
        self.bound_to(role, target.port())
            .filter(|(_, it, ip)| {
                covers(*ip, target.ip()) && it.remote.is_none_or(|peer| peer == source)
            })
            .max_by_key(|(_, it, ip)| (it.remote.is_some(), !ip.is_unspecified()))
            .map(|(descriptor, ..)| descriptor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_route_leads_to_an_address_that_is_not_the_machines() {
        let mut network = Network::default();
        for text in ["192.0.2.1:80", "[2001:db8::1]:80"] {
            let address = text.parse().unwrap();
            let [stream, datagram] = [true, false].map(|it| network.open_socket(it, true).unwrap());
            let outside = SocketError::Outside(address);
            assert_eq!(network.connect(stream, address), Err(outside));
            assert_eq!(network.connect(datagram, address), Err(outside));
            assert_eq!(network.send(datagram, b"", Some(address)), Err(outside));
            let bound = network.bind(stream, address);
            assert_eq!(bound, Err(SocketError::AddressNotAvailable));
        }
    }
}
