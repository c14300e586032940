//! The operand stack during translation. A load or a constant emits nothing until its value is needed.

use jarlab_program::bytecode::{Instruction, Shuffle, Type};

use super::{Checked, Holding, Invalid, Translator};
use crate::code::{Op, Reg, Unary};

/// As much of a type as the collector and the registers care about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Width {
    Narrow,
    Wide,
    Reference,
}

impl Width {
    pub fn of(value: Type) -> Width {
        match value {
            Type::Reference => Width::Reference,
            Type::Long | Type::Double => Width::Wide,
            _ => Width::Narrow,
        }
    }

    fn slots(self) -> Reg {
        1 + Reg::from(self == Width::Wide)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The entry's own place, a local variable, or the place of an entry below it.
    Register(Reg),
    Bits(u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub width: Width,
    pub place: Reg,
    pub source: Source,
}

impl Entry {
    pub fn registers(&self, holding: Holding) -> std::ops::Range<Reg> {
        let value = match self.width {
            Width::Narrow => Type::Int,
            Width::Wide => Type::Long,
            Width::Reference => Type::Reference,
        };
        match self.source {
            Source::Register(register) => holding.registers(value, register),
            Source::Bits(_) => 0..0,
        }
    }

    fn reads(&self, local: Reg, slots: Reg) -> bool {
        matches!(self.source, Source::Register(it) if it < local + slots && local < it + self.width.slots())
    }
}

const WRONG_OPERAND: Invalid = Invalid("An operand of the wrong type");

impl Translator<'_> {
    /// The first free register of the stack.
    pub(super) fn top(&self) -> Reg {
        self.stack
            .last()
            .map_or(self.out.shape.stack_base, |it| it.place + it.width.slots())
    }

    pub(super) fn widths(&self) -> Vec<Width> {
        self.stack.iter().map(|entry| entry.width).collect()
    }

    pub(super) fn resume_with(&mut self, widths: Vec<Width>) -> Checked {
        self.stack.clear();
        widths
            .into_iter()
            .try_for_each(|width| self.push_own(width))
    }

    pub(super) fn push(&mut self, width: Width, source: Source) -> Checked {
        let place = self.top();
        if u32::from(place) + u32::from(width.slots()) >= self.out.shape.frame_size.into() {
            return Err(Invalid("An operand stack that overflows"));
        }
        self.stack.push(Entry {
            width,
            place,
            source,
        });
        Ok(())
    }

    pub(super) fn push_own(&mut self, width: Width) -> Checked {
        self.push(width, Source::Register(self.top()))
    }

    pub(super) fn pop(&mut self, value: Type) -> Checked<Entry> {
        let entry = self
            .stack
            .pop()
            .filter(|it| it.width == Width::of(value))
            .ok_or(WRONG_OPERAND)?;
        self.taken.extend(entry.registers(self.held));
        Ok(entry)
    }

    /// Where a value that has just been popped can be read.
    pub(super) fn register_of(&mut self, entry: Entry) -> Reg {
        match entry.source {
            Source::Register(register) => register,
            Source::Bits(_) => {
                self.copy(entry, entry.place);
                let source = Source::Register(entry.place);
                self.taken
                    .extend(Entry { source, ..entry }.registers(self.held));
                entry.place
            }
        }
    }

    /// Where the value that is `depth` from the top, counting from 1, can be read. 0 if there is none.
    pub(super) fn register_at_depth(&mut self, depth: usize) -> Reg {
        let Some(index) = self.stack.len().checked_sub(depth) else {
            return 0;
        };
        match self.stack[index].source {
            Source::Register(register) => register,
            Source::Bits(_) => {
                self.settle(index);
                self.stack[index].place
            }
        }
    }

    pub(super) fn pop_register(&mut self, value: Type) -> Checked<Reg> {
        let entry = self.pop(value)?;
        Ok(self.register_of(entry))
    }

    /// Puts the values in a row, and gives the first register.
    pub(super) fn pop_arguments(&mut self, types: &[Type]) -> Checked<Reg> {
        let first = self
            .stack
            .len()
            .checked_sub(types.len())
            .ok_or(WRONG_OPERAND)?;
        (first..self.stack.len()).for_each(|index| self.settle(index));
        types
            .iter()
            .rev()
            .try_for_each(|&value| self.pop(value).map(drop))?;
        Ok(self.top())
    }

    /// Emits an op that yields a value. If the next instruction stores that, the op writes it there itself.
    pub(super) fn produce(&mut self, value: Type, op: impl FnOnce(Reg) -> Op) -> Checked {
        let width = Width::of(value);
        if let Some(&Instruction::Store(stored, local)) = self.following()
            && Width::of(stored) == width
            && self.check_local(local, width).is_ok()
            && !self.stack.iter().any(|it| it.reads(local, width.slots()))
        {
            self.emit(op(local));
            self.next += 1;
            return Ok(());
        }
        self.emit(op(self.top()));
        self.push_own(width)
    }

    pub(super) fn check_local(&self, local: Reg, width: Width) -> Checked {
        match u32::from(local) + u32::from(width.slots()) <= self.body.max_locals.into() {
            true => Ok(()),
            false => Err(Invalid("A local variable that does not exist")),
        }
    }

    /// Saves whatever on the stack still stands for the variable's old value.
    pub(super) fn prepare_to_write(&mut self, local: Reg, width: Width) -> Checked {
        self.check_local(local, width)?;
        for index in 0..self.stack.len() {
            if self.stack[index].reads(local, width.slots()) {
                self.settle(index);
            }
        }
        Ok(())
    }

    /// Puts every value in its own place, as the other side of a jump expects.
    pub(super) fn flush(&mut self) {
        (0..self.stack.len()).for_each(|index| self.settle(index));
    }

    pub(super) fn settle(&mut self, index: usize) {
        let entry = self.stack[index];
        self.copy(entry, entry.place);
        self.stack[index].source = Source::Register(entry.place);
    }

    pub(super) fn copy(&mut self, entry: Entry, to: Reg) {
        match (entry.source, entry.width) {
            (Source::Register(from), _) if from == to => {}
            (Source::Register(from), Width::Wide) => self.emit(Op::MoveWide(Unary { to, from })),
            (Source::Register(from), _) => self.emit(Op::Move(Unary { to, from })),
            (Source::Bits(bits), Width::Wide) => self.emit(Op::ConstWide { to, bits }),
            (Source::Bits(bits), _) => self.emit(Op::Const {
                to,
                bits: bits as u32,
            }),
        }
    }

    /// The entries that fill the top `slots`, lowest first.
    fn take_slots(&mut self, slots: Reg) -> Checked<Vec<Entry>> {
        let floor = self.top().checked_sub(slots).ok_or(WRONG_OPERAND)?;
        let first = self.stack.partition_point(|entry| entry.place < floor);
        let taken = self.stack.split_off(first);
        (self.top() == floor).then_some(taken).ok_or(WRONG_OPERAND)
    }

    pub(super) fn shuffle(&mut self, shuffle: Shuffle) -> Checked {
        match shuffle {
            Shuffle::Pop(slots) => self.take_slots(slots).map(drop),
            Shuffle::Duplicate { top, under: 0 } => {
                let entries = self.take_slots(top)?;
                entries
                    .iter()
                    .chain(&entries)
                    .try_for_each(|it| self.push(it.width, it.source))
            }
            Shuffle::Duplicate { top, under } => {
                self.flush();
                // The moves come first, so that the collector's map of the first shows the stack as it still is.
                let floor = self.top().checked_sub(top + under).ok_or(WRONG_OPERAND)?;
                let first = self.stack.partition_point(|entry| entry.place < floor);
                let moved = self.stack[first..].to_vec();
                for &entry in moved.iter().rev() {
                    self.copy(entry, entry.place.saturating_add(top));
                }
                for &entry in moved.iter().filter(|it| it.place >= floor + under) {
                    let source = Source::Register(entry.place.saturating_add(top));
                    self.copy(Entry { source, ..entry }, entry.place - under);
                }
                let (upper, lower) = (self.take_slots(top)?, self.take_slots(under)?);
                upper
                    .iter()
                    .chain(&lower)
                    .chain(&upper)
                    .try_for_each(|it| self.push_own(it.width))
            }
            Shuffle::Swap => {
                self.shuffle(Shuffle::Duplicate { top: 1, under: 1 })?;
                self.shuffle(Shuffle::Pop(1))
            }
        }
    }
}
