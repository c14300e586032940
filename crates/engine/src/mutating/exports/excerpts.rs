//! The text that a report shows around its mutants.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::impact::source_path;
use crate::mutating::{Catalogue, Diff, MutantId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpts {
    pub(super) files: Vec<Quoted>,
    pub(super) edits: BTreeMap<MutantId, Edit>,
}

/// A source file or, for a class without one, a line of disassembly for each of its locations.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Quoted {
    pub path: String,
    pub text: String,
    pub is_source: bool,
    /// The path of the source from the top of its repository, as far as that can be told.
    pub in_repository: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Edit {
    /// An index of the files.
    pub file: usize,
    /// Each a line and a column, from 1. Columns count UTF-16 units, as JavaScript does.
    pub span: Range<(u32, usize)>,
    pub diff: Diff,
}

impl Excerpts {
    /// For a front end that knows where the sources lie. `locate` gets a source's path among the inputs, or else its
    /// path from the package down.
    pub fn locate_sources(&mut self, locate: impl Fn(&str) -> Option<String>) {
        for file in &mut self.files {
            let known = if file.is_source {
                &file.path
            } else {
                &file.in_repository
            };
            if let Some(path) = locate(known) {
                file.in_repository = path;
            }
        }
    }

    /// `mutants` are sorted.
    pub fn of(catalogue: &Catalogue, mutants: &[MutantId]) -> Excerpts {
        let list = &catalogue.list;
        let (mut excerpts, mut known) = (Excerpts::default(), BTreeMap::new());
        for (index, class) in (0..).zip(&list.classes) {
            // The last location to have a line in the disassembly, and that line.
            let mut disassembled = (None, 0);
            for id in class
                .mutants
                .clone()
                .map(MutantId)
                .filter(|it| mutants.binary_search(it).is_ok())
            {
                let (diff, location) = (catalogue.diff(id), list.location(id));
                let in_source = diff.source.clone().zip(diff.line);
                let path = match &in_source {
                    Some((path, _)) => path.clone(),
                    None => format!("{}.class", class.name.replace('.', "/")),
                };
                let file = *known.entry(path).or_insert_with_key(|path| {
                    let source = in_source.as_ref().and_then(|_| catalogue.source(index));
                    excerpts.files.push(Quoted {
                        path: path.clone(),
                        is_source: source.is_some(),
                        in_repository: match &source {
                            Some(_) => without_top_folder(path).to_owned(),
                            None => source_path(
                                &class.name.replace('.', "/"),
                                class.source_file.as_deref(),
                            ),
                        },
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
                let span = position(diff.span.start)..position(diff.span.end);
                excerpts.edits.insert(id, Edit { file, span, diff });
            }
        }
        excerpts
    }
}

/// A chosen folder, and the folder in a downloaded ZIP, are mostly the repository itself.
fn without_top_folder(path: &str) -> &str {
    let within = path
        .split_once('/')
        .filter(|it| format!("/{}", it.1).contains("/src/"));
    within.map_or(path, |it| it.1)
}

fn width(text: &str) -> usize {
    text.encode_utf16().count()
}
