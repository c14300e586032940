//! A file that the virtual machine's file system can hold without inflating it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use bytes::Bytes;

use crate::Warning;
use crate::archive::{self, Directory};
use crate::bytecode::ClassDefinition;
use crate::file::{Content, File};
use crate::spelling::Spelling;

/// Files that were compressed together. It is unpacked when the first is read, to `None` if it is damaged.
pub type Block = LazyLock<Option<Bytes>, Box<dyn FnOnce() -> Option<Bytes> + Send>>;

#[derive(Clone, Debug)]
pub struct StoredFile(pub(crate) File);

impl StoredFile {
    pub fn new(path: &str, bytes: Bytes) -> StoredFile {
        StoredFile(File::new(
            Arc::default(),
            path.to_owned(),
            Content::Plain(bytes),
            None,
        ))
    }

    pub fn part_of(path: &str, block: Arc<Block>, range: Range<usize>) -> StoredFile {
        StoredFile(File::new(
            Arc::default(),
            path.to_owned(),
            Content::Part(block, range),
            None,
        ))
    }

    /// The entries of a ZIP archive, by their names as written.
    pub fn list(name: &str, archive: &Bytes) -> Result<Vec<StoredFile>, Warning> {
        let directory = archive::list(name, archive, Spelling::AsWritten);
        StoredFile::all_in(name, directory.as_ref().ok())
    }

    pub(crate) fn all_in(
        name: &str,
        directory: Option<&Directory>,
    ) -> Result<Vec<StoredFile>, Warning> {
        let directory = directory
            .ok_or_else(|| Warning::new(name, "This archive is damaged or incomplete."))?;
        Ok(directory.files.iter().cloned().map(StoredFile).collect())
    }

    /// The path within its archive, or as dropped.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The path with the archives around it: `shop.zip!/src/Cart.java`.
    pub fn place(&self) -> String {
        self.0.place()
    }

    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// `None` unless the file is a class file that can be read.
    pub fn class_definition(&self) -> Option<ClassDefinition> {
        ClassDefinition::parse(&self.read().ok()?).ok()
    }

    /// Files with one digest have the same content. The same content can have two digests, if it is packed in two ways.
    pub fn digest(&self) -> u64 {
        self.0.digest()
    }

    /// Compares sizes and checksums, so that nothing is inflated.
    pub fn is_same_as(&self, other: &StoredFile) -> bool {
        self.0.is_same_as(&other.0)
    }

    /// Returns `None` for a file that is over the limit or damaged.
    pub fn read_up_to(&self, max_bytes: u64) -> Option<Bytes> {
        self.0.read_up_to(max_bytes)
    }

    /// The caller has checked [`StoredFile::size`] against a limit.
    pub fn read(&self) -> Result<Bytes, Warning> {
        self.0.read()
    }
}
