//! Moves, constants, arithmetic and conversions. WebAssembly masks shifts and saturates as Java does.

use wasm_encoder::{BlockType, InstructionSink, ValType};

use super::Emitter;
use super::Kind::{self, Double, Float, Int, Long};
use crate::code::{Binary, Op, Unary, WithInt};
use crate::compiler::Reason;
use crate::compiler::module::Signature;

pub(super) type Operation =
    for<'a, 'b> fn(&'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b>;

impl Emitter<'_> {
    /// Emits an arithmetic op. Returns false for any other.
    pub(super) fn arithmetic(&mut self, op: Op) -> bool {
        match op {
            Op::Move(op) => self.copy(op),
            Op::MoveTwo(first, second) => {
                self.copy(first);
                self.copy(second);
            }
            Op::MoveWide(op) => self.unary(op, Long, Long, |it| it),
            Op::Const { to, bits } => {
                self.code().i32_const(bits as i32);
                self.set(to, Int);
            }
            Op::ConstWide { to, bits } => {
                self.code().i64_const(bits as i64);
                self.set(to, Long);
            }

            Op::AddInt(op) => self.binary(op, Int, |it| it.i32_add()),
            Op::SubtractInt(op) => self.binary(op, Int, |it| it.i32_sub()),
            Op::MultiplyInt(op) => self.binary(op, Int, |it| it.i32_mul()),
            Op::DivideInt(op) => self.divide(op, Int),
            Op::RemainderInt(op) => {
                self.check_divisor(op, Int);
                self.binary(op, Int, |it| it.i32_rem_s());
            }
            Op::ShiftLeftInt(op) => self.binary(op, Int, |it| it.i32_shl()),
            Op::ShiftRightInt(op) => self.binary(op, Int, |it| it.i32_shr_s()),
            Op::ShiftUnsignedInt(op) => self.binary(op, Int, |it| it.i32_shr_u()),
            Op::AndInt(op) => self.binary(op, Int, |it| it.i32_and()),
            Op::OrInt(op) => self.binary(op, Int, |it| it.i32_or()),
            Op::XorInt(op) => self.binary(op, Int, |it| it.i32_xor()),
            Op::AddConst(op) => self.with_constant(op, |it| it.i32_add()),
            Op::MultiplyConst(op) => self.with_constant(op, |it| it.i32_mul()),
            Op::ShiftLeftConst(op) => self.with_constant(op, |it| it.i32_shl()),
            Op::ShiftRightConst(op) => self.with_constant(op, |it| it.i32_shr_s()),
            Op::ShiftUnsignedConst(op) => self.with_constant(op, |it| it.i32_shr_u()),
            Op::AndConst(op) => self.with_constant(op, |it| it.i32_and()),
            Op::OrConst(op) => self.with_constant(op, |it| it.i32_or()),
            Op::XorConst(op) => self.with_constant(op, |it| it.i32_xor()),
            Op::AddLong(op) => self.binary(op, Long, |it| it.i64_add()),
            Op::SubtractLong(op) => self.binary(op, Long, |it| it.i64_sub()),
            Op::MultiplyLong(op) => self.binary(op, Long, |it| it.i64_mul()),
            Op::DivideLong(op) => self.divide(op, Long),
            Op::RemainderLong(op) => {
                self.check_divisor(op, Long);
                self.binary(op, Long, |it| it.i64_rem_s());
            }
            Op::ShiftLeftLong(op) => self.shift_long(op, |it| it.i64_shl()),
            Op::ShiftRightLong(op) => self.shift_long(op, |it| it.i64_shr_s()),
            Op::ShiftUnsignedLong(op) => self.shift_long(op, |it| it.i64_shr_u()),
            Op::AndLong(op) => self.binary(op, Long, |it| it.i64_and()),
            Op::OrLong(op) => self.binary(op, Long, |it| it.i64_or()),
            Op::XorLong(op) => self.binary(op, Long, |it| it.i64_xor()),
            Op::AddFloat(op) => self.binary(op, Float, |it| it.f32_add()),
            Op::SubtractFloat(op) => self.binary(op, Float, |it| it.f32_sub()),
            Op::MultiplyFloat(op) => self.binary(op, Float, |it| it.f32_mul()),
            Op::DivideFloat(op) => self.binary(op, Float, |it| it.f32_div()),
            // A remainder is exact, so it is the same in the wider type.
            Op::RemainderFloat(op) => {
                for operand in [op.left, op.right] {
                    self.get(operand, Float);
                    self.code().f64_promote_f32();
                }
                self.remainder();
                self.code().f32_demote_f64();
                self.set(op.to, Float);
            }
            Op::AddDouble(op) => self.binary(op, Double, |it| it.f64_add()),
            Op::SubtractDouble(op) => self.binary(op, Double, |it| it.f64_sub()),
            Op::MultiplyDouble(op) => self.binary(op, Double, |it| it.f64_mul()),
            Op::DivideDouble(op) => self.binary(op, Double, |it| it.f64_div()),
            Op::RemainderDouble(op) => {
                self.combine(op, Double, |it| it);
                self.remainder();
                self.set(op.to, Double);
            }
            Op::NegateInt(op) => self.unary(op, Int, Int, |it| it.i32_const(-1).i32_mul()),
            Op::NegateLong(op) => self.unary(op, Long, Long, |it| it.i64_const(-1).i64_mul()),
            Op::NegateFloat(op) => self.unary(op, Float, Float, |it| it.f32_neg()),
            Op::NegateDouble(op) => self.unary(op, Double, Double, |it| it.f64_neg()),

            Op::IntToLong(op) => self.unary(op, Int, Long, |it| it.i64_extend_i32_s()),
            Op::IntToFloat(op) => self.unary(op, Int, Float, |it| it.f32_convert_i32_s()),
            Op::IntToDouble(op) => self.unary(op, Int, Double, |it| it.f64_convert_i32_s()),
            Op::IntToByte(op) => self.unary(op, Int, Int, |it| it.i32_extend8_s()),
            Op::IntToChar(op) => self.unary(op, Int, Int, |it| it.i32_const(0xFFFF).i32_and()),
            Op::IntToShort(op) => self.unary(op, Int, Int, |it| it.i32_extend16_s()),
            Op::LongToInt(op) => self.unary(op, Long, Int, |it| it.i32_wrap_i64()),
            Op::LongToFloat(op) => self.unary(op, Long, Float, |it| it.f32_convert_i64_s()),
            Op::LongToDouble(op) => self.unary(op, Long, Double, |it| it.f64_convert_i64_s()),
            Op::FloatToInt(op) => self.unary(op, Float, Int, |it| it.i32_trunc_sat_f32_s()),
            Op::FloatToLong(op) => self.unary(op, Float, Long, |it| it.i64_trunc_sat_f32_s()),
            Op::FloatToDouble(op) => self.unary(op, Float, Double, |it| it.f64_promote_f32()),
            Op::DoubleToInt(op) => self.unary(op, Double, Int, |it| it.i32_trunc_sat_f64_s()),
            Op::DoubleToLong(op) => self.unary(op, Double, Long, |it| it.i64_trunc_sat_f64_s()),
            Op::DoubleToFloat(op) => self.unary(op, Double, Float, |it| it.f32_demote_f64()),

            // Every comparison with NaN is false, and so its negation is true.
            Op::CompareLong(op) => self.compare(op, Long, |it| it.i64_gt_s(), |it| it.i64_lt_s()),
            Op::CompareFloat(op, 1) => {
                self.compare(op, Float, |it| it.f32_le().i32_eqz(), |it| it.f32_lt())
            }
            Op::CompareFloat(op, _) => {
                self.compare(op, Float, |it| it.f32_gt(), |it| it.f32_ge().i32_eqz())
            }
            Op::CompareDouble(op, 1) => {
                self.compare(op, Double, |it| it.f64_le().i32_eqz(), |it| it.f64_lt())
            }
            Op::CompareDouble(op, _) => {
                self.compare(op, Double, |it| it.f64_gt(), |it| it.f64_ge().i32_eqz())
            }
            _ => return false,
        }
        true
    }

    pub(super) fn copy(&mut self, op: Unary) {
        self.get_int(op.from);
        let (to, base) = (self.local_of(op.to, Int), self.current.base);
        self.code().local_set(to);
        let fresh = self.bytes.len() as u32;
        self.facts().copy(base + op.from, base + op.to, fresh);
    }

    pub(super) fn unary(&mut self, op: Unary, from: Kind, to: Kind, operation: Operation) {
        self.get(op.from, from);
        operation(&mut self.code());
        self.set(op.to, to);
    }

    fn combine(&mut self, op: Binary, kind: Kind, operation: Operation) {
        self.get(op.left, kind);
        self.get(op.right, kind);
        operation(&mut self.code());
    }

    pub(super) fn binary(&mut self, op: Binary, kind: Kind, operation: Operation) {
        self.combine(op, kind, operation);
        self.set(op.to, kind);
    }

    /// Takes two doubles from the stack.
    fn remainder(&mut self) {
        let slot = self.compiler.host.callbacks.remainder;
        let mut code = self.code();
        code.i32_const(slot as i32);
        code.call_indirect(0, Signature::Remainder as u32);
    }

    fn with_constant(&mut self, op: WithInt, operation: Operation) {
        self.get_int(op.left);
        operation(self.code().i32_const(op.right));
        self.set(op.to, Int);
    }

    pub(super) fn shift_long(&mut self, op: Binary, operation: Operation) {
        self.get(op.left, Long);
        self.get_int(op.right);
        operation(self.code().i64_extend_i32_u());
        self.set(op.to, Long);
    }

    fn compare(&mut self, op: Binary, kind: Kind, above: Operation, below: Operation) {
        self.combine(op, kind, above);
        self.combine(op, kind, below);
        self.code().i32_sub();
        self.set(op.to, Int);
    }

    fn check_divisor(&mut self, op: Binary, kind: Kind) {
        self.get(op.right, kind);
        match kind {
            Int => self.code().i32_eqz(),
            _ => self.code().i64_eqz(),
        };
        self.exit_if(Reason::Ordinary);
    }

    /// WebAssembly traps where the least number is divided by -1, and Java wraps.
    fn divide(&mut self, op: Binary, kind: Kind) {
        let (value, [is_minus_one, multiply, divide]): (_, [Operation; 3]) = match kind {
            Int => (
                ValType::I32,
                [
                    |it| it.i32_const(-1).i32_eq(),
                    |it| it.i32_mul(),
                    |it| it.i32_div_s(),
                ],
            ),
            _ => (
                ValType::I64,
                [
                    |it| it.i64_const(-1).i64_eq(),
                    |it| it.i64_mul(),
                    |it| it.i64_div_s(),
                ],
            ),
        };
        self.check_divisor(op, kind);
        self.get(op.right, kind);
        is_minus_one(&mut self.code());
        self.open_if(BlockType::Result(value));
        self.combine(op, kind, multiply);
        self.code().else_();
        self.combine(op, kind, divide);
        self.close();
        self.set(op.to, kind);
    }
}
