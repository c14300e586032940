//! CSV, with whichever separator makes a known header appear.

use super::error::{FileLocation, FormatError};
use super::limits;
use super::table::{Layout, Row, Table};
use super::text::{Lines, tidy};

/// The separator and layout that a file's first lines show.
pub fn sniff(head: &str) -> Option<(u8, Layout)> {
    separators(head).find_map(|separator| {
        let (layout, _) = Table::recognise("", false, rows("", head, separator).ok()?)?;
        Some((separator, layout))
    })
}

/// The separators to try, the likeliest first.
pub fn separators(head: &str) -> impl Iterator<Item = u8> {
    let stated = match head.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] => Some(*separator),
        _ => None,
    };
    stated.filter(u8::is_ascii).into_iter().chain(*b",;\t|")
}

pub fn rows(path: &str, text: &str, separator: u8) -> Result<Vec<Row>, FormatError> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut lines = Lines::new(text);
    let (mut rows, mut cells) = (Vec::new(), 0);
    loop {
        // The reader's position is before any empty lines that it is about to skip.
        let start = reader.position().byte() as usize;
        let breaks = text.as_bytes()[start..]
            .iter()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let line = lines.at(start + breaks.count());
        let refuse = |message| FormatError::new(path, FileLocation::Line(line), message);
        if !reader
            .read_record(&mut record)
            .map_err(|error| refuse(format!("{error}. Save the file again as CSV.")))?
        {
            return Ok(rows);
        }
        if cells + record.len() > limits::ITEMS {
            return Err(refuse(limits::too_many("cells")));
        }
        let row = row(line, &record, char::from(separator));
        if row.filled() > 0 {
            cells += row.filled();
            rows.push(row);
        }
    }
}

/// Counts such as `{A:1,B:2}` stay one cell even when their quotes are missing or follow a space.
fn row(line: usize, record: &csv::StringRecord, separator: char) -> Row {
    let depth =
        |text: &str| text.matches('{').count() as isize - text.matches('}').count() as isize;
    let mut row = Row::new(line);
    let mut fields = record.iter();
    for column in 0.. {
        let Some(field) = fields.next() else { break };
        let mut cell = field.to_owned();
        let is_counts = tidy(field).trim_start_matches('"').starts_with('{');
        let mut open = if is_counts { depth(field) } else { 0 };
        while open > 0
            && let Some(rest) = fields.next()
        {
            cell.push(separator);
            cell.push_str(rest);
            open += depth(rest);
        }
        let cell = tidy(&cell);
        match cell
            .strip_prefix('"')
            .and_then(|inside| inside.strip_suffix('"'))
        {
            Some(inside) => row.fill(column, &inside.replace("\"\"", "\"")),
            None => row.fill(column, cell),
        }
    }
    row
}
