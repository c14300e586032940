//! `java.net` and `sun.nio.ch`, on the network in memory.

mod addresses;
mod interfaces;
mod options;
mod selectors;
mod sockets;
mod transfers;

use super::Registry;
use super::io::DESCRIPTOR_NUMBER;
use crate::Vm;
use crate::flow::{Flow, Trap, raise, unsupported};
use crate::memory::Ref;
use crate::network::{Descriptor, Network, SocketError, SocketResult, events};
use crate::run::{Resumption, Wait};

/// Our Java class that builds addresses and interfaces.
const SUPPORT: &str = "java/net/JarlabNetwork";

/// The constants come from `IOStatus`.
const END_OF_FILE: i32 = -1;
const UNAVAILABLE: i32 = -2;
const INTERRUPTED: i32 = -3;

pub(super) fn register(natives: &mut Registry) {
    addresses::register(natives);
    interfaces::register(natives);
    options::register(natives);
    selectors::register(natives);
    sockets::register(natives);
    transfers::register(natives);
}

fn wait_for(descriptor: Descriptor, event: u32) -> Wait {
    match event {
        events::READABLE => Wait::Readable(descriptor),
        _ => Wait::Writable(descriptor),
    }
}

impl Vm {
    /// Changes the network, and wakes the threads that waited for the change.
    pub(super) fn on_network<T>(&mut self, change: impl FnOnce(&mut Network) -> T) -> T {
        let outcome = change(&mut self.state.network);
        self.wake_for_network();
        outcome
    }

    fn wake_for_network(&mut self) {
        while let Some((descriptor, event)) = self.state.network.take_woken() {
            self.wake_all(wait_for(descriptor, event));
        }
    }

    /// The native runs again when `event` has come, or the time is up. It has to ask [`Vm::take_has_waited`] then.
    fn sleep_until(&mut self, descriptor: Descriptor, event: u32, millis: i64) -> Trap {
        self.state.network.expect(descriptor, event);
        self.state.threads.running.resumption = Resumption::Waited;
        let nanos = u64::try_from(millis).ok();
        self.block(
            wait_for(descriptor, event),
            nanos.map(|it| it.saturating_mul(1_000_000)),
        )
    }

    fn take_has_waited(&mut self) -> bool {
        std::mem::take(&mut self.state.threads.running.resumption) != Resumption::Fresh
    }

    /// A call that needs `event`. If that has not come, a blocking socket waits for it, and another gives `IOStatus`'s code.
    fn when_ready<T>(
        &mut self,
        descriptor: Descriptor,
        event: u32,
        exception: fn(SocketError) -> Trap,
        call: impl FnOnce(&mut Vm, bool) -> SocketResult<T>,
    ) -> Flow<Result<T, i32>> {
        let has_waited = self.take_has_waited();
        let outcome = call(self, has_waited);
        self.wake_for_network();
        match outcome {
            Ok(value) => Ok(Ok(value)),
            Err(SocketError::WouldBlock) if self.state.network.is_blocking(descriptor) => {
                Err(self.sleep_until(descriptor, event, -1))
            }
            Err(SocketError::WouldBlock) => Ok(Err(UNAVAILABLE)),
            Err(SocketError::Interrupted) => Ok(Err(INTERRUPTED)),
            Err(error) => Err(exception(error)),
        }
    }

    /// The descriptor of a `FileDescriptor`.
    fn descriptor(&self, object: Ref) -> Descriptor {
        self.get(object, DESCRIPTOR_NUMBER)
    }

    fn call_network_support<T>(&mut self, method: &str, arguments: &[u32]) -> Flow<T> {
        self.initialized_library_class(SUPPORT)?;
        self.tail_call(SUPPORT, method, arguments)
    }
}

/// The exception that the JDK's `handleSocketError` chooses.
fn socket_exception(error: SocketError) -> Trap {
    let class = match error {
        SocketError::Outside(address) => return outside(address),
        SocketError::Refused | SocketError::NotConnected => "java/net/ConnectException",
        SocketError::AddressInUse | SocketError::AddressNotAvailable => "java/net/BindException",
        _ => "java/net/SocketException",
    };
    raise(class, error.text())
}

fn io_exception(error: SocketError) -> Trap {
    raise("java/io/IOException", error.text())
}

fn outside(address: impl std::fmt::Display) -> Trap {
    unsupported(format!("the network (to reach {address})"))
}
