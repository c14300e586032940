//! The whole application with one mutant in it, as a JAR.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use bytes::Bytes;
use jarlab_program::{Program, Role, StoredFile};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::Catalogue;
use crate::MutantId;

const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The application's files other than classes, by their paths on the class path.
pub fn resources(program: &Program) -> Vec<(String, StoredFile)> {
    let deployment = program.deploy();
    let mut resources = Vec::new();
    for entry in deployment
        .entries
        .iter()
        .filter(|it| it.role == Role::Application)
    {
        // Gradle keeps them apart from the classes.
        let beside = entry
            .project
            .as_ref()
            .map(|it| format!("{it}/build/resources/main/"));
        for folder in [format!("{}/", entry.path)].into_iter().chain(beside) {
            resources.extend(deployment.files.iter().filter_map(|(path, file)| {
                let name = path.strip_prefix(&folder)?;
                (!name.ends_with(".class") && !is_signature(name))
                    .then(|| (name.to_owned(), file.clone()))
            }));
        }
    }
    resources
}

/// A JVM refuses a changed class of a signed JAR.
fn is_signature(path: &str) -> bool {
    let path = path.to_ascii_uppercase();
    let name = path
        .strip_prefix("META-INF/")
        .filter(|it| !it.contains('/'));
    name.is_some_and(|name| {
        name.starts_with("SIG-")
            || [".SF", ".RSA", ".DSA", ".EC"]
                .iter()
                .any(|it| name.ends_with(it))
    })
}

impl Catalogue {
    pub fn jar(&self, id: MutantId) -> Vec<u8> {
        let originals = self
            .classes
            .application()
            .filter_map(|it| Some((it.name().to_owned(), it.read().ok()?)));
        let classes = self.class_files(id).into_iter().chain(originals);
        let classes = classes.map(|(name, bytes)| (name + ".class", bytes));
        let resources = self
            .resources
            .iter()
            .filter_map(|(name, file)| Some((name.clone(), file.read().ok()?)));
        let mut files = BTreeMap::new();
        // A reader that streams looks for the manifest at the start.
        for (name, bytes) in classes
            .chain(resources)
            .filter(|(name, _)| name.len() <= u16::MAX.into())
        {
            files.entry((name != MANIFEST, name)).or_insert(bytes);
        }
        pack(files.into_iter().map(|((_, name), bytes)| (name, bytes)))
            .expect("distinct names, written to memory")
    }
}

fn pack(files: impl Iterator<Item = (String, Bytes)>) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(&bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
