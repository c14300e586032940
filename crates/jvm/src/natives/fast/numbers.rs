//! Arithmetic. `libm` gives the same bits on every host.

use super::{FastCall, Paths};
use crate::natives::values::{Argument, Outcome};

#[inline(always)]
fn apply<A: Argument, R: Outcome>(call: &mut FastCall, function: impl Fn(A) -> R) -> Option<()> {
    call.give(function(call.arguments()))
}

/// Which NaN an operation makes differs between processors, so the first of each pair reads as the second.
pub(crate) const CANONICAL_NANS: ([u32; 2], [u64; 2]) =
    ([0xFFC0_0000, 0x7FC0_0000], [0xFFF8 << 48, 0x7FF8 << 48]);

fn canonical<T: Copy + PartialEq>(bits: T, [made, canonical]: [T; 2]) -> T {
    if bits == made { canonical } else { bits }
}

pub(super) fn register(paths: &mut Paths) {
    paths.class("java/lang/Float");
    paths.add("intBitsToFloat", |_| Some(()));
    paths.add("floatToRawIntBits", |call| {
        apply(call, |bits| canonical(bits, CANONICAL_NANS.0))
    });
    paths.class("java/lang/Double");
    paths.add("longBitsToDouble", |_| Some(()));
    paths.add("doubleToRawLongBits", |call| {
        apply(call, |bits| canonical(bits, CANONICAL_NANS.1))
    });

    paths.class("java/lang/Integer");
    paths.add("numberOfLeadingZeros", |call| {
        apply(call, u32::leading_zeros)
    });
    paths.add("numberOfTrailingZeros", |call| {
        apply(call, u32::trailing_zeros)
    });
    paths.add("bitCount", |call| apply(call, u32::count_ones));
    paths.add("reverseBytes", |call| apply(call, u32::swap_bytes));
    paths.add("rotateLeft", |call| {
        apply(call, |(value, by): (u32, u32)| value.rotate_left(by))
    });
    paths.add("rotateRight", |call| {
        apply(call, |(value, by): (u32, u32)| value.rotate_right(by))
    });
    paths.class("java/lang/Long");
    paths.add("numberOfLeadingZeros", |call| {
        apply(call, u64::leading_zeros)
    });
    paths.add("numberOfTrailingZeros", |call| {
        apply(call, u64::trailing_zeros)
    });
    paths.add("bitCount", |call| apply(call, u64::count_ones));
    paths.add("reverseBytes", |call| apply(call, u64::swap_bytes));
    paths.add("rotateLeft", |call| {
        apply(call, |(value, by): (u64, u32)| value.rotate_left(by))
    });
    paths.add("rotateRight", |call| {
        apply(call, |(value, by): (u64, u32)| value.rotate_right(by))
    });

    for class in ["java/lang/StrictMath", "java/lang/Math"] {
        paths.class(class);
        paths.add("sqrt", |call| apply(call, f64::sqrt));
        paths.add("floor(D", |call| apply(call, f64::floor));
        paths.add("ceil(D", |call| apply(call, f64::ceil));
        paths.add("rint", |call| apply(call, f64::round_ties_even));
    }
    paths.add("min(II", |call| apply(call, |(a, b): (i32, i32)| a.min(b)));
    paths.add("max(II", |call| apply(call, |(a, b): (i32, i32)| a.max(b)));
    paths.add("abs(D", |call| apply(call, f64::abs));
    paths.add("multiplyHigh", |call| {
        apply(call, |(a, b): (i64, i64)| {
            ((i128::from(a) * i128::from(b)) >> 64) as i64
        })
    });
    paths.add("fma(D", |call| apply(call, |(a, b, c)| libm::fma(a, b, c)));
    paths.add("fma(F", |call| apply(call, |(a, b, c)| libm::fmaf(a, b, c)));
    paths.add("sin", |call| apply(call, libm::sin));
    paths.add("cos", |call| apply(call, libm::cos));
    paths.add("tan", |call| apply(call, libm::tan));
    paths.add("exp", |call| apply(call, libm::exp));
    paths.add("log", |call| apply(call, libm::log));
    paths.add("pow", |call| {
        // C's `pow` differs from Java's where the base is 1 or -1.
        let (base, exponent): (f64, f64) = call.arguments();
        (base.abs() != 1.0).then(|| call.give(libm::pow(base, exponent)))?
    });
}
