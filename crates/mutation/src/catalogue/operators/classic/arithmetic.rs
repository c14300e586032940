//! Math, inverted negatives and increments.

use jarlab_program::bytecode::{Constant, Instruction as I, Operator as Sign, Type};

use super::{switched, tested};
use crate::Operator;
use crate::catalogue::code::{ClassCode, MethodCode, Operation};
use crate::catalogue::edit::Edit;

pub fn edit(code: &ClassCode, operation: &Operation) -> Option<Edit> {
    let (method, at) = operation.sites[0];
    match operation.instruction {
        I::Arithmetic(sign, of) => math(code, operation, sign, of),
        I::Negate(of) => {
            let edit = switched(code, operation, Operator::Sign, ["-x", "x"], |_| Vec::new());
            // The least integer is its own negative, and a floating-point zero is not.
            Some(tested(edit, [Type::Void, of], move |_, value| {
                calculate(Sign::Subtract, of, 0, value) != Some(value)
                    || matches!(of, Type::Float | Type::Double)
            }))
        }
        I::Increment(local, by) if by != 0 && !counts_loop(code.method(method), at, local) => {
            let words = [by, by.wrapping_neg()].map(|by| match by {
                1 => "++".to_owned(),
                -1 => "--".to_owned(),
                _ if by < 0 => format!("-= {}", by.unsigned_abs()),
                _ => format!("+= {by}"),
            });
            Some(switched(
                code,
                operation,
                Operator::Increment,
                [&words[0], &words[1]],
                |copy| match *copy {
                    I::Increment(local, by) => vec![I::Increment(local, by.wrapping_neg())],
                    _ => vec![copy.clone()],
                },
            ))
        }
        _ => None,
    }
}

fn math(code: &ClassCode, operation: &Operation, sign: Sign, of: Type) -> Option<Edit> {
    // With the right operands for which the two signs always agree.
    let (other, neutral): (Sign, &[i64]) = match sign {
        Sign::Add => (Sign::Subtract, &[0]),
        Sign::Subtract => (Sign::Add, &[0]),
        Sign::Multiply => (Sign::Divide, &[1, -1]),
        Sign::Divide => (Sign::Multiply, &[1, -1]),
        Sign::Remainder => (Sign::Multiply, &[]),
        Sign::ShiftLeft => (Sign::ShiftRight, &[0]),
        Sign::ShiftRight | Sign::ShiftRightUnsigned => (Sign::ShiftLeft, &[0]),
        Sign::And => (Sign::Or, &[]),
        Sign::Or | Sign::Xor => (Sign::And, &[]),
    };
    if right_constant(code, operation).is_some_and(|it| neutral.contains(&it)) {
        return None;
    }
    let words = [sign.sign(), other.sign()];
    let edit = switched(code, operation, Operator::Math, words, |_| {
        vec![I::Arithmetic(other, of)]
    });
    let right = match other {
        Sign::ShiftLeft | Sign::ShiftRight => Type::Int,
        _ => of,
    };
    Some(tested(edit, [of, right], move |left, right| {
        calculate(sign, of, left, right) != calculate(other, of, left, right)
    }))
}

/// A floating-point zero does not count, since adding it changes the sign of another.
fn right_constant(code: &ClassCode, operation: &Operation) -> Option<i64> {
    let (method, at) = operation.sites[0];
    let body = code.method(method);
    let unit = |value: f64| (value.abs() == 1.0).then_some(value as i64);
    match *body.instruction(body.producer(at, 0)?) {
        I::Int(value) => Some(value.into()),
        I::Long(value) => Some(value),
        I::Float(value) => unit(value.into()),
        I::Double(value) => unit(value),
        I::Constant(index) => match *code.class.pool.get(index) {
            Constant::Long(value) => Some(value),
            Constant::Float(value) => unit(value.into()),
            Constant::Double(value) => unit(value),
            _ => None,
        },
        _ => None,
    }
}

/// On bits, as the machine holds them. `None` if it throws.
fn calculate(sign: Sign, of: Type, left: u64, right: u64) -> Option<u64> {
    macro_rules! floating {
        ($float:ty, $bits:ty) => {{
            let (left, right) = (
                <$float>::from_bits(left as $bits),
                <$float>::from_bits(right as $bits),
            );
            let result = match sign {
                Sign::Add => left + right,
                Sign::Subtract => left - right,
                Sign::Multiply => left * right,
                Sign::Divide => left / right,
                _ => left % right,
            };
            // Processors differ in the bits of a NaN.
            u64::from(
                if result.is_nan() {
                    <$float>::NAN
                } else {
                    result
                }
                .to_bits(),
            )
        }};
    }
    macro_rules! integral {
        ($signed:ty, $bits:ty) => {{
            let (left, right) = (left as $signed, right as $signed);
            u64::from(match sign {
                Sign::Divide | Sign::Remainder if right == 0 => return None,
                Sign::Add => left.wrapping_add(right),
                Sign::Subtract => left.wrapping_sub(right),
                Sign::Multiply => left.wrapping_mul(right),
                Sign::Divide => left.wrapping_div(right),
                Sign::Remainder => left.wrapping_rem(right),
                Sign::ShiftLeft => left.wrapping_shl(right as u32),
                Sign::ShiftRight => left.wrapping_shr(right as u32),
                Sign::ShiftRightUnsigned => (left as $bits).wrapping_shr(right as u32) as $signed,
                Sign::And => left & right,
                Sign::Or => left | right,
                Sign::Xor => left ^ right,
            } as $bits)
        }};
    }
    Some(match of {
        Type::Float => floating!(f32, u32),
        Type::Double => floating!(f64, u64),
        Type::Long => integral!(i64, u64),
        _ => integral!(i32, u32),
    })
}

/// Whether it ends the turn of a loop whose test starts with its variable. Turned round, such a counter runs off
/// at once, whatever the tests check.
fn counts_loop(code: &MethodCode, at: u32, local: u16) -> bool {
    let starts_test = |at: u32| *code.instruction(at) == I::Load(Type::Int, local);
    match *code.instruction(at + 1) {
        // In a `while` loop it is the last statement of the body, and so has a later line than the one before.
        I::Goto(top) => {
            let line = |at: u32| code.body.lines[at as usize];
            top < at && starts_test(top) && (line(at) == line(top) || line(at) < line(at - 1))
        }
        // ecj tests at the bottom, and jumps there first.
        _ => {
            let comes_back_to = |body: u32| {
                (at + 1..code.len()).any(
                    |test| matches!(*code.instruction(test), I::If(_, _, target) if target == body),
                )
            };
            starts_test(at + 1)
                && (0..at)
                    .any(|it| *code.instruction(it) == I::Goto(at + 1) && comes_back_to(it + 1))
        }
    }
}
