//! `Unsafe`'s reads, writes and exchanges. Only one thread runs at a time, so every ordering is the same.

use super::{FastCall, Paths};
use crate::memory::Plain;
use crate::natives::values::{Argument, Location, Outcome, Unused};

pub(super) fn register(paths: &mut Paths) {
    paths.class("jdk/internal/misc/Unsafe");
    let mut add = |signatures: &[&'static str], attempt| {
        signatures.iter().for_each(|it| paths.add(it, attempt))
    };
    add(
        &[
            "getByte(L",
            "getBoolean(L",
            "getByteVolatile",
            "getBooleanVolatile",
        ],
        get::<i8, i32>,
    );
    add(
        &[
            "getShort(L",
            "getShortVolatile",
            "getShortUnaligned(Ljava/lang/Object;J)",
        ],
        get::<i16, i32>,
    );
    add(
        &[
            "getChar(L",
            "getCharVolatile",
            "getCharUnaligned(Ljava/lang/Object;J)",
        ],
        get::<u16, i32>,
    );
    add(
        &[
            "getInt(L",
            "getIntVolatile",
            "getIntAcquire",
            "getIntUnaligned(Ljava/lang/Object;J)",
        ],
        get::<u32, u32>,
    );
    add(
        &[
            "getFloat(L",
            "getFloatVolatile",
            "getReference",
            "getReferenceVolatile",
            "getReferenceAcquire",
        ],
        get::<u32, u32>,
    );
    add(
        &[
            "getLong(L",
            "getLongVolatile",
            "getLongUnaligned(Ljava/lang/Object;J)",
            "getDouble(L",
            "getDoubleVolatile",
        ],
        get::<u64, u64>,
    );
    add(
        &[
            "putByte(L",
            "putBoolean(L",
            "putByteVolatile",
            "putBooleanVolatile",
        ],
        put::<1>,
    );
    add(
        &[
            "putShort(L",
            "putShortVolatile",
            "putChar(L",
            "putCharVolatile",
        ],
        put::<2>,
    );
    add(
        &[
            "putInt(L",
            "putIntVolatile",
            "putIntRelease",
            "putIntUnaligned(Ljava/lang/Object;JI)",
        ],
        put::<4>,
    );
    add(
        &[
            "putFloat(L",
            "putFloatVolatile",
            "putReference",
            "putReferenceVolatile",
            "putReferenceRelease",
        ],
        put::<4>,
    );
    add(
        &[
            "putLong(L",
            "putLongVolatile",
            "putLongUnaligned(Ljava/lang/Object;JJ)",
            "putDouble(L",
            "putDoubleVolatile",
        ],
        put::<8>,
    );
    add(
        &[
            "compareAndSetInt",
            "weakCompareAndSetInt",
            "compareAndSetReference",
            "weakCompareAndSetReference",
        ],
        compare_and_set::<u32>,
    );
    add(
        &["compareAndSetLong", "weakCompareAndSetLong"],
        compare_and_set::<u64>,
    );
    add(
        &["compareAndExchangeInt", "compareAndExchangeReference"],
        compare_and_exchange::<u32>,
    );
    add(&["compareAndExchangeLong"], compare_and_exchange::<u64>);
    add(
        &["fullFence", "loadFence", "storeFence", "storeStoreFence"],
        |_| Some(()),
    );

    paths.class("jdk/internal/util/ArraysSupport");
    paths.add("vectorizedMismatch", |call| {
        let (a, b, count, log_size): (Location, Location, u32, u32) = call.arguments();
        let bytes = count.checked_shl(log_size)?;
        let (a, b) = (call.arena.span(a.0, bytes), call.arena.span(b.0, bytes));
        let first = if a == b {
            None
        } else {
            a.iter().zip(b).position(|(a, b)| a != b)
        };
        call.bytes = first.map_or(bytes, |it| it as u32);
        // The complement of the number of elements left to compare, which is 0.
        call.give(first.map_or(!0, |it| it as i32 >> log_size))
    });
}

fn get<Stored: Plain, Held: From<Stored> + Outcome>(call: &mut FastCall) -> Option<()> {
    let (_, place): (Unused, Location) = call.arguments();
    call.give(Held::from(call.arena.read::<Stored>(place.0)))
}

fn put<const SIZE: usize>(call: &mut FastCall) -> Option<()> {
    let (_, place, bits): (Unused, Location, u64) = call.arguments();
    match SIZE {
        1 => call.arena.write(place.0, bits as u8),
        2 => call.arena.write(place.0, bits as u16),
        4 => call.arena.write(place.0, bits as u32),
        _ => call.arena.write(place.0, bits),
    }
    Some(())
}

/// Gives what was there, and what was expected.
fn exchange<T: Plain + Argument + PartialEq>(call: &mut FastCall) -> (T, T) {
    let (_, place, expected, value): (Unused, Location, T, T) = call.arguments();
    let found = call.arena.read(place.0);
    if found == expected {
        call.arena.write(place.0, value);
    }
    (found, expected)
}

fn compare_and_set<T: Plain + Argument + PartialEq>(call: &mut FastCall) -> Option<()> {
    let (found, expected) = exchange::<T>(call);
    call.give(found == expected)
}

fn compare_and_exchange<T: Plain + Argument + PartialEq + Outcome>(
    call: &mut FastCall,
) -> Option<()> {
    let (found, _) = exchange::<T>(call);
    call.give(found)
}
