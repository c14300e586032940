//! Which local variables may still be read as references: a backward dataflow analysis.
//!
//! Verified code reads a variable as a reference only if it holds one on every path. So these are exactly
//! the variables that the collector may follow, and has to.

use fixedbitset::FixedBitSet;
use jarlab_program::bytecode::{Body, Instruction, Type};

use crate::code::Reg;

/// By instruction, before it runs.
pub(super) struct Liveness(Vec<FixedBitSet>);

impl Liveness {
    pub fn of(body: &Body) -> Liveness {
        let read = body
            .instructions
            .iter()
            .filter_map(|instruction| match instruction {
                &Instruction::Load(Type::Reference, local) if local < body.max_locals => {
                    Some(local as usize + 1)
                }
                _ => None,
            });
        let mut live = FixedBitSet::with_capacity(read.max().unwrap_or(0));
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
                match *instruction {
                    Instruction::Load(Type::Reference, local) if (local as usize) < live.len() => {
                        live.insert(local.into())
                    }
                    Instruction::Store(_, local) if (local as usize) < live.len() => {
                        live.remove(local.into())
                    }
                    _ => {}
                }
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
