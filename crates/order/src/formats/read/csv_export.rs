//! Joins the tables of the five-file CSV export by class id.

use std::collections::BTreeMap;

use super::GraphFile;
use super::classes::{ClassList, NO_NAME};
use super::counts::Counts;
use super::error::{FileLocation, FormatError, quoted};
use super::table::{KindColumns, NameColumns, Row, Table};
use super::text::kind;
use crate::graph::{ClassId, Edge, Kind};

pub type Names<'a> = (Table<'a>, NameColumns);
pub type Kinds<'a> = (Table<'a>, KindColumns);

pub fn join(
    (kinds, kind_columns): &Kinds,
    counts: &Counts,
    names: Option<&Names>,
) -> Result<GraphFile, FormatError> {
    // The counts repeat the ids and names, so they can stand in for that table.
    let (roster, name_columns) = match (names, counts.columns.id) {
        (Some((table, columns)), _) => (table, *columns),
        (None, Some(id)) => (
            &counts.table,
            NameColumns {
                id,
                name: counts.columns.name,
            },
        ),
        (None, None) => {
            let message = "The classes have no ids. Add the table with the columns Id and Name (CId_Name.csv).";
            return Err(FormatError::new(
                counts.table.path,
                FileLocation::File,
                message,
            ));
        }
    };
    let (classes, ids) = classes(roster, name_columns)?;
    let class = |table: &Table, row: &Row, column| {
        let id = table.whole_number("class id", row, column)?;
        ids.get(&id).copied().ok_or_else(|| {
            let message = format!(
                "No class in {} has the id {id}. Correct the id, or add the class.",
                roster.path
            );
            table.error(row, column, message)
        })
    };

    let mut edges = Vec::new();
    for row in &kinds.rows {
        let from = class(kinds, row, kind_columns.from)?;
        let to = class(kinds, row, kind_columns.to)?;
        edges.extend(row_kind(kinds, row, kind_columns)?.map(|kind| Edge {
            from,
            to,
            kind,
            attributes: 0,
            methods: 0,
        }));
    }

    let mut owners = Vec::new();
    let mut has_row = vec![false; classes.count()];
    for row in &counts.table.rows {
        let name = row.get(counts.columns.name);
        if name.is_empty() {
            return Err(counts
                .table
                .error(row, counts.columns.name, NO_NAME.to_owned()));
        }
        let refuse = |problem: String| {
            counts.table.error(
                row,
                counts.columns.name,
                format!("The class {} {problem}", quoted(name)),
            )
        };
        let owner = classes.find(name).ok_or_else(|| {
            refuse(format!(
                "is not in {}. Correct the name, or add the class.",
                roster.path
            ))
        })?;
        if let Some(id) = counts.columns.id
            && class(&counts.table, row, id)? != owner
        {
            return Err(refuse(format!(
                "has another id in {}. Take all the files from one export.",
                roster.path
            )));
        }
        if std::mem::replace(&mut has_row[owner.index()], true) {
            return Err(refuse(
                "is listed twice. Remove one of its rows.".to_owned(),
            ));
        }
        owners.push(owner);
    }
    if let Some(index) = has_row.iter().position(|has_row| !has_row) {
        let name = quoted(classes.name(ClassId(index as u32)));
        let message =
            format!("The class {name} has no row. Add one, with empty cells if it has no counts.");
        return Err(FormatError::new(
            counts.table.path,
            FileLocation::File,
            message,
        ));
    }

    let mut warnings = Vec::new();
    let files = names
        .map(|names| names.0.path)
        .into_iter()
        .chain([kinds.path, counts.table.path]);
    Ok(GraphFile {
        graph: counts.complete(classes, &owners, edges, &mut warnings)?,
        weighting: None,
        files: files.map(str::to_owned).collect(),
        format: "CSV export",
        warnings,
    })
}

/// The classes by ascending id, and the class of each id.
fn classes(
    table: &Table,
    columns: NameColumns,
) -> Result<(ClassList, BTreeMap<u32, ClassId>), FormatError> {
    let mut rows = BTreeMap::new();
    for row in &table.rows {
        let id = table.whole_number("class id", row, columns.id)?;
        if rows.insert(id, row).is_some() {
            let message =
                format!("The id {id} is listed twice. Give each class one row and its own id.");
            return Err(table.error(row, columns.id, message));
        }
    }
    let mut classes = ClassList::default();
    let mut ids = BTreeMap::new();
    for (id, row) in rows {
        let class = classes.add(row.get(columns.name), None);
        ids.insert(
            id,
            class.map_err(|message| table.error(row, columns.name, message))?,
        );
    }
    Ok((classes, ids))
}

fn row_kind(table: &Table, row: &Row, columns: &KindColumns) -> Result<Option<Kind>, FormatError> {
    let read = |column| kind(row.get(column)).map_err(|message| table.error(row, column, message));
    let kind = read(columns.kind)?;
    match columns
        .kind_again
        .filter(|&again| !row.get(again).is_empty())
    {
        Some(again) if read(again)? != kind => {
            let (first, second) = (quoted(row.get(columns.kind)), quoted(row.get(again)));
            Err(table.error(
                row,
                again,
                format!("{first} and {second} are different kinds. Make them agree."),
            ))
        }
        _ => Ok(kind),
    }
}
