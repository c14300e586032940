//! Blocks, jumps and switches, and the choice of who writes each other op.

use wasm_encoder::BlockType;

use super::facts::Facts;
use super::{Emitter, Kind, SCRATCH};
use crate::code::{Jump, JumpOnInt, Op, Reg, RevocableLink};
use crate::compiler::Reason;
use crate::compiler::layout::{Item, Layout, Successors};
use crate::compiler::module::at;

/// A search among no more keys tries each in turn.
const LINEAR_KEYS: usize = 4;

/// How many blocks are open inside it, with itself.
#[derive(Clone, Copy, Default)]
struct Label(u32);

/// Where paths meet.
#[derive(Clone, Default)]
pub(super) struct Join {
    label: Label,
    facts: Option<Facts>,
}

impl Join {
    fn admit(&mut self, facts: Option<&Facts>) {
        match (&mut self.facts, facts) {
            (Some(own), Some(facts)) => own.meet(facts),
            (own @ None, facts) => *own = facts.cloned(),
            (Some(_), None) => {}
        }
    }
}

/// An op as the compiler takes it.
pub(super) enum View {
    Op(Op, Option<RevocableLink>),
    Exit(Reason),
}

/// The block that is being written, among its routine's.
struct Position<'a> {
    layout: &'a Layout,
    joins: &'a mut [Join],
    block: usize,
}

impl Emitter<'_> {
    pub(super) fn open(&mut self, result: BlockType) -> Join {
        self.code().block(result);
        self.nesting += 1;
        Join {
            label: Label(self.nesting),
            facts: None,
        }
    }

    pub(super) fn open_if(&mut self, result: BlockType) {
        self.code().if_(result);
        self.nesting += 1;
    }

    pub(super) fn open_unlikely(&mut self) {
        self.unlikely.push(self.bytes.len() as u32);
        self.open_if(BlockType::Empty);
    }

    pub(super) fn close(&mut self) {
        self.code().end();
        self.nesting -= 1;
    }

    pub(super) fn jump(&mut self, join: &mut Join) {
        join.admit(self.facts.take().as_ref());
        let depth = self.nesting - join.label.0;
        self.code().br(depth);
    }

    /// Takes the condition from the stack.
    pub(super) fn jump_if(&mut self, join: &mut Join) {
        join.admit(self.facts.as_ref());
        let depth = self.nesting - join.label.0;
        self.code().br_if(depth);
    }

    /// Closes the join's block.
    pub(super) fn land(&mut self, mut join: Join) {
        join.admit(self.facts.as_ref());
        self.facts = join.facts;
        self.close();
    }

    /// `is_outermost` is false for a routine that is inlined.
    pub(super) fn view(&self, pc: u32, is_outermost: bool) -> View {
        let code = &self.vm.code;
        let op_at = |pc| *self.unpatched.get(&pc).unwrap_or(&code.ops[pc as usize]);
        let op = op_at(pc);
        let link = code.assumptions.link(pc);
        let origin = |pc| code.routine(pc).map_or(0, |it| it.origin(pc));
        match (op, link) {
            (Op::Link(_), Some(link)) => self.view_of(link.op, Some(link)),
            (Op::Link(_), None) => View::Exit(Reason::Surprise),
            // A loop around the one that this unit starts at gets a unit of its own, which enters both at their heads.
            (Op::Loop { by, .. }, _)
                if is_outermost
                    && !matches!(op_at(self.start), Op::Enter(_))
                    && origin(pc.wrapping_add_signed(by)) < origin(self.start) =>
            {
                View::Exit(Reason::Ordinary)
            }
            _ => self.view_of(op, link),
        }
    }

    fn view_of(&self, op: Op, link: Option<RevocableLink>) -> View {
        match op {
            Op::Throw { .. }
            | Op::NewMultiArray { .. }
            | Op::NoBody
            | Op::Retry
            | Op::EndThread => View::Exit(Reason::Ordinary),
            Op::Native { native } if self.vm.natives.needs_frames(native) => {
                View::Exit(Reason::Ordinary)
            }
            _ => View::Op(op, link),
        }
    }

    pub(super) fn layout_from(&self, start: u32, is_outermost: bool) -> Layout {
        Layout::of(start, |pc| {
            let View::Op(mut op, _) = self.view(pc, is_outermost) else {
                return Successors::Jumps(Vec::new());
            };
            let target = op.jump_mut().map(|by| pc.wrapping_add_signed(*by));
            Successors::Jumps(match (op, target) {
                (Op::Goto { .. } | Op::Loop { .. }, Some(target)) => vec![target],
                (_, Some(target)) => vec![target, pc + 1],
                (Op::TableSwitch { count, .. } | Op::LookupSwitch { count, .. }, _) => self
                    .vm
                    .code
                    .cases(pc, count)
                    .iter()
                    .map(|it| it.1)
                    .collect(),
                (
                    Op::ReturnVoid | Op::Return { .. } | Op::ReturnWide { .. } | Op::Native { .. },
                    _,
                ) => Vec::new(),
                _ => return Successors::Next,
            })
        })
    }

    pub(super) fn write_blocks(&mut self, layout: &Layout) {
        let mut joins = vec![Join::default(); layout.blocks.len()];
        joins[0].facts = self.facts.take();
        for &item in &layout.items {
            match item {
                Item::Label(block) => joins[block].label = self.open(BlockType::Empty).label,
                Item::End => self.close(),
                Item::Loop(block) => {
                    self.code().loop_(BlockType::Empty);
                    self.nesting += 1;
                    joins[block].label = Label(self.nesting);
                    let routine = self.vm.code.routine(self.current.start);
                    let fixed = routine.map_or(0, |it| it.shape.fixed_arguments);
                    if let Some(facts) = &mut joins[block].facts {
                        facts.forget_from(self.current.base, fixed);
                        facts.steps = 0;
                    }
                }
                Item::Code(block) => {
                    self.facts = joins[block].facts.take();
                    let joins = &mut joins[..];
                    self.write_block(&mut Position {
                        layout,
                        joins,
                        block,
                    });
                }
            }
        }
        self.facts = None;
    }

    fn write_block(&mut self, position: &mut Position) {
        let ops = position.layout.blocks[position.block].ops.clone();
        for pc in ops.clone() {
            if self.facts.is_none() {
                self.code().unreachable();
                return;
            }
            self.pc = pc;
            match self.view(pc, self.callers.is_empty()) {
                View::Op(op, link) => self.write_op(op, link, position),
                View::Exit(reason) => self.exit(reason),
            }
        }
        if self.facts.is_some() {
            self.go_to(ops.end() + 1, position);
        }
    }

    /// Jumps, as a block's last act.
    fn go_to(&mut self, pc: u32, position: &mut Position) {
        let next = position.layout.falls_into[position.block];
        match next.filter(|_| next == position.layout.target(position.block, pc)) {
            Some(next) => position.joins[next].admit(self.facts.take().as_ref()),
            None => self.branch(pc, position),
        }
    }

    fn branch(&mut self, pc: u32, position: &mut Position) {
        match position.layout.target(position.block, pc) {
            Some(block) => self.jump(&mut position.joins[block]),
            None => {
                let jump = std::mem::replace(&mut self.pc, pc);
                self.exit(Reason::Ordinary);
                self.pc = jump;
            }
        }
    }

    /// Takes the condition from the stack.
    fn branch_if(&mut self, pc: u32, position: &mut Position) {
        if let Some(block) = position.layout.target(position.block, pc) {
            return self.jump_if(&mut position.joins[block]);
        }
        let facts = self.facts.clone();
        self.open_if(BlockType::Empty);
        self.branch(pc, position);
        self.close();
        self.facts = facts;
    }

    fn write_op(&mut self, op: Op, link: Option<RevocableLink>, position: &mut Position) {
        let address = link.and_then(|link| self.check_assumption(link));
        let target = |emitter: &Self, by: i32| emitter.pc.wrapping_add_signed(by);
        match op {
            Op::Nop | Op::Enter(_) => {}
            Op::Goto { by } => self.go_to(target(self, by), position),
            Op::Loop { by, .. } => {
                self.check_fuel();
                self.charge(1);
                self.go_to(target(self, by), position);
            }
            Op::TableSwitch { key, low, count } => self.table_switch(key, low, count, position),
            Op::LookupSwitch { key, count } => {
                let mut cases = self.vm.code.cases(self.pc, count);
                let default = cases.pop().map_or(self.pc, |it| it.1);
                self.search(key, &cases, default, position, true);
            }
            Op::Probe { counter } => self.count(counter),
            Op::Hook { hook, .. } => self.check_hook(hook),
            _ if self.arithmetic(op)
                || self.object_op(op, address)
                || self.call_op(op, address) => {}
            _ => self.conditional(op, position),
        }
    }

    fn conditional(&mut self, op: Op, position: &mut Position) {
        let mut pair = |it: Jump, kind: Kind| {
            self.get(it.left, kind);
            self.get(it.right, kind);
            it.by
        };
        let by = match op {
            Op::IfEqual(it) | Op::IfNotEqual(it) | Op::IfLess(it) | Op::IfNotLess(it) => {
                pair(it, Kind::Int)
            }
            Op::IfLongEqual(it)
            | Op::IfLongNotEqual(it)
            | Op::IfLongLess(it)
            | Op::IfLongNotLess(it) => pair(it, Kind::Long),
            Op::IfEqualConst(it)
            | Op::IfNotEqualConst(it)
            | Op::IfLessConst(it)
            | Op::IfNotLessConst(it)
            | Op::IfGreaterConst(it)
            | Op::IfNotGreaterConst(it) => {
                self.get_int(it.left);
                self.code().i32_const(it.right);
                it.by
            }
            _ => return self.exit(Reason::Ordinary),
        };
        let mut code = self.code();
        match op {
            Op::IfEqual(_) | Op::IfEqualConst(_) => code.i32_eq(),
            Op::IfNotEqual(_) | Op::IfNotEqualConst(_) => code.i32_ne(),
            Op::IfLess(_) | Op::IfLessConst(_) => code.i32_lt_s(),
            Op::IfNotLess(_) | Op::IfNotLessConst(_) => code.i32_ge_s(),
            Op::IfGreaterConst(_) => code.i32_gt_s(),
            Op::IfNotGreaterConst(_) => code.i32_le_s(),
            Op::IfLongEqual(_) => code.i64_eq(),
            Op::IfLongNotEqual(_) => code.i64_ne(),
            Op::IfLongLess(_) => code.i64_lt_s(),
            _ => code.i64_ge_s(),
        };
        let (target, base) = (self.pc.wrapping_add_signed(by), self.current.base);
        match op {
            Op::IfNotEqualConst(JumpOnInt { left, right: 0, .. }) => {
                let before = self.facts.clone();
                self.facts().learn_not_null(base + left);
                self.branch_if(target, position);
                self.facts = before;
            }
            Op::IfEqualConst(JumpOnInt { left, right: 0, .. }) => {
                self.branch_if(target, position);
                self.facts().learn_not_null(base + left);
            }
            _ => self.branch_if(target, position),
        }
    }

    fn table_switch(&mut self, key: Reg, low: i32, count: u32, position: &mut Position) {
        let mut cases = self.vm.code.cases(self.pc, count);
        let default = cases.pop().map_or(self.pc, |it| it.1);
        let blocks = cases.iter().map(|&(_, pc)| {
            let block = position.layout.target(position.block, pc)?;
            position.joins[block].admit(self.facts.as_ref());
            Some(block)
        });
        let Some(blocks) = blocks.collect::<Option<Vec<_>>>() else {
            return self.search(key, &cases, default, position, true);
        };
        let other = self.open(BlockType::Empty);
        let depth = |&block: &usize| self.nesting - position.joins[block].label.0;
        let depths: Vec<u32> = blocks.iter().map(depth).collect();
        self.get_int(key);
        self.code().i32_const(low).i32_sub().br_table(depths, 0);
        self.land(other);
        self.go_to(default, position);
    }

    /// A binary search, whose last branch runs on to the default.
    fn search(
        &mut self,
        key: Reg,
        cases: &[(i32, u32)],
        default: u32,
        position: &mut Position,
        is_whole: bool,
    ) {
        if cases.len() <= LINEAR_KEYS {
            for &(value, target) in cases {
                self.get_int(key);
                self.code().i32_const(value).i32_eq();
                self.branch_if(target, position);
            }
        } else {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            self.get_int(key);
            self.code().i32_const(upper[0].0).i32_lt_s();
            self.open_if(BlockType::Empty);
            self.search(key, lower, default, position, false);
            self.code().else_();
            self.search(key, upper, default, position, false);
            self.close();
        }
        if is_whole {
            self.go_to(default, position);
        }
    }

    /// Gives the local that has the op's address, if that is not always the same.
    fn check_assumption(&mut self, link: RevocableLink) -> Option<u32> {
        let word = self
            .compiler
            .address_of(self.vm.code.assumptions.word(link.assumption));
        if self.facts().establish(word) {
            self.load_word(word);
            self.code().i32_eqz();
            self.exit_if(Reason::Assumption);
        }
        link.has_address.then(|| {
            self.load_word(word);
            self.code().local_set(SCRATCH);
            SCRATCH
        })
    }

    fn check_hook(&mut self, hook: u32) {
        let flags = &mut self.compiler.hook_flags;
        while flags.len() <= hook as usize / 4 {
            flags.add();
            self.vm.hooks.unpublish();
        }
        let flag = at(self.vm.space.address_of(flags.at(hook / 4)) + hook % 4);
        self.code().i32_const(0).i32_load8_u(flag);
        self.exit_if(Reason::Hook);
    }

    fn count(&mut self, probe: u32) {
        let (count, is_touched) = self.vm.counters.cells(probe);
        let (count, is_touched) = (
            self.compiler.address_of(count),
            self.compiler.address_of(is_touched),
        );
        if crate::probes::is_entry_counter(probe) {
            self.set_flag(count);
        } else {
            let mut code = self.code();
            code.i32_const(0).i32_const(0).i64_load(at(count));
            code.i64_const(1).i64_add().i64_store(at(count));
        }
        self.set_flag(is_touched);
    }

    fn set_flag(&mut self, address: u32) {
        if self.facts().establish(address) {
            let mut code = self.code();
            code.i32_const(0).i32_const(1).i32_store8(at(address));
        }
    }
}
