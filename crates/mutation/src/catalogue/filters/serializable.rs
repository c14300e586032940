//! A serializable method reference is also named in `$deserializeLambda$`, which a recompilation would rewrite.

use super::Filter;
use crate::catalogue::code::AccessPath;

pub static FILTER: Filter = Filter {
    name: "serializable reference",
    reason: "A serializable method reference could not be read back after the swap.",
    rejects: |swap| matches!(&swap.reference.sites[0].route, AccessPath::Handle(it) if it.is_serializable),
};
