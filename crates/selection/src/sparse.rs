use serde::{Deserialize, Serialize};

/// Rows of any length, in one allocation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sparse<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Sparse<T> {
    fn default() -> Sparse<T> {
        Sparse::with_capacity(0)
    }
}

impl<T> Sparse<T> {
    /// WebAssembly never gives memory back, so a large table should not grow by doubling.
    pub fn with_capacity(items: usize) -> Sparse<T> {
        Sparse {
            ends: Vec::new(),
            items: Vec::with_capacity(items),
        }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.ends.push(self.items.len() as u32);
    }

    pub fn row(&self, index: usize) -> &[T] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.items[start as usize..self.ends[index] as usize]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.ends.len()).map(|index| self.row(index))
    }
}

impl<T: Copy + Default> Sparse<T> {
    /// Sorts items into the rows that they name, and keeps their order within each.
    pub(crate) fn grouped(rows: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Sparse<T> {
        let mut ends = vec![0; rows];
        items.clone().for_each(|(row, _)| ends[row as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut sorted = vec![T::default(); total as usize];
        items.for_each(|(row, item)| {
            sorted[ends[row as usize] as usize] = item;
            ends[row as usize] += 1;
        });
        Sparse {
            ends,
            items: sorted,
        }
    }
}
