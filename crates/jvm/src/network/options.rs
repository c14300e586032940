//! Socket options. Most are only remembered, since nothing on a loopback depends on them.

use super::{Descriptor, Endpoint, Kind, Network, SocketResult};

/// Linux's numbers for a level and a name.
pub(crate) type SocketOption = (i32, i32);

pub(crate) mod names {
    use super::SocketOption;

    pub const REUSE_ADDRESS: SocketOption = (1, 2);
    pub const SEND_BUFFER: SocketOption = (1, 7);
    pub const RECEIVE_BUFFER: SocketOption = (1, 8);
    pub const URGENT_INLINE: SocketOption = (1, 10);
    pub const LINGER: SocketOption = (1, 13);
    pub const REUSE_PORT: SocketOption = (1, 15);
    pub const KEEP_ALIVE_IDLE: SocketOption = (6, 4);
    pub const KEEP_ALIVE_INTERVAL: SocketOption = (6, 5);
    pub const KEEP_ALIVE_PROBES: SocketOption = (6, 6);
    pub const QUICK_ACK: SocketOption = (6, 12);
    pub const DONT_FRAGMENT: SocketOption = (0, 10);
    pub const MULTICAST_HOPS: SocketOption = (0, 33);
    pub const MULTICAST_LOOP: SocketOption = (0, 34);
    pub const IPV6_MULTICAST_HOPS: SocketOption = (41, 18);
    pub const IPV6_MULTICAST_LOOP: SocketOption = (41, 19);
}
use names::*;

/// Sizes are as Java shows them. Linux keeps twice as much.
const LEAST_SEND_BUFFER: i32 = 2304;
const LEAST_RECEIVE_BUFFER: i32 = 1152;
const MOST_BUFFER: i32 = 4 << 20;

impl Endpoint {
    pub(super) fn option(&self, option: SocketOption) -> i32 {
        let default = || match (option, &self.kind) {
            (SEND_BUFFER | RECEIVE_BUFFER, Kind::Datagram(_)) => 106_496,
            // Linux tunes it to the loopback's large segments.
            (SEND_BUFFER, Kind::Stream(_)) => 1_313_280,
            (SEND_BUFFER, _) => 8192,
            (RECEIVE_BUFFER, _) => 65_536,
            (LINGER, _) => -1,
            (KEEP_ALIVE_IDLE, _) => 7200,
            (KEEP_ALIVE_INTERVAL, _) => 75,
            (KEEP_ALIVE_PROBES, _) => 9,
            (QUICK_ACK | MULTICAST_HOPS | MULTICAST_LOOP, _) => 1,
            (IPV6_MULTICAST_HOPS | IPV6_MULTICAST_LOOP, _) => 1,
            _ => 0,
        };
        self.options.get(&option).copied().unwrap_or_else(default)
    }

    pub(super) fn has(&self, option: SocketOption) -> bool {
        self.option(option) != 0
    }

    pub(super) fn buffer_bytes(&self, option: SocketOption) -> usize {
        2 * self.option(option) as usize
    }
}

impl Network {
    pub fn option(&self, descriptor: Descriptor, option: SocketOption) -> SocketResult<i32> {
        Ok(self.endpoint(descriptor)?.option(option))
    }

    pub fn set_option(
        &mut self,
        descriptor: Descriptor,
        option: SocketOption,
        value: i32,
    ) -> SocketResult<()> {
        let value = match option {
            SEND_BUFFER => value.clamp(LEAST_SEND_BUFFER, MOST_BUFFER),
            RECEIVE_BUFFER => value.clamp(LEAST_RECEIVE_BUFFER, MOST_BUFFER),
            _ => value,
        };
        self.endpoint_mut(descriptor)?.options.insert(option, value);
        // A larger buffer lets a writer at either end go on.
        self.announce(descriptor);
        if let Some(peer) = self.peer_of(descriptor) {
            self.announce(peer);
        }
        Ok(())
    }
}
