//! An operator says which members stand in for each other, and which filters have a say.

mod attribute;
mod method;

use jarlab_program::bytecode::MemberDefinition;

use super::classes::Class;
use super::filters::Filter;
use crate::Operator;

pub struct MemberOperator {
    pub members: fn(&Class) -> &[MemberDefinition],
    /// Whether a member that is not synthetic is one that a programmer declared and can name.
    pub is_declared: fn(&Class, &MemberDefinition) -> bool,
    /// The first that rejects a swap is recorded as the reason.
    pub filters: &'static [&'static Filter],
}

pub fn of(operator: Operator) -> &'static MemberOperator {
    match operator {
        Operator::Attribute => &attribute::OPERATOR,
        Operator::Method => &method::OPERATOR,
    }
}
