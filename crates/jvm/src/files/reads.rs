//! Notes what the guest learns from the host, so that the host can tell whether a run would go the same way on other files.
//!
//! Each question that the guest can ask of the mounted files has a key: what is at a path, be it nothing, and which
//! names a folder has. [`answers`] gives a digest of the answer to each.

use jarlab_program::StoredFile;
use jarlab_program::bytecode::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::xxh64;

use super::{Content, Inode, Mounts, Node};
use crate::Vm;

/// The key of a node that holds nothing of the project: the guest's own, the class library's and `/tmp`.
pub(super) const UNTRACKED: u64 = 0;
const ROOT: u64 = 1;

/// What the guest has asked for. A rollback takes none of it back.
#[derive(Debug, Default)]
pub struct Reads {
    /// The keys of paths and of listings.
    pub files: FxHashSet<u64>,
    /// The names, with slashes, of the classes that it has defined. The host may have probes for them.
    pub classes: FxHashSet<Name>,
    /// The names of the classes whose code was priced for HotSpot's time. Hooks keep ops from merging, which changes that price.
    pub priced_classes: FxHashSet<Name>,
}

fn entry_key(folder: u64, name: &str) -> u64 {
    xxh64(name.as_bytes(), folder)
}

/// No entry has an empty name.
fn listing_key(folder: u64) -> u64 {
    entry_key(folder, "")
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
        let content = match &node.content {
            _ if node.key == UNTRACKED => continue,
            Content::Mounted(file) => file.digest(),
            Content::Folder(entries, _) => {
                let names = entries.keys().fold(ROOT, |all, name| entry_key(all, name));
                answers.insert(listing_key(node.key), names);
                waiting.extend(entries.values());
                0
            }
            _ => 1,
        };
        answers.insert(node.key, xxh64(&node.permissions.to_le_bytes(), content));
    }
    answers
}

impl Vm {
    /// What the guest has asked for since the last call.
    pub fn take_reads(&mut self) -> Reads {
        self.reads.take()
    }

    /// Whether the guest has its own copy of a mounted file or folder, which would hide what is mounted later.
    pub fn has_changed_mounts(&self) -> bool {
        let mut changed = self.state.files.changed.values();
        changed.any(|node| node.key != UNTRACKED)
    }

    /// Whatever the guest has done to the folder since, the outcome follows from what was mounted under that name.
    pub(super) fn note_entry(&self, folder: &Node, name: &str) {
        if folder.key != UNTRACKED {
            let mut reads = self.reads.borrow_mut();
            reads.files.insert(entry_key(folder.key, name));
        }
    }

    pub(super) fn note_listing(&self, inode: Inode) {
        let node = self.node(inode);
        if node.key != UNTRACKED && matches!(node.content, Content::Folder(..)) {
            self.reads.borrow_mut().files.insert(listing_key(node.key));
        }
    }

    pub(crate) fn note_definition(&mut self, class: &Name) {
        self.reads.get_mut().classes.insert(class.clone());
    }
}
