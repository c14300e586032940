//! Uses of members that a compiler puts among its user's statements.
//!
//! Those of `assert` and of switches need no rule: they are of synthetic members, or of the JDK's.

use jarlab_program::bytecode::{Comparands, Instruction, Type};
use rustc_hash::FxHashSet;

use super::copies::{exits, guarded_ranges};
use super::{Access, MethodCode};
use crate::catalogue::classes::Class;

/// How many instructions a handler of try-with-resources takes to get to its call, at most.
const CLOSING_LENGTH: u32 = 24;

pub fn find(class: &Class, code: &MethodCode) -> FxHashSet<u32> {
    let mut found = FxHashSet::default();
    resource_closings(code, &mut found);
    for at in 0..code.len() {
        found.extend(for_each_calls(code, at).into_iter().flatten());
        // An enum's list of its constants.
        if code
            .use_at(at)
            .is_some_and(|it| it.access == Access::Write && it.member.name.ends_with("$VALUES"))
        {
            found.extend(code.flow.start_of_operands(&code.body, at, 1)..at);
        }
    }
    // A record pattern calls each accessor under a handler that throws `MatchException`.
    for handler in &code.body.handlers {
        let makes_it = |at| matches!(code.instruction(at), Instruction::New(index) if class.pool.class(*index).is_ok_and(|it| &**it == "java/lang/MatchException"));
        if (handler.target..handler.target + 2).any(makes_it) {
            found.extend(handler.start..handler.end);
        }
    }
    found
}

/// The calls of `iterator`, `hasNext` and `next`, if `at` is the start of `for (x : iterable)`.
pub fn for_each_calls(code: &MethodCode, at: u32) -> Option<[u32; 3]> {
    let (true, &Instruction::Store(_, iterator)) =
        (code.calls(at, "iterator"), code.instruction(at + 1))
    else {
        return None;
    };
    let (has_next, next) = match *code.instruction(at + 2) {
        // ecj tests at the bottom.
        Instruction::Goto(test) => (test + 1, at + 4),
        _ => (at + 3, at + 6),
    };
    let calls = |at, name| code.calls(at, name) && code.receiver_local(at) == Some(iterator);
    (calls(has_next, "hasNext") && calls(next, "next")).then_some([at, has_next, next])
}

/// Every compiler closes a resource in a handler, where a failure goes to `addSuppressed`, and at each way
/// out of what that handler guards.
pub fn resource_closings(code: &MethodCode, found: &mut FxHashSet<u32>) {
    for (handler, ranges) in guarded_ranges(code, |catches| {
        matches!(catches, None | Some("java/lang/Throwable"))
    }) {
        let uses = |handler: u32| {
            let before_throw = (handler..handler + CLOSING_LENGTH)
                .take_while(|&at| *code.instruction(at) != Instruction::Throw);
            before_throw.filter(|&at| code.use_at(at).is_some())
        };
        let adds_suppressed = |at: u32| code.calls(at, "addSuppressed");
        let is_guarded = |close: u32| {
            let mut guards = code
                .body
                .handlers
                .iter()
                .filter(|it| (it.start..it.end).contains(&close));
            guards.any(|it| uses(it.target).next().is_some_and(adds_suppressed))
        };
        // ecj first adds the failure of the resource that it closed before.
        let close = uses(handler).find(|&at| !adds_suppressed(at));
        let close = close.filter(|&at| code.calls(at, "close") && is_guarded(at));
        let Some(resource) = close.and_then(|at| code.receiver_local(at)) else {
            continue;
        };
        found.extend(close);
        let mut waiting: Vec<u32> = exits(code, &ranges).chain([handler + 1]).collect();
        let mut seen = FxHashSet::default();
        while let Some(at) = waiting.pop() {
            match code.instruction(at) {
                _ if !seen.insert(at) => {}
                Instruction::Load(Type::Reference, _)
                | Instruction::If(_, Comparands::ReferenceAndNull, _) => {
                    waiting.extend(code.successors(at))
                }
                _ if code.calls(at, "close") && code.receiver_local(at) == Some(resource) => {
                    found.extend([at])
                }
                _ => {}
            }
        }
    }
}
