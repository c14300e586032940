//! Reads opcodes, as chapter 6 of the JVM specification lays them out.

use bytes::Buf;

use super::{Comparands, Condition, Dispatch, Instruction, Operator, Shuffle, Type};
use crate::classfile::Damage;

/// The order in which opcodes that differ only in type are numbered.
const TYPES: [Type; 8] = [
    Type::Int,
    Type::Long,
    Type::Float,
    Type::Double,
    Type::Reference,
    Type::Byte,
    Type::Char,
    Type::Short,
];

const OPERATORS: [Operator; 11] = [
    Operator::Add,
    Operator::Subtract,
    Operator::Multiply,
    Operator::Divide,
    Operator::Remainder,
    Operator::ShiftLeft,
    Operator::ShiftRight,
    Operator::ShiftRightUnsigned,
    Operator::And,
    Operator::Or,
    Operator::Xor,
];

/// The element types, by the operand of `newarray`, less 4.
const ARRAY_TYPES: [Type; 8] = [
    Type::Boolean,
    Type::Char,
    Type::Float,
    Type::Double,
    Type::Byte,
    Type::Short,
    Type::Int,
    Type::Long,
];

/// Reads the instruction at `offset` from `input`, which starts there. Its targets are still offsets.
pub(super) fn instruction(input: &mut &[u8], offset: u32) -> Result<Instruction, Damage> {
    use Instruction as I;

    let opcode = input.try_get_u8()?;
    let nth = |first: u8| (opcode - first) as usize;
    let near = |input: &mut &[u8]| -> Result<u32, Damage> {
        Ok(offset.wrapping_add_signed(input.try_get_i16()?.into()))
    };
    let far = |input: &mut &[u8]| -> Result<u32, Damage> {
        Ok(offset.wrapping_add_signed(input.try_get_i32()?))
    };
    Ok(match opcode {
        0 => I::Nop,
        1 => I::Null,
        2..=8 => I::Int(i32::from(opcode) - 3),
        9..=10 => I::Long(nth(9) as i64),
        11..=13 => I::Float(nth(11) as f32),
        14..=15 => I::Double(nth(14) as f64),
        16 => I::Int(input.try_get_i8()?.into()),
        17 => I::Int(input.try_get_i16()?.into()),
        18 => I::Constant(input.try_get_u8()?.into()),
        19..=20 => I::Constant(input.try_get_u16()?),
        21..=25 => I::Load(TYPES[nth(21)], input.try_get_u8()?.into()),
        26..=45 => I::Load(TYPES[nth(26) / 4], nth(26) as u16 % 4),
        46..=53 => I::LoadElement(TYPES[nth(46)]),
        54..=58 => I::Store(TYPES[nth(54)], input.try_get_u8()?.into()),
        59..=78 => I::Store(TYPES[nth(59) / 4], nth(59) as u16 % 4),
        79..=86 => I::StoreElement(TYPES[nth(79)]),
        87..=88 => I::Shuffle(Shuffle::Pop(nth(86) as u16)),
        89..=94 => I::Shuffle(Shuffle::Duplicate {
            top: 1 + nth(89) as u16 / 3,
            under: nth(89) as u16 % 3,
        }),
        95 => I::Shuffle(Shuffle::Swap),
        96..=115 => I::Arithmetic(OPERATORS[nth(96) / 4], TYPES[nth(96) % 4]),
        116..=119 => I::Negate(TYPES[nth(116)]),
        120..=131 => I::Arithmetic(OPERATORS[5 + nth(120) / 2], TYPES[nth(120) % 2]),
        132 => I::Increment(input.try_get_u8()?.into(), input.try_get_i8()?.into()),
        133..=144 => {
            let (from, other) = (nth(133) / 3, nth(133) % 3);
            I::Convert(TYPES[from], TYPES[other + usize::from(other >= from)])
        }
        145..=147 => I::Convert(Type::Int, TYPES[5 + nth(145)]),
        148 => I::Compare(Type::Long, 0),
        149..=152 => I::Compare(TYPES[2 + nth(149) / 2], [-1, 1][nth(149) % 2]),
        153..=158 => I::If(
            Condition::ALL[nth(153)],
            Comparands::IntAndZero,
            near(input)?,
        ),
        159..=164 => I::If(Condition::ALL[nth(159)], Comparands::Ints, near(input)?),
        165..=166 => I::If(
            Condition::ALL[nth(165)],
            Comparands::References,
            near(input)?,
        ),
        167 => I::Goto(near(input)?),
        168 => I::Jsr(near(input)?),
        169 => I::Ret(input.try_get_u8()?.into()),
        170..=171 => {
            let padding = 3 - offset as usize % 4;
            *input = input.get(padding..).ok_or(Damage::Truncated)?;
            let default = far(input)?;
            let cases: Result<_, Damage> = if opcode == 170 {
                let keys = input.try_get_i32()?..=input.try_get_i32()?;
                keys.map(|key| Ok((key, far(input)?))).collect()
            } else {
                let pairs = 0..input.try_get_i32()?;
                pairs
                    .map(|_| Ok((input.try_get_i32()?, far(input)?)))
                    .collect()
            };
            let cases = cases?;
            I::Switch { cases, default }
        }
        172..=176 => I::Return(TYPES[nth(172)]),
        177 => I::Return(Type::Void),
        178 => I::GetStatic(input.try_get_u16()?),
        179 => I::PutStatic(input.try_get_u16()?),
        180 => I::GetField(input.try_get_u16()?),
        181 => I::PutField(input.try_get_u16()?),
        182 => I::Invoke(Dispatch::Virtual, input.try_get_u16()?),
        183 => I::Invoke(Dispatch::Special, input.try_get_u16()?),
        184 => I::Invoke(Dispatch::Static, input.try_get_u16()?),
        185 => I::Invoke(Dispatch::Interface, (input.try_get_u32()? >> 16) as u16),
        186 => I::InvokeDynamic((input.try_get_u32()? >> 16) as u16),
        187 => I::New(input.try_get_u16()?),
        188 => {
            let found = ARRAY_TYPES.get(input.try_get_u8()?.wrapping_sub(4) as usize);
            I::NewPrimitiveArray(*found.ok_or(Damage::Malformed)?)
        }
        189 => I::NewArray(input.try_get_u16()?),
        190 => I::Length,
        191 => I::Throw,
        192 => I::Cast(input.try_get_u16()?),
        193 => I::InstanceOf(input.try_get_u16()?),
        194 => I::MonitorEnter,
        195 => I::MonitorExit,
        196 => wide(input)?,
        197 => I::NewMultiArray(input.try_get_u16()?, input.try_get_u8()?),
        198..=199 => I::If(
            Condition::ALL[nth(198)],
            Comparands::ReferenceAndNull,
            near(input)?,
        ),
        200 => I::Goto(far(input)?),
        201 => I::Jsr(far(input)?),
        _ => return Err(Damage::Malformed),
    })
}

fn wide(input: &mut &[u8]) -> Result<Instruction, Damage> {
    let (opcode, local) = (input.try_get_u8()? as usize, input.try_get_u16()?);
    Ok(match opcode {
        21..=25 => Instruction::Load(TYPES[opcode - 21], local),
        54..=58 => Instruction::Store(TYPES[opcode - 54], local),
        132 => Instruction::Increment(local, input.try_get_i16()?),
        169 => Instruction::Ret(local),
        _ => return Err(Damage::Malformed),
    })
}
