//! A variable that stands for itself in `try (…)` has to be final (JLS 14.20.3).
//!
//! `try (var copy = field)` compiles to the same, and so is taken for it.

use jarlab_program::bytecode::{Instruction, Type, flags};

use super::{Filter, Swap};

pub static FILTER: Filter = Filter {
    name: "resource",
    reason: "An attribute that is not final would be the resource of a try.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let site = &swap.reference.sites[0];
    let code = swap.code.method(site.method);
    let &Instruction::Store(Type::Reference, local) = code.instruction(site.at + 1) else {
        return false;
    };
    let closes_it = |at| code.calls(at, "close") && code.receiver_local(at) == Some(local);
    swap.original.has(flags::FINAL)
        && !swap.replacement.has(flags::FINAL)
        && (site.at..code.len()).any(closes_it)
        && (site.at..code.len()).any(|at| code.calls(at, "addSuppressed"))
}
