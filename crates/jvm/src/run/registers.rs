//! Registers without bounds checks. Only the interpreter may use them, and it says why they are in bounds.

#![allow(unsafe_code)]

use crate::code::Reg;

/// The registers of the running frame.
#[derive(Clone, Copy)]
pub(super) struct Registers(pub *mut u32);

impl Registers {
    #[inline(always)]
    pub fn get<T: Copy>(self, register: Reg) -> T {
        // SAFETY: see above. `T` is a number, for which any bits will do.
        unsafe { self.0.add(register.into()).cast::<T>().read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T>(self, register: Reg, value: T) {
        // SAFETY: see above.
        unsafe {
            self.0
                .add(register.into())
                .cast::<T>()
                .write_unaligned(value)
        }
    }
}
