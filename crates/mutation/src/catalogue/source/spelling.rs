//! How the source writes what an edit changes.

use std::ops::Range;

use jarlab_program::bytecode::Name;

use super::SourceFile;
use crate::catalogue::Diff;
use crate::catalogue::classes::Class;
use crate::catalogue::code::{Operation, Reference};
use crate::catalogue::edit::Edit;

pub enum Spelling {
    Operation(Operation),
    /// A changed `return` whose value may be all that a `catch` around it can catch from.
    ReturnUnderCatch(Operation),
    /// With whether it may be all that a `catch` around it can catch from.
    RemovedCall(Reference, bool),
    /// `super.` comes or goes.
    Receiver(Reference),
    /// With whether `==` needs a cast there.
    Identity(Reference, bool),
    /// With whether each argument stays.
    Arguments(Reference, Vec<bool>),
    /// With the other class.
    Creation(Reference, String),
    SuperCall,
    Method(Name),
    /// With whether it has an initialiser.
    Field(Name, bool),
    /// A whole declaration.
    NewField(String),
}

/// Some tokens, at least one, and what takes their place.
pub type Respelling = (Range<usize>, String);

impl SourceFile {
    pub fn diff_of_edit(&self, class: &Class, edit: &Edit) -> Option<Diff> {
        let line = u32::from(edit.place.line);
        let name_of = |reference| self.name_of(class, reference);
        let (tokens, text) = match &edit.spelling {
            Spelling::Operation(operation) | Spelling::ReturnUnderCatch(operation) => {
                self.respell_operation(class, operation, edit)?
            }
            Spelling::RemovedCall(reference, is_under_catch) => {
                self.remove_call(name_of(reference)?, *is_under_catch)?
            }
            Spelling::Receiver(reference) => {
                self.change_receiver(name_of(reference)?, edit.operator)?
            }
            Spelling::Identity(reference, needs_cast) => {
                self.compare_identity(name_of(reference)?, *needs_cast)?
            }
            Spelling::Arguments(reference, kept) => {
                self.drop_arguments(name_of(reference)?, kept)?
            }
            Spelling::Creation(reference, other) => {
                let name = name_of(reference)?;
                (self.start_of_qualified(name)..name + 1, other.clone())
            }
            Spelling::SuperCall => self.remove_super_call(line)?,
            Spelling::Method(name) => self.remove_method(name, line)?,
            Spelling::Field(name, is_initialised) => self.change_field(
                self.class_body(class, line)?,
                name,
                *is_initialised,
                edit.operator,
            )?,
            Spelling::NewField(declaration) => {
                let brace = self.class_body(class, line)?;
                (brace..brace + 1, format!("{{ {declaration}"))
            }
        };
        (!tokens.is_empty()).then(|| self.replacing(tokens, &text))
    }
}
