//! Attribute and method counts, one cell per class: `{"attrDeps":{"Money":1}}`, quotes optional.

use jarlab_program::Warning;

use super::classes::ClassList;
use super::error::{FormatError, quoted, warning};
use super::table::{CountColumns, Table, is_blank};
use super::text::{keyword, tidy, whole_number};
use crate::graph::{ClassId, Edge, Graph};

pub struct Counts<'a> {
    pub table: Table<'a>,
    pub columns: CountColumns,
}

impl Counts<'_> {
    /// Puts the counts on `edges`. `owners` gives the class of each row.
    pub fn complete(
        &self,
        classes: ClassList,
        owners: &[ClassId],
        mut edges: Vec<Edge>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Graph, FormatError> {
        // Graph::new takes a pair's counts from whichever of its edges has them.
        edges.sort_by_key(|edge| (edge.from, edge.to));
        let (mut first_stray, mut strays) = (None, 0);
        for (row, &from) in self.table.rows.iter().zip(owners) {
            for (column, label) in [
                (self.columns.attributes, ATTRIBUTES),
                (self.columns.methods, METHODS),
            ] {
                let counts = resolve(row.get(column), label, &classes)
                    .map_err(|message| self.table.error(row, column, message))?;
                for (to, count) in counts {
                    match edges.binary_search_by_key(&(from, to), |edge| (edge.from, edge.to)) {
                        Ok(index) if label == ATTRIBUTES => edges[index].attributes = count,
                        Ok(index) => edges[index].methods = count,
                        Err(_) if from == to || count == 0 => {}
                        Err(_) => {
                            first_stray.get_or_insert((self.table.place(row, column), from, to));
                            strays += 1;
                        }
                    }
                }
            }
        }
        if let Some((place, from, to)) = first_stray {
            let (from, to) = (quoted(classes.name(from)), quoted(classes.name(to)));
            let message = format!(
                "A count from {from} to {to} was left out, because no such dependency is listed \
                 ({strays} left out in all). Add the dependency if it is real."
            );
            warnings.push(warning(self.table.path, place, message));
        }
        Ok(Graph::new(classes.into_classes(), edges))
    }
}

const ATTRIBUTES: &str = "attrDeps";
const METHODS: &str = "methodDeps";

fn resolve(cell: &str, label: &str, classes: &ClassList) -> Result<Vec<(ClassId, u32)>, String> {
    let malformed = || {
        format!(
            "{} is not a list of counts. Write it as {{\"{label}\":{{\"Money\":1}}}}.",
            quoted(cell)
        )
    };
    let mut counts = Vec::new();
    let entries = entries(cell, label).ok_or_else(malformed)?;
    for entry in entries
        .split([',', ';'])
        .filter(|entry| !tidy(entry).is_empty())
    {
        let (name, count) = entry.rsplit_once(':').ok_or_else(malformed)?;
        let class = classes.find(unquote(name)).ok_or_else(|| {
            let name = quoted(unquote(name));
            format!("There is no class {name}. Correct the name, or add the class.")
        })?;
        counts.push((class, whole_number("count", unquote(count))?));
    }
    counts.sort_unstable();
    counts.dedup();
    match counts.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(format!(
            "{} has two different counts. Keep one.",
            quoted(classes.name(pair[0].0))
        )),
        None => Ok(counts),
    }
}

/// The text between the innermost braces.
fn entries<'a>(cell: &'a str, label: &str) -> Option<&'a str> {
    let inside = |text: &'a str| match tidy(text) {
        text if is_blank(text) => Some(""),
        text => text.strip_prefix('{')?.strip_suffix('}'),
    };
    let outer = inside(cell)?;
    match outer.split_once(':') {
        Some((key, value)) if keyword(unquote(key)) == keyword(label) => inside(value),
        _ => Some(outer).filter(|entries| !entries.contains('{')),
    }
}

fn unquote(text: &str) -> &str {
    tidy(tidy(text).trim_matches(['"', '\'', '“', '”', '‘', '’']))
}
