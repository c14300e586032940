//! A file as the user gave it, and the cell that keeps the work of opening it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use rustc_hash::FxHashMap;

use crate::derived::Derived;
use crate::file::{Content, File};
use crate::spelling::Spelling;
use crate::{Role, StoredFile, Warning, archive, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct InputFile {
    /// Relative, as dropped: `shop/target/classes/a/B.class`. The path of an empty folder ends in a slash.
    pub path: String,
    pub bytes: Bytes,
    /// The role is inferred unless it is stated here.
    pub role: Option<Role>,
    /// When the file was last written, in milliseconds since 1970. This tells a source that is newer than its class.
    pub modified: Option<i64>,
    pub listing: Listing,
}

impl InputFile {
    /// A file with no stated role and no time.
    pub fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> InputFile {
        InputFile {
            path: path.into(),
            bytes: bytes.into(),
            role: None,
            modified: None,
            listing: Listing::default(),
        }
    }

    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    /// The entries of this file as a ZIP archive, by their names as written.
    pub fn entries(&self) -> Result<Vec<StoredFile>, Warning> {
        let directory = self.file().directory(&self.bytes, Spelling::AsWritten);
        StoredFile::all_in(&self.path, directory.as_deref().ok())
    }

    /// The files and folders in this ZIP archive, as if they had been chosen one by one. A damaged entry is empty.
    pub fn unpacked(&self) -> Result<Vec<InputFile>, Warning> {
        let directory = self.file().directory(&self.bytes, Spelling::of(&[])).ok();
        let files = StoredFile::all_in(&self.path, directory.as_deref())?;
        if files
            .iter()
            .map(StoredFile::size)
            .fold(0, u64::saturating_add)
            > limits::MAX_INPUT_BYTES
        {
            let limit = limits::megabytes(limits::MAX_INPUT_BYTES);
            return Err(Warning::new(
                &self.path,
                format!("This archive unpacks to more than the limit of {limit}."),
            ));
        }
        let files = files
            .iter()
            .map(|it| InputFile::new(it.path(), it.read().unwrap_or_default()));
        let folders = directory.iter().flat_map(|it| &it.folders);
        Ok(files
            .chain(folders.map(|it| InputFile::new(format!("{it}/"), Bytes::new())))
            .collect())
    }

    /// Returns the same [`File`] each time, while the path, the time and the bytes stay the same.
    pub(crate) fn file(&self) -> File {
        let mut kept = self.listing.lock();
        // Bytes at the same address are equal, since the cell keeps them from being freed.
        if !(std::ptr::eq(&kept.bytes[..], &self.bytes[..]) || kept.bytes == self.bytes) {
            kept.files.clear();
        }
        kept.bytes = self.bytes.clone();
        let file = match kept.files.get(&self.path) {
            Some(file) if file.modified == self.modified => return file.clone(),
            Some(file) => file.copy_at(Arc::default(), file.path.clone(), self.modified),
            None => File::new(
                Arc::default(),
                archive::normal_path(&self.path),
                Content::Plain(self.bytes.clone()),
                self.modified,
            ),
        };
        kept.files.insert(self.path.clone(), file.clone());
        file
    }
}

/// Keeps the work of opening an input: the directories of the archive and of those within it, and the headers of its
/// classes. Clones share the cell, so a file is opened once for all threads and for all sets of files that it is in.
///
/// The cell never changes a result. Under another path, or with other bytes, the file is opened again.
#[derive(Clone, Default)]
pub struct Listing(Arc<Mutex<Opened>>);

#[derive(Default)]
struct Opened {
    bytes: Bytes,
    /// The opened files, by path, since equal files of one project may share a cell.
    files: FxHashMap<String, File>,
    /// What was derived from the latest set of files that began with this one.
    derived: Option<Arc<Derived>>,
}

impl Listing {
    fn lock(&self) -> MutexGuard<'_, Opened> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What an earlier opening of the same files has derived, or else `fresh`.
    pub(crate) fn share(&self, fresh: Derived) -> Arc<Derived> {
        let derived = &mut self.lock().derived;
        derived.take_if(|earlier| !earlier.has_inputs_of(&fresh));
        derived.get_or_insert_with(|| Arc::new(fresh)).clone()
    }
}

/// Files are equal whether or not they have been opened.
impl PartialEq for Listing {
    fn eq(&self, _: &Listing) -> bool {
        true
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Listing")
    }
}
