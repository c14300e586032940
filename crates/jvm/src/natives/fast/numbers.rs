//! Arithmetic, with the same bits on every host.
//!
//! Where HotSpot has routines of its own for `Math`, they nearly always round correctly, as `pxfm` does.
//! The rest of `Math` is `StrictMath` there, and runs as the library's Java code here.

use super::{FastCall, Paths};
use crate::natives::values::{Argument, Outcome};

#[inline(always)]
fn apply<A: Argument, R: Outcome>(call: &mut FastCall, function: impl Fn(A) -> R) -> Option<()> {
    call.give(function(call.arguments()))
}

/// Leaves a NaN to the library's own code, since its bits could depend on the host's processor.
#[inline(always)]
fn apply_unless_nan<A: Argument>(call: &mut FastCall, function: impl Fn(A) -> f64) -> Option<()> {
    let result = Some(function(call.arguments())).filter(|it| !it.is_nan())?;
    call.give(result)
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
    paths.add("sin", |call| apply_unless_nan(call, pxfm::f_sin));
    paths.add("cos", |call| apply_unless_nan(call, pxfm::f_cos));
    paths.add("tan", |call| apply_unless_nan(call, pxfm::f_tan));
    paths.add("tanh", |call| apply_unless_nan(call, pxfm::f_tanh));
    paths.add("exp", |call| apply_unless_nan(call, pxfm::f_exp));
    paths.add("log", |call| apply_unless_nan(call, pxfm::f_log));
    paths.add("log10", |call| apply_unless_nan(call, pxfm::f_log10));
    paths.add("cbrt", |call| apply_unless_nan(call, pxfm::f_cbrt));
    paths.add("pow", |call| {
        apply_unless_nan(call, |(base, exponent): (f64, f64)| {
            // C's `pow` gives 1 for these.
            match base.abs() == 1.0 && !exponent.is_finite() {
                true => f64::NAN,
                false => pxfm::f_pow(base, exponent),
            }
        })
    });
}
