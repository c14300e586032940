//! One bit for each 8 bytes of the heap. The bits alone give every object's address after compaction.

use std::ops::Range;

use super::Ref;

const WORD_BYTES: u32 = 8;

pub(super) struct Marks {
    pub heap: Range<u32>,
    bits: Vec<u64>,
    /// How many bits are set before each element of `bits`. Empty until marking ends.
    marked_before: Vec<u32>,
    /// The addresses from the first gap on, whose objects move. Empty until marking ends.
    moving: Range<u32>,
}

impl Marks {
    pub fn new(heap: Range<u32>) -> Marks {
        let words = (heap.end - heap.start) / WORD_BYTES;
        Marks {
            heap,
            bits: vec![0; words as usize / 64 + 1],
            marked_before: Vec::new(),
            moving: 0..0,
        }
    }

    #[inline]
    fn word(&self, address: u32) -> usize {
        ((address - self.heap.start) / WORD_BYTES) as usize
    }

    /// Returns false for null, and for whatever else lies outside the heap.
    #[inline]
    pub fn is_unmarked(&self, object: Ref) -> bool {
        self.heap.contains(&object.0) && {
            let word = self.word(object.0);
            self.bits[word / 64] & (1 << (word % 64)) == 0
        }
    }

    #[inline]
    pub fn mark(&mut self, object: Ref, bytes: u32) {
        let first = self.word(object.0);
        let last = (first + (bytes / WORD_BYTES) as usize).min(self.word(self.heap.end)) - 1;
        let (from_first, to_last) = (!0 << (first % 64), !0 >> (63 - last % 64));
        if first / 64 == last / 64 {
            self.bits[first / 64] |= from_first & to_last;
        } else {
            self.bits[first / 64] |= from_first;
            self.bits[first / 64 + 1..last / 64].fill(!0);
            self.bits[last / 64] |= to_last;
        }
    }

    /// Gives the end of the heap after compaction.
    pub fn finish(&mut self) -> u32 {
        let mut total = 0;
        let count = |bits: &u64| {
            total += bits.count_ones();
            total - bits.count_ones()
        };
        self.marked_before = self.bits.iter().map(count).collect();
        self.moving = self.next_with(false, self.heap.start)..self.heap.end;
        self.heap.start + total * WORD_BYTES
    }

    #[inline]
    pub fn forward(&self, object: Ref) -> Ref {
        if !self.moving.contains(&object.0) {
            return object;
        }
        let word = self.word(object.0);
        let earlier = self.bits[word / 64] & ((1 << (word % 64)) - 1);
        Ref(self.heap.start + (self.marked_before[word / 64] + earlier.count_ones()) * WORD_BYTES)
    }

    /// The stretches of marked addresses, in their order.
    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        let run_from = |address| {
            let start = self.next_with(true, address);
            (start < self.heap.end).then(|| start..self.next_with(false, start))
        };
        std::iter::successors(run_from(self.heap.start), move |run| run_from(run.end))
    }

    /// The first address from `address` on that is marked, or that is not. Otherwise the heap's end.
    #[inline]
    fn next_with(&self, is_marked: bool, address: u32) -> u32 {
        let (word, flip) = (self.word(address), if is_marked { 0 } else { !0 });
        let mut index = word / 64;
        let mut bits = (self.bits[index] ^ flip) & (!0 << (word % 64));
        while bits == 0 {
            index += 1;
            match self.bits.get(index) {
                Some(next) => bits = next ^ flip,
                None => return self.heap.end,
            }
        }
        self.heap.start + (index as u32 * 64 + bits.trailing_zeros()) * WORD_BYTES
    }
}
