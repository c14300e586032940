//! Where the old objects hold references.
//!
//! No write barrier tells which of them lead to young objects. A collection reads them all instead, in the order of their
//! addresses, which is a hundred times as fast as following them and costs the guest's writes nothing.

use std::ops::Range;

use super::{Arena, OBJECTS_START};

const BLOCK_BYTES: usize = 4 * u64::BITS as usize;

/// A bit for each word from the heap's start.
#[derive(Clone, Default)]
pub(super) struct OldSlots(Vec<u64>);

impl OldSlots {
    /// Makes room for the slots below `end`.
    pub fn extend_to(&mut self, end: u32) {
        (self.0).resize(((end - OBJECTS_START) as usize).div_ceil(BLOCK_BYTES), 0);
    }

    #[inline(always)]
    pub fn add(&mut self, slot: u32) {
        let word = slot.wrapping_sub(OBJECTS_START) as usize / 4;
        if let Some(bits) = self.0.get_mut(word / 64) {
            *bits |= 1 << (word % 64);
        }
    }

    /// The slots that hold an address within `young`.
    pub fn leading_into(&self, arena: &Arena, young: &Range<u32>) -> Vec<u32> {
        let (start, length) = (young.start, young.end - young.start);
        let is_young = |word: &[u8; 4]| u32::from_le_bytes(*word).wrapping_sub(start) < length;
        let bytes = arena.span(OBJECTS_START, (self.0.len() * BLOCK_BYTES) as u32);
        let blocks = self.0.iter().zip(bytes.as_chunks::<BLOCK_BYTES>().0);
        let mut slots = Vec::new();
        for ((&bits, block), first) in blocks.zip((OBJECTS_START..).step_by(BLOCK_BYTES)) {
            let words = block.as_chunks().0;
            // Unlike `any`, this has no branch, and so is vectorised.
            if bits != 0 && words.iter().fold(false, |any, it| any | is_young(it)) {
                let found = (0..u64::BITS)
                    .filter(|&it| bits >> it & 1 != 0 && is_young(&words[it as usize]));
                slots.extend(found.map(|word| first + 4 * word));
            }
        }
        slots
    }
}
