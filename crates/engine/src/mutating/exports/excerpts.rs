//! The text that a report shows around its mutants. It is plain data, since only a worker has the catalogue.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::mutating::{Catalogue, MutantId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpts {
    pub(super) files: Vec<Quoted>,
    /// By mutant.
    pub(super) edits: Vec<Edit>,
}

/// A source file or, for a class without one, a line of disassembly for each of its locations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Quoted {
    pub path: String,
    pub text: String,
    pub is_source: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    /// An index of the files.
    pub file: usize,
    /// Each a line and a column, from 1. Columns count UTF-16 units, as JavaScript does.
    pub span: Range<(u32, usize)>,
    pub replacement: String,
}

impl Excerpts {
    pub fn of(catalogue: &Catalogue) -> Excerpts {
        let list = &catalogue.list;
        let (mut excerpts, mut known) = (Excerpts::default(), BTreeMap::new());
        for (index, class) in (0..).zip(&list.classes) {
            // The last location to have a line in the disassembly, and that line.
            let mut disassembled = (None, 0);
            for id in class.mutants.clone().map(MutantId) {
                let (diff, location) = (catalogue.diff(id), list.location(id));
                let in_source = diff.source.zip(diff.line);
                let path = match &in_source {
                    Some((path, _)) => path.clone(),
                    None => format!("{}.class", class.name.replace('.', "/")),
                };
                let file = *known.entry(path).or_insert_with_key(|path| {
                    let source = in_source.as_ref().and_then(|_| catalogue.source(index));
                    excerpts.files.push(Quoted {
                        path: path.clone(),
                        is_source: source.is_some(),
                        text: source.map(|(_, text)| text).unwrap_or_default(),
                    });
                    excerpts.files.len() - 1
                });
                let (line, heading) = match in_source {
                    Some((_, line)) => (line, String::new()),
                    None => {
                        let heading = match location.line {
                            Some(line) => format!("{}, line {line}: ", location.method),
                            None => format!("{}, offset {}: ", location.method, location.offset),
                        };
                        let place = Some(list.mutant(id).location);
                        if disassembled.0 != place {
                            let line = format!("{heading}{}", diff.before);
                            excerpts.files[file].text += &(line.replace(['\n', '\r'], " ") + "\n");
                            disassembled = (place, disassembled.1 + 1);
                        }
                        (disassembled.1, heading)
                    }
                };
                let position = |byte: usize| match diff.before[..byte]
                    .rsplit_once('\n')
                    .filter(|_| heading.is_empty())
                {
                    Some((above, rest)) => {
                        (line + above.split('\n').count() as u32, 1 + width(rest))
                    }
                    None => (line, 1 + width(&heading) + width(&diff.before[..byte])),
                };
                excerpts.edits.push(Edit {
                    file,
                    span: position(diff.span.start)..position(diff.span.end),
                    replacement: diff.replacement,
                });
            }
        }
        excerpts
    }
}

fn width(text: &str) -> usize {
    text.encode_utf16().count()
}
