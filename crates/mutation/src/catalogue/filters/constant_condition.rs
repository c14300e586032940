//! A loop whose condition is a constant makes its body or what follows it unreachable (JLS 14.22).

use jarlab_program::bytecode::Instruction;

use super::{Filter, Swap};
use crate::catalogue::classes::constant_value;
use crate::catalogue::code::MethodCode;

pub static FILTER: Filter = Filter {
    name: "constant condition",
    reason: "A constant in a loop's condition would leave a statement unreachable.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let site = &swap.reference.sites[0];
    constant_value(swap.replacement).is_some()
        && is_all_that_varies(swap.code.method(site.method), site.at)
}

/// Whether a loop's condition has nothing but this read and what javac would fold.
fn is_all_that_varies(code: &MethodCode, read: u32) -> bool {
    use Instruction as I;

    let folds = |at: &u32| {
        matches!(
            code.instruction(*at),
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
    };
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
    tests().next().is_some() && (tests().any(is_bottom_of_loop) || is_top_of_loop())
}
