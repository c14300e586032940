//! Runs instructions on symbolic values. All that could be noticed from outside goes into a trace, in its order.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{
    Comparands, Constant, Dispatch, Instruction as I, MemberReference, Name, Operator, Shuffle,
    Type, flags,
};

use super::callees::{Callee, Callees, joins_strings};
use super::facts::{Comparison, Facts, Orders};
use super::terms::{Head, Term, Terms};
use crate::catalogue::classes::Class;

/// A `long` or a `double` is in both of its slots.
#[derive(Clone)]
pub struct Frame {
    pub stack: Vec<Term>,
    pub locals: Vec<Term>,
}

#[derive(Clone)]
pub struct World {
    pub trace: Term,
    /// The latest step that could have written to the heap.
    pub heap: Term,
    /// The checks that have passed and the classes that are initialised. Neither does anything a second time.
    pub settled: Vec<Term>,
}

/// Where control goes after an instruction.
pub enum Next {
    Onward,
    Jump(u32),
    Branch(Comparison, u32),
    Exit,
}

/// A class's pool, followed by the constants that a mutant adds.
#[derive(Clone, Copy)]
pub struct Constants<'a>(pub &'a Class, pub &'a [Constant]);

impl<'a> Constants<'a> {
    fn get(self, index: u16) -> &'a Constant {
        let added = usize::from(index).checked_sub(self.0.pool.count());
        added
            .and_then(|it| self.1.get(it))
            .unwrap_or(self.0.pool.get(index))
    }

    fn class(self, index: u16) -> Option<Name> {
        match self.get(index) {
            Constant::Class(name) => Some(name.clone()),
            _ => None,
        }
    }

    fn member(self, index: u16) -> Option<&'a MemberReference> {
        match self.get(index) {
            Constant::Member(member) => Some(member),
            _ => None,
        }
    }
}

pub struct Execution<'a> {
    pub terms: &'a mut Terms,
    pub facts: &'a Facts,
    pub callees: &'a Callees<'a>,
    pub world: &'a mut World,
    /// The instruction of the mutated method that is running.
    pub at: u32,
    /// What a step that throws would find.
    pub guard: Term,
    /// The methods that the mutant changes, and those that are being looked into. A call of one stays a call.
    pub closed: &'a mut Vec<(Name, usize)>,
    /// How many more instructions may run.
    pub fuel: &'a mut u32,
}

impl Frame {
    fn push(&mut self, of: Type, term: Term) {
        self.stack.extend((0..of.slots()).map(|_| term));
    }

    fn take(&mut self, slots: usize) -> Option<Vec<Term>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(slots)?))
    }

    fn store(&mut self, of: Type, local: u16, term: Term) -> Option<()> {
        let slots = usize::from(local)..usize::from(local) + usize::from(of.slots());
        self.locals.get_mut(slots)?.fill(term);
        Some(())
    }
}

impl Execution<'_> {
    /// `None` if the instruction is beyond the prover, or if the fuel is used up.
    pub fn run(
        &mut self,
        instruction: &I,
        constants: Constants,
        frame: &mut Frame,
    ) -> Option<Next> {
        *self.fuel = self.fuel.checked_sub(1)?;
        let (of, value) = match *instruction {
            I::Goto(target) => return Some(Next::Jump(target)),
            I::If(condition, comparands, target) => {
                let [left, right] = self.comparands(comparands, frame)?;
                let holds_for = Orders::of(condition);
                return Some(Next::Branch(
                    Comparison {
                        left,
                        right,
                        holds_for,
                    },
                    target,
                ));
            }
            I::Return(of) => {
                let result = frame.take(of.slots().into())?;
                self.step(Head::Return, &result);
                return Some(Next::Exit);
            }
            I::Throw => {
                self.step(Head::Throw, &frame.take(1)?);
                return Some(Next::Exit);
            }
            _ => self.evaluate(instruction, constants, frame)?,
        };
        frame.push(of, value);
        Some(Next::Onward)
    }

    /// What the instruction pushes, which may be of the type `void`.
    fn evaluate(
        &mut self,
        instruction: &I,
        constants: Constants,
        frame: &mut Frame,
    ) -> Option<(Type, Term)> {
        let nothing = (Type::Void, self.guard);
        Some(match *instruction {
            I::Nop => nothing,
            I::Null => (Type::Reference, self.terms.of(Head::Null, &[])),
            I::Int(value) => self.integer(Type::Int, value.into()),
            I::Long(value) => self.integer(Type::Long, value),
            I::Float(value) => self.real(Type::Float, value.into())?,
            I::Double(value) => self.real(Type::Double, value)?,
            I::Constant(index) => self.constant(index, constants)?,
            I::Load(of, local) => (of, *frame.locals.get(usize::from(local))?),
            I::Store(of, local) => {
                let value = self.pop(frame, of)?;
                frame.store(of, local, value).map(|()| nothing)?
            }
            I::Increment(local, by) => {
                let old = self.facts.resolve(*frame.locals.get(usize::from(local))?);
                let by = self.terms.integer(Type::Int, by.into());
                let new = self.terms.arithmetic(Operator::Add, Type::Int, old, by);
                frame.store(Type::Int, local, new).map(|()| nothing)?
            }
            I::Shuffle(shuffle) => shuffled(frame, shuffle).map(|()| nothing)?,
            I::Arithmetic(operator, of) => (of, self.arithmetic(operator, of, frame)?),
            I::Negate(of) => {
                let value = self.pop(frame, of)?;
                (of, self.terms.negated(of, value))
            }
            I::Convert(from, to) => {
                let value = self.pop(frame, from)?;
                match (self.terms.value(value), to) {
                    (Some(value), Type::Int | Type::Long) => self.integer(to, value),
                    _ => (to, self.terms.of(Head::Convert(from, to), &[value])),
                }
            }
            I::Compare(of, for_nan) => {
                let (right, left) = (self.pop(frame, of)?, self.pop(frame, of)?);
                (
                    Type::Int,
                    self.terms.of(Head::Compare(of, for_nan), &[left, right]),
                )
            }
            I::InstanceOf(index) => {
                let object = self.pop(frame, Type::Reference)?;
                self.check(Head::Resolve(constants.class(index)?), &[object]);
                (
                    Type::Int,
                    self.terms
                        .of(Head::InstanceOf(constants.class(index)?), &[object]),
                )
            }
            I::Cast(index) => {
                let object = self.pop(frame, Type::Reference)?;
                self.check(Head::Cast(constants.class(index)?), &[object]);
                (Type::Reference, object)
            }
            I::Length => {
                let array = self.pop_object(frame)?;
                (Type::Int, self.terms.of(Head::Length, &[array]))
            }
            I::LoadElement(of) => {
                let (index, array) = (self.pop(frame, Type::Int)?, self.pop_object(frame)?);
                self.check(Head::InBounds, &[array, index]);
                (
                    of,
                    self.terms
                        .of(Head::Element, &[self.world.heap, array, index]),
                )
            }
            I::StoreElement(of) => (
                Type::Void,
                self.step(
                    Head::WriteElement,
                    &frame.take(2 + usize::from(of.slots()))?,
                ),
            ),
            I::GetField(index) | I::GetStatic(index) => self.read(
                constants.member(index)?,
                matches!(instruction, I::GetStatic(_)),
                frame,
            )?,
            I::PutField(index) | I::PutStatic(index) => {
                let field = constants.member(index)?;
                let slots = Type::of(&field.descriptor).slots()
                    + u16::from(matches!(instruction, I::PutField(_)));
                (
                    Type::Void,
                    self.step(Head::Write(field.clone()), &frame.take(slots.into())?),
                )
            }
            I::Invoke(dispatch, index) => {
                self.call(dispatch, constants.member(index)?, constants.0, frame)?
            }
            I::InvokeDynamic(index) => {
                let Constant::Dynamic { descriptor, .. } = constants.0.pool.get(index) else {
                    return None;
                };
                let descriptor = MethodDescriptor::parse(descriptor).ok()?;
                let at = (!joins_strings(constants.0, index)).then_some(self.at);
                let site = Head::Dynamic(constants.0.name.clone(), index, at);
                (
                    Type::of(descriptor.result),
                    self.step(site, &frame.take(descriptor.slots())?),
                )
            }
            I::New(index) => {
                let class = constants.class(index)?;
                self.initialise(&class);
                self.allocate(Head::New(class), &[])
            }
            I::NewArray(index) => {
                self.allocate(Head::NewArray(constants.class(index)?), &frame.take(1)?)
            }
            // No class has a dot in its name.
            I::NewPrimitiveArray(of) => self.allocate(
                Head::NewArray(format!(".{}", of.keyword()).into()),
                &frame.take(1)?,
            ),
            I::MonitorEnter => (Type::Void, self.step(Head::Lock, &frame.take(1)?)),
            I::MonitorExit => (Type::Void, self.step(Head::Unlock, &frame.take(1)?)),
            _ => return None,
        })
    }

    fn pop(&self, frame: &mut Frame, of: Type) -> Option<Term> {
        Some(self.facts.resolve(*frame.take(of.slots().into())?.first()?))
    }

    fn pop_object(&mut self, frame: &mut Frame) -> Option<Term> {
        let object = self.pop(frame, Type::Reference)?;
        self.check(Head::NotNull, &[object]);
        Some(object)
    }

    fn integer(&mut self, of: Type, value: i64) -> (Type, Term) {
        (of, self.terms.integer(of, value))
    }

    /// Widening a NaN may change its bits.
    fn real(&mut self, of: Type, value: f64) -> Option<(Type, Term)> {
        (!value.is_nan()).then(|| (of, self.terms.of(Head::Real(of, value.to_bits()), &[])))
    }

    fn constant(&mut self, index: u16, constants: Constants) -> Option<(Type, Term)> {
        let head = match constants.get(index) {
            Constant::Int(value) => return Some(self.integer(Type::Int, (*value).into())),
            Constant::Long(value) => return Some(self.integer(Type::Long, *value)),
            Constant::Float(value) => return self.real(Type::Float, (*value).into()),
            Constant::Double(value) => return self.real(Type::Double, *value),
            Constant::String(text) => Head::Text(constants.0.pool.units(*text).ok()?),
            Constant::Class(name) => {
                self.check(Head::Resolve(name.clone()), &[]);
                Head::ClassObject(name.clone())
            }
            _ => return None,
        };
        Some((Type::Reference, self.terms.of(head, &[])))
    }

    fn comparands(&mut self, comparands: Comparands, frame: &mut Frame) -> Option<[Term; 2]> {
        let top = self.pop(frame, Type::Int)?;
        Some(match (comparands, self.terms.get(top)) {
            // Reals that compare as equal can still differ, as the two zeros do.
            (Comparands::IntAndZero, (Head::Compare(Type::Long, _), &[left, right])) => {
                [left, right]
            }
            (Comparands::IntAndZero, _) => [top, self.terms.integer(Type::Int, 0)],
            (Comparands::ReferenceAndNull, _) => [top, self.terms.of(Head::Null, &[])],
            _ => [self.pop(frame, Type::Int)?, top],
        })
    }

    fn arithmetic(&mut self, operator: Operator, of: Type, frame: &mut Frame) -> Option<Term> {
        use Operator::*;

        let is_shift = matches!(operator, ShiftLeft | ShiftRight | ShiftRightUnsigned);
        let right = self.pop(frame, if is_shift { Type::Int } else { of })?;
        let left = self.pop(frame, of)?;
        let may_throw = matches!((operator, of), (Divide | Remainder, Type::Int | Type::Long));
        if may_throw && self.terms.value(right).is_none_or(|it| it == 0) {
            self.check(Head::NotZero, &[right]);
        }
        Some(self.terms.arithmetic(operator, of, left, right))
    }

    fn read(
        &mut self,
        field: &MemberReference,
        is_static: bool,
        frame: &mut Frame,
    ) -> Option<(Type, Term)> {
        let (of, mut parts) = (Type::of(&field.descriptor), Vec::new());
        if !is_static {
            parts.push(self.pop_object(frame)?);
        }
        let declaration = self.callees.declaration(field);
        if declaration
            .is_none_or(|(class, index)| class.members_like(field)[index].has(flags::VOLATILE))
        {
            return Some((of, self.step(Head::Read(field.clone()), &parts)));
        }
        if is_static {
            self.initialise(&field.owner);
        }
        parts.insert(0, self.world.heap);
        Some((of, self.terms.of(Head::Field(field.clone()), &parts)))
    }

    fn call(
        &mut self,
        dispatch: Dispatch,
        method: &MemberReference,
        caller: &Class,
        frame: &mut Frame,
    ) -> Option<(Type, Term)> {
        let descriptor = MethodDescriptor::parse(&method.descriptor).ok()?;
        let (result, mut arguments) =
            (Type::of(descriptor.result), frame.take(descriptor.slots())?);
        if dispatch != Dispatch::Static {
            arguments.insert(0, self.pop_object(frame)?);
        } else if self.callees.declaration(method).is_some() {
            self.initialise(&method.owner);
        }
        if (&*method.owner, &*method.name) == ("java/lang/String", "length") {
            return Some((result, self.terms.of(Head::Length, &arguments)));
        }
        let is_open = |it: &Rc<Callee>| !self.closed.contains(&(it.class.name.clone(), it.method));
        let callee = self.callees.get(dispatch, method).filter(is_open);
        // Some of the JDK's methods look at the class that calls them.
        if callee.is_none() && self.callees.declaration(method).is_none() {
            arguments.push(self.terms.of(Head::ClassObject(caller.name.clone()), &[]));
        }
        Some(match callee {
            Some(callee) => (result, self.look_into(&callee, arguments, result)?),
            None => (
                result,
                self.step(Head::Call(dispatch, method.clone()), &arguments),
            ),
        })
    }

    fn look_into(&mut self, callee: &Callee, mut locals: Vec<Term>, result: Type) -> Option<Term> {
        locals.resize(callee.body.max_locals.into(), self.guard);
        let mut frame = Frame {
            stack: Vec::new(),
            locals,
        };
        self.closed.push((callee.class.name.clone(), callee.method));
        let mut before_return = callee.body.instructions.split_last()?.1.iter();
        let ran = before_return.try_for_each(|it| {
            self.run(it, Constants(&callee.class, &[]), &mut frame)
                .map(drop)
        });
        self.closed.pop();
        match result {
            Type::Void => ran.map(|()| self.guard),
            _ => ran.and_then(|()| self.pop(&mut frame, result)),
        }
    }

    fn allocate(&mut self, head: Head, parts: &[Term]) -> (Type, Term) {
        let object = self.step(head, parts);
        self.world
            .settled
            .push(self.terms.of(Head::NotNull, &[object]));
        (Type::Reference, object)
    }

    fn initialise(&mut self, class: &Name) {
        if self.check(Head::Initialise(class.clone()), &[]) {
            self.world.heap = self.world.trace;
        }
    }

    /// Says whether the check is new.
    fn check(&mut self, head: Head, parts: &[Term]) -> bool {
        let check = self.terms.of(head, parts);
        let is_new = !self.world.settled.contains(&check);
        if is_new {
            self.world.settled.push(check);
            self.world.trace = self
                .terms
                .of(Head::Then, &[self.world.trace, check, self.guard]);
        }
        is_new
    }

    /// Gives the step's result.
    fn step(&mut self, head: Head, parts: &[Term]) -> Term {
        let step = self.terms.of(head, parts);
        self.world.trace = self
            .terms
            .of(Head::Then, &[self.world.trace, step, self.guard]);
        self.world.heap = self.world.trace;
        self.terms.of(Head::Result, &[self.world.trace])
    }
}

fn shuffled(frame: &mut Frame, shuffle: Shuffle) -> Option<()> {
    let slots = match shuffle {
        Shuffle::Pop(slots) => return frame.take(slots.into()).map(drop),
        Shuffle::Swap => frame.take(2)?.into_iter().rev().collect(),
        Shuffle::Duplicate { top, under } => {
            let (top, under) = (frame.take(top.into())?, frame.take(under.into())?);
            [&top[..], &under, &top].concat()
        }
    };
    frame.stack.extend(slots);
    Some(())
}
