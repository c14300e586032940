//! New accessors, for a mutant that uses a private member of another class of its nest before Java 11.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, of_class};
use jarlab_program::bytecode::{
    ClassDefinition, Constant, Dispatch, Instruction, MemberDefinition, MemberReference,
    SPARE_LOCALS, SPARE_STACK, flags,
};
use jarlab_program::classfile::Damage;

use super::code::{on_stack, parameters};

/// An accessor of a constructor is another constructor, which a last parameter of this type tells from it.
const MARKER: &str = "Ljava/lang/Void;";

/// A name that the class has no method of.
pub fn named(owner: &ClassDefinition, descriptor: &str) -> MemberReference {
    let mut names = (0..).map(|number| format!("access${number}00"));
    let name = names.find(|name| owner.methods.iter().all(|it| *it.name != **name));
    MemberReference {
        owner: owner.name.clone(),
        name: name.unwrap_or_default().into(),
        descriptor: descriptor.into(),
    }
}

/// An accessor that only calls the method. The accessor of a constructor takes a `null` after its arguments.
pub fn of_method(owner: &ClassDefinition, method: &MemberDefinition) -> MemberReference {
    match &*method.name {
        "<init>" => MemberReference {
            owner: owner.name.clone(),
            name: method.name.clone(),
            descriptor: method
                .descriptor
                .replacen(')', &format!("{MARKER})"), 1)
                .into(),
        },
        _ if method.is_static() => named(owner, &method.descriptor),
        _ => named(
            owner,
            &method
                .descriptor
                .replacen('(', &format!("({}", of_class(&owner.name)), 1),
        ),
    }
}

/// Adds what [`of_method`] names.
pub fn add_for_method(
    owner: &mut ClassDefinition,
    method: &MemberDefinition,
) -> Result<(), Damage> {
    let accessor = of_method(owner, method);
    let called = owner.pool.append(Constant::Member(MemberReference {
        owner: owner.name.clone(),
        name: method.name.clone(),
        descriptor: method.descriptor.clone(),
    }));
    let (dispatch, receiver) = match method.is_static() {
        true => (Dispatch::Static, String::new()),
        false => (Dispatch::Special, of_class(&owner.name)),
    };
    let passed = method.descriptor.replacen('(', &format!("({receiver}"), 1);
    let own_flags = if &*method.name == "<init>" {
        0
    } else {
        flags::STATIC
    };
    add(
        owner,
        &accessor,
        own_flags,
        &passed,
        vec![Instruction::Invoke(dispatch, called)],
    )
}

/// The new accessor loads the parameters of the descriptor `passed`, does its `work` on them, and returns.
pub fn add(
    owner: &mut ClassDefinition,
    accessor: &MemberReference,
    own_flags: u16,
    passed: &str,
    work: Vec<Instruction>,
) -> Result<(), Damage> {
    let passed = MethodDescriptor::parse(passed)?;
    let slots = passed.slots() as u16;
    let loads = parameters(&passed).map(|(of, local)| Instruction::Load(of, local));
    let end = Instruction::Return(on_stack(passed.result));
    let attributes = owner.assemble(
        slots.saturating_add(SPARE_STACK),
        slots.saturating_add(SPARE_LOCALS),
        &Vec::from_iter(loads.chain(work).chain([end])),
    )?;
    owner.methods.push(MemberDefinition {
        flags: own_flags | flags::SYNTHETIC,
        name: accessor.name.clone(),
        descriptor: accessor.descriptor.clone(),
        attributes,
        assembled: None,
    });
    Ok(())
}
