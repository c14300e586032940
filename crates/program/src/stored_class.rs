//! A class file of the input, under the name of the class that it holds.

use bytes::Bytes;

use crate::bytecode::ClassDefinition;
use crate::classfile::{self, ClassFile, Damage};
use crate::file::File;
use crate::names::folder_of;
use crate::test_classes::{self, TestMarkers};
use crate::{JAVA_RELEASE, StoredFile, Warning};

#[derive(Clone, Debug)]
pub struct StoredClass {
    /// Presumed from the path until the class is identified.
    pub(crate) name: String,
    pub(crate) file: File,
    pub(crate) signs: TestMarkers,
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

    /// `None` if the class file is damaged.
    pub fn definition(&self) -> Option<ClassDefinition> {
        self.file().class_definition()
    }

    pub fn read(&self) -> Result<Bytes, Warning> {
        self.file.read()
    }

    /// The package, with a closing slash, or empty.
    pub(crate) fn package(&self) -> &str {
        folder_of(&self.name)
    }

    /// Takes the name from the class file, and returns its Java release.
    /// The inflated bytes are kept while `room` lasts, since every analysis reads them again.
    pub(crate) fn identify(&mut self, room: &mut u64) -> Result<u32, Warning> {
        if let Some(left) = room.checked_sub(self.file.size()) {
            self.file.read_and_keep()?;
            *room = left;
        }
        let header = self.file.class_header()?;
        self.name.clone_from(&header.name);
        self.signs = header.signs;
        Ok(header.release)
    }
}

/// What opening a program reads of a class file.
#[derive(Debug)]
pub(crate) struct ClassHeader {
    pub name: String,
    release: u32,
    signs: TestMarkers,
}

impl ClassHeader {
    /// The error is a warning's message.
    pub fn parse(bytes: &[u8]) -> Result<ClassHeader, String> {
        let release = classfile::release(bytes).unwrap_or(0);
        let class = ClassFile::parse(bytes).map_err(|damage| {
            if release > JAVA_RELEASE && damage == Damage::Malformed {
                format!(
                    "This class file is for Java {release}, cannot be read by the rules of Java {JAVA_RELEASE}, and was left out. Compile it with `--release {JAVA_RELEASE}`."
                )
            } else {
                format!("This class file {damage}, and was left out. Compile it again.")
            }
        })?;
        Ok(ClassHeader {
            name: classfile::text(class.name()).into_owned(),
            release,
            signs: test_classes::signs(&class),
        })
    }
}
