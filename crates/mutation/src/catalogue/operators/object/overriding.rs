//! IOD: deletes a method that overrides another.

use jarlab_program::bytecode::descriptor::short_signature;
use jarlab_program::bytecode::{Instruction, MemberDefinition, flags};

use super::inheritance::overridden;
use crate::Operator;
use crate::catalogue::code::{AccessPath, ClassCode, MethodCode, Scope};
use crate::catalogue::edit::{Change, Edit, EditPlace, Surgery};
use crate::catalogue::source::Spelling;

pub fn edit(code: &ClassCode, index: usize) -> Option<Edit> {
    let method = &code.class.methods[index];
    if !overridden(code.classes, code.class, method)?.is_as_open
        || only_calls_super(method, code.method(index))
    {
        return None;
    }
    let place = EditPlace::at(code, Scope::Method(index), (index, 0));
    let change = Change::Rebuild {
        sites: vec![(index, 0)],
        splices: Vec::new(),
        surgery: Some(Surgery::DeleteMethod(index)),
    };
    let name = short_signature(&method.name, &method.descriptor);
    let spelling = Spelling::Method(method.name.clone());
    Some(Edit::new(
        Operator::Iod,
        place,
        [&name, "deleted"],
        change,
        spelling,
    ))
}

/// With its own arguments, so that deleting it changes nothing.
fn only_calls_super(method: &MemberDefinition, code: &MethodCode) -> bool {
    let call = code.len().saturating_sub(2);
    let locals = (0..call).map(|at| match code.instruction(at) {
        Instruction::Load(_, local) => Some(*local),
        _ => None,
    });
    let locals: Option<Vec<_>> = locals.collect();
    !method.has(flags::SYNCHRONIZED)
        && locals.is_some_and(|it| it.is_sorted_by(|a, b| a < b))
        && (code.use_at(call)).is_some_and(|it| {
            matches!(it.route, AccessPath::Super)
                && method.is(&it.member.name, &it.member.descriptor)
        })
}
