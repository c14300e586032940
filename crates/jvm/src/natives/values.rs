//! Between registers and Rust's types.

use crate::memory::Ref;

pub(super) trait Argument {
    /// Takes the argument from the front of the slots.
    fn take(slots: &mut &[u32]) -> Self;
}

pub(super) trait Outcome {
    fn bits(self) -> u64;
}

impl Argument for u32 {
    #[inline(always)]
    fn take(slots: &mut &[u32]) -> u32 {
        slots.split_off_first().copied().unwrap_or(0)
    }
}

impl Argument for u64 {
    #[inline(always)]
    fn take(slots: &mut &[u32]) -> u64 {
        u64::from(u32::take(slots)) | u64::from(u32::take(slots)) << 32
    }
}

macro_rules! held_as {
    ($($value:ty: $raw:ty, |$from:ident| $decoded:expr, |$to:ident| $encoded:expr;)*) => {$(
        impl Argument for $value {
            #[inline(always)]
            fn take(slots: &mut &[u32]) -> $value {
                let $from = <$raw>::take(slots);
                $decoded
            }
        }

        impl Outcome for $value {
            #[inline(always)]
            fn bits(self) -> u64 {
                let $to = self;
                u64::from($encoded)
            }
        }
    )*};
}

held_as! {
    Ref: u32, |raw| Ref(raw), |it| it.0;
    bool: u32, |raw| raw != 0, |it| it;
    i32: u32, |raw| raw as i32, |it| it as u32;
    i64: u64, |raw| raw as i64, |it| it as u64;
    f32: u32, |raw| f32::from_bits(raw), |it| it.to_bits();
    f64: u64, |raw| f64::from_bits(raw), |it| it.to_bits();
}

impl Outcome for () {
    fn bits(self) -> u64 {
        0
    }
}

impl Outcome for u32 {
    fn bits(self) -> u64 {
        self.into()
    }
}

impl Outcome for u64 {
    fn bits(self) -> u64 {
        self
    }
}

/// A `long` that holds an address or an offset in the arena.
#[derive(Clone, Copy)]
pub(super) struct Address(pub u32);

impl Argument for Address {
    #[inline(always)]
    fn take(slots: &mut &[u32]) -> Address {
        Address(u64::take(slots) as u32)
    }
}

/// `Unsafe`'s pair of an object and an offset. With null, the offset is an address.
#[derive(Clone, Copy)]
pub(super) struct Location(pub u32);

impl Argument for Location {
    #[inline(always)]
    fn take(slots: &mut &[u32]) -> Location {
        Location(Ref::take(slots).at(Address::take(slots).0))
    }
}

/// An argument of one slot that is of no use, such as `Unsafe`'s receiver.
pub(super) struct Unused;

impl Argument for Unused {
    #[inline(always)]
    fn take(slots: &mut &[u32]) -> Unused {
        u32::take(slots);
        Unused
    }
}

impl Argument for () {
    fn take(_: &mut &[u32]) {}
}

macro_rules! tuples {
    ($(($($part:ident),+))*) => {$(
        impl<$($part: Argument),+> Argument for ($($part,)+) {
            #[inline(always)]
            fn take(slots: &mut &[u32]) -> Self {
                ($($part::take(slots),)+)
            }
        }
    )*};
}

tuples! { (A, B) (A, B, C) (A, B, C, D) (A, B, C, D, E) (A, B, C, D, E, F) (A, B, C, D, E, F, G) (A, B, C, D, E, F, G, H) }
