//! Before `super(…)`, a constructor may assign only fields that have no initialiser (JLS 6.5.6.1, since Java 25).

use super::Filter;

pub static FILTER: Filter = Filter {
    name: "early write",
    reason: "An attribute that has an initialiser would be assigned before super().",
    rejects: |swap| {
        let site = &swap.reference.sites[0];
        swap.reference.access.writes()
            && swap.code.is_on_unfinished_this(site.method, site.at)
            && swap.code.has_initialiser(swap.replacement_index)
    },
};
