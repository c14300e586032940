//! The first table of counts or kinds in an `.xlsx` workbook, or else its first table.

use std::error::Error;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::error::{FileLocation, FormatError};
use super::limits;
use super::table::{Layout, Row, Table};

/// A ZIP that begins with a part of an Office document.
pub fn sniff(head: &[u8]) -> bool {
    const NAME_OFFSET: usize = 30;
    let first_name = head.get(NAME_OFFSET..).unwrap_or_default();
    let parts = [
        "[Content_Types].xml",
        "_rels/",
        "docProps/",
        "xl/",
        "customXml/",
    ];
    head.starts_with(b"PK\x03\x04")
        && parts
            .iter()
            .any(|part| first_name.starts_with(part.as_bytes()))
}

pub fn table<'a>(path: &'a str, bytes: &[u8]) -> Result<Option<(Layout, Table<'a>)>, FormatError> {
    first_table(path, bytes).map_err(|failure| failure.in_file(path))
}

/// The rows of the first sheet that is wanted.
pub fn find_rows(
    path: &str,
    bytes: &[u8],
    is_wanted: impl Fn(&[Row]) -> bool,
) -> Result<Option<Vec<Row>>, FormatError> {
    let is_found =
        |sheet: &Result<Vec<Row>, Failure>| sheet.as_ref().map_or(true, |rows| is_wanted(rows));
    let found = sheets(bytes).and_then(|mut sheets| sheets.find(is_found).transpose());
    found.map_err(|failure| failure.in_file(path))
}

impl Failure {
    fn in_file(self, path: &str) -> FormatError {
        let message = match self {
            Failure::Limit(message) => message,
            Failure::Damage(cause) => {
                format!(
                    "The workbook cannot be read ({cause}). Open it and save it again as .xlsx."
                )
            }
        };
        FormatError::new(path, FileLocation::File, message)
    }
}

enum Failure {
    Limit(String),
    Damage(String),
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Damage(error.to_string())
    }
}

type Workbook = Xlsx<Cursor<Vec<u8>>>;

/// Each sheet is read when it is asked for.
fn sheets(bytes: &[u8]) -> Result<impl Iterator<Item = Result<Vec<Row>, Failure>>, Failure> {
    let read = |mut workbook: Workbook| {
        let sheets = workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
        let names: Vec<_> = sheets
            .take(limits::SHEETS)
            .map(|sheet| sheet.name.clone())
            .collect();
        names
            .into_iter()
            .map(move |name| rows(&mut workbook, &name))
    };
    Ok(open(bytes)?.into_iter().flat_map(read))
}

fn first_table<'a>(path: &'a str, bytes: &[u8]) -> Result<Option<(Layout, Table<'a>)>, Failure> {
    let mut lesser = None;
    for rows in sheets(bytes)? {
        match Table::recognise(path, true, rows?) {
            table @ Some((Layout::Counts(_) | Layout::Kinds(_), _)) => return Ok(table),
            table => lesser = lesser.or(table),
        }
    }
    Ok(lesser)
}

/// calamine inflates without limit and expands every style, so it gets a measured copy without styles.
/// `None` for other Office documents.
fn open(bytes: &[u8]) -> Result<Option<Workbook>, Failure> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() > limits::WORKBOOK_PARTS {
        return Err(Failure::Limit(format!(
            "The workbook is over the limit of {} parts. Copy the sheet into a new workbook.",
            limits::WORKBOOK_PARTS
        )));
    }
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut room = limits::WORKBOOK_BYTES as u64;
    let mut has_sheets = false;
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        let name = part.name()?.to_lowercase();
        if name.ends_with("styles.xml") || !(name.ends_with(".xml") || name.ends_with(".rels")) {
            continue;
        }
        has_sheets |= name.starts_with("xl");
        copy.start_file(part.name()?, stored)?;
        let size = io::copy(&mut part.take(room + 1), &mut copy)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    match has_sheets {
        true => Ok(Some(Xlsx::new(copy.finish()?)?)),
        false => Ok(None),
    }
}

/// Cell by cell, since a sheet may declare a range of billions.
fn rows(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Row>, Failure> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let mut rows: Vec<Row> = Vec::new();
    let (mut cells, mut bytes) = (0, 0);
    while let Some(cell) = reader.next_cell()? {
        let text = match cell.get_value() {
            DataRef::Empty => continue,
            value => calamine::Data::from(value.clone()).to_string(),
        };
        cells += 1;
        bytes += text.len();
        if cells > limits::ITEMS {
            return Err(Failure::Limit(limits::too_many("cells")));
        }
        if bytes > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
        let (row, column) = cell.get_position();
        let number = row as usize + 1;
        let mut row = rows
            .pop_if(|last| last.number == number)
            .unwrap_or_else(|| Row::new(number));
        row.fill(column as usize, &text);
        if row.filled() > 0 {
            rows.push(row);
        }
    }
    Ok(rows)
}

fn too_large() -> Failure {
    Failure::Limit(limits::too_large(
        "Unpacked, the workbook",
        limits::WORKBOOK_BYTES,
    ))
}
