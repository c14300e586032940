//! Files whose bytes may lie with the host, so that the page can pass a project on without reading it.

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures::future::LocalBoxFuture;
use jarlab_engine::editing::Applied;
use jarlab_engine::{Download, InputFile, Listing, Role, check_total_size};
use jarlab_store::Documents;
use serde::{Deserialize, Serialize};

/// The roles that the user changed, by the names of their parts.
pub type Roles = BTreeMap<String, Role>;

/// Bytes that a browser or a disk holds.
pub trait HostBlob: Any + Send + Sync {
    fn size(&self) -> u64;
    /// Only workers call this, since it blocks.
    fn read(&self) -> Option<Bytes>;
    /// `None` if the host cannot share a part without copying it.
    fn slice(&self, _range: Range<u64>) -> Option<Blob> {
        None
    }
}

/// A folder in which a worker looks up single files. A folder's path is empty, or ends in a slash.
pub trait HostFolder: Any + Send + Sync {
    fn list<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Vec<String>>;
    fn file<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Option<File>>;
}

#[derive(Clone)]
pub struct Folder(pub Arc<dyn HostFolder>);

/// Two blobs are equal if one is a clone of the other.
#[derive(Clone)]
pub struct Blob(Arc<Contents>);

enum Contents {
    /// The listing lets all threads share the work of opening these bytes.
    Memory(Bytes, Listing),
    Host(Box<dyn HostBlob>),
}

impl Blob {
    pub fn of(bytes: impl Into<Bytes>) -> Blob {
        Blob(Contents::Memory(bytes.into(), Listing::default()).into())
    }

    pub fn hosted(blob: impl HostBlob) -> Blob {
        Blob(Contents::Host(Box::new(blob)).into())
    }

    pub fn size(&self) -> u64 {
        match &*self.0 {
            Contents::Memory(bytes, _) => bytes.len() as u64,
            Contents::Host(blob) => blob.size(),
        }
    }

    /// `None` if the host holds the bytes.
    pub fn bytes(&self) -> Option<&Bytes> {
        match &*self.0 {
            Contents::Memory(bytes, _) => Some(bytes),
            Contents::Host(_) => None,
        }
    }

    pub fn host<T: HostBlob>(&self) -> Option<&T> {
        match &*self.0 {
            Contents::Memory(..) => None,
            Contents::Host(blob) => (&**blob as &dyn Any).downcast_ref(),
        }
    }

    pub(crate) fn slice(&self, range: Range<u64>) -> Option<Blob> {
        match &*self.0 {
            Contents::Memory(..) => None,
            Contents::Host(blob) => blob.slice(range),
        }
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Blob) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// From the chosen folder down, or just the name. An empty folder's path ends in a slash.
    pub path: String,
    pub contents: Blob,
    /// When the user's file last changed, in milliseconds since 1970. It tells an edited source from a built one.
    pub modified: Option<i64>,
    /// The role that a command line stated for the file.
    pub role: Option<Role>,
}

impl File {
    pub fn new(path: impl Into<String>, contents: Blob) -> File {
        File {
            path: path.into(),
            contents,
            modified: None,
            role: None,
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn read(&self) -> Result<InputFile, String> {
        let (bytes, listing) = match &*self.contents.0 {
            Contents::Memory(bytes, listing) => (Some(bytes.clone()), listing.clone()),
            Contents::Host(blob) => (blob.read(), Listing::default()),
        };
        let bytes = bytes.ok_or_else(|| {
            format!(
                "{} could not be read. If it has changed or moved since you chose it, choose it again.",
                self.path
            )
        })?;
        Ok(InputFile {
            path: self.path.clone(),
            bytes,
            role: self.role,
            modified: self.modified,
            listing,
        })
    }
}

impl From<InputFile> for File {
    fn from(file: InputFile) -> File {
        File {
            path: file.path,
            contents: Blob(Contents::Memory(file.bytes, file.listing).into()),
            modified: file.modified,
            role: file.role,
        }
    }
}

impl From<Download> for File {
    fn from(download: Download) -> File {
        File::new(download.name, Blob::of(download.bytes))
    }
}

pub fn paths(files: &[File]) -> impl Iterator<Item = &str> {
    files.iter().map(File::path)
}

pub(crate) fn read_all(files: &[File]) -> Result<Vec<InputFile>, String> {
    check_total_size(files.iter().map(|file| file.contents.size()).sum())
        .map_err(|error| error.to_string())?;
    files.iter().map(File::read).collect()
}

pub(crate) fn read_documents(documents: &[File]) -> Result<Documents, String> {
    let read = documents.iter().map(File::read);
    read.map(|it| it.map(|it| (it.path, it.bytes.into())))
        .collect()
}

/// The program that a worker is to open.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    pub files: Vec<File>,
    pub roles: Roles,
    pub edits: Applied,
}

impl Inputs {
    /// The files as the tests see them, with the edited tests laid over them.
    pub fn read(&self) -> Result<Vec<InputFile>, String> {
        Ok(self.edits.over(read_all(&self.files)?))
    }
}
