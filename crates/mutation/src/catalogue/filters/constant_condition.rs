//! A loop whose condition is a constant makes its body or what follows it unreachable (JLS 14.22).
//! A guard may not be `false`, and one that is `true` dominates later cases (JLS 14.11.1).

use jarlab_program::bytecode::{Instruction as I, MemberDefinition, flags};

use super::{Filter, Swap};
use crate::catalogue::classes::constant_value;
use crate::catalogue::code::{Access, MethodCode};

pub static FILTER: Filter = Filter {
    name: "constant condition",
    reason: "A loop's condition, a case's guard or a final attribute would become constant, which can leave a statement unreachable.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let site = &swap.reference.sites[0];
    let code = swap.code.method(site.method);
    constant_value(swap.replacement).is_some()
        && (is_all_that_varies(code, site.at) || becomes_constant(swap, code, site.at))
}

/// Whether javac would fold the instruction, given constant operands.
fn is_folded(code: &MethodCode, at: u32) -> bool {
    matches!(
        code.instruction(at),
        I::Int(_)
            | I::Long(_)
            | I::Float(_)
            | I::Double(_)
            | I::Constant(_)
            | I::Arithmetic(..)
            | I::Negate(_)
            | I::Convert(..)
            | I::Compare(..)
            | I::If(..)
            | I::Goto(_)
    )
}

/// Whether the read is all that varies in the initialiser of a final field, which javac would then inline at its uses,
/// or of a local variable that may be final and that a loop tests.
fn becomes_constant(swap: &Swap, code: &MethodCode, read: u32) -> bool {
    let Some(write) = (read + 1..code.len()).find(|&at| !is_folded(code, at)) else {
        return false;
    };
    if let &I::Store(_, local) = code.instruction(write) {
        return is_tested_unchanged(code, local, write + 1);
    }
    let Some(used) = code.use_at(write).filter(|it| it.access == Access::Write) else {
        return false;
    };
    let is_it = |field: &MemberDefinition| {
        field.is(&used.member.name, &used.member.descriptor) && field.has(flags::FINAL)
    };
    let is_plain = |at: u32| {
        at == read || is_folded(code, at) || matches!(code.instruction(at), I::Load(_, 0))
    };
    code.initialisers.contains(&write)
        && swap.code.class.fields.iter().any(is_it)
        && (code
            .flow
            .start_of_operands(&code.body, write, used.operand_slots)..write)
            .all(is_plain)
}

fn is_tested_unchanged(code: &MethodCode, local: u16, from: u32) -> bool {
    let writes = |&at: &u32| matches!(*code.instruction(at), I::Store(_, it) | I::Increment(it, _) if it == local);
    let end = (from..code.len()).find(writes).unwrap_or(code.len());
    let comes_back = (end..code.len()).any(|at| {
        code.instruction(at)
            .targets()
            .any(|it| (from..end).contains(&it))
    });
    let is_tested = |at| {
        matches!(*code.instruction(at), I::Load(_, it) if it == local)
            && is_all_that_varies(code, at)
    };
    !comes_back && (from..end).any(is_tested)
}

/// Whether a test that fails has a pattern switch go on from its next case.
fn is_guard(code: &MethodCode, test: u32) -> bool {
    let mut ways = code.successors(test);
    ways.any(|at| match [0, 1, 2].map(|it| code.instruction(at + it)) {
        [I::Int(_), I::Store(..), &I::Goto(top)] => {
            matches!(code.instruction(top + 2), I::InvokeDynamic(_))
        }
        _ => false,
    })
}

/// Whether a loop's condition or a guard has nothing but this read and what javac would fold.
fn is_all_that_varies(code: &MethodCode, read: u32) -> bool {
    let folds = |at: &u32| is_folded(code, *at);
    let start = code.flow.start_of_operands(
        &code.body,
        read,
        code.use_at(read).map_or(0, |it| it.has_receiver.into()),
    );
    let first = (0..start).rev().take_while(folds).last().unwrap_or(start);
    let tests = || {
        (read + 1..code.len())
            .take_while(folds)
            .filter(|&at| matches!(code.instruction(at), I::If(..)))
    };
    let is_top_of_loop = || {
        (read..code.len()).any(|at| {
            code.instruction(at)
                .targets()
                .any(|target| (first..=start).contains(&target))
        })
    };
    let is_bottom_of_loop = |test: u32| {
        code.instruction(test)
            .targets()
            .any(|target| target <= start)
    };
    tests().next().is_some()
        && (tests().any(|it| is_bottom_of_loop(it) || is_guard(code, it)) || is_top_of_loop())
}
