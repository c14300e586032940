//! An operator that swaps members says which stand in for each other, and which filters have a say.
//! Any other drafts its [edits](super::edit) itself.

mod accessors;
mod attribute;
mod classic;
mod method;
mod object;

use jarlab_program::bytecode::MemberDefinition;

use super::classes::Class;
use super::code::{ClassCode, Reference};
use super::edit::Edit;
use super::filters::Filter;
use crate::Operator;

pub struct MemberOperator {
    pub members: fn(&Class) -> &[MemberDefinition],
    /// Whether a member that is not synthetic is one that a programmer declared and can name.
    pub is_declared: fn(&Class, &MemberDefinition) -> bool,
    /// The first that rejects a swap is recorded as the reason.
    pub filters: &'static [&'static Filter],
}

/// For an operator that [swaps members](Operator::swaps_members).
pub fn of(operator: Operator) -> &'static MemberOperator {
    match operator {
        Operator::Attribute => &attribute::OPERATOR,
        Operator::Eam => &accessors::GETTERS,
        Operator::Emm => &accessors::SETTERS,
        _ => &method::OPERATOR,
    }
}

/// The edits of the chosen operators, by line.
pub fn edits(code: &ClassCode, references: &[Reference], chosen: &[Operator]) -> Vec<Edit> {
    let mut edits = object::edits(code, references, chosen);
    edits.extend(classic::edits(code, references, chosen));
    edits.retain(|it| chosen.contains(&it.operator) && it.has_room_in(code));
    edits.sort_by_key(|it| it.place.line);
    edits
}
