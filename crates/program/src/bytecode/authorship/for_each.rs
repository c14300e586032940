//! What an enhanced `for` compiles to.

use crate::bytecode::{Code, Instruction as I, Type};

/// The calls of `iterator`, `hasNext` and `next`, if `at` is the start of `for (x : iterable)`.
pub(super) fn iterator_calls(code: &Code, at: u32) -> Option<[u32; 3]> {
    let (true, &I::Store(_, iterator)) = (code.invokes(at, "iterator"), code.instruction(at + 1))
    else {
        return None;
    };
    let (has_next, next) = match *code.instruction(at + 2) {
        // ecj tests at the bottom.
        I::Goto(test) => (test + 1, at + 4),
        _ => (at + 3, at + 6),
    };
    let calls = |at, name| code.invokes(at, name) && code.operand_local(at, 0) == Some(iterator);
    (calls(has_next, "hasNext") && calls(next, "next")).then_some([at, has_next, next])
}

/// The test of `for (x : iterable)`. A loop that is written out takes its next element on another line.
pub(super) fn iterator_test(code: &Code, at: u32) -> Option<u32> {
    let [iterator, has_next, next] = iterator_calls(code, at)?;
    let line = |at| code.line(at);
    let is_header = line(next) <= line(iterator) || line(next) == line(has_next);
    is_header.then_some(has_next + 1)
}

/// The test of `for (x : array)`, which keeps the length and then counts from 0.
pub(super) fn array_test(code: &Code, at: u32) -> Option<u32> {
    let [
        I::Length,
        &I::Store(_, length),
        I::Int(0),
        &I::Store(_, index),
        next,
    ] = code.run(at)
    else {
        return None;
    };
    // ecj tests at the bottom.
    let test = if let &I::Goto(test) = next {
        test
    } else {
        at + 4
    };
    let loads = |at: u32, local: u16| *code.instruction(at) == I::Load(Type::Int, local);
    let keeps_array = |back: u32| {
        at >= back
            && matches!(code.instruction(at - back), I::Store(Type::Reference, _))
            && code.line(at - back) == code.line(at)
    };
    let is_one_line = code.body.lines.get(at as usize) == code.body.lines.get(at as usize + 3);
    (loads(test, index)
        && loads(test + 1, length)
        && (keeps_array(1) || keeps_array(2))
        && is_one_line)
        .then_some(test + 2)
}
