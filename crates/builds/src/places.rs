//! Places are paths with the archives around them. A folder's place is empty, or ends in a slash.

/// The folder and the last name.
pub fn split(place: &str) -> (&str, &str) {
    place.split_at(place.rfind('/').map_or(0, |slash| slash + 1))
}

/// The folders around a file or folder, from the nearest. A folder is around itself.
pub fn around(place: &str) -> impl Iterator<Item = &str> {
    let ends = place.rmatch_indices('/').map(|(slash, _)| slash + 1);
    ends.chain([0]).map(|end| &place[..end])
}

pub fn shared_folder<'a>(one: &'a str, other: &str) -> &'a str {
    around(one)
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

pub fn has_extension(place: &str, extension: &str) -> bool {
    place
        .rsplit_once('.')
        .is_some_and(|it| it.1.eq_ignore_ascii_case(extension))
}

/// The JAR or WAR that a place lies in.
pub fn java_archive(place: &str) -> Option<&str> {
    let (archive, _) = place.rsplit_once("!/")?;
    (has_extension(archive, "jar") || has_extension(archive, "war")).then_some(archive)
}

/// The last name, without its extension.
pub fn stem(place: &str) -> &str {
    let name = split(place).1;
    name.rsplit_once('.').map_or(name, |it| it.0)
}
