//! A final field is assigned exactly once (JLS 8.3.1.2), so a write can move neither to one nor away from one.

use jarlab_program::bytecode::flags;

use super::Filter;

pub static FILTER: Filter = Filter {
    name: "final write",
    reason: "A final attribute would be assigned twice, or not at all.",
    rejects: |swap| {
        swap.reference.access.writes()
            && (swap.original.has(flags::FINAL) || swap.replacement.has(flags::FINAL))
    },
};
