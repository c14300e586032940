//! Splits the names of classes and the paths of files.
//!
//! A class's internal name, `a/b/C`, is a path. A folder's path is empty or ends in a slash.

/// `a.B` for `a.B$C`, with dots or slashes. This is javac's convention, and no class file is asked.
pub fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

/// `B$C` for `a.B$C`.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// `a.b` for `a.b.C`, and empty for the unnamed package.
pub fn package_of(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

/// `a/b/` and `C.java` for `a/b/C.java`.
pub fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// `a/b/` for `a/b/C.java`.
pub fn folder_of(path: &str) -> &str {
    split_path(path).0
}

/// `a/b` for `a/b/C`.
pub fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `C.java` for `a/b/C.java`.
pub fn last_name(path: &str) -> &str {
    split_path(path).1
}

/// `C` for `a/b/C.java`.
pub fn stem(path: &str) -> &str {
    let name = last_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether the path ends in a dot and one of the extensions, in any case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, found)| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// The folders around a path, from the nearest to the empty one. A folder is around itself.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.rmatch_indices('/').map(|(slash, _)| slash + 1);
    ends.chain([0]).map(|end| &path[..end])
}
