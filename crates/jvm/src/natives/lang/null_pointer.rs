//! The message of a `NullPointerException` that the machine threw: what could not be done, and what was null.
//!
//! JEP 358 gives the grammar. Tests compare such messages, so the details follow what HotSpot prints.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{MethodDescriptor, source_name};
use jarlab_program::bytecode::flow::{Flow, effect};
use jarlab_program::bytecode::{Body, Dispatch, Instruction, MemberReference, Pool, Type};

use crate::Vm;
use crate::classes::Method;
use crate::code::Detour;
use crate::memory::Ref;
use crate::natives::Registry;

/// How many parts of a path such as `a.b[0].c` are shown, from its end.
const MAX_PARTS: u32 = 5;
/// Indexes within indexes, which only generated code nests this deep.
const MAX_NESTING: u32 = 64;

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/NullPointerException");
    natives.add("getExtendedNPEMessage", |vm, this: Ref| {
        vm.new_optional_string(message(vm, this).as_deref())
    });
}

fn message(vm: &Vm, exception: Ref) -> Option<String> {
    let (method, body, at) = instruction_at(vm, vm.origin_of(exception)?)?;
    let pool = &method.class.definition.pool;
    let action = failed_action(body.instructions.get(at as usize)?, pool)?;
    Some(
        match Listing::of(&method, &body).and_then(|it| it.culprit(at)) {
            Some(culprit) => format!("{action} because {culprit} is null"),
            None => action,
        },
    )
}

impl Vm {
    /// Whether a null from the op's instruction would fail another one, whose message would name the first.
    pub(crate) fn is_result_dereferenced(&self, pc: u32) -> bool {
        let Some((method, body, at)) = instruction_at(self, pc) else {
            return false;
        };
        Listing::of(&method, &body).is_some_and(|listing| {
            (body.instructions.iter().zip(0..)).any(|(instruction, user)| {
                failed_action(instruction, listing.pool()).is_some()
                    && listing.source_of_null(user) == Some(at)
            })
        })
    }
}

/// An op's method and instruction. Detours count as part of the method, so that a mutant gives the message of its own class file.
fn instruction_at(vm: &Vm, pc: u32) -> Option<(Method, Body, u32)> {
    let routine = vm.code.routine(pc)?;
    let is_in_method = |hook| (vm.code.routine(hook)).is_some_and(|it| it.method == routine.method);
    let mut detours = Vec::from_iter(vm.code.detours().filter(|it| is_in_method(it.hook)));
    let running = vm.classes.method(routine.method);
    // A detour has the constants of the original, and so needs its instructions, without what an agent has put before them.
    let (method, first) = match routine.detour.as_deref().or(detours.last().copied()) {
        Some(detour) => {
            let class = detour.substitute.class.clone();
            let mut methods = class.definition.methods.iter();
            let index = methods.position(|it| it.is(&running.name, &running.descriptor))?;
            let wrapping = running.probes().and_then(|it| it.wrapping);
            (Method { class, index }, wrapping.map_or(0, |it| it.start))
        }
        None => (running, 0),
    };
    let definition = &method.class.definition;
    let mut body = definition.body(&method).ok()??;

    // The translation repeats the instructions for each subroutine.
    let length = body.instructions.len() as u32;
    routine.shape.offsets.get(routine.origin(pc) as usize)?;
    let origin = routine.origin(pc).checked_sub(first)? % length;
    let starts = &routine.shape.substitute_starts;
    let begun = starts.partition_point(|&start| start <= pc - routine.start) as u32;
    let mut at = origin + begun.saturating_sub(1);

    let place_of = |it: &Detour| it.substitute.at.saturating_sub(first) % length;
    detours.retain(|it| Rc::ptr_eq(&it.substitute.class.definition, definition));
    detours.sort_by_key(|it| place_of(it));
    detours.dedup_by_key(|it| place_of(it));
    for detour in detours.into_iter().rev() {
        let (replaced, with) = (place_of(detour), &detour.substitute.with);
        let added = substitute(&mut body, replaced, with);
        at += if replaced < origin { added } else { 0 };
    }
    Some((method, body, at))
}

/// Gives the number of instructions that the body has gained.
fn substitute(body: &mut Body, at: u32, with: &[Instruction]) -> u32 {
    let with = if with.is_empty() {
        &[Instruction::Nop]
    } else {
        with
    };
    let (place, added) = (at as usize..=at as usize, with.len() as u32 - 1);
    let offset = body.offsets[at as usize];
    body.instructions
        .splice(place.clone(), with.iter().cloned());
    body.offsets.splice(place, with.iter().map(|_| offset));
    let jumps = body
        .instructions
        .iter_mut()
        .flat_map(Instruction::targets_mut);
    let targets = jumps.chain(body.handlers.iter_mut().map(|it| &mut it.target));
    targets.filter(|it| **it > at).for_each(|it| *it += added);
    added
}

fn failed_action(instruction: &Instruction, pool: &Pool) -> Option<String> {
    let array = |element: Type| match element {
        Type::Byte => "byte/boolean",
        _ => element.keyword(),
    };
    Some(match *instruction {
        Instruction::GetField(index) => {
            format!("Cannot read field \"{}\"", pool.member(index).ok()?.name)
        }
        Instruction::PutField(index) => {
            format!("Cannot assign field \"{}\"", pool.member(index).ok()?.name)
        }
        Instruction::LoadElement(element) => format!("Cannot load from {} array", array(element)),
        Instruction::StoreElement(element) => format!("Cannot store to {} array", array(element)),
        Instruction::Length => "Cannot read the array length".to_owned(),
        Instruction::Throw => "Cannot throw exception".to_owned(),
        Instruction::MonitorEnter => "Cannot enter synchronized block".to_owned(),
        Instruction::MonitorExit => "Cannot exit synchronized block".to_owned(),
        Instruction::Invoke(dispatch, index) if dispatch != Dispatch::Static => {
            // At a constructor's call, the code made the exception itself.
            let method = pool.member(index).ok().filter(|it| &*it.name != "<init>")?;
            format!("Cannot invoke \"{}\"", signature(method)?)
        }
        _ => return None,
    })
}

/// A method's code, read back as expressions.
struct Listing<'a> {
    method: &'a Method,
    body: &'a Body,
    flow: Flow,
}

impl<'a> Listing<'a> {
    fn of(method: &'a Method, body: &'a Body) -> Option<Listing<'a>> {
        let flow = Flow::of(body, &method.class.definition.pool)?;
        Some(Listing { method, body, flow })
    }

    fn pool(&self) -> &Pool {
        &self.method.class.definition.pool
    }

    /// The null is always the deepest of the failed instruction's operands.
    fn source_of_null(&self, failed: u32) -> Option<u32> {
        let (operands, _) = effect(&self.body.instructions[failed as usize], self.pool())?;
        self.producer(failed, operands - 1)
    }

    fn culprit(&self, failed: u32) -> Option<String> {
        let producer = self.source_of_null(failed)?;
        let expression = self.expression(producer, MAX_PARTS, 0)?;
        Some(match self.body.instructions[producer as usize] {
            Instruction::Invoke(..) => format!("the return value of \"{expression}\""),
            _ => format!("\"{expression}\""),
        })
    }

    /// The instruction that made an operand, before any cast.
    fn producer(&self, at: u32, depth: usize) -> Option<u32> {
        let made = |at, depth| self.flow.operand(at, depth)?.producer();
        let is_cast = |at: u32| matches!(self.body.instructions[at as usize], Instruction::Cast(_));
        let chain = std::iter::successors(made(at, depth), |&cast| made(cast, 0));
        chain
            .take(self.body.instructions.len())
            .find(|&at| !is_cast(at))
    }

    fn expression(&self, at: u32, parts: u32, nesting: u32) -> Option<String> {
        if parts == 0 || nesting > MAX_NESTING {
            return None;
        }
        let operand = |depth, parts| self.expression(self.producer(at, depth)?, parts, nesting + 1);
        let member = |index| self.pool().member(index).ok();
        Some(match self.body.instructions[at as usize] {
            Instruction::Null => "null".to_owned(),
            Instruction::Int(number) => number.to_string(),
            Instruction::Load(Type::Int | Type::Reference, slot) => self.variable(at, slot),
            Instruction::LoadElement(Type::Int | Type::Reference) => format!(
                "{}[{}]",
                operand(1, parts - 1).as_deref().unwrap_or("<array>"),
                operand(0, parts).as_deref().unwrap_or("...")
            ),
            Instruction::GetStatic(index) => qualified(member(index)?),
            Instruction::GetField(index) => match operand(0, parts - 1) {
                Some(object) => format!("{object}.{}", member(index)?.name),
                None => member(index)?.name.to_string(),
            },
            Instruction::Invoke(_, index) => signature(member(index)?)?,
            _ => return None,
        })
    }

    fn variable(&self, at: u32, slot: u16) -> String {
        let offset = u32::from(self.body.offsets[at as usize]);
        let table = self.method.class.definition.local_variables(self.method);
        let mut named = table.into_iter().flatten().filter(|it| it.slot == slot);
        if let Some(variable) = named.find(|it| (it.scope.start..=it.scope.end).contains(&offset)) {
            return variable.name.to_string();
        }
        let parameter = self
            .parameter(slot)
            .filter(|_| !self.is_assigned_before(at, slot));
        match parameter {
            Some(0) => "this".to_owned(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{slot}>"),
        }
    }

    /// Counts from 1, after the receiver.
    fn parameter(&self, slot: u16) -> Option<usize> {
        let descriptor = MethodDescriptor::parse(&self.method.descriptor).ok()?;
        let receiver = usize::from(!self.method.is_static());
        let sizes = descriptor.parameter_types().map(|it| it.slots().into());
        let mut slots = ([receiver].into_iter().chain(sizes).enumerate())
            .flat_map(|(number, size)| std::iter::repeat_n(number, size));
        slots.nth(slot.into())
    }

    /// Whether a store lies on some way to an instruction, with no exception and no second round of a loop on it.
    fn is_assigned_before(&self, at: u32, slot: u16) -> bool {
        let instructions = &self.body.instructions;
        let mut is_assigned = vec![false; instructions.len() + 1];
        for (index, instruction) in instructions[..at as usize].iter().enumerate() {
            let assigns = matches!(*instruction, Instruction::Store(_, local) if local == slot);
            if assigns || is_assigned[index] {
                let next = instruction.falls_through().then_some(index as u32 + 1);
                for successor in instruction.targets().chain(next) {
                    is_assigned[successor as usize] = true;
                }
            }
        }
        is_assigned[at as usize]
    }
}

fn qualified(member: &MemberReference) -> String {
    let owner = match &*member.owner {
        "java/lang/Object" => "Object",
        "java/lang/String" => "String",
        other => other,
    };
    format!("{}.{}", owner.replace('/', "."), member.name)
}

fn signature(method: &MemberReference) -> Option<String> {
    // Here `StringBuilder` loses its package too.
    let shown = |descriptor| {
        let name = source_name(descriptor);
        match name.strip_prefix("java.lang.") {
            Some(short) if short.starts_with("Object") || short.starts_with("String") => {
                short.to_owned()
            }
            _ => name,
        }
    };
    let parameters = MethodDescriptor::parse(&method.descriptor).ok()?.parameters;
    let parameters = Vec::from_iter(parameters.into_iter().map(shown));
    Some(format!("{}({})", qualified(method), parameters.join(", ")))
}
