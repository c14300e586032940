//! Through a subclass, a type variable or `super`, not every member of a class can be named (JLS 8.2, 4.4, 15.12.3).

use jarlab_program::bytecode::flags;
use jarlab_program::names::parent_of;

use super::{Filter, Swap};
use crate::catalogue::code::AccessPath;

pub static FILTER: Filter = Filter {
    name: "out of reach",
    reason: "The reference goes through a subclass, a type variable or super, where the other member is private, hidden or abstract.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let (site, is_private) = (
        &swap.reference.sites[0],
        swap.replacement.has(flags::PRIVATE),
    );
    // A constructor is invoked as `super.m()` is.
    let is_through_super =
        matches!(site.route, AccessPath::Super) && !swap.reference.is_constructor_call();
    if is_through_super && swap.replacement.has(flags::PRIVATE | flags::ABSTRACT) {
        return true;
    }
    if swap.reference.member.owner != swap.owner.name {
        return is_private || !is_inherited(swap);
    }
    is_private
        && !swap.original.has(flags::PRIVATE)
        && !swap.replacement.is_static()
        && !swap.code.method(site.method).is_on_this(site.at)
        && is_a_bound(swap)
}

fn is_inherited(swap: &Swap) -> bool {
    let (classes, member) = (swap.code.classes, &swap.reference.member);
    let is_open = swap.replacement.has(flags::PUBLIC | flags::PROTECTED);
    let ancestry = classes.ancestry(&member.owner);
    let between = ancestry
        .iter()
        .filter(|it| **it != swap.owner.name && classes.ancestry(it).contains(&swap.owner.name));
    between.filter_map(|it| classes.get(it)).all(|class| {
        let hides = class
            .members_like(member)
            .iter()
            .any(|it| it.name == swap.replacement.name);
        !hides && (is_open || parent_of(&class.name) == parent_of(&swap.owner.name))
    })
}

/// Whether a type variable or a wildcard of the nest has the class as its bound. Erasure leaves no other trace.
fn is_a_bound(swap: &Swap) -> bool {
    let bounds = [":L", "+L"].map(|sign| format!("{sign}{}", swap.owner.name));
    let nest = swap.code.classes.nest(swap.owner);
    nest.flat_map(|class| class.texts()).any(|text| {
        bounds.iter().any(|bound| {
            text.split(bound.as_str())
                .skip(1)
                .any(|rest| rest.starts_with([';', '<']))
        })
    })
}
