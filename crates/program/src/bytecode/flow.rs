//! Which instruction made each value on the stack. One pass over the code, in which stacks share their bottoms.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::descriptor::MethodDescriptor;
use super::{Body, Comparands, Constant, Dispatch, Instruction, Operator, Pool, Shuffle, Type};

/// Far more than any compiler's expression needs. It bounds the cost of a merge.
const MAX_HEIGHT: u16 = 2048;

/// A copy that `dup` makes equals its original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    last: u32,
    /// The first instruction of the value's expression, leaving aside a condition in front of it.
    first: u32,
    /// Whether several paths make the value, as in `a ? b : c`, or none does, as for a caught exception.
    is_merged: bool,
}

impl Value {
    pub fn producer(self) -> Option<u32> {
        (!self.is_merged).then_some(self.last)
    }
}

/// The index of a stack's top in [`Flow::slots`].
type Stack = Option<usize>;

pub struct Flow {
    /// The stack slots, each with the stack under it and the height that it makes.
    slots: Vec<(Value, Stack, u16)>,
    /// The stack before each instruction, which is `None` for an instruction that is never reached.
    before: Vec<Option<Stack>>,
}

impl Flow {
    /// Returns `None` for code that no JVM would verify.
    pub fn of(body: &Body, pool: &Pool) -> Option<Flow> {
        let mut flow = Flow {
            slots: Vec::new(),
            before: vec![None; body.instructions.len()],
        };
        // In the order of the code, so that all arms of an expression are seen before what follows them.
        let mut waiting = BinaryHeap::new();
        flow.arrive(0, None, &mut waiting)?;
        for handler in &body.handlers {
            let exception = flow.push(
                None,
                Value {
                    last: handler.target,
                    first: handler.target,
                    is_merged: true,
                },
            )?;
            flow.arrive(handler.target, exception, &mut waiting)?;
        }
        while let Some(Reverse(at)) = waiting.pop() {
            let (instruction, before) =
                (&body.instructions[at as usize], flow.before[at as usize]?);
            let after = flow.run(at, instruction, before, pool)?;
            for target in instruction.targets() {
                flow.arrive(target, after, &mut waiting)?;
            }
            if instruction.falls_through() {
                let stack = if matches!(instruction, Instruction::Jsr(_)) {
                    before
                } else {
                    after
                };
                flow.arrive(at + 1, stack, &mut waiting)?;
            }
        }
        Some(flow)
    }

    /// What lies `depth` slots under the top before an instruction.
    pub fn operand(&self, at: u32, depth: usize) -> Option<Value> {
        let mut top = (*self.before.get(at as usize)?)?;
        for _ in 0..depth {
            top = self.slots[top?].1;
        }
        Some(self.slots[top?].0)
    }

    pub fn is_reached(&self, at: u32) -> bool {
        self.before[at as usize].is_some()
    }

    /// The first instruction of the expressions that fill an instruction's top `slots`.
    pub fn start_of_operands(&self, body: &Body, at: u32, slots: usize) -> u32 {
        let first_of = |at: u32, slots: usize| {
            let deepest = slots
                .checked_sub(1)
                .and_then(|depth| self.operand(at, depth));
            deepest.map_or(at, |value| value.first.min(at))
        };
        let mut start = first_of(at, slots);
        // A test that jumps into the expression is its condition.
        while let Some(test) = start.checked_sub(1) {
            let instruction = &body.instructions[test as usize];
            let slots = match instruction {
                Instruction::If(_, Comparands::Ints | Comparands::References, _) => 2,
                Instruction::If(..) | Instruction::Switch { .. } => 1,
                _ => break,
            };
            if !instruction
                .targets()
                .any(|target| start < target && target <= at)
            {
                break;
            }
            start = first_of(test, slots);
        }
        start
    }

    fn height(&self, stack: Stack) -> u16 {
        stack.map_or(0, |top| self.slots[top].2)
    }

    fn push(&mut self, stack: Stack, value: Value) -> Option<Stack> {
        let height = Some(self.height(stack) + 1).filter(|&it| it <= MAX_HEIGHT)?;
        self.slots.push((value, stack, height));
        Some(Some(self.slots.len() - 1))
    }

    fn run(
        &mut self,
        at: u32,
        instruction: &Instruction,
        mut stack: Stack,
        pool: &Pool,
    ) -> Option<Stack> {
        let (pops, pushes) = effect(instruction, pool)?;
        // The top comes first.
        let mut taken = Vec::new();
        for _ in 0..pops {
            let (value, under, _) = self.slots[stack?];
            taken.push(value);
            stack = under;
        }
        let given = match *instruction {
            Instruction::Shuffle(Shuffle::Duplicate { top, .. }) => {
                [&taken, &taken[..top.into()]].concat()
            }
            Instruction::Shuffle(Shuffle::Swap) => vec![taken[1], taken[0]],
            _ => vec![
                Value {
                    last: at,
                    first: taken.iter().map(|it| it.first).fold(at, u32::min),
                    is_merged: false
                };
                pushes
            ],
        };
        given
            .into_iter()
            .rev()
            .try_fold(stack, |stack, value| self.push(stack, value))
    }

    fn arrive(
        &mut self,
        at: u32,
        mut stack: Stack,
        waiting: &mut BinaryHeap<Reverse<u32>>,
    ) -> Option<()> {
        match *self.before.get(at as usize)? {
            None => waiting.push(Reverse(at)),
            Some(mut known) => {
                let mut merged = Vec::new();
                while known != stack {
                    let ((one, under_one, _), (other, under_other, _)) =
                        (self.slots[known?], self.slots[stack?]);
                    let either = Value {
                        last: one.last.max(other.last),
                        first: one.first.min(other.first),
                        is_merged: true,
                    };
                    merged.push(if one == other { one } else { either });
                    (known, stack) = (under_one, under_other);
                }
                stack = merged
                    .into_iter()
                    .rev()
                    .try_fold(stack, |stack, value| self.push(stack, value))?;
            }
        }
        self.before[at as usize] = Some(stack);
        Some(())
    }
}

/// The type that instructions use for a descriptor's values.
pub fn on_stack(descriptor: &str) -> Type {
    match Type::of(descriptor) {
        Type::Boolean | Type::Byte | Type::Char | Type::Short => Type::Int,
        other => other,
    }
}

/// The slots that an instruction takes from the stack, and those that it leaves.
pub fn effect(instruction: &Instruction, pool: &Pool) -> Option<(usize, usize)> {
    use Instruction as I;

    let size = |of: Type| usize::from(of.slots());
    let field = |index: u16| Some(size(Type::of(&pool.member(index).ok()?.descriptor)));
    let call = |descriptor: &str, receiver: bool| {
        let descriptor = MethodDescriptor::parse(descriptor).ok()?;
        Some((
            descriptor.slots() + usize::from(receiver),
            size(Type::of(descriptor.result)),
        ))
    };
    Some(match *instruction {
        I::Nop | I::Increment(..) | I::Goto(_) | I::Ret(_) => (0, 0),
        I::Null | I::Int(_) | I::Float(_) | I::New(_) | I::Jsr(_) => (0, 1),
        I::Long(_) | I::Double(_) => (0, 2),
        I::Constant(index) => match pool.get(index) {
            Constant::Long(_) | Constant::Double(_) => (0, 2),
            Constant::Dynamic { descriptor, .. } => (0, size(Type::of(descriptor))),
            _ => (0, 1),
        },
        I::Load(of, _) => (0, size(of)),
        I::Store(of, _) | I::Return(of) => (size(of), 0),
        I::LoadElement(of) => (2, size(of)),
        I::StoreElement(of) => (2 + size(of), 0),
        I::Shuffle(Shuffle::Pop(slots)) => (slots.into(), 0),
        I::Shuffle(Shuffle::Duplicate { top, under }) => {
            ((top + under).into(), (2 * top + under).into())
        }
        I::Shuffle(Shuffle::Swap) => (2, 2),
        I::Arithmetic(
            Operator::ShiftLeft | Operator::ShiftRight | Operator::ShiftRightUnsigned,
            of,
        ) => (size(of) + 1, size(of)),
        I::Arithmetic(_, of) => (2 * size(of), size(of)),
        I::Negate(of) => (size(of), size(of)),
        I::Convert(from, to) => (size(from), size(to)),
        I::Compare(of, _) => (2 * size(of), 1),
        I::If(_, Comparands::Ints | Comparands::References, _) => (2, 0),
        I::If(..) | I::Switch { .. } | I::Throw | I::MonitorEnter | I::MonitorExit => (1, 0),
        I::GetStatic(index) => (0, field(index)?),
        I::PutStatic(index) => (field(index)?, 0),
        I::GetField(index) => (1, field(index)?),
        I::PutField(index) => (1 + field(index)?, 0),
        I::Invoke(dispatch, index) => call(
            &pool.member(index).ok()?.descriptor,
            dispatch != Dispatch::Static,
        )?,
        I::InvokeDynamic(index) => match pool.get(index) {
            Constant::Dynamic { descriptor, .. } => call(descriptor, false)?,
            _ => return None,
        },
        I::NewPrimitiveArray(_) | I::NewArray(_) | I::Length | I::Cast(_) | I::InstanceOf(_) => {
            (1, 1)
        }
        I::NewMultiArray(_, lengths) => (lengths.into(), 1),
    })
}
