//! A CSV file or a sheet as rows under a header, and what the header says it is.

use super::error::{FileLocation, FormatError};
use super::text::{self, keyword, tidy};

/// The filled cells of one row, so that a far-off cell costs no more than a near one.
pub struct Row {
    pub number: usize,
    cells: Vec<(usize, String)>,
}

impl Row {
    pub fn new(number: usize) -> Row {
        Row {
            number,
            cells: Vec::new(),
        }
    }

    pub fn fill(&mut self, column: usize, text: &str) {
        let text = tidy(text);
        if !text.is_empty() {
            self.cells.push((column, text.to_owned()));
        }
    }

    pub fn filled(&self) -> usize {
        self.cells.len()
    }

    pub fn get(&self, column: usize) -> &str {
        let cell = self.cells.iter().find(|cell| cell.0 == column);
        cell.map_or("", |cell| &cell.1)
    }

    /// The cells with their columns, counted from 0.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|(column, text)| (*column, text.as_str()))
    }

    fn column_where(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        let cell = self.cells.iter().find(|cell| test(&cell.1));
        cell.map(|cell| cell.0)
    }

    /// Or a Markdown fence. The space tells a comment from a spreadsheet's error, such as `#REF!`.
    pub(super) fn is_comment(&self) -> bool {
        let first = self.cells.first();
        first.is_some_and(|(_, text)| text.starts_with("# ") || text.starts_with("```"))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameColumns {
    pub id: usize,
    pub name: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CountColumns {
    pub id: Option<usize>,
    pub name: usize,
    pub attributes: usize,
    pub methods: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KindColumns {
    pub from: usize,
    pub to: usize,
    pub kind: usize,
    /// The export states each kind twice, as a code and as an abbreviation.
    pub kind_again: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Names(NameColumns),
    Counts(CountColumns),
    Kinds(KindColumns),
    /// Coupling or importance, which are computed afresh.
    Derived,
    /// A table of counts or kinds, but for the column of this name.
    Lacking(&'static str),
}

impl Layout {
    pub fn of_header(row: &Row) -> Option<Layout> {
        let words: Vec<_> = row
            .cells
            .iter()
            .map(|(column, text)| (*column, keyword(text)))
            .collect();
        let column = |names: &[&str]| {
            let found = words
                .iter()
                .find(|(_, word)| names.contains(&word.as_str()));
            found.map(|(column, _)| *column)
        };
        let id = column(&["id", "cid", "classid"]);
        let name = column(&["name", "class", "classname"]);
        let attributes = column(&["attrdeps", "setofattrdeps"]);
        let methods = column(&["methoddeps", "setofmethoddeps"]);
        let (from, to, kind_again) = (column(&["from"]), column(&["to"]), column(&["stype"]));
        match (name, attributes, methods) {
            (Some(name), Some(attributes), Some(methods)) => {
                return Some(Layout::Counts(CountColumns {
                    id,
                    name,
                    attributes,
                    methods,
                }));
            }
            (None, Some(_), Some(_)) => return Some(Layout::Lacking("Name")),
            (Some(_), None, Some(_)) => return Some(Layout::Lacking("attrDeps")),
            (Some(_), Some(_), None) => return Some(Layout::Lacking("methodDeps")),
            _ => {}
        }
        if kind_again.is_some() && from.is_some() != to.is_some() {
            return Some(Layout::Lacking(if to.is_some() { "From" } else { "To" }));
        }
        if let (Some(from), Some(to)) = (from, to) {
            return match column(&["type"]).or(kind_again) {
                Some(kind) => Some(Layout::Kinds(KindColumns {
                    from,
                    to,
                    kind,
                    kind_again,
                })),
                None => column(&["couplevalue"]).map(|_| Layout::Derived),
            };
        }
        match (id?, name) {
            (id, Some(name)) => Some(Layout::Names(NameColumns { id, name })),
            _ => column(&["importance"]).map(|_| Layout::Derived),
        }
    }
}

pub struct Table<'a> {
    pub path: &'a str,
    pub is_sheet: bool,
    /// The rows below the header, without the empty ones.
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    /// Looks for a known header, and drops it with whatever stands above it.
    pub fn recognise(
        path: &'a str,
        is_sheet: bool,
        mut rows: Vec<Row>,
    ) -> Option<(Layout, Table<'a>)> {
        let header = rows
            .iter()
            .enumerate()
            .find_map(|(index, row)| Some((Layout::of_header(row)?, index + 1)));
        let (layout, first) = match header {
            Some((Layout::Names(_) | Layout::Lacking(_), _)) | None => {
                counts_by_their_cells(&rows).or(header)?
            }
            Some(header) => header,
        };
        rows.drain(..first);
        rows.retain(|row| !row.is_comment() && Layout::of_header(row) != Some(layout));
        Some((
            layout,
            Table {
                path,
                is_sheet,
                rows,
            },
        ))
    }

    pub fn place(&self, row: &Row, column: usize) -> FileLocation {
        match self.is_sheet {
            true => FileLocation::Cell {
                row: row.number,
                column: column + 1,
            },
            false => FileLocation::Line(row.number),
        }
    }

    pub fn error(&self, row: &Row, column: usize, message: String) -> FormatError {
        FormatError::new(self.path, self.place(row, column), message)
    }

    pub fn whole_number(&self, what: &str, row: &Row, column: usize) -> Result<u32, FormatError> {
        text::whole_number(what, row.get(column))
            .map_err(|message| self.error(row, column, message))
    }
}

/// Counts label themselves (`{"attrDeps": …}`), so their header may be in any words.
/// Returns the layout and the index of the first class's row.
fn counts_by_their_cells(rows: &[Row]) -> Option<(Layout, usize)> {
    let labelled = |label: &str| {
        let has_label = |cell: &str| {
            let inside = cell
                .strip_prefix('{')
                .and_then(|inside| inside.split_once(':'));
            inside.is_some_and(|(key, _)| keyword(key).trim_matches(['"', '\'']) == label)
        };
        rows.iter()
            .enumerate()
            .find_map(|(index, row)| Some((index, row.column_where(has_label)?)))
    };
    let (sample, attributes) = labelled("attrdeps")?;
    let (_, methods) = labelled("methoddeps")?;
    let is_number = |cell: &str| text::whole_number("id", cell).is_ok();
    let name = rows[sample].column_where(|cell| !is_number(cell) && !may_be_counts(cell))?;
    let id = rows[sample].column_where(is_number);
    let header = rows[..sample]
        .iter()
        .rposition(|row| !may_be_counts(row.get(attributes)))?;
    Some((
        Layout::Counts(CountColumns {
            id,
            name,
            attributes,
            methods,
        }),
        header + 1,
    ))
}

fn may_be_counts(cell: &str) -> bool {
    is_blank(cell) || cell.starts_with('{')
}

pub fn is_blank(cell: &str) -> bool {
    cell.is_empty() || cell.eq_ignore_ascii_case("null")
}
