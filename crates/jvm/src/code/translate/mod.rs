//! Translates a method's stack code to register code, in one pass over its reachable instructions.
//!
//! This is no verifier, but it refuses what the interpreter relies on never meeting: a register outside the
//! frame, a stack of uneven depth, and code that runs off its end.

mod arithmetic;
#[cfg(any(test, fuzzing))]
pub mod audit;
mod hooks;
mod instructions;
mod jumps;
mod liveness;
mod stack;
mod subroutines;

use std::collections::BTreeSet;

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{
    Body, Handler, Instruction, Pool, SPARE_LOCALS, SPARE_STACK, Type, flags,
};
use jarlab_program::classfile::Damage;

use super::{Catch, Heat, Op, Reg, Site, SiteKind, Unary};
use crate::MethodProbes;
use crate::classes::{Known, Method};
use crate::probes::entry_counter;
pub(crate) use hooks::Substitute;
use jumps::{Edge, Label};
pub(crate) use liveness::{Holding, Variable};
use stack::{Entry, Width};

/// Why a method is refused, as the start of a sentence.
pub(super) struct Invalid(pub &'static str);

impl From<Damage> for Invalid {
    fn from(_: Damage) -> Invalid {
        Invalid("Damaged code")
    }
}

type Checked<T = ()> = Result<T, Invalid>;

#[derive(Clone, Copy)]
pub(crate) struct Extras {
    pub fast_path: Option<u16>,
    pub replacement: Option<Op>,
    pub maps: Option<Holding>,
    pub heat: Heat,
}

/// Everything about a translation but its ops.
pub(crate) struct Shape {
    pub extras: Extras,
    pub frame_size: u16,
    /// Where a handler finds its exception.
    pub stack_base: Reg,
    /// For a synchronized method: the register of its lock, and the first op at which it is held.
    pub lock: Option<(Reg, u32)>,
    pub catches: Vec<Catch>,
    /// A bit for each of the first registers that holds the same argument throughout.
    pub fixed_arguments: u32,
    /// The instruction that each op came from.
    pub origins: Vec<u32>,
    /// The bytecode offset of each instruction.
    pub offsets: Vec<u16>,
    pub lines: Vec<u16>,
    /// For a substitute, the first op of each of its instructions.
    pub substitute_starts: Vec<u32>,
}

pub(super) struct Translation {
    pub ops: Vec<Op>,
    pub shape: Shape,
    pub maps: Vec<Box<[Reg]>>,
    /// For a substitute, how many ops its method has.
    pub ops_before: u32,
}

/// The origin of ops that run before the first instruction. No handler guards them.
const PROLOGUE: u32 = u32::MAX;

struct Translator<'a> {
    body: &'a Body,
    pool: &'a Pool,
    known: &'a Known,
    probes: Option<&'a MethodProbes>,
    /// How many instructions there were before subroutines were copied.
    original_length: u32,
    result: Type,
    out: Translation,
    /// The instruction being translated, and the one to go on with.
    at: u32,
    next: u32,
    stack: Vec<Entry>,
    /// What the maps list.
    held: Holding,
    /// Registers that the current instruction took from the stack.
    taken: Vec<Reg>,
    /// The spare variables that a substitute has filled.
    spare: Vec<Reg>,
    /// The locals that each instruction may still read. Only for maps.
    live: Option<liveness::Liveness>,
    /// For each instruction: whether something jumps there, with what stack, and its first op.
    is_target: Vec<bool>,
    arrivals: Vec<Option<Vec<Width>>>,
    starts: Vec<Option<u32>>,
    waiting: BTreeSet<u32>,
    jumps: Vec<(usize, Label)>,
    edges: Vec<Edge>,
    substituted: Option<u32>,
    junction: Option<hooks::Junction>,
    /// Ops before this one may be jumped over, so none may merge with a later one.
    settled: usize,
}

pub(super) fn translate(
    method: &Method,
    known: &Known,
    extras: Extras,
    substitute: Option<&Substitute>,
) -> Checked<Translation> {
    let descriptor = MethodDescriptor::parse(&method.descriptor)?;
    let receiver = (!method.is_static()).then_some(Type::Reference);
    let parameters: Vec<Type> = receiver
        .into_iter()
        .chain(descriptor.parameter_types())
        .collect();
    let parameter_slots = descriptor.slots() + receiver.iter().len();

    let mut body = match extras.replacement {
        Some(_) => Body {
            max_locals: parameter_slots.min(u16::MAX.into()) as u16,
            ..Body::default()
        },
        None => method
            .class
            .definition
            .body(method)?
            .ok_or(Invalid("No code"))?,
    };
    let original_length = body.instructions.len() as u32;
    subroutines::inline(&mut body)?;
    if parameter_slots > body.max_locals.into() {
        return Err(Invalid("Too few local variables for the arguments"));
    }
    let probes = method.probes();
    if probes.is_some_and(|it| !it.hooks.is_empty()) {
        body.max_locals = body.max_locals.saturating_add(SPARE_LOCALS);
        body.max_stack = body.max_stack.saturating_add(SPARE_STACK);
    }
    let is_locked = method.has(flags::SYNCHRONIZED)
        && &*method.name != "<clinit>"
        && extras.replacement.is_none();
    let stack_base = body.max_locals as usize + usize::from(is_locked);
    // Two more, for a swap and for the appendix of a linked call.
    let frame_size = u16::try_from(stack_base + body.max_stack as usize + 2)
        .map_err(|_| Invalid("Too large a frame"))?;

    let (count, held) = (
        body.instructions.len(),
        extras.maps.unwrap_or(Holding::References),
    );
    let mut translator = Translator {
        body: &body,
        pool: &method.class.definition.pool,
        known,
        probes,
        original_length,
        result: Type::of(descriptor.result),
        out: Translation {
            ops: Vec::with_capacity(count),
            shape: Shape {
                extras,
                frame_size,
                stack_base: stack_base as Reg,
                lock: None,
                catches: Vec::new(),
                fixed_arguments: fixed_arguments(&body, parameter_slots),
                origins: Vec::with_capacity(count),
                offsets: Vec::new(),
                lines: Vec::new(),
                substitute_starts: Vec::new(),
            },
            maps: Vec::new(),
            ops_before: 0,
        },
        at: PROLOGUE,
        next: 0,
        stack: Vec::new(),
        held,
        taken: parameter_registers(&parameters, held),
        spare: Vec::new(),
        live: extras.maps.map(|it| liveness::Liveness::of(&body, it)),
        is_target: vec![false; count],
        arrivals: vec![None; count],
        starts: vec![None; count],
        waiting: BTreeSet::new(),
        jumps: Vec::new(),
        edges: Vec::new(),
        substituted: substitute.map(|it| it.at),
        junction: None,
        settled: 0,
    };
    translator.emit(Op::Enter(extras.heat));
    if let Some(path) = extras.fast_path {
        translator.emit(Op::TryFast { path });
        translator.emit(Op::Enter(extras.heat));
    }
    match extras.replacement {
        Some(op) => translator.emit(op),
        None => {
            translator.prologue(method, is_locked);
            translator.translate_body()?;
        }
    }
    if let Some(substitute) = substitute {
        translator.translate_substitute(substitute)?;
    }
    let mut translation = translator.out;
    (translation.shape.offsets, translation.shape.lines) = (body.offsets, body.lines);
    Ok(translation)
}

fn fixed_arguments(body: &Body, slots: usize) -> u32 {
    let bits = |first: Reg, count: usize| {
        let run = (1u64 << count.min(32)) - 1;
        run.checked_shl(first.into()).unwrap_or(0) as u32
    };
    let written = body.instructions.iter().map(|it| match *it {
        Instruction::Store(value, local) => bits(local, value.slots().into()),
        Instruction::Increment(local, _) => bits(local, 1),
        _ => 0,
    });
    written.fold(bits(0, slots), |fixed, it| fixed & !it)
}

fn parameter_registers(types: &[Type], held: Holding) -> Vec<Reg> {
    let mut next: Reg = 0;
    let place = |value: &Type| {
        let register = next;
        next = next.saturating_add(value.slots());
        held.registers(*value, register)
    };
    types.iter().flat_map(place).collect()
}

impl Translator<'_> {
    fn prologue(&mut self, method: &Method, is_locked: bool) {
        if method.class.is_own {
            let counter = entry_counter(method.id());
            self.emit(Op::Probe { counter });
        }
        self.count_call(None);
        if is_locked {
            let lock = self.body.max_locals;
            self.emit(match method.is_static() {
                true => Op::Link(Site {
                    kind: SiteKind::OwnClass,
                    constant: 0,
                    value: lock,
                    operand: 0,
                }),
                false => Op::Move(Unary { to: lock, from: 0 }),
            });
            self.out.shape.lock = Some((lock, self.out.ops.len() as u32 + 1));
            self.emit(Op::MonitorEnter { object: lock });
        }
    }

    fn translate_body(&mut self) -> Checked {
        let body = self.body;
        for target in body.instructions.iter().flat_map(|it| it.targets()) {
            self.is_target[target as usize] = true;
        }
        for handler in &body.handlers {
            self.is_target[handler.target as usize] = true;
        }
        self.arrive(0, Vec::new())?;
        let mut unreached: Vec<_> = body.handlers.iter().collect();
        while !self.waiting.is_empty() {
            while let Some(start) = self.waiting.pop_first() {
                self.translate_from(start)?;
            }
            // A handler counts only once code that it guards is reachable.
            let is_reached =
                |it: &&Handler| (it.start..it.end).any(|at| self.starts[at as usize].is_some());
            let (reached, rest): (Vec<_>, _) = unreached.into_iter().partition(is_reached);
            unreached = rest;
            for handler in reached {
                self.arrive(handler.target, vec![Width::Reference])?;
            }
        }
        self.finish_jumps()?;
        for handler in &body.handlers {
            let catch = |target| Catch {
                guarded: handler.start..handler.end,
                catches: handler.catches.clone(),
                target,
            };
            self.out
                .shape
                .catches
                .extend(self.starts[handler.target as usize].map(catch));
        }
        Ok(())
    }

    /// Goes on until control leaves, or meets code that is already translated.
    fn translate_from(&mut self, start: u32) -> Checked {
        self.next = start;
        self.resume_with(self.arrivals[start as usize].clone().unwrap_or_default())?;
        loop {
            self.at = self.next;
            self.next += 1;
            self.taken.clear();
            if self.is_target[self.at as usize] {
                self.settled = self.out.ops.len();
            }
            self.starts[self.at as usize] = Some(self.out.ops.len() as u32);
            self.count_call(Some(self.at));
            if let Some(counter) = self.block_probe(self.at) {
                self.emit(Op::Probe { counter });
            }
            let instruction = &self.body.instructions[self.at as usize];
            match self.hook(self.at) {
                Some(hook) => {
                    let junction = self.hooked_instruction(hook, instruction)?;
                    if self.substituted == Some(self.at) {
                        self.junction = Some(junction);
                    }
                }
                None => self.instruction(instruction)?,
            }
            // After `subroutines::inline`, a `Jsr` comes back through a `Goto`.
            if !instruction.falls_through() || matches!(instruction, Instruction::Jsr(_)) {
                return Ok(());
            }
            let next = self.next as usize;
            if *self
                .is_target
                .get(next)
                .ok_or(Invalid("Code that runs off its end"))?
            {
                self.at = self.next;
                self.taken.clear();
                self.flush();
                self.arrive(self.next, self.widths())?;
                if self.starts[next].is_some() {
                    self.emit_jump(Op::Goto { by: 0 }, Label::Instruction(self.next));
                    return Ok(());
                }
                self.waiting.remove(&self.next);
            }
        }
    }

    fn arrive(&mut self, target: u32, stack: Vec<Width>) -> Checked {
        match &self.arrivals[target as usize] {
            Some(known) if *known != stack => {
                return Err(Invalid("Stacks that differ where paths meet"));
            }
            Some(_) => {}
            None => {
                self.arrivals[target as usize] = Some(stack);
                self.waiting.insert(target);
            }
        }
        Ok(())
    }

    fn count_call(&mut self, at: Option<u32>) {
        let probes = self.probes.filter(|it| it.entry_at == at);
        if let Some(counter) = probes.and_then(|it| it.entry) {
            self.emit(Op::Probe { counter });
        }
    }

    fn block_probe(&self, at: u32) -> Option<u32> {
        self.probes?
            .blocks
            .get(&(at % self.original_length))
            .copied()
    }

    /// The next instruction, if it can be merged with this one.
    fn following(&self) -> Option<&Instruction> {
        let instruction = self.body.instructions.get(self.next as usize)?;
        let is_marked = self
            .block_probe(self.next)
            .or(self
                .probes
                .and_then(|it| it.entry_at)
                .filter(|&it| it == self.next))
            .or(self.hook(self.at))
            .or(self.hook(self.next));
        (!self.is_target[self.next as usize] && is_marked.is_none()).then_some(instruction)
    }

    fn emit(&mut self, op: Op) {
        let ops = &mut self.out.ops;
        if let (Op::Move(second), Some(&Op::Move(first))) = (op, ops[self.settled..].last()) {
            *ops.last_mut().expect("it was just read") = Op::MoveTwo(first, second);
            return;
        }
        ops.push(op);
        self.out.shape.origins.push(self.at);
        if let Some(live) = &self.live {
            let on_stack = self.stack.iter().flat_map(|it| it.registers(self.held));
            let lock = self.out.shape.lock.iter();
            let lock = lock.flat_map(|it| self.held.registers(Type::Reference, it.0));
            let mut map: Vec<Reg> = live
                .at(self.at)
                .chain(on_stack)
                .chain(self.taken.iter().chain(&self.spare).copied())
                .chain(lock)
                .collect();
            map.sort_unstable();
            map.dedup();
            self.out.maps.push(map.into());
        }
    }
}
