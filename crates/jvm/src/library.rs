//! The class library comes in packs: ZIP archives of parts of a JDK's home folder.

use bytes::Bytes;
use jarlab_program::StoredFile;

use crate::Vm;

/// The pack without which nothing starts.
pub const CORE_PACK: &str = "core";

pub(crate) const JAVA_HOME: &str = "/jdk";

/// In the core pack. Each line has a pack's name, a space, and a folder whose files are in that pack.
const INDEX: &str = "packs.txt";

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error("The part \"{0}\" of the Java class library is damaged.")]
    Damaged(String),
    #[error("The Java class library does not fit this virtual machine: {0}")]
    Unusable(String),
}

impl Vm {
    /// Answers a [`Stop::NeedsPack`](crate::Stop::NeedsPack). A rollback keeps the pack.
    pub fn supply_pack(&mut self, name: &str, pack: &Bytes) -> Result<(), LibraryError> {
        let damaged = |_| LibraryError::Damaged(name.to_owned());
        for file in StoredFile::list(name, pack).map_err(damaged)? {
            if file.path() != INDEX {
                self.mounts
                    .add_file(&format!("{JAVA_HOME}/{}", file.path()), file);
                continue;
            }
            let index = file.read().map_err(damaged)?;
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
