//! Jumps and switches. An edge that goes backwards or has a probe passes through a few ops of its own at the routine's end.

use std::collections::hash_map::Entry;

use jarlab_program::bytecode::{Comparands, Condition, Instruction, Type};

use super::stack::{Source, Width};
use super::{Checked, Invalid, Translator};
use crate::code::{Jump, JumpOnInt, Op, Reg};

#[derive(Clone, Copy)]
pub(super) enum Label {
    Instruction(u32),
    Edge(usize),
    Op(u32),
}

pub(super) struct Edge {
    origin: u32,
    target: u32,
    probe: Option<u32>,
    stack: Vec<Width>,
}

type JumpOp = fn(Jump) -> Op;

const ON_INTS: [JumpOp; 4] = [Op::IfEqual, Op::IfNotEqual, Op::IfLess, Op::IfNotLess];
const ON_LONGS: [JumpOp; 4] = [
    Op::IfLongEqual,
    Op::IfLongNotEqual,
    Op::IfLongLess,
    Op::IfLongNotLess,
];
/// The jumps, in the order of [`Condition`].
const ON_CONSTANT: [fn(JumpOnInt) -> Op; 6] = [
    Op::IfEqualConst,
    Op::IfNotEqualConst,
    Op::IfLessConst,
    Op::IfNotLessConst,
    Op::IfGreaterConst,
    Op::IfNotGreaterConst,
];

/// `a > b` is `b < a`, and `a <= b` is `b >= a`.
fn on_registers(ops: [JumpOp; 4], condition: Condition, left: Reg, right: Reg) -> Op {
    match condition as usize {
        index @ 0..4 => ops[index](Jump { left, right, by: 0 }),
        index => ops[index - 2](Jump {
            left: right,
            right: left,
            by: 0,
        }),
    }
}

impl Translator<'_> {
    pub(super) fn branch(
        &mut self,
        condition: Condition,
        comparands: Comparands,
        target: u32,
    ) -> Checked {
        let (operands, right) = match comparands {
            Comparands::IntAndZero => (Type::Int, Source::Bits(0)),
            Comparands::ReferenceAndNull => (Type::Reference, Source::Bits(0)),
            Comparands::Ints => (Type::Int, self.pop(Type::Int)?.source),
            Comparands::References => (Type::Reference, self.pop(Type::Reference)?.source),
        };
        let left = self.pop_register(operands)?;
        let op = match right {
            Source::Bits(bits) => ON_CONSTANT[condition as usize](JumpOnInt {
                left,
                right: bits as i32,
                by: 0,
            }),
            Source::Register(right) => on_registers(ON_INTS, condition, left, right),
        };
        self.emit_branch(op, target)
    }

    /// Merges `lcmp` with the jump that follows it. False if none does.
    pub(super) fn branch_on_longs(&mut self, left: Reg, right: Reg) -> Checked<bool> {
        let Some(&Instruction::If(condition, Comparands::IntAndZero, target)) = self.following()
        else {
            return Ok(false);
        };
        (self.at, self.next) = (self.next, self.next + 1);
        self.emit_branch(on_registers(ON_LONGS, condition, left, right), target)?;
        Ok(true)
    }

    fn emit_branch(&mut self, op: Op, target: u32) -> Checked {
        self.flush();
        let label = self.edge(target)?;
        self.emit_jump(op, label);
        if let Some(counter) = self.branch_probe(None) {
            self.emit(Op::Probe { counter });
        }
        Ok(())
    }

    pub(super) fn goto(&mut self, target: u32) -> Checked {
        self.flush();
        self.arrive(target, self.widths())?;
        let op = if target <= self.at {
            Op::Loop {
                by: 0,
                heat: self.out.shape.extras.heat,
            }
        } else {
            Op::Goto { by: 0 }
        };
        self.emit_jump(op, Label::Instruction(target));
        Ok(())
    }

    pub(super) fn switch(&mut self, cases: &[(i32, u32)], default: u32) -> Checked {
        let key = self.pop_register(Type::Int)?;
        self.flush();
        if !cases.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(Invalid("A switch whose keys are out of order"));
        }
        let count = cases.len() as u32;
        self.emit(match (cases.first(), cases.last()) {
            (Some(&(low, _)), Some(&(high, _))) if high.abs_diff(low) == count - 1 => {
                Op::TableSwitch { key, low, count }
            }
            _ => Op::LookupSwitch { key, count },
        });
        let default_label = self.edge(default)?;
        let mut labels = rustc_hash::FxHashMap::from_iter([(default, default_label)]);
        for &(key, target) in cases {
            if let Entry::Vacant(place) = labels.entry(target) {
                place.insert(self.edge(target)?);
            }
            self.emit_jump(Op::Case { key, by: 0 }, labels[&target]);
        }
        self.emit_jump(Op::Case { key: 0, by: 0 }, default_label);
        Ok(())
    }

    fn branch_probe(&self, target: Option<u32>) -> Option<u32> {
        let original = |at: u32| at % self.original_length;
        let way = (original(self.at), target.map(original));
        self.probes?.branches.get(&way).copied()
    }

    fn edge(&mut self, target: u32) -> Checked<Label> {
        let probe = self.branch_probe(Some(target));
        self.arrive(target, self.widths())?;
        if target > self.at && probe.is_none() {
            return Ok(Label::Instruction(target));
        }
        self.edges.push(Edge {
            origin: self.at,
            target,
            probe,
            stack: self.widths(),
        });
        Ok(Label::Edge(self.edges.len() - 1))
    }

    pub(super) fn emit_jump(&mut self, op: Op, label: Label) {
        self.jumps.push((self.out.ops.len(), label));
        self.emit(op);
    }

    pub(super) fn finish_jumps(&mut self) -> Checked {
        let mut edge_starts = Vec::new();
        self.taken.clear();
        for Edge {
            origin,
            target,
            probe,
            stack,
        } in std::mem::take(&mut self.edges)
        {
            edge_starts.push(self.out.ops.len() as u32);
            self.at = origin;
            self.resume_with(stack)?;
            if let Some(counter) = probe {
                self.emit(Op::Probe { counter });
            }
            self.goto(target)?;
        }
        for (index, label) in std::mem::take(&mut self.jumps) {
            let target = match label {
                Label::Instruction(at) => {
                    self.starts[at as usize].ok_or(Invalid("A jump to nowhere"))?
                }
                Label::Edge(edge) => edge_starts[edge],
                Label::Op(op) => op,
            };
            if let Some(by) = self.out.ops[index].jump_mut() {
                *by = target as i32 - index as i32;
            }
        }
        Ok(())
    }
}
