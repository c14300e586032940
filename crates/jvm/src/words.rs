//! Words that stay at their addresses, so that compiled code can read them.

use std::cell::Cell;

use crate::memory::{AddressSpace, Pinned};

const CHUNK: usize = 1024;

/// A table of words, each of which starts as 0.
pub(crate) struct Words {
    space: AddressSpace,
    chunks: Vec<Pinned<[Cell<u32>; CHUNK]>>,
    count: usize,
}

impl Words {
    pub fn new(space: &AddressSpace) -> Words {
        Words {
            space: space.clone(),
            chunks: Vec::new(),
            count: 0,
        }
    }

    /// Gives the new word's index.
    pub fn add(&mut self) -> u32 {
        if self.count.is_multiple_of(CHUNK) {
            (self.chunks).push(self.space.pin([const { Cell::new(0) }; CHUNK]));
        }
        self.count += 1;
        self.count as u32 - 1
    }

    #[inline]
    pub fn at(&self, index: u32) -> &Cell<u32> {
        &self.chunks[index as usize / CHUNK][index as usize % CHUNK]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cell<u32>> {
        self.chunks.iter().flat_map(|it| it.iter()).take(self.count)
    }

    pub fn len(&self) -> usize {
        self.count
    }
}
