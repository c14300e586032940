//! `MethodHandleNatives`: resolves the `MemberName` objects that handles are built on.

use jarlab_program::bytecode::{ReferenceKind, flags};

use super::reflection::FIELD;
use crate::classes::{Class, FieldSlot, Method};
use crate::flow::{Flow, Trap, incompatible};
use crate::link::{MEMBER_NAME, RESOLVED_METHOD};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::{Aspect, Vm};

const OWNER: Field<Ref> = Field::new(MEMBER_NAME, "clazz");
const NAME: Field<Ref> = Field::new(MEMBER_NAME, "name");
const TYPE: Field<Ref> = Field::new(MEMBER_NAME, "type");
const FLAGS: Field<u32> = Field::new(MEMBER_NAME, "flags");
const RESULT: Field<Ref> = Field::new("java/lang/invoke/MethodType", "rtype");
const PARAMETERS: Field<Ref> = Field::new("java/lang/invoke/MethodType", "ptypes");
const TARGET: Field<Ref> = Field::new("java/lang/invoke/CallSite", "target");

/// The constants come from `MethodHandleNatives.Constants`.
const IS_METHOD: u32 = 1 << 16;
const IS_CONSTRUCTOR: u32 = 1 << 17;
const IS_FIELD: u32 = 1 << 18;
const CALLER_SENSITIVE: u32 = 1 << 20;
const TRUSTED_FINAL: u32 = 1 << 21;
const HIDDEN_MEMBER: u32 = 1 << 22;
const KIND_SHIFT: u32 = 24;

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/invoke/MethodHandleNatives");
    natives.add("init", |vm, (member, reflected): (Ref, Ref)| {
        if &*vm.class_of(reflected)?.name == FIELD {
            return describe_field(vm, member, &vm.reflected_field(reflected)?, false);
        }
        match vm.reflected_method(reflected)? {
            method if method.is_signature_polymorphic() => Ok(()),
            method => describe_method(vm, member, &method, &method.class, false),
        }
    });
    natives.add("expand", |vm, member: Ref| {
        let method = vm.classes.method(vm.target_of_member(member)?);
        for (field, text) in [(NAME, &method.name), (TYPE, &method.descriptor)] {
            if vm.get(member, field).is_null() {
                let text = vm.intern(text)?;
                vm.set(member, field, text);
            }
        }
        Ok(())
    });
    natives.add(
        "resolve",
        |vm, (member, _, _, speculative): (Ref, Unused, Unused, bool)| match resolve(vm, member) {
            Err(Trap::Raise(..)) if speculative => Ok(Ref::NULL),
            outcome => outcome.map(|()| member),
        },
    );
    for name in ["objectFieldOffset", "staticFieldOffset"] {
        natives.add(name, |vm, member: Ref| {
            Ok(vm
                .arena
                .read::<u32>(member.at(vm.class_of(member)?.private_word)))
        });
    }
    // A static field's offset is its address.
    natives.ignore(&["staticFieldBase"]);
    for name in ["setCallSiteTargetNormal", "setCallSiteTargetVolatile"] {
        natives.add(name, |vm, (site, target): (Ref, Ref)| {
            vm.set(site, TARGET, target);
            Ok(())
        });
    }
}

fn resolve(vm: &mut Vm, member: Ref) -> Flow<()> {
    let (owner, name) = (
        vm.mirrored(vm.get(member, OWNER))?,
        vm.text(vm.get(member, NAME))?,
    );
    let (descriptor, bits) = (
        descriptor_of(vm, vm.get(member, TYPE))?,
        vm.get(member, FLAGS),
    );
    let is = |kind: ReferenceKind| bits >> KIND_SHIFT & 0xF == kind as u32;
    if bits & IS_FIELD != 0 {
        vm.note_lookup(owner.id);
        let field = vm.classes.resolve_field(owner.id, &name, &descriptor)?;
        return describe_field(
            vm,
            member,
            &field,
            is(ReferenceKind::PutField) || is(ReferenceKind::PutStatic),
        );
    }
    vm.note(&owner, Aspect::Members);
    let method = vm.classes.resolve_method(owner.id, &name, &descriptor)?;
    if method.is_static() != is(ReferenceKind::InvokeStatic) {
        return Err(incompatible(format!(
            "{}.{name} is {}static",
            owner.dotted_name(),
            if method.is_static() { "" } else { "not " }
        )));
    }
    describe_method(
        vm,
        member,
        &method,
        &owner,
        is(ReferenceKind::InvokeSpecial),
    )
}

/// The descriptor of a `Class`, a `MethodType` or a `String`.
fn descriptor_of(vm: &Vm, of_type: Ref) -> Flow<String> {
    let of_mirror = |mirror| vm.mirrored(mirror).map(|class| class.descriptor());
    match vm.class_of(of_type)?.id {
        class if class == vm.classes.known.class => of_mirror(of_type),
        class if class == vm.classes.known.string => vm.text(of_type),
        _ => {
            let parameters = vm
                .elements(vm.get(of_type, PARAMETERS))
                .into_iter()
                .map(of_mirror);
            Ok(format!(
                "({}){}",
                parameters.collect::<Flow<String>>()?,
                of_mirror(vm.get(of_type, RESULT))?
            ))
        }
    }
}

fn describe_field(vm: &mut Vm, member: Ref, field: &FieldSlot, is_setter: bool) -> Flow<()> {
    let kind = match (is_setter, field.definition().is_static()) {
        (false, false) => ReferenceKind::GetField,
        (false, true) => ReferenceKind::GetStatic,
        (true, false) => ReferenceKind::PutField,
        (true, true) => ReferenceKind::PutStatic,
    };
    let trusted = if field.is_trusted_final() {
        TRUSTED_FINAL
    } else {
        0
    };
    let (owner, word) = (
        vm.mirror(field.class.id)?,
        member.at(vm.class_of(member)?.private_word),
    );
    vm.set(member, OWNER, owner);
    vm.set(
        member,
        FLAGS,
        u32::from(field.definition().flags) | IS_FIELD | trusted | (kind as u32) << KIND_SHIFT,
    );
    vm.arena.write(word, field.place());
    Ok(())
}

fn describe_method(
    vm: &mut Vm,
    member: Ref,
    method: &Method,
    named: &Class,
    is_special: bool,
) -> Flow<()> {
    let is_constructor = &*method.name == "<init>";
    let (kind, owner) = match () {
        _ if method.is_static() => (ReferenceKind::InvokeStatic, &*method.class),
        _ if is_constructor || is_special || method.is_never_overridden() => {
            (ReferenceKind::InvokeSpecial, &*method.class)
        }
        _ if !method.class.is_interface() => (ReferenceKind::InvokeVirtual, &*method.class),
        _ if named.is_interface() => (ReferenceKind::InvokeInterface, &*method.class),
        // The library takes a virtual call's owner for a class.
        _ => (ReferenceKind::InvokeVirtual, named),
    };
    let (resolved, owner) = (vm.new_resolved_method(method)?, vm.mirror(owner.id)?);
    let sort = if is_constructor {
        IS_CONSTRUCTOR
    } else {
        IS_METHOD
    };
    vm.set(member, OWNER, owner);
    vm.set(member, RESOLVED_METHOD, resolved);
    vm.set(
        member,
        FLAGS,
        member_flags(method) & !HIDDEN_MEMBER | sort | (kind as u32) << KIND_SHIFT,
    );
    Ok(())
}

/// A method's modifiers, and what its annotations say.
pub(super) fn member_flags(method: &Method) -> u32 {
    let modifiers = if method.is_signature_polymorphic() {
        method.flags & !flags::VARARGS
    } else {
        method.flags
    };
    u32::from(modifiers)
        | if method.is_caller_sensitive() {
            CALLER_SENSITIVE
        } else {
            0
        }
        | if method.is_hidden() { HIDDEN_MEMBER } else { 0 }
}
