//! For an own class, a class loader gets a short ticket in place of the file's bytes, and the machine redeems it when
//! the class is defined. Loading then takes the same steps and memory whatever the class holds, and tells the guest nothing.

use bytes::Bytes;

use crate::Vm;
use crate::files::Inode;

/// No class file starts like this.
const MARK: [u8; 4] = *b"OWN!";

impl Vm {
    /// `None` unless the file is one that the host has mounted in an own folder, at this very path.
    pub(crate) fn ticket_for(&self, path: &str) -> Option<Vec<u8>> {
        let is_within = |folder: &String| {
            let name = path.strip_prefix(folder.as_str());
            name.is_some_and(|it| it.starts_with('/') && it.ends_with(".class"))
        };
        self.options.own_folders.iter().find(|it| is_within(it))?;
        let inode = self.find_unmoved_file(path)?;
        Some([MARK, inode.0.to_le_bytes()].concat())
    }

    /// The class file, and whether it came by a ticket. Other bytes stay as they are.
    pub(crate) fn redeem(&mut self, bytes: Bytes, will_be_seen: bool) -> (Bytes, bool) {
        let number = bytes.strip_prefix(&MARK).and_then(|it| it.try_into().ok());
        let inode = number.map(|it| Inode(u32::from_le_bytes(it)));
        let Some((inode, file)) = inode.and_then(|it| Some((it, self.mounted_bytes(it)?))) else {
            return (bytes, false);
        };
        let is_own = !will_be_seen && self.parse_once(&file).is_ok();
        if !is_own {
            self.note_content(inode);
        }
        (file, is_own)
    }
}
