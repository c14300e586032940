//! Writes instructions that run straight through: the inverse of `decode`, without jumps.

use bytes::BufMut;

use super::descriptor::MethodDescriptor;
use super::{Constant, Dispatch, Instruction, Pool, Type, decode};

const WIDE: u8 = 196;

/// `None` for a jump, and for a number that only the pool can hold.
pub(super) fn instructions(instructions: &[Instruction], pool: &Pool) -> Option<Vec<u8>> {
    let mut code = Vec::new();
    for instruction in instructions {
        match without_operands(instruction) {
            Some(opcode) => code.push(opcode),
            None => with_operands(instruction, pool, &mut code)?,
        }
    }
    Some(code)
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
        _ => {}
    }
    Some(())
}
