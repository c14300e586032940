//! Reading and writing: the dispatchers behind sockets, pipes and datagram channels.

use std::net::SocketAddr;

use super::{END_OF_FILE, io_exception, socket_exception};
use crate::Vm;
use crate::flow::{Detail, Flow, Trap, raise};
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::io::{Transfer, vectors};
use crate::natives::values::Address;
use crate::network::events::{READABLE, WRITABLE};
use crate::network::{Descriptor, MAX_DATAGRAM_BYTES, SocketError};

/// A socket, and the parts of the arena to read into or write from: each an address and a length.
struct Buffers(Descriptor, Vec<(u32, u32)>);

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/SocketDispatcher");
    natives.add("read0", |vm, it: Transfer| read(vm, one(vm, it)));
    natives.add("readv0", |vm, it: Transfer| {
        read(vm, many(vm, it)).map(i64::from)
    });
    natives.add("write0", |vm, it: Transfer| write(vm, one(vm, it)));
    natives.add("writev0", |vm, it: Transfer| {
        write(vm, many(vm, it)).map(i64::from)
    });

    natives.class("sun/nio/ch/DatagramDispatcher");
    natives.add("read0", |vm, it: Transfer| receive(vm, one(vm, it), None));
    natives.add("readv0", |vm, it: Transfer| {
        receive(vm, many(vm, it), None).map(i64::from)
    });
    natives.add("write0", |vm, it: Transfer| send(vm, one(vm, it), None));
    natives.add("writev0", |vm, it: Transfer| {
        send(vm, many(vm, it), None).map(i64::from)
    });
    natives.class("sun/nio/ch/DatagramChannelImpl");
    natives.add("receive0", |vm, (it, sender): (Transfer, Address)| {
        receive(vm, one(vm, it), Some(sender))
    });
    natives.add("send0", |vm, (it, target): (Transfer, Address)| {
        send(vm, one(vm, it), Some(vm.read_sockaddr(target.0)))
    });

    natives.class("sun/nio/ch/Net");
    natives.add("available", |vm, socket: Ref| {
        let count = vm.state.network.available(vm.descriptor(socket));
        count.map(|it| it as u32).map_err(socket_exception)
    });
    natives.add("sendOOB", |vm, (socket, byte): (Ref, u32)| {
        let socket = vm.descriptor(socket);
        let outcome = vm.when_ready(socket, WRITABLE, io_exception, |vm, _| {
            vm.state.network.write_urgent(socket, byte as u8)
        })?;
        Ok(outcome.err().unwrap_or(1))
    });

    natives.class("sun/nio/ch/IOUtil");
    natives.add("makePipe", |vm, is_blocking: bool| {
        let [source, sink] = vm.state.network.open_pipe().map_err(io_exception)?;
        vm.state.network.set_blocking(source, is_blocking);
        vm.state.network.set_blocking(sink, is_blocking);
        Ok(i64::from(source) << 32 | i64::from(sink))
    });
    natives.add("configureBlocking", |vm, (it, is_blocking): (Ref, bool)| {
        let descriptor = vm.descriptor(it);
        vm.state.network.set_blocking(descriptor, is_blocking);
        Ok(())
    });
    natives.add("write1", |vm, (sink, byte): (Descriptor, u32)| {
        let outcome = vm.when_ready(sink, WRITABLE, io_exception, |vm, _| {
            vm.state.network.write_byte(sink, byte as u8)
        })?;
        Ok(outcome.err().unwrap_or(1))
    });
    natives.add("drain1", |vm, source: Descriptor| {
        let outcome = vm.when_ready(source, READABLE, io_exception, |vm, _| {
            Ok(vm.state.network.read(source, 1)?.len())
        })?;
        Ok(count_or_status(outcome))
    });
}

fn one(vm: &Vm, (socket, start, length): Transfer) -> Buffers {
    Buffers(vm.descriptor(socket), vec![(start.0, length)])
}

fn many(vm: &Vm, (socket, start, count): Transfer) -> Buffers {
    Buffers(vm.descriptor(socket), vectors(vm, start, count))
}

fn count_or_status(outcome: Result<usize, i32>) -> i32 {
    outcome.map_or_else(|status| status, |count| count as i32)
}

impl Buffers {
    fn length(&self) -> usize {
        let total: u64 = self.1.iter().map(|it| u64::from(it.1)).sum();
        total.min(i32::MAX as u64) as usize
    }

    /// Up to `most` of their bytes, after the first `skipped`.
    fn gather(&self, vm: &Vm, mut skipped: usize, most: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        for &(start, length) in &self.1 {
            let part = vm.arena.span(start, length);
            let (before, rest) = part.split_at(skipped.min(part.len()));
            skipped -= before.len();
            bytes.extend_from_slice(&rest[..rest.len().min(most - bytes.len())]);
        }
        bytes
    }

    fn scatter(&self, vm: &mut Vm, mut bytes: &[u8]) -> usize {
        let total = bytes.len();
        for &(start, length) in &self.1 {
            let (part, rest) = bytes.split_at(bytes.len().min(length as usize));
            vm.arena.write_bytes(start, part);
            bytes = rest;
        }
        vm.state.clock.charge_bytes(total as u64);
        total
    }
}

fn read(vm: &mut Vm, buffers: Buffers) -> Flow<i32> {
    let exception = |error| match error {
        SocketError::Reset => raise("sun/net/ConnectionResetException", "Connection reset"),
        _ => io_exception(error),
    };
    let outcome = vm.when_ready(buffers.0, READABLE, exception, |vm, _| {
        let bytes = vm.state.network.read(buffers.0, buffers.length())?;
        Ok(buffers.scatter(vm, &bytes))
    })?;
    Ok(match outcome {
        Ok(0) => END_OF_FILE,
        _ => count_or_status(outcome),
    })
}

/// A write to a blocking socket waits as often as it takes to write everything.
fn write(vm: &mut Vm, buffers: Buffers) -> Flow<i32> {
    let socket = buffers.0;
    let outcome = vm.when_ready(socket, WRITABLE, io_exception, |vm, has_waited| {
        let earlier = vm.state.network.replace_progress(socket, 0)?;
        let earlier = if has_waited { earlier } else { 0 };
        let bytes = buffers.gather(vm, earlier, vm.state.network.room(socket));
        vm.state.network.write(socket, &bytes)?;
        let written = earlier + bytes.len();
        vm.state.clock.charge_bytes(bytes.len() as u64);
        match vm.state.network.is_blocking(socket) {
            true if written < buffers.length() => {
                // These bytes may have reset the connection, and then nothing would end the wait.
                vm.state.network.take_error(socket)?;
                vm.state.network.replace_progress(socket, written)?;
                Err(SocketError::WouldBlock)
            }
            false if written == 0 => Err(SocketError::WouldBlock),
            _ => Ok(written),
        }
    })?;
    Ok(count_or_status(outcome))
}

fn datagram_exception(error: SocketError) -> Trap {
    match error {
        SocketError::Refused => Trap::Raise("java/net/PortUnreachableException", Detail::None),
        _ => socket_exception(error),
    }
}

/// What has no room of a datagram is lost.
fn receive(vm: &mut Vm, buffers: Buffers, sender_at: Option<Address>) -> Flow<i32> {
    let outcome = vm.when_ready(buffers.0, READABLE, datagram_exception, |vm, _| {
        let (sender, bytes) = vm.state.network.receive(buffers.0)?;
        if let Some(Address(start)) = sender_at {
            vm.write_sockaddr(start, sender);
        }
        Ok(buffers.scatter(vm, &bytes[..bytes.len().min(buffers.length())]))
    })?;
    Ok(count_or_status(outcome))
}

fn send(vm: &mut Vm, buffers: Buffers, target: Option<SocketAddr>) -> Flow<i32> {
    let outcome = vm.when_ready(buffers.0, WRITABLE, datagram_exception, |vm, _| {
        let bytes = buffers.gather(vm, 0, MAX_DATAGRAM_BYTES + 1);
        vm.state.clock.charge_bytes(bytes.len() as u64);
        vm.state.network.send(buffers.0, &bytes, target)
    })?;
    Ok(count_or_status(outcome))
}
