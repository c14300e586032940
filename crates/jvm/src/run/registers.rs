//! Registers without bounds checks, for the interpreter.

#![allow(unsafe_code)]

use crate::code::Reg;
use crate::memory::Ref;

/// What one register or two can hold.
///
/// # Safety
/// The type takes at most 8 bytes, has no padding, and is valid whatever its bits.
pub(super) unsafe trait Held: Copy {}

// SAFETY: these are numbers, and a `Ref` is one `u32`.
unsafe impl Held for i32 {}
unsafe impl Held for u32 {}
unsafe impl Held for i64 {}
unsafe impl Held for u64 {}
unsafe impl Held for f32 {}
unsafe impl Held for f64 {}
unsafe impl Held for Ref {}

/// The registers of the running frame.
#[derive(Clone, Copy)]
pub(super) struct Registers(pub *mut u32);

impl Registers {
    /// # Safety
    /// The register, and the next one for a wide value, lie within the thread's registers, and nothing has borrowed them.
    #[inline(always)]
    pub unsafe fn get<T: Held>(self, register: Reg) -> T {
        // SAFETY: the caller vouches for the place, and `Held` for its bits.
        unsafe { self.0.add(register.into()).cast::<T>().read_unaligned() }
    }

    /// # Safety
    /// As for [`Registers::get`].
    #[inline(always)]
    pub unsafe fn set<T: Held>(self, register: Reg, value: T) {
        // SAFETY: the caller vouches for the place.
        unsafe {
            self.0
                .add(register.into())
                .cast::<T>()
                .write_unaligned(value)
        }
    }
}
