//! The archive in which a front end adds the libraries of a project's build to its files.

/// The path of the archive of gathered libraries, which is laid out as a Maven repository.
pub const GATHERED: &str = "libraries-of-the-build.zip";

/// Whether this is the archive, or lies in it.
pub fn is_gathered(place: &str) -> bool {
    place
        .strip_prefix(GATHERED)
        .is_some_and(|it| it.is_empty() || it.starts_with("!/"))
}
