//! A class has at most 65,535 constants (JVM specification, section 4.11).

use super::Filter;

/// More than the longest substitution adds, with its accessor.
const ENTRIES_PER_SITE: usize = 128;

pub static FILTER: Filter = Filter {
    name: "full class",
    reason: "The class file has no room for more constants.",
    rejects: |swap| {
        let used = swap.code.class.pool.count().max(swap.owner.pool.count());
        used + ENTRIES_PER_SITE * swap.reference.sites.len() > u16::MAX.into()
    },
};
