//! The inner loops of `BigInteger`'s multiplication. A magnitude is an array of words, the most significant first.

use super::{FastCall, Paths};
use crate::memory::{Arena, Ref};

/// A product of two words counts as this many bytes, which HotSpot copies no sooner than its own routine multiplies.
const BYTES_PER_PRODUCT: u32 = 32;
/// More would keep the host waiting.
const MOST_PRODUCTS: u32 = 1 << 20;

pub(super) fn register(paths: &mut Paths) {
    paths.class("java/math/BigInteger");
    paths.add("implMulAdd", |call| {
        let (sum, factor, offset, length, word): (Ref, Ref, i32, i32, u32) = call.arguments();
        let start = (call.length(sum) as i32)
            .checked_sub(offset)?
            .checked_sub(length)?;
        let parts = (
            call.part(sum, start, length, 4)?,
            call.part(factor, 0, length, 4)?,
        );
        charge(call, length, 1).filter(|_| sum != factor)?;
        let carry = multiply_and_add(call.arena, parts.0, parts.1, length as u32, word);
        call.give(carry)
    });
    paths.add("implMultiplyToLen", |call| {
        let (left, rows, right, length, product): (Ref, i32, Ref, i32, Ref) = call.arguments();
        let factors = (
            call.part(left, 0, rows, 4)?,
            call.part(right, 0, length, 4)?,
        );
        let start = call.part(product, 0, rows.checked_add(length)?, 4)?;
        let is_plain = rows > 0 && length > 0 && product != left && product != right;
        charge(call, rows, length).filter(|_| is_plain)?;
        let (rows, length) = (rows as u32, length as u32);
        call.arena.span_mut(start + 4 * rows, 4 * length).fill(0);
        for row in (0..rows).rev() {
            let (word, top) = (call.arena.read(factors.0 + 4 * row), start + 4 * row);
            let carry = multiply_and_add(call.arena, top + 4, factors.1, length, word);
            call.arena.write(top, carry);
        }
        call.give(product)
    });
}

fn charge(call: &mut FastCall, rows: i32, length: i32) -> Option<()> {
    let products = (rows as u32).checked_mul(length as u32);
    call.bytes = products.filter(|&it| it <= MOST_PRODUCTS)? * BYTES_PER_PRODUCT;
    Some(())
}

/// Adds `word` times the words at `factor` to as many at `sum`, and gives the carry.
#[inline(always)]
fn multiply_and_add(arena: &mut Arena, sum: u32, factor: u32, length: u32, word: u32) -> u32 {
    let Some([sum, factor]) = arena.two_spans_mut([sum, factor], 4 * length) else {
        return 0;
    };
    let pairs = (sum.as_chunks_mut().0.iter_mut()).zip(factor.as_chunks().0);
    pairs.rev().fold(0, |carry, (sum, factor)| {
        let widen = |bytes| u64::from(u32::from_le_bytes(bytes));
        let total = widen(*factor) * u64::from(word) + widen(*sum) + carry;
        *sum = (total as u32).to_le_bytes();
        total >> 32
    }) as u32
}
