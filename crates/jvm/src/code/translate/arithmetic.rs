//! Chooses the ops for arithmetic and conversions.

use jarlab_program::bytecode::{Operator, Type};

use super::stack::Source;
use super::{Checked, Invalid, Translator};
use crate::code::{Binary, Op, Unary, WithInt};

const NO_SUCH_OPERATION: Invalid = Invalid("An operation that its type lacks");

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, operator: Operator, operands: Type) -> Checked {
        let is_shift = matches!(
            operator,
            Operator::ShiftLeft | Operator::ShiftRight | Operator::ShiftRightUnsigned
        );
        let right = self.pop(if is_shift { Type::Int } else { operands })?;
        let left = self.pop_register(operands)?;
        if let (Type::Int, Source::Bits(bits)) = (operands, right.source)
            && let Some((op, right)) = with_constant(operator, bits as i32)
        {
            return self.produce(operands, |to| op(WithInt { to, left, right }));
        }
        let (op, right) = (
            binary(operator, operands).ok_or(NO_SUCH_OPERATION)?,
            self.register_of(right),
        );
        self.produce(operands, |to| op(Binary { to, left, right }))
    }

    pub(super) fn negate(&mut self, operand: Type) -> Checked {
        let op = match operand {
            Type::Long => Op::NegateLong,
            Type::Float => Op::NegateFloat,
            Type::Double => Op::NegateDouble,
            _ => Op::NegateInt,
        };
        let from = self.pop_register(operand)?;
        self.produce(operand, |to| op(Unary { to, from }))
    }

    pub(super) fn convert(&mut self, source: Type, target: Type) -> Checked {
        use Type::*;
        let op = match (source, target) {
            (Int, Long) => Op::IntToLong,
            (Int, Float) => Op::IntToFloat,
            (Int, Double) => Op::IntToDouble,
            (Int, Byte) => Op::IntToByte,
            (Int, Char) => Op::IntToChar,
            (Int, Short) => Op::IntToShort,
            (Long, Int) => Op::LongToInt,
            (Long, Float) => Op::LongToFloat,
            (Long, Double) => Op::LongToDouble,
            (Float, Int) => Op::FloatToInt,
            (Float, Long) => Op::FloatToLong,
            (Float, Double) => Op::FloatToDouble,
            (Double, Int) => Op::DoubleToInt,
            (Double, Long) => Op::DoubleToLong,
            (Double, Float) => Op::DoubleToFloat,
            _ => return Err(NO_SUCH_OPERATION),
        };
        let from = self.pop_register(source)?;
        self.produce(target, |to| op(Unary { to, from }))
    }

    pub(super) fn compare(&mut self, operands: Type, unordered: i8) -> Checked {
        let right = self.pop_register(operands)?;
        let left = self.pop_register(operands)?;
        if operands == Type::Long && self.branch_on_longs(left, right)? {
            return Ok(());
        }
        self.produce(Type::Int, |to| match operands {
            Type::Float => Op::CompareFloat(Binary { to, left, right }, unordered),
            Type::Double => Op::CompareDouble(Binary { to, left, right }, unordered),
            _ => Op::CompareLong(Binary { to, left, right }),
        })
    }
}

type ConstantOp = fn(WithInt) -> Op;

fn with_constant(operator: Operator, constant: i32) -> Option<(ConstantOp, i32)> {
    Some(match operator {
        Operator::Add => (Op::AddConst, constant),
        Operator::Subtract => (Op::AddConst, constant.wrapping_neg()),
        Operator::Multiply => (Op::MultiplyConst, constant),
        Operator::ShiftLeft => (Op::ShiftLeftConst, constant),
        Operator::ShiftRight => (Op::ShiftRightConst, constant),
        Operator::ShiftRightUnsigned => (Op::ShiftUnsignedConst, constant),
        Operator::And => (Op::AndConst, constant),
        Operator::Or => (Op::OrConst, constant),
        Operator::Xor => (Op::XorConst, constant),
        Operator::Divide | Operator::Remainder => return None,
    })
}

fn binary(operator: Operator, operands: Type) -> Option<fn(Binary) -> Op> {
    use Op::*;
    // In the order of `Operator`.
    let ops: &[fn(Binary) -> Op] = match operands {
        Type::Int => &[
            AddInt,
            SubtractInt,
            MultiplyInt,
            DivideInt,
            RemainderInt,
            ShiftLeftInt,
            ShiftRightInt,
            ShiftUnsignedInt,
            AndInt,
            OrInt,
            XorInt,
        ],
        Type::Long => &[
            AddLong,
            SubtractLong,
            MultiplyLong,
            DivideLong,
            RemainderLong,
            ShiftLeftLong,
            ShiftRightLong,
            ShiftUnsignedLong,
            AndLong,
            OrLong,
            XorLong,
        ],
        Type::Float => &[
            AddFloat,
            SubtractFloat,
            MultiplyFloat,
            DivideFloat,
            RemainderFloat,
        ],
        Type::Double => &[
            AddDouble,
            SubtractDouble,
            MultiplyDouble,
            DivideDouble,
            RemainderDouble,
        ],
        _ => &[],
    };
    ops.get(operator as usize).copied()
}
