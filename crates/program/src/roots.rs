//! Finds the folders of a container in which packages start. One class is read per folder.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::file::File;
use crate::manifest::{self, Manifest};
use crate::names::{ancestors, folder_of, stem};
use crate::{JAVA_RELEASE, StoredClass};

const VERSIONS: &str = "META-INF/versions/";

/// How many classes of a folder are tried, to find one that lies where its name says.
const SAMPLES: usize = 3;

pub(crate) struct Root {
    /// The folder is empty, or has a closing slash.
    pub folder: String,
    pub manifest: Option<Manifest>,
    pub classes: Vec<StoredClass>,
}

/// A class file, and where it stands once a multi-release JAR's version folder is taken away.
struct Placed {
    file: File,
    path: String,
    release: Option<u32>,
}

/// Roots come in the order of their first class. With `at_top`, paths are trusted and nothing is read.
pub(crate) fn find(classes: Vec<File>, documents: &[File], at_top: bool) -> Vec<Root> {
    let manifests: FxHashMap<&str, &File> = documents
        .iter()
        .filter_map(|file| Some((manifest_root(&file.path)?, file)))
        .collect();
    let folders = by_folder(choose_releases(classes, &manifests));
    let readings: Vec<(usize, String)> = folders
        .iter()
        .map(|(folder, files)| match at_top {
            true => (0, folder.clone()),
            false => read_folder(folder, files),
        })
        .collect();
    let sure_roots: FxHashSet<String> = (folders.iter().zip(&readings))
        .filter(|((folder, _), (start, package))| folder[*start..] == *package)
        .map(|((folder, _), (start, _))| folder[..*start].to_owned())
        .collect();

    let mut roots: Vec<Root> = Vec::new();
    let mut indexes: FxHashMap<String, usize> = FxHashMap::default();
    for ((folder, files), (start, package)) in folders.into_iter().zip(readings) {
        // Misplaced classes join the nearest root around them.
        let around = ancestors(&folder[..start]).find(|root| sure_roots.contains(*root));
        let root = around.unwrap_or(&folder[..start]);
        let index = *indexes.entry(root.to_owned()).or_insert_with(|| {
            roots.push(Root {
                folder: root.to_owned(),
                manifest: manifests.get(root).map(|file| Manifest::read(file)),
                classes: Vec::new(),
            });
            roots.len() - 1
        });
        let classes = files.into_iter().map(|file| StoredClass {
            name: format!("{package}{}", stem(&file.path)),
            file,
            signs: Default::default(),
        });
        roots[index].classes.extend(classes);
    }
    roots
}

fn manifest_root(path: &str) -> Option<&str> {
    let (root, tail) = path.split_at_checked(path.len().checked_sub(manifest::PATH.len())?)?;
    tail.eq_ignore_ascii_case(manifest::PATH).then_some(root)
}

/// Keeps, of each class's versions, the one that a JVM of [`JAVA_RELEASE`] would load.
fn choose_releases(classes: Vec<File>, manifests: &FxHashMap<&str, &File>) -> Vec<Placed> {
    let mut multi_release: FxHashMap<String, bool> = FxHashMap::default();
    let mut newest: FxHashMap<String, u32> = FxHashMap::default();
    let mut placed = Vec::with_capacity(classes.len());
    for file in classes {
        let Some((root, rest)) = file.path.split_once(VERSIONS) else {
            let (path, release) = (file.path.clone(), None);
            placed.push(Placed {
                file,
                path,
                release,
            });
            continue;
        };
        let enabled = *multi_release.entry(root.to_owned()).or_insert_with(|| {
            let manifest = manifests.get(root);
            manifest.is_some_and(|file| Manifest::read(file).is_multi_release())
        });
        if let Some((release, rest)) = rest.split_once('/')
            && let Ok(release @ 9..=JAVA_RELEASE) = release.parse()
            && enabled
        {
            let path = format!("{root}{rest}");
            let best = newest.entry(path.clone()).or_default();
            *best = release.max(*best);
            let release = Some(release);
            placed.push(Placed {
                file,
                path,
                release,
            });
        }
    }
    placed.retain(|class| newest.get(&class.path).copied() == class.release);
    placed
}

fn by_folder(classes: Vec<Placed>) -> Vec<(String, Vec<File>)> {
    let mut folders: Vec<(String, Vec<File>)> = Vec::new();
    let mut indexes: FxHashMap<String, usize> = FxHashMap::default();
    for Placed { file, path, .. } in classes {
        let folder = folder_of(&path);
        let index = indexes.get(folder).copied().unwrap_or_else(|| {
            indexes.insert(folder.to_owned(), folders.len());
            folders.push((folder.to_owned(), Vec::new()));
            folders.len() - 1
        });
        folders[index].1.push(file);
    }
    folders
}

/// Where in the folder's path the package starts, and the package.
fn read_folder(folder: &str, files: &[File]) -> (usize, String) {
    let mut reading = None;
    for package in files.iter().filter_map(declared_package).take(SAMPLES) {
        let names = folder.split_inclusive('/').rev();
        let shared: usize = (names.zip(package.split_inclusive('/').rev()))
            .take_while(|(name, part)| name.eq_ignore_ascii_case(part))
            .map(|(name, _)| name.len())
            .sum();
        if shared == package.len() && shared > 0 {
            return (folder.len() - shared, package);
        }
        reading.get_or_insert((folder.len() - shared, package));
    }
    // Nothing readable: a package that no folder can match makes these join the root around them.
    reading.unwrap_or((folder.len(), "?/".to_owned()))
}

fn declared_package(file: &File) -> Option<String> {
    Some(folder_of(&file.class_header().ok()?.name).to_owned())
}
