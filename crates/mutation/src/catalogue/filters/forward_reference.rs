//! An initialiser cannot read a field that is declared further down, nor its own (JLS 8.3.3).

use super::{Filter, Swap};
use crate::catalogue::code::Scope;

pub static FILTER: Filter = Filter {
    name: "forward reference",
    reason: "An initialiser would read an attribute before its declaration.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let (class, reference) = (swap.code.class, swap.reference);
    let is_in_initialiser = match reference.scope {
        Scope::Initialisers => !swap.replacement.is_static(),
        Scope::Method(index) => {
            swap.replacement.is_static() && &*class.methods[index].name == "<clinit>"
        }
    };
    // What precedes the original is declared, or else the original is qualified, and so is the replacement.
    if !(is_in_initialiser && reference.access.reads() && class.name == swap.owner.name)
        || swap.replacement_index < swap.original_index
    {
        return false;
    }
    let site = &reference.sites[0];
    if !swap.replacement.is_static() && !swap.code.method(site.method).is_on_this(site.at) {
        return false;
    }
    let (method, at) = site.outermost();
    swap.replacement_index >= swap.code.method(method).fields_declared_before(at)
}
