//! Where Maven and Gradle keep on a disk what they have downloaded. A front end only lists folders and reads files.
//!
//! Maven has `org/example/shop/1.0/shop-1.0.jar`, and Gradle `org.example/shop/1.0/<checksum>/shop-1.0.jar`.

use bytes::Bytes;

use super::{Artifact, Source};

/// The repositories' paths from a home folder. The user may name any folder along the way.
const USUAL_PLACES: [(Arrangement, &str); 2] = [
    (Arrangement::Maven, ".m2/repository/"),
    (Arrangement::Gradle, ".gradle/caches/modules-2/files-2.1/"),
];

/// Whether a folder of this name lies on the way to a repository.
pub fn is_repository_name(name: &str) -> bool {
    let mut names = USUAL_PLACES
        .iter()
        .flat_map(|it| it.1.split_terminator('/'));
    names.any(|it| it == name)
}

/// A folder that the user named. Paths lie within it, and those of folders are empty or end in a slash.
#[expect(
    async_fn_in_trait,
    reason = "no front end sends its futures to another thread"
)]
pub trait Folder {
    /// The names of files and folders. Empty if there is no such folder.
    async fn list(&self, path: &str) -> Vec<String>;
    async fn read(&self, path: &str) -> Option<Bytes>;
    /// When the file was last written, in any unit. `None` if there is none.
    async fn modified(&self, path: &str) -> Option<i64>;
}

#[derive(Clone, Copy, PartialEq)]
enum Arrangement {
    Maven,
    Gradle,
}

/// The repositories in some folders. The first that has a file gives it.
pub struct Repositories<F> {
    folders: Vec<F>,
    roots: Vec<Root>,
}

struct Root {
    folder: usize,
    path: &'static str,
    arrangement: Arrangement,
}

impl<F: Folder> Repositories<F> {
    pub async fn within(folders: Vec<F>) -> Repositories<F> {
        let mut roots = Vec::new();
        for (index, folder) in folders.iter().enumerate() {
            for (arrangement, usual) in USUAL_PLACES {
                let starts = usual.match_indices('/').map(|it| it.0 + 1);
                // The last path is empty: a repository may have any name, so the folder itself always counts.
                for path in [0].into_iter().chain(starts).map(|it| &usual[it..]) {
                    if path.is_empty() || !folder.list(path).await.is_empty() {
                        roots.push(Root {
                            folder: index,
                            path,
                            arrangement,
                        });
                    }
                }
            }
        }
        Repositories { folders, roots }
    }

    /// The folders that hold the files of one version.
    async fn holders(&self, root: &Root, artifact: &Artifact, version: &str) -> Vec<String> {
        let path = format!("{}{version}/", root.folder_of(artifact));
        match root.arrangement {
            Arrangement::Maven => vec![path],
            Arrangement::Gradle => {
                let mut checksums = self.folders[root.folder].list(&path).await;
                checksums.sort();
                Vec::from_iter(checksums.iter().map(|it| format!("{path}{it}/")))
            }
        }
    }
}

impl Root {
    fn folder_of(&self, artifact: &Artifact) -> String {
        match self.arrangement {
            Arrangement::Maven => format!("{}{}", self.path, artifact.folder()),
            Arrangement::Gradle => format!("{}{}/{}/", self.path, artifact.group, artifact.name),
        }
    }
}

impl<F: Folder> Source for Repositories<F> {
    async fn versions(&self, artifact: &Artifact) -> Vec<String> {
        // A download that failed leaves a folder with only a note in it.
        let is_download = |name: &String| name.ends_with(".jar") || name.ends_with(".pom");
        let mut versions = Vec::new();
        for root in &self.roots {
            let folder = &self.folders[root.folder];
            for version in folder.list(&root.folder_of(artifact)).await {
                for holder in self.holders(root, artifact, &version).await {
                    if folder.list(&holder).await.iter().any(is_download) {
                        versions.push(version);
                        break;
                    }
                }
            }
        }
        versions
    }

    async fn read(&self, artifact: &Artifact) -> Option<Bytes> {
        for root in &self.roots {
            let (folder, mut found) = (&self.folders[root.folder], Vec::new());
            for holder in self.holders(root, artifact, &artifact.version).await {
                let path = format!("{holder}{}", artifact.file_name());
                found.extend(folder.modified(&path).await.map(|time| (time, path)));
            }
            // Gradle keeps each download of a snapshot.
            if let Some((_, path)) = found.into_iter().max()
                && let Some(bytes) = folder.read(&path).await
            {
                return Some(bytes);
            }
        }
        None
    }
}
