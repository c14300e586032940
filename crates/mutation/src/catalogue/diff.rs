//! A mutant as a change to one line of the source, or else of the disassembly.

use std::ops::Range;

use jarlab_program::bytecode::descriptor::{of_class, short_signature, simple_name};
use serde::{Deserialize, Serialize};

use super::Catalogue;
use super::code::{Access, Route};
use super::source::SourceFile;
use crate::MutantId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// The source file's path. `None` for a disassembly.
    pub source: Option<String>,
    /// From 1. In a statement of several lines, it is more exact than the location's.
    pub line: Option<u32>,
    /// The whole line, without its end.
    pub before: String,
    /// The bytes of `before` that change.
    pub span: Range<usize>,
    /// What takes their place, with `this.` or a class where the name is shadowed.
    pub replacement: String,
}

impl Diff {
    pub fn after(&self) -> String {
        [
            &self.before[..self.span.start],
            &self.replacement,
            &self.before[self.span.end..],
        ]
        .concat()
    }
}

impl Catalogue {
    pub fn diff(&self, id: MutantId) -> Diff {
        self.source_diff(id)
            .unwrap_or_else(|| self.disassembly_diff(id))
    }

    fn source_diff(&self, id: MutantId) -> Option<Diff> {
        let (address, replacement) = self.swap(id);
        let host = self.classes.outermost(&address.class);
        let mut last = self.last_source.borrow_mut();
        if last.as_ref().is_none_or(|(name, _)| *name != host.name) {
            // Kotlin names its members by other rules.
            let file = host.source_file().filter(|it| it.ends_with(".java"));
            let source = file.and_then(|file| self.sources.read(&host.name, &file));
            *last = Some((
                host.name.clone(),
                source.map(|(path, text)| SourceFile::new(path, text, host, &self.classes)),
            ));
        }
        last.as_ref()?
            .1
            .as_ref()?
            .diff(address, replacement, &self.classes)
    }

    /// In the words of the disassembly, with the member in the place of its accessor.
    fn disassembly_diff(&self, id: MutantId) -> Diff {
        let (address, replacement) = self.swap(id);
        let (reference, member) = (&address.reference, &address.reference.member);
        let verb = match (reference.access, &reference.sites[0].route) {
            (Access::Read, _) => "read",
            (Access::Write, _) => "write",
            (Access::Update, _) => "update",
            (Access::Call, Route::Handle(_)) => "refer to",
            (Access::Call, _) => "call",
        };
        let start = format!("{verb} {}.", simple_name(&of_class(&member.owner)));
        let name = match reference.access {
            Access::Call => short_signature(&member.name, &member.descriptor),
            _ => member.name.to_string(),
        };
        Diff {
            source: None,
            line: self.list.location(id).line.map(u32::from),
            span: start.len()..start.len() + member.name.len(),
            before: start + &name,
            replacement: replacement.name.to_string(),
        }
    }
}
