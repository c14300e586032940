//! Merges the columns of a sparse table that are equal in every row.
//!
//! The blocks of one method mostly run together, so this leaves a third or less of a table of profiles.

use rustc_hash::FxHashMap;

pub struct Merger {
    /// The new column of each original column, for the first of equal columns only.
    heirs: Vec<Option<u32>>,
    /// How many original columns each new column stands for, each counted by its weight.
    pub weights: Vec<f64>,
    /// How many cells of the table are left.
    pub cells: usize,
}

impl Merger {
    /// A row's cells are columns, with their values as bits. New columns are numbered as they first appear, so
    /// the result does not depend on the original numbers.
    pub fn new<Row: Iterator<Item = (u32, u32)>>(
        columns: usize,
        rows: impl Iterator<Item = Row>,
        weight: impl Fn(u32) -> f64,
    ) -> Merger {
        let (mut fingerprints, mut order) = (vec![(0u64, 0u32); columns], Vec::new());
        for (row, number) in rows.zip(1u64..) {
            row.for_each(|(column, value)| {
                let (hash, cells) = &mut fingerprints[column as usize];
                if *cells == 0 {
                    order.push(column);
                }
                (*hash, *cells) = (mix(*hash ^ (number << 32 | u64::from(value))), *cells + 1);
            });
        }
        let mut merger = Merger {
            heirs: vec![None; columns],
            weights: Vec::new(),
            cells: 0,
        };
        let mut known = FxHashMap::default();
        for column in order {
            let fingerprint = fingerprints[column as usize];
            let merged = *known.entry(fingerprint).or_insert_with(|| {
                merger.heirs[column as usize] = Some(merger.weights.len() as u32);
                merger.cells += fingerprint.1 as usize;
                merger.weights.push(0.0);
                merger.weights.len() - 1
            });
            merger.weights[merged] += weight(column);
        }
        merger
    }

    pub fn heir(&self, column: u32) -> Option<u32> {
        self.heirs[column as usize]
    }
}

/// The finaliser of SplitMix64.
pub fn mix(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
