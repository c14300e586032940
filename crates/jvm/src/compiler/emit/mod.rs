//! Writes the function for one place, in one pass over its blocks and those of the methods that it inlines.
//!
//! An inlined method's registers start at its call's base, as its frame would. So its arguments are in place.
//! Each register has a local for 32 bits and one for 64, and floats are held as their bits.

mod arithmetic;
mod calls;
mod control;
mod exits;
mod facts;
mod intrinsics;
mod objects;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wasm_encoder::{BlockType, Function, InstructionSink, ValType};

use super::context::{BYTES_PER_FRAME, PASSED_REGISTERS, STEPS_PER_CHECK, TRAILER_BYTES};
use super::module::{Body, Signature, at};
use super::{Compiler, MAX_FRAME, MAX_OPS, Plan, Scope};
use crate::Vm;
use crate::code::{Holding, Op, Reg, Variable};
use control::Join;
use exits::Exits;
use facts::Facts;

/// The parameters, and then the locals that every function has.
const FUEL: u32 = 0;
const IMAGE: u32 = 1;
const FIRST_PASSED: u32 = 2;
const SCRATCH: u32 = 5;
const MORE_SCRATCH: u32 = 6;
const WIDE_SCRATCH: u32 = 7;
const COMMON_LOCALS: [ValType; 3] = {
    use ValType::{I32, I64};
    [I32, I32, I64]
};

/// Maps of routines this small are kept, since they are inlined again and again.
const KEPT_MAP_OPS: usize = 64;

/// A browser refuses a whole module for one function of 7 MB, and takes long over one far smaller.
const MAX_FUNCTION_BYTES: usize = 1 << 20;

pub(super) struct Emitted {
    pub body: Body,
    pub plan: Plan,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Int,
    Long,
    Float,
    Double,
}

impl Kind {
    fn is_wide(self) -> bool {
        matches!(self, Kind::Long | Kind::Double)
    }

    fn of(variable: Variable) -> Kind {
        match variable.is_wide {
            true => Kind::Long,
            false => Kind::Int,
        }
    }
}

/// The routine whose ops are being written.
struct Current {
    scope: u16,
    base: Reg,
    start: u32,
    /// For an inlined routine: where its returns lead, and the result that its caller wants.
    inlined: Option<(Join, Option<Kind>)>,
}

struct Emitter<'a> {
    vm: &'a mut Vm,
    compiler: &'a mut Compiler,
    /// The unit's first op, and the function's index in its module.
    start: u32,
    index: u32,
    /// The ops that stood where a detour or a handover is left out.
    unpatched: FxHashMap<u32, Op>,
    maps: FxHashMap<u32, Rc<[Box<[Reg]>]>>,

    bytes: Vec<u8>,
    unlikely: Vec<u32>,
    nesting: u32,
    locals: FxHashMap<Variable, u32>,
    local_types: Vec<ValType>,
    exits: Exits,
    scopes: Vec<Scope>,
    /// The routines that are being written, outermost first.
    callers: Vec<Current>,
    current: Current,
    pc: u32,
    /// The facts are `None` where no control arrives.
    facts: Option<Facts>,

    registers: Reg,
    depth: u32,
    inlined: Vec<u32>,
    inlined_ops: usize,
}

/// Returns `None` for code that stays with the interpreter.
pub(super) fn emit(
    vm: &mut Vm,
    compiler: &mut Compiler,
    place: u32,
    index: u32,
    with_detours: bool,
) -> Option<Emitted> {
    let start = compiler.entry_points[place as usize].pc;
    let routine = vm.code.routine(start)?;
    let (shape, routine_start) = (&routine.shape, routine.start);
    let needs_frames = |op| matches!(op, Op::Native { native } if vm.natives.needs_frames(native));
    let passed_counter =
        (start < routine.counter() && routine.detour.is_none()).then(|| routine.counter());
    if shape.frame_size > MAX_FRAME
        || routine.is_redefinable && passed_counter.is_some()
        || shape.origins.len() > MAX_OPS
        || shape.extras.replacement.is_some_and(needs_frames)
    {
        return None;
    }
    let has_receiver = !vm.classes.method(routine.method).is_static();
    let mut facts = Facts::with_steps(STEPS_PER_CHECK);
    if has_receiver && shape.fixed_arguments & 1 != 0 {
        facts.learn_not_null(0);
    }
    let left_out = vm.code.detours().filter(|_| !with_detours);
    let counter = (start == routine.counter()).then_some((start, Op::Enter(shape.extras.heat)));
    let mut emitter = Emitter {
        start,
        index,
        unpatched: (left_out.map(|it| (it.hook, it.replaced)).chain(counter)).collect(),
        maps: FxHashMap::default(),
        bytes: Vec::new(),
        unlikely: Vec::new(),
        nesting: 0,
        locals: FxHashMap::default(),
        local_types: COMMON_LOCALS.into(),
        exits: Exits::default(),
        scopes: vec![Scope {
            caller: None,
            base: 0,
        }],
        callers: Vec::new(),
        current: Current {
            scope: 0,
            base: 0,
            start: routine_start,
            inlined: None,
        },
        pc: start,
        facts: Some(facts),
        registers: shape.frame_size,
        depth: 1,
        inlined: Vec::from_iter(passed_counter),
        inlined_ops: 0,
        vm,
        compiler,
    };
    emitter.receive_registers();
    let layout = emitter.layout_from(start, true);
    emitter.write_blocks(&layout);
    Some(emitter.finish(place)).filter(|it| it.plan.code_bytes <= MAX_FUNCTION_BYTES)
}

impl Emitter<'_> {
    fn code(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn facts(&mut self) -> &mut Facts {
        self.facts.get_or_insert_default()
    }

    /// What may still be read when an op is about to run, in its routine's registers.
    fn live_at(&mut self, pc: u32) -> Vec<Variable> {
        let Some(routine) = self.vm.code.routine(pc) else {
            return Vec::new();
        };
        let is_kept = routine.detour.is_none() && routine.shape.origins.len() <= KEPT_MAP_OPS;
        let known = match is_kept {
            true => &mut self.compiler.maps,
            false => &mut self.maps,
        };
        let maps = known.entry(routine.start).or_insert_with(|| {
            routine
                .make_maps(&self.vm.classes, Holding::Variables)
                .into()
        });
        let map = maps.get((pc - routine.start) as usize).into_iter();
        map.flatten().map(|&it| Variable::from_map(it)).collect()
    }

    /// The WebAssembly local for one of the unit's registers.
    fn local(&mut self, variable: Variable) -> u32 {
        *self.locals.entry(variable).or_insert_with(|| {
            self.local_types.push(match variable.is_wide {
                true => ValType::I64,
                false => ValType::I32,
            });
            SCRATCH + self.local_types.len() as u32 - 1
        })
    }

    fn local_of(&mut self, register: Reg, kind: Kind) -> u32 {
        self.local(Variable {
            register: self.current.base + register,
            is_wide: kind.is_wide(),
        })
    }

    fn get(&mut self, register: Reg, kind: Kind) {
        let local = self.local_of(register, kind);
        let mut code = self.code();
        code.local_get(local);
        match kind {
            Kind::Float => code.f32_reinterpret_i32(),
            Kind::Double => code.f64_reinterpret_i64(),
            Kind::Int | Kind::Long => &mut code,
        };
    }

    fn constant(&mut self, value: i32) {
        self.code().i32_const(value);
    }

    fn get_int(&mut self, register: Reg) {
        self.get(register, Kind::Int);
    }

    fn set(&mut self, register: Reg, kind: Kind) {
        let (local, in_unit) = (self.local_of(register, kind), self.current.base + register);
        self.facts().forget(in_unit);
        let mut code = self.code();
        match kind {
            Kind::Float => code.i32_reinterpret_f32(),
            Kind::Double => code.i64_reinterpret_f64(),
            Kind::Int | Kind::Long => &mut code,
        };
        code.local_set(local);
    }

    /// Loads a word of the machine's own memory.
    fn load_word(&mut self, address: u32) {
        self.code().i32_const(0).i32_load(at(address));
    }

    fn slot_address(&self, register: Reg) -> u32 {
        self.compiler
            .address_of(&self.compiler.context.slots[register as usize])
    }

    fn load_slot(&mut self, register: Reg, kind: Kind) {
        let slot = at(self.slot_address(register));
        match kind.is_wide() {
            true => self.code().i32_const(0).i64_load(slot),
            false => self.code().i32_const(0).i32_load(slot),
        };
    }

    fn store_slot(&mut self, slot: Reg, from: Variable) {
        let slot = at(self.slot_address(slot));
        self.code().i32_const(0);
        self.get(from.register, Kind::of(from));
        match from.is_wide {
            true => self.code().i64_store(slot),
            false => self.code().i32_store(slot),
        };
    }

    fn receive_registers(&mut self) {
        let facts = self.facts.clone();
        for variable in self.live_at(self.start) {
            let (register, kind) = (variable.register, Kind::of(variable));
            let passed = FIRST_PASSED + u32::from(register);
            if register + Reg::from(variable.is_wide) >= PASSED_REGISTERS {
                self.load_slot(register, kind);
            } else if variable.is_wide {
                let mut code = self.code();
                code.local_get(passed + 1).i64_extend_i32_u();
                code.i64_const(32).i64_shl();
                code.local_get(passed).i64_extend_i32_u().i64_or();
            } else {
                self.code().local_get(passed);
            }
            self.set(register, kind);
        }
        self.facts = facts;
    }

    fn finish(mut self, place: u32) -> Emitted {
        let image_bytes =
            (4 * u32::from(self.registers) + TRAILER_BYTES).max(BYTES_PER_FRAME * (self.depth + 1));
        self.code().unreachable();
        let stubs = self.write_stubs(place, image_bytes);

        let context = &self.compiler.context;
        let mut function = Function::new_with_locals_types(self.local_types);
        let mut code = function.instructions();
        let lowest = self.compiler.address_of(&context.images) + image_bytes;
        code.local_get(IMAGE).i32_const(lowest as i32).i32_lt_u();
        code.local_get(FUEL).i32_const(STEPS_PER_CHECK).i32_le_s();
        code.i32_or();
        let mut unlikely = vec![function.byte_len() as u32];
        let mut code = function.instructions();
        code.if_(BlockType::Empty);
        for parameter in FUEL..SCRATCH {
            code.local_get(parameter);
        }
        code.i32_const(self.compiler.host.callbacks.declining as i32);
        code.call_indirect(0, Signature::Function as u32);
        code.return_().end();
        code.local_get(FUEL).i32_const(1).i32_sub().local_set(FUEL);
        code.local_get(IMAGE).i32_const(image_bytes as i32);
        code.i32_sub().local_set(IMAGE);
        for _ in 0..stubs {
            code.block(BlockType::Result(ValType::I32));
        }
        let prologue = function.byte_len() as u32;
        unlikely.extend(self.unlikely.iter().map(|it| prologue + it));
        function.raw(self.bytes);
        Emitted {
            plan: Plan {
                image_bytes,
                exits: self.exits.all,
                scopes: self.scopes,
                inlined: self.inlined,
                code_bytes: function.byte_len(),
            },
            body: Body { function, unlikely },
        }
    }
}
