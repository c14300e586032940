//! Tests as points, with each dimension z-scored.
//!
//! Subtracting the mean changes no distance, so it is left out and the points stay sparse.

use std::cell::OnceCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::columns::Merger;
use crate::{FeatureKind, Profiles, Sparse, TestIndex, projection};

/// A dimension, and the value in it.
pub type Coordinate = (u32, f32);

/// Tests with identical profiles are one point, and count once.
pub struct Space {
    pub points: Sparse<Coordinate>,
    /// The point of each candidate.
    pub point_of: Vec<u32>,
    /// What z-scoring divided each dimension by. This is 0 for a constant dimension, in which no point has a
    /// coordinate.
    pub deviations: Vec<f32>,
    neighbourly: OnceCell<Vec<u32>>,
}

impl Space {
    /// Calls and branches by the logarithm of their counts, and blocks as covered or not.
    pub fn of_profiles(profiles: &Profiles, candidates: &[TestIndex]) -> Space {
        let (distinct, point_of) = distinct(candidates, |test| profiles.row(test));
        let small: Vec<f32> = (0..1024u16)
            .map(|count| libm::log1pf(count.into()))
            .collect();
        let coordinate = |&(feature, count): &(u32, u32)| match (
            profiles.kind(feature),
            small.get(count as usize),
        ) {
            (FeatureKind::Block, _) => (feature, 1.0),
            (_, Some(&logarithm)) => (feature, logarithm),
            (_, None) => (feature, libm::log1pf(count as f32)),
        };
        let rows = distinct
            .iter()
            .map(|&test| profiles.row(test).iter().map(&coordinate));
        Space::scaled(profiles.features.len(), rows, point_of)
    }

    pub fn of_summaries(profiles: &Profiles, candidates: &[TestIndex]) -> Space {
        let summary = |test| profiles.test(test).summary.map(|value| value as f32);
        let (distinct, point_of) = distinct(candidates, |test| summary(test).map(f32::to_bits));
        let rows = distinct.iter().map(|&test| (0..).zip(summary(test)));
        Space::scaled(3, rows, point_of)
    }

    fn scaled<Row: Iterator<Item = Coordinate>>(
        columns: usize,
        rows: impl ExactSizeIterator<Item = Row> + Clone,
        point_of: Vec<u32>,
    ) -> Space {
        let as_bits = |row: Row| row.map(|(column, value)| (column, value.to_bits()));
        let merger = Merger::new(columns, rows.clone().map(as_bits), |_| 1.0);
        let merged =
            |row: Row| row.filter_map(|(column, value)| Some((merger.heir(column)?, value)));
        let mut sums = vec![(0.0, 0.0); merger.weights.len()];
        rows.clone()
            .flat_map(merged)
            .for_each(|(dimension, value)| {
                let (sum, squares) = &mut sums[dimension as usize];
                *sum += f64::from(value);
                *squares += f64::from(value) * f64::from(value);
            });
        let count = rows.len() as f64;
        let deviation = |(sum, squares): (f64, f64)| {
            let variance = (squares - sum * sum / count) / count;
            // What is left of a constant is rounding.
            if variance > squares / count * 1e-11 {
                variance.sqrt()
            } else {
                0.0
            }
        };
        let deviations: Vec<f64> = sums.into_iter().map(deviation).collect();
        let factors: Vec<f64> = deviations
            .iter()
            .zip(&merger.weights)
            .map(|(deviation, equals)| equals.sqrt() / deviation)
            .collect();
        let mut points = Sparse::with_capacity(merger.cells);
        for row in rows {
            let varying =
                merged(row).filter(|&(dimension, _)| deviations[dimension as usize] > 0.0);
            points.push(varying.map(|(dimension, value)| {
                (
                    dimension,
                    (f64::from(value) * factors[dimension as usize]) as f32,
                )
            }));
        }
        Space {
            points,
            point_of,
            deviations: deviations.into_iter().map(|it| it as f32).collect(),
            neighbourly: OnceCell::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.points.rows().len()
    }

    pub fn dimensions(&self) -> usize {
        self.deviations.len()
    }

    pub fn point(&self, point: u32) -> &[Coordinate] {
        self.points.row(point as usize)
    }

    /// The points, in an order whose halves, quarters and so on each hold similar ones.
    pub fn neighbourly(&self) -> &[u32] {
        self.neighbourly
            .get_or_init(|| projection::neighbourly_order(self))
    }

    /// `sums` is scratch: a 0 for each dimension, before and after.
    pub fn mean(
        &self,
        points: impl ExactSizeIterator<Item = u32>,
        sums: &mut [f64],
    ) -> Vec<Coordinate> {
        let (count, mut dimensions) = (points.len() as f64, Vec::new());
        for &(dimension, value) in points.flat_map(|point| self.point(point)) {
            if sums[dimension as usize] == 0.0 {
                dimensions.push(dimension);
            }
            sums[dimension as usize] += f64::from(value);
        }
        let mean = |dimension: u32| {
            (
                dimension,
                (std::mem::take(&mut sums[dimension as usize]) / count) as f32,
            )
        };
        dimensions.into_iter().map(mean).collect()
    }
}

/// The first test of each kind, and each candidate's kind.
fn distinct<Key: Hash + Eq>(
    candidates: &[TestIndex],
    key: impl Fn(TestIndex) -> Key,
) -> (Vec<TestIndex>, Vec<u32>) {
    let (mut firsts, mut known) = (Vec::new(), FxHashMap::default());
    let kind = |&test: &TestIndex| {
        *known.entry(key(test)).or_insert_with(|| {
            firsts.push(test);
            firsts.len() as u32 - 1
        })
    };
    let kinds = candidates.iter().map(kind).collect();
    (firsts, kinds)
}

pub fn squared_length(point: &[Coordinate]) -> f64 {
    point
        .iter()
        .map(|&(_, value)| f64::from(value) * f64::from(value))
        .sum()
}
