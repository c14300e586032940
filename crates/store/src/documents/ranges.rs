//! A set of indexes as text: `0-4,7`. Tests that reach one place are mostly neighbours, so it is short.

use std::fmt::Write;

pub fn write(indexes: impl IntoIterator<Item = u32>) -> String {
    let mut indexes = Vec::from_iter(indexes);
    indexes.sort_unstable();
    indexes.dedup();
    let mut text = String::new();
    for run in indexes.chunk_by(|a, b| a + 1 == *b) {
        let comma = if text.is_empty() { "" } else { "," };
        _ = match run {
            [first, .., last] => write!(text, "{comma}{first}-{last}"),
            _ => write!(text, "{comma}{}", run[0]),
        };
    }
    text
}

/// `None` unless they rise and are all below `limit`.
pub fn read(text: &str, limit: usize) -> Option<Vec<std::ops::RangeInclusive<u32>>> {
    let mut least = 0;
    let run = |run: &str| {
        let (first, last) = run.split_once('-').unwrap_or((run, run));
        let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
        let is_sound = least <= first && first <= last && (last as usize) < limit;
        least = last.saturating_add(1);
        is_sound.then_some(first..=last)
    };
    text.split_terminator(',').map(run).collect()
}
