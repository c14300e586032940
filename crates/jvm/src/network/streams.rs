//! The two ends of a TCP connection or a pipe.
//!
//! What one end writes goes straight into the other's queue, which holds as much as both their buffers would.

use std::collections::VecDeque;
use std::io::Read;

use super::events::{ERROR, HANG_UP, READABLE, WRITABLE};
use super::option_names::{RECEIVE_BUFFER, SEND_BUFFER, URGENT_INLINE};
use super::{Descriptor, Kind, Network, SocketError, SocketResult};

const PIPE_BYTES: usize = 65_536;
/// How much a write takes before it learns that the other end is closed.
const MOST_LOST_BYTES: usize = 65_536;

#[derive(Clone, Default, Hash)]
pub(super) struct Stream {
    /// The peer is `None` once the other end is closed, or the connection is reset.
    peer: Option<Descriptor>,
    is_pipe: bool,
    unread: VecDeque<u8>,
    /// The other end has said that it writes no more.
    has_ended: bool,
    is_input_shut: bool,
    is_output_shut: bool,
    /// How much of a blocking write was taken before its thread had to wait.
    partly_written: usize,
}

impl Stream {
    pub fn to(peer: Descriptor) -> Stream {
        Stream {
            peer: Some(peer),
            ..Stream::default()
        }
    }

    pub fn unread_bytes(&self) -> usize {
        self.unread.len()
    }
}

impl Network {
    fn stream(&mut self, descriptor: Descriptor) -> SocketResult<&mut Stream> {
        match &mut self.endpoint_mut(descriptor)?.kind {
            Kind::Stream(stream) => Ok(stream),
            _ => Err(SocketError::NotConnected),
        }
    }

    pub(super) fn peer_of(&self, descriptor: Descriptor) -> Option<Descriptor> {
        match &self.endpoints.get(&descriptor)?.kind {
            Kind::Stream(stream) => stream.peer,
            _ => None,
        }
    }

    /// The end to read from, and the end to write to.
    pub fn open_pipe(&mut self) -> SocketResult<[Descriptor; 2]> {
        let source = self.open_kind(Kind::Unconnected)?;
        let sink = self.open_kind(Kind::Unconnected);
        let sink = sink.inspect_err(|_| self.close(source))?;
        for (end, peer) in [(source, sink), (sink, source)] {
            self.endpoint_mut(end)?.kind = Kind::Stream(Stream {
                is_pipe: true,
                ..Stream::to(peer)
            });
        }
        Ok([source, sink])
    }

    /// Gives no bytes at the end. What came before a reset can still be read.
    pub fn read(&mut self, descriptor: Descriptor, most: usize) -> SocketResult<Vec<u8>> {
        let stream = self.stream(descriptor)?;
        if stream.unread.is_empty() {
            let (has_ended, is_shut) = (stream.has_ended, stream.is_input_shut);
            if !has_ended {
                self.take_error(descriptor)?;
            }
            return (has_ended || is_shut)
                .then(Vec::new)
                .ok_or(SocketError::WouldBlock);
        }
        let mut bytes = vec![0; most.min(stream.unread.len())];
        stream.unread.read_exact(&mut bytes).ok();
        if stream.unread.is_empty() {
            stream.unread = VecDeque::new();
        }
        let peer = stream.peer;
        self.unread_bytes -= bytes.len();
        if let Some(peer) = peer {
            self.announce(peer);
        }
        Ok(bytes)
    }

    /// How much waits for the other end, and how much may.
    fn fill(&self, descriptor: Descriptor) -> Option<(usize, usize)> {
        let (own, peer) = (
            self.endpoints.get(&descriptor)?,
            self.endpoints.get(&self.peer_of(descriptor)?)?,
        );
        let Kind::Stream(queue) = &peer.kind else {
            return None;
        };
        let capacity = match queue.is_pipe {
            true => PIPE_BYTES,
            false => own.buffer_bytes(SEND_BUFFER) + peer.buffer_bytes(RECEIVE_BUFFER),
        };
        Some((queue.unread.len(), self.under_pressure(capacity)))
    }

    /// How many bytes a write may take now.
    pub fn room(&self, descriptor: Descriptor) -> usize {
        self.fill(descriptor)
            .map_or(MOST_LOST_BYTES, |(used, capacity)| {
                capacity.saturating_sub(used)
            })
    }

    /// The bytes must have [room](Network::room).
    pub fn write(&mut self, descriptor: Descriptor, bytes: &[u8]) -> SocketResult<()> {
        self.take_error(descriptor)?;
        let stream = self.stream(descriptor)?;
        match stream.peer {
            _ if stream.is_output_shut => return Err(SocketError::BrokenPipe),
            // Only the answer to these bytes tells that nobody reads them.
            None => self.reset(descriptor),
            Some(peer) => {
                self.stream(peer)?.unread.extend(bytes);
                self.unread_bytes += bytes.len();
                self.announce(peer);
            }
        }
        Ok(())
    }

    pub fn write_byte(&mut self, descriptor: Descriptor, byte: u8) -> SocketResult<()> {
        match self.room(descriptor) {
            0 => self
                .write(descriptor, &[])
                .and(Err(SocketError::WouldBlock)),
            _ => self.write(descriptor, &[byte]),
        }
    }

    /// Java can read an urgent byte only among the others. Otherwise it is lost.
    pub fn write_urgent(&mut self, descriptor: Descriptor, byte: u8) -> SocketResult<()> {
        match self.peer_of(descriptor) {
            Some(peer) if self.option(peer, URGENT_INLINE)? == 0 => self.write(descriptor, &[]),
            _ => self.write_byte(descriptor, byte),
        }
    }

    /// Notes how far a blocking write has got, and gives the last such note.
    pub fn replace_progress(
        &mut self,
        descriptor: Descriptor,
        bytes: usize,
    ) -> SocketResult<usize> {
        let stream = self.stream(descriptor)?;
        Ok(std::mem::replace(&mut stream.partly_written, bytes))
    }

    pub fn shut_down(&mut self, descriptor: Descriptor, input: bool, output: bool) {
        let Ok(stream) = self.stream(descriptor) else {
            return;
        };
        stream.is_input_shut |= input;
        stream.is_output_shut |= output;
        if let Some(peer) = stream.peer.filter(|_| output) {
            self.end_input(peer);
        }
        self.announce(descriptor);
    }

    fn end_input(&mut self, descriptor: Descriptor) {
        if let Ok(stream) = self.stream(descriptor) {
            stream.has_ended = true;
        }
        self.announce(descriptor);
    }

    fn reset(&mut self, descriptor: Descriptor) {
        if let Ok(endpoint) = self.endpoint_mut(descriptor)
            && let Kind::Stream(stream) = &mut endpoint.kind
        {
            endpoint.error = Some(match stream.has_ended {
                true => SocketError::BrokenPipe,
                false => SocketError::Reset,
            });
            (stream.peer, stream.is_input_shut, stream.is_output_shut) = (None, true, true);
        }
        self.announce(descriptor);
    }

    /// Closing a stream with unread bytes resets the connection too.
    pub(super) fn close_stream(&mut self, closed: Stream, resets: bool) {
        self.unread_bytes -= closed.unread.len();
        let Some(descriptor) = closed.peer else {
            return;
        };
        let Ok(peer) = self.stream(descriptor) else {
            return;
        };
        peer.peer = None;
        peer.is_output_shut |= closed.is_pipe;
        match !closed.is_pipe && (resets || !closed.unread.is_empty()) {
            true => self.reset(descriptor),
            false => self.end_input(descriptor),
        }
    }

    pub(super) fn events_of_stream(&self, descriptor: Descriptor, stream: &Stream) -> u32 {
        let is_input_over = stream.has_ended || stream.is_input_shut;
        // As on Linux, a writer is woken only when a good part is free.
        let has_room = self
            .fill(descriptor)
            .is_none_or(|(used, capacity)| used <= capacity / 3 * 2);
        [
            (READABLE, is_input_over || !stream.unread.is_empty()),
            (WRITABLE, stream.is_output_shut || has_room),
            (HANG_UP, is_input_over && stream.is_output_shut),
            (ERROR, stream.is_pipe && stream.peer.is_none()),
        ]
        .into_iter()
        .filter_map(|(event, holds)| holds.then_some(event))
        .sum()
    }
}
