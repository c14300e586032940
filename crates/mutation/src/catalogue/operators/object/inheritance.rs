//! The inherited member that a class's own overrides or hides, if the two could stand in for each other.

use std::rc::Rc;

use jarlab_program::bytecode::{MemberDefinition, flags};
use jarlab_program::names::parent_of;

use crate::catalogue::classes::{self, Class, Classes, OBJECT};
use crate::catalogue::filters::throwables::{self, checked_throws};
use crate::catalogue::signature;

/// The JDK's interfaces are not known, but these have no methods.
const MARKERS: [&str; 3] = [
    "java/io/Serializable",
    "java/lang/Cloneable",
    "java/util/RandomAccess",
];

pub struct Overridden {
    pub is_default: bool,
    /// Whether all that may call the class's own method may call this one.
    pub is_as_open: bool,
}

/// The inherited method has code, and agrees in its generic signature and in its checked exceptions.
pub fn overridden(
    classes: &Classes,
    class: &Class,
    method: &MemberDefinition,
) -> Option<Overridden> {
    if method.has(flags::STATIC | flags::PRIVATE) || method.name.starts_with('<') {
        return None;
    }
    let parameters = &method.descriptor[..=method.descriptor.find(')')?];
    let namesake = |owner: &Class| {
        let mut methods = owner.methods.iter();
        methods.position(|it| it.name == method.name && it.descriptor.starts_with(parameters))
    };
    let judge = |owner: &Rc<Class>, index: usize| {
        let other = &owner.methods[index];
        let outline = |class: &Class, method: &MemberDefinition| {
            let signature = signature::canonical(&class.signature(method));
            let throws = checked_throws(classes, class, method);
            (
                method.descriptor.clone(),
                signature,
                throws,
                method.has(flags::VARARGS),
            )
        };
        let is_near = other.has(flags::PUBLIC) || parent_of(&owner.name) == parent_of(&class.name);
        let stands_in = !other
            .has(flags::ABSTRACT | flags::STATIC | flags::PRIVATE | flags::BRIDGE)
            && (is_near || other.has(flags::PROTECTED))
            && outline(owner, other) == outline(class, method);
        stands_in.then(|| Overridden {
            is_default: owner.has(flags::INTERFACE),
            is_as_open: is_near && classes::openness(other) == classes::openness(method),
        })
    };
    if let Some((owner, index)) = classes
        .superclasses(class)
        .find_map(|it| Some((it, namesake(it)?)))
    {
        return judge(owner, index);
    }

    let top = classes.superclasses(class).last().map_or(class, |it| it);
    let root = top.superclass.as_deref()?;
    let is_of_object = method.is("toString", "()Ljava/lang/String;")
        || method.is("hashCode", "()I")
        || method.is("equals", "(Ljava/lang/Object;)Z");
    if is_of_object {
        // Other classes of the JDK may declare them abstract again.
        let has_code = [OBJECT, "java/lang/Enum"].contains(&root) || throwables::is_of_jdk(root);
        return has_code.then_some(Overridden {
            is_default: false,
            is_as_open: true,
        });
    }

    let mut declarations = Vec::new();
    for name in classes.ancestry(&class.name).iter().skip(1) {
        match classes.get(name) {
            Some(ancestor) => declarations.extend(namesake(ancestor).map(|it| (ancestor, it))),
            None if &**name == OBJECT || MARKERS.contains(&&**name) => {}
            None => return None,
        }
    }
    match declarations[..] {
        [(owner, index)] => judge(owner, index),
        _ => None,
    }
}

/// Both are of instances and of one type, and neither is a compile-time constant.
pub fn hidden<'a>(
    classes: &'a Classes,
    class: &'a Class,
    field: &MemberDefinition,
) -> Option<(&'a Rc<Class>, &'a MemberDefinition)> {
    let namesake =
        |owner: &'a Rc<Class>| Some((owner, owner.fields.iter().find(|it| it.name == field.name)?));
    let (owner, other) = classes.superclasses(class).find_map(namesake)?;
    let ancestry = classes.ancestry(&class.name);
    let mut interfaces = ancestry
        .iter()
        .filter_map(|it| classes.get(it))
        .filter(|it| it.has(flags::INTERFACE));
    let is_plain = |it: &MemberDefinition| !it.is_static() && classes::constant_value(it).is_none();
    let is_inherited = other.has(flags::PROTECTED)
        || classes::is_accessible(other.flags, &owner.name, &class.name);
    let stands_in = is_inherited
        && is_plain(field)
        && is_plain(other)
        && owner.signature(other) == class.signature(field)
        && !signature::has_variables(&class.signature(field))
        && interfaces.all(|it| namesake(it).is_none());
    stands_in.then_some((owner, other))
}
