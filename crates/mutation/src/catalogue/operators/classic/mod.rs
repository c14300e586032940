//! The family `classic`: the operators that PIT made common. Each changes one instruction.

mod arithmetic;
mod conditions;
mod returns;
mod void_call;

use std::rc::Rc;

use jarlab_program::bytecode::{Instruction, Substitution, Type};
use jarlab_runner::OperandTest;
use rustc_hash::FxHashSet;

use crate::catalogue::code::{Access, ClassCode, Operation, Reference};
use crate::catalogue::edit::{Change, Edit, EditPlace};
use crate::catalogue::noise::is_logging;
use crate::catalogue::source::Spelling;
use crate::{Family, Operator};

pub fn edits(code: &ClassCode, references: &[Reference], chosen: &[Operator]) -> Vec<Edit> {
    if chosen.iter().all(|it| it.family() != Family::Classic) {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for operation in &code.operations() {
        edits.extend(conditions::edits(code, operation));
        edits.extend(arithmetic::edit(code, operation));
        edits.extend(returns::edits(code, operation));
    }
    edits.extend(references.iter().filter_map(|it| void_call::edit(code, it)));

    // Tests seldom check what is logged, so a line that logs has no mutants, as in PIT.
    let logs = |it: &&Reference| it.access == Access::Call && is_logging(&it.member);
    let logging_lines: FxHashSet<_> = references.iter().filter(logs).map(|it| it.line).collect();
    edits.retain(|it| it.place.line == 0 || !logging_lines.contains(&it.place.line));
    edits
}

/// `rewrite` gets the instruction of each copy.
fn switched(
    code: &ClassCode,
    operation: &Operation,
    operator: Operator,
    words: [&str; 2],
    rewrite: impl Fn(&Instruction) -> Vec<Instruction>,
) -> Edit {
    let substitutions = operation.sites.iter().map(|&(method, at)| Substitution {
        method,
        at,
        with: rewrite(code.method(method).instruction(at)),
    });
    let change = Change::Switch(substitutions.collect());
    let spelling = Spelling::Operation(operation.clone());
    Edit::new(
        operator,
        EditPlace::of_operation(operation),
        words,
        change,
        spelling,
    )
}

/// `differs` gets the bits of the two values on top of the stack.
fn tested(edit: Edit, types: [Type; 2], differs: impl Fn(u64, u64) -> bool + 'static) -> Edit {
    let holds = Box::new(differs);
    Edit {
        test: Some(Rc::new(OperandTest { types, holds })),
        ..edit
    }
}
