//! UDP. A datagram is lost only if nobody is bound to its address, or the receiver's buffer is full.

use std::collections::VecDeque;
use std::net::SocketAddr;

use super::option_names::RECEIVE_BUFFER;
use super::ports::Role;
use super::{Descriptor, Kind, Network, SocketError, SocketResult};

const MAX_IPV4_BYTES: usize = 65_507;
/// The largest datagram over IPv6.
pub(crate) const MAX_DATAGRAM_BYTES: usize = 65_527;
/// About what Linux counts for each datagram beside its bytes.
const OVERHEAD_BYTES: usize = 768;

#[derive(Clone, Default, Hash)]
pub(super) struct Mailbox {
    /// The datagrams, each with its sender.
    pub datagrams: VecDeque<(SocketAddr, Box<[u8]>)>,
    /// The datagrams' size, with the overhead.
    pub bytes: usize,
}

impl Network {
    fn mailbox(&mut self, descriptor: Descriptor) -> SocketResult<&mut Mailbox> {
        match &mut self.endpoint_mut(descriptor)?.kind {
            Kind::Datagram(mailbox) => Ok(mailbox),
            _ => Err(SocketError::Invalid),
        }
    }

    /// Sends a datagram to `target`, or else to the address that the socket is connected to.
    pub fn send(
        &mut self,
        descriptor: Descriptor,
        bytes: &[u8],
        target: Option<SocketAddr>,
    ) -> SocketResult<usize> {
        let target = target.map_or_else(|| self.remote_address(descriptor), Ok)?;
        let target = self.route(descriptor, target)?;
        let limit = match target {
            SocketAddr::V4(_) => MAX_IPV4_BYTES,
            SocketAddr::V6(_) => MAX_DATAGRAM_BYTES,
        };
        if bytes.len() > limit {
            return Err(SocketError::MessageTooLong);
        }
        self.take_error(descriptor)?;
        let source = self.endpoint(descriptor)?.address_towards(Some(target));
        let Some(receiver) = self.receiver(Role::Datagram, source, target) else {
            // Only a connected socket hears that the port is unreachable.
            let sender = self.endpoint_mut(descriptor)?;
            sender.error = sender.remote.map(|_| SocketError::Refused);
            self.announce(descriptor);
            return Ok(bytes.len());
        };
        let capacity = self.under_pressure(self.endpoint(receiver)?.buffer_bytes(RECEIVE_BUFFER));
        let mailbox = self.mailbox(receiver)?;
        if mailbox.bytes <= capacity {
            mailbox.datagrams.push_back((source, bytes.into()));
            mailbox.bytes += bytes.len() + OVERHEAD_BYTES;
            self.unread_bytes += bytes.len() + OVERHEAD_BYTES;
            self.announce(receiver);
        }
        Ok(bytes.len())
    }

    /// The next datagram, with its sender.
    pub fn receive(&mut self, descriptor: Descriptor) -> SocketResult<(SocketAddr, Box<[u8]>)> {
        self.take_error(descriptor)?;
        let mailbox = self.mailbox(descriptor)?;
        let next = mailbox.datagrams.pop_front();
        let (sender, bytes) = next.ok_or(SocketError::WouldBlock)?;
        mailbox.bytes -= bytes.len() + OVERHEAD_BYTES;
        self.unread_bytes -= bytes.len() + OVERHEAD_BYTES;
        Ok((sender, bytes))
    }

    pub fn disconnect(&mut self, descriptor: Descriptor) -> SocketResult<()> {
        let endpoint = self.endpoint_mut(descriptor)?;
        (endpoint.remote, endpoint.error) = (None, None);
        Ok(())
    }
}
