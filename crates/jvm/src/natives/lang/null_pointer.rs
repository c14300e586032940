//! The message of a `NullPointerException` that the machine threw: what could not be done, in HotSpot's words.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, of_class, source_name};
use jarlab_program::bytecode::{Dispatch, Instruction, Pool, Type};

use crate::Vm;
use crate::memory::Ref;
use crate::natives::Registry;

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/NullPointerException");
    natives.add("getExtendedNPEMessage", |vm, this: Ref| {
        vm.new_optional_string(message(vm, this).as_deref())
    });
}

fn message(vm: &Vm, exception: Ref) -> Option<String> {
    let pc = vm.origin_of(exception)?;
    let routine = vm.code.routine(pc)?;
    if let Some(detour) = &routine.detour {
        let pool = &detour.method.class.definition.pool;
        let mut instructions = detour.substitute.with.iter();
        return instructions.find_map(|it| failed_action(it, pool));
    }
    let method = vm.classes.method(routine.method);
    let definition = &method.class.definition;
    let body = definition.body(&method).ok()??;
    failed_action(
        body.instructions.get(routine.origin(pc) as usize)?,
        &definition.pool,
    )
}

fn failed_action(instruction: &Instruction, pool: &Pool) -> Option<String> {
    let array = |element: Type| {
        if element == Type::Byte {
            "byte/boolean"
        } else {
            element.keyword()
        }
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
        Instruction::Invoke(dispatch, index) if dispatch != Dispatch::Static => {
            // At a constructor's call, the code made the exception itself.
            let method = pool.member(index).ok().filter(|it| &*it.name != "<init>")?;
            let parameters: Vec<_> = MethodDescriptor::parse(&method.descriptor)
                .ok()?
                .parameters
                .into_iter()
                .map(shown)
                .collect();
            format!(
                "Cannot invoke \"{}.{}({})\"",
                shown(&of_class(&method.owner)),
                method.name,
                parameters.join(", ")
            )
        }
        _ => return None,
    })
}

fn shown(descriptor: &str) -> String {
    let name = source_name(descriptor);
    match name.trim_end_matches("[]") {
        "java.lang.Object" | "java.lang.String" => name["java.lang.".len()..].to_owned(),
        _ => name,
    }
}
