//! Distances from one centre to many points, through an index by dimension.
//!
//! Comparing every test with every centre is quadratic, since the centres grow with the suite. So a large
//! suite is cut into partitions of similar tests, and a test meets only the centres of its own.

use crate::Sparse;
use crate::space::{Coordinate, Space, squared_length};

/// A partition is halved while it has more pairs of a point and a centre than this,
const MOST_PAIRS: usize = 500_000;
/// and while each half can expect this many centres.
const LEAST_CENTRES: usize = 32;

pub struct Partition {
    pub points: Vec<u32>,
    /// For each dimension, indexes of `points` with their values.
    postings: Sparse<(u32, f32)>,
    lengths: Vec<f64>,
    distances: Vec<f64>,
    /// The products computed so far.
    pub work: u64,
}

/// The points of each partition.
pub fn divide(space: &Space, centres: usize) -> Vec<Vec<u32>> {
    let is_crowded = |parts: usize| {
        let (points, centres) = (space.size() / parts, centres.min(space.size()) / parts);
        points.saturating_mul(centres) > MOST_PAIRS && centres >= 2 * LEAST_CENTRES
    };
    if !is_crowded(1) {
        return vec![(0..space.size() as u32).collect()];
    }
    let mut parts = vec![space.neighbourly()];
    while is_crowded(parts.len()) {
        parts = parts
            .iter()
            .flat_map(|part| <[_; 2]>::from(part.split_at(part.len() / 2)))
            .collect();
    }
    parts.into_iter().map(<[u32]>::to_vec).collect()
}

impl Partition {
    pub fn new(space: &Space, points: Vec<u32>) -> Partition {
        let cells = points.iter().zip(0..).flat_map(|(&point, index)| {
            space
                .point(point)
                .iter()
                .map(move |&(dimension, value)| (dimension, (index, value)))
        });
        Partition {
            postings: Sparse::grouped(space.dimensions(), cells),
            lengths: points
                .iter()
                .map(|&point| squared_length(space.point(point)))
                .collect(),
            distances: vec![0.0; points.len()],
            points,
            work: 0,
        }
    }

    /// The squared distance of each of the partition's points from the centre.
    pub fn distances(&mut self, centre: &[Coordinate]) -> &[f64] {
        let length = squared_length(centre);
        self.distances
            .iter_mut()
            .zip(&self.lengths)
            .for_each(|(distance, own)| *distance = own + length);
        for &(dimension, value) in centre {
            let (postings, factor) = (
                self.postings.row(dimension as usize),
                -2.0 * f64::from(value),
            );
            self.work += postings.len() as u64;
            for &(index, own) in postings {
                self.distances[index as usize] += factor * f64::from(own);
            }
        }
        &self.distances
    }
}

/// For each point, the index of the nearest of `centres`, which are points too. There must be one.
pub fn nearest(space: &Space, points: Vec<u32>, centres: &[u32]) -> Vec<usize> {
    let mut best = vec![(f64::INFINITY, 0); points.len()];
    if centres.len() > 1 && !points.is_empty() {
        let mut partition = Partition::new(space, points);
        for (index, &centre) in centres.iter().enumerate() {
            for (best, &distance) in best
                .iter_mut()
                .zip(partition.distances(space.point(centre)))
            {
                if distance < best.0 {
                    *best = (distance, index);
                }
            }
        }
    }
    best.into_iter().map(|(_, index)| index).collect()
}
