//! The sets of files that a user chooses, and how one set relates to another: whether it is the same, a new build or an
//! addition, and what to call it.

mod additions;
mod builds;
mod roots;
mod titles;

pub use additions::{Relation, is_single_source};
pub use builds::{dispensable_sources, is_built_alike, parts_around};
pub use roots::{Likeness, carry_roles, fingerprint, is_renewed_by, merged, root_of, roots_of};
pub use titles::{chosen_names, describe_chosen, describe_size, shortened, unused_title};
