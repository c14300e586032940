//! The largest inputs that open. Each limit is far above real use, and fits a browser's 4 GB of memory.

const MB: u64 = 1 << 20;

/// All dropped files together. A front end can refuse more before it reads anything.
pub const MAX_INPUT_BYTES: u64 = 1024 * MB;

/// Loose files and archive entries together.
pub const MAX_ENTRIES: usize = 1_000_000;

/// Archives within archives. A JAR in a WAR in a ZIP is at depth 3.
pub const MAX_NESTING: usize = 8;

/// What all archive entries would unpack to, whether or not they are read.
pub(crate) const MAX_UNPACKED_BYTES: u64 = 6 * 1024 * MB;

/// How many times its own size an input may unpack to, once past [`SMALL_UNPACKED_BYTES`].
pub const MAX_EXPANSION: u64 = 200;

/// Any input may unpack to this much.
pub const SMALL_UNPACKED_BYTES: u64 = 256 * MB;

/// Compressed inner archives, which stay in memory once unpacked.
pub(crate) const MAX_INNER_ARCHIVE_BYTES: u64 = 1024 * MB;

/// The largest class file.
pub const MAX_CLASS_BYTES: u64 = 32 * MB;

/// One file that is read as a [`Document`](crate::Document).
pub const MAX_DOCUMENT_BYTES: u64 = 128 * MB;

pub fn megabytes(bytes: u64) -> String {
    format!("{} MB", bytes.div_ceil(MB))
}
