//! Horizontal positions: each row in turn moves as close to its neighbours as it can without overlap.

use super::Slot;

const SWEEPS: usize = 40;
const MOST_STRETCH: f64 = 1.6;

pub struct Preference {
    pub x: f64,
    pub weight: f64,
    pub width: f64,
}

/// The centre of each slot, with the leftmost edge at `margin`. A picture narrower than `room` is stretched.
pub fn place(slots: &[Slot], rows: &[Vec<usize>], margin: f64, room: f64) -> Vec<f64> {
    let mut across = vec![0.0; slots.len()];
    for row in (0..SWEEPS).flat_map(|_| rows.iter().chain(rows.iter().rev())) {
        let preferences: Vec<Preference> = row
            .iter()
            .map(|&slot| preference(&slots[slot], slots, &across))
            .collect();
        row.iter()
            .zip(closest_apart(&preferences))
            .for_each(|(&slot, x)| across[slot] = x);
    }
    let extent = |across: &[f64]| {
        let rims = slots
            .iter()
            .zip(across)
            .map(|(slot, x)| (x - slot.width / 2.0, x + slot.width / 2.0));
        rims.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default()
    };
    let (left, right) = extent(&across);
    let stretch = (room / (right - left)).clamp(1.0, MOST_STRETCH);
    across.iter_mut().for_each(|x| *x *= stretch);
    let (left, _) = extent(&across);
    across.iter().map(|x| x - left + margin).collect()
}

fn preference(slot: &Slot, slots: &[Slot], across: &[f64]) -> Preference {
    // A faint pull to the middle keeps unconnected parts together.
    let (mut sum, mut weight) = (0.0, 0.05);
    for &other in slot.above.iter().chain(&slot.below) {
        // A bend in a long line is the easiest to see.
        let pull = if slot.is_box || slots[other].is_box {
            1.0
        } else {
            6.0
        };
        sum += pull * across[other];
        weight += pull;
    }
    Preference {
        x: sum / weight,
        weight,
        width: slot.width,
    }
}

/// The least-squares positions that keep the order and do not overlap. Exact and linear, by pooling adjacent violators.
pub fn closest_apart(preferences: &[Preference]) -> Vec<f64> {
    struct Pool {
        origin: f64,
        weight: f64,
        members: usize,
    }
    let (mut pools, mut offsets, mut filled) = (Vec::<Pool>::new(), Vec::new(), 0.0);
    for preference in preferences {
        let offset = filled + preference.width / 2.0;
        filled += preference.width;
        offsets.push(offset);
        let mut pool = Pool {
            origin: preference.x - offset,
            weight: preference.weight,
            members: 1,
        };
        while let Some(last) = pools.pop_if(|last| last.origin > pool.origin) {
            let weight = last.weight + pool.weight;
            pool = Pool {
                origin: (last.origin * last.weight + pool.origin * pool.weight) / weight,
                weight,
                members: last.members + pool.members,
            };
        }
        pools.push(pool);
    }
    let origins = pools
        .iter()
        .flat_map(|pool| std::iter::repeat_n(pool.origin, pool.members));
    origins
        .zip(offsets)
        .map(|(origin, offset)| origin + offset)
        .collect()
}
