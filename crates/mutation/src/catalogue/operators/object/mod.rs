//! The family `object`, after the class-level operators of muJava (Ma, Offutt and Kwon). Each edit is one that javac
//! would accept. Where a class file does not tell enough, there is no mutant.

mod hiding;
mod identity;
mod inheritance;
mod initialiser;
mod overload;
mod overriding;
mod static_field;
mod subclass;
mod super_call;
mod super_keyword;

use crate::catalogue::classes;
use crate::catalogue::code::{ClassCode, Reference, generated};
use crate::catalogue::edit::Edit;
use crate::{Family, Operator};

pub fn edits(code: &ClassCode, references: &[Reference], chosen: &[Operator]) -> Vec<Edit> {
    let written = generated::written_methods(code);
    if written.is_empty() || chosen.iter().all(|it| it.family() != Family::Object) {
        return Vec::new();
    }
    let mut edits = hiding::insertions(code, references);
    for (index, field) in code.class.fields.iter().enumerate() {
        if !classes::is_synthetic(field) && classes::constant_value(field).is_none() {
            edits.extend(hiding::deletion(code, index));
            edits.extend(static_field::edit(code, index, references));
            edits.extend(initialiser::edit(code, index));
        }
    }
    edits.extend(
        written
            .into_iter()
            .filter_map(|it| overriding::edit(code, it)),
    );
    for reference in references {
        edits.extend(super_keyword::edit(code, reference));
        edits.extend(super_call::edit(code, reference));
        edits.extend(subclass::edits(code, reference));
        edits.extend(overload::edits(code, reference));
        edits.extend(identity::edit(code, reference));
    }
    edits
}

/// The first instruction of each constructor. Without an instance, its fields make no difference.
fn constructor_entries(code: &ClassCode) -> Vec<(usize, u32)> {
    let constructors = code.methods().filter(|it| &*it.1.name == "<init>");
    constructors.map(|it| (it.0, 0)).collect()
}
