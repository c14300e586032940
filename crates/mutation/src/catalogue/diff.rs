//! A mutant as a change to some lines of the source, or else of the disassembly.

use std::ops::Range;

use jarlab_program::bytecode::descriptor::{of_class, short_signature, simple_name};
use jarlab_program::bytecode::{Instruction, MemberDefinition, disassemble};
use serde::{Deserialize, Serialize};

use super::classes::Class;
use super::code::{Access, AccessPath};
use super::edit::{Change, Edit};
use super::source::SourceFile;
use super::{Address, Catalogue, Mutation};
use crate::MutantId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// The source file's path. `None` for a disassembly.
    pub source: Option<String>,
    /// From 1. In a statement of several lines, it is more exact than the location's.
    pub line: Option<u32>,
    /// The whole line, without its end. Where the change spans several, they have `\n` between them.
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
        self.source_diff(id).unwrap_or_else(|| {
            let (before, span, replacement) = match self.mutation(id) {
                Mutation::Swap(address, replacement) => disassembled_swap(address, replacement),
                Mutation::Edit(class, edit) => disassembled_edit(class, edit),
            };
            Diff {
                source: None,
                line: self.list.location(id).line.map(u32::from),
                before,
                span,
                replacement,
            }
        })
    }

    fn source_diff(&self, id: MutantId) -> Option<Diff> {
        let host = self
            .classes
            .outermost(&self.targets[self.list.location(id).class as usize]);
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
        let file = last.as_ref()?.1.as_ref()?;
        match self.mutation(id) {
            Mutation::Swap(address, replacement) => file.diff(address, replacement, &self.classes),
            Mutation::Edit(class, edit) => file.diff_of_edit(class, edit),
        }
    }
}

/// A line, the bytes of it that change, and what they become.
type Disassembled = (String, Range<usize>, String);

/// In the words of the disassembly, with the member in the place of its accessor.
fn disassembled_swap(address: &Address, replacement: &MemberDefinition) -> Disassembled {
    let (reference, member) = (&address.reference, &address.reference.member);
    let verb = match (reference.access, &reference.sites[0].route) {
        (Access::Read, _) => "read",
        (Access::Write, _) => "write",
        (Access::Update, _) => "update",
        (Access::Call, AccessPath::Handle(_)) => "refer to",
        (Access::Call, _) => "call",
    };
    let start = format!("{verb} {}.", simple_name(&of_class(&member.owner)));
    let name = match reference.access {
        Access::Call => short_signature(&member.name, &member.descriptor),
        _ => member.name.to_string(),
    };
    let span = start.len()..start.len() + member.name.len();
    (start + &name, span, replacement.name.to_string())
}

/// An edit that is more than a substitution has only its own words.
fn disassembled_edit(class: &Class, edit: &Edit) -> Disassembled {
    let instructions = || {
        let Change::Switch(substitutions) = &edit.change else {
            return None;
        };
        let (first, pool) = (substitutions.first()?, edit.prepared(class).pool);
        let body = class.body(&class.methods[first.method]).ok()??;
        let words = |it: &Instruction| disassemble(it, &body, &pool);
        let with: Vec<_> = first.with.iter().map(words).collect();
        Some((
            words(&body.instructions[first.at as usize]),
            with.join("; "),
        ))
    };
    let (before, after) =
        instructions().unwrap_or_else(|| (edit.original.clone(), edit.replacement.clone()));
    let span = 0..before.len();
    (before, span, after)
}
