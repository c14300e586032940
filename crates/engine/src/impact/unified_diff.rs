//! The output of `git diff` or `diff -u`, and which of a project's files it is about.

use std::collections::BTreeSet;

use diffy::Line;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use jarlab_program::names::last_name;

use crate::EngineError;

const MOST_STATEMENT_LINES: u32 = 100;

#[derive(Debug, Default)]
pub struct UnifiedDiff {
    pub(super) files: Vec<FileDiff>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileChange {
    Added,
    Removed,
    Edited,
}

#[derive(Debug)]
pub(super) struct FileDiff {
    /// As the diff gives it, which may be with a prefix such as `b/`.
    pub path: String,
    pub change: FileChange,
    /// In the new file, from 1.
    added_lines: BTreeSet<u32>,
    /// Whether the diff only says that the file differs, as it does of one that it takes for binary.
    pub lacks_lines: bool,
    hunks: Vec<Hunk>,
}

#[derive(Debug, Default)]
struct Hunk {
    /// How many lines of the new file come before it.
    start: usize,
    old: Vec<String>,
    new: Vec<String>,
}

impl UnifiedDiff {
    /// An empty file is the diff of no change.
    pub fn parse(bytes: &[u8]) -> Result<UnifiedDiff, EngineError> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        let mut diff = UnifiedDiff::default();
        if text.trim().is_empty() {
            return Ok(diff);
        }
        let options = match text.lines().any(|it| it.starts_with("diff --git ")) {
            true => ParseOptions::gitdiff(),
            false => ParseOptions::unidiff(),
        };
        let has_patches = !text
            .lines()
            .all(|it| it.starts_with("Only in ") || it.starts_with("Binary files "));
        for patch in PatchSet::parse(&text, options).take_while(|_| has_patches) {
            let patch = patch.map_err(|error| {
                EngineError::Diff(format!(
                    "{error}. Give the output of `git diff --no-color` or `diff -urN`."
                ))
            })?;
            diff.add(&patch);
        }
        diff.add_notices(&text);
        let mut seen = BTreeSet::new();
        let mut edited = diff.files.iter().filter(|it| !it.hunks.is_empty());
        match edited.find(|it| it.change != FileChange::Removed && !seen.insert(&it.path)) {
            Some(file) => Err(EngineError::Diff(format!(
                "it changes {} twice. Give one diff for all the commits, as `git diff A B` writes it.",
                file.path
            ))),
            None => Ok(diff),
        }
    }

    fn add(&mut self, patch: &FilePatch<str>) {
        let mut file = match patch.operation() {
            FileOperation::Delete(path) => FileDiff::new(path, FileChange::Removed),
            FileOperation::Modify { modified, .. } => FileDiff::new(modified, FileChange::Edited),
            FileOperation::Create(to) | FileOperation::Copy { to, .. } => {
                FileDiff::new(to, FileChange::Added)
            }
            FileOperation::Rename { from, to } => {
                self.files.push(FileDiff::new(from, FileChange::Removed));
                FileDiff::new(to, FileChange::Added)
            }
        };
        file.lacks_lines = patch.patch().as_text().is_none();
        for hunk in patch.patch().as_text().map_or(&[][..], |it| it.hunks()) {
            file.add_hunk(hunk);
        }
        self.files.push(file);
    }

    /// What `diff -r` says in a sentence, having no lines to show.
    fn add_notices(&mut self, text: &str) {
        for line in text.lines() {
            let binary = line
                .strip_prefix("Binary files ")
                .and_then(|it| it.strip_suffix(" differ"));
            let lone = line
                .strip_prefix("Only in ")
                .map(|it| it.replacen(": ", "/", 1));
            let path = binary
                .and_then(|it| Some(it.rsplit_once(" and ")?.1.to_owned()))
                .or(lone);
            let Some(path) = path.filter(|it| it != "/dev/null") else {
                continue;
            };
            match self.files.iter_mut().find(|it| it.path == path) {
                Some(file) => file.lacks_lines = true,
                None => self.files.push(FileDiff {
                    lacks_lines: true,
                    ..FileDiff::new(&path, FileChange::Added)
                }),
            }
        }
    }

    /// The diff of a source, which is given by its path from the package down. `read` gives its whole path and its
    /// text, if it is among the inputs. The lines of the diff then have to be there.
    pub(super) fn of_source(
        &self,
        path: &str,
        read: impl FnOnce() -> Option<(String, String)>,
    ) -> Result<Option<&FileDiff>, EngineError> {
        let present = self
            .files
            .iter()
            .filter(|it| it.change != FileChange::Removed);
        let mut namesakes = present
            .filter(|it| last_name(&it.path) == last_name(path))
            .peekable();
        let source = namesakes.peek().and_then(|_| read());
        let whole = source.as_ref().map_or(path, |it| &it.0);
        let Some(file) = namesakes.find(|it| it.is_of(whole, path.split('/').count())) else {
            return Ok(None);
        };
        match source.as_ref().and_then(|it| file.first_stray_line(&it.1)) {
            Some(line) => Err(EngineError::Diff(format!(
                "line {line} of {whole} is not as the diff has it. The inputs have to be the state after the change."
            ))),
            None => Ok(Some(file)),
        }
    }
}

impl FileDiff {
    fn new(path: &str, change: FileChange) -> FileDiff {
        FileDiff {
            path: path.replace('\\', "/"),
            change,
            added_lines: BTreeSet::new(),
            lacks_lines: false,
            hunks: Vec::new(),
        }
    }

    fn add_hunk(&mut self, lines: &diffy::Hunk<str>) {
        let range = lines.new_range();
        let mut hunk = Hunk {
            // An empty range names the line before it.
            start: range.start().saturating_sub(usize::from(!range.is_empty())),
            ..Hunk::default()
        };
        for line in lines.lines() {
            let (Line::Context(text) | Line::Delete(text) | Line::Insert(text)) = line;
            let text = text.trim_end_matches('\n');
            hunk.old
                .extend((!matches!(line, Line::Insert(_))).then(|| text.to_owned()));
            hunk.new
                .extend((!matches!(line, Line::Delete(_))).then(|| text.to_owned()));
            if let Line::Insert(_) = line {
                let number = u32::try_from(hunk.start.saturating_add(hunk.new.len()));
                self.added_lines.extend(number.ok());
            }
        }
        self.hunks.push(hunk);
    }

    /// A line table gives most of a statement one line, so `exact_line` counts too.
    pub fn has_added(&self, line: u32, exact_line: impl FnOnce() -> Option<u32>) -> bool {
        let around = line.saturating_sub(MOST_STATEMENT_LINES)..line + MOST_STATEMENT_LINES;
        self.added_lines.contains(&line)
            || self.added_lines.range(around).next().is_some()
                && exact_line().is_some_and(|it| self.added_lines.contains(&it))
    }

    /// False for a file that has only moved.
    pub fn has_other_text(&self) -> bool {
        self.lacks_lines || !self.hunks.is_empty()
    }

    /// Whether it is about the file at this path. Either path may start higher up, and each has a first folder of its
    /// own. As far as the diff's path goes, the last `least_names` have to agree.
    pub fn is_of(&self, path: &str, least_names: usize) -> bool {
        let [own, other] =
            [&self.path, path].map(|it| Vec::from_iter(it.rsplit('/').filter(|it| !it.is_empty())));
        let shared = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
        let needed = other.len().saturating_sub(1).max(least_names);
        shared >= needed.min(own.len().saturating_sub(1)).max(1)
    }

    /// `diff -N` shows such a file as one that was or becomes empty.
    pub fn may_have_come_or_gone(&self) -> bool {
        let is_whole = |it: &Hunk| it.start == 0 && (it.old.is_empty() || it.new.is_empty());
        self.change != FileChange::Edited || self.hunks.iter().any(is_whole)
    }

    /// For a Java source in which no line of code starts with a star.
    pub fn changes_more_than_comments(&self) -> bool {
        let code = |lines: &[String]| {
            let is_comment = |line: &&str| line.is_empty() || line.starts_with(['*', '/']);
            Vec::from_iter(
                lines
                    .iter()
                    .map(|it| it.trim())
                    .filter(|it| !is_comment(it))
                    .map(str::to_owned),
            )
        };
        self.hunks.iter().any(|it| code(&it.old) != code(&it.new))
    }

    /// White space does not count, since a diff may ignore it.
    fn first_stray_line(&self, text: &str) -> Option<usize> {
        let lines = Vec::from_iter(text.lines());
        let marks = |line: &str| String::from_iter(line.chars().filter(|it| it.is_ascii_graphic()));
        let mut claims = self
            .hunks
            .iter()
            .flat_map(|it| (it.start..usize::MAX).zip(&it.new));
        let stray =
            claims.find(|(index, line)| lines.get(*index).map(|it| marks(it)) != Some(marks(line)));
        stray.map(|it| it.0 + 1)
    }

    /// The file before the change, from the text after it.
    pub fn undone(&self, text: &str) -> String {
        let (mut lines, mut old, mut taken) = (text.lines(), Vec::new(), 0);
        for hunk in &self.hunks {
            old.extend(lines.by_ref().take(hunk.start.saturating_sub(taken)));
            old.extend(hunk.old.iter().map(String::as_str));
            lines.by_ref().take(hunk.new.len()).for_each(drop);
            taken = hunk.start.saturating_add(hunk.new.len());
        }
        old.extend(lines);
        old.join("\n")
    }
}
