//! What a front end checks before it reads any file.

use jarlab_program::limits;

use crate::Refusal;

/// Folders that can be huge and never hold a project's classes.
pub fn is_skipped_folder(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".gradle" | "node_modules")
}

pub fn check_total_size(bytes: u64) -> Result<(), Refusal> {
    if bytes > limits::MAX_INPUT_BYTES {
        return Err(Refusal::TooLarge(limits::MAX_INPUT_BYTES));
    }
    Ok(())
}
