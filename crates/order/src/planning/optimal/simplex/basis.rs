//! Solves with the basis matrix: sparse LU factors, and a product-form update for each pivot since.
//!
//! A row is a link. A column is a cycle, with ones at its links, or a link's slack, with a single one.
//! Only the cycles and the links that they fill need elimination.

use super::elimination::{Entry, eliminate};
use super::sparse::Sparse;
use crate::planning::lists::Lists;

pub type Entries = Vec<(u32, f64)>;

struct Update {
    slot: usize,
    pivot: f64,
    column: Entries,
}

/// Columns are numbered by slot, which is their turn in the elimination.
pub struct Basis {
    link_at: Vec<usize>,
    slot_of: Vec<usize>,
    diagonal: Vec<f64>,
    lower_columns: Lists<(u32, f64)>,
    lower_rows: Lists<(u32, f64)>,
    upper_columns: Lists<(u32, f64)>,
    upper_rows: Lists<(u32, f64)>,
    updates: Vec<Update>,
    scratch: [Sparse; 2],
    factoring_work: u64,
    update_work: u64,
    pub work: u64,
}

impl Basis {
    /// The first slots hold the `slack` links, in order. Also returns which cycle each later slot holds.
    pub fn factor(links: usize, slack: &[usize], cycles: &[&[u32]]) -> Option<(Basis, Vec<usize>)> {
        let mut slot_of = vec![usize::MAX; links];
        for (slot, &link) in slack.iter().enumerate() {
            slot_of[link] = slot;
        }
        let tight: Vec<usize> = (0..links).filter(|&l| slot_of[l] == usize::MAX).collect();
        for (row, &link) in tight.iter().enumerate() {
            slot_of[link] = slack.len() + row;
        }
        let kernel = cycles.iter().map(|cycle| {
            let row = |&link: &u32| slot_of[link as usize].checked_sub(slack.len());
            cycle.iter().filter_map(row).map(|row| (row, 1.0)).collect()
        });
        let factors = eliminate(kernel.collect())?;

        let mut link_at = slack.to_vec();
        let mut diagonal = vec![1.0; slack.len()];
        let mut slot_of_cycle = vec![0; cycles.len()];
        for pivot in &factors.pivots {
            slot_of[tight[pivot.row]] = link_at.len();
            slot_of_cycle[pivot.column] = link_at.len();
            link_at.push(tight[pivot.row]);
            diagonal.push(pivot.value);
        }
        let by_slots = |entry: &Entry| Entry {
            row: slot_of[tight[entry.row]],
            column: slot_of_cycle[entry.column],
            value: entry.value,
        };
        let mut lower: Vec<Entry> = factors.lower.iter().map(by_slots).collect();
        for entry in &mut lower {
            entry.value /= diagonal[entry.column];
        }
        let mut upper: Vec<Entry> = factors.upper.iter().map(by_slots).collect();
        for (cycle, &column) in cycles.iter().zip(&slot_of_cycle) {
            let rows = cycle.iter().map(|&link| slot_of[link as usize]);
            upper.extend(rows.filter(|&row| row < slack.len()).map(|row| Entry {
                row,
                column,
                value: 1.0,
            }));
        }

        let columns = |entries: &[Entry]| {
            let keyed = entries.iter().map(|e| (e.column, (e.row as u32, e.value)));
            Lists::group(links, keyed)
        };
        let rows = |entries: &[Entry]| {
            let keyed = entries.iter().map(|e| (e.row, (e.column as u32, e.value)));
            Lists::group(links, keyed)
        };
        let work = 2000 + factors.work + 30 * (links + lower.len() + upper.len()) as u64;
        let basis = Basis {
            lower_columns: columns(&lower),
            lower_rows: rows(&lower),
            upper_columns: columns(&upper),
            upper_rows: rows(&upper),
            link_at,
            slot_of,
            diagonal,
            updates: Vec::new(),
            scratch: [Sparse::new(links), Sparse::new(links)],
            factoring_work: work,
            update_work: 0,
            work,
        };
        Some((basis, factors.pivots.iter().map(|p| p.column).collect()))
    }

    pub fn is_fresh(&self) -> bool {
        self.updates.is_empty()
    }

    /// Whether the updates have cost as much as new factors would, or have gathered enough error.
    pub fn is_stale(&self) -> bool {
        self.update_work > self.factoring_work || self.updates.len() >= 1000
    }

    /// Solves from amounts by link to the amounts by slot that make them up.
    pub fn solve(&mut self, amounts: impl Iterator<Item = (usize, f64)>) -> Entries {
        let [first, second] = &mut self.scratch;
        let mut work = self.diagonal.len() as u64 / 32;
        for (link, amount) in amounts {
            first.add(self.slot_of[link], amount);
        }
        first.drain_up(|rest, slot, value| {
            work += subtract(rest, value, &self.lower_columns[slot]);
            second.add(slot, value);
        });
        second.drain_down(|rest, slot, value| {
            let value = value / self.diagonal[slot];
            work += subtract(rest, value, &self.upper_columns[slot]);
            first.add(slot, value);
        });
        let mut update_work = 2 * self.updates.len() as u64;
        for update in &self.updates {
            let value = first.get(update.slot);
            if value.abs() > super::sparse::NEGLIGIBLE {
                update_work += subtract(first, value / update.pivot, &update.column);
                first.set(update.slot, value / update.pivot);
            }
        }
        self.update_work += update_work;
        self.work += work + update_work;
        first.drain()
    }

    /// Solves from prices by slot to the prices by link that add up to them.
    pub fn solve_transposed(&mut self, prices: impl Iterator<Item = (usize, f64)>) -> Entries {
        let [first, second] = &mut self.scratch;
        for (slot, price) in prices {
            first.add(slot, price);
        }
        let mut update_work = 0;
        for update in self.updates.iter().rev() {
            let products = update.column.iter();
            let sum: f64 = products.map(|&(i, v)| v * first.get(i as usize)).sum();
            let own = first.get(update.slot);
            if own != 0.0 || sum != 0.0 {
                first.set(update.slot, own + (own - sum) / update.pivot);
            }
            update_work += 5 + update.column.len() as u64;
        }
        let mut work = self.diagonal.len() as u64 / 32;
        first.drain_up(|rest, slot, value| {
            let value = value / self.diagonal[slot];
            work += subtract(rest, value, &self.upper_rows[slot]);
            second.add(slot, value);
        });
        let mut result = Vec::new();
        second.drain_down(|rest, slot, value| {
            work += subtract(rest, value, &self.lower_rows[slot]);
            result.push((self.link_at[slot] as u32, value));
        });
        self.update_work += update_work;
        self.work += work + update_work;
        result
    }

    /// Puts a column, as [`Basis::solve`] gave it, in a slot. `pivot` is its entry there.
    pub fn replace(&mut self, slot: usize, pivot: f64, column: Entries) {
        self.updates.push(Update {
            slot,
            pivot,
            column,
        });
    }
}

/// Returns the work done.
#[inline]
fn subtract(vector: &mut Sparse, factor: f64, entries: &[(u32, f64)]) -> u64 {
    for &(index, value) in entries {
        vector.add(index as usize, -factor * value);
    }
    15 + 3 * entries.len() as u64
}
