//! The instructions of a method that name something in the constant pool.

use noak::reader::attributes::{self, RawInstruction};

use super::attributes::rows;
use super::{Attributes, ClassFile, Damage};

pub struct Code<'a>(pub(super) attributes::Code<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Read,
    Write,
    Call,
    New,
    NewArray,
    Cast,
    InstanceOf,
    /// `ldc`, or `invokedynamic`.
    Constant,
    Catch,
}

impl<'a> Code<'a> {
    pub fn attributes(&self) -> Attributes<'a> {
        Attributes(self.0.attributes())
    }

    /// Gives each operation with its offset in the code and its pool index. Handlers come last.
    pub fn for_each_operation(
        &self,
        mut visit: impl FnMut(u32, Operation, u16) -> Result<(), Damage>,
    ) -> Result<(), Damage> {
        use RawInstruction as Raw;

        for instruction in self.0.raw_instructions() {
            let (offset, instruction) = instruction?;
            let (operation, index) = match instruction {
                Raw::GetField { index } | Raw::GetStatic { index } => {
                    (Operation::Read, index.as_u16())
                }
                Raw::PutField { index } | Raw::PutStatic { index } => {
                    (Operation::Write, index.as_u16())
                }
                Raw::InvokeVirtual { index } => (Operation::Call, index.as_u16()),
                Raw::InvokeInterface { index, .. } => (Operation::Call, index.as_u16()),
                Raw::InvokeSpecial { index } | Raw::InvokeStatic { index } => {
                    (Operation::Call, index.as_u16())
                }
                Raw::New { index } => (Operation::New, index.as_u16()),
                Raw::ANewArray { index } | Raw::MultiANewArray { index, .. } => {
                    (Operation::NewArray, index.as_u16())
                }
                Raw::CheckCast { index } => (Operation::Cast, index.as_u16()),
                Raw::InstanceOf { index } => (Operation::InstanceOf, index.as_u16()),
                Raw::LdC { index } | Raw::LdCW { index } => (Operation::Constant, index.as_u16()),
                Raw::InvokeDynamic { index } => (Operation::Constant, index.as_u16()),
                _ => continue,
            };
            visit(offset.as_u32(), operation, index)?;
        }
        for handler in self.0.exception_handlers() {
            if let Some(class) = handler.catch_type() {
                visit(handler.handler().as_u32(), Operation::Catch, class.as_u16())?;
            }
        }
        Ok(())
    }
}

impl<'a> ClassFile<'a> {
    /// The source line of an offset in the code, unless the class was compiled without lines.
    pub fn line(&self, code: &Code<'a>, offset: u32) -> Option<u32> {
        // `noak` misreads this table, and a method may have several.
        let tables = code.0.attributes().into_iter().flatten();
        let tables = tables.filter(|it| self.utf8(it.name().as_u16()) == Ok(b"LineNumberTable"));
        let entries = tables.flat_map(|table| rows(table.content()));
        let earlier = entries.filter(|&[start, _]| u32::from(start) <= offset);
        earlier
            .max_by_key(|&[start, _]| start)
            .map(|[_, line]| line.into())
    }
}
