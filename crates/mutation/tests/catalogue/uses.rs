//! A class as the members that each of its methods uses, which leaves out all that two builds of one source
//! differ in: the numbering of the pool, accessors, and whether a method reference became a lambda.

use std::collections::BTreeMap;

use jarlab_program::bytecode::{
    ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference, flags,
};

pub type Classes = BTreeMap<String, ClassDefinition>;

pub fn parse<'a>(files: impl Iterator<Item = &'a [u8]>) -> Classes {
    let classes = files.map(|bytes| ClassDefinition::parse(&bytes.to_vec().into()).unwrap());
    classes.map(|it| (it.name.to_string(), it)).collect()
}

/// By method. `find` gives the application's classes.
pub fn of<'a>(
    class: &ClassDefinition,
    find: &impl Fn(&str) -> Option<&'a ClassDefinition>,
) -> Vec<Vec<String>> {
    let written = class.methods.iter().filter(|it| !it.has(flags::SYNTHETIC));
    written
        .map(|method| of_method(class, method, find))
        .collect()
}

fn of_method<'a>(
    class: &ClassDefinition,
    method: &MemberDefinition,
    find: &impl Fn(&str) -> Option<&'a ClassDefinition>,
) -> Vec<String> {
    let instructions = class
        .body(method)
        .unwrap()
        .into_iter()
        .flat_map(|it| it.instructions);
    let mut uses = Vec::new();
    for (verb, member) in instructions.filter_map(|it| used_by(class, &it)) {
        let Some(owner) = find(&member.owner) else {
            continue;
        };
        let mut made = owner
            .methods
            .iter()
            .filter(|it| it.has(flags::SYNTHETIC) && !it.name.starts_with('<'));
        match made.find(|it| it.is(&member.name, &member.descriptor)) {
            Some(inlined) => uses.extend(of_method(owner, inlined, find)),
            // An inner class that no longer needs its outer instance does not keep it.
            None if member.name.contains('$') || member.name.starts_with('<') => {}
            None => uses.push(format!(
                "{verb} {}.{}{}",
                member.owner, member.name, member.descriptor
            )),
        }
    }
    uses
}

fn used_by<'a>(
    class: &'a ClassDefinition,
    instruction: &Instruction,
) -> Option<(&'static str, &'a MemberReference)> {
    use Instruction as I;

    let (verb, index) = match (instruction, instruction_constant(class, instruction)) {
        (I::GetField(index) | I::GetStatic(index), _) => ("read", *index),
        (I::PutField(index) | I::PutStatic(index), _) => ("write", *index),
        (I::Invoke(_, index), _) => ("call", *index),
        (
            _,
            Some(Constant::Dynamic {
                bootstrap, name, ..
            }),
        ) if !["toString", "hashCode", "equals"].contains(&&**name) => (
            "call",
            *class.bootstrap(*bootstrap).unwrap().arguments.get(1)?,
        ),
        _ => return None,
    };
    match class.pool.get(index) {
        Constant::Member(member) | Constant::MethodHandle(_, member) => Some((verb, member)),
        _ => None,
    }
}

fn instruction_constant<'a>(
    class: &'a ClassDefinition,
    instruction: &Instruction,
) -> Option<&'a Constant> {
    match instruction {
        Instruction::InvokeDynamic(index) => Some(class.pool.get(*index)),
        _ => None,
    }
}
