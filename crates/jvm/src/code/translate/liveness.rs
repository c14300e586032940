//! Which local variables may still be read, as references or as numbers: a backward dataflow analysis.
//!
//! Verified code reads a variable as a reference only if it holds one on every path. So these are exactly
//! the variables that the collector may follow, and has to.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use jarlab_program::bytecode::{Body, Instruction, Type};

use crate::code::Reg;

/// Which registers a map lists.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    References,
    Numbers,
    /// Both kinds of register, as the numbers that [`Variable::from_map`] takes. Only for frames of fewer than 32,768
    /// registers.
    Variables,
}

/// A value in one register, or in two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub register: Reg,
    pub is_wide: bool,
}

impl Variable {
    pub fn from_map(number: Reg) -> Variable {
        Variable {
            register: number / 2,
            is_wide: number % 2 == 1,
        }
    }
}

impl Holding {
    /// The registers of a value that starts at `first`. There are none if the value is of the other kind.
    pub(super) fn registers(self, value: Type, first: Reg) -> Range<Reg> {
        if self == Holding::Variables {
            let number = first.saturating_mul(2) | Reg::from(value.slots() == 2);
            return number..number.saturating_add(1);
        }
        let is_wanted = (value == Type::Reference) == (self == Holding::References);
        first..first.saturating_add(if is_wanted { value.slots() } else { 0 })
    }

    /// The registers whose values end when a value is stored at `first`.
    pub(super) fn overwritten(self, value: Type, first: Reg) -> Range<Reg> {
        let scale = 1 + Reg::from(self == Holding::Variables);
        first.saturating_mul(scale)..first.saturating_add(value.slots()).saturating_mul(scale)
    }
}

/// The live registers before each instruction runs.
pub(super) struct Liveness(Vec<FixedBitSet>);

impl Liveness {
    pub fn of(body: &Body, holding: Holding) -> Liveness {
        let locals_end = holding.overwritten(Type::Void, body.max_locals).start;
        let read_by = |instruction: &Instruction| {
            let registers = match *instruction {
                Instruction::Load(value, local) => holding.registers(value, local),
                Instruction::Increment(local, _) => holding.registers(Type::Int, local),
                _ => 0..0,
            };
            registers.filter(|&it| it < locals_end).map(usize::from)
        };
        let last_read = body.instructions.iter().flat_map(read_by).max();
        let mut live = FixedBitSet::with_capacity(last_read.map_or(0, |it| it + 1));
        let mut before = vec![live.clone(); body.instructions.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (at, instruction) in body.instructions.iter().enumerate().rev() {
                live.clear();
                let goes_on =
                    instruction.falls_through() && !matches!(instruction, Instruction::Jsr(_));
                let successors = instruction
                    .targets()
                    .map(|it| it as usize)
                    .chain(goes_on.then_some(at + 1));
                successors
                    .filter_map(|it| before.get(it))
                    .for_each(|it| live.union_with(it));
                if let Instruction::Store(value, local) = *instruction {
                    let ended = holding.overwritten(value, local);
                    let end = usize::from(ended.end).min(live.len());
                    (ended.start.into()..end).for_each(|it| live.remove(it));
                }
                live.extend(read_by(instruction));
                for handler in body
                    .handlers
                    .iter()
                    .filter(|it| (it.start..it.end).contains(&(at as u32)))
                {
                    live.union_with(&before[handler.target as usize]);
                }
                if live != before[at] {
                    before[at].clone_from(&live);
                    changed = true;
                }
            }
        }
        Liveness(before)
    }

    pub fn at(&self, instruction: u32) -> impl Iterator<Item = Reg> {
        let live = self.0.get(instruction as usize).into_iter();
        live.flat_map(|it| it.ones()).map(|local| local as Reg)
    }
}
