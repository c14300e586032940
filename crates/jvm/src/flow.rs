//! The ways in which an instruction or a native method can fail to complete.

use jarlab_program::classfile::Damage;

use crate::classes::MethodId;
use crate::memory::Ref;

/// Why [`Vm::run`](crate::Vm::run) returned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The steps that were asked for have run.
    Paused,
    /// `main` has ended, and so has every thread that is no daemon.
    Finished,
    /// The guest called `jarlab.Host.call`, and waits for [`Vm::reply`](crate::Vm::reply).
    HostCall(Vec<String>),
    /// A part of the class library is needed: see [`Vm::supply_pack`](crate::Vm::supply_pack).
    NeedsPack(String),
    /// Watches have tripped: see [`Hooks::take_trips`](crate::Hooks::take_trips).
    Tripped,
    OverBudget,
    /// The running thread is in a loop that cannot end within the [`Allowance`](crate::Allowance).
    Endless,
    /// No thread can run, now or within a day of the guest's clock.
    Deadlock,
    Exit(i32),
    /// The guest asked for something that this machine does not have, named here.
    Unsupported(String),
    /// The machine cannot go on, except from a checkpoint.
    Crashed(String),
}

#[derive(Debug)]
pub(crate) enum Trap {
    Throw(Ref),
    /// Constructs and throws an exception of the class library.
    Raise(&'static str, Detail),
    /// Runs a static method of the support classes, and then the same instruction again.
    Upcall(&'static str, &'static str, Vec<u32>),
    /// Replaces a native method's frame.
    TailCall(MethodId, Vec<u32>),
    /// This many bytes did not fit in the heap.
    NoRoom(u64),
    /// The thread now waits, and will run the same instruction again.
    Blocked,
    Stop(Stop),
}

/// The argument of an exception's constructor.
#[derive(Debug)]
pub(crate) enum Detail {
    None,
    Message(String),
    Number(i32),
}

pub(crate) type Flow<T> = Result<T, Trap>;

pub(crate) const RUNTIME: &str = "java/lang/JarlabRuntime";
pub(crate) const LINKER: &str = "java/lang/invoke/JarlabLinker";
pub(crate) const AGENTS: &str = "java/lang/JarlabAgents";
pub(crate) const ABORT: &str = "java/lang/JarlabAbort";

pub(crate) fn raise(class: &'static str, message: impl Into<String>) -> Trap {
    Trap::Raise(class, Detail::Message(message.into()))
}

pub(crate) fn null_pointer() -> Trap {
    Trap::Raise("java/lang/NullPointerException", Detail::None)
}

pub(crate) fn illegal_argument(message: &str) -> Trap {
    raise("java/lang/IllegalArgumentException", message)
}

pub(crate) fn incompatible(message: String) -> Trap {
    raise("java/lang/IncompatibleClassChangeError", message)
}

pub(crate) fn out_of_memory(what: &str) -> Trap {
    raise("java/lang/OutOfMemoryError", what)
}

pub(crate) fn out_of_bounds(index: i32, length: u32) -> Trap {
    let message = format!("Index {index} out of bounds for length {length}");
    raise("java/lang/ArrayIndexOutOfBoundsException", message)
}

pub(crate) fn unsupported(what: impl Into<String>) -> Trap {
    Trap::Stop(Stop::Unsupported(what.into()))
}

impl From<Damage> for Trap {
    fn from(damage: Damage) -> Trap {
        raise(
            "java/lang/ClassFormatError",
            format!("The class file {damage}"),
        )
    }
}
