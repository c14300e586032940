//! The libraries that a build names, with those that they need.
//!
//! A front end lets [`gather`] take them from a repository on the user's disk, and adds the resulting archive to the
//! project's files. Each opening resolves the same dependencies again, from the POMs in that archive.

mod artifact;
mod declarations;
mod folders;
mod gathering;
pub mod local_repository;
mod mediation;
mod repository;
mod resolution;
mod version;

pub use artifact::Artifact;
pub(crate) use declarations::{Conflicts, Declarations, Dependency, Scope};
pub use folders::{Folder, Repositories, is_repository_name};
pub use gathering::{Source, gather, is_snapshot};
pub use jarlab_program::{GATHERED as ARCHIVE, is_gathered};
pub(crate) use repository::Repository;
pub(crate) use resolution::resolve;
pub(crate) use version::{Version, is_within};
