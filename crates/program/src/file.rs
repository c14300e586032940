//! A dropped file or an archive's entry: a slice of the input, inflated only when it is read.

use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock, Weak};

use bytes::Bytes;
use flate2::{Crc, Decompress, FlushDecompress};
use xxhash_rust::xxh64::xxh64;

use crate::archive::{self, Directory, Unlisted};
use crate::names::{has_extension, last_name};
use crate::spelling::Spelling;
use crate::stored_class::ClassHeader;
use crate::{Block, Warning};

/// Clones share the entry, and with it whatever any of them has read.
#[derive(Clone, Debug)]
pub(crate) struct File(Arc<Entry>);

#[derive(Debug)]
pub(crate) struct Entry {
    /// The archives around the file, ending in `!/`. Empty for a loose file.
    pub within: Arc<str>,
    pub path: String,
    pub content: Content,
    /// The time, in milliseconds. It is comparable only with those of the other files of the archive, or of other loose
    /// files.
    pub modified: Option<i64>,
    /// Allocated on demand, since most entries of a library are never read.
    memo: OnceLock<Arc<Memo>>,
}

/// What has been read of a file.
#[derive(Debug, Default)]
struct Memo {
    bytes: OnceLock<Bytes>,
    digest: OnceLock<u64>,
    header: OnceLock<Result<ClassHeader, String>>,
    /// The archive's directory in each [`Spelling`].
    directories: [OnceLock<Result<Arc<Directory>, Unlisted>>; 2],
}

/// Equal for the clones of one [`File`], whose bytes it does not keep in memory.
#[derive(Debug)]
pub(crate) struct FileIdentity(Weak<Entry>);

impl PartialEq for FileIdentity {
    fn eq(&self, other: &FileIdentity) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Deref for File {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.0
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Plain(Bytes),
    Stored { bytes: Bytes, crc: u32 },
    Deflated { packed: Bytes, size: u64, crc: u32 },
    Part(Arc<Block>, Range<usize>),
    Unreadable(&'static str),
}

const MAX_INFLATED_FOR_DIGEST: u64 = 1 << 20;

pub(crate) const DAMAGED_ENTRY: &str =
    "This entry of the archive is damaged, and was left out. Download or build the archive again.";

impl File {
    pub fn new(within: Arc<str>, path: String, content: Content, modified: Option<i64>) -> File {
        File(Arc::new(Entry {
            within,
            path,
            content,
            modified,
            memo: OnceLock::new(),
        }))
    }

    /// A file that shares what is read of this one. An archive must keep its place, which its entries name.
    pub fn copy_at(&self, within: Arc<str>, path: String, modified: Option<i64>) -> File {
        let copy = File::new(within, path, self.content.clone(), modified);
        copy.memo.get_or_init(|| self.memo().clone());
        copy
    }

    pub fn identity(&self) -> FileIdentity {
        FileIdentity(Arc::downgrade(&self.0))
    }

    fn memo(&self) -> &Arc<Memo> {
        self.memo.get_or_init(Arc::default)
    }

    /// The entries of the archive that this file is, and whose content is `bytes`.
    pub fn directory(&self, bytes: &Bytes, spelling: Spelling) -> Result<Arc<Directory>, Unlisted> {
        let list = || archive::list(&self.place(), bytes, spelling).map(Arc::new);
        self.memo().directories[spelling as usize]
            .get_or_init(list)
            .clone()
    }

    pub fn class_header(&self) -> Result<&ClassHeader, Warning> {
        let read = || ClassHeader::parse(&self.read().map_err(|why| why.message)?);
        let header = self.memo().header.get_or_init(read).as_ref();
        header.map_err(|why| Warning::new(self.place(), why))
    }

    /// Reads the file, and keeps the bytes for every later reading.
    pub fn read_and_keep(&self) -> Result<Bytes, Warning> {
        let bytes = self.read()?;
        Ok(self.memo().bytes.get_or_init(|| bytes).clone())
    }

    pub fn place(&self) -> String {
        format!("{}{}", self.within, self.path)
    }

    pub fn name(&self) -> &str {
        last_name(&self.path)
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(&self.path, extensions)
    }

    pub fn size(&self) -> u64 {
        match &self.content {
            Content::Plain(bytes) | Content::Stored { bytes, .. } => bytes.len() as u64,
            Content::Deflated { size, .. } => *size,
            Content::Part(_, range) => range.len() as u64,
            Content::Unreadable(_) => 0,
        }
    }

    pub fn read_up_to(&self, max_bytes: u64) -> Option<Bytes> {
        (self.size() <= max_bytes).then(|| self.read().ok())?
    }

    /// The caller has checked [`File::size`] against a limit.
    pub fn read(&self) -> Result<Bytes, Warning> {
        if let Some(bytes) = self.memo.get().and_then(|it| it.bytes.get()) {
            return Ok(bytes.clone());
        }
        let (bytes, crc) = match &self.content {
            Content::Plain(bytes) => return Ok(bytes.clone()),
            Content::Unreadable(why) => return Err(Warning::new(self.place(), *why)),
            Content::Part(block, range) => {
                return Option::as_ref(block)
                    .and_then(|bytes| Some(bytes.slice_ref(bytes.get(range.clone())?)))
                    .ok_or_else(|| Warning::new(self.place(), DAMAGED_ENTRY));
            }
            Content::Stored { bytes, crc } => (Some(bytes.clone()), *crc),
            Content::Deflated { packed, size, crc } => (inflate(packed, *size as usize), *crc),
        };
        bytes
            .filter(|bytes| checksum(bytes) == crc)
            .ok_or_else(|| Warning::new(self.place(), DAMAGED_ENTRY))
    }

    /// Only class files are inflated for their digest, since they are small and mostly kept already.
    pub fn digest(&self) -> u64 {
        let of_raw = |bytes: &[u8], size: u64, crc: u32| xxh64(bytes, size << 32 ^ u64::from(crc));
        let is_class = self.has_extension(&["class"]) && self.size() <= MAX_INFLATED_FOR_DIGEST;
        *self.memo().digest.get_or_init(|| match &self.content {
            Content::Stored { bytes, crc } if !is_class => of_raw(bytes, 0, *crc),
            Content::Deflated { packed, size, crc } if !is_class => of_raw(packed, *size, *crc),
            _ => self
                .read()
                .map_or(self.size(), |bytes| xxh64(&bytes, u64::MAX)),
        })
    }

    /// Compares sizes and checksums, so that nothing is inflated.
    pub fn is_same_as(&self, other: &File) -> bool {
        self.size() == other.size() && self.crc().is_some_and(|crc| other.crc() == Some(crc))
    }

    fn crc(&self) -> Option<u32> {
        match &self.content {
            Content::Plain(bytes) => Some(checksum(bytes)),
            Content::Stored { crc, .. } | Content::Deflated { crc, .. } => Some(*crc),
            Content::Part(..) | Content::Unreadable(_) => None,
        }
    }
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Inflating never writes past `size`, so an entry that understates its size costs nothing.
fn inflate(packed: &[u8], size: usize) -> Option<Bytes> {
    let mut bytes = vec![0; size];
    let mut inflater = Decompress::new(false);
    inflater
        .decompress(packed, &mut bytes, FlushDecompress::Finish)
        .ok()?;
    (inflater.total_out() == size as u64).then(|| bytes.into())
}
