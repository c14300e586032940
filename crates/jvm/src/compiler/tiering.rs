//! What is compiled, and when. No guest can tell, so none of this is part of a checkpoint.

use super::emit::{Emitted, emit};
use super::runtime::Host;
use super::{CompilationStage, Compiler, Exit, Reason, Unit, module};
use crate::Vm;
use crate::classes::ClassId;
use crate::code::{Heat, NO_CLASS, Op};
use crate::flow::Flow;

/// A call that compiled code has to leave to the interpreter costs about as much as this many others.
const PASSES_PER_DECLINE: u32 = 15;
/// A virtual call that has seen this many classes is taken to see any.
pub(super) const MANY_RECEIVERS: usize = 4;
const CURIOSITY: u8 = 8;
const MAX_WAITING: usize = 48;
/// The most bytes of WebAssembly. The machine code is a few times as large.
const MAX_CODE_BYTES: usize = 8 << 20;
/// An exit at a surprise costs about as much as this many passes.
const PASSES_PER_SURPRISE: u32 = 33;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tiering {
    /// When the time spent in the interpreter is about that of compiling.
    Adaptive,
    /// Compiles at the first call or turn of a loop, for comparing the tiers.
    Eager,
}

impl Host {
    pub(super) fn count(&self, measured: u32) -> u32 {
        match self.tiering {
            Tiering::Adaptive => measured,
            Tiering::Eager => 0,
        }
    }

    /// The passes until an entry point waits for the compiler, and again until it is compiled.
    fn passes(&self) -> u32 {
        self.count(self.costs.passes / 2)
    }

    /// The surprises until a function is compiled again. The number doubles each time, since some surprises never end.
    fn surprises(&self, versions: u32) -> u32 {
        let first = self.count(self.costs.passes / PASSES_PER_SURPRISE).max(1);
        first.saturating_mul(1 << versions.min(20)) >> 1
    }

    /// JUnit's start alone would use up the limit if everything were compiled.
    fn code_bytes(&self) -> usize {
        match self.tiering {
            Tiering::Adaptive => MAX_CODE_BYTES,
            Tiering::Eager => usize::MAX,
        }
    }

    fn exits_to_detours(&self) -> u32 {
        self.count(self.costs.passes / 5 * 3)
    }
}

impl Compiler {
    pub fn first_passes(&self) -> u32 {
        self.host.passes()
    }

    /// Forgets the receivers of an op whose place another has taken.
    pub fn forget_receivers(&mut self, pc: u32) {
        self.receivers.remove(&pc);
        self.favourites.remove(&pc);
    }

    /// When the arena has moved, since functions hold its address and its mask. They are compiled again together.
    pub fn discard_code(&mut self) {
        self.forget_detours();
        for id in 0..self.entry_points.len() as u32 {
            let place = &mut self.entry_points[id as usize];
            if place.stage == CompilationStage::Compiled {
                (place.stage, place.lasting, place.with_detours) =
                    (CompilationStage::Waiting, None, None);
                self.waiting.push(id);
                self.publish(id);
            }
        }
        self.code_bytes = 0;
    }

    /// At a rollback.
    pub fn forget_detours(&mut self) {
        self.sampler = Default::default();
        for id in std::mem::take(&mut self.detoured) {
            let place = &mut self.entry_points[id as usize];
            self.code_bytes -= place.with_detours.take().map_or(0, |it| it.plan.code_bytes);
            (place.exits_to_detours, place.versions[1]) = (0, 0);
            self.publish(id);
        }
    }
}

impl Vm {
    #[inline]
    pub(super) fn compiler_mut(&mut self) -> &mut Compiler {
        let compiler = self.compiler.as_deref_mut();
        compiler.expect("only a machine with a compiler has compiled code")
    }

    pub(crate) fn curiosity(&self) -> u8 {
        self.code.first_passes.map_or(0, |_| CURIOSITY)
    }

    /// Compiled code knows of a detour only by its hook's flag, which the host can clear while the detour stays.
    pub(crate) fn check_detours(&mut self) {
        self.hooks.unpublish();
        if let Some(compiler) = &mut self.compiler {
            let is_flagged = |op| matches!(op, Op::Hook { hook, .. } if self.hooks.diverts(hook));
            compiler.is_usable = self.code.detours().all(|it| is_flagged(it.replaced));
        }
    }

    /// Notes the receiver's class at a virtual call whose cache has missed.
    pub(crate) fn note_receiver(&mut self, class: ClassId, selected: u32) {
        let pc = self.state.threads.running.pc;
        if let Op::CallVirtual {
            curiosity: curiosity @ 1..,
            seen,
            entry,
            ..
        } = &mut self.code.ops[pc as usize]
            && let Some(compiler) = &mut self.compiler
            && *seen != class
        {
            (*curiosity, *seen, *entry) = (*curiosity - 1, class, selected);
            let receivers = compiler.receivers.entry(pc).or_default();
            if receivers.len() < MANY_RECEIVERS && !receivers.contains(&class) {
                receivers.push(class);
            }
        }
    }

    /// The op at `counter` has run out of passes. The thread stands at the start of its method or loop.
    #[inline]
    pub(crate) fn arrive_hot(&mut self, counter: u32, heat: Heat) -> Flow<()> {
        let is_compiled = |it: &Compiler| {
            it.entry_points[heat.place as usize].stage == CompilationStage::Compiled
        };
        let heat = match self.compiler.as_deref().is_some_and(is_compiled) {
            true => heat,
            false => self.promote(counter),
        };
        if heat.passes_left == 0 {
            return self.run_compiled(heat.place);
        }
        let pc = &mut self.state.threads.running.pc;
        *pc = self.code.past_counter(*pc);
        Ok(())
    }

    #[cold]
    fn promote(&mut self, counter: u32) -> Heat {
        let start = self.state.threads.running.pc;
        let mut heat = Heat {
            passes_left: u32::MAX,
            place: 0,
        };
        if let Some(compiler) = self.compiler.as_deref_mut() {
            let host = compiler.host.clone();
            heat.place = compiler.place_at(start);
            let stage = &mut compiler.entry_points[heat.place as usize].stage;
            let was_waiting = *stage == CompilationStage::Waiting;
            if *stage == CompilationStage::Cold {
                *stage = CompilationStage::Waiting;
                compiler.waiting.push(heat.place);
            }
            if was_waiting
                || host.tiering == Tiering::Eager
                || compiler.waiting.len() >= MAX_WAITING
            {
                self.compile_waiting();
            }
            let ops = self.code.routine(start).map(|it| it.shape.origins.len());
            let is_tiny =
                counter == start && ops <= Some(host.count(host.costs.entry_ops) as usize);
            match self.compiler_mut().entry_points[heat.place as usize].stage {
                CompilationStage::Waiting => heat.passes_left = host.passes(),
                CompilationStage::Compiled if !is_tiny => heat.passes_left = 0,
                _ => {}
            }
        }
        if let Some(own) = self.code.ops[counter as usize].heat_mut() {
            *own = heat;
        }
        heat
    }

    /// The thread stands at the exit's op.
    pub(super) fn learn_from(&mut self, id: u32, exit: Exit) {
        let op = self.code.ops[exit.pc as usize];
        let compiler = self.compiler_mut();
        let (place, host) = (&mut compiler.entry_points[id as usize], &compiler.host);
        match (exit.reason, op) {
            (Reason::Ordinary, _) | (Reason::Hook, Op::Hook { .. }) => {}
            // As it should be, once after each rollback.
            (Reason::Assumption, Op::Link(_)) => {}
            (Reason::Call(_), _) => self.warm_callee(op),
            (Reason::Hook, _) => {
                if place.exits_to_detours == 0 {
                    compiler.detoured.push(id);
                }
                place.exits_to_detours += 1;
                if place.exits_to_detours > host.exits_to_detours() {
                    place.exits_to_detours = 1;
                    self.compile(&[id], true);
                }
            }
            (Reason::Surprise | Reason::Assumption, _) => {
                place.surprises += 1;
                if place.surprises > host.surprises(place.versions.iter().sum()) {
                    if place.with_detours.is_some() {
                        return self.compile(&[id], true);
                    }
                    compiler.waiting.push(id);
                    self.compile_waiting();
                }
            }
        }
    }

    fn warm_callee(&mut self, call: Op) {
        let entry = match call {
            Op::CallStatic { entry, .. }
            | Op::CallDirect { entry, .. }
            | Op::CallFast { entry, .. }
            | Op::CallWithAppendix { entry, .. } => entry,
            Op::CallVirtual { seen, entry, .. } if seen != NO_CLASS => entry,
            _ => return,
        };
        let entry = self.code.in_force(entry);
        if let Some(heat) = self.code.ops[entry as usize].heat_mut() {
            heat.passes_left = heat.passes_left.saturating_sub(PASSES_PER_DECLINE);
        }
    }

    /// Roughly, and no more than it takes to get compiled.
    pub(super) fn calls_of(&self, entry: u32) -> u32 {
        match self.code.ops[entry as usize] {
            Op::Enter(Heat { place: 1.., .. }) => u32::MAX,
            Op::Enter(heat) => self.code.first_passes.unwrap_or(0) - heat.passes_left,
            _ => 0,
        }
    }

    fn compile_waiting(&mut self) {
        let places = std::mem::take(&mut self.compiler_mut().waiting);
        self.compile(&places, false);
    }

    /// Compiles the entry points as one module. What cannot be compiled stays as it is.
    pub(super) fn compile(&mut self, places: &[u32], with_detours: bool) {
        let Some(mut compiler) = self.compiler.take() else {
            return;
        };
        let (mut functions, mut units) = (Vec::new(), Vec::new());
        for &id in places {
            let place = &mut compiler.entry_points[id as usize];
            place.surprises = 0;
            place.versions[usize::from(with_detours)] += 1;
            if place.lasting.is_none() {
                place.stage = CompilationStage::Refused;
            }
            let index = module::index_of(functions.len());
            if compiler.code_bytes < compiler.host.code_bytes()
                && let Some(Emitted { body, plan }) =
                    emit(self, &mut compiler, id, index, with_detours)
                && let Some(slot) = compiler.host.take_slot()
            {
                functions.push((slot.index, body));
                units.push((id, Unit { slot, plan }));
            }
        }
        let slots = Vec::from_iter(functions.iter().map(|it| it.0));
        let load =
            || (compiler.host.runtime).load(&module::assemble(&compiler, &functions), &slots);
        if !functions.is_empty() && load() {
            for (id, unit) in units {
                let place = &mut compiler.entry_points[id as usize];
                place.stage = CompilationStage::Compiled;
                compiler.code_bytes += unit.plan.code_bytes;
                let old = match with_detours {
                    true => place.with_detours.replace(unit),
                    false => place.lasting.replace(unit),
                };
                compiler.code_bytes -= old.map_or(0, |it| it.plan.code_bytes);
                compiler.publish(id);
            }
        }
        self.compiler = Some(compiler);
    }
}
