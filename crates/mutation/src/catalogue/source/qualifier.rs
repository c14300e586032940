//! What has to stand before a simple name for it to mean the replacement (JLS 6.4.1).

use jarlab_program::bytecode::{MemberDefinition, flags};

use crate::catalogue::Address;
use crate::catalogue::classes::{Class, Classes};
use crate::catalogue::code::Access;

const METHODS_OF_OBJECT: [&str; 9] = [
    "clone",
    "equals",
    "finalize",
    "getClass",
    "hashCode",
    "notify",
    "notifyAll",
    "toString",
    "wait",
];

/// Empty, `this.`, `Outer.this.` or `Outer.`. `None` if it would take the name of an anonymous class.
pub fn of(
    address: &Address,
    replacement: &MemberDefinition,
    is_shadowed_by_local: bool,
    classes: &Classes,
) -> Option<String> {
    let named = &address.reference.member.owner;
    let mut between = classes
        .outwards(&address.class)
        .take_while(|it| it.name != *named);
    // A static import brings in only the original.
    let is_imported = classes.outwards(&address.class).all(|it| it.name != *named);
    if !(is_shadowed_by_local
        || is_imported
        || between.any(|it| may_have(it, address, replacement, classes)))
    {
        return Some(String::new());
    }
    if address.class.name == *named && !replacement.is_static() {
        return Some("this.".to_owned());
    }
    let mut names = Vec::new();
    for class in classes.outwards(classes.get(named)?) {
        names.insert(0, class.simple_name()?);
        if !is_imported {
            break;
        }
    }
    Some(
        names.join(".")
            + if replacement.is_static() {
                "."
            } else {
                ".this."
            },
    )
}

/// Whether a class declares or inherits the name. What it inherits from the JDK is not known.
fn may_have(
    class: &Class,
    address: &Address,
    replacement: &MemberDefinition,
    classes: &Classes,
) -> bool {
    let is_method = address.reference.access == Access::Call;
    classes
        .ancestry(&class.name)
        .iter()
        .any(|name| match classes.get(name) {
            Some(ancestor) => {
                let mut members = ancestor.members_like(&address.reference.member).iter();
                members.any(|it| {
                    it.name == replacement.name
                        && (ancestor.name == class.name || !it.has(flags::PRIVATE))
                })
            }
            None if &**name == "java/lang/Object" => {
                is_method && METHODS_OF_OBJECT.contains(&&*replacement.name)
            }
            // Few of the JDK's interfaces have fields.
            None => is_method || !class.interfaces.contains(name),
        })
}
