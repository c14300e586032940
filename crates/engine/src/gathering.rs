//! The libraries that a project's build names. A front end gathers them before it compiles, and keeps them among the files.

use std::collections::BTreeMap;

use bytes::Bytes;
use jarlab_builds::libraries::{Artifact, Source, gather, is_gathered, is_snapshot};
use jarlab_program::names::parent_of;
use jarlab_program::{InputFile, Role, StoredFile, is_overlay};

use crate::EngineError;
use crate::testing::open_program;

/// Whether a file of this path is a build file, or an archive that could have one.
pub fn may_hold_build_file(path: &str) -> bool {
    let path = path.to_lowercase();
    let endings = ["pom.xml", ".gradle", ".gradle.kts", ".zip"];
    // A file that is chosen by itself is known by its content.
    let is_unknown = !path.contains('/')
        && ![".jar", ".java", ".class"]
            .iter()
            .any(|it| path.ends_with(it));
    is_unknown || endings.iter().any(|it| path.ends_with(it))
}

/// The archive that takes the place of any earlier one among `files`, which gives what `source` lacks.
/// `None` if the project needs none, or none is to be had.
pub async fn gather_libraries(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    source: &impl Source,
) -> Result<Option<InputFile>, EngineError> {
    let (earlier, own): (Vec<_>, Vec<_>) = files
        .iter()
        .filter(|it| !is_overlay(&it.path))
        .cloned()
        .partition(|it| is_gathered(&it.path));
    let earlier = earlier.iter().flat_map(entries);
    let source = WithEarlier {
        source,
        earlier: earlier.map(|it| (it.path().to_owned(), it)).collect(),
    };
    Ok(gather(&open_program(&own, roles)?, &source).await)
}

/// The paths of the JARs of snapshots in a gathered archive.
pub fn snapshots_in(archive: &InputFile) -> Vec<String> {
    let paths = entries(archive).into_iter().map(|it| it.path().to_owned());
    Vec::from_iter(paths.filter(|it| is_snapshot(it) && it.ends_with(".jar")))
}

fn entries(archive: &InputFile) -> Vec<StoredFile> {
    archive.entries().unwrap_or_default()
}

struct WithEarlier<'a, S> {
    source: &'a S,
    earlier: BTreeMap<String, StoredFile>,
}

impl<S: Source> Source for WithEarlier<'_, S> {
    async fn versions(&self, artifact: &Artifact) -> Vec<String> {
        let folder = artifact.folder();
        let within =
            (self.earlier.range(folder.clone()..)).map_while(|it| it.0.strip_prefix(&folder));
        let files = within.filter_map(|it| it.split_once('/').filter(|it| !it.1.contains('/')));
        let mut versions = self.source.versions(artifact).await;
        versions.extend(files.map(|it| it.0.to_owned()));
        versions
    }

    async fn read(&self, artifact: &Artifact) -> Option<Bytes> {
        let earlier = || {
            let file = self.earlier.get(&artifact.path())?;
            crate::check_total_size(file.size()).ok()?;
            file.read().ok()
        };
        self.source.read(artifact).await.or_else(earlier)
    }
}

/// A row in the list of a repository's contents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Library {
    pub title: String,
    pub has_jar: bool,
    pub paths: Vec<String>,
    pub bytes: f64,
}

/// Lists the libraries from the paths and the sizes of a Maven repository's files. The POMs that have no JAR are one row, which comes last.
pub fn libraries_among(files: &[(String, f64)]) -> Vec<Library> {
    let mut by_folder = BTreeMap::<&str, Library>::new();
    for (path, bytes) in files {
        let folder = parent_of(path);
        let library = by_folder.entry(folder).or_default();
        library.has_jar |= path.ends_with(".jar");
        library.paths.push(path.clone());
        library.bytes += bytes;
    }
    let mut poms = Library {
        title: "POMs without a JAR, such as parents".to_owned(),
        ..Library::default()
    };
    let mut libraries = Vec::new();
    for (folder, library) in by_folder {
        match Vec::from_iter(folder.rsplitn(3, '/'))[..] {
            [version, name, group] if library.has_jar => libraries.push(Library {
                title: format!("{}:{name}:{version}", group.replace('/', ".")),
                ..library
            }),
            _ => {
                poms.paths.extend(library.paths);
                poms.bytes += library.bytes;
            }
        }
    }
    libraries.extend(Some(poms).filter(|it| !it.paths.is_empty()));
    libraries
}
