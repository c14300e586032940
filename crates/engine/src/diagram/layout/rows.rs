//! Puts boxes in rows of bounded width, so that a picture has the shape of a screen.

/// `lines` are (upper, lower) pairs that agree with `ranks`. Gives each box's row, with no row empty.
pub fn assign(
    widths: &[f64],
    lines: &[(usize, usize)],
    ranks: &[usize],
    row_width: f64,
) -> Vec<usize> {
    let mut sequence: Vec<usize> = (0..widths.len()).collect();
    // Boxes with no line come last, and fill the room that is left.
    sequence.sort_by_cached_key(|&node| {
        (
            lines.iter().all(|line| line.0 != node && line.1 != node),
            ranks[node],
        )
    });
    let uppers = |node| {
        lines
            .iter()
            .filter(move |line| line.1 == node)
            .map(|line| line.0)
    };
    let lowers = |node| {
        lines
            .iter()
            .filter(move |line| line.0 == node)
            .map(|line| line.1)
    };
    let mut rows = vec![0; widths.len()];
    let mut filled = vec![0.0; widths.len()];
    let has_room = |filled: f64, node: usize| filled == 0.0 || filled + widths[node] <= row_width;
    for &node in &sequence {
        let highest = uppers(node).map(|upper| rows[upper] + 1).max().unwrap_or(0);
        rows[node] = (highest..widths.len())
            .find(|&row| has_room(filled[row], node))
            .unwrap_or(highest);
        filled[rows[node]] += widths[node];
    }
    // A box with more lines below than above shortens them by sinking.
    for &node in sequence
        .iter()
        .rev()
        .filter(|&&node| lowers(node).count() > uppers(node).count())
    {
        let floor = lowers(node).map(|lower| rows[lower]).min().unwrap_or(0);
        if let Some(row) = (rows[node] + 1..floor)
            .rev()
            .find(|&row| has_room(filled[row], node))
        {
            filled[rows[node]] -= widths[node];
            filled[row] += widths[node];
            rows[node] = row;
        }
    }
    let mut used = rows.clone();
    used.sort_unstable();
    used.dedup();
    rows.iter()
        .map(|row| used.partition_point(|other| other < row))
        .collect()
}
