//! EAM and EMM: another getter or setter of the same signature, wherever one of another class is called.

use jarlab_program::bytecode::MemberDefinition;
use jarlab_program::bytecode::descriptor::MethodDescriptor;

use super::{MemberOperator, method};
use crate::catalogue::classes::Class;
use crate::catalogue::filters::{self, Filter};

pub static GETTERS: MemberOperator = MemberOperator {
    members: |class| &class.methods,
    is_declared: is_getter,
    filters: FILTERS,
};

pub static SETTERS: MemberOperator = MemberOperator {
    members: |class| &class.methods,
    is_declared: |class, it| {
        method::is_declared(class, it) && has_prefix(it, "set") && arity(it) == Some(1)
    },
    filters: FILTERS,
};

static FILTERS: &[&Filter] = &[
    &filters::inaccessible::FILTER,
    &filters::out_of_reach::FILTER,
    &filters::unhandled_exception::FILTER,
    &filters::dead_catch::FILTER,
    &filters::varargs::FILTER,
    &filters::overload::FILTER,
    &filters::serializable::FILTER,
    &filters::full_class::FILTER,
];

fn is_getter(class: &Class, method: &MemberDefinition) -> bool {
    let is_of_component = || {
        let mut fields = class.fields.iter();
        class.is_record() && fields.any(|it| !it.is_static() && it.name == method.name)
    };
    method::is_declared(class, method)
        && (has_prefix(method, "get") || has_prefix(method, "is") || is_of_component())
        && arity(method) == Some(0)
        && !method.descriptor.ends_with(")V")
}

fn has_prefix(method: &MemberDefinition, prefix: &str) -> bool {
    let property = method.name.strip_prefix(prefix);
    property.is_some_and(|it| it.starts_with(char::is_uppercase))
}

fn arity(method: &MemberDefinition) -> Option<usize> {
    Some(
        MethodDescriptor::parse(&method.descriptor)
            .ok()?
            .parameters
            .len(),
    )
}
