//! A `catch` of a checked exception needs something in its `try` that can throw it (JLS 11.2.3).

use jarlab_program::bytecode::{Handler, Instruction, Name};

use super::throwables::{
    EXCEPTION, THROWABLE, catches_around, checked_throws, extends, is_checked, is_variable,
    rethrows,
};
use super::{Filter, Swap};
use crate::catalogue::code::{Access, AccessPath, MethodCode};

pub static FILTER: Filter = Filter {
    name: "dead catch",
    reason: "A catch of a checked exception might be left with nothing that throws it.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let classes = swap.code.classes;
    let before = checked_throws(classes, swap.owner, swap.original);
    if before.is_empty() {
        return false;
    }
    let after = checked_throws(classes, swap.owner, swap.replacement);
    if before == after {
        return false;
    }
    // What a lambda throws can be inferred for the call that takes it, so the clauses around that count too.
    let mut places = swap
        .reference
        .sites
        .iter()
        .flat_map(|site| site.lambdas.iter().copied().chain([(site.method, site.at)]));
    places.any(|(method, at)| {
        let code = swap.code.method(method);
        catches_around(code, at).any(|(handler, caught)| {
            let is_fed_by =
                |thrown: &[Name]| thrown.iter().any(|it| reaches(swap, code, at, it, handler));
            ![EXCEPTION, THROWABLE].contains(&&**caught)
                && is_checked(classes, caught)
                && (is_fed_by(&before) || before.iter().any(|it| is_variable(it)))
                && !is_fed_by(&after)
                && !has_other_thrower(swap, method, handler)
        })
    })
}

/// Whether something that is thrown at an instruction, or a subclass of it, can get to the handler.
fn reaches(swap: &Swap, code: &MethodCode, at: u32, thrown: &str, handler: &Handler) -> bool {
    let classes = swap.code.classes;
    for (other, caught) in catches_around(code, at) {
        if other.target == handler.target && other.catches == handler.catches {
            return extends(classes, thrown, caught) || extends(classes, caught, thrown);
        }
        if extends(classes, thrown, caught) && !rethrows(code, other) {
            return false;
        }
    }
    false
}

/// What the JDK's methods throw is not known, so they do not count.
fn has_other_thrower(swap: &Swap, method: usize, handler: &Handler) -> bool {
    let (classes, code) = (swap.code.classes, swap.code.method(method));
    let thrown_at = |at: u32| {
        if *code.instruction(at) == Instruction::Throw {
            let Instruction::New(index) = code.instruction(code.flow.operand(at, 0)?.producer()?)
            else {
                return None;
            };
            return Some(vec![swap.code.class.pool.class(*index).ok()?.clone()]);
        }
        let call = code
            .use_at(at)
            .filter(|it| it.access == Access::Call && !matches!(it.route, AccessPath::Handle(_)))?;
        let (class, index) = classes.resolve(&call.member)?;
        Some(checked_throws(classes, class, &class.methods[index]))
    };
    let is_swapped = |at: u32| {
        swap.reference
            .sites
            .iter()
            .any(|it| (it.method, it.at) == (method, at))
    };
    let ranges = code
        .body
        .handlers
        .iter()
        .filter(|it| it.target == handler.target && it.catches == handler.catches);
    let mut others = ranges
        .flat_map(|it| it.start..it.end)
        .filter(|&at| !is_swapped(at));
    others.any(|at| {
        thrown_at(at)
            .into_iter()
            .flatten()
            .any(|it| reaches(swap, code, at, &it, handler))
    })
}
