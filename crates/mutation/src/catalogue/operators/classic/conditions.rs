//! The conditional boundary, and the negated conditional.

use jarlab_program::bytecode::{Comparands, Condition, Instruction, Type};

use super::{switched, tested};
use crate::Operator;
use crate::catalogue::code::{ClassCode, Operation};
use crate::catalogue::edit::Edit;

pub fn edits(code: &ClassCode, operation: &Operation) -> Vec<Edit> {
    let Instruction::If(condition, comparands, target) = operation.instruction else {
        return Vec::new();
    };
    // Both ways lead to the same place.
    if target == operation.sites[0].1 + 1 {
        return Vec::new();
    }
    // A class file does not tell `a < b` from `!(a >= b)`, so the words name no sign.
    let edit = |operator, words, change: fn(Condition) -> Condition| {
        switched(code, operation, operator, words, |copy| match *copy {
            Instruction::If(condition, comparands, target) => {
                vec![Instruction::If(change(condition), comparands, target)]
            }
            _ => vec![copy.clone()],
        })
    };
    let mut edits = Vec::new();
    if condition.shifted() != condition {
        let left = match comparands {
            Comparands::Ints => Type::Int,
            _ => Type::Void,
        };
        let boundary = edit(
            Operator::Boundary,
            ["comparison", "other boundary"],
            Condition::shifted,
        );
        edits.push(tested(boundary, [left, Type::Int], |left, right| {
            left == right
        }));
    }
    edits.push(edit(
        Operator::Negation,
        ["condition", "negated"],
        Condition::negated,
    ));
    edits
}
