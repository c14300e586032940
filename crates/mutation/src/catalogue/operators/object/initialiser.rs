//! JID: drops a field's initialiser, which is then not evaluated either.

use std::ops::Range;

use jarlab_program::bytecode::{Instruction as I, Splice, Type, flags};

use crate::Operator;
use crate::catalogue::code::{ClassCode, MethodCode, Scope};
use crate::catalogue::edit::{Change, Edit, EditPlace};
use crate::catalogue::source::Spelling;

/// A method, and the instructions in it that initialise a field, from the receiver to the write.
pub type Statement = (usize, Range<u32>);

pub fn edit(code: &ClassCode, index: usize) -> Option<Edit> {
    let field = &code.class.fields[index];
    let statements = statements(code, index).filter(|_| !field.has(flags::FINAL))?;
    let (method, range) = statements.first()?;
    if is_default(value(code.method(*method), range, field.is_static())) {
        return None;
    }
    let scope = match field.is_static() {
        true => Scope::Method(*method),
        false => Scope::Initialisers,
    };
    Some(Edit::new(
        Operator::Jid,
        EditPlace::at(code, scope, (*method, range.start)),
        [&field.name, "not initialised"],
        Change::splice(removal(&statements), None),
        Spelling::Field(field.name.clone(), true),
    ))
}

/// The copies of a field's initialiser. `None` if it has one that also assigns something else.
pub fn statements(code: &ClassCode, field: usize) -> Option<Vec<Statement>> {
    let receivers = u32::from(!code.class.fields[field].is_static());
    let declarations = code.methods().filter_map(|(method, _, body)| {
        Some((
            method,
            body,
            body.declarations.iter().find(|it| it.field == field)?,
        ))
    });
    let statements = declarations.map(|(method, body, declaration)| {
        let range = declaration.start.checked_sub(receivers)?..declaration.write + 1;
        let writes = |at| body.use_at(at).is_some_and(|it| it.access.writes());
        let is_whole = body.flow.operand(range.start, 0).is_none()
            && (receivers == 0 || *body.instruction(range.start) == I::Load(Type::Reference, 0))
            && body.is_self_contained(&range)
            && !(range.start..declaration.write).any(writes);
        is_whole.then_some((method, range))
    });
    statements.collect()
}

pub fn removal(statements: &[Statement]) -> Vec<(usize, Splice)> {
    let splice = |(method, range): &Statement| {
        let (range, with) = (range.clone(), Vec::new());
        (*method, Splice { range, with })
    };
    statements.iter().map(splice).collect()
}

pub fn value<'a>(code: &'a MethodCode, statement: &Range<u32>, is_static: bool) -> &'a [I] {
    &code.body.instructions
        [statement.start as usize + usize::from(!is_static)..statement.end as usize - 1]
}

fn is_default(value: &[I]) -> bool {
    // `-0.0` is a constant of the pool.
    matches!(
        value,
        [I::Null | I::Int(0) | I::Long(0) | I::Float(0.0) | I::Double(0.0)]
    )
}
