//! Min-max scaling and the entropy weight method.

/// A column whose values differ by less than this share of their size differs by rounding only.
const ROUNDING: f64 = 1e-10;

/// Scales values that are not negative to `0..=1`. A constant column gives zeros.
pub fn min_max(column: &[f64]) -> Vec<f64> {
    let least = column.iter().copied().fold(f64::INFINITY, f64::min);
    let most = column.iter().copied().fold(0.0, f64::max);
    if most - least <= ROUNDING * most {
        return vec![0.0; column.len()];
    }
    column
        .iter()
        .map(|value| (value - least) / (most - least))
        .collect()
}

/// Two weights that sum to 1. The column that tells its rows apart better weighs more.
pub fn entropy_weights(first: &[f64], second: &[f64]) -> (f64, f64) {
    let (first, second) = (divergence(first), divergence(second));
    let total = first + second;
    if total > 0.0 {
        (first / total, second / total)
    } else {
        (0.5, 0.5)
    }
}

fn divergence(column: &[f64]) -> f64 {
    let scaled = min_max(column);
    let total: f64 = scaled.iter().sum();
    if total == 0.0 {
        return 0.0;
    }
    let entropy: f64 = scaled
        .iter()
        .map(|value| value / total)
        .filter(|&share| share > 0.0)
        .map(|share| -share * libm::log(share))
        .sum();
    1.0 - entropy / libm::log(column.len() as f64)
}
