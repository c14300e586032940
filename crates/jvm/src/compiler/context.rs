//! What compiled code and the machine both read and write, at fixed addresses.
//!
//! A compiled function takes the fuel, its caller's image and three registers. It gives back the fuel in the
//! high half of its result, or [`EXITED`], and the low 32 bits of the method's result in the other.

use super::MAX_FRAME;
use crate::code::FRAME_SLACK;
use crate::flow::Trap;

pub(super) const PASSED_REGISTERS: u16 = 3;
pub(super) const EXITED: i32 = i32::MIN;

/// Images lie on a stack of their own that grows down. It also bounds what compiled code takes of the host's
/// stack, of which a worker may have only 500 kB. An image is written only when its function exits.
pub(super) const IMAGE_STACK_BYTES: u32 = 32 * 1024;
/// An image has at least this much for each frame that it stands for, so that room for images bounds the depth.
pub(super) const BYTES_PER_FRAME: u32 = 32;
/// The place and the exit.
pub(super) const TRAILER_BYTES: u32 = 8;

/// Code checks for this much fuel, and then takes as many steps without a check.
pub(super) const STEPS_PER_CHECK: i32 = 16;

pub(super) const ANSWERS: u32 = 8192;
pub(super) const ANSWER_SPREAD: u32 = 0x9E37;

/// About a class. The rest of a question's bits are an id.
#[derive(Clone, Copy)]
pub(super) enum Question {
    IsSubtypeOf = 1 << 28,
    FitsArrayOf = 2 << 28,
    /// The answer is the address of the word that names the function.
    Selects = 3 << 28,
}

impl Question {
    pub const ID_BITS: u32 = (1 << 28) - 1;
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub(super) struct Answer {
    pub class: u32,
    pub question: u32,
    pub value: u32,
}

pub(super) struct Context {
    /// The heap's, while compiled code runs.
    pub top: u32,
    pub limit: u32,
    pub thread: u32,
    /// What was left at the exit.
    pub fuel: i32,
    /// The image of the function whose callee would not start. 0 if there is none.
    pub declined_at: u32,
    /// What a native ended in.
    pub trap: Option<Trap>,
    /// The arguments that are not passed, by register, and a result of 64 bits. A native has all its arguments and its
    /// result here.
    pub slots: [u32; MAX_FRAME as usize + FRAME_SLACK],
    pub images: [u32; IMAGE_STACK_BYTES as usize / 4],
    pub answers: [Answer; ANSWERS as usize],
}

impl Default for Context {
    fn default() -> Context {
        Context {
            top: 0,
            limit: 0,
            thread: 0,
            fuel: 0,
            declined_at: 0,
            trap: None,
            slots: [0; _],
            images: [0; _],
            answers: [Answer::default(); _],
        }
    }
}

pub(super) fn result(fuel: i32, low: u32) -> i64 {
    i64::from(fuel) << 32 | i64::from(low)
}
