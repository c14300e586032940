//! What each instruction becomes.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Constant, Dispatch, Instruction, Type};

use super::stack::{Source, Width};
use super::{Checked, Invalid, Translator};
use crate::classes::bytes_of;
use crate::code::{Element, Op, Reg, Site, SiteKind, Unary, WithInt};

const WRONG_CONSTANT: Invalid = Invalid("A constant of the wrong kind");

fn link(kind: SiteKind, constant: u16, value: Reg, operand: Reg) -> Op {
    Op::Link(Site {
        kind,
        constant,
        value,
        operand,
    })
}

impl Translator<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Checked {
        use Instruction as I;
        match *instruction {
            I::Nop => Ok(()),
            I::Null => self.push(Width::Reference, Source::Bits(0)),
            I::Int(value) => self.push(Width::Narrow, Source::Bits(value as u64)),
            I::Long(value) => self.push(Width::Wide, Source::Bits(value as u64)),
            I::Float(value) => self.push(Width::Narrow, Source::Bits(value.to_bits().into())),
            I::Double(value) => self.push(Width::Wide, Source::Bits(value.to_bits())),
            I::Constant(index) => self.constant(index),
            I::Load(value, local) => {
                self.check_local(local, Width::of(value))?;
                self.push(Width::of(value), Source::Register(local))
            }
            I::Store(value, local) => {
                let entry = self.pop(value)?;
                self.prepare_to_write(local, entry.width)?;
                self.copy(entry, local);
                Ok(())
            }
            I::Increment(local, by) => {
                self.prepare_to_write(local, Width::Narrow)?;
                self.emit(Op::AddConst(WithInt {
                    to: local,
                    left: local,
                    right: by.into(),
                }));
                Ok(())
            }
            I::LoadElement(element) => self.load_element(element),
            I::StoreElement(element) => self.store_element(element),
            I::Shuffle(shuffle) => self.shuffle(shuffle),
            I::Arithmetic(operator, operands) => self.arithmetic(operator, operands),
            I::Negate(operand) => self.negate(operand),
            I::Convert(from, to) => self.convert(from, to),
            I::Compare(operands, unordered) => self.compare(operands, unordered),
            I::If(condition, comparands, target) => self.branch(condition, comparands, target),
            I::Goto(target) => self.goto(target),
            I::Jsr(target) => {
                self.push(Width::Reference, Source::Bits(0))?;
                self.goto(target)
            }
            I::Ret(_) => Err(Invalid("A return from no subroutine")),
            I::Switch { ref cases, default } => self.switch(cases, default),
            I::Return(result) => self.leave(result),
            I::GetStatic(index) => self.produce(self.field_type(index)?, |to| {
                link(SiteKind::GetStatic, index, to, 0)
            }),
            I::PutStatic(index) => self.consume(self.field_type(index)?, |it| {
                link(SiteKind::PutStatic, index, it, 0)
            }),
            I::GetField(index) => {
                let object = self.pop_register(Type::Reference)?;
                self.produce(self.field_type(index)?, |to| {
                    link(SiteKind::GetField, index, to, object)
                })
            }
            I::PutField(index) => {
                let value = self.pop_register(self.field_type(index)?)?;
                self.consume(Type::Reference, |object| {
                    link(SiteKind::PutField, index, value, object)
                })
            }
            I::Invoke(dispatch, index) => {
                let descriptor = &self.pool.member(index)?.descriptor;
                self.invoke(
                    SiteKind::Invoke(dispatch),
                    index,
                    descriptor,
                    dispatch != Dispatch::Static,
                )
            }
            I::InvokeDynamic(index) => match self.pool.get(index) {
                Constant::Dynamic { descriptor, .. } => {
                    self.invoke(SiteKind::InvokeDynamic, index, descriptor, false)
                }
                _ => Err(WRONG_CONSTANT),
            },
            I::New(index) => self.produce(Type::Reference, |to| link(SiteKind::New, index, to, 0)),
            I::NewPrimitiveArray(element) => {
                let (length, class) = (
                    self.pop_register(Type::Int)?,
                    self.known.arrays[element as usize],
                );
                self.produce(Type::Reference, |to| Op::NewArray {
                    to,
                    length,
                    class,
                    element_bytes: bytes_of(element),
                })
            }
            I::NewArray(index) => {
                let length = self.pop_register(Type::Int)?;
                self.produce(Type::Reference, |to| {
                    link(SiteKind::NewArray, index, to, length)
                })
            }
            I::NewMultiArray(index, dimensions) => {
                let base = self.pop_arguments(&vec![Type::Int; dimensions.into()])?;
                self.emit(link(SiteKind::NewMultiArray(dimensions), index, base, 0));
                self.push_own(Width::Reference)
            }
            I::Length => {
                let from = self.pop_register(Type::Reference)?;
                self.produce(Type::Int, |to| Op::Length(Unary { to, from }))
            }
            I::Cast(index) => {
                let object = self.pop_register(Type::Reference)?;
                self.emit(link(SiteKind::Cast, index, 0, object));
                self.push(Width::Reference, Source::Register(object))
            }
            I::InstanceOf(index) => {
                let object = self.pop_register(Type::Reference)?;
                self.produce(Type::Int, |to| {
                    link(SiteKind::InstanceOf, index, to, object)
                })
            }
            I::Throw => self.consume(Type::Reference, |exception| Op::Throw { exception }),
            I::MonitorEnter => self.consume(Type::Reference, |object| Op::MonitorEnter { object }),
            I::MonitorExit => self.consume(Type::Reference, |object| Op::MonitorExit { object }),
        }
    }

    fn consume(&mut self, value: Type, op: impl FnOnce(Reg) -> Op) -> Checked {
        let register = self.pop_register(value)?;
        self.emit(op(register));
        Ok(())
    }

    fn field_type(&self, index: u16) -> Checked<Type> {
        Ok(Type::of(&self.pool.member(index)?.descriptor))
    }

    fn constant(&mut self, index: u16) -> Checked {
        let value = match self.pool.get(index) {
            &Constant::Int(value) => return self.instruction(&Instruction::Int(value)),
            &Constant::Long(value) => return self.instruction(&Instruction::Long(value)),
            &Constant::Float(value) => return self.instruction(&Instruction::Float(value)),
            &Constant::Double(value) => return self.instruction(&Instruction::Double(value)),
            Constant::Dynamic { descriptor, .. } => Type::of(descriptor),
            _ => Type::Reference,
        };
        self.produce(value, |to| link(SiteKind::Constant, index, to, 0))
    }

    fn load_element(&mut self, element: Type) -> Checked {
        let op = match element {
            Type::Byte => Op::LoadByte,
            Type::Char => Op::LoadChar,
            Type::Short => Op::LoadShort,
            Type::Long | Type::Double => Op::LoadWide,
            _ => Op::Load,
        };
        let index = self.pop_register(Type::Int)?;
        let array = self.pop_register(Type::Reference)?;
        self.produce(element, |value| {
            op(Element {
                value,
                array,
                index,
            })
        })
    }

    fn store_element(&mut self, element: Type) -> Checked {
        let op = match element {
            Type::Byte => Op::StoreByte,
            Type::Char | Type::Short => Op::StoreShort,
            Type::Long | Type::Double => Op::StoreWide,
            Type::Reference => Op::StoreReference,
            _ => Op::Store,
        };
        let value = self.pop_register(element)?;
        let index = self.pop_register(Type::Int)?;
        self.consume(Type::Reference, |array| {
            op(Element {
                value,
                array,
                index,
            })
        })
    }

    fn invoke(
        &mut self,
        kind: SiteKind,
        index: u16,
        descriptor: &str,
        has_receiver: bool,
    ) -> Checked {
        let descriptor = MethodDescriptor::parse(descriptor)?;
        let receiver = has_receiver.then_some(Type::Reference);
        let types: Vec<Type> = receiver
            .into_iter()
            .chain(descriptor.parameter_types())
            .collect();
        let end = self.top();
        let base = self.pop_arguments(&types)?;
        self.emit(link(kind, index, base, end));
        match Type::of(descriptor.result) {
            Type::Void => Ok(()),
            result => self.push_own(Width::of(result)),
        }
    }

    fn leave(&mut self, result: Type) -> Checked {
        if (result.slots(), Width::of(result)) != (self.result.slots(), Width::of(self.result)) {
            return Err(Invalid("A return of the wrong type"));
        }
        let op = match result.slots() {
            0 => Op::ReturnVoid,
            1 => Op::Return {
                from: self.pop_register(result)?,
            },
            _ => Op::ReturnWide {
                from: self.pop_register(result)?,
            },
        };
        if let Some((object, _)) = self.out.shape.lock {
            self.emit(Op::MonitorExit { object });
        }
        self.emit(op);
        Ok(())
    }
}
