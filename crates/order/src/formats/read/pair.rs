//! Joins an XML file of relations with a workbook of names and counts.

use rustc_hash::FxHashMap;

use super::GraphFile;
use super::classes::ClassList;
use super::counts::Counts;
use super::error::{FileLocation, FormatError, quoted, warning};
use super::text::{kind, whole_number};
use super::xml::{Relations, Value};
use crate::graph::{ClassId, Edge};

pub fn join(xml: &Relations, counts: &Counts) -> Result<GraphFile, FormatError> {
    let Counts { table, columns } = counts;
    let mut warnings = Vec::new();
    let owners = match owners_by_name(xml, counts)? {
        Some(owners) => {
            let message = format!(
                "The rows are not in the order of {}, so they were matched by name.",
                xml.path
            );
            warnings.push(warning(table.path, FileLocation::File, message));
            owners
        }
        None => (0..table.rows.len() as u32).map(ClassId).collect(),
    };
    let mut rows: Vec<_> = owners.iter().zip(&table.rows).collect();
    rows.sort_by_key(|(owner, _)| **owner);
    let mut classes = ClassList::default();
    for (_, row) in rows {
        classes
            .add(row.get(columns.name), None)
            .map_err(|message| table.error(row, columns.name, message))?;
    }

    let refuse = |value: &Value, message| {
        FormatError::new(xml.path, FileLocation::Line(value.line), message)
    };
    let class = |value: &Value| {
        whole_number("class number", &value.text)
            .and_then(|number| classes.numbered(number, 1))
            .map_err(|message| refuse(value, message))
    };
    let mut edges = Vec::new();
    for relation in &xml.relations {
        let (from, to) = (class(&relation.from)?, class(&relation.to)?);
        let kind = kind(&relation.kind.text).map_err(|message| refuse(&relation.kind, message))?;
        edges.extend(kind.map(|kind| Edge {
            from,
            to,
            kind,
            attributes: 0,
            methods: 0,
        }));
    }
    Ok(GraphFile {
        graph: counts.complete(classes, &owners, edges, &mut warnings)?,
        weighting: None,
        files: vec![xml.path.to_owned(), table.path.to_owned()],
        format: "XML and workbook",
        warnings,
    })
}

/// The XML may misspell names, so rows are joined by position (`None`), unless names show that they were moved.
fn owners_by_name(xml: &Relations, counts: &Counts) -> Result<Option<Vec<ClassId>>, FormatError> {
    let Counts { table, columns } = counts;
    let (listed, rows) = (xml.class_names.len(), table.rows.len());
    if listed != 0 && listed != rows {
        let message = format!(
            "There are {rows} classes here, but {listed} in {}. Give each class one row, \
             and check that the two files belong together.",
            xml.path
        );
        return Err(FormatError::new(table.path, FileLocation::File, message));
    }
    let mut positions: FxHashMap<String, Option<ClassId>> = FxHashMap::default();
    for (position, name) in (0..).map(ClassId).zip(&xml.class_names) {
        positions
            .entry(name.to_lowercase())
            .and_modify(|only| *only = None)
            .or_insert(Some(position));
    }
    // Each position is given out once, so a name that the table repeats stays unmatched.
    let matches: Vec<Option<ClassId>> = (table.rows.iter())
        .map(|row| {
            positions
                .remove(&row.get(columns.name).to_lowercase())
                .flatten()
        })
        .collect();
    let moved = (0..rows).find(|&index| matches[index].is_some_and(|id| id.index() != index));
    let Some(moved) = moved else { return Ok(None) };
    let owners: Option<Vec<ClassId>> = matches.into_iter().collect();
    owners.map(Some).ok_or_else(|| {
        let row = &table.rows[moved];
        let message = format!(
            "{} is at another position in {}, and not all names match. \
             Put the rows in the XML's order, or spell each class alike in both files.",
            quoted(row.get(columns.name)),
            xml.path
        );
        table.error(row, columns.name, message)
    })
}
