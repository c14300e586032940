//! Takes from a repository what a project's build needs, and nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use bytes::Bytes;
use jarlab_program::{InputFile, Program, Role, StoredFile, limits};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{ARCHIVE, Artifact, Repository};
use crate::{Documents, Layout};

/// Half of what a project may be, and several times the largest application's libraries.
const MAX_BYTES: u64 = limits::MAX_INPUT_BYTES / 2;

/// A repository that a front end can read. The coordinates that it gets have no `/` and no `..` in them.
#[expect(
    async_fn_in_trait,
    reason = "no front end sends its futures to another thread"
)]
pub trait Source {
    /// The versions of which the repository has a file. The artifact has only a group and a name.
    async fn versions(&self, artifact: &Artifact) -> Vec<String>;
    async fn read(&self, artifact: &Artifact) -> Option<Bytes>;
}

/// Whether the file at this path of a repository can change while its version stays the same.
pub fn is_snapshot(path: &str) -> bool {
    path.contains("-SNAPSHOT/")
}

/// The archive to add to the project's files, which `program` has without one. `None` if there is nothing to add.
pub async fn gather(program: &Program, source: &impl Source) -> Option<InputFile> {
    let (mut repository, mut files) = (Repository::default(), BTreeMap::new());
    let (mut tried, mut room) = (BTreeSet::new(), MAX_BYTES);
    let mut documents = Documents::of(program);
    let asked = loop {
        repository.published.take();
        documents = Layout::with(program, documents, &repository).documents;
        let asked = repository.asked.take();
        let is_new = |it: &&Artifact| !tried.contains(*it);
        let wanted = next_round(asked.iter().filter(is_new).cloned().collect());
        if wanted.is_empty() {
            break asked;
        }
        for artifact in wanted {
            let path = artifact.path();
            if artifact.version.is_empty() {
                repository
                    .listings
                    .insert(artifact.folder(), source.versions(&artifact).await);
            } else if let Some(bytes) = source.read(&artifact).await
                && let Some(rest) = room.checked_sub(bytes.len() as u64)
            {
                room = rest;
                match artifact.extension.as_str() {
                    "pom" => {
                        _ = repository
                            .poms
                            .insert(path.clone(), StoredFile::new(&path, bytes.clone()))
                    }
                    _ => _ = repository.jars.insert(path.clone()),
                }
                files.insert(path, bytes);
            }
            tried.insert(artifact);
        }
    };
    let used: BTreeSet<_> = asked.iter().map(Artifact::path).collect();
    files.retain(|path, _| used.contains(path));
    (!files.is_empty()).then(|| InputFile {
        role: Some(Role::Library),
        ..InputFile::new(ARCHIVE, pack(&files).expect("memory can be written"))
    })
}

/// POMs go before JARs, since they decide which version wins. Other versions are listed only once the stated JARs are tried.
fn next_round(mut wanted: Vec<Artifact>) -> Vec<Artifact> {
    let round =
        |artifact: &Artifact| match (artifact.version.is_empty(), artifact.extension.as_str()) {
            (false, "pom") => 0,
            (false, _) => 1,
            (true, _) => 2,
        };
    let first = wanted.iter().map(round).min();
    wanted.retain(|it| Some(round(it)) == first);
    wanted
}

/// Packs the files without compression, so that each JAR stays a slice of the archive.
fn pack(files: &BTreeMap<String, Bytes>) -> std::io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(path, options)?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
