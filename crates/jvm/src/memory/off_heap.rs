//! Memory outside the heap, for direct buffers and for the paths that `java.nio.file` passes to natives.

use std::collections::BTreeMap;
use std::ops::Range;

use super::OFF_HEAP;

const ALIGNMENT: u64 = 16;

/// The blocks in use: each one's start and end.
#[derive(Clone, Default)]
pub(crate) struct OffHeap(BTreeMap<u32, u32>);

impl OffHeap {
    pub fn used(&self) -> Range<u32> {
        OFF_HEAP.start
            ..self
                .0
                .last_key_value()
                .map_or(OFF_HEAP.start, |last| *last.1)
    }

    pub fn blocks(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().map(|(&start, &end)| start..end)
    }

    /// Allocates at the end while there is room, and then in the first gap that fits.
    pub fn allocate(&mut self, bytes: u64) -> Option<Range<u32>> {
        let bytes = u32::try_from(bytes.max(1).checked_next_multiple_of(ALIGNMENT)?).ok()?;
        let last_gap = (self.used().end, OFF_HEAP.end);
        let ends = [OFF_HEAP.start].into_iter().chain(self.0.values().copied());
        let mut gaps = [last_gap]
            .into_iter()
            .chain(ends.zip(self.0.keys().copied()));
        let (start, _) = gaps.find(|(start, end)| end - start >= bytes)?;
        self.0.insert(start, start + bytes);
        Some(start..start + bytes)
    }

    /// Gives the block's size.
    pub fn free(&mut self, start: u32) -> Option<u32> {
        self.0.remove(&start).map(|end| end - start)
    }
}
