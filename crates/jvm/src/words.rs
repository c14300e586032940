//! Words that stay at their addresses, so that compiled code can read them.

use std::cell::Cell;

const CHUNK: usize = 1024;

/// A table of words, each of which starts as 0.
#[derive(Default)]
pub(crate) struct Words {
    chunks: Vec<Box<[Cell<u32>]>>,
    count: usize,
}

impl Words {
    /// Gives the new word's index.
    pub fn add(&mut self) -> u32 {
        if self.count.is_multiple_of(CHUNK) {
            self.chunks.push(vec![Cell::new(0); CHUNK].into());
        }
        self.count += 1;
        self.count as u32 - 1
    }

    #[inline]
    pub fn at(&self, index: u32) -> &Cell<u32> {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }
}

/// A value's address in the memory of the WebAssembly module that holds this machine.
#[inline]
pub(crate) fn address_of<T: ?Sized>(value: &T) -> u32 {
    std::ptr::from_ref(value).expose_provenance() as u32
}
