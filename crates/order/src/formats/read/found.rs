//! Collects the parts that the files hold, and puts them together as one graph.

use rustc_hash::FxHashSet;

use super::counts::Counts;
use super::error::{FileLocation, FormatError};
use super::table::{Layout, Table};
use super::{
    DataFile, GraphFile, Syntax, csv_export, delimited, json, limits, pair, text, workbook, xml,
};

#[derive(Default)]
pub struct Found<'a> {
    graphs: Vec<GraphFile>,
    xml: Option<xml::Relations<'a>>,
    counts: Option<Counts<'a>>,
    kinds: Option<csv_export::Kinds<'a>>,
    names: Vec<csv_export::Names<'a>>,
    derived: Option<&'a str>,
    /// Files too damaged to tell whether they are part of a graph. They matter only if the rest makes none.
    unreadable: Vec<FormatError>,
}

impl<'a> Found<'a> {
    pub fn add(&mut self, file: &'a DataFile, syntax: Syntax) -> Result<(), FormatError> {
        let DataFile { path, bytes } = file;
        match syntax {
            // Left unread: the coupling table has a row for every pair of classes.
            Syntax::Delimited(_, Layout::Derived) => self.derived = Some(path),
            _ if bytes.len() > limits::FILE_BYTES => {
                let message = limits::too_large("The file", limits::FILE_BYTES);
                self.unreadable
                    .push(FormatError::new(path, FileLocation::File, message));
            }
            Syntax::Json => match text::decode_exactly(path, bytes) {
                Ok(text) => self.add_json(&json::Document::new(path, &text))?,
                Err(error) => self.unreadable.push(error),
            },
            // The XML's names are only compared, so one in an unknown encoding is just misspelt.
            Syntax::Xml => match xml::parse(path, &text::decode(bytes).0) {
                Ok(xml) => only(self.xml.replace(xml).map(|first| first.path), path)?,
                Err(error) => self.unreadable.push(error),
            },
            Syntax::Workbook => match workbook::table(path, bytes) {
                Ok(table) => self.add_table(table)?,
                Err(error) => self.unreadable.push(error),
            },
            Syntax::Delimited(separator, _) => {
                let text = text::decode_exactly(path, bytes);
                match text.and_then(|text| delimited::rows(path, &text, separator)) {
                    Ok(rows) => self.add_table(Table::recognise(path, false, rows))?,
                    Err(error) => self.unreadable.push(error),
                }
            }
        }
        Ok(())
    }

    fn add_json(&mut self, document: &json::Document) -> Result<(), FormatError> {
        match document.is_graph() {
            Ok(true) => self.graphs.push(document.graph()?),
            Ok(false) => {}
            Err(error) => self.unreadable.push(error),
        }
        Ok(())
    }

    fn add_table(&mut self, table: Option<(Layout, Table<'a>)>) -> Result<(), FormatError> {
        let Some((layout, table)) = table else {
            return Ok(());
        };
        let path = table.path;
        match layout {
            Layout::Counts(columns) => only(
                self.counts
                    .replace(Counts { table, columns })
                    .map(|first| first.table.path),
                path,
            )?,
            Layout::Kinds(columns) => only(
                self.kinds
                    .replace((table, columns))
                    .map(|first| first.0.path),
                path,
            )?,
            Layout::Names(columns) => self.names.push((table, columns)),
            Layout::Derived => self.derived = Some(path),
            Layout::Lacking(column) => {
                let message =
                    format!("The table has no column {column}. Add it, or correct its heading.");
                self.unreadable
                    .push(FormatError::new(path, FileLocation::File, message));
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Option<GraphFile>, FormatError> {
        let unreadable = std::mem::take(&mut self.unreadable);
        match (self.into_graph(), unreadable.first()) {
            (Ok(Some(mut file)), _) => {
                file.warnings
                    .extend(unreadable.into_iter().map(FormatError::into_warning));
                Ok(Some(file))
            }
            (_, Some(cause)) => Err(cause.clone()),
            (outcome, None) => outcome,
        }
    }

    fn into_graph(mut self) -> Result<Option<GraphFile>, FormatError> {
        let joined = self.join_tables()?;
        self.graphs.extend(joined);
        let mut graphs = self.graphs.into_iter();
        let Some(first) = graphs.next() else {
            return Ok(None);
        };
        if let Some(other) =
            graphs.find(|other| other.graph != first.graph || other.weighting != first.weighting)
        {
            return Err(several_graphs(&first.files[0], &other.files[0]));
        }
        if first.graph.classes().is_empty() {
            let message = "The graph has no classes. Add them, or open another file.";
            return Err(FormatError::new(
                &first.files[0],
                FileLocation::File,
                message,
            ));
        }
        Ok(Some(first))
    }

    fn join_tables(&self) -> Result<Option<GraphFile>, FormatError> {
        const KINDS: &str = "the table with the columns From, To and Type (deps_type.csv)";
        const COUNTS: &str = "the table with the columns Id, Name, Set_of_Attrdeps and Set_of_Methoddeps (Attr_Method_deps.csv)";
        let incomplete =
            |path, message: String| Err(FormatError::new(path, FileLocation::File, message));
        let part_of_export = |path, missing: &str| {
            incomplete(
                path,
                format!("This is part of a CSV export. Open it together with {missing}."),
            )
        };
        match (&self.xml, &self.kinds, &self.counts) {
            (Some(xml), Some(kinds), _) => Err(several_graphs(xml.path, kinds.0.path)),
            (Some(xml), None, Some(counts)) => pair::join(xml, counts).map(Some),
            (None, Some(kinds), Some(counts)) => csv_export::join(kinds, counts, self.names_for(counts)).map(Some),
            (Some(xml), None, None) => incomplete(
                xml.path,
                "This XML is half of a pair. Open it together with its .xlsx workbook, \
                 which has the columns Name, attrDeps and methodDeps.".to_owned(),
            ),
            (None, None, Some(counts)) if counts.columns.id.is_none() || counts.table.is_sheet => incomplete(
                counts.table.path,
                "This table is half of a pair. Open it together with the XML file of its relations, \
                 often a .txt of the same name.".to_owned(),
            ),
            (None, None, Some(counts)) => part_of_export(counts.table.path, KINDS),
            (None, Some(kinds), None) => part_of_export(kinds.0.path, COUNTS),
            (None, None, None) => {
                // Any table may have ids and names, but few number their rows from 0.
                let names = self.names.iter().find(|(table, columns)| table.rows.iter().any(|row| row.get(columns.id) == "0"));
                match self.derived.or(names.map(|names| names.0.path)) {
                    Some(path) if self.graphs.is_empty() => part_of_export(path, &format!("{KINDS} and {COUNTS}")),
                    _ => Ok(None),
                }
            }
        }
    }

    /// The table of ids and names that is about these classes, not some other list.
    fn names_for(&self, counts: &Counts) -> Option<&csv_export::Names<'a>> {
        let known: FxHashSet<_> = counts
            .table
            .rows
            .iter()
            .map(|row| row.get(counts.columns.name).to_lowercase())
            .collect();
        self.names.iter().find(|(table, columns)| {
            table
                .rows
                .iter()
                .any(|row| known.contains(&row.get(columns.name).to_lowercase()))
        })
    }
}

fn only(earlier: Option<&str>, path: &str) -> Result<(), FormatError> {
    earlier.map_or(Ok(()), |earlier| Err(several_graphs(earlier, path)))
}

fn several_graphs(first: &str, second: &str) -> FormatError {
    let message = format!("This file and {first} hold different graphs. Open one graph at a time.");
    FormatError::new(second, FileLocation::File, message)
}
