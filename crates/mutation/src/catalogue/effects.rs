//! Finds the methods with an effect that no mutant touches. A test may check that effect, so the survival of all their
//! mutants does not show that their bodies go unnoticed.

use jarlab_program::bytecode::{Instruction as I, MemberReference, Shuffle};
use rustc_hash::FxHashSet;

use super::Origin;
use super::code::{Access, ClassCode, MethodCode};
use super::listing::ListBuilder;
use super::noise::is_logging;
use crate::Operator;

/// `first` is the index of the class's first mutant.
pub fn note(listing: &mut ListBuilder, first: usize, code: &ClassCode) {
    let Some(first) = listing
        .list
        .mutants
        .get(first)
        .map(|it| it.location as usize)
    else {
        return;
    };
    let origins = &listing.origins[first..];
    let undoing = origins.iter().filter(|origin| match origin {
        Origin::Reference(address) => address.reference.access.writes(),
        Origin::Edit(_, edit) => edit.operator == Operator::VoidCall,
    });
    let mutated = FxHashSet::from_iter(undoing.flat_map(|it| it.sites().1));
    let methods = code.methods().filter(|(method, _, body)| {
        (0..body.len()).any(|at| is_effect(body, at) && !mutated.contains(&(*method, at)))
    });
    let methods = FxHashSet::from_iter(methods.map(|it| it.0));
    for (location, origin) in listing.list.locations[first..].iter_mut().zip(origins) {
        location.has_unmutated_effects = methods.contains(&origin.outermost_method());
    }
}

fn is_effect(code: &MethodCode, at: u32) -> bool {
    match code.instruction(at) {
        I::PutField(_) | I::PutStatic(_) | I::StoreElement(_) | I::Throw => true,
        I::Invoke(..) => code.use_at(at).is_some_and(|it| match it.access {
            Access::Call if &*it.member.name == "<init>" || is_logging(&it.member) => false,
            Access::Call => {
                let is_dropped = matches!(code.instruction(at + 1), I::Shuffle(Shuffle::Pop(_)));
                is_dropped || it.member.descriptor.ends_with(")V") || !is_query(&it.member)
            }
            access => access.writes(),
        }),
        _ => false,
    }
}

/// By its name. Any other call may do work besides giving its result, as those in `return width(1).height(2)` do.
fn is_query(method: &MemberReference) -> bool {
    const CLASSES: [&str; 3] = ["java/lang/String", "java/lang/Math", "java/util/Objects"];
    const VERBS: [&str; 10] = [
        "get", "is", "has", "contains", "equals", "compare", "size", "length", "to", "value",
    ];

    let verb = method.name.split(char::is_uppercase).next();
    let does_more = method.name.contains("And") || matches!(verb, Some("require" | "check"));
    !does_more && (CLASSES.contains(&&*method.owner) || verb.is_some_and(|it| VERBS.contains(&it)))
}
