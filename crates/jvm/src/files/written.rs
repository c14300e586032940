//! The bytes of a file that the guest wrote, in blocks: it grows without a copy, and shares with checkpoints what stays.

use std::rc::Rc;

const BLOCK_BYTES: usize = 64 * 1024;

/// Every block but the last is full, and none is empty.
#[derive(Clone, Default, Hash)]
pub(super) struct Written(Vec<Rc<Vec<u8>>>);

impl From<&[u8]> for Written {
    fn from(bytes: &[u8]) -> Written {
        let blocks = bytes.chunks(BLOCK_BYTES);
        Written(blocks.map(|block| block.to_vec().into()).collect())
    }
}

impl Written {
    pub fn size(&self) -> u64 {
        let last = self.0.last().map_or(0, |block| block.len());
        (self.0.len().saturating_sub(1) * BLOCK_BYTES + last) as u64
    }

    /// What is added reads as zeroes.
    pub fn resize(&mut self, size: usize) {
        let count = size.div_ceil(BLOCK_BYTES);
        let first_changed = count.min(self.0.len()).saturating_sub(1);
        self.0.resize_with(count, Rc::default);
        for (index, block) in self.0.iter_mut().enumerate().skip(first_changed) {
            let length = BLOCK_BYTES.min(size - index * BLOCK_BYTES);
            if length != block.len() {
                let block = Rc::make_mut(block);
                block.reserve_exact(length.next_power_of_two().saturating_sub(block.len()));
                block.resize(length, 0);
            }
        }
    }

    /// Gives how many bytes there were to read.
    pub fn read(&self, start: u64, room: &mut [u8]) -> usize {
        let (mut start, mut count) = (start.min(self.size()) as usize, 0);
        for block in self.0.iter().skip(start / BLOCK_BYTES) {
            if count == room.len() {
                break;
            }
            count += copy_most(&block[start % BLOCK_BYTES..], &mut room[count..]);
            start = 0;
        }
        count
    }

    /// The bytes must lie within the file's size.
    pub fn write(&mut self, mut start: usize, mut bytes: &[u8]) {
        for block in self.0.iter_mut().skip(start / BLOCK_BYTES) {
            if bytes.is_empty() {
                break;
            }
            bytes = &bytes[copy_most(bytes, &mut Rc::make_mut(block)[start % BLOCK_BYTES..])..];
            start = 0;
        }
    }
}

/// Copies as much as both slices hold, and returns how much that is.
pub(super) fn copy_most(from: &[u8], to: &mut [u8]) -> usize {
    let count = from.len().min(to.len());
    to[..count].copy_from_slice(&from[..count]);
    count
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn behaves_as_one_run_of_bytes_and_leaves_its_copies_alone() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut near_an_edge = || {
            (random.random_range(0..4) * BLOCK_BYTES + random.random_range(0..5)).saturating_sub(2)
        };
        let (mut file, mut model) = (Written::default(), Vec::new());
        for round in 1..=250 {
            let earlier = (file.clone(), model.clone());
            let size = near_an_edge();
            let (start, length) = (near_an_edge().min(size), near_an_edge());
            let bytes = vec![round; length.min(size - start)];
            file.resize(size);
            file.write(start, &bytes);
            model.resize(size, 0);
            model[start..][..bytes.len()].copy_from_slice(&bytes);

            for (file, model) in [(&file, &model), (&earlier.0, &earlier.1)] {
                let (start, mut room) = (near_an_edge(), vec![0; near_an_edge()]);
                let count = file.read(start as u64, &mut room);
                let rest = model.get(start..).unwrap_or_default();
                assert_eq!(file.size(), model.len() as u64);
                assert!(room[..count] == rest[..rest.len().min(room.len())]);
            }
        }
    }
}
