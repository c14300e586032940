//! The bundled libraries, which follow a job's own class path. Each is unpacked when javac first asks for it.

use jarlab_jvm::Packs;
use jarlab_program::bundled::Library;
use jarlab_program::{StoredFile, Warning};
use rustc_hash::FxHashMap;

use crate::ClassPath;

/// The packs that tests run on when the project brings no JUnit.
pub(crate) const JUNIT_PACKS: [&str; 3] = ["junit5", "junit4", "runner"];

pub(crate) struct Bundled {
    pub junit: ClassPath,
    libraries: FxHashMap<&'static str, ClassPath>,
}

impl Bundled {
    pub fn new(packs: &Packs) -> Result<Bundled, Warning> {
        Ok(Bundled {
            junit: classes(packs, &JUNIT_PACKS)?,
            libraries: FxHashMap::default(),
        })
    }

    /// `packs` must hold the library's pack.
    pub fn library(&mut self, library: &Library, packs: &Packs) -> Result<&ClassPath, Warning> {
        if !self.libraries.contains_key(library.pack) {
            (self.libraries).insert(library.pack, classes(packs, &[library.pack])?);
        }
        Ok(&self.libraries[library.pack])
    }
}

pub(crate) fn jars(packs: &Packs, name: &str) -> Result<Vec<StoredFile>, Warning> {
    StoredFile::list(name, &packs.get(name).cloned().unwrap_or_default())
}

fn classes(packs: &Packs, names: &[&str]) -> Result<ClassPath, Warning> {
    let mut files = Vec::new();
    for name in names {
        for jar in jars(packs, name)? {
            files.extend(StoredFile::list(jar.path(), &jar.read()?)?);
        }
    }
    let named = |file: StoredFile| Some((file.path().strip_suffix(".class")?.to_owned(), file));
    Ok(ClassPath::of_files(files.into_iter().filter_map(named)))
}
