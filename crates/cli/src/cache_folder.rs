//! The result cache as files in a folder. All of them count, so copying several folders into one merges their caches.
//!
//! A file is named after its contents, and is removed only once a later one holds all that it held. So runs can share
//! the folder at the same time.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use jarlab_engine::testing::digest;
use jarlab_store::ResultCache;
use jarlab_workflow::SharedCache;

use crate::outputs::write_within;

const EXTENSION: &str = "jarlab-cache";
/// An interrupted run loses about so much, unless saving is slow.
const LEAST_PAUSE: Duration = Duration::from_secs(2);
/// A run takes at least so many times as long as its saves.
const PAUSE_PER_SAVE: u32 = 50;

pub struct CacheFolder {
    pub cache: SharedCache,
    path: PathBuf,
    /// The files whose contents the cache has.
    files: Vec<PathBuf>,
    saved_changes: u64,
    due_at: Instant,
}

pub fn is_cache_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == EXTENSION)
}

impl CacheFolder {
    /// A file that is damaged, or that another version of Jarlab wrote, counts as empty.
    pub fn open(path: &Path) -> Result<CacheFolder> {
        let entries = path.exists().then(|| fs::read_dir(path)).transpose();
        let entries = entries.with_context(|| format!("cannot read {}", path.display()))?;
        let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
        let mut files = Vec::from_iter(paths.filter(|it| is_cache_file(it)));
        files.sort();
        let mut cache = ResultCache::default();
        // Another run may have replaced a file just now.
        files.retain(|it| {
            fs::read(it)
                .map(|it| cache.merge(ResultCache::read(&it)))
                .is_ok()
        });
        Ok(CacheFolder {
            saved_changes: if files.len() > 1 { 0 } else { cache.changes() },
            cache: SharedCache::new(cache.into()),
            path: path.to_owned(),
            files,
            due_at: Instant::now() + LEAST_PAUSE,
        })
    }

    /// A failure is left for the last save to report.
    pub fn save_if_due(&mut self) {
        let start = Instant::now();
        if start >= self.due_at {
            _ = self.save();
            self.due_at = Instant::now() + LEAST_PAUSE.max(start.elapsed() * PAUSE_PER_SAVE);
        }
    }

    pub fn save(&mut self) -> Result<()> {
        let cache = self.cache.borrow();
        if cache.changes() == self.saved_changes {
            return Ok(());
        }
        let bytes = cache.to_bytes();
        let name = format!("{:016x}.{EXTENSION}", digest(&bytes));
        write_within(&self.path, &name, &bytes)?;
        let file = self.path.join(name);
        for earlier in std::mem::replace(&mut self.files, vec![file.clone()]) {
            if earlier != file {
                _ = fs::remove_file(earlier);
            }
        }
        self.saved_changes = cache.changes();
        Ok(())
    }
}
