//! A final field cannot be read before it is definitely assigned (JLS 16).

use jarlab_program::bytecode::flags;

use super::{Filter, Swap};
use crate::catalogue::classes::constant_value;
use crate::catalogue::code::{Scope, Site};

pub static FILTER: Filter = Filter {
    name: "unassigned final",
    reason: "A final attribute would be read before it is assigned.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let field = swap.replacement;
    if !(swap.reference.access.reads()
        && field.has(flags::FINAL)
        && constant_value(field).is_none())
    {
        return false;
    }
    if swap.code.class.name != swap.owner.name {
        return runs_during_initialisation(swap);
    }
    swap.reference
        .sites
        .iter()
        .any(|site| is_too_early(swap, site))
}

/// In a lambda, what counts is where the lambda is made.
fn is_too_early(swap: &Swap, site: &Site) -> bool {
    let (method, at) = site.outermost();
    let initialiser = if swap.replacement.is_static() {
        "<clinit>"
    } else {
        "<init>"
    };
    &*swap.code.class.methods[method].name == initialiser
        && (swap.replacement.is_static() || swap.code.method(site.method).is_on_this(site.at))
        && swap
            .code
            .method(method)
            .may_be_unassigned(swap.owner, swap.replacement, at)
}

/// javac checks the initialisers of an anonymous class as part of the code that makes it.
fn runs_during_initialisation(swap: &Swap) -> bool {
    let class = swap.code.class;
    swap.reference.scope == Scope::Initialisers
        && class.is_anonymous()
        && class
            .enclosing_method()
            .is_none_or(|(name, _)| name.starts_with('<'))
}
