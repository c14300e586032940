//! Outside its top-level class, a member has to be public or of the same package (JLS 6.6.1).
//!
//! A protected one may be accessible from a subclass too, but that depends on the receiver's static type.

use super::Filter;
use crate::catalogue::classes::is_accessible;

pub static FILTER: Filter = Filter {
    name: "inaccessible",
    reason: "The other method is not accessible there.",
    rejects: |swap| {
        !is_accessible(
            swap.replacement.flags,
            &swap.owner.name,
            &swap.code.class.name,
        )
    },
};
