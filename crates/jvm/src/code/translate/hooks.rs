//! A hooked instruction merges with no other, so that a substitute can take over before it and hand back after it.

use std::rc::Rc;

use jarlab_program::bytecode::{Instruction, SPARE_LOCALS};

use super::jumps::Label;
use super::stack::{Entry, Source};
use super::{Checked, Invalid, Translator};
use crate::classes::Class;
use crate::code::Op;

/// What runs instead of the instruction `at`.
pub(crate) struct Substitute {
    pub at: u32,
    pub with: Rc<[Instruction]>,
    /// A copy of the method's class, with the constants that they name.
    pub class: Rc<Class>,
}

/// How things stand on both sides of a hooked instruction.
pub(super) struct Junction {
    before: Vec<Entry>,
    after: Vec<Entry>,
    /// The first op after the hooked instruction.
    landing: u32,
}

impl<'a> Translator<'a> {
    pub(super) fn hook(&self, at: u32) -> Option<u32> {
        self.probes?
            .hooks
            .get(&(at % self.original_length))
            .copied()
    }

    pub(super) fn hooked_instruction(
        &mut self,
        hook: u32,
        instruction: &Instruction,
    ) -> Checked<Junction> {
        let [top, under] = [1, 2].map(|depth| self.register_at_depth(depth));
        self.emit(Op::Hook { hook, top, under });
        let before = self.stack.clone();
        self.instruction(instruction)?;
        for index in 0..self.stack.len() {
            if before.get(index).map(|it| it.source) != Some(self.stack[index].source) {
                self.settle(index);
            }
        }
        self.settled = self.out.ops.len();
        Ok(Junction {
            before,
            after: self.stack.clone(),
            landing: self.out.ops.len() as u32,
        })
    }

    /// Replaces the method's translation by the substitute's, whose jumps still lead into the method's ops.
    pub(super) fn translate_substitute(&mut self, substitute: &'a Substitute) -> Checked {
        let junction = self.junction.take();
        let junction = junction.ok_or(Invalid("A substitute for no hook"))?;
        let (at, first) = (substitute.at, self.out.ops.len());
        (self.at, self.next) = (at, at + 1);
        (self.stack, self.settled) = (junction.before, first);
        self.pool = &substitute.class.definition.pool;
        for instruction in &*substitute.with {
            let mut instruction = self.moved(instruction);
            let own_copy = at - at % self.original_length;
            instruction.targets_mut().for_each(|it| *it += own_copy);
            self.taken.clear();
            let start = (self.out.ops.len() - first) as u32;
            self.out.shape.substitute_starts.push(start);
            self.instruction(&instruction)?;
            if let Instruction::Store(value, local) = instruction {
                let ended = self.held.overwritten(value, local);
                self.spare.retain(|it| !ended.contains(it));
                self.spare.extend(self.held.registers(value, local));
            }
        }
        if substitute.with.last().is_none_or(|it| it.falls_through()) {
            self.rejoin(&junction.after, junction.landing)?;
        }
        self.finish_jumps()?;

        let out = &mut self.out;
        out.ops_before = first as u32;
        out.ops.drain(..first);
        out.shape.origins.drain(..first);
        out.maps.drain(..first.min(out.maps.len()));
        out.shape.lock = out.shape.lock.map(|(register, _)| (register, 0));
        Ok(())
    }

    /// An instruction of a substitute, for the hook's place in a method that may have been wrapped in other code.
    fn moved(&self, instruction: &Instruction) -> Instruction {
        use Instruction::{Goto, Increment, Load, Return, Store};

        let mut moved = instruction.clone();
        let Some(wrapping) = self.probes.and_then(|it| it.wrapping) else {
            return moved;
        };
        moved.targets_mut().for_each(|it| *it += wrapping.start);
        let first_spare = self.body.max_locals - SPARE_LOCALS;
        match (&mut moved, &self.body.instructions[self.at as usize]) {
            (Return(_), Goto(exit)) => return Goto(*exit % self.original_length),
            (Load(_, local) | Store(_, local), _) if *local >= wrapping.max_locals => {
                *local = (*local - wrapping.max_locals).saturating_add(first_spare);
            }
            (
                Load(_, local) | Store(_, local) | Increment(local, _),
                Load(_, own) | Store(_, own) | Increment(own, _),
            ) => *local = *own,
            _ => {}
        }
        moved
    }

    fn rejoin(&mut self, expected: &[Entry], landing: u32) -> Checked {
        // The last instruction's operands are no longer live.
        self.taken.clear();
        let has_landing = self.body.instructions[self.at as usize].falls_through();
        if !has_landing || !expected.iter().map(|it| it.width).eq(self.widths()) {
            return Err(Invalid("A stack of another shape"));
        }
        for (index, entry) in expected.iter().enumerate() {
            if entry.source == Source::Register(entry.place) {
                self.settle(index);
            }
        }
        self.emit_jump(Op::Goto { by: 0 }, Label::Op(landing));
        Ok(())
    }
}
