//! A mutant's id is a hash of what the source says of its place: the class, the method, which of the method's
//! references to the member, or of its operations of that kind, it is, and the replacement. Lines, offsets and compiler-made names are not in it.

use std::hash::Hasher;
use std::rc::Rc;

use fnv::FnvHasher;
use jarlab_program::bytecode::Name;

use super::classes::{Class, Classes};
use super::code::{Reference, Scope};
use crate::Operator;

/// Crockford's base 32, in one case only, since some file systems ignore case.
const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const LENGTH: u32 = 12;

fn hash(seed: u64, parts: &[&str]) -> u64 {
    let mut hasher = FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(&[0]);
    }
    // Last, so that it scatters names that differ only at their end.
    hasher.write(&seed.to_le_bytes());
    hasher.finish()
}

/// A compiler numbers local and anonymous classes through the whole file. Here they count within their method.
pub fn of_class(class: &Rc<Class>, classes: &Classes) -> u64 {
    classes.outwards(class).fold(0, |seed, class| {
        let Some(place) = local_place(class) else {
            let own_name = class
                .outer
                .as_ref()
                .and_then(|outer| class.name.strip_prefix(&**outer));
            return hash(seed, &[own_name.unwrap_or(&class.name)]);
        };
        let is_earlier = |other: &&Rc<Class>| {
            (other.name.len(), &other.name) < (class.name.len(), &class.name)
                && other.outer == class.outer
                && !other.is_synthetic()
                && local_place(other).as_ref() == Some(&place)
        };
        let rank = classes.nest(class).filter(is_earlier).count();
        hash(seed, &[&place[0], &place[1], &place[2], &rank.to_string()])
    })
}

/// The name and the descriptor of the method around a local class, and its own name. Each may be empty.
fn local_place(class: &Class) -> Option<[Name; 3]> {
    let nesting = class.nesting().filter(|it| it.outer.is_none())?;
    let (method, descriptor) = class.enclosing_method().unwrap_or_default();
    Some([method, descriptor, nesting.simple_name.unwrap_or_default()])
}

pub fn of_reference(class_id: u64, class: &Class, reference: &Reference) -> u64 {
    let member = &reference.member;
    of_place(
        class_id,
        class,
        reference.scope,
        [&member.name, &member.descriptor],
        reference.ordinal,
    )
}

/// `ordinal` counts the places before it in its scope of which the same is said.
pub fn of_place(class_id: u64, class: &Class, scope: Scope, what: [&str; 2], ordinal: u32) -> u64 {
    let (method, descriptor) = match scope {
        Scope::Initialisers => ("", ""),
        Scope::Method(index) => (
            &*class.methods[index].name,
            &*class.methods[index].descriptor,
        ),
    };
    hash(
        class_id,
        &[method, descriptor, what[0], what[1], &ordinal.to_string()],
    )
}

/// An id starts with a letter, so that no spreadsheet takes it for a number.
pub fn of_mutant(reference_id: u64, operator: Operator, replacement: &str) -> String {
    let bits = hash(reference_id, &[operator.name(), replacement]);
    let digits = (1..=LENGTH).map(|nth| char::from(DIGITS[(bits >> (64 - 5 * nth)) as usize % 32]));
    operator.name().chars().take(1).chain(digits).collect()
}
