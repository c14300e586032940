//! A class file of the input, under the name of the class that it holds.

use bytes::Bytes;

use crate::classfile::{self, ClassFile, Damage};
use crate::file::{Content, File};
use crate::test_classes::{self, Signs};
use crate::{JAVA_RELEASE, StoredFile, Warning};

#[derive(Clone, Debug)]
pub struct StoredClass {
    /// Presumed from the path until the class is identified.
    pub(crate) name: String,
    pub(crate) file: File,
    pub(crate) signs: Signs,
}

impl StoredClass {
    /// The name with slashes: `a/b/C$D`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn place(&self) -> String {
        self.file.place()
    }

    pub fn file(&self) -> StoredFile {
        StoredFile(self.file.clone())
    }

    pub fn read(&self) -> Result<Bytes, Warning> {
        self.file.read()
    }

    /// With a closing slash, or empty.
    pub(crate) fn package(&self) -> &str {
        crate::file::split_name(&self.name).0
    }

    /// Takes the name from the class file, and returns its Java release.
    /// The inflated bytes are kept while `room` lasts, since every analysis reads them again.
    pub(crate) fn identify(&mut self, room: &mut u64) -> Result<u32, Warning> {
        let bytes = self.read()?;
        let release = classfile::release(&bytes).unwrap_or(0);
        let class = ClassFile::parse(&bytes).map_err(|damage| {
            let message = if release > JAVA_RELEASE && damage == Damage::Malformed {
                format!(
                    "This class file is for Java {release}, cannot be read by the rules of Java {JAVA_RELEASE}, and was left out. Compile it with `--release {JAVA_RELEASE}`."
                )
            } else {
                format!("This class file {damage}, and was left out. Compile it again.")
            };
            Warning::new(self.place(), message)
        })?;
        self.name = classfile::text(class.name()).into_owned();
        self.signs = test_classes::signs(&class);
        if let Some(left) = room.checked_sub(self.file.size()) {
            *room = left;
            self.file.content = Content::Plain(bytes);
        }
        Ok(release)
    }
}
