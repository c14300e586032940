//! Open files.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use rand::Rng;

use super::tree::{READABLE, WRITABLE};
use super::written::{Written, copy_most};
use super::{Content, Errno, FileResult, Inode, MAX_WRITTEN_BYTES, OpenFile};
use crate::Vm;

/// Linux's flags for `open`.
pub(crate) mod open_flags {
    pub const READ_ONLY: i32 = 0;
    pub const WRITE_ONLY: i32 = 1;
    pub const READ_WRITE: i32 = 2;
    pub(super) const ACCESS: i32 = 3;
    pub const CREATE: i32 = 0o100;
    pub const EXCLUSIVE: i32 = 0o200;
    pub const TRUNCATE: i32 = 0o1000;
    pub const APPEND: i32 = 0o2000;
    pub const NO_FOLLOW: i32 = 0o400000;
}
use open_flags::*;

const STANDARD_INPUT: i32 = 0;
const STANDARD_OUTPUTS: [i32; 2] = [1, 2];
const MAX_OPEN: usize = 16_384;
/// A mounted file is inflated whole when it is read.
const MAX_READABLE_BYTES: u64 = 128 << 20;
const MAX_OUTPUT_BYTES: usize = 64 * 1024;

/// Standard output and error, together and in order. Only the start is kept, and a checksum, so that outputs can be compared.
#[derive(Clone, Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    dropped: u64,
    checksum: crc32fast::Hasher,
}

impl Output {
    fn write(&mut self, bytes: &[u8]) {
        let (kept, dropped) = bytes.split_at(bytes.len().min(MAX_OUTPUT_BYTES - self.bytes.len()));
        self.bytes.extend_from_slice(kept);
        self.dropped += dropped.len() as u64;
        self.checksum.update(bytes);
    }

    pub fn take(&mut self) -> String {
        let Output {
            bytes,
            dropped,
            checksum,
        } = std::mem::take(self);
        let text = String::from_utf8_lossy(&bytes);
        let loss = match (dropped, &text) {
            (0, Cow::Borrowed(_)) => return text.into_owned(),
            (0, Cow::Owned(_)) => "Some bytes are not UTF-8".to_owned(),
            _ => format!("{dropped} more bytes are not shown"),
        };
        format!(
            "{text}\n[{loss}. The CRC-32 of all is {:08x}]",
            checksum.finalize()
        )
    }
}

impl Vm {
    pub(crate) fn open_file(
        &mut self,
        path: &str,
        flags: i32,
        permissions: u32,
    ) -> FileResult<i32> {
        self.file_changes += u64::from(flags & ACCESS != READ_ONLY || flags & CREATE != 0);
        let is_exclusive = flags & (CREATE | EXCLUSIVE) == CREATE | EXCLUSIVE;
        let place = self.locate(path, flags & NO_FOLLOW == 0 && !is_exclusive)?;
        let inode = match place.found {
            Some(inode) if !is_exclusive => self.check_access(inode, flags).map(|()| inode)?,
            _ if flags & CREATE != 0 => {
                self.create(place, Content::Written(Rc::default()), permissions)?
            }
            _ => return Err(Errno::NoEntry.into()),
        };
        let descriptor = self.add_descriptor(OpenFile {
            inode,
            flags,
            position: 0,
            inflated: None,
            names: Vec::new(),
        })?;
        if flags & TRUNCATE != 0 && flags & ACCESS != READ_ONLY && self.status(inode).is_file() {
            self.truncate_file(descriptor, 0)?;
        }
        Ok(descriptor)
    }

    fn check_access(&self, inode: Inode, flags: i32) -> Result<(), Errno> {
        let node = self.node(inode);
        let needed = [READABLE, WRITABLE]
            .get((flags & ACCESS) as usize)
            .copied()
            .unwrap_or(READABLE | WRITABLE);
        match node.content {
            Content::Link(_) => Err(Errno::TooManyLinks),
            Content::Folder(..) if needed != READABLE => Err(Errno::IsFolder),
            _ if node.permissions & needed != needed => Err(Errno::Denied),
            _ => Ok(()),
        }
    }

    fn add_descriptor(&mut self, file: OpenFile) -> Result<i32, Errno> {
        let open = &mut self.state.files.open;
        if open.len() >= MAX_OPEN {
            return Err(Errno::TooManyOpen);
        }
        let (descriptor, inode) = (
            open.last_key_value()
                .map_or(3, |(last, _)| last.saturating_add(1)),
            file.inode,
        );
        open.insert(descriptor, file);
        self.add_use(inode);
        Ok(descriptor)
    }

    /// Opens a folder for listing with [`Vm::next_name`].
    pub(crate) fn open_folder(&mut self, path: &str) -> FileResult<i32> {
        let inode = self.find_file(path, true)?;
        let names = self.list_folder(inode)?.into_iter().rev().collect();
        Ok(self.add_descriptor(OpenFile {
            inode,
            flags: READ_ONLY,
            position: 0,
            inflated: None,
            names,
        })?)
    }

    pub(crate) fn next_name(&mut self, descriptor: i32) -> FileResult<Option<Box<str>>> {
        Ok(self.opened(descriptor)?.names.pop())
    }

    pub(crate) fn close_file(&mut self, descriptor: i32) {
        if let Some(file) = self.state.files.open.remove(&descriptor) {
            self.drop_use(file.inode);
        }
    }

    fn opened(&mut self, descriptor: i32) -> Result<&mut OpenFile, Errno> {
        self.state
            .files
            .open
            .get_mut(&descriptor)
            .ok_or(Errno::BadDescriptor)
    }

    pub(crate) fn inode_of(&mut self, descriptor: i32) -> FileResult<Inode> {
        match descriptor {
            0..=2 => self.find_file("/dev/null", true),
            _ => Ok(self.opened(descriptor)?.inode),
        }
    }

    pub(crate) fn file_size(&mut self, descriptor: i32) -> FileResult<u64> {
        self.inode_of(descriptor)
            .map(|inode| self.size_of(&self.status(inode)))
    }

    pub(crate) fn file_position(&mut self, descriptor: i32) -> FileResult<u64> {
        Ok(if descriptor == STANDARD_INPUT {
            0
        } else {
            self.opened(descriptor)?.position
        })
    }

    pub(crate) fn seek_file(&mut self, descriptor: i32, position: i64) -> FileResult<()> {
        self.opened(descriptor)?.position = position.try_into().map_err(|_| Errno::Invalid)?;
        Ok(())
    }

    /// Reads into the arena, from `at` or else from the descriptor's position, which then moves. Gives 0 at the end.
    pub(crate) fn read_file(
        &mut self,
        descriptor: i32,
        into: Range<u32>,
        at: Option<u64>,
    ) -> FileResult<u32> {
        if descriptor == STANDARD_INPUT {
            return Ok(0);
        }
        let inode = self.inode_of(descriptor)?;
        self.note_content(inode);
        let node = self.node(inode);
        let content = match (&node.content, self.hooks.replacement_of(node.serial)) {
            (Content::Mounted(_), Some(file)) => Content::Mounted(file.clone().into()),
            (content, _) => content.clone(),
        };
        let file = self
            .state
            .files
            .open
            .get_mut(&descriptor)
            .filter(|it| it.flags & ACCESS != WRITE_ONLY);
        let (file, room) = (
            file.ok_or(Errno::BadDescriptor)?,
            self.arena.bytes_mut(into),
        );
        let start = at.unwrap_or(file.position);
        let count = match &content {
            Content::Mounted(stored) => {
                let bytes = match &mut file.inflated {
                    Some(bytes) => bytes,
                    none => none.insert(inflate(stored)?),
                };
                copy_most(&bytes[start.min(bytes.len() as u64) as usize..], room)
            }
            Content::Written(bytes) => bytes.read(start, room),
            Content::Folder(..) => return Err(Errno::IsFolder.into()),
            Content::Link(_) | Content::Null => 0,
            Content::Random => {
                self.state.random.fill_bytes(room);
                return Ok(room.len() as u32);
            }
        };
        file.position += if at.is_none() { count as u64 } else { 0 };
        self.state.clock.charge_bytes(count as u64);
        Ok(count as u32)
    }

    pub(crate) fn write_file(
        &mut self,
        descriptor: i32,
        bytes: &[u8],
        at: Option<u64>,
    ) -> FileResult<()> {
        self.state.clock.charge_bytes(bytes.len() as u64);
        if STANDARD_OUTPUTS.contains(&descriptor) {
            self.state.output.write(bytes);
            return Ok(());
        }
        let size = self.file_size(descriptor)?;
        let file = self.opened(descriptor)?;
        let start = if file.flags & APPEND != 0 {
            size
        } else {
            at.unwrap_or(file.position)
        };
        let end = start.saturating_add(bytes.len() as u64);
        if let Some(content) = self.resize(descriptor, size.max(end))? {
            content.write(start as usize, bytes);
        }
        if at.is_none() {
            self.opened(descriptor)?.position = end;
        }
        Ok(())
    }

    pub(crate) fn truncate_file(&mut self, descriptor: i32, size: u64) -> FileResult<()> {
        self.resize(descriptor, size).map(drop)
    }

    /// Returns the bytes to write to, unless the file is a device.
    fn resize(&mut self, descriptor: i32, size: u64) -> FileResult<Option<&mut Written>> {
        let file = self.opened(descriptor)?;
        let inode = Some(file.inode)
            .filter(|_| file.flags & ACCESS != READ_ONLY)
            .ok_or(Errno::BadDescriptor)?;
        if size > 0 {
            self.note_content(inode);
        }
        let (counted, copy) = match &self.node(inode).content {
            Content::Written(bytes) => (bytes.size(), None),
            Content::Mounted(_) if size == 0 => (0, Some(Written::default())),
            Content::Mounted(stored) => (0, Some(inflate(stored)?[..].into())),
            _ => return Ok(None),
        };
        let total = (self.state.files.written_bytes - counted).saturating_add(size);
        if total > MAX_WRITTEN_BYTES {
            return Err(Errno::NoSpace.into());
        }
        self.set_modified(inode, self.epoch_nanos())?;
        self.state.files.written_bytes = total;
        let content = &mut self.node_mut(inode)?.content;
        if let Some(copy) = copy {
            *content = Content::Written(copy.into());
        }
        let Content::Written(bytes) = content else {
            return Ok(None);
        };
        let bytes = Rc::make_mut(bytes);
        bytes.resize(size as usize);
        Ok(Some(bytes))
    }
}

pub(super) fn inflate(file: &jarlab_program::StoredFile) -> Result<bytes::Bytes, Errno> {
    file.read_up_to(MAX_READABLE_BYTES)
        .ok_or(Errno::InputOutput)
}
