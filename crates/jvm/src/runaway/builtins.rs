//! What natives and fast paths do, in the terms of a trace.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Type, flags};
use jarlab_program::names::last_name;

use super::recorder::{Break, Recorder, Traced};
use super::trace::{Bits, NodeId, Role, Word};
use crate::classes::{Method, bytes_of};
use crate::code::{Op, Reg};
use crate::memory::{ARRAY_DATA, HEADER_BYTES, Ref, array_bytes};
use crate::run::Stepping;

/// A longer copy would fill the trace.
const MOST_COPIED_BYTES: u32 = 4096;

enum Effect {
    /// The method's result is a function of its arguments, and it cannot fail.
    Pure,
    /// With the same arguments the method gives the same result, and changes nothing that the guest reads.
    Repeatable,
    /// `Unsafe`'s accesses, of so many bytes.
    Load(u32),
    Store(u32),
    CompareAndSet(u32),
    ArrayCopy,
    Clone,
    Allocation,
    /// With the same arguments the method stores the same output or stack trace. It gives its receiver, or nothing.
    Unread,
}

fn effect_of(method: &Method) -> Option<Effect> {
    use Effect::*;
    let class = last_name(&method.class.name);
    Some(match (class, &*method.name) {
        ("Math" | "StrictMath" | "Integer" | "Long" | "Float" | "Double", _) => Pure,
        ("Object", "getClass" | "hashCode" | "notify" | "notifyAll")
        | ("System", "identityHashCode")
        | ("Thread", "currentThread" | "currentCarrierThread" | "holdsLock")
        | ("Class", "isInstance" | "isAssignableFrom" | "getSuperclass" | "isHidden")
        | ("Reflection", "getCallerClass")
        | ("Array", "getLength")
        | ("Reference", "reachabilityFence" | "refersTo0") => Repeatable,
        ("FileOutputStream", "write" | "writeBytes") | ("Throwable", "fillInStackTrace") => Unread,
        ("System", "arraycopy") => ArrayCopy,
        ("Object", "clone") => Clone,
        ("Array", "newArray") | ("Unsafe", "allocateInstance") => Allocation,
        ("Unsafe", name) if name.ends_with("Fence") => Repeatable,
        ("Unsafe", name) if method.descriptor.starts_with("(Ljava/lang/Object;J") => {
            let descriptor = MethodDescriptor::parse(&method.descriptor).ok()?;
            let stored = descriptor.parameter_types().nth(2).map(bytes_of);
            match stored {
                None if name.starts_with("get") => Load(bytes_of(result_type(method)?)),
                Some(bytes) if name.starts_with("put") => Store(bytes),
                Some(bytes) if name.contains("ompareAndSet") => CompareAndSet(bytes),
                _ => return None,
            }
        }
        _ => return None,
    })
}

pub(super) fn result_type(method: &Method) -> Option<Type> {
    let descriptor = MethodDescriptor::parse(&method.descriptor).ok()?;
    Some(Type::of(descriptor.result))
}

pub(super) fn slots_of(method: &Method) -> Traced<Reg> {
    let descriptor = MethodDescriptor::parse(&method.descriptor).map_err(|_| Break::Unmodelled)?;
    Ok(descriptor.slots() as Reg + Reg::from(!method.is_static()))
}

impl Recorder<'_> {
    /// A fast path whose effect is not listed gives way to its method's own code.
    pub fn follow_builtin(&mut self, op: Op) -> Traced {
        let (pc, depth) = (self.trace.place.pc, self.depth());
        let (routine, base) = match op {
            Op::CallFast { entry, base, .. } => (self.vm.code.routine(entry), base),
            _ => (self.vm.code.routine(pc), 0),
        };
        let method = (self.vm.classes).method(routine.ok_or(Break::Stopped)?.method);
        let is_native = matches!(op, Op::Native { .. });
        let Some(effect) = effect_of(&method) else {
            if !method.is_static() {
                self.rely_on(base);
            }
            self.run_op(Stepping::WithoutFastPaths)?;
            return match is_native || method.has(flags::NATIVE) {
                true => Err(Break::Unmodelled),
                false => self.skip_growing(base),
            };
        };
        self.base += u32::from(base);
        self.follow_effect(effect, &method)?;
        // A fast path that declines goes on into its method, and a native that throws goes elsewhere.
        let thread = &self.vm.state.threads.running;
        let has_returned = match op {
            Op::CallFast { .. } => thread.pc == pc + 1,
            _ => self.depth() + 1 == depth,
        };
        has_returned.then_some(()).ok_or(Break::Unmodelled)
    }

    pub fn depth(&self) -> usize {
        self.vm.state.threads.running.frames.len()
    }

    /// The arguments start at the register 0.
    fn follow_effect(&mut self, effect: Effect, method: &Method) -> Traced {
        let slots = slots_of(method)?;
        let mut rely_on = |count: Reg| Vec::from_iter((0..count).map(|it| self.rely_on(it)));
        // After `Unsafe` itself come an object, and an offset of two slots.
        let address = |arguments: &[u32]| Ref(arguments[1]).at(arguments[2]);
        match effect {
            Effect::Pure => {
                let arguments = Vec::from_iter((0..slots).map(|it| self.read(it, false)));
                let all = self.combine(arguments);
                self.finish_call(method, all)
            }
            Effect::Repeatable => {
                let arguments = rely_on(slots);
                if &*method.name == "refersTo0" {
                    let reference = Ref(arguments[0]);
                    self.settle_weak_reference(reference)?;
                    let referent =
                        self.read_memory(reference.at(self.vm.classes.known.referent), 4);
                    self.trace.rely_on(referent);
                }
                self.finish_call(method, None)
            }
            Effect::Load(bytes) => {
                let address = address(&rely_on(4));
                self.check_alignment(address, bytes)?;
                self.load(address, bytes, 0)
            }
            Effect::Store(bytes) => {
                let address = address(&rely_on(4));
                self.check_alignment(address, bytes)?;
                self.store(address, bytes, 4)
            }
            Effect::CompareAndSet(bytes) => {
                let address = address(&rely_on(4));
                self.compare_and_set(address, bytes, method)
            }
            Effect::ArrayCopy => {
                let arguments = rely_on(slots);
                let [source, from, target, to, count] = [0, 1, 2, 3, 4].map(|it| arguments[it]);
                let size = (self.vm.classes.of(&self.vm.arena, Ref(source))).element_bytes;
                let start = |array, index: u32| {
                    Ref(array).at(ARRAY_DATA.wrapping_add(index.wrapping_mul(size)))
                };
                let bytes = count.saturating_mul(size);
                let words = self.read_span(start(source, from), bytes)?;
                let ends =
                    [0, bytes.saturating_sub(1)].map(|it| start(target, to).wrapping_add(it));
                let ends = ends.map(|address| self.read_memory(address, 4));
                self.run_op(Stepping::AsUsual)?;
                match size >= 4 {
                    true => self.write_span(start(target, to), words),
                    false => {
                        self.blend_span(start(target, to), bytes, [&words[..], &ends].concat())
                    }
                }
                Ok(())
            }
            Effect::Clone => {
                let original = Ref(rely_on(1)[0]);
                let class = self.vm.classes.of(&self.vm.arena, original);
                let bytes = match class.element_bytes {
                    0 => class.instance_bytes,
                    size => array_bytes(size, self.vm.length(original)) as u32,
                };
                let words = self.read_span(
                    original.at(HEADER_BYTES),
                    bytes.saturating_sub(HEADER_BYTES),
                )?;
                self.allocate(0)?;
                self.write_span(Ref(self.bits(0, false).bits as u32).at(HEADER_BYTES), words);
                Ok(())
            }
            Effect::Allocation => {
                rely_on(slots);
                self.allocate(0)
            }
            Effect::Unread => {
                rely_on(slots);
                self.trace.note_effect();
                self.run_op(Stepping::AsUsual)
            }
        }
    }

    fn check_alignment(&mut self, address: u32, bytes: u32) -> Traced {
        match address.is_multiple_of(bytes.min(4)) {
            true => Ok(()),
            false => self.run_op(Stepping::AsUsual).and(Err(Break::Unmodelled)),
        }
    }

    /// A node that is steady if all these are.
    fn combine(&mut self, nodes: Vec<NodeId>) -> Option<NodeId> {
        let add =
            |all, next| Some((self.trace).add(Role::Function, [all, Some(next)], Bits::narrow(0)));
        nodes.into_iter().fold(None, add)
    }

    fn finish_call(&mut self, method: &Method, input: Option<NodeId>) -> Traced {
        self.run_op(Stepping::AsUsual)?;
        if let Some(result) = result_type(method).filter(|&it| it != Type::Void) {
            let bits = self.bits(0, bytes_of(result) == 8);
            let value = self.trace.add(Role::Function, [input, None], bits);
            self.write(0, value);
        }
        Ok(())
    }

    fn compare_and_set(&mut self, address: u32, bytes: u32, method: &Method) -> Traced {
        let is_wide = bytes == 8;
        let (found, expected) = (self.read_memory(address, bytes), self.read(4, is_wide));
        let value = self.read(5 + Reg::from(is_wide), is_wide);
        self.trace.decide(Role::Equal, [found, expected]);
        self.finish_call(method, None)?;
        if self.bits(0, false).bits != 0 {
            self.trace.write(Word::at(address), value);
        }
        (bytes >= 4).then_some(()).ok_or(Break::Unmodelled)
    }

    fn read_span(&mut self, address: u32, bytes: u32) -> Traced<Vec<NodeId>> {
        if bytes > MOST_COPIED_BYTES {
            return self.run_op(Stepping::AsUsual).and(Err(Break::Unmodelled));
        }
        Ok(Vec::from_iter(
            words_of(address, bytes).map(|it| self.read_memory(it, 4)),
        ))
    }

    fn write_span(&mut self, address: u32, words: Vec<NodeId>) {
        for (word, offset) in words.into_iter().zip((0..).step_by(4)) {
            self.trace
                .write(Word::at(address.wrapping_add(offset)), word);
        }
    }

    /// Records a write for bytes that need not keep their places within words.
    fn blend_span(&mut self, address: u32, bytes: u32, inputs: Vec<NodeId>) {
        let all = self.combine(inputs);
        for word in words_of(address, bytes) {
            let value = (self.trace).add(Role::Function, [all, None], self.memory_bits(word, 4));
            self.trace.write(Word::at(word), value);
        }
    }
}

/// The address of each word that holds one of these bytes.
pub(super) fn words_of(address: u32, bytes: u32) -> impl Iterator<Item = u32> {
    let first = if bytes == 0 { address } else { address & !3 };
    (first..address.saturating_add(bytes)).step_by(4)
}
