//! Lists a ZIP archive's entries as slices of it.

use std::io::Cursor;
use std::sync::Arc;

use bytes::Bytes;
use zip::read::{Config, ZipFileEntry};
use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, DateTime, ZipReadOptions};

use crate::file::{Content, DAMAGED_ENTRY, File};
use crate::limits;
use crate::spelling::{self, Spelling};

pub(crate) const MAGIC: &[u8] = b"PK\x03\x04";

/// No deflated stream expands more than this, so a larger stated size is damage.
const DEFLATE_MAX_EXPANSION: u64 = 1032;

const ENCRYPTED: &str =
    "This archive is encrypted. Unpack it with its password, and open the folder.";
const UNKNOWN_METHOD: &str =
    "This entry is packed by a method other than deflate. Unpack the archive, and open the folder.";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unlisted {
    Damaged,
    TooManyEntries,
}

#[derive(Debug)]
pub(crate) struct Directory {
    pub files: Vec<File>,
    /// The paths of the entries that are folders.
    pub folders: Vec<String>,
    /// Why some entries are missing from `files`.
    pub problem: Option<&'static str>,
}

pub(crate) fn list(place: &str, bytes: &Bytes, spelling: Spelling) -> Result<Directory, Unlisted> {
    // Unlike `ZipArchive`, this reader keeps entries that share a name, and counts before it allocates.
    let mut archive = ZipIterable::try_new(Cursor::new(&bytes[..]), Config::default())
        .map_err(|_| Unlisted::Damaged)?;
    if archive.len() > limits::MAX_ENTRIES {
        return Err(Unlisted::TooManyEntries);
    }
    let within: Arc<str> = format!("{place}!/").into();
    let mut files = Vec::with_capacity(archive.len());
    let (mut folders, mut problem) = (Vec::new(), None);
    let mut starts_at_zero = false;
    for entry in archive.files().map_err(|_| Unlisted::Damaged)? {
        let entry = entry.map_err(|_| Unlisted::Damaged)?;
        starts_at_zero |= entry.header_start() == 0;
        // Many tools write UTF-8 without the flag for it, so only a name that is no UTF-8 counts as CP437.
        let name = entry.name().ok().filter(|_| spelling == Spelling::Unicode);
        let name = name.unwrap_or_else(|| String::from_utf8_lossy(entry.name_raw()));
        if name.ends_with(['/', '\\']) {
            folders.push(normal_path(&name));
            continue;
        }
        if entry.is_symlink() {
            continue;
        }
        if entry.encrypted() {
            problem = Some(ENCRYPTED);
            continue;
        }
        let (path, modified) = (normal_path(&name), entry.last_modified().map(milliseconds));
        let content = locate(entry, bytes).unwrap_or(Content::Unreadable(DAMAGED_ENTRY));
        files.push((path, content, modified));
    }
    // A truncated archive can end in the directory of a JAR stored within it.
    if bytes.starts_with(MAGIC) && !starts_at_zero {
        return Err(Unlisted::Damaged);
    }
    if spelling == Spelling::Unicode {
        spelling::compose(
            (files.iter_mut().map(|it| &mut it.0))
                .chain(&mut folders)
                .collect(),
        );
    }
    let file = |(path, content, modified)| File::new(within.clone(), path, content, modified);
    Ok(Directory {
        files: files.into_iter().map(file).collect(),
        folders,
        problem,
    })
}

/// An entry's time has no zone, so it only orders the entries of one archive. For that, every month may have 31 days.
fn milliseconds(time: DateTime) -> i64 {
    let units = [
        (12, time.month()),
        (31, time.day()),
        (24, time.hour()),
        (60, time.minute()),
        (60, time.second()),
    ];
    let add = |sum: i64, (size, count): (i64, u8)| sum * size + i64::from(count);
    1000 * units.into_iter().fold(time.year().into(), add)
}

/// Slashes only, and neither an empty name nor `.` between them.
pub(crate) fn normal_path(path: &str) -> String {
    let mut normal = String::with_capacity(path.len());
    for name in path.split(['/', '\\']) {
        if !matches!(name, "" | ".") {
            if !normal.is_empty() {
                normal.push('/');
            }
            normal.push_str(name);
        }
    }
    normal
}

fn locate(entry: ZipFileEntry, archive: &Bytes) -> Option<Content> {
    let (method, size, crc) = (entry.compression(), entry.size(), entry.crc32());
    let length = entry.compressed_size();
    if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&method) {
        return Some(Content::Unreadable(UNKNOWN_METHOD));
    }
    let start = entry
        .with_reader(&mut Cursor::new(&archive[..]), ZipReadOptions::new())
        .ok()?
        .data_start()?;
    let end = start.checked_add(length)?;
    if end > archive.len() as u64 {
        return None;
    }
    let bytes = archive.slice(start as usize..end as usize);
    if method == CompressionMethod::Stored {
        return Some(Content::Stored { bytes, crc });
    }
    (size <= length * DEFLATE_MAX_EXPANSION).then_some(Content::Deflated {
        packed: bytes,
        size,
        crc,
    })
}
