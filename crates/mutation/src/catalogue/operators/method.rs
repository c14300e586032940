//! Method mutation: another method of the same signature, wherever one is called or referred to.

use jarlab_program::bytecode::{MemberDefinition, authorship, flags};

use super::MemberOperator;
use crate::catalogue::classes::Class;
use crate::catalogue::filters;

pub static OPERATOR: MemberOperator = MemberOperator {
    members: |class| &class.methods,
    is_declared,
    filters: &[
        &filters::out_of_reach::FILTER,
        &filters::unhandled_exception::FILTER,
        &filters::dead_catch::FILTER,
        &filters::varargs::FILTER,
        &filters::overload::FILTER,
        &filters::serializable::FILTER,
        &filters::full_class::FILTER,
    ],
};

pub fn is_declared(class: &Class, method: &MemberDefinition) -> bool {
    let is_of_every_enum = authorship::is_of_every_enum(class, method);
    !(method.name.starts_with('<') || method.has(flags::BRIDGE) || is_of_every_enum)
}
