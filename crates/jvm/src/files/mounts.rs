//! The files that the host supplies.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::StoredFile;
use jarlab_program::names::{last_name, parent_of};

use super::reads::{UNTRACKED, path_key};
use super::{Content, Inode, Node};
use crate::flow::{Flow, Stop, Trap};
use crate::library::JAVA_HOME;

/// The host mounts nothing here.
const TEMPORARY_FOLDER: &str = "/tmp";

pub(crate) struct Mounts {
    pub(super) nodes: Vec<Node>,
    modified: i64,
}

fn empty_folder() -> Content {
    Content::Folder(Rc::default(), None)
}

impl Mounts {
    pub fn new(start_millis: i64) -> Mounts {
        let mut mounts = Mounts {
            nodes: Vec::new(),
            modified: start_millis.saturating_mul(1_000_000),
        };
        mounts.add_node("/", empty_folder());
        mounts.make_folders(TEMPORARY_FOLDER);
        mounts.make_folders("/home/user");
        mounts.add("/dev/null", Content::Null);
        mounts.add("/dev/random", Content::Random);
        mounts.add("/dev/urandom", Content::Random);
        mounts
    }

    pub fn add_file(&mut self, path: &str, file: StoredFile) {
        self.add(path, Content::Mounted(file.into()));
    }

    pub fn remove_file(&mut self, path: &str) {
        let (parent, name) = (parent_of(path), last_name(path));
        let folder = self.make_folders(parent);
        self.entries(folder).remove(name);
    }

    pub fn defer_folder(&mut self, path: &str, pack: &str) {
        let folder = self.make_folders(path);
        if let Content::Folder(_, awaited) = &mut self.nodes[folder.0 as usize].content {
            *awaited = Some(pack.into());
        }
    }

    pub fn mark_supplied(&mut self, pack: &str) {
        for node in &mut self.nodes {
            if let Content::Folder(_, awaited) = &mut node.content {
                awaited.take_if(|it| &**it == pack);
            }
        }
    }

    /// Reads a file for the boot loader, which no change by the guest may affect.
    pub fn read(&self, path: &str) -> Flow<Option<Bytes>> {
        let mut node = &self.nodes[0];
        for name in path.split('/').filter(|it| !it.is_empty()) {
            let Content::Folder(entries, pack) = &node.content else {
                return Ok(None);
            };
            node = match (entries.get(name), pack) {
                (Some(inode), _) => &self.nodes[inode.0 as usize],
                (None, Some(pack)) => return Err(Trap::Stop(Stop::NeedsPack(pack.to_string()))),
                (None, None) => return Ok(None),
            };
        }
        Ok(if let Content::Mounted(file) = &node.content {
            file.read().ok()
        } else {
            None
        })
    }

    /// A file that is in the way becomes a folder.
    pub fn make_folders(&mut self, path: &str) -> Inode {
        let (mut folder, mut end) = (Inode::ROOT, 0);
        for name in path.split('/') {
            end += name.len() + 1;
            if !name.is_empty() {
                let existing = self.entries(folder).get(name).copied();
                folder = existing
                    .unwrap_or_else(|| self.add_to(folder, &path[..end - 1], empty_folder()));
            }
        }
        folder
    }

    /// The first file of a name wins.
    fn add(&mut self, path: &str, content: Content) {
        let (parent, name) = (parent_of(path), last_name(path));
        let folder = self.make_folders(parent);
        if !self.entries(folder).contains_key(name) {
            self.add_to(folder, path, content);
        }
    }

    fn add_to(&mut self, folder: Inode, path: &str, content: Content) -> Inode {
        let inode = self.add_node(path, content);
        self.entries(folder).insert(last_name(path).into(), inode);
        inode
    }

    fn add_node(&mut self, path: &str, content: Content) -> Inode {
        let permissions = if matches!(content, Content::Folder(..)) {
            0o755
        } else {
            0o644
        };
        // Packs add to the library's folders at any time, so the guest must never have its own copy of one.
        let is_library = path
            .strip_prefix(JAVA_HOME)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        self.nodes.push(Node {
            content,
            permissions: if is_library {
                permissions & 0o555 | super::tree::FIXED
            } else {
                permissions
            },
            modified: self.modified,
            serial: serial_of(path),
            key: if is_library || path == TEMPORARY_FOLDER {
                UNTRACKED
            } else {
                path_key(path)
            },
            uses: 1,
        });
        Inode(self.nodes.len() as u32 - 1)
    }

    fn entries(&mut self, folder: Inode) -> &mut std::collections::BTreeMap<Box<str>, Inode> {
        let content = &mut self.nodes[folder.0 as usize].content;
        loop {
            match content {
                Content::Folder(entries, _) => return Rc::make_mut(entries),
                _ => *content = empty_folder(),
            }
        }
    }
}

/// A file's serial number, which is the same on every host, and above the guest's own.
pub(crate) fn serial_of(path: &str) -> u64 {
    u64::from(crc32fast::hash(path.as_bytes())) << 30
        | u64::from(zlib_rs::adler32::adler32(1, path.as_bytes()) >> 2)
        | 1 << 62
}
