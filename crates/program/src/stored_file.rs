//! A file that the virtual machine's file system can hold without inflating it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bytes::Bytes;

use crate::archive;
use crate::file::{Content, File};
use crate::names::Spelling;
use crate::{Warning, limits};

/// Files that were compressed together. It is unpacked when the first is read, to `None` if it is damaged.
pub type Block = LazyLock<Option<Bytes>, Box<dyn FnOnce() -> Option<Bytes> + Send>>;

#[derive(Clone, Debug)]
pub struct StoredFile(pub(crate) File);

impl StoredFile {
    pub fn new(path: &str, bytes: Bytes) -> StoredFile {
        StoredFile(File {
            within: Default::default(),
            path: path.to_owned(),
            content: Content::Plain(bytes),
            modified: None,
        })
    }

    pub fn part_of(path: &str, block: Arc<Block>, range: Range<usize>) -> StoredFile {
        StoredFile(File {
            within: Default::default(),
            path: path.to_owned(),
            content: Content::Part(block, range),
            modified: None,
        })
    }

    /// The entries of a ZIP archive, by their names as written.
    pub fn list(name: &str, archive: &Bytes) -> Result<Vec<StoredFile>, Warning> {
        let listing = archive::list(name, archive, limits::MAX_ENTRIES, Spelling::AsWritten)
            .map_err(|_| Warning::new(name, "This archive is damaged or incomplete."))?;
        Ok(listing.files.into_iter().map(StoredFile).collect())
    }

    /// Within its archive, or as dropped.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// With the archives around it: `shop.zip!/src/Cart.java`.
    pub fn place(&self) -> String {
        self.0.place()
    }

    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// Compares sizes and checksums, so that nothing is inflated.
    pub fn is_same_as(&self, other: &StoredFile) -> bool {
        self.0.is_same_as(&other.0)
    }

    /// The caller has checked [`StoredFile::size`] against a limit.
    pub fn read(&self) -> Result<Bytes, Warning> {
        self.0.read()
    }
}
