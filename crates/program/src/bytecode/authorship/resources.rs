//! What try-with-resources compiles to.

use rustc_hash::FxHashSet;

use super::copies::{exits, guarded_ranges};
use crate::bytecode::{Code, Comparands, Instruction, Type};

/// How many instructions a handler of try-with-resources takes to get to its call, at most.
const CLOSING_LENGTH: u32 = 24;

/// Every compiler closes a resource in a handler, where a failure goes to `addSuppressed`, and at each way
/// out of what that handler guards.
/// Gives the calls of `close`, and those handlers.
pub(super) fn closings(code: &Code) -> (FxHashSet<u32>, Vec<u32>) {
    let (mut found, mut handlers) = (FxHashSet::default(), Vec::new());
    for (handler, ranges) in guarded_ranges(code, |catches| {
        matches!(catches, None | Some("java/lang/Throwable"))
    }) {
        let uses = |handler: u32| {
            let before_throw = (handler..handler + CLOSING_LENGTH)
                .take_while(|&at| *code.instruction(at) != Instruction::Throw);
            before_throw.filter(|&at| code.member(at).is_some())
        };
        let adds_suppressed = |at: u32| code.invokes(at, "addSuppressed");
        // Written out, the same handler would take several lines.
        let suppressing = |close: u32| {
            let guards = code.body.handlers.iter();
            let mut guards = guards
                .filter(|it| (it.start..it.end).contains(&close))
                .map(|it| it.target);
            guards.find(|&it| {
                uses(it)
                    .next()
                    .is_some_and(|at| adds_suppressed(at) && code.line(at) == code.line(close))
            })
        };
        // ecj first adds the failure of the resource that it closed before.
        let close = uses(handler).find(|&at| !adds_suppressed(at));
        let close = close.filter(|&at| code.invokes(at, "close") && suppressing(at).is_some());
        let Some(resource) = close.and_then(|at| code.operand_local(at, 0)) else {
            continue;
        };
        found.extend(close);
        handlers.extend(close.and_then(suppressing).into_iter().chain([handler]));
        let mut waiting: Vec<u32> = exits(code, &ranges).chain([handler + 1]).collect();
        let mut seen = FxHashSet::default();
        while let Some(at) = waiting.pop() {
            match code.instruction(at) {
                _ if !seen.insert(at) => {}
                Instruction::Load(Type::Reference, _)
                | Instruction::If(_, Comparands::ReferenceAndNull, _) => {
                    waiting.extend(code.successors(at))
                }
                _ if code.invokes(at, "close") && code.operand_local(at, 0) == Some(resource) => {
                    found.extend([at])
                }
                _ => {}
            }
        }
    }
    (found, handlers)
}

/// Try-with-resources tests its resource, and before Java 11 the exception, for null.
pub(super) fn checks(code: &Code, closings: &FxHashSet<u32>, found: &mut FxHashSet<u32>) {
    let earlier = |at: u32, back: u32| at.checked_sub(back).map(|it| (it, code.instruction(it)));
    let test = |at: u32, back: u32, of: Comparands| match earlier(at, back) {
        Some((test, &Instruction::If(_, comparands, _))) if comparands == of => Some(test),
        _ => None,
    };
    for &close in closings {
        let mut tests = Vec::new();
        for back in [2, 4] {
            let Some(test) = test(close, back, Comparands::ReferenceAndNull) else {
                break;
            };
            tests.push(test);
            if earlier(test, 1).map(|it| it.1) == earlier(close, 1).map(|it| it.1) {
                found.extend(&tests);
            }
        }
    }
    for at in
        (0..code.len()).filter(|&at| !closings.is_empty() && code.invokes(at, "addSuppressed"))
    {
        // ecj first makes sure that there are two exceptions.
        let differ = test(at, 3, Comparands::References);
        let starts_handler = |it: (u32, _)| {
            code.body
                .handlers
                .iter()
                .any(|handler| handler.target == it.0)
        };
        if differ.is_some() || earlier(at, 3).is_some_and(starts_handler) {
            let is_first = differ.and(test(at, 9, Comparands::ReferenceAndNull));
            found.extend([Some(at), differ, is_first].into_iter().flatten());
        }
    }
}
