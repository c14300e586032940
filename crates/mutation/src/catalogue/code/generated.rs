//! Whole methods that nobody wrote.

use jarlab_program::bytecode::authorship::{is_kotlin, is_marked_generated, is_of_every_record};
use jarlab_program::bytecode::{Comparands, Instruction, MemberDefinition, flags};

use super::{Access, ClassCode, MethodCode};
use crate::catalogue::classes;

/// The methods that the class's author wrote. A lambda's body is not among them: it is part of another.
pub fn written_methods(code: &ClassCode) -> Vec<usize> {
    let class = code.class;
    if class.is_synthetic()
        || code
            .classes
            .outwards(class)
            .any(|it| is_marked_generated(it, &it.attributes))
    {
        return Vec::new();
    }
    let is_kotlin = is_kotlin(class);
    let has_lines = code.methods().any(|(_, _, code)| first_line(code) != 0);
    let is_generated = |index: usize, method: &MemberDefinition, body: &MethodCode| {
        classes::is_synthetic(method)
            || method.has(flags::BRIDGE)
            || is_marked_generated(class, &method.attributes)
            || class.is_record() && is_implicit_accessor(code, index, method, body)
            // Kotlin gives no lines to a data class's methods.
            || is_kotlin && (has_lines && first_line(body) == 0 || is_property_accessor(method, body))
    };
    code.methods()
        .filter(|&(index, method, body)| !is_generated(index, method, body))
        .map(|it| it.0)
        .collect()
}

fn first_line(code: &MethodCode) -> u16 {
    code.body
        .lines
        .iter()
        .copied()
        .find(|&it| it != 0)
        .unwrap_or(0)
}

/// A record's `toString`, `hashCode` and `equals` name its fields only in a bootstrap entry, and so have no
/// references. They show where its header is, and javac puts the implicit accessors after them.
fn is_implicit_accessor(
    code: &ClassCode,
    index: usize,
    method: &MemberDefinition,
    body: &MethodCode,
) -> bool {
    if !is_plain_accessor(method, body) {
        return false;
    }
    let line = first_line(body);
    let is_above_other_members = || {
        let others = code
            .methods()
            .filter(|(_, method, body)| first_line(body) > 1 && !is_plain_accessor(method, body));
        others.map(|it| first_line(it.2)).all(|other| line <= other)
    };
    match (code.methods()).find(|(_, method, body)| is_of_every_record(method, body)) {
        Some((other_index, _, _)) if index > other_index => true,
        Some((_, _, other)) if first_line(other) != 1 => line != 0 && line <= first_line(other),
        // ecj gives those three line 1, and an accessor the line of its component.
        _ => is_above_other_members(),
    }
}

fn is_plain_accessor(method: &MemberDefinition, code: &MethodCode) -> bool {
    code.len() == 3
        && code
            .use_at(1)
            .is_some_and(|it| it.access == Access::Read && it.member.name == method.name)
}

/// Kotlin's default getter or setter does nothing but use its field, and check for null.
fn is_property_accessor(method: &MemberDefinition, code: &MethodCode) -> bool {
    let mut uses = code
        .uses
        .iter()
        .flatten()
        .filter(|it| !it.member.owner.starts_with("kotlin/jvm/internal/"));
    let (Some(only), None) = (uses.next(), uses.next()) else {
        return false;
    };
    let property = method.name.split('$').next().unwrap_or_default();
    let property = property
        .strip_prefix("get")
        .or(property.strip_prefix("set"))
        .unwrap_or(property);
    let field = &*only.member.name;
    let computes = |it: &Instruction| {
        matches!(
            it,
            Instruction::Arithmetic(..)
                | Instruction::Negate(_)
                | Instruction::If(_, Comparands::Ints | Comparands::IntAndZero, _)
        )
    };
    only.access != Access::Call
        && [field, field.strip_prefix("is").unwrap_or(field)]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(property))
        && !code.body.instructions.iter().any(computes)
}
