//! The ways out to the interpreter. An exit jumps, with its number, to a stub at the function's end.
//!
//! A stub writes one scope's live variables to the image, and goes on to the stub of that scope's caller.
//! Exits with the same live variables share one.

use rustc_hash::FxHashMap;
use wasm_encoder::BlockType;

use super::{Emitter, FUEL, IMAGE, SCRATCH};
use crate::code::{Reg, Variable};
use crate::compiler::context::{EXITED, STEPS_PER_CHECK, TRAILER_BYTES, result};
use crate::compiler::module::at;
use crate::compiler::{Exit, Reason};

/// A scope, and variables in the unit's registers.
type Stub = (u16, Vec<Variable>);

#[derive(Default)]
pub(super) struct Exits {
    pub all: Vec<Exit>,
    /// Innermost first, so a stub can only go on to a later one.
    stubs: Vec<Stub>,
    numbers: FxHashMap<Stub, u32>,
    /// The stub of each inlined scope's caller.
    onward: FxHashMap<u16, u32>,
}

impl Emitter<'_> {
    /// What is live at the current op, below a register.
    fn stub_here(&mut self, end: Reg) -> Stub {
        let mut variables = self.live_at(self.pc);
        variables.retain(|it| it.register < end);
        variables
            .iter_mut()
            .for_each(|it| it.register += self.current.base);
        (self.current.scope, variables)
    }

    fn jump_to_stub(&mut self, reason: Reason) {
        let stub = match reason {
            Reason::Call(base) => self.stub_here(base),
            _ => self.stub_here(Reg::MAX),
        };
        let exit = Exit {
            pc: self.pc,
            scope: self.current.scope,
            reason,
        };
        let Exits {
            all,
            stubs,
            numbers,
            ..
        } = &mut self.exits;
        let stub = *numbers.entry(stub).or_insert_with_key(|stub| {
            stubs.push(stub.clone());
            stubs.len() as u32 - 1
        });
        all.extend((all.last() != Some(&exit)).then_some(exit));
        let (number, depth) = (all.len() as i32 - 1, self.nesting + stub);
        self.code().i32_const(number).br(depth);
    }

    /// Leaves the current op to the interpreter.
    pub(super) fn exit(&mut self, reason: Reason) {
        self.jump_to_stub(reason);
        self.facts = None;
    }

    /// Takes the condition from the stack.
    pub(super) fn exit_if(&mut self, reason: Reason) {
        self.open_unlikely();
        self.jump_to_stub(reason);
        self.close();
    }

    /// Back at the call of an inlined scope, whose frame starts at `base`.
    pub(super) fn end_scope(&mut self, scope: u16, base: Reg) {
        if self.exits.stubs.iter().any(|it| it.0 == scope) {
            let (stub, number) = (self.stub_here(base), self.exits.stubs.len() as u32);
            self.exits.stubs.push(stub.clone());
            self.exits.numbers.insert(stub, number);
            self.exits.onward.insert(scope, number);
        }
    }

    /// Exits unless there is fuel for a step.
    pub(super) fn check_fuel(&mut self) {
        if self.facts().steps <= 0 {
            let mut code = self.code();
            code.local_get(FUEL).i32_const(STEPS_PER_CHECK).i32_lt_s();
            self.exit_if(Reason::Ordinary);
            self.facts().steps = STEPS_PER_CHECK;
        }
    }

    pub(super) fn charge(&mut self, steps: i32) {
        if steps != 0 {
            let mut code = self.code();
            code.local_get(FUEL).i32_const(steps).i32_sub();
            code.local_set(FUEL);
            self.facts().steps -= steps;
        }
    }

    /// Takes the steps from a local.
    pub(super) fn charge_local(&mut self, steps: u32) {
        let mut code = self.code();
        code.local_get(FUEL).local_get(steps).i32_sub();
        code.local_set(FUEL);
        self.facts().steps = 0;
    }

    /// Ends the function, and gives the number of blocks that have to be open around its body.
    pub(super) fn write_stubs(&mut self, place: u32, image_bytes: u32) -> u32 {
        let stubs = std::mem::take(&mut self.exits.stubs);
        let last = stubs.len() as u32;
        for ((scope, variables), number) in stubs.into_iter().zip(0..) {
            self.code().end();
            for variable in variables {
                let (local, place) = (self.local(variable), at(4 * u32::from(variable.register)));
                let mut code = self.code();
                code.local_get(IMAGE).local_get(local);
                match variable.is_wide {
                    true => code.i64_store(place),
                    false => code.i32_store(place),
                };
            }
            let onward = self.exits.onward.get(&scope).copied().unwrap_or(last);
            self.code().br(onward - number - 1);
        }
        let trailer = image_bytes - TRAILER_BYTES;
        let fuel_left = at(self.compiler.address_of(&self.compiler.context.fuel));
        let mut code = self.code();
        code.end().local_set(SCRATCH);
        code.local_get(IMAGE).i32_const(place as i32);
        code.i32_store(at(trailer));
        code.local_get(IMAGE).local_get(SCRATCH);
        code.i32_store(at(trailer + 4));
        code.local_get(FUEL).i32_const(EXITED).i32_ne();
        code.if_(BlockType::Empty);
        code.i32_const(0).local_get(FUEL).i32_store(fuel_left).end();
        code.i64_const(result(EXITED, 0)).end();
        last + 1
    }
}
