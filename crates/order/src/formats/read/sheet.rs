//! Any table under a header that the caller knows, from a CSV file or a workbook.

use super::error::{FileLocation, FormatError};
use super::table::{Row, Table};
use super::{delimited, limits, text, workbook};

pub struct Sheet<'a> {
    pub header: Row,
    table: Table<'a>,
}

impl<'a> Sheet<'a> {
    /// `likeness` is `None` for a row that is no header, and otherwise higher for a likelier one.
    /// `Ok(None)` if the file has no header near its start.
    pub fn find(
        path: &'a str,
        bytes: &[u8],
        likeness: fn(&Row) -> Option<usize>,
    ) -> Result<Option<Sheet<'a>>, FormatError> {
        const TOP_ROWS: usize = 100;
        let header_of = |rows: &[Row]| {
            let top = rows.iter().take(TOP_ROWS).enumerate().rev();
            top.filter_map(|(index, row)| Some((likeness(row)?, index)))
                .max_by_key(|found| found.0)
        };
        let head = &bytes[..bytes.len().min(limits::HEAD_BYTES)];
        let is_sheet = workbook::sniff(head);
        let rows = if is_sheet {
            workbook::find_rows(path, bytes, |rows| header_of(rows).is_some())?
        } else {
            let (head, _) = text::decode(head);
            let score = |separator| {
                Some((
                    header_of(&delimited::rows(path, &head, separator).ok()?)?.0,
                    separator,
                ))
            };
            let best = delimited::separators(&head)
                .filter_map(score)
                .min_by_key(|found| std::cmp::Reverse(found.0));
            best.map(|(_, separator)| {
                delimited::rows(path, &text::decode_exactly(path, bytes)?, separator)
            })
            .transpose()?
        };
        Ok(rows.and_then(|mut rows| {
            let (_, index) = header_of(&rows)?;
            let header = rows.drain(..=index).next_back()?;
            rows.retain(|row| !row.is_comment() && !row.cells().eq(header.cells()));
            Some(Sheet {
                header,
                table: Table {
                    path,
                    is_sheet,
                    rows,
                },
            })
        }))
    }

    /// The rows below the header, without the empty ones.
    pub fn rows(&self) -> &[Row] {
        &self.table.rows
    }

    pub fn is_workbook(&self) -> bool {
        self.table.is_sheet
    }

    pub fn error(&self, row: &Row, column: usize, message: String) -> FormatError {
        self.table.error(row, column, message)
    }

    pub fn file_error(&self, message: String) -> FormatError {
        FormatError::new(self.table.path, FileLocation::File, message)
    }
}
