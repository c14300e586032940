//! The libraries that a project's build names. A front end gathers them before it compiles, and keeps them among the files.

use std::collections::BTreeMap;

use jarlab_builds::libraries::{Source, gather, is_gathered};
use jarlab_program::{InputFile, Role, is_overlay};

use crate::Refusal;
use crate::testing::open_program;

/// The archive that takes the place of any earlier one among `files`. `None` if the project needs none, or none is to be had.
pub async fn gather_libraries(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    source: &impl Source,
) -> Result<Option<InputFile>, Refusal> {
    let own = Vec::from_iter(files.iter().filter(|it| !is_overlay(&it.path)).cloned());
    Ok(gather(&open_program(&own, roles)?, source).await)
}

/// Whether Jarlab added this file to those that the user chose.
pub fn is_added(path: &str) -> bool {
    is_overlay(path) || is_gathered(path)
}
