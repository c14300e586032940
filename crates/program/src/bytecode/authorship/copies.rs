//! Joins the instructions that stem from one place in the source.
//!
//! A `finally` block is compiled once into a handler of every exception, and once more at each way out of the
//! code which that handler guards.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Range;

use crate::bytecode::{Code, Instruction, Type};

/// Disjoint sets, each named by its least element.
pub struct Copies(Vec<u32>);

impl Copies {
    pub fn new(count: u32) -> Copies {
        Copies((0..count).collect())
    }

    pub fn first(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize] != at {
            self.0[at as usize] = self.0[self.0[at as usize] as usize];
            at = self.0[at as usize];
        }
        at
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}

pub fn join_finally_blocks(code: &Code, copies: &mut Copies) {
    for (target, ranges) in guarded_ranges(code, |catches| catches.is_none()) {
        let block = finally_block(code, target);
        for exit in exits(code, &ranges).filter(|&exit| exit != target + 1) {
            let copy = || {
                (exit..code.len())
                    .filter(|&at| !is_goto(code, at))
                    .take(block.len())
            };
            if copy()
                .zip(&block)
                .take_while(|&(one, &other)| is_alike(code, one, code, other))
                .count()
                == block.len()
            {
                copy()
                    .zip(&block)
                    .for_each(|(one, &other)| copies.join(one, other));
            }
        }
    }
}

/// What each handler guards, by its first instruction.
pub(super) fn guarded_ranges(
    code: &Code,
    takes: impl Fn(Option<&str>) -> bool,
) -> BTreeMap<u32, Vec<Range<u32>>> {
    let mut ranges: BTreeMap<u32, Vec<_>> = BTreeMap::new();
    for handler in code
        .body
        .handlers
        .iter()
        .filter(|it| takes(it.catches.as_deref()))
    {
        ranges
            .entry(handler.target)
            .or_default()
            .push(handler.start..handler.end);
    }
    ranges
}

/// The instructions to which control passes when it leaves the ranges.
pub(super) fn exits(code: &Code, ranges: &[Range<u32>]) -> impl Iterator<Item = u32> {
    let next = ranges
        .iter()
        .cloned()
        .flatten()
        .flat_map(|at| code.successors(at));
    let outside = next.filter(|at| !ranges.iter().any(|range| range.contains(at)));
    outside.map(|at| code.past_goto(at))
}

/// The instructions around each handler's copy of a block, which keep the exception and throw it again.
pub(super) fn rethrows(code: &Code) -> impl Iterator<Item = u32> {
    let handlers = guarded_ranges(code, |catches| catches.is_none()).into_keys();
    handlers.flat_map(|handler| {
        let rethrow = rethrow_of(code, handler);
        rethrow
            .into_iter()
            .flat_map(move |at| [handler, at, at + 1])
    })
}

fn rethrow_of(code: &Code, handler: u32) -> Option<u32> {
    let Instruction::Store(_, exception) = *code.instruction(handler) else {
        return None;
    };
    let is_rethrow = |&at: &u32| {
        *code.instruction(at) == Instruction::Load(Type::Reference, exception)
            && *code.instruction(at + 1) == Instruction::Throw
    };
    let is_in_scope = |&at: &u32| !matches!(*code.instruction(at), Instruction::Store(_, local) if local == exception);
    (handler + 1..code.len())
        .take_while(is_in_scope)
        .find(is_rethrow)
}

/// The handler's instructions between storing the exception and throwing it again. Each copy has its own gotos.
fn finally_block(code: &Code, handler: u32) -> Vec<u32> {
    if !matches!(code.instruction(handler), Instruction::Store(..)) {
        return Vec::new();
    }
    let rethrow = rethrow_of(code, handler).unwrap_or(0);
    let (mut block, mut furthest) = (Vec::new(), handler + 1);
    for at in handler + 1..code.len() {
        if at > furthest || at == rethrow {
            break;
        }
        let inner_handlers = code
            .body
            .handlers
            .iter()
            .filter(|it| it.start == at && it.start > handler);
        // A block that ends in `break` has no throw to end it, and its last goto leads out of it.
        let next = code
            .successors(at)
            .filter(|_| at < furthest || !is_goto(code, at) || at + 1 < rethrow);
        furthest = next
            .chain(inner_handlers.map(|it| it.target))
            .fold(furthest, u32::max);
        block.extend((!is_goto(code, at)).then_some(at));
    }
    block
}

fn is_goto(code: &Code, at: u32) -> bool {
    matches!(code.instruction(at), Instruction::Goto(_))
}

/// Copies differ in their jumps and their local variables, and may each have their own lambda.
pub fn is_alike(code: &Code, at: u32, other_code: &Code, other_at: u32) -> bool {
    use Instruction as I;

    let makes_lambda = |code: &Code, at| {
        code.member(at)
            .is_some_and(|it| it.name.starts_with("lambda$"))
    };
    let (one, other) = (code.instruction(at), other_code.instruction(other_at));
    match one {
        I::Load(..)
        | I::Store(..)
        | I::Increment(..)
        | I::If(..)
        | I::Goto(_)
        | I::Switch { .. } => discriminant(one) == discriminant(other),
        I::InvokeDynamic(_) => {
            matches!(other, I::InvokeDynamic(_))
                && (code.member(at) == other_code.member(other_at)
                    || makes_lambda(code, at) && makes_lambda(other_code, other_at))
        }
        _ => one == other,
    }
}
