//! Writes instructions: the inverse of `decode`.

use std::ops::Range;

use bytes::BufMut;

use super::descriptor::MethodDescriptor;
use super::{Comparands, Constant, Dispatch, Instruction, Pool, Type, decode};
use crate::classfile::Damage;

const TABLE_SWITCH: u8 = 170;
const WIDE: u8 = 196;

/// The operand of a jump, which is written once its target has a place.
pub(super) struct Jump {
    /// The index of an instruction.
    pub target: u32,
    /// The offset of the jump's opcode.
    from: usize,
    operand: Range<usize>,
}

impl Jump {
    fn open(target: u32, from: usize, bytes: usize, code: &mut Vec<u8>) -> Jump {
        code.put_bytes(0, bytes);
        Jump {
            target,
            from,
            operand: code.len() - bytes..code.len(),
        }
    }

    pub fn aim(self, offset: u32, code: &mut [u8]) -> Result<(), Damage> {
        let distance = offset as i32 - self.from as i32;
        if self.operand.len() == 2 && i16::try_from(distance).is_err() {
            return Err(Damage::Malformed);
        }
        let unused = 4 - self.operand.len();
        code[self.operand].copy_from_slice(&distance.to_be_bytes()[unused..]);
        Ok(())
    }
}

/// Fails for a jump other than an `If`, and for a number that only the pool can hold.
pub(super) fn instruction(
    instruction: &Instruction,
    pool: &Pool,
    code: &mut Vec<u8>,
    jumps: &mut Vec<Jump>,
) -> Result<(), Damage> {
    if let &Instruction::If(condition, comparands, target) = instruction {
        let first = match comparands {
            Comparands::IntAndZero => 153,
            Comparands::Ints => 159,
            Comparands::References => 165,
            Comparands::ReferenceAndNull => 198,
        };
        code.push(first + condition as u8);
        jumps.push(Jump::open(target, code.len() - 1, 2, code));
    } else if let Some(opcode) = without_operands(instruction) {
        code.push(opcode);
    } else {
        with_operands(instruction, pool, code).ok_or(Damage::Malformed)?;
    }
    Ok(())
}

/// Writes an instruction in the form that it had as `bytes`.
pub(super) fn moved(
    instruction: &Instruction,
    bytes: &[u8],
    code: &mut Vec<u8>,
    jumps: &mut Vec<Jump>,
) {
    let from = code.len();
    let Some(first_target) = instruction.targets().next() else {
        return code.put_slice(bytes);
    };
    code.push(bytes[0]);
    let Instruction::Switch { cases, .. } = instruction else {
        return jumps.push(Jump::open(first_target, from, bytes.len() - 1, code));
    };
    code.resize(code.len().next_multiple_of(4), 0);
    jumps.push(Jump::open(first_target, from, 4, code));
    let is_table = bytes[0] == TABLE_SWITCH;
    match cases.first().zip(cases.last()).filter(|_| is_table) {
        Some((low, high)) => [low.0, high.0].into_iter().for_each(|it| code.put_i32(it)),
        None => code.put_u32(cases.len() as u32),
    }
    for &(key, target) in cases {
        if !is_table {
            code.put_i32(key);
        }
        jumps.push(Jump::open(target, from, 4, code));
    }
}

fn without_operands(instruction: &Instruction) -> Option<u8> {
    (0..=u8::MAX)
        .find(|&opcode| decode::instruction(&mut &[opcode][..], 0).as_ref() == Ok(instruction))
}

fn with_operands(instruction: &Instruction, pool: &Pool, code: &mut Vec<u8>) -> Option<()> {
    use Instruction as I;

    let nth = |of: Type| {
        let types = [
            Type::Int,
            Type::Long,
            Type::Float,
            Type::Double,
            Type::Reference,
        ];
        types.iter().position(|&it| it == of).unwrap_or(0) as u8
    };
    let (opcodes, operand): (&[u8], u16) = match *instruction {
        I::Int(value) => (&[17], i16::try_from(value).ok()? as u16),
        I::Constant(index) => match pool.get(index) {
            Constant::Long(_) | Constant::Double(_) => (&[20], index),
            _ => (&[19], index),
        },
        I::Load(of, local) => (&[WIDE, 21 + nth(of)], local),
        I::Store(of, local) => (&[WIDE, 54 + nth(of)], local),
        I::Increment(local, _) => (&[WIDE, 132], local),
        I::GetStatic(index) => (&[178], index),
        I::PutStatic(index) => (&[179], index),
        I::GetField(index) => (&[180], index),
        I::PutField(index) => (&[181], index),
        I::Invoke(Dispatch::Virtual, index) => (&[182], index),
        I::Invoke(Dispatch::Special, index) => (&[183], index),
        I::Invoke(Dispatch::Static, index) => (&[184], index),
        I::Invoke(Dispatch::Interface, index) => (&[185], index),
        I::InvokeDynamic(index) => (&[186], index),
        I::New(index) => (&[187], index),
        I::NewPrimitiveArray(_) | I::NewMultiArray(..) => return new_array(instruction, code),
        I::NewArray(index) => (&[189], index),
        I::Cast(index) => (&[192], index),
        I::InstanceOf(index) => (&[193], index),
        _ => return None,
    };
    code.put_slice(opcodes);
    code.put_u16(operand);
    match *instruction {
        I::Invoke(Dispatch::Interface, index) => {
            let descriptor = MethodDescriptor::parse(&pool.member(index).ok()?.descriptor).ok()?;
            code.put_slice(&[u8::try_from(descriptor.slots() + 1).ok()?, 0]);
        }
        I::InvokeDynamic(_) => code.put_u16(0),
        I::Increment(_, by) => code.put_i16(by),
        _ => {}
    }
    Some(())
}

fn new_array(instruction: &Instruction, code: &mut Vec<u8>) -> Option<()> {
    if let &Instruction::NewMultiArray(index, lengths) = instruction {
        code.push(197);
        code.put_u16(index);
        code.push(lengths);
        return Some(());
    }
    let mut forms = (4..12).map(|element| [188, element]);
    let form = forms.find(|it| decode::instruction(&mut &it[..], 0).as_ref() == Ok(instruction));
    code.put_slice(&form?);
    Some(())
}
