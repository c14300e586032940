//! Principal components, by power iteration: linear in the size of the profiles, and approximate.
//!
//! The axes are those of the points before z-scoring. After it, a few tests of rare code would take up every axis.

use crate::columns::mix;
use crate::space::Space;

const PICTURE_ITERATIONS: usize = 20;
const SPLIT_ITERATIONS: usize = 2;
/// No partition is this small.
const UNSPLIT: usize = 256;

/// Each point on the first two components.
pub fn plane(space: &Space) -> Vec<[f32; 2]> {
    let points: Vec<u32> = (0..space.size() as u32).collect();
    let first = component(space, &points, &[], PICTURE_ITERATIONS);
    let second = component(space, &points, &first, PICTURE_ITERATIONS);
    first
        .iter()
        .zip(second)
        .map(|(&x, y)| [x as f32, y as f32])
        .collect()
}

/// Halves the points at the median of their first component, and then each half.
pub fn neighbourly_order(space: &Space) -> Vec<u32> {
    let mut order: Vec<u32> = (0..space.size() as u32).collect();
    let mut pending = vec![order.as_mut_slice()];
    while let Some(points) = pending.pop() {
        if points.len() > UNSPLIT {
            let mut placed: Vec<_> = component(space, points, &[], SPLIT_ITERATIONS)
                .into_iter()
                .zip(points.to_vec())
                .collect();
            placed.sort_by(|a, b| a.0.total_cmp(&b.0));
            points
                .iter_mut()
                .zip(placed)
                .for_each(|(slot, (_, point))| *slot = point);
            pending.extend(<[_; 2]>::from(points.split_at_mut(points.len() / 2)));
        }
    }
    order
}

/// The points' places along their widest direction that is uncorrelated with `earlier`, scaled to length 1.
fn component(space: &Space, points: &[u32], earlier: &[f64], iterations: usize) -> Vec<f64> {
    let start = |&point: &u32| mix(u64::from(point) + 1) as f64 / u64::MAX as f64;
    let mut places: Vec<f64> = points.iter().map(start).collect();
    standardise(&mut places, earlier);
    for _ in 0..iterations {
        let mut direction = vec![0.0; space.dimensions()];
        for (&point, place) in points.iter().zip(&places) {
            for &(dimension, value) in space.point(point) {
                direction[dimension as usize] += place * f64::from(value);
            }
        }
        for (part, &deviation) in direction.iter_mut().zip(&space.deviations) {
            *part *= f64::from(deviation) * f64::from(deviation);
        }
        for (&point, place) in points.iter().zip(&mut places) {
            let terms = space
                .point(point)
                .iter()
                .map(|&(dimension, value)| direction[dimension as usize] * f64::from(value));
            *place = terms.sum();
        }
        standardise(&mut places, earlier);
    }
    places
}

fn standardise(places: &mut [f64], earlier: &[f64]) {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (before, mean) = (
        dot(places, places),
        places.iter().sum::<f64>() / places.len() as f64,
    );
    places.iter_mut().for_each(|place| *place -= mean);
    let shared = dot(places, earlier);
    places
        .iter_mut()
        .zip(earlier)
        .for_each(|(place, other)| *place -= shared * other);
    // Where the points lie on a line, only rounding is left.
    let after = dot(places, places);
    let factor = if after > before * 1e-12 {
        after.sqrt().recip()
    } else {
        0.0
    };
    places.iter_mut().for_each(|place| *place *= factor);
}
