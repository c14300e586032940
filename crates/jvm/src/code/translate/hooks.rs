//! A hooked instruction merges with no other, so that a substitute can take over before it and hand back after it.

use std::rc::Rc;

use jarlab_program::bytecode::Instruction;

use super::jumps::Label;
use super::stack::{Entry, Source};
use super::{Checked, Invalid, Translator};
use crate::code::Op;

/// What runs instead of the instruction `at`.
pub(crate) struct Substitute {
    pub at: u32,
    pub with: Rc<[Instruction]>,
}

/// How things stand on both sides of a hooked instruction.
pub(super) struct Junction {
    before: Vec<Entry>,
    after: Vec<Entry>,
    /// The first op after it.
    landing: u32,
}

impl Translator<'_> {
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
    pub(super) fn translate_substitute(&mut self, substitute: &Substitute) -> Checked {
        let junction = self.junction.take();
        let junction = junction.ok_or(Invalid("A substitute for no hook"))?;
        let (at, first) = (substitute.at, self.out.ops.len());
        (self.at, self.next) = (at, at + 1);
        (self.stack, self.settled) = (junction.before, first);
        for instruction in &*substitute.with {
            let mut instruction = instruction.clone();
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
