//! A source file as rows with their mutants and their coverage, for the page and the HTML report.

use std::collections::BTreeMap;

use jarlab_program::Sources;
use jarlab_program::java_text::pieces;
use serde::{Deserialize, Serialize};

use super::{MutantId, MutantList, Verdict};
use crate::impact::source_path;
use crate::testing::{ListingLine, Ratio, Results, Totals};
use crate::wording::method_name;

/// What finds a source among the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceName {
    class: String,
    file: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceText(pub String);

impl SourceName {
    pub fn read(&self, sources: &Sources) -> Option<SourceText> {
        let (_, text) = sources.read(&self.class, self.file.as_deref()?)?;
        Some(SourceText(text))
    }
}

/// The classes with mutants that are written in one file.
#[derive(Clone, Debug, PartialEq)]
pub struct MutatedFile {
    /// From the package down.
    pub path: String,
    pub name: SourceName,
    /// Indexes of the list's classes.
    pub classes: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceRow {
    /// The line. `None` for a heading, and in a class without lines.
    pub number: Option<u32>,
    pub text: String,
    pub is_heading: bool,
    /// Sorted.
    pub mutants: Vec<MutantId>,
}

fn path_of(class: &str, file: Option<&str>) -> String {
    source_path(&class.replace('.', "/"), file)
}

impl MutatedFile {
    /// Sorted by path.
    pub fn all(list: &MutantList) -> Vec<MutatedFile> {
        let mut files = BTreeMap::new();
        for (index, class) in (0..)
            .zip(&list.classes)
            .filter(|it| !it.1.mutants.is_empty())
        {
            let file = files.entry(path_of(&class.name, class.source_file.as_deref()));
            let file = file.or_insert_with_key(|path| MutatedFile {
                path: path.clone(),
                name: SourceName {
                    class: class.name.clone(),
                    file: class.source_file.clone(),
                },
                classes: Vec::new(),
            });
            file.classes.push(index);
        }
        files.into_values().collect()
    }

    pub fn mutants(&self, list: &MutantList) -> impl Iterator<Item = MutantId> {
        let classes = self.classes.iter().map(|&it| &list.classes[it as usize]);
        classes.flat_map(|it| it.mutants.clone()).map(MutantId)
    }

    /// With whether they are the source's lines. If it is missing, or lacks a mutant's line, they are an outline.
    pub fn rows(&self, list: &MutantList, source: Option<&SourceText>) -> (Vec<SourceRow>, bool) {
        match source.and_then(|it| self.lines(list, &it.0)) {
            Some(rows) => (rows, true),
            None => (self.outline(list), false),
        }
    }

    fn lines(&self, list: &MutantList, text: &str) -> Option<Vec<SourceRow>> {
        let row = |(text, number): (&str, u32)| SourceRow {
            number: Some(number),
            text: text.to_owned(),
            ..SourceRow::default()
        };
        let mut rows = Vec::from_iter(text.lines().zip(1..).map(row));
        for id in self.mutants(list) {
            let index = usize::from(list.location(id).line?).checked_sub(1)?;
            rows.get_mut(index)?.mutants.push(id);
        }
        Some(rows)
    }

    /// A heading for each method, and under it a row for each place with mutants, which says what they change.
    fn outline(&self, list: &MutantList) -> Vec<SourceRow> {
        let method = |id| {
            let at = list.location(id);
            (at.class, &at.method, &at.descriptor)
        };
        let line = |id| list.location(id).line.ok_or(list.location(id).offset);
        let mut mutants = Vec::from_iter(self.mutants(list));
        mutants.sort_by_key(|&it| (list.location(it).line, method(it), line(it), it));
        let mut rows = Vec::new();
        for in_method in mutants.chunk_by(|&a, &b| method(a) == method(b)) {
            rows.push(SourceRow {
                text: method_name(list, in_method[0]),
                is_heading: true,
                ..SourceRow::default()
            });
            rows.extend(in_method.chunk_by(|&a, &b| line(a) == line(b)).map(|ids| {
                let mut originals =
                    Vec::from_iter(ids.iter().map(|&it| &*list.location(it).original));
                originals.dedup();
                SourceRow {
                    number: list.location(ids[0]).line.map(u32::from),
                    text: originals.join(", "),
                    is_heading: false,
                    mutants: ids.to_vec(),
                }
            }));
        }
        rows
    }
}

/// What the margin says of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineCoverage {
    /// The line has no code, or nothing is known of it.
    Unknown,
    Missed,
    /// With its branches.
    Partly(Ratio),
    /// With how often it ran, if that is known.
    Covered(Option<u64>),
}

impl LineCoverage {
    pub fn of(line: &ListingLine, totals: &Totals) -> LineCoverage {
        let branches = totals.reached(&line.branches);
        match line.blocks.iter().map(|&it| totals.count(it)).max() {
            None => LineCoverage::Unknown,
            Some(0) => LineCoverage::Missed,
            _ if branches.covered < branches.total => LineCoverage::Partly(branches),
            times => LineCoverage::Covered(times),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            LineCoverage::Unknown => "",
            LineCoverage::Missed => "missed",
            LineCoverage::Partly(_) => "partly",
            LineCoverage::Covered(_) => "covered",
        }
    }

    pub fn sign(self) -> &'static str {
        match self {
            LineCoverage::Unknown => "",
            LineCoverage::Missed => "✗",
            LineCoverage::Partly(_) => "◐",
            LineCoverage::Covered(_) => "✓",
        }
    }

    pub fn meaning(self) -> String {
        match self {
            LineCoverage::Unknown => String::new(),
            LineCoverage::Missed => "Not reached".to_owned(),
            LineCoverage::Partly(it) => format!("{} of {} branches taken", it.covered, it.total),
            LineCoverage::Covered(Some(times)) => format!("Reached {times}×"),
            LineCoverage::Covered(None) => "Reached".to_owned(),
        }
    }
}

/// The coverage of a file's lines in a test run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileCoverage(BTreeMap<u32, LineCoverage>);

impl FileCoverage {
    pub fn of(file: &MutatedFile, run: Option<&Results>) -> FileCoverage {
        let Some(run) = run else {
            return FileCoverage::default();
        };
        let classes = run.plan.probes.classes.iter();
        let in_file = classes.filter(|it| {
            it.source_file == file.name.file
                && path_of(&it.name, it.source_file.as_deref()) == file.path
        });
        let mut lines = BTreeMap::<u32, ListingLine>::new();
        for method in in_file.flat_map(|it| &it.methods) {
            for block in &method.blocks {
                for &line in &block.lines {
                    lines
                        .entry(line.into())
                        .or_default()
                        .blocks
                        .push(block.probe);
                }
            }
            for branch in &method.branches {
                lines
                    .entry(branch.line.into())
                    .or_default()
                    .branches
                    .push(branch.probe);
            }
        }
        let mut coverage = BTreeMap::new();
        coverage.extend(
            lines
                .iter()
                .map(|(&number, it)| (number, LineCoverage::of(it, run.totals()))),
        );
        FileCoverage(coverage)
    }

    /// Where no test run tells, the verdicts of the row's mutants do.
    pub fn of_row(
        &self,
        row: &SourceRow,
        list: &MutantList,
        verdict: impl Fn(MutantId) -> Option<Verdict>,
    ) -> LineCoverage {
        if let Some(&measured) = row.number.and_then(|it| self.0.get(&it)) {
            return measured;
        }
        // A changed declaration is only listed on this line, and may be reached on another.
        let on_line =
            (row.mutants.iter()).filter(|&&it| !list.mutant(it).operator.changes_declarations());
        on_line.map(|&it| verdict(it)).fold(
            LineCoverage::Unknown,
            |so_far, verdict| match verdict {
                Some(Verdict::Survived | Verdict::Killed | Verdict::Timeout) => {
                    LineCoverage::Covered(None)
                }
                Some(Verdict::NotCovered) if so_far == LineCoverage::Unknown => {
                    LineCoverage::Missed
                }
                _ => so_far,
            },
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Code,
    Comment,
    Literal,
}

/// Each line of a Java text in stretches of one tone, so that the code stands out among its comments.
pub fn toned_lines(text: &str) -> Vec<Vec<(Tone, String)>> {
    let (mut lines, mut line) = (Vec::new(), Vec::<(Tone, String)>::new());
    for (_, piece) in pieces(text) {
        let tone = match piece.as_bytes() {
            [b'/', b'/' | b'*', ..] => Tone::Comment,
            [b'"' | b'\'', ..] => Tone::Literal,
            _ => Tone::Code,
        };
        for part in piece.split_inclusive('\n') {
            let content = part.trim_end_matches(['\r', '\n']);
            match line.last_mut() {
                Some(last) if last.0 == tone => last.1 += content,
                _ => line.push((tone, content.to_owned())),
            }
            if part.ends_with('\n') {
                lines.push(std::mem::take(&mut line));
            }
        }
    }
    lines.push(line);
    lines
}
