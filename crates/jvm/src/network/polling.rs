//! What is ready, and who has to hear of it: `poll`, `epoll` and `eventfd`.
//!
//! Every change that can make a descriptor ready is announced. A poller so keeps a list of those that may be ready, and
//! waiting costs nothing for the many that are idle.

use std::collections::{BTreeMap, VecDeque};

use super::option_names::RECEIVE_BUFFER;
use super::{Descriptor, Kind, Network, SocketError, SocketResult};

/// Linux's bits, which are the same for `poll` and `epoll`.
pub(crate) mod events {
    pub const READABLE: u32 = 0x1;
    pub const WRITABLE: u32 = 0x4;
    pub const ERROR: u32 = 0x8;
    pub const HANG_UP: u32 = 0x10;
    pub const INVALID: u32 = 0x20;
    pub(super) const ONE_SHOT: u32 = 1 << 30;
}
use events::*;

/// Events that are reported whether or not they were asked for.
const ALWAYS: u32 = ERROR | HANG_UP | INVALID;

#[derive(Clone, Copy, Default, Hash)]
struct Interest {
    /// The events are `None` after a one-shot interest has fired.
    events: Option<u32>,
    is_candidate: bool,
}

#[derive(Clone, Default, Hash)]
pub(super) struct Poller {
    interests: BTreeMap<Descriptor, Interest>,
    /// All descriptors that are ready, and some that no longer are.
    candidates: VecDeque<Descriptor>,
}

impl Network {
    /// The `wanted` events that hold now.
    pub fn ready(&self, descriptor: Descriptor, wanted: u32) -> u32 {
        let Some(endpoint) = self.endpoints.get(&descriptor) else {
            return INVALID;
        };
        let readable_if = |holds: bool| if holds { READABLE } else { 0 };
        let events = match &endpoint.kind {
            Kind::Unconnected => WRITABLE | HANG_UP,
            Kind::Listener(listener) => readable_if(!listener.established.is_empty()),
            Kind::Connecting(_) => 0,
            Kind::Stream(stream) => self.events_of_stream(descriptor, stream),
            Kind::Datagram(mailbox) => WRITABLE | readable_if(!mailbox.datagrams.is_empty()),
            Kind::Event(is_set) => readable_if(*is_set),
            Kind::Poller(poller) => {
                let mut candidates = poller.candidates.iter();
                readable_if(candidates.any(|&it| self.ready_for(descriptor, it) != 0))
            }
            Kind::Closing => HANG_UP,
        };
        (events | endpoint.error.map_or(0, |_| ERROR)) & (wanted | ALWAYS)
    }

    fn ready_for(&self, poller: Descriptor, watched: Descriptor) -> u32 {
        let Some(Kind::Poller(poller)) = self.endpoints.get(&poller).map(|it| &it.kind) else {
            return 0;
        };
        let wanted = poller.interests.get(&watched).and_then(|it| it.events);
        wanted.map_or(0, |wanted| self.ready(watched, wanted))
    }

    /// How many bytes the next read can give.
    pub fn available(&self, descriptor: Descriptor) -> SocketResult<usize> {
        let endpoint = self.endpoint(descriptor)?;
        Ok(match &endpoint.kind {
            Kind::Stream(it) => it.unread_bytes().min(endpoint.buffer_bytes(RECEIVE_BUFFER)),
            Kind::Datagram(it) => it.datagrams.front().map_or(0, |(_, bytes)| bytes.len()),
            _ => 0,
        })
    }

    /// A thread is about to sleep until `event`.
    pub fn expect(&mut self, descriptor: Descriptor, event: u32) {
        if let Some(endpoint) = self.endpoints.get_mut(&descriptor) {
            endpoint.awaited |= event;
        }
    }

    /// A descriptor and an event that was expected of it, and has come.
    pub fn take_woken(&mut self) -> Option<(Descriptor, u32)> {
        self.woken.pop()
    }

    pub(super) fn announce(&mut self, descriptor: Descriptor) {
        let Some(endpoint) = self.endpoints.get(&descriptor) else {
            return;
        };
        let (mut awaited, pollers) = (endpoint.awaited, Vec::from_iter(endpoint.pollers.clone()));
        for event in [READABLE, WRITABLE] {
            if awaited & event != 0 && self.ready(descriptor, event) != 0 {
                awaited &= !event;
                self.woken.push((descriptor, event));
            }
        }
        self.endpoints
            .entry(descriptor)
            .and_modify(|it| it.awaited = awaited);
        for watcher in pollers {
            if self.ready_for(watcher, descriptor) != 0
                && let Ok(poller) = self.poller(watcher)
                && let Some(interest) = poller.interests.get_mut(&descriptor)
            {
                if !std::mem::replace(&mut interest.is_candidate, true) {
                    poller.candidates.push_back(descriptor);
                }
                self.announce(watcher);
            }
        }
    }

    pub fn open_event(&mut self) -> SocketResult<Descriptor> {
        self.open_kind(Kind::Event(false))
    }

    /// Returns whether the event was set.
    pub fn set_event(&mut self, descriptor: Descriptor, value: bool) -> SocketResult<bool> {
        let Kind::Event(is_set) = &mut self.endpoint_mut(descriptor)?.kind else {
            return Err(SocketError::Invalid);
        };
        let was_set = std::mem::replace(is_set, value);
        self.announce(descriptor);
        Ok(was_set)
    }

    pub fn open_poller(&mut self) -> SocketResult<Descriptor> {
        self.open_kind(Kind::Poller(Poller::default()))
    }

    fn poller(&mut self, descriptor: Descriptor) -> SocketResult<&mut Poller> {
        match &mut self.endpoint_mut(descriptor)?.kind {
            Kind::Poller(poller) => Ok(poller),
            _ => Err(SocketError::Invalid),
        }
    }

    fn is_poller(&self, descriptor: Descriptor) -> bool {
        self.endpoint(descriptor)
            .is_ok_and(|it| matches!(it.kind, Kind::Poller(_)))
    }

    /// Adds an interest, or changes it.
    pub fn watch(
        &mut self,
        poller: Descriptor,
        watched: Descriptor,
        events: u32,
    ) -> SocketResult<()> {
        // A virtual thread's selector is watched by a poller. Nothing nests deeper, which bounds the recursion here.
        let is_watched = !self.endpoint(poller)?.pollers.is_empty();
        let endpoint = self.endpoints.get(&watched);
        if let Kind::Poller(inner) = &endpoint.ok_or(SocketError::BadDescriptor)?.kind
            && (poller == watched
                || is_watched
                || inner.interests.keys().any(|&it| self.is_poller(it)))
        {
            return Err(SocketError::Invalid);
        }
        let interest = self.poller(poller)?.interests.entry(watched).or_default();
        interest.events = Some(events);
        self.endpoints.entry(watched).and_modify(|it| {
            it.pollers.insert(poller);
        });
        self.announce(watched);
        Ok(())
    }

    pub fn unwatch(&mut self, poller: Descriptor, watched: Descriptor) -> SocketResult<()> {
        if let Some(endpoint) = self.endpoints.get_mut(&watched) {
            endpoint.pollers.remove(&poller);
        }
        let poller = self.poller(poller)?;
        let interest = poller.interests.remove(&watched);
        if interest.is_some_and(|it| it.is_candidate) {
            poller.candidates.retain(|&it| it != watched);
        }
        Ok(())
    }

    /// Up to `most` descriptors with their events. One that stays ready goes to the end of the line.
    pub fn take_ready(
        &mut self,
        descriptor: Descriptor,
        most: usize,
    ) -> SocketResult<Vec<(Descriptor, u32)>> {
        let mut found = Vec::new();
        for _ in 0..self.poller(descriptor)?.candidates.len() {
            let candidates = &mut self.poller(descriptor)?.candidates;
            let Some(watched) = candidates.pop_front_if(|_| found.len() < most) else {
                break;
            };
            let events = self.ready_for(descriptor, watched);
            let poller = self.poller(descriptor)?;
            let interest = poller.interests.entry(watched).or_default();
            if events != 0 {
                found.push((watched, events));
                interest.events.take_if(|it| *it & ONE_SHOT != 0);
            }
            interest.is_candidate = events != 0 && interest.events.is_some();
            if interest.is_candidate {
                poller.candidates.push_back(watched);
            }
        }
        Ok(found)
    }

    pub(super) fn close_poller(&mut self, descriptor: Descriptor, closed: &Poller) {
        for &watched in closed.interests.keys() {
            self.unwatch(descriptor, watched).ok();
        }
    }
}
