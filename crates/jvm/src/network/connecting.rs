//! How TCP connections come about: `listen`, `connect` and `accept`.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::option_names::LINGER;
use super::ports::Role;
use super::streams::Stream;
use super::{Descriptor, Endpoint, Kind, Network, SocketError, SocketResult};

/// Linux's `somaxconn`.
const MAX_BACKLOG: usize = 4096;

#[derive(Clone, Default, Hash)]
pub(super) struct Listener {
    backlog: usize,
    /// The server's ends of connections that have yet to be accepted.
    pub established: VecDeque<Descriptor>,
    /// Clients for which there was no room. On Linux they would try again and again.
    waiting: VecDeque<Descriptor>,
}

impl Network {
    fn listener(&mut self, descriptor: Descriptor) -> SocketResult<&mut Listener> {
        match &mut self.endpoint_mut(descriptor)?.kind {
            Kind::Listener(listener) => Ok(listener),
            _ => Err(SocketError::Invalid),
        }
    }

    pub fn listen(&mut self, descriptor: Descriptor, backlog: usize) -> SocketResult<()> {
        let address = self.bind_if_unbound(descriptor)?;
        let endpoint = self.endpoint(descriptor)?;
        if matches!(endpoint.kind, Kind::Unconnected) {
            self.check_free(endpoint, Role::Listener, address)?;
            self.ports.hold(Role::Listener, address.port(), descriptor);
            self.endpoint_mut(descriptor)?.kind = Kind::Listener(Listener::default());
        }
        self.listener(descriptor)?.backlog = backlog.min(MAX_BACKLOG);
        Ok(())
    }

    /// A TCP socket that does not block always has to ask for the outcome afterwards, as on Linux.
    pub fn connect(&mut self, descriptor: Descriptor, target: SocketAddr) -> SocketResult<()> {
        let target = self.route(descriptor, target)?;
        let client = self.endpoint_mut(descriptor)?;
        if !matches!(client.kind, Kind::Unconnected | Kind::Datagram(_)) {
            return Err(SocketError::Invalid);
        }
        client.remote = Some(target);
        if matches!(client.kind, Kind::Datagram(_)) {
            return Ok(());
        }
        let source = client.address_towards(client.remote);
        match self.receiver(Role::Listener, source, target) {
            Some(listener) => {
                self.endpoint_mut(descriptor)?.kind = Kind::Connecting(listener);
                self.listener(listener)?.waiting.push_back(descriptor);
                self.admit_waiting(listener)?;
            }
            None => self.refuse(descriptor),
        }
        let client = self.endpoint(descriptor)?;
        if client.is_non_blocking || matches!(client.kind, Kind::Connecting(_)) {
            return Err(SocketError::WouldBlock);
        }
        self.take_error(descriptor)
    }

    /// Linux's queue holds one more than the backlog.
    fn admit_waiting(&mut self, descriptor: Descriptor) -> SocketResult<()> {
        while let listener = self.listener(descriptor)?
            && listener.established.len() <= listener.backlog
            && let Some(client) = listener.waiting.pop_front()
        {
            if self.establish(descriptor, client).is_err() {
                self.refuse(client);
            }
        }
        Ok(())
    }

    fn establish(&mut self, listener: Descriptor, client: Descriptor) -> SocketResult<()> {
        let (source, target) = (self.local_address(client)?, self.remote_address(client)?);
        let parent = self.endpoint(listener)?;
        let server = self.open(Endpoint {
            kind: Kind::Stream(Stream::to(client)),
            is_ipv6: parent.is_ipv6,
            local: Some(target),
            remote: Some(source),
            options: parent.options.clone(),
            ..Endpoint::default()
        })?;
        self.ports.hold(Role::Stream, target.port(), server);
        self.endpoint_mut(client)?.kind = Kind::Stream(Stream::to(server));
        self.listener(listener)?.established.push_back(server);
        self.announce(client);
        self.announce(listener);
        Ok(())
    }

    fn refuse(&mut self, descriptor: Descriptor) {
        if let Ok(client) = self.endpoint_mut(descriptor) {
            (client.kind, client.error) = (Kind::Unconnected, Some(SocketError::Refused));
        }
        self.announce(descriptor);
    }

    pub fn accept(&mut self, listener: Descriptor) -> SocketResult<(Descriptor, SocketAddr)> {
        let next = self.listener(listener)?.established.pop_front();
        let server = next.ok_or(SocketError::WouldBlock)?;
        self.admit_waiting(listener)?;
        Ok((server, self.remote_address(server)?))
    }

    pub(super) fn give_up_connecting(&mut self, listener: Descriptor, client: Descriptor) {
        if let Ok(listener) = self.listener(listener) {
            listener.waiting.retain(|&it| it != client);
        }
    }

    pub(super) fn close_listener(&mut self, listener: Listener) {
        for server in listener.established {
            // Closing without lingering resets the connection.
            self.set_option(server, LINGER, 0).ok();
            self.close(server);
        }
        for client in listener.waiting {
            self.refuse(client);
        }
    }
}
