//! The outer loop: it schedules threads, and does what the interpreter leaves to it.

mod abort;
mod clock;
mod interpreter;
mod monitors;
mod queues;
mod registers;
mod scheduler;
mod slow;
mod statistics;
mod threads;
mod turns;
mod unwind;

pub use abort::ThreadMark;
pub use clock::STEPS_PER_MILLISECOND;
pub(crate) use clock::{
    BYTES_PER_STEP, Clock, HURRIED_NANOS_PER_READING, HURRIED_NANOS_PER_STEP, PICOS_PER_NANO,
    steps_for_bytes,
};
pub(crate) use interpreter::Stepping;
pub(crate) use queues::Threads;
pub(crate) use scheduler::status;
pub(crate) use statistics::{Consumption, Statistics};
pub(crate) use threads::{MAX_REGISTERS, Resumption, Thread, Wait};

use crate::Vm;
use crate::flow::{Detail, Flow, RUNTIME, Stop, Trap};
use crate::memory::Ref;

/// How many traps may arise from handling one, such as an error in making an exception.
const MAX_NESTED_TRAPS: usize = 8;

impl Vm {
    pub fn steps(&self) -> u64 {
        self.state.clock.steps()
    }

    /// Runs for about this many steps. Where the host chooses to pause has no effect on the guest.
    pub fn run(&mut self, steps: u64) -> Stop {
        let pause_at = self.steps().saturating_add(steps);
        self.check_detours();
        loop {
            if self.state.clock.turn_is_over || self.state.threads.running.wait.is_some() {
                if let Err(stop) = self.check_budget() {
                    return stop;
                }
                if self.steps() >= pause_at {
                    return Stop::Paused;
                }
                self.plan_receiver_sample();
                if !self.extend_turn()
                    && let Err(stop) = self.schedule()
                {
                    return stop;
                }
            }
            let outcome = self.deliver_abort().and_then(|()| self.advance());
            if let Err(trap) = outcome
                && let Some(stop) = self.take_trap(trap)
            {
                if matches!(stop, Stop::HostCall(_)) {
                    self.forget_clock_use();
                }
                return stop;
            }
        }
    }

    #[inline]
    fn advance(&mut self) -> Flow<()> {
        let is_in_extension = self.is_in_extension();
        if is_in_extension && self.interrupts_update() {
            return Ok(());
        }
        // Each of the two has to see every op.
        let is_observed = self.sample_receiver() | self.is_following_calls();
        self.step_in_sample().unwrap_or_else(|| {
            if is_in_extension || is_observed {
                return self.step(Stepping::AsUsual);
            }
            self.interpret::<false>(Stepping::AsUsual);
            self.run_slowly()
        })
    }

    /// Runs one op, and never in compiled code.
    pub(crate) fn step(&mut self, stepping: Stepping) -> Flow<()> {
        match self.interpret::<true>(stepping) {
            true => Ok(()),
            false => self.run_slowly(),
        }
    }

    pub(crate) fn take_trap(&mut self, mut trap: Trap) -> Option<Stop> {
        for _ in 0..MAX_NESTED_TRAPS {
            let outcome = match trap {
                Trap::Stop(stop) => return Some(stop),
                Trap::Blocked => Ok(()),
                Trap::NoRoom(bytes) => self.make_room(bytes),
                Trap::Throw(exception) => self.unwind(exception),
                Trap::Raise(class, detail) => self.raise_in_java(class, detail),
                Trap::Upcall(class, name, arguments) => self.upcall(class, name, &arguments),
                Trap::TailCall(method, arguments) => self
                    .entry(method)
                    .map(|entry| self.state.threads.running.enter(entry, &arguments)),
            };
            trap = outcome.err()?;
        }
        Some(Stop::Crashed(format!(
            "An error arose again and again: {trap:?}"
        )))
    }

    fn raise_in_java(&mut self, class: &str, detail: Detail) -> Flow<()> {
        let class = self.library_class(class)?;
        let (message, number) = match detail {
            Detail::None => (Ref::NULL, 0),
            Detail::Message(message) => (self.new_string(&message)?, 0),
            Detail::Number(number) => (Ref::NULL, number),
        };
        let arguments = [self.mirror(class)?.0, message.0, number as u32];
        self.upcall(RUNTIME, "raise", &arguments)
    }

    fn upcall(&mut self, class: &str, name: &str, arguments: &[u32]) -> Flow<()> {
        let method = self.library_method(class, name)?;
        let entry = self.entry(method)?;
        let thread = &mut self.state.threads.running;
        if thread.frames.len() > thread.depth_limit() + MAX_NESTED_TRAPS {
            return Err(Trap::Stop(Stop::Crashed(format!(
                "{class}.{name} keeps calling itself."
            ))));
        }
        let frame_size = self
            .code
            .routine(thread.pc)
            .map_or(0, |it| it.shape.frame_size);
        thread.push_for_retry(frame_size.into());
        thread.enter(entry, arguments);
        self.state.clock.charge(1);
        Ok(())
    }

    /// The first method whose name and descriptor together start with `signature`, which has the whole name.
    pub(crate) fn library_method(
        &mut self,
        class: &str,
        signature: &str,
    ) -> Flow<crate::classes::MethodId> {
        let class = self.library_class(class)?;
        let class = &self.classes[class];
        let (name, descriptor) = signature.split_at(signature.find('(').unwrap_or(signature.len()));
        let mut methods = class.definition.methods.iter();
        match methods.position(|it| &*it.name == name && it.descriptor.starts_with(descriptor)) {
            Some(index) => Ok(class.method(index)),
            None => Err(Trap::Stop(Stop::Crashed(format!(
                "The class library lacks {}.{signature}.",
                class.name
            )))),
        }
    }

    /// Makes a tail call, for a native method that hands its work to a method of the library.
    pub(crate) fn tail_call<T>(
        &mut self,
        class: &str,
        signature: &str,
        arguments: &[u32],
    ) -> Flow<T> {
        Err(Trap::TailCall(
            self.library_method(class, signature)?,
            arguments.to_vec(),
        ))
    }
}
