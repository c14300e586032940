//! The questions that the guest can ask of the mounted files: what is at a path, be it nothing, what a file holds,
//! and which names a folder has. Each has a key, and [`answers`] gives a digest of the answer to each.

use bytes::Bytes;
use jarlab_program::StoredFile;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::xxh64;

use super::{Content, Inode, Mounts, Node};
use crate::Vm;

/// The key of a node that holds nothing of the project: the guest's own, the class library's and `/tmp`.
pub(super) const UNTRACKED: u64 = 0;
const ROOT: u64 = 1;

fn entry_key(folder: u64, name: &str) -> u64 {
    xxh64(name.as_bytes(), folder)
}

/// The key of the question which names a folder has, from that of its path. No entry has an empty name.
pub fn listing_key(folder: u64) -> u64 {
    entry_key(folder, "")
}

/// The key of the question what a file holds, or how large it is, from that of its path. No entry has a slash.
pub fn content_key(file: u64) -> u64 {
    entry_key(file, "/")
}

/// The key of the question what is at an absolute path.
pub fn path_key(path: &str) -> u64 {
    let names = path.split('/').filter(|it| !it.is_empty());
    names.fold(ROOT, entry_key)
}

/// By key, a digest of the answer that a machine gives once these are mounted. A path that leads nowhere has none.
pub fn answers(files: &[(String, StoredFile)], folders: &[String]) -> FxHashMap<u64, u64> {
    let mut mounts = Mounts::new(0);
    for (path, file) in files {
        mounts.add_file(path, file.clone());
    }
    for path in folders {
        mounts.make_folders(path);
    }
    let (mut answers, mut waiting) = (FxHashMap::default(), vec![Inode::ROOT]);
    while let Some(inode) = waiting.pop() {
        let node = &mounts.nodes[inode.0 as usize];
        let kind = match &node.content {
            _ if node.key == UNTRACKED => continue,
            Content::Mounted(file) => {
                answers.insert(content_key(node.key), file.digest());
                2
            }
            Content::Folder(entries, _) => {
                let names = entries.keys().fold(ROOT, |all, name| entry_key(all, name));
                answers.insert(listing_key(node.key), names);
                waiting.extend(entries.values());
                0
            }
            _ => 1,
        };
        answers.insert(node.key, xxh64(&node.permissions.to_le_bytes(), kind));
    }
    answers
}

impl Vm {
    /// Whether the guest has its own copy of a mounted file or folder, which would hide what is mounted later.
    pub fn has_changed_mounts(&self) -> bool {
        let mut changed = self.state.files.changed.values();
        changed.any(|node| node.key != UNTRACKED)
    }

    /// Whatever the guest has done to the folder since, the outcome follows from what was mounted under that name.
    pub(super) fn note_entry(&self, folder: &Node, name: &str) {
        self.path_steps.update(|it| it + 1);
        if folder.key != UNTRACKED {
            let mut reads = self.reads.borrow_mut();
            reads.keys.insert(entry_key(folder.key, name));
        }
    }

    pub(super) fn note_listing(&self, inode: Inode) {
        let node = self.node(inode);
        if node.key != UNTRACKED && matches!(node.content, Content::Folder(..)) {
            self.reads.borrow_mut().keys.insert(listing_key(node.key));
        }
    }

    pub(crate) fn note_content(&self, inode: Inode) {
        let node = self.node(inode);
        if node.key != UNTRACKED && matches!(node.content, Content::Mounted(_)) {
            self.reads.borrow_mut().keys.insert(content_key(node.key));
        }
    }

    /// The file at this path, if the host has mounted it there and the guest has not changed it.
    pub(crate) fn find_unmoved_file(&self, path: &str) -> Option<Inode> {
        let inode = self.find_file(path, true).ok()?;
        let node = self.node(inode);
        let is_unmoved = node.key == path_key(path) && matches!(node.content, Content::Mounted(_));
        (is_unmoved && !self.state.files.changed.contains_key(&inode)).then_some(inode)
    }

    /// What a mounted file holds, or a mutant has put in its place. This is not noted.
    pub(crate) fn mounted_bytes(&self, inode: Inode) -> Option<Bytes> {
        let node = self.mounts.nodes.get(inode.0 as usize)?;
        let Content::Mounted(file) = &node.content else {
            return None;
        };
        let file = self.hooks.replacement_of(node.serial).unwrap_or(file);
        super::descriptors::inflate(file).ok()
    }
}
