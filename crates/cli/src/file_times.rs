//! When each input last changed, which tells the sources that are newer than their classes.

use std::fs::Metadata;
use std::path::Path;
use std::time::UNIX_EPOCH;

/// A copy that keeps times brings all its files within so many milliseconds of each other, or its classes last.
const COPYING: i64 = 2000;

/// In milliseconds since 1970.
#[derive(Clone, Copy)]
pub struct FileTimes {
    modified: Option<i64>,
    /// When it came to its place. A file that is moved or unpacked keeps the other time.
    arrived: Option<i64>,
}

impl FileTimes {
    pub fn of(metadata: &Metadata) -> FileTimes {
        let age = metadata
            .modified()
            .ok()
            .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        FileTimes {
            modified: age.and_then(|it| i64::try_from(it.as_millis()).ok()),
            arrived: arrival(metadata),
        }
    }

    /// Of the last class file among these.
    pub fn last_build<'a>(files: impl Iterator<Item = (&'a Path, FileTimes)>) -> Option<i64> {
        let classes = files.filter(|it| it.0.extension().is_some_and(|it| it == "class"));
        classes.filter_map(|it| it.1.arrived).max()
    }

    /// A source that arrived after the build has replaced what was built, however old it is.
    pub fn changed(self, path: &Path, last_build: Option<i64>) -> Option<i64> {
        let is_source = path.extension().is_some_and(|it| it == "java");
        let is_late =
            |arrived: &i64| is_source && last_build.is_some_and(|it| *arrived > it + COPYING);
        self.modified.max(self.arrived.filter(is_late))
    }
}

#[cfg(unix)]
fn arrival(metadata: &Metadata) -> Option<i64> {
    use std::os::unix::fs::MetadataExt;
    Some(metadata.ctime() * 1000 + metadata.ctime_nsec() / 1_000_000)
}

#[cfg(not(unix))]
fn arrival(_: &Metadata) -> Option<i64> {
    None
}
