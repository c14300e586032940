//! Loose arguments need a method of variable arity. They compile as `new T[] {…}` does, so that counts as loose.

use jarlab_program::bytecode::{Instruction, flags};

use super::{Filter, Swap};

pub static FILTER: Filter = Filter {
    name: "varargs",
    reason: "The call passes loose arguments, and the other method takes an array.",
    rejects: |swap| !swap.replacement.has(flags::VARARGS) && has_loose_arguments(swap),
};

pub fn has_loose_arguments(swap: &Swap) -> bool {
    let site = &swap.reference.sites[0];
    let code = swap.code.method(site.method);
    let last = || code.flow.operand(site.at, 0)?.producer();
    swap.original.has(flags::VARARGS)
        && last().is_some_and(|it| {
            matches!(
                code.instruction(it),
                Instruction::NewArray(_) | Instruction::NewPrimitiveArray(_)
            )
        })
}
