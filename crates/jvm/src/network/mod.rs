//! A network in memory, with only a loopback interface. The guest has no other.
//!
//! The network is plain data, and follows Linux's system calls. Bytes arrive at once. A call that would have to wait
//! fails with [`SocketError::WouldBlock`], and the natives then put the thread to sleep until [`Network::take_woken`]
//! names its descriptor.

mod connecting;
mod datagrams;
mod options;
mod polling;
mod ports;
mod streams;

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use connecting::Listener;
pub(crate) use datagrams::MAX_DATAGRAM_BYTES;
use datagrams::Mailbox;
pub(crate) use options::{SocketOption, names as option_names};
use polling::Poller;
pub(crate) use polling::events;
use ports::Ports;
pub(crate) use ports::is_local;
use streams::Stream;

pub(crate) type Descriptor = i32;

/// Files have the numbers below. A number is never used again, so a stale one reaches no other socket.
const FIRST_DESCRIPTOR: Descriptor = 1 << 30;
const MAX_OPEN: usize = 16_384;
/// With more than this unread in all sockets together, each takes only a little, as under Linux's `tcp_mem`.
const MAX_UNREAD_BYTES: usize = 64 << 20;
const CAPACITY_UNDER_PRESSURE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SocketError {
    WouldBlock,
    /// Another thread is closing the socket.
    Interrupted,
    /// The address is not of this machine.
    Outside(SocketAddr),
    AddressInUse,
    AddressNotAvailable,
    BadDescriptor,
    BrokenPipe,
    FamilyUnavailable,
    Invalid,
    MessageTooLong,
    NotConnected,
    Refused,
    Reset,
    TooManyOpen,
    Unreachable,
}

impl SocketError {
    /// The error's text, as `strerror` has it.
    pub fn text(self) -> &'static str {
        match self {
            SocketError::WouldBlock => "Resource temporarily unavailable",
            SocketError::Interrupted | SocketError::BadDescriptor => "Bad file descriptor",
            SocketError::Outside(_) | SocketError::Unreachable => "Network is unreachable",
            SocketError::AddressInUse => "Address already in use",
            SocketError::AddressNotAvailable => "Cannot assign requested address",
            SocketError::BrokenPipe => "Broken pipe",
            SocketError::FamilyUnavailable => "Protocol family unavailable",
            SocketError::Invalid => "Invalid argument",
            SocketError::MessageTooLong => "Message too long",
            SocketError::NotConnected => "Transport endpoint is not connected",
            SocketError::Refused => "Connection refused",
            SocketError::Reset => "Connection reset by peer",
            SocketError::TooManyOpen => "Too many open files",
        }
    }
}

pub(crate) type SocketResult<T> = Result<T, SocketError>;

#[derive(Clone, Default, Hash)]
enum Kind {
    /// A TCP socket that is new, or whose attempt to connect has failed.
    Unconnected,
    Listener(Listener),
    /// The socket waits for room in this listener's queue.
    Connecting(Descriptor),
    Stream(Stream),
    Datagram(Mailbox),
    /// An `eventfd`, and whether it is set.
    Event(bool),
    Poller(Poller),
    /// Only the socket's number is left, until the threads that use it have noticed.
    #[default]
    Closing,
}

/// What a descriptor stands for: a socket, an end of a pipe, an `eventfd` or an `epoll` instance.
#[derive(Clone, Default, Hash)]
struct Endpoint {
    kind: Kind,
    is_non_blocking: bool,
    /// An IPv6 socket serves IPv4 too.
    is_ipv6: bool,
    local: Option<SocketAddr>,
    remote: Option<SocketAddr>,
    options: BTreeMap<SocketOption, i32>,
    /// A pending error, which the next call reports once.
    error: Option<SocketError>,
    pollers: BTreeSet<Descriptor>,
    /// The events for which threads sleep.
    awaited: u32,
}

#[derive(Clone, Default, Hash)]
pub(crate) struct Network {
    endpoints: BTreeMap<Descriptor, Endpoint>,
    pub opened: i32,
    ports: Ports,
    unread_bytes: usize,
    woken: Vec<(Descriptor, u32)>,
}

impl Network {
    pub fn open_socket(&mut self, is_stream: bool, is_ipv6: bool) -> SocketResult<Descriptor> {
        let kind = match is_stream {
            true => Kind::Unconnected,
            false => Kind::Datagram(Mailbox::default()),
        };
        self.open(Endpoint {
            kind,
            is_ipv6,
            ..Endpoint::default()
        })
    }

    fn open_kind(&mut self, kind: Kind) -> SocketResult<Descriptor> {
        self.open(Endpoint {
            kind,
            ..Endpoint::default()
        })
    }

    fn open(&mut self, endpoint: Endpoint) -> SocketResult<Descriptor> {
        let descriptor = FIRST_DESCRIPTOR
            .checked_add(self.opened)
            .filter(|_| self.endpoints.len() < MAX_OPEN)
            .ok_or(SocketError::TooManyOpen)?;
        self.opened += 1;
        self.endpoints.insert(descriptor, endpoint);
        Ok(descriptor)
    }

    pub fn open_count(&self) -> usize {
        self.endpoints.len()
    }

    fn endpoint(&self, descriptor: Descriptor) -> SocketResult<&Endpoint> {
        match self.endpoints.get(&descriptor) {
            Some(endpoint) if matches!(endpoint.kind, Kind::Closing) => {
                Err(SocketError::Interrupted)
            }
            found => found.ok_or(SocketError::BadDescriptor),
        }
    }

    fn endpoint_mut(&mut self, descriptor: Descriptor) -> SocketResult<&mut Endpoint> {
        match self.endpoints.get_mut(&descriptor) {
            Some(endpoint) if matches!(endpoint.kind, Kind::Closing) => {
                Err(SocketError::Interrupted)
            }
            found => found.ok_or(SocketError::BadDescriptor),
        }
    }

    pub fn is_blocking(&self, descriptor: Descriptor) -> bool {
        self.endpoint(descriptor)
            .is_ok_and(|it| !it.is_non_blocking)
    }

    pub fn set_blocking(&mut self, descriptor: Descriptor, is_blocking: bool) {
        if let Ok(endpoint) = self.endpoint_mut(descriptor) {
            endpoint.is_non_blocking = !is_blocking;
        }
    }

    /// Fails with the error that is pending.
    pub fn take_error(&mut self, descriptor: Descriptor) -> SocketResult<()> {
        let error = self.endpoint_mut(descriptor)?.error.take();
        error.map_or(Ok(()), Err)
    }

    /// What `bytes` of buffers come to while memory may be short.
    fn under_pressure(&self, bytes: usize) -> usize {
        match self.unread_bytes > MAX_UNREAD_BYTES {
            true => bytes.min(CAPACITY_UNDER_PRESSURE),
            false => bytes,
        }
    }

    /// Closes the socket and wakes those that wait for it, but keeps its number.
    pub fn begin_closing(&mut self, descriptor: Descriptor) {
        let Ok(endpoint) = self.endpoint_mut(descriptor) else {
            return;
        };
        let closed = std::mem::take(endpoint);
        endpoint.awaited = closed.awaited;
        self.announce(descriptor);
        self.ports.release(descriptor, &closed);
        for &poller in &closed.pollers {
            self.unwatch(poller, descriptor).ok();
        }
        let resets = closed.option(option_names::LINGER) == 0;
        match closed.kind {
            Kind::Listener(listener) => self.close_listener(listener),
            Kind::Connecting(listener) => self.give_up_connecting(listener, descriptor),
            Kind::Stream(stream) => self.close_stream(stream, resets),
            Kind::Datagram(mailbox) => self.unread_bytes -= mailbox.bytes,
            Kind::Poller(poller) => self.close_poller(descriptor, &poller),
            Kind::Unconnected | Kind::Event(_) | Kind::Closing => {}
        }
    }

    pub fn close(&mut self, descriptor: Descriptor) {
        self.begin_closing(descriptor);
        self.endpoints.remove(&descriptor);
    }
}
