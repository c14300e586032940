//! Places are paths with the archives around them. A folder's place is empty, or ends in a slash.

use jarlab_program::names::{ancestors, has_extension};

pub fn shared_folder<'a>(one: &'a str, other: &str) -> &'a str {
    ancestors(one)
        .find(|it| other.starts_with(it))
        .unwrap_or_default()
}

/// The folder that a build file in `folder` means by `path`.
pub fn resolve(folder: &str, path: &str) -> String {
    let mut names: Vec<_> = folder.split_terminator('/').collect();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    names.into_iter().flat_map(|name| [name, "/"]).collect()
}

/// The JAR or WAR that a place lies in.
pub fn java_archive(place: &str) -> Option<&str> {
    let (archive, _) = place.rsplit_once("!/")?;
    has_extension(archive, &["jar", "war"]).then_some(archive)
}
