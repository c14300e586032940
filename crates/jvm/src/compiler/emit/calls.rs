//! Calls, inlining and returns.

use jarlab_program::bytecode::Dispatch;
use wasm_encoder::{BlockType, ValType};

use super::control::{Join, View};
use super::intrinsics::Attempt;
use super::objects::Stored;
use super::{Current, Emitter, FUEL, IMAGE, Kind, SCRATCH, WIDE_SCRATCH};
use crate::classes::{ClassId, MethodId};
use crate::code::{Global, Op, Reg, Unary, Variable};
use crate::compiler::context::{EXITED, PASSED_REGISTERS, Question};
use crate::compiler::layout::Layout;
use crate::compiler::module::{Signature, at};
use crate::compiler::services::Service;
use crate::compiler::{MAX_FRAME, Reason, Scope};

/// Sizes are counted in ops that have been reached. A trivial method is no larger than its call, and a small one has to
/// be in demand.
const TRIVIAL_OPS: usize = 6;
const SMALL_OPS: usize = 36;
const CALLS_IN_DEMAND: u32 = 500;
/// Beyond this many in one function, only trivial methods are inlined, and beyond twice as many none.
const INLINED_OPS: usize = 250;
const MAX_DEPTH: usize = 6;

/// How a call finds its function.
enum Callee {
    Entry(u32),
    /// `SCRATCH` has the address of the word that names it.
    Found,
}

impl Emitter<'_> {
    /// Emits a call. Returns false for any other op. `address` is the local that has an appendix's address.
    pub(super) fn call_op(&mut self, op: Op, address: Option<u32>) -> bool {
        match op {
            Op::CallStatic { base, entry } => self.call_entry(base, entry),
            Op::CallDirect { base, entry } => {
                self.check_not_null(base);
                self.call_entry(base, entry);
            }
            Op::CallVirtual { base, method, .. } => self.call_virtual(base, method),
            Op::CallFast {
                has_receiver,
                base,
                path,
                entry,
            } => {
                if has_receiver {
                    self.check_not_null(base);
                }
                self.call_fast(base, path, entry);
            }
            Op::CallWithAppendix {
                base,
                appendix,
                address: fixed,
                entry,
            } => {
                let global = Global {
                    value: appendix,
                    address: fixed,
                };
                self.get_static(global, Stored::Word, address);
                self.call_entry(base, entry);
            }
            Op::CallHandle { base } => self.call_found(base, base, Service::HandleTarget),
            Op::CallMember {
                dispatch,
                base,
                member,
            } => {
                if dispatch != Dispatch::Static {
                    self.check_not_null(base);
                }
                let service = match dispatch {
                    Dispatch::Static | Dispatch::Special => Service::MemberTarget,
                    Dispatch::Virtual | Dispatch::Interface => Service::SelectedMemberTarget,
                };
                self.call_found(base, member, service);
            }
            Op::TryFast { path } => self.try_fast(path),
            Op::Native { native } => self.call_native(native),
            Op::ReturnVoid => self.leave(None),
            Op::Return { from } => self.leave(Some((from, Kind::Int))),
            Op::ReturnWide { from } => self.leave(Some((from, Kind::Long))),
            _ => return false,
        }
        true
    }

    /// The arguments of the current op, from its base on.
    fn arguments(&mut self, base: Reg) -> Vec<Variable> {
        let mut arguments = self.live_at(self.pc);
        arguments.retain(|it| it.register >= base);
        if let View::Op(Op::CallWithAppendix { appendix, .. }, _) = self.view(self.pc, false) {
            arguments.push(Variable {
                register: appendix,
                is_wide: false,
            });
        }
        arguments
    }

    /// Returns `None` if nothing reads the current call's result.
    fn wanted_result(&mut self, base: Reg) -> Option<Kind> {
        let live = self.live_at(self.pc + 1);
        live.into_iter()
            .find(|it| it.register == base)
            .map(Kind::of)
    }

    fn call_entry(&mut self, base: Reg, entry: u32) {
        let routine = self.vm.code.routine(entry);
        if let Some((path, body)) = routine.and_then(|it| it.fast_path()) {
            return self.call_fast(base, path, body);
        }
        match self.layout_to_inline(entry) {
            Some(layout) => self.inline(base, entry, &layout),
            None => self.call(base, Callee::Entry(entry)),
        }
    }

    fn call_found(&mut self, base: Reg, finder: Reg, service: Service) {
        self.check_not_null(finder);
        self.get_int(finder);
        self.get_int(base);
        self.serve(service);
        self.code().local_set(SCRATCH);
        self.call(base, Callee::Found);
    }

    fn call(&mut self, base: Reg, callee: Callee) {
        let arguments = self.arguments(base);
        for &argument in &arguments {
            let slot = argument.register - base;
            if slot + Reg::from(argument.is_wide) >= PASSED_REGISTERS {
                self.store_slot(slot, argument);
            }
        }
        self.code().local_get(FUEL).local_get(IMAGE);
        for register in base..base + PASSED_REGISTERS {
            let holds = |it: &&Variable| {
                it.register == register || it.is_wide && it.register + 1 == register
            };
            match arguments.iter().find(holds) {
                Some(argument) if argument.is_wide => {
                    self.get(argument.register, Kind::Long);
                    let shift = 32 * i64::from(register - argument.register);
                    self.code().i64_const(shift).i64_shr_u().i32_wrap_i64();
                }
                Some(_) => self.get_int(register),
                None => self.constant(0),
            }
        }
        match callee {
            Callee::Entry(entry) if entry == self.start => {
                let own = self.index;
                self.code().call(own);
            }
            Callee::Entry(entry) => {
                let word = self.compiler.word_for(entry);
                self.load_word(word);
                self.code().call_indirect(0, Signature::Function as u32);
            }
            Callee::Found => {
                let mut code = self.code();
                code.local_get(SCRATCH).i32_load(at(0));
                code.call_indirect(0, Signature::Function as u32);
            }
        }
        self.take_fuel(Reason::Call(base));
        match self.wanted_result(base) {
            Some(Kind::Int) => {
                self.code().local_get(WIDE_SCRATCH).i32_wrap_i64();
                self.set(base, Kind::Int);
            }
            result => self.take_result(base, result),
        }
    }

    /// Takes the fuel from the result on the stack, which stays in `WIDE_SCRATCH`.
    fn take_fuel(&mut self, if_exited: Reason) {
        let mut code = self.code();
        code.local_tee(WIDE_SCRATCH).i64_const(32).i64_shr_u();
        code.i32_wrap_i64().local_tee(FUEL);
        code.i32_const(EXITED).i32_eq();
        self.exit_if(if_exited);
        self.facts().steps = 0;
    }

    /// Takes a call's result from the context's slots.
    fn take_result(&mut self, to: Reg, result: Option<Kind>) {
        if let Some(kind) = result {
            self.load_slot(0, kind);
            self.set(to, kind);
        }
    }

    fn call_virtual(&mut self, base: Reg, method: MethodId) {
        self.check_not_null(base);
        let known = self.known_class(base);
        if let Some(entry) = known.and_then(|class| self.vm.dispatch(class, method).ok()) {
            return self.call_entry(base, entry);
        }
        let seen = self.compiler.expected_receivers(self.pc);
        let is_only_one = seen.len() == 1 && !self.compiler.favourites.contains_key(&self.pc);
        let selected = |&class| Some((class, self.vm.dispatch(class, method).ok()?));
        let targets: Vec<(ClassId, u32)> = seen.iter().filter_map(selected).collect();
        let (inlined, called): (Vec<_>, Vec<_>) = targets.into_iter().partition(|&(_, entry)| {
            let routine = self.vm.code.routine(entry);
            routine.is_some_and(|it| it.fast_path().is_some())
                || self.layout_to_inline(entry).is_some()
        });
        let receiver = self.current.base + base;
        if is_only_one && let [(class, entry)] = &inlined[..] {
            self.get_class(base);
            self.code().i32_const(class.0 as i32).i32_ne();
            self.exit_if(Reason::Surprise);
            self.facts().learn_class(receiver, *class);
            return self.call_entry(base, *entry);
        }

        let mut done = self.open(BlockType::Empty);
        for (class, entry) in inlined {
            let facts = self.facts.clone();
            self.get_class(base);
            self.code().i32_const(class.0 as i32).i32_eq();
            self.open_if(BlockType::Empty);
            self.facts().learn_class(receiver, class);
            self.call_entry(base, entry);
            self.jump(&mut done);
            self.close();
            self.facts = facts;
        }
        self.get_class(base);
        if let Some(&(class, entry)) = called.first() {
            let word = self.compiler.word_for(entry);
            let mut code = self.code();
            code.local_tee(SCRATCH).i32_const(class.0 as i32).i32_eq();
            self.open_if(BlockType::Result(ValType::I32));
            let mut code = self.code();
            code.i32_const(word as i32).else_().local_get(SCRATCH);
            self.ask(Question::Selects, method.0);
            self.close();
        } else {
            self.ask(Question::Selects, method.0);
        }
        self.code().local_set(SCRATCH);
        self.call(base, Callee::Found);
        self.land(done);
    }

    /// `body` is what runs if the fast path declines.
    fn call_fast(&mut self, base: Reg, path: u16, body: u32) {
        self.check_fuel();
        // The interpreter may need a frame for it.
        self.depth = self.depth.max(self.callers.len() as u32 + 2);
        if self.vm.calls_of(body) == 0 {
            self.attempt(base, path, &mut None);
            return self.charge(1);
        }
        let mut done = self.open(BlockType::Empty);
        let mut declined = Some(self.open(BlockType::Empty));
        self.attempt(base, path, &mut declined);
        self.charge(1);
        self.jump(&mut done);
        self.land(declined.unwrap_or_default());
        if self.facts.is_some() {
            self.call(base, Callee::Entry(body));
        }
        self.land(done);
    }

    /// Tries a fast path. Without a place to go if it declines, declining is a surprise.
    fn attempt(&mut self, base: Reg, path: u16, declined: &mut Option<Join>) {
        let mut done = self.open(BlockType::Empty);
        match self.intrinsic(base, path, declined) {
            Attempt::Whole => return self.land(done),
            Attempt::CommonCase(rest) => {
                self.jump(&mut done);
                self.land(rest);
            }
            Attempt::None => {}
        }
        self.serve_fast_path(base, path);
        self.decline_if(declined);
        self.charge_local(SCRATCH);
        let result = self.wanted_result(base);
        self.take_result(base, result);
        self.land(done);
    }

    /// Takes the condition from the stack.
    pub(super) fn decline_if(&mut self, declined: &mut Option<Join>) {
        match declined {
            Some(join) => self.jump_if(join),
            None => self.exit_if(Reason::Surprise),
        }
    }

    /// Leaves the steps in `SCRATCH`, and on the stack whether it declined.
    fn serve_fast_path(&mut self, base: Reg, path: u16) {
        self.store_arguments(base);
        self.code().i32_const(path.into()).i32_const(0);
        self.serve(Service::FastPath);
        self.code().local_tee(SCRATCH).i32_const(0).i32_lt_s();
    }

    fn store_arguments(&mut self, base: Reg) {
        for argument in self.arguments(base) {
            self.store_slot(argument.register - base, argument);
        }
    }

    /// Only a unit's own routine gets here: calls go past it.
    fn try_fast(&mut self, path: u16) {
        let mut declined = self.open(BlockType::Empty);
        self.serve_fast_path(0, path);
        self.jump_if(&mut declined);
        self.charge_local(SCRATCH);
        self.leave_with_slots();
        self.land(declined);
    }

    fn call_native(&mut self, native: u32) {
        self.store_arguments(0);
        let slot = self.compiler.host.callbacks.calling_native;
        let mut code = self.code();
        code.local_get(FUEL).i32_const(native as i32);
        code.i32_const(slot as i32);
        code.call_indirect(0, Signature::Native as u32);
        self.take_fuel(Reason::Ordinary);
        self.leave_with_slots();
    }

    fn layout_to_inline(&mut self, entry: u32) -> Option<Layout> {
        let routine = self.vm.code.routine(entry)?;
        let limit = match self.inlined_ops / INLINED_OPS {
            0 if self.vm.calls_of(entry) >= CALLS_IN_DEMAND => SMALL_OPS,
            0 | 1 => TRIVIAL_OPS,
            _ => return None,
        };
        let is_under_way = |it: &Current| it.start == routine.start;
        if routine.is_redefinable
            || routine.shape.origins.len() > 5 * limit
            || routine.shape.frame_size > MAX_FRAME
            || self.current.base > MAX_FRAME
            || self.callers.len() >= MAX_DEPTH
            || self.callers.iter().chain([&self.current]).any(is_under_way)
        {
            return None;
        }
        let layout = self.layout_from(entry, false);
        (self.weight_of(&layout) <= limit).then_some(layout)
    }

    fn weight_of(&self, layout: &Layout) -> usize {
        let weight = |pc| match self.view(pc, false) {
            View::Op(Op::Nop | Op::Enter(_) | Op::Probe { .. } | Op::Hook { .. }, _) => 0,
            View::Op(Op::CallStatic { .. } | Op::CallDirect { .. } | Op::CallVirtual { .. }, _) => {
                2
            }
            _ => 1,
        };
        layout.ops().map(weight).sum()
    }

    fn inline(&mut self, base: Reg, entry: u32, layout: &Layout) {
        let Some(routine) = self.vm.code.routine(entry) else {
            return self.exit(Reason::Ordinary);
        };
        let (start, size) = (routine.start, routine.shape.frame_size);
        self.check_fuel();
        self.charge(1);
        let (call, result) = (self.pc, self.wanted_result(base));
        let (scope, first) = (self.scopes.len() as u16, self.current.base + base);
        self.scopes.push(Scope {
            caller: Some((self.current.scope, call)),
            base: first,
        });
        let callee = Current {
            scope,
            base: first,
            start,
            inlined: Some((self.open(BlockType::Empty), result)),
        };
        self.callers
            .push(std::mem::replace(&mut self.current, callee));
        self.registers = self.registers.max(first + size);
        self.depth = self.depth.max(self.callers.len() as u32 + 1);
        self.inlined.push(start);
        self.inlined_ops += self.weight_of(layout);

        self.write_blocks(layout);

        let inlined = self.current.inlined.take();
        if let (Some(caller), Some((returns, _))) = (self.callers.pop(), inlined) {
            (self.current, self.pc) = (caller, call);
            self.land(returns);
            self.end_scope(scope, base);
        }
    }

    fn leave(&mut self, result: Option<(Reg, Kind)>) {
        if self.current.inlined.is_some() {
            match result {
                Some((from, Kind::Int)) => self.copy(Unary { to: 0, from }),
                Some((from, kind)) => self.unary(Unary { to: 0, from }, kind, kind, |it| it),
                None => {}
            }
            return self.return_to_caller();
        }
        match result {
            Some((register, Kind::Int)) => self.get_int(register),
            Some((register, _)) => {
                let is_wide = true;
                self.store_slot(0, Variable { register, is_wide });
                self.load_slot(0, Kind::Int);
            }
            None => self.constant(0),
        }
        self.return_from_function();
    }

    fn leave_with_slots(&mut self) {
        if let Some((_, result)) = self.current.inlined {
            self.take_result(0, result);
            return self.return_to_caller();
        }
        self.load_slot(0, Kind::Int);
        self.return_from_function();
    }

    fn return_to_caller(&mut self) {
        if let Some((mut returns, result)) = self.current.inlined.take() {
            self.jump(&mut returns);
            self.current.inlined = Some((returns, result));
        }
    }

    /// The result's low bits are on the stack.
    fn return_from_function(&mut self) {
        let mut code = self.code();
        code.i64_extend_i32_u().local_get(FUEL).i64_extend_i32_u();
        code.i64_const(32).i64_shl().i64_or().return_();
        self.facts = None;
    }
}
