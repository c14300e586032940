//! Paths, folders and attributes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::reads::UNTRACKED;
use super::{Content, Errno, FileError, FileResult, Inode, Node};
use crate::Vm;

/// A bit among a node's permissions, which says that not even its attributes may change.
pub(super) const FIXED: u32 = 1 << 31;

pub(super) const READABLE: u32 = 0o400;
pub(super) const WRITABLE: u32 = 0o200;

const MAX_LINKS: usize = 40;
const MAX_NAME_BYTES: usize = 255;
const MAX_CREATED: u32 = 1_000_000;

/// What `stat` gives.
pub(crate) struct Status {
    pub mode: u32,
    inode: Inode,
    pub modified: i64,
    pub serial: u64,
}

impl Status {
    const KIND: u32 = 0o170000;
    const FILE: u32 = 0o100000;
    const FOLDER: u32 = 0o040000;
    const LINK: u32 = 0o120000;
    const DEVICE: u32 = 0o020000;

    pub fn is_file(&self) -> bool {
        self.mode & Status::KIND == Status::FILE
    }

    pub fn is_folder(&self) -> bool {
        self.mode & Status::KIND == Status::FOLDER
    }

    /// `wanted` has the bits of `access`: 4 to read, 2 to write, 1 to execute.
    pub fn allows(&self, wanted: i32) -> bool {
        (self.mode >> 6) as i32 & wanted == wanted
    }
}

/// Where a path leads: the folders from the root, and its last name.
pub(super) struct ResolvedPath {
    trail: Vec<(Box<str>, Inode)>,
    name: Box<str>,
    pub found: Option<Inode>,
}

impl ResolvedPath {
    fn folder(&self) -> Inode {
        self.trail.last().map_or(Inode::ROOT, |step| step.1)
    }

    fn existing(&self) -> Result<Inode, Errno> {
        self.found.ok_or(Errno::NoEntry)
    }
}

impl Vm {
    pub(super) fn node(&self, inode: Inode) -> &Node {
        let mounted = || {
            self.mounts
                .nodes
                .get(inode.0 as usize)
                .unwrap_or(&self.mounts.nodes[0])
        };
        self.state.files.changed.get(&inode).unwrap_or_else(mounted)
    }

    pub(super) fn node_mut(&mut self, inode: Inode) -> Result<&mut Node, Errno> {
        let node = self.node(inode);
        if node.permissions & FIXED != 0 {
            return Err(Errno::NotPermitted);
        }
        let copy = (!self.state.files.changed.contains_key(&inode)).then(|| node.clone());
        self.state
            .files
            .changed
            .extend(copy.map(|node| (inode, node)));
        self.state
            .files
            .changed
            .get_mut(&inode)
            .ok_or(Errno::NoEntry)
    }

    pub(super) fn locate(&self, path: &str, follow_last: bool) -> FileResult<ResolvedPath> {
        if path.is_empty() {
            return Err(Errno::NoEntry.into());
        }
        let start = if path.starts_with('/') {
            ""
        } else {
            &self.options.working_directory
        };
        let mut pending: Vec<&str> = path
            .rsplit('/')
            .chain(start.rsplit('/'))
            .filter(|it| !it.is_empty())
            .collect();
        let mut place = ResolvedPath {
            trail: Vec::new(),
            name: "".into(),
            found: Some(Inode::ROOT),
        };
        let mut links = 0;
        while let Some(name) = pending.pop() {
            let folder = place.existing()?;
            let Content::Folder(entries, pack) = &self.node(folder).content else {
                return Err(Errno::NotFolder.into());
            };
            self.note_entry(self.node(folder), name);
            match (name, entries.get(name), pack) {
                (".", ..) => {}
                ("..", ..) => {
                    let (name, inode) = place.trail.pop().unwrap_or(("".into(), Inode::ROOT));
                    (place.name, place.found) = (name, Some(inode));
                }
                _ if name.len() > MAX_NAME_BYTES => return Err(Errno::NameTooLong.into()),
                (_, None, Some(pack)) => return Err(FileError::NeedsPack(pack.clone())),
                (_, found, _) => match found.map(|&it| &self.node(it).content) {
                    Some(Content::Link(target)) if follow_last || !pending.is_empty() => {
                        links += 1;
                        if links > MAX_LINKS {
                            return Err(Errno::TooManyLinks.into());
                        }
                        if target.starts_with('/') {
                            place = ResolvedPath {
                                trail: Vec::new(),
                                name: "".into(),
                                found: Some(Inode::ROOT),
                            };
                        }
                        pending.extend(target.rsplit('/').filter(|it| !it.is_empty()));
                    }
                    _ => {
                        place
                            .trail
                            .push((std::mem::replace(&mut place.name, name.into()), folder));
                        place.found = found.copied();
                    }
                },
            }
        }
        Ok(place)
    }

    pub(crate) fn find_file(&self, path: &str, follow_last: bool) -> FileResult<Inode> {
        Ok(self.locate(path, follow_last)?.existing()?)
    }

    /// Absolute, without links, `.` or `..`.
    pub(crate) fn real_path(&self, path: &str) -> FileResult<String> {
        let place = self.locate(path, true)?;
        place.existing()?;
        let names = place
            .trail
            .iter()
            .map(|step| &*step.0)
            .skip(1)
            .chain([&*place.name]);
        Ok(names.flat_map(|name| ["/", name]).collect())
    }

    pub(crate) fn status(&self, inode: Inode) -> Status {
        let node = self.node(inode);
        let kind = match &node.content {
            Content::Mounted(_) | Content::Written(_) => Status::FILE,
            Content::Folder(..) => Status::FOLDER,
            Content::Link(_) => Status::LINK,
            Content::Null | Content::Random => Status::DEVICE,
        };
        Status {
            mode: kind | node.permissions & !FIXED,
            inode,
            modified: node.modified,
            serial: node.serial,
        }
    }

    /// Apart from the rest of the status, since it tells of the file's content.
    pub(crate) fn size_of(&self, status: &Status) -> u64 {
        self.note_content(status.inode);
        let node = self.node(status.inode);
        match &node.content {
            Content::Mounted(file) => {
                (self.hooks.replacement_of(node.serial).unwrap_or(file)).size()
            }
            Content::Written(bytes) => bytes.size(),
            Content::Folder(..) => 4096,
            Content::Link(target) => target.len() as u64,
            Content::Null | Content::Random => 0,
        }
    }

    pub(crate) fn status_at(&self, path: &str, follow_last: bool) -> FileResult<Status> {
        Ok(self.status(self.find_file(path, follow_last)?))
    }

    /// The folder's names, sorted.
    pub(crate) fn list_folder(&self, inode: Inode) -> FileResult<Vec<Box<str>>> {
        self.note_listing(inode);
        match &self.node(inode).content {
            Content::Folder(_, Some(pack)) => Err(FileError::NeedsPack(pack.clone())),
            Content::Folder(..) if self.node(inode).permissions & READABLE == 0 => {
                Err(Errno::Denied.into())
            }
            Content::Folder(entries, None) => Ok(entries.keys().cloned().collect()),
            _ => Err(Errno::NotFolder.into()),
        }
    }

    pub(crate) fn read_link(&self, path: &str) -> FileResult<Rc<str>> {
        match &self.node(self.find_file(path, false)?).content {
            Content::Link(target) => Ok(target.clone()),
            _ => Err(Errno::Invalid.into()),
        }
    }

    pub(crate) fn set_permissions(&mut self, inode: Inode, permissions: u32) -> FileResult<()> {
        self.file_changes += 1;
        self.node_mut(inode)?.permissions = permissions & 0o7777;
        Ok(())
    }

    pub(crate) fn set_modified(&mut self, inode: Inode, nanos: i64) -> FileResult<()> {
        self.file_changes += 1;
        self.node_mut(inode)?.modified = nanos;
        Ok(())
    }

    fn entries_to_change(
        &mut self,
        folder: Inode,
    ) -> Result<&mut BTreeMap<Box<str>, Inode>, Errno> {
        if self.node(folder).permissions & WRITABLE == 0 {
            return Err(Errno::Denied);
        }
        let now = self.epoch_nanos();
        let node = self.node_mut(folder)?;
        node.modified = now;
        match &mut node.content {
            Content::Folder(entries, _) => Ok(Rc::make_mut(entries)),
            _ => Err(Errno::NotFolder),
        }
    }

    /// The permissions pass through the usual mask, 022.
    pub(super) fn create(
        &mut self,
        place: ResolvedPath,
        content: Content,
        permissions: u32,
    ) -> FileResult<Inode> {
        if place.found.is_some() {
            return Err(Errno::Exists.into());
        }
        let number = self.state.files.created + 1;
        if number > MAX_CREATED {
            return Err(Errno::NoSpace.into());
        }
        let inode = Inode(Inode::FIRST_OF_GUEST + number);
        self.entries_to_change(place.folder())?
            .insert(place.name, inode);
        let node = Node {
            content,
            permissions: permissions & 0o755,
            modified: self.epoch_nanos(),
            serial: number.into(),
            key: UNTRACKED,
            uses: 1,
        };
        self.state.files.created = number;
        self.state.files.changed.insert(inode, node);
        Ok(inode)
    }

    pub(crate) fn make_folder(&mut self, path: &str, permissions: u32) -> FileResult<()> {
        self.file_changes += 1;
        self.create(
            self.locate(path, false)?,
            Content::Folder(Rc::default(), None),
            permissions,
        )
        .map(drop)
    }

    pub(crate) fn make_symbolic_link(&mut self, path: &str, target: &str) -> FileResult<()> {
        self.file_changes += 1;
        self.create(
            self.locate(path, false)?,
            Content::Link(target.into()),
            0o777,
        )
        .map(drop)
    }

    pub(crate) fn make_hard_link(&mut self, path: &str, existing: &str) -> FileResult<()> {
        self.file_changes += 1;
        let (place, inode) = (self.locate(path, false)?, self.find_file(existing, false)?);
        if place.found.is_some() {
            return Err(Errno::Exists.into());
        }
        if self.status(inode).is_folder() {
            return Err(Errno::NotPermitted.into());
        }
        self.entries_to_change(place.folder())?
            .insert(place.name, inode);
        self.add_use(inode);
        Ok(())
    }

    /// `folder` says which kind it has to be, if that matters.
    pub(crate) fn remove_file(&mut self, path: &str, folder: Option<bool>) -> FileResult<()> {
        self.file_changes += 1;
        let place = self.locate(path, false)?;
        self.check_removable(place.existing()?, folder)?;
        self.entries_to_change(place.folder())?.remove(&place.name);
        self.drop_use(place.existing()?);
        Ok(())
    }

    fn check_removable(&self, inode: Inode, folder: Option<bool>) -> Result<(), Errno> {
        self.note_listing(inode);
        match (&self.node(inode).content, folder) {
            (Content::Folder(..), Some(false)) => Err(Errno::IsFolder),
            (Content::Folder(entries, _), _) if !entries.is_empty() => Err(Errno::NotEmpty),
            (Content::Folder(..), _) => Ok(()),
            (_, Some(true)) => Err(Errno::NotFolder),
            _ => Ok(()),
        }
    }

    pub(crate) fn rename_file(&mut self, from: &str, to: &str) -> FileResult<()> {
        self.file_changes += 1;
        let (from, to) = (self.locate(from, false)?, self.locate(to, false)?);
        let inode = from.existing()?;
        if to.found == Some(inode) {
            return Ok(());
        }
        if to.trail.iter().any(|step| step.1 == inode) {
            return Err(Errno::Invalid.into());
        }
        if let Some(replaced) = to.found {
            self.check_removable(replaced, Some(self.status(inode).is_folder()))?;
        }
        self.entries_to_change(to.folder())?;
        self.entries_to_change(from.folder())?.remove(&from.name);
        if let Some(replaced) = self.entries_to_change(to.folder())?.insert(to.name, inode) {
            self.drop_use(replaced);
        }
        Ok(())
    }

    /// Only the guest's own nodes are counted, since only they are ever dropped.
    pub(super) fn add_use(&mut self, inode: Inode) {
        if let Some(node) = self
            .state
            .files
            .changed
            .get_mut(&inode)
            .filter(|_| inode.0 > Inode::FIRST_OF_GUEST)
        {
            node.uses += 1;
        }
    }

    pub(super) fn drop_use(&mut self, inode: Inode) {
        let files = &mut self.state.files;
        let Some(node) = files
            .changed
            .get_mut(&inode)
            .filter(|_| inode.0 > Inode::FIRST_OF_GUEST)
        else {
            return;
        };
        node.uses -= 1;
        if node.uses == 0
            && let Some(Node {
                content: Content::Written(bytes),
                ..
            }) = files.changed.remove(&inode)
        {
            files.written_bytes -= bytes.size();
        }
    }
}
