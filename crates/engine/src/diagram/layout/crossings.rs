//! Orders each row so that few lines cross: barycentre sweeps, each followed by swaps of neighbours.

use super::Slot;

const SWEEPS: usize = 16;

/// The slots of each row, from the left.
pub fn order(slots: &[Slot]) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); slots.iter().map(|slot| slot.row + 1).max().unwrap_or(0)];
    let mut places = vec![0; slots.len()];
    for (index, slot) in slots.iter().enumerate() {
        places[index] = rows[slot.row].len();
        rows[slot.row].push(index);
    }
    let mut best = (usize::MAX, rows.clone());
    for sweep in 0..SWEEPS {
        let downward = sweep % 2 == 0;
        for step in 0..rows.len() {
            let row = if downward {
                step
            } else {
                rows.len() - 1 - step
            };
            sort_by_barycentre(&mut rows[row], &mut places, |slot| {
                if downward {
                    &slots[slot].above
                } else {
                    &slots[slot].below
                }
            });
        }
        for row in &mut rows {
            swap_neighbours(row, &mut places, slots);
        }
        let pairs = rows.iter().flat_map(|row| {
            (0..row.len())
                .flat_map(move |right| (0..right).map(move |left| (row[left], row[right])))
        });
        let total = pairs
            .map(|(left, right)| crossings(&slots[left].below, &slots[right].below, &places))
            .sum();
        if total < best.0 {
            best = (total, rows.clone());
        }
    }
    best.1
}

/// A slot with no neighbour on that side stays where it is.
fn sort_by_barycentre<'a>(
    row: &mut [usize],
    places: &mut [usize],
    neighbours: impl Fn(usize) -> &'a Vec<usize>,
) {
    let barycentre = |slot| {
        neighbours(slot)
            .iter()
            .map(|&other| places[other] as f64)
            .sum::<f64>()
            / neighbours(slot).len() as f64
    };
    let movable: Vec<usize> = (0..row.len())
        .filter(|&place| !neighbours(row[place]).is_empty())
        .collect();
    let mut sorted: Vec<(f64, usize)> = movable
        .iter()
        .map(|&place| (barycentre(row[place]), row[place]))
        .collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (place, (_, slot)) in movable.into_iter().zip(sorted) {
        (row[place], places[slot]) = (slot, place);
    }
}

fn swap_neighbours(row: &mut [usize], places: &mut [usize], slots: &[Slot]) {
    for place in (1..row.len()).chain((1..row.len()).rev()) {
        let (left, right) = (&slots[row[place - 1]], &slots[row[place]]);
        let between = |a: &Slot, b: &Slot| {
            crossings(&a.above, &b.above, places) + crossings(&a.below, &b.below, places)
        };
        if between(right, left) < between(left, right) {
            places.swap(row[place - 1], row[place]);
            row.swap(place - 1, place);
        }
    }
}

/// Between the lines of a slot and those of one to its right.
fn crossings(left: &[usize], right: &[usize], places: &[usize]) -> usize {
    left.iter()
        .map(|&a| right.iter().filter(|&&b| places[a] > places[b]).count())
        .sum()
}
