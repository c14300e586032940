//! A Unix-like file system in memory. The guest has no other.
//!
//! What the host mounts never changes, and is not part of a checkpoint. The guest's changes lie over it.

mod descriptors;
mod mounts;
mod reads;
mod tree;
mod written;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::StoredFile;
use rustc_hash::FxHashMap;

pub(crate) use descriptors::{Output, open_flags};
pub(crate) use mounts::{Mounts, serial_of};
pub use reads::{answers, content_key, listing_key, path_key};
pub(crate) use tree::Status;

use crate::flow::{Stop, Trap};
use written::Written;

/// All that the guest may write, in all its files together.
pub const MAX_WRITTEN_BYTES: u64 = 160 << 20;

/// Linux's error numbers, which the library knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Errno {
    NotPermitted = 1,
    NoEntry = 2,
    InputOutput = 5,
    BadDescriptor = 9,
    Denied = 13,
    Exists = 17,
    NotFolder = 20,
    IsFolder = 21,
    Invalid = 22,
    TooManyOpen = 24,
    NoSpace = 28,
    NameTooLong = 36,
    NotEmpty = 39,
    TooManyLinks = 40,
    NoData = 61,
    NotSupported = 95,
}

impl Errno {
    const TEXTS: [(Errno, &str); 16] = [
        (Errno::NotPermitted, "Operation not permitted"),
        (Errno::NoEntry, "No such file or directory"),
        (Errno::InputOutput, "Input/output error"),
        (Errno::BadDescriptor, "Bad file descriptor"),
        (Errno::Denied, "Permission denied"),
        (Errno::Exists, "File exists"),
        (Errno::NotFolder, "Not a directory"),
        (Errno::IsFolder, "Is a directory"),
        (Errno::Invalid, "Invalid argument"),
        (Errno::TooManyOpen, "Too many open files"),
        (Errno::NoSpace, "No space left on device"),
        (Errno::NameTooLong, "File name too long"),
        (Errno::NotEmpty, "Directory not empty"),
        (Errno::TooManyLinks, "Too many levels of symbolic links"),
        (Errno::NoData, "No data available"),
        (Errno::NotSupported, "Operation not supported"),
    ];

    pub fn text(number: i32) -> &'static str {
        let found = Errno::TEXTS
            .iter()
            .find(|(errno, _)| *errno as i32 == number);
        found.map_or("Unknown error", |(_, text)| text)
    }
}

#[derive(Debug)]
pub(crate) enum FileError {
    Errno(Errno),
    NeedsPack(Rc<str>),
}

impl From<Errno> for FileError {
    fn from(errno: Errno) -> FileError {
        FileError::Errno(errno)
    }
}

pub(crate) type FileResult<T> = Result<T, FileError>;

/// Tells an error that the guest sees from one that the host has to mend first.
pub(crate) fn for_guest<T>(result: FileResult<T>) -> Result<Result<T, Errno>, Trap> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(FileError::Errno(errno)) => Ok(Err(errno)),
        Err(FileError::NeedsPack(pack)) => Err(Trap::Stop(Stop::NeedsPack(pack.to_string()))),
    }
}

/// Mounted nodes count from 0, which is the root, and the guest's from [`Inode::FIRST_OF_GUEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Inode(pub u32);

impl Inode {
    const ROOT: Inode = Inode(0);
    const FIRST_OF_GUEST: u32 = 1 << 31;
}

#[derive(Clone)]
enum Content {
    Mounted(Rc<StoredFile>),
    Written(Rc<Written>),
    /// A folder's entries, with the pack that holds its files until that is supplied.
    Folder(Rc<BTreeMap<Box<str>, Inode>>, Option<Rc<str>>),
    Link(Rc<str>),
    Null,
    Random,
}

#[derive(Clone)]
struct Node {
    content: Content,
    permissions: u32,
    /// The time, in nanoseconds since 1970.
    modified: i64,
    /// What the guest sees as its inode number. Unlike [`Inode`], it does not depend on when packs came.
    serial: u64,
    /// That of the path at which it was mounted, for [`Reads`](crate::Reads).
    key: u64,
    /// Names and open descriptors. Its content is dropped with the last.
    uses: u32,
}

#[derive(Clone)]
struct OpenFile {
    inode: Inode,
    flags: i32,
    position: u64,
    /// A mounted file's content, inflated at the first read.
    inflated: Option<Bytes>,
    /// A folder's names that have yet to be listed, the next one last.
    names: Vec<Box<str>>,
}

#[derive(Clone, Default)]
pub(crate) struct FileState {
    changed: FxHashMap<Inode, Node>,
    created: u32,
    written_bytes: u64,
    open: BTreeMap<i32, OpenFile>,
}

impl FileState {
    pub fn open_count(&self) -> usize {
        self.open.len()
    }
}

impl Hash for FileState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut changed: Vec<_> = self.changed.iter().collect();
        changed.sort_unstable_by_key(|it| it.0);
        for (inode, node) in changed {
            (inode, node.permissions, node.modified, node.uses).hash(hasher);
            match &node.content {
                Content::Written(bytes) => bytes.hash(hasher),
                Content::Folder(names, _) => names.hash(hasher),
                Content::Link(target) => target.hash(hasher),
                Content::Mounted(_) | Content::Null | Content::Random => {}
            }
        }
        for (descriptor, file) in &self.open {
            (
                descriptor,
                file.inode,
                file.flags,
                file.position,
                &file.names,
            )
                .hash(hasher);
        }
    }
}
