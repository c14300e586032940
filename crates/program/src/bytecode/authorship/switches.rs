//! What switches on strings, enums and patterns compile to, and record patterns.

use super::{Authorship, Edge};
use crate::bytecode::{ClassDefinition, Code, Constant, Instruction as I, Type};

/// What javac, ecj and Kotlin throw where a switch that covers every case meets another.
const NO_MATCH: [&str; 3] = [
    "java/lang/MatchException",
    "java/lang/IncompatibleClassChangeError",
    "kotlin/NoWhenBranchMatchedException",
];

pub(super) fn mark(class: &ClassDefinition, code: &Code, at: u32, found: &mut Authorship) {
    let I::Switch { cases, default } = code.instruction(at) else {
        return;
    };
    let before = at.wrapping_sub(1);
    if code.invokes(before, "hashCode") {
        mark_strings(class, code, at, found);
    }
    let is_on_patterns = matches!(*code.instruction(before), I::InvokeDynamic(index)
        if matches!(class.pool.get(index), Constant::Dynamic { name, .. } if matches!(&**name, "typeSwitch" | "enumSwitch")));
    // The same exception on a line of its own is the author's.
    let is_implicit = is_on_patterns || code.line(*default) <= code.line(at);
    if is_implicit && throws_no_match(class, code, *default)
        || is_on_patterns && restarts(code, *default)
    {
        found.impossible.insert(Edge::to(at, *default));
    }
    if is_on_patterns {
        let mut targets: Vec<u32> = cases.iter().map(|case| case.1).collect();
        targets.sort_unstable();
        for shared in targets.chunk_by(|a, b| a == b).filter(|it| it.len() > 1) {
            mark_alternatives(code, at, shared[0], found);
        }
    }
}

fn throws_no_match(class: &ClassDefinition, code: &Code, at: u32) -> bool {
    matches!(*code.instruction(at), I::New(index) if class.pool.class(index).is_ok_and(|it| NO_MATCH.contains(&&**it)))
}

/// A case that turns out not to match has its switch go on from the next one.
fn restarts(code: &Code, at: u32) -> bool {
    matches!(code.run(at), [I::Int(_), I::Store(Type::Int, _), &I::Goto(target)] if target < at)
}

/// For `case A _, B _`, javac tests again for each type, though the switch has already found one of them.
fn mark_alternatives(code: &Code, switch: u32, mut at: u32, found: &mut Authorship) {
    let Some(selector) = code.operand_local(switch - 1, 1) else {
        return;
    };
    let mut last = None;
    while let [&I::Load(_, local), I::InstanceOf(_), &I::If(_, _, next)] = code.run(at)
        && local == selector
        && next > at
    {
        found.tests.insert(at + 2);
        found.numbered.insert(at + 2);
        (last, at) = (Some(Edge::to(at + 2, next)), next);
    }
    found.impossible.extend(last);
}

/// A switch on the hash code, whose cases try the strings that have it. javac then switches on the number of the
/// case. Other compilers go straight to the cases, so there the ways out of all these tests are the branches.
fn mark_strings(class: &ClassDefinition, code: &Code, switch: u32, found: &mut Authorship) {
    let I::Switch { cases, default } = code.instruction(switch) else {
        return;
    };
    let mut waiting: Vec<_> = cases
        .iter()
        .map(|it| (Edge::to(switch, it.1), it.1))
        .collect();
    let (mut tests, mut exits) = (Vec::new(), vec![(Edge::to(switch, *default), *default)]);
    while let Some((edge, case)) = waiting.pop() {
        if let [I::Load(..), &I::Constant(text), _, &I::If(_, _, target)] = code.run(case)
            && matches!(class.pool.get(text), Constant::String(_))
            && code.invokes(case + 2, "equals")
            && code.line(case) == code.line(switch)
        {
            if found.tests.insert(case + 3) {
                tests.push(case + 3);
                found.instructions.insert(case + 2);
                waiting.extend([
                    (Edge::to(case + 3, target), target),
                    (Edge::onward(case + 3), case + 4),
                ]);
            }
        } else {
            exits.push((edge, case));
        }
    }
    if tests.is_empty() {
        return;
    }
    found.tests.insert(switch);
    if !matches!(
        code.run(*default),
        [I::Load(Type::Int, _), I::Switch { .. }]
    ) {
        let exits = exits
            .into_iter()
            .map(|(edge, to)| (edge, code.past_goto(to)));
        found.fused.insert(switch, exits.collect());
    }
}

/// A record pattern calls each accessor under a handler that throws `MatchException`, and then tests the type.
pub(super) fn mark_record_patterns(class: &ClassDefinition, code: &Code, found: &mut Authorship) {
    for handler in &code.body.handlers {
        if !(handler.target..handler.target + 2).any(|at| throws_no_match(class, code, at)) {
            continue;
        }
        found.handlers.insert(handler.target);
        found.scaffolding.extend(handler.start..handler.end);
        if let [
            I::Store(_, stored),
            I::Load(_, loaded),
            I::InstanceOf(_),
            I::If(..),
        ] = code.run(handler.end)
            && stored == loaded
        {
            found.numbered.insert(handler.end + 3);
        }
    }
}
