//! The calls between the machine and compiled code.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::rc::Rc;

use super::context::{ANSWER_SPREAD, ANSWERS, Answer, Context, EXITED, Question, result};
use super::runtime::{Callback, CodeRuntime};
use crate::Vm;
use crate::classes::{ClassId, MethodId};
use crate::code::FRAME_SLACK;
use crate::flow::Flow;
use crate::memory::Ref;
use crate::natives::{FAST_PATHS, FastCall};
use crate::run::steps_for_bytes;

thread_local!(static RUNNING: Cell<*mut Vm> = const { Cell::new(std::ptr::null_mut()) });

/// # Safety
/// `function` is [`Callbacks::declining`], or the index of a slot that holds a function compiled for this machine.
/// `image` lies within the machine's stack of images, and its context is up to date.
#[inline]
pub(super) unsafe fn call(
    vm: &mut Vm,
    function: u32,
    fuel: i32,
    image: u32,
    registers: [u32; 3],
) -> i64 {
    let host = Rc::as_ptr(&vm.compiler_mut().host);
    RUNNING.set(vm);
    // SAFETY: the host lies outside the machine, and no callback replaces it. The caller answers for the rest.
    unsafe { (*host).runtime.call(function, fuel, image, registers) }
}

fn running<'a>() -> &'a mut Vm {
    // SAFETY: only compiled code calls the services, and `call` has lent it the machine. No service runs compiled code.
    unsafe { &mut *RUNNING.get() }
}

impl Vm {
    #[inline]
    pub(super) fn context(&mut self) -> &mut Context {
        &mut self.compiler_mut().context
    }
}

/// Takes two numbers and gives one.
#[derive(Clone, Copy)]
pub(super) enum Service {
    /// Takes a class and a [`Question`].
    Answer,
    /// Takes a fast path's number. Gives the steps for its bytes, or -1 if it declines.
    FastPath,
    EnterMonitor,
    ExitMonitor,
    /// This service and the next two give the address of the word that names the function, from a method handle, or a
    /// member and a receiver.
    HandleTarget,
    MemberTarget,
    SelectedMemberTarget,
}

/// The slots of the machine's own functions.
pub(super) struct Callbacks {
    /// By [`Service`].
    services: [u32; 7],
    /// Stands for every function that is not compiled, or cannot start now. The interpreter then makes the call.
    pub declining: u32,
    /// Takes the fuel and a native's number, and gives what a compiled function gives.
    pub calling_native: u32,
    /// WebAssembly has no `%` for floats.
    pub remainder: u32,
}

impl Callbacks {
    pub fn added_to(runtime: &dyn CodeRuntime) -> Callbacks {
        let services = [
            answer,
            fast_path,
            enter_monitor,
            exit_monitor,
            handle_target,
            member_target,
            selected_member_target,
        ];
        Callbacks {
            services: services.map(|it| runtime.add(Callback::Service(it))),
            declining: runtime.add(Callback::Method(decline)),
            calling_native: runtime.add(Callback::Native(call_native)),
            remainder: runtime.add(Callback::Arithmetic(remainder)),
        }
    }

    pub fn service(&self, service: Service) -> u32 {
        self.services[service as usize]
    }
}

extern "C-unwind" fn decline(fuel: i32, image: u32, first: u32, second: u32, third: u32) -> i64 {
    let context = running().context();
    (context.fuel, context.declined_at) = (fuel, image);
    context.slots[..3].copy_from_slice(&[first, second, third]);
    result(EXITED, 0)
}

extern "C-unwind" fn call_native(fuel: i32, native: u32) -> i64 {
    let vm = running();
    let mut arguments = [0; FRAME_SLACK];
    arguments.copy_from_slice(&vm.context().slots[..FRAME_SLACK]);
    (vm.state.heap.top, vm.state.clock.fuel) = (vm.context().top, fuel);
    let outcome = vm.native_result(native, &arguments);
    let (top, limit, fuel) = (vm.state.heap.top, vm.state.heap.limit, vm.state.clock.fuel);
    let context = vm.context();
    (context.top, context.limit) = (top, limit);
    match outcome {
        Ok(bits) => {
            (context.slots[0], context.slots[1]) = (bits as u32, (bits >> 32) as u32);
            result(fuel, bits as u32)
        }
        Err(trap) => {
            (context.fuel, context.trap) = (fuel, Some(trap));
            result(EXITED, 0)
        }
    }
}

extern "C-unwind" fn remainder(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}

extern "C-unwind" fn answer(class: u32, question: u32) -> u32 {
    let (vm, id) = (running(), question & Question::ID_BITS);
    let (subject, other) = (ClassId(class), ClassId(id));
    let value = match question & !Question::ID_BITS {
        kind if kind == Question::Selects as u32 => {
            let entry = vm.dispatch(subject, MethodId(id));
            word_for(vm, entry)
        }
        kind if kind == Question::FitsArrayOf as u32 => vm.classes.fits(subject, other).into(),
        _ => vm.classes.is_subtype(subject, other).into(),
    };
    // A forged id may come to name another class.
    if vm.classes[subject].id == subject {
        let slot = (class.wrapping_mul(ANSWER_SPREAD) ^ question) % ANSWERS;
        vm.context().answers[slot as usize] = Answer {
            class,
            question,
            value,
        };
    }
    value
}

/// A call that fails is declined, and the interpreter meets the failure again.
fn word_for(vm: &mut Vm, entry: Flow<u32>) -> u32 {
    vm.compiler_mut().word_for(entry.unwrap_or(0))
}

extern "C-unwind" fn fast_path(path: u32, _: u32) -> u32 {
    let vm = running();
    let slots = vm.compiler.as_mut().map(|it| &mut it.context.slots);
    let Some(slots) = slots.and_then(|it| it.first_chunk_mut()) else {
        return u32::MAX;
    };
    let mut call = FastCall {
        arena: &mut vm.arena,
        classes: &vm.classes,
        slots,
        thread: vm.state.threads.running.object,
        bytes: 0,
    };
    let outcome = (FAST_PATHS[path as usize].attempt)(&mut call);
    outcome.map_or(-1, |()| steps_for_bytes(call.bytes.into())) as u32
}

extern "C-unwind" fn enter_monitor(object: u32, _: u32) -> u32 {
    let vm = running();
    let held = &mut vm.state.threads.running.held;
    held.try_enter(&mut vm.arena, Ref(object)).into()
}

extern "C-unwind" fn exit_monitor(object: u32, _: u32) -> u32 {
    let vm = running();
    let held = &mut vm.state.threads.running.held;
    held.try_exit(&mut vm.arena, Ref(object)).into()
}

extern "C-unwind" fn handle_target(handle: u32, _: u32) -> u32 {
    let vm = running();
    let entry = vm.target_of_handle(Ref(handle)).and_then(|it| vm.entry(it));
    word_for(vm, entry)
}

extern "C-unwind" fn member_target(member: u32, _: u32) -> u32 {
    let vm = running();
    let entry = vm.target_of_member(Ref(member)).and_then(|it| vm.entry(it));
    word_for(vm, entry)
}

extern "C-unwind" fn selected_member_target(member: u32, receiver: u32) -> u32 {
    let vm = running();
    let (method, class) = (vm.target_of_member(Ref(member)), vm.arena.read(receiver));
    let entry = method.and_then(|it| vm.dispatch(class, it));
    word_for(vm, entry)
}
