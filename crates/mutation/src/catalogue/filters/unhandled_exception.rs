//! A checked exception must be caught or declared (JLS 11.2.3).

use jarlab_program::bytecode::Name;

use super::throwables::{catches_around, checked_throws, extends, rethrows};
use super::{Filter, Swap};
use crate::catalogue::code::{AccessPath, Scope, Site};

pub static FILTER: Filter = Filter {
    name: "unhandled exception",
    reason: "The other method throws a checked exception that is neither caught nor declared there.",
    rejects,
};

fn rejects(swap: &Swap) -> bool {
    let classes = swap.code.classes;
    let mut added = checked_throws(classes, swap.owner, swap.replacement);
    if added.is_empty() {
        return false;
    }
    let before = checked_throws(classes, swap.owner, swap.original);
    added.retain(|thrown| !before.iter().any(|it| extends(classes, thrown, it)));
    added.iter().any(|thrown| {
        !swap
            .reference
            .sites
            .iter()
            .all(|site| is_handled(swap, site, thrown))
    })
}

/// What a functional interface allows is not known, and may be inferred from the body: so nothing new may
/// leave a lambda or a method reference.
fn is_handled(swap: &Swap, site: &Site, thrown: &Name) -> bool {
    if matches!(site.route, AccessPath::Handle(_)) {
        return false;
    }
    let (classes, class, code) = (
        swap.code.classes,
        swap.code.class,
        swap.code.method(site.method),
    );
    for (handler, caught) in catches_around(code, site.at) {
        if extends(classes, thrown, caught) && !rethrows(code, handler) {
            return true;
        }
    }
    let declared = || checked_throws(classes, class, &class.methods[site.method]);
    site.lambdas.is_empty()
        && swap.reference.scope != Scope::Initialisers
        && declared().iter().any(|it| extends(classes, thrown, it))
}
