//! The class library comes in packs: ZIP archives of parts of a JDK's home folder.
//!
//! Class files have much in common, so they are compressed together, in blocks that are unpacked when
//! they are first needed. `java/PackWriter.java` writes them.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use jarlab_program::{Block, StoredFile};
use lzma_rust2::LzmaReader;
use rustc_hash::FxHashMap;

use crate::Vm;

/// The pack without which nothing starts.
pub const CORE_PACK: &str = "core";

pub const JAVA_HOME: &str = "/jdk";

/// A file in the core pack. Each line has a pack's name, a space, and a folder whose files are in that pack.
const INDEX: &str = "packs.txt";

/// Has a paragraph for each block: its entry's name, then a line for each file, with its size, a space and its path.
const BLOCKS: &str = "blocks.txt";

const MAX_LZMA_KILOBYTES: u32 = 16 << 10;

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error("There is no memory for the Java heap: {0}")]
    NoMemory(std::io::Error),
    #[error("The part \"{0}\" of the Java class library is damaged.")]
    Damaged(String),
    #[error("The Java class library does not fit this virtual machine: {0}")]
    Unusable(String),
}

/// The runtime's ZIP archives that the host has supplied, by name.
#[derive(Clone, Default)]
pub struct Packs(FxHashMap<String, Bytes>);

impl Packs {
    pub fn insert(&mut self, name: &str, bytes: Bytes) {
        self.0.insert(name.to_owned(), bytes);
    }

    pub fn get(&self, name: &str) -> Option<&Bytes> {
        self.0.get(name)
    }
}

impl Vm {
    /// Answers a [`Stop::NeedsPack`](crate::Stop::NeedsPack). A rollback keeps the pack.
    pub fn supply_pack(&mut self, name: &str, pack: &Bytes) -> Result<(), LibraryError> {
        let damaged = || LibraryError::Damaged(name.to_owned());
        for file in files_of(name, pack).ok_or_else(damaged)? {
            if file.path() != INDEX {
                self.mounts
                    .add_file(&format!("{JAVA_HOME}/{}", file.path()), file);
                continue;
            }
            let index = file.read().map_err(|_| damaged())?;
            for line in String::from_utf8_lossy(&index).lines() {
                if let Some((pack, folder)) = line.split_once(' ') {
                    self.mounts
                        .defer_folder(&format!("{JAVA_HOME}/{folder}"), pack);
                }
            }
        }
        self.mounts.mark_supplied(name);
        Ok(())
    }
}

/// The archive's entries, with each block replaced by its files.
fn files_of(name: &str, pack: &Bytes) -> Option<Vec<StoredFile>> {
    let mut entries = StoredFile::list(name, pack).ok()?;
    let mut take = |path: &str| {
        let position = entries.iter().position(|entry| entry.path() == path)?;
        Some(entries.remove(position))
    };
    let blocks = take(BLOCKS).map_or(Ok(Bytes::new()), |list| list.read());
    let mut files = Vec::new();
    for paragraph in str::from_utf8(&blocks.ok()?).ok()?.split_terminator("\n\n") {
        let mut lines = paragraph.lines();
        let entry = take(lines.next()?)?;
        let block = Arc::new(Block::new(Box::new(move || unpack(&entry))));
        let mut start = 0_usize;
        for line in lines {
            let (size, path) = line.split_once(' ')?;
            let end = start.checked_add(size.parse().ok()?)?;
            files.push(StoredFile::part_of(path, block.clone(), start..end));
            start = end;
        }
    }
    files.append(&mut entries);
    Some(files)
}

fn unpack(block: &StoredFile) -> Option<Bytes> {
    let bytes = block.read().ok()?;
    if !block.path().ends_with(".lzma") {
        return Some(bytes);
    }
    let mut unpacked = Vec::new();
    LzmaReader::new_mem_limit(&bytes[..], MAX_LZMA_KILOBYTES, None)
        .and_then(|mut reader| reader.read_to_end(&mut unpacked))
        .ok()?;
    Some(unpacked.into_boxed_slice().into())
}
