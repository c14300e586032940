//! A dropped file or an archive's entry: a slice of the input, inflated only when it is read.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use flate2::{Crc, Decompress, FlushDecompress};

use crate::{Block, Warning};

#[derive(Clone, Debug)]
pub(crate) struct File {
    /// The archives around the file, ending in `!/`. Empty for a loose file.
    pub within: Arc<str>,
    pub path: String,
    pub content: Content,
    /// In milliseconds, and comparable only with the other files of its archive, or with other loose files.
    pub modified: Option<i64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Plain(Bytes),
    Stored { bytes: Bytes, crc: u32 },
    Deflated { packed: Bytes, size: u64, crc: u32 },
    Part(Arc<Block>, Range<usize>),
    Unreadable(&'static str),
}

pub(crate) const DAMAGED_ENTRY: &str =
    "This entry of the archive is damaged, and was left out. Download or build the archive again.";

impl File {
    pub fn place(&self) -> String {
        format!("{}{}", self.within, self.path)
    }

    pub fn name(&self) -> &str {
        split_name(&self.path).1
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

    /// The caller has checked [`File::size`] against a limit.
    pub fn read(&self) -> Result<Bytes, Warning> {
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

/// The folder, with its closing slash, and the last name of a path.
pub(crate) fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| {
        extensions
            .iter()
            .any(|extension| found.eq_ignore_ascii_case(extension))
    })
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Never writes past `size`, so an entry that understates its size costs nothing.
fn inflate(packed: &[u8], size: usize) -> Option<Bytes> {
    let mut bytes = vec![0; size];
    let mut inflater = Decompress::new(false);
    inflater
        .decompress(packed, &mut bytes, FlushDecompress::Finish)
        .ok()?;
    (inflater.total_out() == size as u64).then(|| bytes.into())
}
